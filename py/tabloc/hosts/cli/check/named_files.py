"""The files named to `tabloc check`, read into a project as sources and their translations."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from tabloc.errors import FormatError
from tabloc.formats.base import Shape
from tabloc.hosts.cli.loose_files import FileChoices, with_frameworks
from tabloc.hosts.native.disk import read_file
from tabloc.model.locales import language, same_language
from tabloc.project.importing.adding import Incoming, add_files, correct_file
from tabloc.project.naming import marks, relocated, safe_path
from tabloc.project.project import Project
from tabloc.store.files import FileRecord, Role

_NO_SOURCE = "its source was not found; name that file too, and its language with --from"
_NO_TRANSLATION = "it holds no translation; name one too, and its language with --to if need be"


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
        is_foreign = not same_language(record.locale, self._project.settings.source_locale)
        has_one_language = record.shape in (Shape.MONOLINGUAL, Shape.KEYLESS)
        return is_foreign and has_one_language and not self._project.files.translations(record)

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
        order = list(self._named)
        sources = sorted(project.files.sources(), key=lambda record: order.index(record.path))
        for record in sources:
            if not self._why_idle(project.files.get(record.id) or record):
                continue
            if record.shape in (Shape.BILINGUAL, Shape.MULTILINGUAL):
                await correct_file(project, record.id, held_locale=locale)
            elif len(sources) == 2 and record is sources[1] and record.format == sources[0].format:
                await correct_file(
                    project, record.id, role=Role.TRANSLATION, locale=locale, source=sources[0].id
                )

    def _why_idle(self, record: FileRecord) -> str:
        """A file that was named and gets no check must not pass in silence."""
        if self._lacks_source(record):
            return _NO_SOURCE
        is_used = record.source or record.held_locales or self._project.files.translations(record)
        return "" if is_used else _NO_TRANSLATION
