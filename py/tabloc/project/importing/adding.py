"""Adding files whose roles have to be guessed, correcting a guess, and removing a file."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from tabloc.errors import FormatError, TablocError, errors_named
from tabloc.formats.base import Shape
from tabloc.formats.decoding import BEST_GUESS, SETTING, with_choice
from tabloc.formats.registry import find_format
from tabloc.formats.sizes import check_size
from tabloc.model.blocks import Change, RemoveTarget, SetTarget
from tabloc.model.locales import checked, is_known, locale_name
from tabloc.model.targets import FROM_EDITOR, Review, Target, came_from_file
from tabloc.pace import breathe
from tabloc.project.importing import roles
from tabloc.project.importing.held_locales import with_held_locales
from tabloc.project.importing.overlays import note_overlays
from tabloc.project.importing.source_language import guess_remark, source_language
from tabloc.project.importing.source_matcher import SourceMatcher
from tabloc.project.importing.sources import SourceIntake, source_blocks, stored_source
from tabloc.project.importing.translations import Intake, take_translations
from tabloc.project.ledgers import stored_translation, translation_file
from tabloc.project.naming import safe_path
from tabloc.project.project import Project
from tabloc.store.files import FileRecord, Role
from tabloc.store.ledgers import save_ledger
from tabloc.tracking.texts import Source, TranslationFile


class Incoming(NamedTuple):
    path: str
    data: bytes
    format: str | None = None
    settings: Mapping[str, str] | None = None
    may_displace: bool = True
    """Whether it may take the place of another file in its language."""


class Displacement(NamedTuple):
    path: str
    displaces: str
    source: str
    locale: str


@dataclass(slots=True)
class Added(Intake):
    files: list[FileRecord] = field(default_factory=list)
    withheld: list[Displacement] = field(default_factory=list)
    """The files that were not read, because they may not displace another."""


class _Drop:
    """Files that arrive together. Sources are stored at once, and translations at the end."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.added = Added()
        self.may_not_displace: set[str] = set()
        self._sources = SourceIntake(project)
        self._translations: list[tuple[FileRecord, bytes]] = []
        self._paths: list[str] = []

    def take(self, record: FileRecord, data: bytes, held_locale: str | None = None) -> FileRecord:
        project = self.project
        with errors_named(record.path):
            check_size(record.path, len(data))
            if record.role is Role.SOURCE:
                document = project.document(record, data)
                record = with_held_locales(record, document, project.settings.locales, held_locale)
                self._sources.take(record, document)
            elif source := project.files.get(record.source):
                if name := record.settings.get(SETTING):  # It is read by its source's settings.
                    choices = with_choice(source.settings.get(SETTING, ""), record.locale, name)
                    project.files.save(
                        replace(source, settings=source.settings | {SETTING: choices})
                    )
                self._translations.append((record, data))
            else:
                project.document(record, data)  # A bad file must not replace one that can be read.
                project.files.save(record, data)
        self._paths.append(record.path)
        return record

    def reassign(self, record: FileRecord, role: Role, locale: str, source: int | None) -> None:
        with self.project.database.transaction():
            data = self.project.files.data(record)
            _remove(self.project, record)
            fresh = FileRecord(record.path, role, locale, record.format, source)
            self.take(replace(fresh, settings=record.settings), data)

    def finish(self) -> Iterator[None]:
        """Yields between files."""
        project, added = self.project, self.added
        _attach_waiting(self)
        self._sources.finish()
        added.sources, added.changes = list(self._sources.sources.values()), self._sources.changes()
        waiting, sources = self._translations, added.sources
        while waiting or sources:  # A second file for one language is read after the first.
            firsts = {(r.source, r.locale): (r, data) for r, data in reversed(waiting)}
            waiting = [
                pair for pair in waiting if pair[0] is not firsts[pair[0].source, pair[0].locale][0]
            ]
            planned = self._planned(sources, list(firsts.values())[::-1])
            contents = {translation.path: translation.data for translation in planned}
            yield from take_translations(project, added, planned, {}, contents, on_disk=False)
            sources = []
        added.notices += (
            f"{one.path} is now the {locale_name(one.locale)} translation of"
            f" {one.source.record.path}, in place of {one.displaces}. The texts of both are kept;"
            " where they differ, choose one."
            for one in added.translations
            if one.displaces
        )
        failed = {error.path for error in added.errors}
        records = map(project.files.at, dict.fromkeys(self._paths))
        added.files = [record for record in records if record and record.path not in failed]
        _offer_locales(project, added.files)
        note_overlays(project)

    def _planned(
        self, sources: list[Source], dropped: list[tuple[FileRecord, bytes]]
    ) -> list[TranslationFile]:
        """The files that were dropped, and the stored translations of each source that was."""
        project, by_id = self.project, {source.record.id: source for source in sources}
        planned = []
        for record, data in dropped:
            if parent := project.files.get(record.source):
                source = by_id[parent.id] = by_id.get(parent.id) or stored_source(project, parent)
                last = project.files.translation(parent, record.locale)
                one = translation_file(
                    project, source, record.locale, record.path, data, previous=last
                )
                if (
                    last
                    and last.id == one.record.id
                    and last.path != one.path
                    and not last.generated
                ):
                    if one.path in self.may_not_displace:
                        withheld = Displacement(one.path, last.path, parent.path, one.locale)
                        self.added.withheld.append(withheld)
                        continue
                    one.displaces = last.path
                planned.append(one)
        given = {(one.source.record.id, one.locale) for one in planned}
        stored = [
            stored_translation(project, source, locale, path)
            for source in sources
            for locale, path in _places_of(project, source.record)
            if path == source.record.path or (source.record.id, locale) not in given
        ]
        return stored + planned


