"""A whole page: its text, and what it says about its language and encoding."""

import re
from collections.abc import Iterator, Mapping

from tabloc.formats.base import Output, ReadOptions, Written
from tabloc.formats.html import angular
from tabloc.formats.html.elements import Elements
from tabloc.formats.html.reader import attribute_passages, text_passages
from tabloc.formats.html.scanner import scan
from tabloc.formats.html.tags import BLOCK, Attribute, Tag, read_tag
from tabloc.formats.prose.document import Edited, ProseDocument, ProseEdit
from tabloc.formats.prose.front_matter import FrontMatter
from tabloc.formats.prose.pieces import Excerpt
from tabloc.formats.prose.templates import FILLER, Templates
from tabloc.formats.text import TextFile
from tabloc.model.locales import canonical, is_locale, is_rtl, same_language

_CHARSET = re.compile(
    r"""<!--.*?(?:-->|\Z)|(<meta\b[^<>]*?\bcharset|<\?xml\b[^<>]*?\bencoding)\s*=\s*["']?([\w-]+)""",
    re.IGNORECASE | re.DOTALL,
)
_HEAD_BYTES = 8192
# What browsers take these labels to mean.
_WEB_ENCODINGS = {
    **dict.fromkeys(("iso-8859-1", "latin1", "us-ascii", "ascii"), "cp1252"),
    **dict.fromkeys(("shift_jis", "shift-jis", "x-sjis", "windows-31j"), "cp932"),
    "gb2312": "gbk",
    "windows-874": "cp874",
    "iso-8859-8-i": "iso-8859-8",
}


def _legacy_encoding(data: bytes) -> str | None:
    head = data[:_HEAD_BYTES].decode("latin-1")
    label = next((match[2].lower() for match in _CHARSET.finditer(head) if match[2]), "utf-8")
    return None if label.startswith("utf") else _WEB_ENCODINGS.get(label, label)


def _declare_utf8(text: str) -> str:
    return _CHARSET.sub(lambda m: m[0].removesuffix(m[2]) + "utf-8" if m[2] else m[0], text)


def _set(attribute: Attribute | None, value: str) -> Iterator[ProseEdit]:
    if attribute and FILLER not in attribute.value:
        yield ProseEdit(attribute.start, attribute.end, [value])


class HtmlPage(ProseDocument):
    def __init__(self, data: bytes, options: ReadOptions) -> None:
        file = TextFile(data, _legacy_encoding(data))
        front = self._front = FrontMatter(file)
        body = " " * front.end + file.text[front.end :]
        source = Templates(body, angular.statements(body))
        excerpt, elements = Excerpt(source.text), Elements()
        pieces, stop = scan(source)
        if file.text[stop:].strip():
            raise file.error("a tag, comment or script that starts here is never closed", stop)
        roots = [p for p in pieces if p.name == "html" and p.role == "open"]
        pieces = elements.visible(pieces, file.error)
        self._tags = [
            read_tag(source.masked, piece.start, piece.end)
            for piece in [*roots, *(p for p in pieces if p.name in BLOCK and p.name != "html")]
        ]
        found = [*front.passages, *text_passages(excerpt, pieces, elements.kinds)]
        for piece in pieces:
            for inner in piece.inner:
                found += attribute_passages(excerpt, inner)
        super().__init__(data, options, file, found)
        self.notices += front.notices
        self.source_locale = front.locale
        if roots and is_locale(declared := self._tags[0].value("lang")):
            self.source_locale = canonical(declared)

    def write(
        self,
        locale: str,
        outputs: Mapping[str, Output],
        existing: bytes | None = None,
        *,
        prune: bool = False,
    ) -> Written:
        edits, notices = self._edits(outputs)
        edits += self._front.language_edits(locale)
        for tag in self._tags:
            edits += self._language_edits(tag, locale)
        written = self._file.written(Edited(self._file.text, edits).whole(), _declare_utf8)
        return Written(written.data, notices + written.notices)

    def _language_edits(self, tag: Tag, locale: str) -> Iterator[ProseEdit]:
        name, attributes = tag.name.lower(), tag.attributes
        direction = "rtl" if is_rtl(locale) else "ltr"
        source_locale = self.source_locale or self.options.source_locale
        if name == "html" or (
            "lang" in attributes and same_language(tag.value("lang"), source_locale)
        ):
            yield from _set(attributes.get("lang"), locale)
            yield from _set(attributes.get("xml:lang"), locale)
        if name in ("html", "body") and tag.value("dir") != "auto":
            yield from _set(attributes.get("dir"), direction)
        if name == "html":
            added = "" if "lang" in attributes else f' lang="{locale}"'
            added += ' dir="rtl"' if direction == "rtl" and "dir" not in attributes else ""
            yield ProseEdit(tag.attributes_end, tag.attributes_end, [added])
        elif tag.value("http-equiv") == "content-language":
            yield from _set(attributes.get("content"), locale)
        elif tag.value("property") == "og:locale":
            yield from _set(attributes.get("content"), locale.replace("-", "_"))
