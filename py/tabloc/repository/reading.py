"""Bringing a project up to date with its folder. Nothing in the folder is changed."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from tabloc.errors import FormatError, errors_named
from tabloc.formats.base import Document, Shape
from tabloc.formats.registry import find_format
from tabloc.model.targets import came_from_file
from tabloc.pace import breathe
from tabloc.project.importing.overlays import may_infer_overlays, note_overlays
from tabloc.project.importing.sources import SourceIntake
from tabloc.project.importing.translations import Intake, take_translations
from tabloc.project.ledgers import translation_file
from tabloc.project.project import Project
from tabloc.project.quality.checking import checks_of
from tabloc.repository.accepted import ACCEPTED, read_accepted, restamp_waivers, take_accepted
from tabloc.repository.config import Config
from tabloc.repository.config_writing import ATTRIBUTES, attributes_data
from tabloc.repository.extent import Extent
from tabloc.repository.folder import CONFIG, LOCK, Folder, inside
from tabloc.repository.glossary import take_glossary
from tabloc.repository.layout import SourceFile, current_source, source_files
from tabloc.repository.lock import read_lock
from tabloc.repository.manifests import Manifests
from tabloc.repository.memo import Memo, places_of, stands_apart, with_lock
from tabloc.repository.memories import take_memories
from tabloc.repository.state import known_sources, note_sources
from tabloc.repository.style_guides import take_style_guides
from tabloc.repository.tree import FolderTree
from tabloc.repository.unlisted import Unlisted, unlisted_files, unlisted_notices
from tabloc.repository.usages import usage_finder
from tabloc.repository.watching import WatchedFolder, digest, digest_of
from tabloc.store.files import FileRecord, Role
from tabloc.tracking.changes import since_ledger
from tabloc.tracking.ledger import Ledger, Place
from tabloc.tracking.texts import Source, TranslationFile


@dataclass(slots=True)
class Reading(Intake):
    config: Config = field(default_factory=Config)
    folder: Folder | None = None
    files: list[SourceFile] = field(default_factory=list)
    unlisted: list[Unlisted] = field(default_factory=list)
    inherits: dict[str, dict[str, str]] = field(default_factory=dict)
    """By source, the base language of each overlay."""
    contents: dict[str, bytes | None] = field(default_factory=dict)
    """Every file that was read, as it was then."""
    lock: Ledger | None = None
    """None for loose files, whose ledger is the database."""
    abandoned: Ledger = field(default_factory=dict)
    """The entries of the files that no source is translated into any more."""
    stamps: dict[str, str] = field(default_factory=dict)
    """By source, a digest of all that reading it depends on, but for the lock. Only for a memo."""
    left: dict[str, Any] = field(default_factory=dict)
    """The memo's notes on the sources that it spared. `sources` and `lock` have nothing of them."""

    @property
    def places(self) -> dict[str, set[Place]]:
        config = self.config
        return {
            file.path: places_of(file, set(config.locales_of(file.rule)) - {config.source_locale})
            for file in self.files
        }

    @property
    def unread(self) -> set[Place]:
        places = self.places if self.left else {}
        return {place for path in self.left for place in places[path]}

    def apart(self, *, is_recorded: bool = False) -> dict[str, list[TranslationFile]]:
        """The sources that were read, with nothing to remark, and that a memo may spare."""
        groups: dict[str, list[TranslationFile]] = {path: [] for path in self.stamps}
        for translation in self.translations if groups else ():
            groups[translation.source.record.path].append(translation)
        places = self.places
        remarked = {notice.partition(": ")[0] for notice in self.notices}
        return {
            path: own
            for path, own in groups.items()
            if own and {translation.place for translation in own} == places[path]
            if remarked.isdisjoint(t.path for t in own) and all(": " not in t.path for t in own)
            if stands_apart(own, is_recorded=is_recorded)
        }

    def memo(self, project: Project, notes: Mapping[str, Any], lock: bytes | None = None) -> Memo:
        """With these `notes` on sources that stand `apart`. `lock` is what was written since."""
        stamps = with_lock(self.stamps, self.places, lock or self.contents[LOCK])
        every = {**self.left, **notes}
        noted = {path: (stamps[path], note) for path, note in every.items() if path in stamps}
        return Memo(noted, project.linked_keys)