def _places_of(project: Project, source: FileRecord) -> list[tuple[str, str]]:
    others = (r for r in project.files.translations(source) if r.format == source.format)
    return [(code, source.path) for code in source.held_locales] + [
        (r.locale, r.path) for r in others
    ]


async def add_files(project: Project, files: Sequence[Incoming]) -> Added:
    """A path that the project knows is read again in its role. A bad file stops no other."""
    async with project.writing():
        drop = _Drop(project)
        added = drop.added
        arrivals: list[roles.Arrival] = []
        known: list[tuple[FileRecord, Incoming]] = []
        chosen: dict[str, dict[str, str]] = {}
        for file in files:
            try:
                file = file._replace(path=safe_path(file.path))
                if file.path in chosen:
                    cause = "two files have this name; add the folder that holds them"
                    raise FormatError(cause, path=file.path)
                chosen[file.path] = dict(file.settings or {})
                if not file.may_displace:
                    drop.may_not_displace.add(file.path)
                if record := project.files.at(file.path):
                    settings = record.settings | chosen[file.path]
                    known.append((replace(record, settings=settings), file))
                else:
                    arrivals.append(_arrival(project, file))
            except FormatError as error:
                added.errors.append(error)
            await breathe()

        roles.guess_locales(arrivals, [record.path for record in project.files.all()])
        arrivals.sort(key=lambda a: roles.source_rank(a, project.settings.source_locale))
        # Sources go first, so that translations are read against their new keys.
        steps: list[tuple[FileRecord, Incoming] | roles.Arrival] = [
            *(pair for pair in known if pair[0].role is Role.SOURCE),
            *arrivals,
            *(pair for pair in known if pair[0].role is not Role.SOURCE),
        ]
        matcher = SourceMatcher(project)
        for step in steps:
            try:
                with project.database.transaction():
                    if isinstance(step, roles.Arrival):
                        _place(drop, matcher, step, chosen[step.path])
                    else:
                        drop.take(step[0], step[1].data)
            except FormatError as error:
                added.errors.append(error)
            await breathe()
        for _ in drop.finish():
            await breathe()
    return added


def _arrival(project: Project, file: Incoming) -> roles.Arrival:
    check_size(file.path, len(file.data))
    format_id = find_format(file.path, file.data, file.format).id
    record = FileRecord(file.path, Role.SOURCE, project.settings.source_locale, format_id)
    record.settings = dict(file.settings or {})
    try:
        document = project.document(record, file.data)
    except FormatError:  # Its language, which is not known yet, may settle its encoding.
        record.settings.setdefault(SETTING, BEST_GUESS)
        document = project.document(record, file.data)
    declared = document.source_locale, document.target_locale
    source, target = (code if code and is_known(code) else None for code in declared)
    if document.target_locale and not target and document.found.get(document.target_locale):
        # Under a language guessed from its name, these translations would be written over.
        cause = f'its language, "{document.target_locale}", is not a known code; correct it'
        raise FormatError(cause, path=file.path)
    written_in = source_language(file.path, document, record.locale)
    written_in = written_in if is_known(written_in) else record.locale
    return roles.Arrival(
        file.path, file.data, format_id, document.shape, source, target, written_in
    )


def _place(
    drop: _Drop, matcher: SourceMatcher, arrival: roles.Arrival, settings: dict[str, str]
) -> None:
    project = drop.project
    default = project.settings.source_locale
    rank = roles.source_rank(arrival, default)
    record = FileRecord(arrival.path, Role.TRANSLATION, arrival.locale or default, arrival.format)
    record.settings = settings

    if rank > 1:
        sibling = next(iter(matcher.siblings(record)), None)
        source = sibling if sibling and sibling.locale != record.locale else None
        if rank > 2 and not source:
            source = matcher.source_by_keys(record, arrival.data)
        stands_alone = arrival.shape is Shape.BILINGUAL or rank == 2
        if source or (not stands_alone and matcher.has_source_not_in(record.locale)):
            record.source = source.id if source else None
            drop.take(record, arrival.data)
            return

    if arrival.shape is Shape.BILINGUAL:
        record.locale = arrival.source_locale or default
    elif arrival.locale is None and arrival.written_in != default:
        record.locale = arrival.written_in
        remedy = "correct it with its pencil, on the Files screen"
        drop.added.notices.append(guess_remark(record.path, record.locale, remedy))
    record = drop.take(replace(record, role=Role.SOURCE), arrival.data)
    matcher.add(record)
    if rank <= 2:
        # A de.json counts as a source only until its en.json arrives.
        for other, locale in matcher.translations_of(record):
            if _holds_no_work(project, other):
                drop.reassign(other, Role.TRANSLATION, locale, record.id)


