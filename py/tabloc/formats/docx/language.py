"""The proofing language and direction of a translation."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator

from tabloc.formats.docx.styles import value_of
from tabloc.formats.ooxml.items import RunStyle
from tabloc.formats.ooxml.languages import COMPLEX_SCRIPTS, EAST_ASIAN_SCRIPTS, office_tag
from tabloc.formats.text import Splice
from tabloc.formats.xml import Element, XmlFile, escape, escape_attribute
from tabloc.model.locales import canonical, is_locale, is_rtl, script

# Word refuses properties that are out of the schema's order.
_RUN_ORDER = (
    "rStyle rFonts b bCs i iCs caps smallCaps strike dstrike outline shadow emboss imprint noProof "
    "snapToGrid vanish webHidden color spacing w kern position sz szCs highlight u effect bdr shd "
    "fitText vertAlign rtl cs em lang"
)
_RUN_RANKS = {name: rank for rank, name in enumerate(_RUN_ORDER.split())}
_BEFORE_BIDI = (
    "pStyle keepNext keepLines pageBreakBefore framePr widowControl numPr suppressLineNumbers pBdr "
    "shd tabs suppressAutoHyphens kinsoku wordWrap overflowPunct topLinePunct autoSpaceDE "
    "autoSpaceDN"
)
_DIRECTIONS = {
    "p": ("pPr", "bidi", frozenset(_BEFORE_BIDI.split())),
    "tbl": ("tblPr", "bidiVisual", frozenset({"tblStyle", "tblpPr", "tblOverlap"})),
}
_OFF = ("0", "false", "off")

_CONTROL = re.compile(r"(\t|\r\n?|\n)")
# Word reverses the order of Latin words in a run that is marked right-to-left.
_LATIN = re.compile("([A-Za-z](?:[^\u0590-\u08ff\ufb1d-\ufefc]*[A-Za-z0-9\u00c0-\u024f])?)")


def proofing_locale(parts: Iterable[XmlFile]) -> str | None:
    """The one that is named most often."""
    named = Counter(value_of(tag) for xml in parts for tag in xml.root.descendants("lang"))
    return next(
        (canonical(code) for code, _ in named.most_common() if code and is_locale(code)), None
    )


def is_complex(locale: str) -> bool:
    """Such a script takes its weight, slant and size from properties of its own."""
    return is_rtl(locale) or script(locale) in COMPLEX_SCRIPTS


class LanguageMarker:
    """Marks one part of a document as being in `locale`.

    The first release's stamps are of what this writes, so changes go in `WordWriter`.
    """

    def __init__(self, xml: XmlFile, locale: str, untouched: Collection[Element] = ()) -> None:
        self._xml, self._untouched = xml, untouched
        self._w = xml.root.prefix
        # An attribute is in no namespace without a prefix, even where its element is.
        self._attribute = self._w or "w:"
        self._rtl = is_rtl(locale)
        self._complex = is_complex(locale)
        names = ["val"]
        if self._complex or script(locale) in EAST_ASIAN_SCRIPTS:
            names.append("bidi" if self._complex else "eastAsia")
        self._tags = {self._attribute + name: office_tag(locale) for name in names}
        self._properties: dict[tuple[tuple[tuple[str, str], ...], bool], str] = {}

    def runs(self, text: str, style: RunStyle) -> str:
        w = self._w
        markup = []
        for index, stretch in enumerate(_LATIN.split(text) if self._rtl else [text]):
            if stretch:
                properties = self._run_properties(style, self._rtl and index % 2 == 0)
                content = "".join(map(self._content, filter(None, _CONTROL.split(stretch))))
                markup.append(f"<{w}r>{properties}{content}</{w}r>")
        return "".join(markup)

    def _content(self, text: str) -> str:
        w = self._w
        if _CONTROL.match(text):
            return f"<{w}tab/>" if text == "\t" else f"<{w}br/>"
        return f'<{w}t xml:space="preserve">{escape(text)}</{w}t>'

    def _run_properties(self, style: RunStyle, rtl: bool) -> str:
        w = self._w
        for name in style.added:
            kept = (p for p in style.properties if p[0] not in (name, f"{name}Cs"))
            style = RunStyle(style.key, (*kept, (name, f"<{w}{name}/>")))
        if known := self._properties.get((style.properties, rtl)):
            return known
        properties = [p for p in style.properties if p[0] not in ("lang", "rtl", "cs")]
        present = dict(properties)
        tags = "".join(f' {name}="{escape_attribute(tag)}"' for name, tag in self._tags.items())
        properties.append(("lang", f"<{w}lang{tags}/>"))
        if rtl:
            properties.append(("rtl", f"<{w}rtl/>"))
        for name in ("b", "i", "sz") if self._complex else ():
            if name in present and f"{name}Cs" not in present:
                twin = re.sub(rf"(</?{re.escape(w)}{name})\b", r"\1Cs", present[name])
                properties.append((f"{name}Cs", twin))
        properties.sort(key=lambda p: _RUN_RANKS.get(p[0], len(_RUN_RANKS)))
        spelled = f"<{w}rPr>{''.join(markup for _, markup in properties)}</{w}rPr>"
        self._properties[style.properties, rtl] = spelled
        return spelled

    def splices(self) -> Iterator[Splice]:
        xml = self._xml
        if not self._w:
            yield from xml.set_attributes(xml.root, {"xmlns:w": xml.root.namespace})
        for element in xml.root.descendants("lang", "themeFontLang", *_DIRECTIONS, "bidi"):
            if element.prefix != self._w or element in self._untouched:
                continue
            if element.name in ("lang", "themeFontLang"):
                yield from xml.set_attributes(element, self._tags)
            elif element.name in _DIRECTIONS:
                yield from self._direction(element)
            elif not self._rtl and element.parent and not _is_paragraphs_own(element.parent):
                yield from self._switched(element)

    def _direction(self, element: Element) -> list[Splice]:
        holder, flag, earlier = _DIRECTIONS[element.name]
        properties = element.find(holder)
        if properties and (present := properties.find(flag)):
            return self._switched(present)
        if not self._rtl:
            return []
        markup = f"<{self._w}{flag}/>"
        if not properties:
            return [self._first_in(element, f"<{self._w}{holder}>{markup}</{self._w}{holder}>")]
        before = [child.end for child in properties.children if child.name in earlier]
        return [
            Splice(before[-1], before[-1], markup) if before else self._first_in(properties, markup)
        ]

    def _first_in(self, parent: Element, markup: str) -> Splice:
        if parent.self_closed:
            return self._xml.fill(parent, markup)
        return Splice(parent.content_start, parent.content_start, markup)

    def _switched(self, flag: Element) -> list[Splice]:
        if (value_of(flag) not in _OFF) == self._rtl:
            return []
        return self._xml.set_attributes(flag, {f"{self._attribute}val": "1" if self._rtl else "0"})


def _is_paragraphs_own(properties: Element) -> bool:
    """As against those of a style or a section."""
    return properties.parent is not None and properties.parent.name == "p"
