"""The files named on the command line: reading them in, and writing their translations."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from tabloc.errors import FormatError, TablocError
from tabloc.formats.base import Shape
from tabloc.formats.registry import find_format
from tabloc.hosts.native.disk import read_file, read_if_present, replace_file
from tabloc.model.locales import same_language
from tabloc.project.exporting.files import Export, default_path, note_written, render
from tabloc.project.importing.intake import note_absent, take_source, take_translation
from tabloc.project.importing.roles import families
from tabloc.project.naming import marks, own_mark, spell
from tabloc.project.project import Project
from tabloc.store.files import FileRecord, Role


@dataclass(frozen=True, slots=True)
class FileChoices:
    output: str | None = None
    source_locale: str | None = None
    format: str | None = None
    settings: dict[str, str] = field(default_factory=dict)


@dataclass(slots=True)
class Destination:
    source: FileRecord
    path: str
    locales: list[str] = field(default_factory=list)
    problem: str = ""


class LooseFiles:
    """Project paths are relative to `root`. Use inside `project.writing()`."""

    def __init__(self, project: Project, root: Path, choices: FileChoices) -> None:
        self._project = project
        self._root = root
        self._choices = choices
        self.destinations: list[Destination] = []
        self.errors: list[FormatError] = []
        self.notices: list[str] = []
        self.adopted = 0

    def read(self, files: Sequence[Path]) -> None:
        """A file that cannot be read is reported, and the others go on."""
        planned: dict[str, Destination] = {}
        source_families: set[str] = set()
        # Sources first, so that `*.json` takes de.json as the translation of en.json.
        locale = self._project.settings.source_locale
        for file in sorted(dict.fromkeys(files), key=lambda f: _seems_translated(f, locale)):
            path = self._project_path(file)
            is_sibling = _seems_translated(file, locale) and families(path) & source_families
            if path not in planned and not is_sibling:
                try:
                    self._plan(self._read_source(file), planned)
                    source_families |= families(path)
                except FormatError as error:
                    self.errors.append(error)
        for destination in planned.values():
            try:
                self._read_destination(destination)
                self.destinations.append(destination)
            except FormatError as error:
                self.errors.append(error)

    def _project_path(self, file: Path | str) -> str:
        return Path(os.path.relpath(file, self._root)).as_posix()

    def _read_source(self, file: Path) -> FileRecord:
        project, choices = self._project, self._choices
        path, data = self._project_path(file), read_file(file)
        format_id = find_format(path, data, choices.format).id
        record = FileRecord(path, Role.SOURCE, project.settings.source_locale, format_id)
        known = next((source for source in project.files.sources() if source.path == path), None)
        if known:
            record = replace(known, locale=record.locale, format=format_id)
        record.settings = choices.settings
        if not choices.source_locale:
            record.locale = self._language_of(record, data)
        locales = project.settings.locales
        intake = take_source(project, record, data, locales[0] if len(locales) == 1 else None)
        self.adopted += intake.adopted
        self.notices += [f"{path}: {notice}" for notice in intake.record.notices]
        return intake.record

    def _language_of(self, record: FileRecord, data: bytes) -> str:
        document = self._project.document(record, data)
        if document.source_locale:
            # Keep en where the file says en-US, so that saved results still serve.
            is_default = same_language(document.source_locale, record.locale)
            return record.locale if is_default else document.source_locale
        if document.shape in (Shape.MONOLINGUAL, Shape.KEYLESS):
            named = (mark.locale for mark in marks(record.path) if mark.certain)
            locale = next(named, record.locale)
            return record.locale if same_language(locale, record.locale) else locale
        return record.locale

    def _plan(self, source: FileRecord, planned: dict[str, Destination]) -> None:
        for locale in self._project.settings.locales:
            if locale == source.locale:
                self.notices.append(f"{source.path}: it is already in {locale}.")
                continue
            path = self._output_path(source, locale)
            destination = planned.setdefault(path, Destination(source, path))
            shares_file = destination.locales and source.shape != Shape.MULTILINGUAL
            if destination.source.id != source.id or shares_file:
                raise TablocError(
                    f"Two translations would be written to {path}. Put {{locale}} in -o, end it"
                    " with / to name a folder, or name fewer files."
                )
            if path == source.path and not _can_hold(source, locale):
                raise TablocError(f"{path} is the source, and would be overwritten. Change -o.")
            destination.locales.append(locale)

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

    def _read_destination(self, destination: Destination) -> bytes | None:
        project, path = self._project, destination.path
        data = read_if_present(self._root / path)
        source = destination.source = project.files.get(destination.source.id) or destination.source
        if path == source.path:
            if data is not None and data != project.files.data(source):
                destination.source = take_source(project, source, data).record
            return data
        for locale in destination.locales:
            previous = project.files.translation(source, locale, path)
            if data is not None:
                intake = take_translation(project, source, locale, path, data, previous)
                self.adopted += intake.adopted
                destination.problem = intake.record.problem
            elif previous:
                note_absent(project, previous)
        return data

    def write(
        self, destination: Destination, *, even_if_empty: bool, prune: bool = False
    ) -> tuple[Export, bool]:
        """Merge into the file as it is now, which may have been edited during the run.

        Also answers whether the file changed.
        """
        before = self._read_destination(destination)
        export = render(
            self._project, destination.source, destination.locales, destination.path, prune=prune
        )
        if export.problem or not (export.counts.translated or even_if_empty):
            return export, False
        if export.data != before:
            replace_file(self._root / destination.path, export.data)
        note_written(self._project, export, on_disk=True)
        return export, export.data != before


def _seems_translated(file: Path, source_locale: str) -> bool:
    named = [mark.locale for mark in marks(file.as_posix())]
    return bool(named) and not any(same_language(locale, source_locale) for locale in named)


def _can_hold(source: FileRecord, locale: str) -> bool:
    if source.shape == Shape.BILINGUAL:
        return source.held_locales in ([], [locale])
    return source.shape == Shape.MULTILINGUAL
