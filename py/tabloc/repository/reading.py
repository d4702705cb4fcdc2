"""Bringing a project up to date with its folder. Nothing in the folder is changed."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from tabloc.errors import FormatError, errors_named
from tabloc.formats.base import Document, Shape
from tabloc.formats.registry import find_format
from tabloc.model.targets import came_from_file
from tabloc.pace import breathe
from tabloc.project.importing.overlays import note_overlays, showing_overlays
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
from tabloc.repository.memo import (
    FileNote,
    Memo,
    OutputFile,
    SourceEdit,
    places_in,
)
from tabloc.repository.memories import take_memories
from tabloc.repository.sparing import doubted_files, note_resting, spare
from tabloc.repository.state import known_sources, note_sources
from tabloc.repository.style_guides import take_style_guides
from tabloc.repository.tree import FolderTree
from tabloc.repository.unlisted import Unlisted, unlisted_files, unlisted_notices
from tabloc.repository.usages import usage_finder
from tabloc.repository.watching import WatchedFolder, digest_of
from tabloc.repository.witnesses import restore_witnesses, witnesses_in
from tabloc.store.files import FileRecord, Role
from tabloc.tracking.changes import Trace, since_ledger, traces_in
from tabloc.tracking.ledger import Ledger, Place
from tabloc.tracking.texts import Source, TranslationFile

_Item = TypeVar("_Item")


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
    traces: dict[Place, Trace] = field(default_factory=dict)
    """What `changes` were told from, if the project had not seen the repository before."""
    outputs: dict[str, OutputFile] = field(default_factory=dict)
    """By path, in the order of reading."""
    bases: dict[str, str] = field(default_factory=dict)
    """For a memo: by source, a digest of the settings and shared files that govern it."""
    digests: dict[str, str] = field(default_factory=dict)
    """Those of the sources themselves."""
    unsparable: set[str] = field(default_factory=set)
    """The languages that are always read."""
    recalled: Memo = field(default_factory=Memo)
    edits: dict[str, SourceEdit] = field(default_factory=dict)
    """By source, for the files of which some texts are `resting`."""
    left: dict[str, FileNote] = field(default_factory=dict)
    """The notes on the files that a memo spared. `translations` and `lock` have nothing of them."""

    @property
    def unread(self) -> set[Place]:
        return set(places_in(self.outputs, self.left))

    @property
    def spared(self) -> set[tuple[str, str]]:
        """The sources and locales of the files that are `left`."""
        return {(self.outputs[path].source, locale) for path, locale in self.unread}

    def in_order(self, items: Iterable[_Item], path_of: Callable[[_Item], str]) -> list[_Item]:
        """As if no file had been spared."""
        order = {path: number for number, path in enumerate(self.outputs)}
        return sorted(items, key=lambda item: order.get(path_of(item), 0))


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
    A translation file that is as `memo` noted it is not read. With `only_standing`,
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
    current, manifests = {}, Manifests(folder)
    settings = {
        file.path: await manifests.settings_for(file.path, file.rule.settings) for file in files
    }
    for file in files:
        if data := reading.contents.get(file.path):
            current[file.path], notices = await current_source(
                folder, file, data, config.source_locale
            )
            reading.notices += notices
    reading.outputs = _outputs(config, files)
    reading.unsparable = showing_overlays(project, lacks_texts=only_standing)
    if memo and not reading.errors:
        spare(reading, memo, digest_of(config, common.seen), current, settings)
    unread = reading.unread
    is_wanted = only.covers if only else lambda place: place not in unread
    lock = reading.lock = read_lock(reading.contents[LOCK], is_wanted)
    locales = set(config.all_locales)
    abandoned = [place for place in lock if place[1] in locales and place[0] not in kept]
    await _load(folder, reading, {path for path, _ in abandoned})
    reading.abandoned = {place: lock[place] for place in abandoned if place[0] in reading.contents}
    unstored = only.witnesses if only else set()
    if only_standing:
        needed = {entry.source for entry in read_accepted(accepted)}
        unstored = {
            path
            for path, file in reading.outputs.items()
            if file.source not in needed and reading.unsparable.isdisjoint(file.locales)
        }

    async with project.writing():
        restamp_waivers(project)
        known = known_sources(project)
        sources = await _take_sources(project, reading, files, current, settings, known or ())
        has_key = checks_of(project).has_key
        if any(has_key(key) != was for key, was in reading.recalled.keys.items()):
            reading.left, reading.lock = {}, read_lock(reading.contents[LOCK])
            reading.recalled = Memo()
        for path, note in reading.left.items():
            reading.advice |= {(path, locale): said for locale, said in note.advice.items()}

        async def take(spared: Collection[str]) -> None:
            planned = _planned(project, reading, files, sources, spared)
            note_resting(reading, planned)
            for _ in take_translations(
                project,
                reading,
                planned,
                reading.abandoned,
                reading.contents,
                prune=prune,
                doubt=is_lost,
                unstored=unstored,
                spared=reading.spared,
            ):
                await breathe()

        await take(reading.left)
        if memo and (doubted := doubted_files(project, reading, memo, is_new=known is None)):
            notices = list(reading.notices)
            await take(reading.outputs.keys() - doubted)
            reading.notices = notices  # Files with notes have nothing to add.
            reading.translations = reading.in_order(reading.translations, lambda one: one.path)
        if only and only.witnesses:
            others = [one for one in reading.translations if one.path in only.witnesses]
            reading.translations = [t for t in reading.translations if t.path not in only.witnesses]
            pairs = {(one.source.record.path, one.locale) for one in others}
            restore_witnesses(project, witnesses_in(others, only.witnessed), pairs)
        note_overlays(project, config.asked_for)
        reading.inherits = {record.path: record.inherits for record in project.files.sources()}
        if known is None and not only:
            reading.traces = traces_in(reading.translations, reading.abandoned)
            reading.changes = since_ledger(reading.sources, reading.traces)
    await take_accepted(project, accepted)
    reading.notices += (
        f"{path} is no longer the translation of any source. Delete it if nothing uses it."
        for path in sorted({path for path, _ in reading.abandoned if reading.contents[path]})
    )
    return reading


def _outputs(config: Config, files: Sequence[SourceFile]) -> dict[str, OutputFile]:
    outputs: dict[str, OutputFile] = {}
    for file in files:
        locales = (code for code in config.locales_of(file.rule) if code != config.source_locale)
        for locale, path in (file.targets or dict.fromkeys(locales, file.path)).items():
            outputs.setdefault(path, OutputFile(file.path, [])).locales.append(locale)
    return outputs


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
    reading.sources, reading.changes = list(intake.sources.values()), intake.changes()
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
    project: Project,
    reading: Reading,
    files: Sequence[SourceFile],
    sources: Mapping[str, Source],
    spared: Collection[str],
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
                elif path in reading.contents and path not in spared:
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
