"""Trados's project package, `.sdlppx`, and the return package that is made from it.

Each target language has a folder of bilingual files. A segment that they share is one block, which
is open in the languages that have it and have not locked it.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from tabloc.errors import FormatError
from tabloc.formats.base import Document, Found, Output, ReadOptions, Shape, Written
from tabloc.formats.ooxml.package import Package
from tabloc.formats.xliff.document import XliffDocument
from tabloc.formats.xml.languages import declared
from tabloc.model.blocks import OPEN_IN, PLACE, Block
from tabloc.model.comments import Comment
from tabloc.model.locales import language, locale_name

_LABEL = "a Trados package"
_UNREAD = {
    "translation memory": (".sdltm", "Export it from Trados as TMX, and import that."),
    "termbase": (".sdltb", "Export it from MultiTerm as TBX or a table, and import that."),
}


class _Bilingual(NamedTuple):
    name: str
    locale: str
    document: XliffDocument
    ids: dict[str, str]
    """The package's id for each of the document's."""


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except FormatError as error:
        raise FormatError(f"in {name}, {error.cause}", error.line) from None


class TradosPackage(Document):
    shape = Shape.MULTILINGUAL
    falls_back = True
    tracks_confirmation = True
    needs_every_target = True
    has_fixed_locales = True

    def __init__(self, data: bytes, options: ReadOptions) -> None:
        super().__init__(data, options)
        self._package = Package(data, _LABEL)
        names = self._package.names()
        projects = [name for name in names if name.endswith(".sdlproj")]
        if not projects:
            raise FormatError(f"this is not {_LABEL}: it has no .sdlproj file")
        self._project = min(projects, key=lambda name: name.count("/"))
        directions = list(self._package.xml(self._project).root.descendants("LanguageDirection"))
        codes = [one.attributes.get("TargetLanguageCode", "") for one in directions]
        self._files: list[_Bilingual] = []
        self._blocks: dict[str, Block] = {}
        for code in dict.fromkeys(codes):
            folder = f"{self._project.rpartition('/')[0]}/{code.lower()}/".lstrip("/")
            for name, spelled in names.items():
                if name.startswith(folder) and name.endswith(".sdlxliff"):
                    inside = spelled.replace("\\", "/").split("/", folder.count("/"))[-1]
                    self._add(name, inside[: -len(".sdlxliff")], declared(code) or code)
        if not self._files:
            raise FormatError(
                "the package has no .sdlxliff file in a target language; ask for one whose files"
                " have been prepared"
            )
        self.source_locale = declared(directions[0].attributes.get("SourceLanguageCode"))
        self._open_under_short_names()
        self.blocks = list(self._blocks.values())
        self.notices += (
            f"Tabloc cannot read its {kind}, {spelled}. {remedy}"
            for kind, (extension, remedy) in _UNREAD.items()
            for name, spelled in names.items()
            if name.endswith(extension)
        )
        self.notices = list(dict.fromkeys(self.notices))

    def _add(self, name: str, path: str, locale: str) -> None:
        with _naming(name):
            document = XliffDocument(self._package.read(name), replace(self.options, path=path))
        ids = {}
        for own in document.blocks:
            key = f"{path}/{own.id}"
            if key in self._blocks and self._blocks[key].hash != own.hash:
                key += f"@{locale}"  # Its source was edited, split or merged in this language.
            if (block := self._blocks.get(key)) is None:
                block = self._blocks[key] = own.fresh_copy()
                block.id, block.properties = key, {OPEN_IN: "", PLACE: path}
            locales = block.properties[OPEN_IN].split() + [locale] * (not own.is_locked(locale))
            block.properties = {**block.properties, **own.properties, OPEN_IN: " ".join(locales)}
            ids[own.id] = key
        self._files.append(_Bilingual(name, locale, document, ids))
        self.notices += (f"{path}: {notice}" for notice in document.notices)
        self.found.setdefault(locale, {}).update(
            (ids[key], found) for held in document.found.values() for key, found in held.items()
        )

    def _short_names(self) -> dict[str, str]:
        """A project may say `fr` for `fr-CA`, where the package has no other French."""
        languages = [language(locale) for locale in self.found]
        return {code: language(code) for code in self.found if languages.count(language(code)) == 1}

    def _open_under_short_names(self) -> None:
        short = self._short_names()
        for block in self._blocks.values():
            locales = block.properties[OPEN_IN].split()
            locales += [short[locale] for locale in locales if locale in short]
            block.properties = {**block.properties, OPEN_IN: " ".join(locales)}

    def _files_in(self, locale: str) -> list[_Bilingual]:
        short = self._short_names()
        return [file for file in self._files if locale in (file.locale, short.get(file.locale))]

    def comments_in(self, locale: str) -> Mapping[str, Sequence[Comment]]:
        return {
            file.ids[key]: said
            for file in self._files_in(locale)
            for key, said in file.document.comments.items()
        }

    def read_translation(self, data: bytes, locale: str) -> dict[str, Found]:
        if not data.strip():
            return {}
        other = Package(data, _LABEL)
        found: dict[str, Found] = {}
        names = other.names()
        for name, code, document, ids in self._files_in(locale):
            with _naming(name):
                held = document.read_translation(other.read(name), code) if name in names else {}
            found.update((ids[key], text) for key, text in held.items())
        return found

    def _edited(
        self, data: bytes, locale: str, edit: Callable[[_Bilingual, bytes], bytes]
    ) -> bytes:
        """The source's package, with the bilingual files that `data` has, and those edited."""
        other = Package(data, _LABEL)
        names = other.names()
        parts = {file.name: other.read(file.name) for file in self._files if file.name in names}
        for file in self._files_in(locale):
            with _naming(file.name):
                parts[file.name] = edit(file, parts.get(file.name) or file.document.data)
        xml = self._package.xml(self._project)
        returning = xml.set_attributes(xml.root, {"PackageType": "ReturnPackage"})
        return self._package.repacked({**parts, self._project: xml.written(returning).data})

    def write(
        self,
        locale: str,
        outputs: Mapping[str, Output],
        existing: bytes | None = None,
        *,
        prune: bool = False,
    ) -> Written:
        if not self._files_in(locale):
            held = ", ".join(self.found)
            raise FormatError(f"the package has no files in {locale_name(locale)}, only in {held}")
        notices: list[str] = []

        def edit(file: _Bilingual, data: bytes) -> bytes:
            own = {key: outputs[ours] for key, ours in file.ids.items() if ours in outputs}
            written = file.document.write(file.locale, own, data)
            notices.extend(written.notices)
            return written.data

        return Written(self._edited(existing or self.data, locale, edit), tuple(notices))

    def with_comments(
        self, data: bytes, comments: Mapping[str, Sequence[Comment]], locale: str
    ) -> bytes:
        def edit(file: _Bilingual, data: bytes) -> bytes:
            own = {key: comments[ours] for key, ours in file.ids.items() if ours in comments}
            return file.document.with_comments(data, own, locale)

        return self._edited(data, locale, edit) if comments or self.comments_in(locale) else data
