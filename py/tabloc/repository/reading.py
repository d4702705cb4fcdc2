"""Bringing a project up to date with its folder. Nothing in the folder is changed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from tabloc.errors import FormatError, errors_named
from tabloc.pace import breathe
from tabloc.project.guidance import flag_changed_guidance
from tabloc.project.project import Project
from tabloc.repository.config import Config
from tabloc.repository.folder import CONFIG, LOCK, Folder, inside
from tabloc.repository.glossary import take_glossary
from tabloc.repository.layout import SourceFile, source_files
from tabloc.repository.lock import read_lock
from tabloc.repository.sources import Sources, take_sources
from tabloc.repository.state import known_sources, note_sources
from tabloc.repository.translations import record_of, set_aside, take_texts
from tabloc.repository.unfinished import restore_orphans
from tabloc.tracking.changes import Named, TextChanges, since_lock
from tabloc.tracking.ledger import Ledger
from tabloc.tracking.obsolete import ObsoleteEntries
from tabloc.tracking.texts import Source, TranslationFile

HOMELESS = (
    "A person's translation in it is of a text that has left the source, so it is left untouched."
    " Prune to drop that text, or delete it from the file."
)


@dataclass(slots=True)
class Reading:
    config: Config
    contents: dict[str, bytes | None] = field(default_factory=dict)
    """Every file that was read, as it was then."""
    lock: Ledger = field(default_factory=dict)
    sources: list[Source] = field(default_factory=list)
    translations: list[TranslationFile] = field(default_factory=list)
    abandoned: Ledger = field(default_factory=dict)
    """The lines of the files that no source is translated into any more."""
    changes: TextChanges = field(default_factory=TextChanges)
    adopted: int = 0
    """People's texts that were new to the project."""
    errors: list[FormatError] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)

    @property
    def pairs(self) -> set[tuple[str, str]]:
        """Each source and locale that can be written, and so is worth translating."""
        return {(t.source.record.path, t.locale) for t in self.translations if not t.problem}


async def read_repository(
    project: Project, folder: Folder, config: Config, *, prune: bool = False
) -> Reading:
    """The project must have the config's settings. A bad file is reported, and stops no other."""
    reading = Reading(config)
    reading.contents[LOCK] = await folder.read(LOCK)
    reading.lock = read_lock(reading.contents[LOCK])
    files, idle = await source_files(folder, config)
    if not files:  # Or a slip in a pattern would pass for a repository with nothing to do.
        patterns = ", ".join(rule.source for rule in config.files)
        raise FormatError(f"no file matches {patterns}; correct the source's path", path=CONFIG)
    reading.notices += (f"{CONFIG}: no file matches {rule.source}." for rule in idle)
    named = {path for file in files for path in (file.path, *file.targets.values())}
    reading.abandoned = {
        (path, locale): lines
        for (path, locale), lines in reading.lock.items()
        if locale in config.locales and path not in named
    }
    await _load(folder, reading, {*named, *(path for path, _ in reading.abandoned)})
    reading.abandoned = {p: n for p, n in reading.abandoned.items() if p[0] in reading.contents}
    await take_glossary(project, folder, config)

    async with project.writing():
        known = known_sources(project)
        departed = set(known or ()) - {file.path for file in files}
        readable = [file for file in files if file.path in reading.contents]
        sources = await take_sources(project, readable, reading.contents, departed)
        reading.sources = list(sources.by_path.values())
        reading.errors += sources.errors
        reading.notices += sources.notices
        paths = {file.path for file in files} | (departed if sources.errors else set())
        note_sources(project, paths)

        strays = await _take_translations(project, reading, files, sources)
        _hold_back_homeless(project, reading, prune)
        if known is None:
            reading.changes = since_lock(reading.sources, reading.translations, strays.lines)
        else:
            reading.changes = sources.changes
            reading.changes.note_reworded(reading.translations)
        for source in reading.sources:
            flag_changed_guidance(project, [entry.block for entry in source.stored.values()])
            await breathe()
    reading.notices += _remarks(reading)
    return reading


async def _load(folder: Folder, reading: Reading, paths: Iterable[str]) -> None:
    for path in sorted(paths):
        try:
            reading.contents[path] = await folder.read(inside(path))
        except FormatError as error:
            reading.errors.append(error)


def _planned(
    reading: Reading, files: Sequence[SourceFile], sources: Sources
) -> list[TranslationFile]:
    translations = []
    owners: dict[str, tuple[str, str]] = {}
    for file in files:
        if source := sources.by_path.get(file.path):
            targets = file.targets or dict.fromkeys(source.record.held_locales, file.path)
            for locale, path in targets.items():
                owner = file.path, locale if file.targets else ""
                if owners.setdefault(path, owner) != owner or path in (CONFIG, LOCK):
                    cause = f"two translations would be written to it; correct {CONFIG}"
                    reading.errors.append(FormatError(cause, path=path))
                elif path in reading.contents:
                    data, lines = reading.contents[path], reading.lock.get((path, locale), [])
                    translations.append(TranslationFile(source, path, locale, data, lines, data))
    return translations


async def _take_translations(
    project: Project, reading: Reading, files: Sequence[SourceFile], sources: Sources
) -> ObsoleteEntries:
    planned = _planned(reading, files, sources)
    for translation in planned:
        restore_orphans(project, translation)
    strays = ObsoleteEntries(planned, reading.abandoned, reading.contents)
    for translation in planned:
        if not translation.lines and reading.abandoned:
            strays.inherit_file(translation)
        try:
            with errors_named(translation.path), project.database.transaction():
                arrived = sources.arrived[translation.source.record.path]
                reading.adopted += take_texts(project, translation, strays, arrived)
            reading.translations.append(translation)
        except FormatError as error:
            reading.errors.append(error)
            set_aside(project, translation, error)
        await breathe()
    return strays


def _hold_back_homeless(project: Project, reading: Reading, prune: bool) -> None:
    """Prose is written afresh, which would drop a person's text that nobody asked to prune."""
    carried = {
        (text.donor[0], text.donor[1].target)
        for translation in reading.translations
        for text in translation.texts.values()
        if text.donor
    }
    for translation in reading.translations:
        place = translation.former or translation.path, translation.locale
        loses = any((place, line.target) not in carried for line in translation.homeless)
        record = record_of(project, translation)
        if loses and record and not prune and not translation.problem:
            translation.problem = HOMELESS
            project.files.save(replace(record, problem=HOMELESS))


def _remarks(reading: Reading) -> list[str]:
    remarks = [
        f"{path} is no longer the translation of any source. Delete it if nothing uses it."
        for path in sorted({path for path, _ in reading.abandoned if reading.contents[path]})
    ]
    for translation in reading.translations:
        made_from = {(line.key, line.source) for line in translation.lines}
        keys = {line.key for line in translation.lines}
        for key, text in translation.texts.items():
            block = translation.source.stored[key].block
            is_edited = not text.vouched and text.line.by_person and not text.found.draft
            if is_edited and key in keys and (key, block.hash) not in made_from:
                remarks.append(
                    f"{translation.path}: {Named.of('', block).key} was edited by hand, and its"
                    " source changed too. The edit is kept; see that it fits the new source."
                )
    return remarks
