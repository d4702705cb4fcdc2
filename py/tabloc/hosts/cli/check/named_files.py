"""The files named to `tabloc check`, read into a project as sources and their translations."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from tabloc.errors import FormatError
from tabloc.formats.base import Shape
from tabloc.hosts.cli.file_choices import FileChoices
from tabloc.hosts.cli.loose_files import with_frameworks
from tabloc.hosts.native.disk import read_file
from tabloc.model.locales import language, same_language
from tabloc.project.importing.adding import Incoming, add_files, correct_file
from tabloc.project.naming import marks, relocated, safe_path
from tabloc.project.project import Project
from tabloc.store.files import FileRecord, Role

_NO_SOURCE = "its source was not found; name that file too, and its language with --from"
_NO_TRANSLATION = "it holds no translation; name one too, and its language with --to if need be"


def _has_unknown_code(source: FileRecord, translations: Sequence[FileRecord]) -> bool:
    """As app_xx.arb has, beside app_de.arb."""
    patterns = [
        rf"{re.escape(mark.before)}[a-z]{{2,3}}([-_]\w+)*{re.escape(mark.after)}"
        for translation in translations
        for mark in marks(translation.path)
        if mark.before.endswith((".", "_", "-"))
    ]
    is_known = any(mark.certain for mark in marks(source.path))
    return not is_known and any(re.fullmatch(pattern, source.path) for pattern in patterns)


class NamedFiles:
    def __init__(self, project: Project, choices: FileChoices) -> None:
        self._project = project
        self._choices = choices
        self._named: dict[str, Path] = {}
        self.errors: list[FormatError] = []

    def shown(self, path: str) -> str:
        """A project path as the user wrote it."""
        return self._named[path].as_posix() if path in self._named else path

    async def read(self, files: Sequence[Path], locale: str | None) -> None:
        """`locale` is that of any translation that does not name its own."""
        await self._add(files)
        await self._pair(locale)
        for record in self._project.files.sources():
            translations = self._project.files.translations(record)
            if translations and (
                self._is_foreign(record) or _has_unknown_code(record, translations)
            ):
                await self._demote(record)
        lone = [record for record in self._project.files.all() if self._lacks_source(record)]
        sources = (next(filter(Path.is_file, self._source_paths(r)), None) for r in lone)
        await self._add([source for source in sources if source])
        if locale:
            await self._assume(locale)
        if not self.errors:
            self.errors += (
                FormatError(cause, path=record.path)
                for record in self._project.files.all()
                if (cause := self._why_idle(record))
            )
        for error in self.errors:
            error.path = self.shown(error.path)

    async def _add(self, files: Sequence[Path]) -> None:
        incoming = []
        for file in files:
            # From the root, so that the folders above this one may name the language too.
            path = safe_path(os.path.normpath(file.absolute()))
            if path not in self._named:
                self._named[path] = file
                try:
                    data = read_file(file)
                except FormatError as error:
                    self.errors.append(error)
                    continue
                settings = await with_frameworks(file, self._choices.settings)
                incoming.append(Incoming(path, data, self._choices.format, settings))
        self.errors += (await add_files(self._project, incoming)).errors

    def _lacks_source(self, record: FileRecord) -> bool:
        if record.role is Role.TRANSLATION:
            return record.source is None
        return self._is_foreign(record) and not self._project.files.translations(record)

    def _is_foreign(self, record: FileRecord) -> bool:
        has_one_language = record.shape in (Shape.MONOLINGUAL, Shape.KEYLESS)
        source_locale = self._project.settings.source_locale
        return has_one_language and not same_language(record.locale, source_locale)

    def _record(self, file: Path) -> FileRecord | None:
        return next((r for r in self._project.files.all() if self._named.get(r.path) == file), None)

    async def _pair(self, locale: str | None) -> None:
        """Two files that nothing else connects are a source and its translation."""
        records = [record for file in self._named.values() if (record := self._record(file))]
        if len(records) != 2 or not all(map(self._why_idle, records)):
            return
        source, other = sorted(records, key=self._lacks_source)
        locale = other.locale if self._lacks_source(other) and not locale else locale
        is_pair = source.format == other.format and not self._lacks_source(source)
        if locale and is_pair and source.shape in (Shape.MONOLINGUAL, Shape.KEYLESS):
            await self._attach(other, locale, source)

    async def _demote(self, record: FileRecord) -> None:
        """A translation was taken for the source of the others, which was not named."""
        translations = self._project.files.translations(record)
        paths = (path for each in (record, *translations) for path in self._source_paths(each))
        if file := next(filter(Path.is_file, paths), None):
            await self._add([file])
            if (source := self._record(file)) and source.id != record.id:
                if source.role is not Role.SOURCE:
                    locale = self._project.settings.source_locale
                    await correct_file(self._project, source.id, role=Role.SOURCE, locale=locale)
                for each in (*translations, record) if self._is_foreign(record) else translations:
                    await self._attach(each, each.locale, source)

    async def _attach(self, record: FileRecord, locale: str, source: FileRecord) -> None:
        await correct_file(
            self._project, record.id, role=Role.TRANSLATION, locale=locale, source=source.id
        )

    def _source_paths(self, record: FileRecord) -> Iterator[Path]:
        """en.json beside de.json, and values/ beside values-de/."""
        locale = self._project.settings.source_locale
        for mark in marks(self.shown(record.path)):
            for spelling in (locale, language(locale), "en-US" * (locale == "en") or locale):
                yield Path(relocated(mark, spelling, record.format))
            if mark.after.startswith(".lproj"):
                yield Path(f"{mark.before}Base{mark.after}")
            elif mark.before.endswith((".", "_", "-")):
                yield Path(mark.before[:-1] + mark.after)

    async def _assume(self, locale: str) -> None:
        project = self._project
        for record in project.files.sources():
            if not self._why_idle(project.files.get(record.id) or record):
                continue
            if record.shape in (Shape.BILINGUAL, Shape.MULTILINGUAL):
                await correct_file(project, record.id, held_locale=locale)

    def _why_idle(self, record: FileRecord) -> str:
        """A file that was named and gets no check must not pass in silence."""
        if self._lacks_source(record):
            return _NO_SOURCE
        is_used = record.source or record.held_locales or self._project.files.translations(record)
        return "" if is_used else _NO_TRANSLATION
