"""DrawingML's paragraphs (`a:p`), which slides, shapes, charts and SmartArt are written in."""

import re
from collections.abc import Iterator, Mapping

from tabloc.formats.ooxml.edits import MarkupSpan
from tabloc.formats.ooxml.items import MARK, OFF, Item, Object, RunStyle, RunText, whole
from tabloc.formats.ooxml.languages import office_tag
from tabloc.formats.ooxml.paragraph import Paragraph
from tabloc.formats.text import Splice
from tabloc.formats.xml import Element, XmlFile, escape, escape_attribute
from tabloc.model.locales import is_rtl

_NAMESPACE = re.compile(r"/drawingml/(2006/)?main$")
_OBJECTS = {"br": "br", "fld": "field", "AlternateContent": "math", "m": "math"}
_OF_THE_WORDS = {"lang", "altLang", "dirty", "err", "smtClean", "smtId", "rtl"}
_UNSEEN = _OF_THE_WORDS | {
    *("noProof", "kern", "spc", "bmk", "kumimoji", "normalizeH"),
    *("ea", "cs", "sym", "extLst", "uLnTx", "uFillTx"),
}
_NAMES = {
    "strike": "s",
    "sz": "size",
    "cap": "caps",
    "latin": "font",
    "solidFill": "color",
    "hlinkClick": "link",
}
_VALUES = {"true": "1", **dict.fromkeys(("0", "false", "none", "noStrike"), OFF)}
# No master gives these, so to turn one off is to leave it out.
_SELDOM_INHERITED = {"baseline", "strike", "effectLst"}
_LEVELS = ("defPPr", *(f"lvl{level}pPr" for level in range(1, 10)))
_MIRRORED = {"l": "r", "r": "l"}
_LINE_END = re.compile(r"\r\n?|[\n\v]")


def drawing_paragraphs(root: Element) -> Iterator[Element]:
    return (p for p in root.descendants("p") if _NAMESPACE.search(p.namespace))


def looks_of(properties: Element | None) -> dict[str, str]:
    """What an `rPr` or a `defRPr` says that can be seen."""
    if properties is None:
        return {}
    values = {name: _VALUES.get(value, value) for name, value in properties.attributes.items()}
    for child in properties.children:
        plain = child.attributes.get("typeface") or (child.outer if child.attributes else "")
        values[child.name] = plain or child.inner or (OFF if child.name == "effectLst" else "1")
    looks = {}
    for name, value in values.items():
        if name in _UNSEEN or ":" in name or (value == OFF and name in _SELDOM_INHERITED):
            continue
        raised = "sub" if value.startswith("-") else "sup"
        looks[raised if name == "baseline" else _NAMES.get(name, name)] = value
    return looks


def read_paragraph(
    xml: XmlFile, element: Element, inherited: Mapping[str, str] | None = None
) -> Paragraph:
    """`inherited` are the `looks_of` its shape, layout and master. A run may repeat them freely."""
    own, last = element.find("pPr"), element.find("endParaRPr")
    given = {**(inherited or {}), **looks_of(own.find("defRPr") if own else None)}
    start = own.end if own else element.content_start
    end = last.start if last and last.start >= start else element.content_end
    items: list[Item] = []
    for child in element.children:
        if not start <= child.start < end:
            continue
        text = xml.text_of(child.find("t"))
        if child.name != "r":
            items.append(Object((whole(child),), _OBJECTS.get(child.name, MARK), child, text))
        elif text:
            items.append(RunText((whole(child),), text, _style(child.find("rPr"), given)))
    return Paragraph(items, MarkupSpan(start, end))


def _style(properties: Element | None, given: Mapping[str, str]) -> RunStyle:
    if properties is None:
        return RunStyle()
    attributes = "".join(
        f' {name}="{escape_attribute(value)}"'
        for name, value in properties.attributes.items()
        if name not in _OF_THE_WORDS
    )
    content = "".join(c.outer for c in properties.children if c.name not in _OF_THE_WORDS)
    key = frozenset(look for look in looks_of(properties).items() if look not in given.items())
    return RunStyle(key, (("attributes", attributes), ("content", content)))


class DrawingWriter:
    def __init__(self, xml: XmlFile, locale: str) -> None:
        self._xml = xml
        self._tag = office_tag(locale)
        self._rtl = is_rtl(locale)
        self._paragraphs = list(drawing_paragraphs(xml.root))
        prefixes = {paragraph.prefix for paragraph in self._paragraphs}
        self._a, self._declaration = next(iter(prefixes), ""), ""
        if len(prefixes) > 1:
            self._a, self._declaration = "a:", f' xmlns:a="{self._paragraphs[0].namespace}"'

    def runs(self, text: str, style: RunStyle) -> str:
        a, own, declaration = self._a, dict(style.properties), self._declaration
        for name in sorted(style.added):
            own["attributes"] = re.sub(f' {name}="[^"]*"', "", own.get("attributes", ""))
            own["attributes"] += f' {name}="1"'
        start = f'<{a}rPr lang="{escape_attribute(self._tag)}"{own.get("attributes", "")}'
        properties = f"{start}>{own['content']}</{a}rPr>" if own.get("content") else f"{start}/>"
        return f"<{a}br{declaration}>{properties}</{a}br>".join(
            line and f"<{a}r{declaration}>{properties}<{a}t>{escape(line)}</{a}t></{a}r>"
            for line in _LINE_END.split(text)
        )

    def splices(self) -> Iterator[Splice]:
        xml = self._xml
        for element in self._language_holders():
            if "lang" in element.attributes:
                yield from xml.set_attributes(element, {"lang": self._tag})
        for element in xml.root.descendants(*_LEVELS):
            yield from self._direction(element, {})
        for paragraph in self._paragraphs:
            given = self._given(paragraph)
            if properties := paragraph.find("pPr"):
                yield from self._direction(properties, given)
            elif self._rtl and paragraph.find("r"):
                start = paragraph.content_start
                aligned = ' algn="r"' if given.get("algn") == "l" else ""
                yield Splice(start, start, f'<{paragraph.prefix}pPr rtl="1"{aligned}/>')

    def _language_holders(self) -> Iterator[Element]:
        return self._xml.root.descendants("rPr", "endParaRPr", "defRPr")

    def _given(self, paragraph: Element) -> Mapping[str, str]:
        """What is known of a paragraph's `rtl`, and its `algn` where no style sets that."""
        return {}

    def _direction(self, properties: Element, given: Mapping[str, str]) -> list[Splice]:
        """Unlike Word's, its alignment names a side of the page, which has to change too."""
        own = {**given, **properties.attributes}
        if (own.get("rtl") in ("1", "true")) == self._rtl:
            return []
        values = {"rtl": "1" if self._rtl else "0"}
        if side := _MIRRORED.get(own.get("algn", "")):
            values["algn"] = side
        return self._xml.set_attributes(properties, values)
