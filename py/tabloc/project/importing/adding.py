"""Adding files whose roles have to be guessed, correcting a guess, and removing a file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from tabloc.errors import FormatError, TablocError
from tabloc.formats.base import Shape
from tabloc.formats.registry import check_size, find_format
from tabloc.model.blocks import Change, RemoveTarget, SetTarget
from tabloc.model.locales import checked, is_known
from tabloc.model.targets import FROM_EDITOR, Review, Target, came_from_file
from tabloc.pace import breathe
from tabloc.project.importing import roles
from tabloc.project.importing.intake import Intake, source_blocks, take_source, take_translation
from tabloc.project.importing.source_matcher import SourceMatcher
from tabloc.project.naming import safe_path
from tabloc.project.project import Project
from tabloc.store.files import FileRecord, Role


class Incoming(NamedTuple):
    path: str
    data: bytes
    format: str | None = None
    settings: Mapping[str, str] | None = None


@dataclass(slots=True)
class Added:
    files: list[Intake] = field(default_factory=list)
    errors: list[FormatError] = field(default_factory=list)


async def add_files(project: Project, files: Sequence[Incoming]) -> Added:
    """A path that the project knows is read again in its role. A bad file stops no other."""
    added = Added()
    async with project.writing():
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
                if record := project.files.at(file.path):
                    known.append((record, file))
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
        kinship = SourceMatcher(project)
        for step in steps:
            try:
                with project.database.transaction():
                    if isinstance(step, roles.Arrival):
                        added.files.append(_place(project, kinship, step, chosen[step.path]))
                    else:
                        added.files.append(_take(project, step[0], step[1].data))
            except FormatError as error:
                added.errors.append(error)
            await breathe()
        added.files += _attach_waiting(project)
        _offer_locales(project, added.files)
    return added


def _arrival(project: Project, file: Incoming) -> roles.Arrival:
    check_size(file.path, len(file.data))
    format_id = find_format(file.path, file.data, file.format).id
    record = FileRecord(file.path, Role.SOURCE, project.settings.source_locale, format_id)
    record.settings = dict(file.settings or {})
    document = project.document(record, file.data)
    declared = document.source_locale, document.target_locale
    source, target = (code if code and is_known(code) else None for code in declared)
    if document.target_locale and not target and document.found.get(document.target_locale):
        # Under a language guessed from its name, these translations would be written over.
        cause = f'its language, "{document.target_locale}", is not a known code; correct it'
        raise FormatError(cause, path=file.path)
    return roles.Arrival(file.path, file.data, format_id, document.shape, source, target)


def _place(
    project: Project, kinship: SourceMatcher, arrival: roles.Arrival, settings: dict[str, str]
) -> Intake:
    default = project.settings.source_locale
    rank = roles.source_rank(arrival, default)
    record = FileRecord(arrival.path, Role.TRANSLATION, arrival.locale or default, arrival.format)
    record.settings = settings

    if rank > 1:
        sibling = next(iter(kinship.siblings(record)), None)
        source = sibling if sibling and sibling.locale != record.locale else None
        if rank > 2 and not source:
            source = kinship.source_by_keys(record, arrival.data)
        stands_alone = arrival.shape is Shape.BILINGUAL or rank == 2
        if source or (not stands_alone and kinship.has_source_not_in(record.locale)):
            record.source = source.id if source else None
            return _take(project, record, arrival.data)

    if arrival.shape is Shape.BILINGUAL:
        record.locale = arrival.source_locale or default
    intake = take_source(project, replace(record, role=Role.SOURCE), arrival.data)
    kinship.add(intake.record)
    if rank <= 2:
        # A de.json counts as a source only until its en.json arrives.
        for other, locale in kinship.translations_of(intake.record):
            if _holds_no_work(project, other):
                _reassign(project, other, Role.TRANSLATION, locale, intake.record.id)
    return intake


def _holds_no_work(project: Project, source: FileRecord) -> bool:
    keys = [block.key for block in source_blocks(project, source)]
    return all(
        locale in source.held_locales and came_from_file(target)
        for locale in project.settings.locales
        for target in project.store.targets(locale, keys).values()
    )


def _take(project: Project, record: FileRecord, data: bytes) -> Intake:
    if record.role is Role.SOURCE:
        return take_source(project, record, data)
    source = project.files.get(record.source)
    if source is None:
        project.document(record, data)  # A file that cannot be read must not replace one that can.
        project.files.save(record, data)
        return Intake(record)
    previous = project.files.translation(source, record.locale)
    if previous and previous.path != record.path and not previous.generated:
        project.files.delete(previous)
        previous = None
    return take_translation(project, source, record.locale, record.path, data, previous)


def _attach_waiting(project: Project) -> list[Intake]:
    """Translations that came before their source."""
    attached = []
    kinship = SourceMatcher(project)
    for record in project.files.all():
        if record.role is Role.TRANSLATION and record.source is None:
            source = next((s for s in kinship.siblings(record) if s.locale != record.locale), None)
            source = source or kinship.source_by_keys(record, project.files.data(record))
            if source:
                attached.append(_reassign(project, record, record.role, record.locale, source.id))
    return attached


def _offer_locales(project: Project, intakes: Sequence[Intake]) -> None:
    """A language that a file brings becomes a target language."""
    locales = dict.fromkeys(project.settings.locales)
    for intake in intakes:
        locales.update(dict.fromkeys(intake.record.held_locales))
    taken = {intake.record.id for intake in intakes}
    for record in project.files.all():
        is_new = record.id in taken or record.source in taken
        if is_new and record.source and not record.generated:
            locales[record.locale] = None
    project.save_settings(replace(project.settings, locales=tuple(locales)))


def _reassign(
    project: Project, record: FileRecord, role: Role, locale: str, source: int | None
) -> Intake:
    with project.database.transaction():
        data = project.files.data(record)
        _remove(project, record)
        fresh = FileRecord(record.path, role, locale, record.format, source)
        fresh.settings = record.settings
        return _take(project, fresh, data)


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
) -> Intake:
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
        with project.database.transaction():
            if record.role is corrected.role is Role.SOURCE:
                data = project.files.data(record)
                if held_locale:
                    for old in record.held_locales:
                        _drop_adopted(project, record, old)
                    project.files.save(replace(record, held_locales=[]))
                intake = take_source(project, corrected, data, held_locale and checked(held_locale))
            else:
                parent = (source or record.source) if corrected.role is Role.TRANSLATION else None
                if parent and (parent == file_id or _existing(project, parent).source):
                    raise TablocError("A translation can only belong to a source file.")
                corrected = replace(corrected, role=record.role, locale=record.locale)
                locale = checked(locale) if locale else record.locale
                intake = _reassign(project, corrected, role or record.role, locale, parent)
            _offer_locales(project, [intake, *_attach_waiting(project)])
        return intake


async def remove_file(project: Project, file_id: int) -> None:
    async with project.writing():
        with project.database.transaction():
            _remove(project, _existing(project, file_id))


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
    blocks = {block.key: block for block in source_blocks(project, source)}
    for key, target in session.get_targets(locale, list(blocks)).items():
        if came_from_file(target):
            change: Change = RemoveTarget(locale, target.origin)
            if target.review is Review.CONFLICT:
                origin = target.origin._replace(name=FROM_EDITOR)
                change = SetTarget(locale, Target(target.alternative, origin, target.source))
            session.write(blocks[key], "import", change)
    session.apply()