async def read_repository(
    project: Project,
    folder: Folder,
    config: Config,
    *,
    prune: bool = False,
    afresh: bool = False,
    only: Extent | None = None,
    memo: Memo | None = None,
    only_standing: bool = False,
) -> Reading:
    """The project must have the config's settings. A bad file is reported, and stops no other.

    `afresh` takes the texts as they are found, even if the repository has had a lock and lost it.
    What is read with `only` is for looking at, in a project that is thrown away.
    The translations of a source that is as `memo` noted it are not read. With `only_standing`,
    the project gets no more of the translations than it takes to tell where each text stands.
    """
    reading = Reading(config=config, folder=folder)
    reading.contents[LOCK] = await folder.read(LOCK)
    tree = FolderTree(folder, config.exclude)
    files, idle = (only.files, []) if only else await source_files(folder, config, tree)
    if not files:  # Or a slip in a pattern would pass for a repository with nothing to do.
        patterns = ", ".join(rule.source for rule in config.files)
        raise FormatError(f"no file matches {patterns}; correct the source's path", path=CONFIG)
    reading.notices += (f"{CONFIG}: no file matches {rule.source}." for rule in idle)
    reading.files, reading.unlisted = (
        files,
        [] if only else await unlisted_files(tree, config, files),
    )
    reading.notices += unlisted_notices(reading.unlisted)
    named = {path for file in files for path in (file.path, *file.targets.values())}
    kept = named | {one.path for one in reading.unlisted}
    project.find_usages = usage_finder(folder, config, kept)
    await _load(folder, reading, named)
    is_lost = reading.contents[LOCK] is None and not afresh and await _has_had_a_lock(folder)
    common = WatchedFolder(folder)
    await take_glossary(project, common, config)
    await take_style_guides(project, common, config)
    await take_memories(project, common, config)
    accepted = await common.read(ACCEPTED)
    current, manifests = {}, Manifests(folder.read)
    settings = {
        file.path: await manifests.settings_for(file.path, file.rule.settings) for file in files
    }
    for file in files:
        if data := reading.contents.get(file.path):
            current[file.path], notices = await current_source(
                folder, file, data, config.source_locale
            )
            reading.notices += notices
    is_all_needed = may_infer_overlays(project)
    if memo and not (is_all_needed or reading.errors):
        _stamp(reading, digest_of(config, common.seen), current, settings)
        reading.left = memo.holding(
            with_lock(reading.stamps, reading.places, reading.contents[LOCK])
        )
    unread = reading.unread
    is_wanted = only.covers if only else lambda place: place not in unread
    lock = reading.lock = read_lock(reading.contents[LOCK], is_wanted)
    locales = set(config.all_locales)
    abandoned = [place for place in lock if place[1] in locales and place[0] not in kept]
    await _load(folder, reading, {path for path, _ in abandoned})
    reading.abandoned = {place: lock[place] for place in abandoned if place[0] in reading.contents}
    unstored: set[str] = set()
    if only_standing and not is_all_needed:
        unstored = {file.path for file in files} - {n.source for n in read_accepted(accepted)}

    async with project.writing():
        restamp_waivers(project)
        known = known_sources(project)
        sources = await _take_sources(project, reading, files, current, settings, known or ())
        has_key = checks_of(project).has_key
        if memo and reading.left and any(has_key(key) != was for key, was in memo.keys.items()):
            reading.left, reading.lock = {}, read_lock(reading.contents[LOCK])
        sources = {path: source for path, source in sources.items() if path not in reading.left}
        reading.sources = list(sources.values())
        planned = _planned(project, reading, files, sources)
        for _ in take_translations(
            project,
            reading,
            planned,
            reading.abandoned,
            reading.contents,
            prune=prune,
            doubt=is_lost,
            unstored=unstored,
        ):
            await breathe()
        note_overlays(project, config.asked_for)
        reading.inherits = {record.path: record.inherits for record in project.files.sources()}
        if known is None:
            reading.changes = since_ledger(reading.sources, reading.translations, reading.abandoned)
    await take_accepted(project, accepted)
    reading.notices += (
        f"{path} is no longer the translation of any source. Delete it if nothing uses it."
        for path in sorted({path for path, _ in reading.abandoned if reading.contents[path]})
    )
    return reading


def _stamp(
    reading: Reading,
    common: str,
    current: Mapping[str, bytes],
    settings: Mapping[str, dict[str, str]],
) -> None:
    paths = [path for file in reading.files for path in {file.path, *file.targets.values()}]
    if len(set(paths)) == len(paths):  # Otherwise one source's file is another's too.
        for file in reading.files:
            data = [current.get(file.path), *map(reading.contents.get, file.targets.values())]
            digests = [digest(each) for each in data]
            reading.stamps[file.path] = digest_of(common, file, settings[file.path], digests)


