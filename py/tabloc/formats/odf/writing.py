"""A translation's text, and the language and direction of its styles."""

import re
from collections.abc import Iterator
from functools import cached_property

from tabloc.formats.odf.items import BARE, SPAN
from tabloc.formats.odf.styles import ASIAN, COMPLEX, WESTERN, ScriptClass
from tabloc.formats.ooxml.items import RunStyle
from tabloc.formats.ooxml.languages import COMPLEX_SCRIPTS, EAST_ASIAN_SCRIPTS, office_tag
from tabloc.formats.text import Splice
from tabloc.formats.xml import Element, XmlFile, escape, escape_attribute
from tabloc.model.locales import is_rtl, language, region, script

NAMESPACES = {
    **{
        name: f"urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"
        for name in ("office", "text", "style", "table", "presentation")
    },
    "draw": "urn:oasis:names:tc:opendocument:xmlns:drawing:1.0",
    "fo": "urn:oasis:names:tc:opendocument:xmlns:xsl-fo-compatible:1.0",
}
# A space at the start of a piece might follow another, and would then be dropped.
_SPELLED = re.compile(r"(\t)|(\r\n?|\n)|(?:(?<![^\t\r\n])|(?<= )) +")
_EMPHASIS = {"b": ("font-weight", "bold"), "i": ("font-style", "italic")}
_PER_SCRIPT = ("font-weight", "font-style", "font-size")
_MODE = "style:writing-mode"
_ALIGNMENT = "fo:text-align"
# LibreOffice takes "start" for the left and "end" for the right, whichever way the text runs.
_TO_LEFT_TO_RIGHT = {"left": "right", "right": "left", "end": "left"}
_TO_RIGHT_TO_LEFT = _TO_LEFT_TO_RIGHT | {"start": "right"}
CELL_SIDES = {"left": "start", "right": "end"}
"""In a cell's style, Calc 7 knows only these spellings."""
_DIRECTED = {
    **dict.fromkeys(("paragraph", "graphic", "presentation"), "paragraph-properties"),
    "table": "table-properties",
    "section": "section-properties",
    "page-layout": "page-layout-properties",
}


def _script_class(locale: str) -> ScriptClass:
    if is_rtl(locale) or script(locale) in COMPLEX_SCRIPTS:
        return COMPLEX
    return ASIAN if script(locale) in EAST_ASIAN_SCRIPTS else WESTERN


def _control(match: re.Match[str]) -> str:
    if match[1] or match[2]:
        return "<text:tab/>" if match[1] else "<text:line-break/>"
    return "<text:s/>" if len(match[0]) == 1 else f'<text:s text:c="{len(match[0])}"/>'


def empty_element(tag: str, attributes: dict[str, str]) -> str:
    spelled = "".join(f' {name}="{escape_attribute(text)}"' for name, text in attributes.items())
    return f"<{tag}{spelled}/>"


