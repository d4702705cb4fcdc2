"""A string item, plain or in runs, as a source and with a translation."""

from collections.abc import Iterator

from tabloc.formats.ooxml.edits import Markup, MarkupSpan
from tabloc.formats.ooxml.items import MARK, Item, Object, RunStyle, RunText, whole, words_of
from tabloc.formats.ooxml.paragraph import Paragraph, read_text
from tabloc.formats.xlsx.strings import escaped, string_of, unescaped
from tabloc.formats.xml import Element, XmlFile, escape_attribute
from tabloc.model.runs import Runs, spelled

_UNSEEN = ("family", "charset", "scheme", "condense", "extend")
_NAMES = {"strike": "s", "sz": "size", "rFont": "font", "name": "font"}
_POSITIONS = {"superscript": "sup", "subscript": "sub"}
_OFF = ("0", "false", "none", "baseline")
_BLACK = ("theme=1", "auto=1", "auto=true", "indexed=8", "indexed=64", "rgb=FF000000")


def plain(text: str, prefix: str = "") -> str:
    return f'<{prefix}t xml:space="preserve">{escaped(text)}</{prefix}t>'


class StringItem:
    """An `si`, an `is` or a note's `text`."""

    __slots__ = ("_element", "_paragraph", "_xml", "source")

    def __init__(
        self, xml: XmlFile, element: Element, font: Element | None = None, author: str = ""
    ) -> None:
        """A run with no properties has its cell's `font`. A note may start with its `author`."""
        self._xml, self._element = xml, element
        self._paragraph: Paragraph | None = None
        if element.find("r"):
            self._paragraph = Paragraph(list(self._items(font, author)), whole(element))
        self.source: Runs = (
            self._paragraph.source if self._paragraph else read_text(string_of(xml, element))
        )

    def _items(self, font: Element | None, author: str) -> Iterator[Item]:
        for index, run in enumerate(self._element.children):
            text = unescaped(self._xml.text_of(run if run.name == "t" else run.find("t")))
            if run.name not in ("r", "t") or not text:
                continue
            style = _style(run.find("rPr") or font, self._element.prefix, run.find("rPr") is None)
            markup: Markup = (whole(run) if run.name == "r" else self._run(text, style),)
            if author and not index and text.strip() == f"{author}:":
                yield Object(markup, MARK)
                continue
            if author and (start := text[: len(text) - len(text.lstrip("\n"))]):
                yield RunText((self._run(start, style),), start, style)
                text = text[len(start) :]
                markup = (self._run(text, style),)
            if text:
                yield RunText(markup, text, style)

    def _run(self, text: str, style: RunStyle) -> str:
        x, own = self._element.prefix, dict(style.properties)
        properties = own.get("own", "")
        if style.added:
            properties = "".join(f"<{x}{name}/>" for name in sorted(style.added)) + own["all"]
        properties = properties and f"<{x}rPr>{properties}</{x}rPr>"
        return f"<{x}r>{properties}{plain(text, x)}</{x}r>"

    def text_of(self, target: Runs) -> str:
        """What a cell with this translation says."""
        if not self._paragraph:
            return spelled(target)
        return words_of(self._paragraph.surrounded(self._paragraph.items_of(target)))

    def content(self, target: Runs) -> str | None:
        """None if its codes differ. A phonetic guide is for the old words, and goes with them."""
        settings = self._element.find("phoneticPr")
        end = settings.outer if settings else ""
        guides = "".join(guide.outer for guide in self._element.find_all("rPh"))
        if guides and self.text_of(target) == string_of(self._xml, self._element):
            end = guides + end
        if not self._paragraph:
            return plain(spelled(target), self._element.prefix) + end
        if not (rewrite := self._paragraph.translated(target, self._run)):
            return None
        text = self._xml.text
        pieces = (text[p.start : p.end] if isinstance(p, MarkupSpan) else p for p in rewrite.markup)
        return "".join(pieces) + end


def _style(font: Element | None, prefix: str, is_inherited: bool) -> RunStyle:
    looks, switched_on = {}, []
    for child in font.children if font else ():
        value = child.attributes.get("val", "1")
        if child.name in ("b", "i") and value in _OFF:
            continue
        name = "rFont" if child.name == "name" else child.name
        attributes = "".join(f' {k}="{escape_attribute(v)}"' for k, v in child.attributes.items())
        switched_on.append(f"<{prefix}{name}{attributes}/>")
        if name == "color":
            value = " ".join(f"{k}={v}" for k, v in sorted(child.attributes.items()))
        if name not in _UNSEEN and value not in _OFF and value not in _BLACK:
            look = _POSITIONS.get(value, name) if name == "vertAlign" else _NAMES.get(name, name)
            looks[look] = "1" if value in ("true", "single") else value.removesuffix(".0")
    own = "" if is_inherited or font is None else font.inner
    return RunStyle(frozenset(looks.items()), (("own", own), ("all", "".join(switched_on))))