async def _has_had_a_lock(folder: Folder) -> bool:
    attributes = await folder.read(ATTRIBUTES)
    return attributes_data(attributes) == attributes


async def _load(folder: Folder, reading: Reading, paths: Iterable[str]) -> None:
    for path in sorted(paths):
        try:
            reading.contents[path] = await folder.read(inside(path))
        except FormatError as error:
            reading.errors.append(error)


async def _take_sources(
    project: Project,
    reading: Reading,
    files: Sequence[SourceFile],
    current: Mapping[str, bytes],
    settings: Mapping[str, dict[str, str]],
    known: Iterable[str],
) -> Mapping[str, Source]:
    paths = {file.path for file in files}
    departed = set(known) - paths
    intake, is_whole = SourceIntake(project, departed), True
    ids = {record.path: record.id for record in project.files.sources()}
    for file in (file for file in files if file.path in reading.contents):
        try:
            with errors_named(file.path):
                data = current.get(file.path, reading.contents[file.path])
                record, document = _read_source(
                    project, reading.config, file, data, settings[file.path]
                )
                record.id = ids.get(file.path, 0)
                intake.take(record, document)
            reading.notices += (f"{file.path}: {notice}" for notice in document.notices)
        except FormatError as error:
            reading.errors.append(error)
            is_whole = False
        await breathe()
    intake.finish()
    for file_id in intake.departed if is_whole else ():
        reading.notices += _retire(project, file_id)
    note_sources(project, paths if is_whole else paths | departed)
    reading.sources, reading.changes = list(intake.sources.values()), intake.changes
    return intake.sources


def _read_source(
    project: Project, config: Config, file: SourceFile, data: bytes | None, settings: dict[str, str]
) -> tuple[FileRecord, Document]:
    if data is None:
        raise FormatError(f"there is no such file; correct its path in {CONFIG}")
    format_id = find_format(file.path, data, file.rule.format).id
    record = FileRecord(file.path, Role.SOURCE, project.settings.source_locale, format_id)
    record.settings, locales = settings, config.locales_of(file.rule)
    if set(locales) != set(config.all_locales):
        record.only_locales = list(locales)
    document = project.document(record, data)
    if not file.rule.target and document.shape is not Shape.MULTILINGUAL:
        raise FormatError(f"its translations are other files, so give it a target in {CONFIG}")
    own = [locale for locale, path in file.targets.items() if path == file.path]
    if own and document.shape in (Shape.MONOLINGUAL, Shape.KEYLESS):
        raise FormatError(f"it is a source, and its {own[0]} translation would overwrite it")
    if not file.rule.target:
        own = [locale for locale in locales if locale != record.locale]
    record.held_locales, record.notices = own, document.notices
    return record, document


def _retire(project: Project, file_id: int) -> list[str]:
    """A source that has left the folder leaves the project, or else a notice says why not."""
    record = project.files.get(file_id)
    assert record
    rows = [entry.row for entry in project.blocks.of_file(record.id)]
    if any(
        target.by_person and not came_from_file(target)
        for locale in project.settings.locales
        for target in project.store.targets_at(locale, rows).values()
    ):
        return [
            f"{record.path} has left the folder. It stays in the project, as it was edited here."
        ]
    with project.database.transaction():
        for old in (*project.files.translations(record), record):
            project.files.delete(old)
    return []


def _planned(
    project: Project, reading: Reading, files: Sequence[SourceFile], sources: Mapping[str, Source]
) -> list[TranslationFile]:
    planned = []
    owners: dict[str, tuple[str, str]] = {}
    for file in files:
        if source := sources.get(file.path):
            targets = file.targets or dict.fromkeys(source.record.held_locales, file.path)
            for locale, path in targets.items():
                owner = file.path, locale if file.targets else ""
                if owners.setdefault(path, owner) != owner or path in (CONFIG, LOCK):
                    cause = f"two translations would be written to it; correct {CONFIG}"
                    reading.errors.append(FormatError(cause, path=path))
                elif path in reading.contents:
                    data, last = (
                        reading.contents[path],
                        project.files.translation(source.record, locale),
                    )
                    planned.append(
                        translation_file(
                            project, source, locale, path, data, reading.lock, previous=last
                        )
                    )
    return planned