class OdfWriter:
    def __init__(self, source_locale: str, xml: XmlFile, locale: str) -> None:
        self._xml, self._tag = xml, office_tag(locale)
        self._from, self._to = _script_class(source_locale), _script_class(locale)
        self._rtl, self._turns = is_rtl(locale), is_rtl(locale) != is_rtl(source_locale)
        self._new_styles: dict[tuple[str, frozenset[str]], tuple[str, str]] = {}

    def runs(self, text: str, style: RunStyle) -> str:
        if BARE in style.properties:
            return escape(re.sub(r"[\t\r\n]+", " ", text))
        markup = "".join(
            _SPELLED.sub(_control, escape(line)) + "<text:line-break/>"
            for line in re.split(r"\r\n?|\n", text)
        ).removesuffix("<text:line-break/>")
        names = [name for kind, name in style.properties if kind == SPAN and name]
        if style.added:
            # Calc loses the text of a span inside a span.
            names[-1:] = [self._emphasised(names[-1] if names else "", style.added)]
        for name in reversed(names):
            markup = f'<text:span text:style-name="{escape_attribute(name)}">{markup}</text:span>'
        return markup

    @cached_property
    def _automatic(self) -> dict[str, Element]:
        holder = self._xml.root.find("automatic-styles")
        return {s.attributes.get("style:name", ""): s for s in (holder.children if holder else ())}

    def _emphasised(self, name: str, added: frozenset[str]) -> str:
        if (name, added) not in self._new_styles:
            new = f"{name or 'T'}_{''.join(sorted(added))}"
            while new in self._automatic:
                new += "_"
            own, attributes = self._automatic.get(name), {"style:name": new, "style:family": "text"}
            if parent := own.attributes.get("style:parent-style-name") if own else name:
                attributes["style:parent-style-name"] = parent
            present = own.find("text-properties") if own else None
            looks = dict(present.attributes if present else {})
            looks |= {key: value for key, value in self._marks(looks).items() if value}
            for look, value in map(_EMPHASIS.__getitem__, sorted(added)):
                looks |= {kind.attribute(look): value for kind in (WESTERN, ASIAN, COMPLEX)}
            start = empty_element("style:style", attributes)[:-2]
            markup = f"{start}>{empty_element('style:text-properties', looks)}</style:style>"
            self._new_styles[name, added] = new, markup
        return self._new_styles[name, added][0]

    def splices(self) -> Iterator[Splice]:
        """Once the runs are written, since they may need new styles."""
        xml, root = self._xml, self._xml.root
        if meta := root.find("meta"):
            yield from (xml.fill(tag, escape(self._tag)) for tag in meta.find_all("language"))
            return
        edits = [
            edit
            for holder in filter(None, map(root.find, ("styles", "automatic-styles")))
            for style in holder.children
            for edit in self._restyled(style)
        ]
        if added := "".join(markup for _, markup in self._new_styles.values()):
            if holder := root.find("automatic-styles"):
                edits.append(xml.append(holder, [added]))
            elif next_one := root.find("body") or root.find("master-styles"):
                added = f"<office:automatic-styles>{added}</office:automatic-styles>"
                edits.append(Splice(next_one.start, next_one.start, added))
        if edits:
            yield from xml.set_attributes(
                root, {f"xmlns:{prefix}": NAMESPACES[prefix] for prefix in ("style", "fo")}
            )
        yield from edits

    def _restyled(self, style: Element) -> Iterator[Splice]:
        xml, text = self._xml, style.find("text-properties")
        if text:
            yield from xml.set_attributes(text, self._marks(text.attributes))
        if self._turns:
            yield from self._turned(style)

    def _turned(self, style: Element) -> Iterator[Splice]:
        xml, mode = self._xml, "rl-tb" if self._rtl else "lr-tb"
        holder = _DIRECTED.get(style.attributes.get("style:family", style.name))
        needed: dict[str, str] = {}
        if self._rtl and holder and "style:parent-style-name" not in style.attributes:
            needed[_MODE] = mode
            if style.name == "default-style" and holder == "paragraph-properties":
                needed[_ALIGNMENT] = "right"
        sides = _TO_RIGHT_TO_LEFT if self._rtl else _TO_LEFT_TO_RIGHT
        for properties in style.children:
            own = properties.attributes
            values = {
                name: value
                for name, value in (needed.items() if properties.name == holder else ())
                if own.get(name, "page") == "page"
            }
            is_level = own.get(_MODE, "").startswith(("lr", "rl"))
            if is_level and properties.name != "graphic-properties":
                values[_MODE] = mode
            if side := sides.get(own.get(_ALIGNMENT, "")):
                is_cell = style.attributes.get("style:family") == "table-cell"
                values[_ALIGNMENT] = CELL_SIDES[side] if is_cell else side
            yield from xml.set_attributes(properties, values)
            rule = properties.find("footnote-sep")
            if rule and (side := sides.get(rule.attributes.get("style:adjustment", ""))):
                yield from xml.set_attributes(rule, {"style:adjustment": side})
        if needed and holder and not style.find(holder):
            markup, text = empty_element(f"style:{holder}", needed), style.find("text-properties")
            yield Splice(text.start, text.start, markup) if text else xml.append(style, [markup])

    def _marks(self, present: dict[str, str]) -> dict[str, str | None]:
        """The language where one is named, and the source's looks for the target's script."""
        old, new, tag = self._from, self._to, self._tag
        marks: dict[str, str | None] = {}
        named = (present.get(kind.attribute("language")) for kind in (old, new))
        if any(code not in (None, "zxx", "none") for code in named):
            is_simple = tag in (language(tag), f"{language(tag)}-{region(tag)}")
            country = region(tag) if region(tag).isalpha() else ""
            marks = {
                new.attribute("language"): language(tag),
                new.attribute("country"): country or "none",
                new.attribute("script"): None,
                new.attribute("rfc-language-tag", "style"): (
                    None if is_simple and country == region(tag) else tag
                ),
            }
        if old != new:
            for name in _PER_SCRIPT:
                marks[new.attribute(name)] = present.get(old.attribute(name))
        return marks