def _holds_no_work(project: Project, source: FileRecord) -> bool:
    keys = [block.key for block in source_blocks(project, source)]
    return all(
        locale in source.held_locales and came_from_file(target)
        for locale in project.settings.locales
        for target in project.store.targets(locale, keys).values()
    )


def _attach_waiting(drop: _Drop) -> None:
    """Translations that came before their source."""
    project, matcher = drop.project, SourceMatcher(drop.project)
    for record in project.files.all():
        if record.role is Role.TRANSLATION and record.source is None:
            source = next((s for s in matcher.siblings(record) if s.locale != record.locale), None)
            source = source or matcher.source_by_keys(record, project.files.data(record))
            if source:
                drop.reassign(record, record.role, record.locale, source.id)


def _offer_locales(project: Project, files: Sequence[FileRecord]) -> None:
    """A language that a file brings becomes a target language."""
    locales = dict.fromkeys(project.settings.locales)
    locales.update((locale, None) for record in files for locale in record.held_locales)
    taken = {record.id for record in files}
    for record in project.files.all():
        is_new = record.id in taken or record.source in taken
        if is_new and record.source and not record.generated:
            locales[record.locale] = None
    project.save_settings(replace(project.settings, locales=tuple(locales)))


async def correct_file(
    project: Project,
    file_id: int,
    *,
    role: Role | None = None,
    locale: str | None = None,
    source: int | None = None,
    format_id: str | None = None,
    settings: Mapping[str, str] | None = None,
    held_locale: str | None = None,
) -> Added:
    """Read a file again with a corrected guess. `held_locale` names a source's own targets.

    A source that becomes a translation loses its targets, except the results in the journal.
    """
    async with project.writing():
        record = _existing(project, file_id)
        corrected = replace(
            record,
            role=role or record.role,
            locale=checked(locale) if locale else record.locale,
            format=find_format(record.path, b"", format_id or record.format).id,
            settings=record.settings if settings is None else dict(settings),
        )
        drop = _Drop(project)
        with project.database.transaction():
            if record.role is corrected.role is Role.SOURCE:
                data = project.files.data(record)
                if held_locale:
                    for old in record.held_locales:
                        _drop_adopted(project, record, old)
                        save_ledger(project.database, record.id, old, None)
                    corrected.held_locales = []
                drop.take(corrected, data, held_locale and checked(held_locale))
            else:
                parent = (source or record.source) if corrected.role is Role.TRANSLATION else None
                if parent and (parent == file_id or _existing(project, parent).source):
                    raise TablocError("A translation can only belong to a source file.")
                corrected = replace(corrected, role=record.role, locale=record.locale)
                locale = checked(locale) if locale else record.locale
                drop.reassign(corrected, role or record.role, locale, parent)
            for _ in drop.finish():
                if drop.added.errors:
                    raise drop.added.errors[0]
        return drop.added


async def remove_file(project: Project, file_id: int) -> None:
    async with project.writing():
        with project.database.transaction():
            _remove(project, _existing(project, file_id))
            note_overlays(project)


def _existing(project: Project, file_id: int) -> FileRecord:
    record = project.files.get(file_id)
    if record is None:
        raise TablocError("That file is no longer in the project.")
    return record


def _remove(project: Project, record: FileRecord) -> None:
    if source := project.files.get(record.source):
        _drop_adopted(project, source, record.locale)
    for translation in project.files.translations(record):
        if translation.generated:
            project.files.delete(translation)
    project.files.delete(record)


def _drop_adopted(project: Project, source: FileRecord, locale: str) -> None:
    """What was adopted goes with its file; an edit that it had displaced comes back."""
    session = project.store.begin()
    blocks = {block.key: block.fresh_copy() for block in source_blocks(project, source)}
    for key, target in session.get_targets(locale, list(blocks)).items():
        if came_from_file(target):
            change: Change = RemoveTarget(locale, target.origin)
            if target.review is Review.CONFLICT:
                origin = target.origin._replace(name=FROM_EDITOR)
                change = SetTarget(locale, Target(target.alternative, origin, target.source))
            session.write(blocks[key], "import", change)
    session.apply()
