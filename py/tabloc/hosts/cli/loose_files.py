"""The files named on the command line: reading them in, and placing their translations."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tabloc.errors import FormatError, TablocError, errors_named
from tabloc.formats.base import Shape
from tabloc.formats.registry import find_format
from tabloc.hosts.cli.file_choices import FileChoices
from tabloc.hosts.native.folder import DiskFolder
from tabloc.model.locales import same_language
from tabloc.project.exporting.paths import default_path
from tabloc.project.importing.held_locales import with_held_locales
from tabloc.project.importing.overlays import note_overlays
from tabloc.project.importing.roles import families
from tabloc.project.importing.source_language import guess_remark, source_language
from tabloc.project.importing.sources import SourceIntake
from tabloc.project.importing.translations import take_translations
from tabloc.project.ledgers import translation_file
from tabloc.project.naming import marks, own_mark, spell
from tabloc.project.project import Project
from tabloc.repository.manifests import Manifests
from tabloc.repository.reading import Reading
from tabloc.store.files import FileRecord, Role


class _AnyFolder(DiskFolder):
    """The user named these files, so they may be anywhere."""

    def locate(self, path: str) -> Path:
        return self.root / path


async def with_frameworks(file: Path, settings: dict[str, str]) -> dict[str, str]:
    """With those that the manifests above it name, up to the top of its git checkout."""
    file = Path(os.path.normpath(file.absolute()))
    top = next((folder for folder in file.parents if (folder / ".git").exists()), Path(file.anchor))
    manifests = Manifests(_AnyFolder(top))
    return await manifests.settings_for(file.relative_to(top).as_posix(), settings)


class LooseFiles:
    """Project paths are relative to `root`. The project's database is their ledger."""

    def __init__(self, project: Project, root: Path, choices: FileChoices) -> None:
        self.folder = _AnyFolder(root)
        self._project = project
        self._root = root
        self._choices = choices

    async def read(self, files: Sequence[Path], *, prune: bool = False) -> Reading:
        """A file that cannot be read is reported, and the others go on."""
        project, reading = self._project, Reading(folder=self.folder)
        async with project.writing():
            intake = SourceIntake(project)
            outputs = await self._take_sources(files, intake, reading)
            intake.finish()
            reading.sources = list(intake.sources.values())
            # What a source holds itself is taken in too, and first, wherever the output goes.
            held = {
                (s.record.path, c): s.record.path
                for s in reading.sources
                for c in s.record.held_locales
            }
            only_read = [pair for pair in held.items() if pair not in outputs.items()]
            planned = []
            for (source, locale), path in (*only_read, *outputs.items()):
                try:
                    if path not in reading.contents:
                        reading.contents[path] = await self.folder.read(path)
                    data = reading.contents[path]
                    planned.append(
                        translation_file(project, intake.sources[source], locale, path, data)
                    )
                except FormatError as error:
                    reading.errors.append(error)
            for _ in take_translations(
                project, reading, planned, {}, reading.contents, prune=prune
            ):
                pass
            note_overlays(project, project.settings.locales)
        reading.translations = [
            one
            for one in reading.translations
            if outputs.get((one.source.record.path, one.locale)) == one.path
        ]
        return reading

    async def _take_sources(
        self, files: Sequence[Path], intake: SourceIntake, reading: Reading
    ) -> dict[tuple[str, str], str]:
        """Returns the path of each source's translation into each locale."""
        outputs: dict[tuple[str, str], str] = {}
        owners: dict[str, str] = {}
        source_families: set[str] = set()
        # Sources first, so that `*.json` takes de.json as the translation of en.json.
        settings = self._project.settings
        for file in sorted(
            dict.fromkeys(files), key=lambda f: _seems_translated(f, settings.source_locale)
        ):
            path = self._project_path(file)
            is_sibling = (
                _seems_translated(file, settings.source_locale) and families(path) & source_families
            )
            if path in owners or is_sibling:
                continue
            try:
                data = reading.contents[path] = await self.folder.read(path)
                if data is None:
                    raise FormatError("there is no such file", path=path)
                with errors_named(path):
                    own = await with_frameworks(file, self._choices.settings)
                    source = self._take_source(path, data, own, intake)
            except FormatError as error:
                reading.errors.append(error)
                continue
            source_families |= families(path)
            reading.notices += (f"{path}: {notice}" for notice in source.notices)
            is_guessed = source.locale != settings.source_locale and not own_mark(
                path, [source.locale]
            )
            if is_guessed and source.shape in (Shape.MONOLINGUAL, Shape.KEYLESS):
                reading.notices.append(
                    guess_remark(path, source.locale, "name its language with --from")
                )
            for locale in settings.locales:
                if locale == source.locale:
                    reading.notices.append(
                        f"{path}: it is already in {locale}. If not, use --from."
                    )
                elif not source.takes(locale):
                    cause = f"it has no files in {locale}, only in {', '.join(source.held_locales)}"
                    reading.errors.append(FormatError(cause, path=path))
                else:
                    outputs[path, locale] = self._claimed(source, locale, owners)
        return outputs

    def _project_path(self, file: Path | str) -> str:
        return Path(os.path.relpath(file, self._root)).as_posix()

    def _take_source(
        self, path: str, data: bytes, settings: dict[str, str], intake: SourceIntake
    ) -> FileRecord:
        project, choices, locales = self._project, self._choices, self._project.settings.locales
        format_id = find_format(path, data, choices.format).id
        record = FileRecord(path, Role.SOURCE, project.settings.source_locale, format_id)
        if known := next((s for s in project.files.sources() if s.path == path), None):
            record = replace(known, locale=record.locale, format=format_id)
        record.settings, record.only_locales = settings, None
        if not choices.source_locale:
            found = source_language(path, project.document(record, data), record.locale)
            # en stays where the file says en-US, so that saved results still serve.
            record.locale = record.locale if same_language(found, record.locale) else found
        document = project.document(record, data)
        record = with_held_locales(record, document, locales, None if locales[1:] else locales[0])
        intake.take(record, document)
        return record

    def _claimed(self, source: FileRecord, locale: str, owners: dict[str, str]) -> str:
        path = self._output_path(source, locale)
        if path in owners and (owners[path] != source.path or source.shape != Shape.MULTILINGUAL):
            raise TablocError(
                f"Two translations would be written to {path}. Put {{locale}} in -o, end it"
                " with / to name a folder, or name fewer files."
            )
        if path == source.path and not _can_hold(source, locale):
            raise TablocError(f"{path} is the source, and would be overwritten. Change -o.")
        owners[path] = source.path
        return path

    def _output_path(self, source: FileRecord, locale: str) -> str:
        output = self._choices.output
        usual = default_path(source, locale)
        if output is None:
            if (mark := own_mark(usual, [locale])) and not (self._root / usual).exists():
                return (
                    self._existing_spelling(mark.before + "{locale}" + mark.after, locale) or usual
                )
            return usual
        if output.endswith(("/", os.sep)) or Path(output).is_dir():
            name = Path(usual).name
            if "{locale}" in output and not own_mark(Path(source.path).name, [source.locale]):
                name = Path(source.path).name.replace(".pot", ".po")
            output = str(Path(output, name))
        pattern = self._project_path(output)
        spelling = spell(locale, source.format, pattern)
        return self._existing_spelling(pattern, locale) or pattern.replace("{locale}", spelling)

    def _existing_spelling(self, pattern: str, locale: str) -> str | None:
        underscored = locale.replace("-", "_")
        spellings = (locale, underscored, locale.lower(), underscored.lower())
        paths = (pattern.replace("{locale}", spelling) for spelling in spellings)
        return next((path for path in paths if (self._root / path).exists()), None)


def _seems_translated(file: Path, source_locale: str) -> bool:
    named = [mark.locale for mark in marks(file.as_posix())]
    return bool(named) and not any(same_language(locale, source_locale) for locale in named)


def _can_hold(source: FileRecord, locale: str) -> bool:
    if source.shape == Shape.BILINGUAL:
        return source.held_locales in ([], [locale])
    return source.shape == Shape.MULTILINGUAL
