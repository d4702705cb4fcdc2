"""What a run looks like, once the document's styles and its own properties are put together."""

from collections.abc import Iterator
from functools import cached_property

from tabloc.formats.ooxml.document import ancestors
from tabloc.formats.ooxml.items import OFF, RunStyle
from tabloc.formats.xml import Element

Looks = dict[str, str]

# They follow from the language of the text.
LANGUAGE_PROPERTIES = {"lang", "noProof", "rtl", "cs", "bCs", "iCs", "szCs"}
_UNSEEN = LANGUAGE_PROPERTIES | {
    *("rStyle", "spacing", "kern", "w", "fitText", "snapToGrid", "webHidden", "specVanish"),
    *("ligatures", "cntxtAlts", "numSpacing", "numForm", "stylisticSets", "eastAsianLayout"),
}
_NAMES = {"strike": "s", "sz": "size", "rFonts": "font"}
# Given by both a paragraph's style and a character style, one of these is off again.
_TOGGLES = {"b", "i", "s", "caps", "smallCaps", "emboss", "imprint", "outline", "shadow", "vanish"}
_NOTHING = {"0", "false", "off", "none", "nil", "auto"}
UNKNOWN = "?"
DELETED = ("deleted", "")
"""Among a run's properties, says that its text is tracked as deleted."""


def value_of(element: Element | None, name: str = "val") -> str | None:
    attributes = element.attributes if element else {}
    return next((v for key, v in attributes.items() if key.rpartition(":")[2] == name), None)


def inside(element: Element | None, *path: str) -> Element | None:
    for name in path:
        element = element.find(name) if element else None
    return element


def is_on(flag: Element | None) -> bool:
    return flag is not None and value_of(flag) not in ("0", "false", "off")


def paragraph_around(element: Element) -> Element | None:
    return next((outer for outer in ancestors(element) if outer.name == "p"), None)


class StyleSheet:
    def __init__(self, styles: Element | None = None, theme: Element | None = None) -> None:
        self._root = styles
        self._styles = (
            {value_of(s, "styleId"): s for s in styles.find_all("style")} if styles else {}
        )
        self._theme_fonts = {
            font.name[:5]: value_of(font.find("latin"), "typeface")
            for font in (theme.descendants("majorFont", "minorFont") if theme else ())
        }
        self._given: dict[tuple[str | None, str | None], Looks] = {}
        self._runs: dict[tuple[str | None, str | None, str], RunStyle] = {}

    @cached_property
    def _usual(self) -> str | None:
        usual = (
            name
            for name, style in self._styles.items()
            if value_of(style, "type") == "paragraph"
            and value_of(style, "default") in ("1", "true")
        )
        return next(usual, None)

    @cached_property
    def may_hide(self) -> bool:
        return self._root is not None and "vanish" in self._root.inner

    def hides(self, properties: Element | None, context: tuple[str | None, str | None]) -> bool:
        looks = self.given(context) | dict(self.run_style(properties, context).key)
        if looks.get("vanish") == UNKNOWN:
            return any(is_on(inside(s, "rPr", "vanish")) for s in self.lineage(context[1]))
        return looks.get("vanish", OFF) != OFF

    def lineage(self, name: str | None) -> list[Element]:
        """A style, and then those that it is based on."""
        found: dict[str, Element] = {}
        while name and name in self._styles and name not in found:
            found[name] = self._styles[name]
            name = value_of(found[name].find("basedOn"))
        return list(found.values())

    def context(self, paragraph: Element) -> tuple[str | None, str | None]:
        """Its own style, and its table's."""
        own = value_of(inside(paragraph, "pPr", "pStyle"))
        table = next((outer for outer in ancestors(paragraph) if outer.name == "tbl"), None)
        return own if own in self._styles else self._usual, value_of(
            inside(table, "tblPr", "tblStyle")
        )

    def given(self, context: tuple[str | None, str | None]) -> Looks:
        """What a paragraph's runs look like unless they say otherwise."""
        if context not in self._given:
            looks = self._looks(inside(self._root, "docDefaults", "rPrDefault", "rPr"))
            # What a table's style gives depends on the cell, so no run is taken to repeat it.
            for style in self.lineage(context[1]):
                for properties in style.descendants("rPr"):
                    looks |= dict.fromkeys(self._looks(properties), UNKNOWN)
            self._given[context] = looks | self._of_style(context[0])
        return self._given[context]

    def run_style(
        self, properties: Element | None, context: tuple[str | None, str | None]
    ) -> RunStyle:
        key = (*context, properties.inner if properties else "")
        if key not in self._runs:
            given, looks = (
                self.given(context),
                self._of_style(value_of(inside(properties, "rStyle"))),
            )
            for name in _TOGGLES & looks.keys():
                if looks[name] == OFF:
                    del looks[name]
                elif self._of_style(context[0]).get(name) == looks[name]:
                    looks[name] = OFF
            looks |= self._looks(properties)
            if is_on(inside(properties, "rtl")) or is_on(inside(properties, "cs")):
                looks |= {name: "on" for name in "bi" if is_on(inside(properties, f"{name}Cs"))}
            self._runs[key] = RunStyle(
                frozenset(look for look in looks.items() if look[1] != given.get(look[0], OFF)),
                tuple((child.name, child.outer) for child in properties.children)
                if properties
                else (),
            )
        return self._runs[key]

    def _of_style(self, name: str | None) -> Looks:
        styles = reversed(self.lineage(name))
        return {k: v for style in styles for k, v in self._looks(style.find("rPr")).items()}

    def _looks(self, properties: Element | None) -> Looks:
        children = properties.children if properties else ()
        return {
            _NAMES.get(name, name): value
            for child in children
            if child.name not in _UNSEEN
            for name, value in self._look(child)
        }

    def _look(self, element: Element) -> Iterator[tuple[str, str]]:
        name, value = element.name, (value_of(element) or "").lower()
        if element.children:
            yield name, element.outer
        elif name == "rFonts":
            theme = value_of(element, "asciiTheme") or value_of(element, "hAnsiTheme")
            font = value_of(element, "ascii") or value_of(element, "hAnsi")
            if font := (self._theme_fonts.get(theme[:5]) or theme) if theme else font:
                yield name, font
        elif name == "vertAlign":
            yield "sup", "on" if value == "superscript" else OFF
            yield "sub", "on" if value == "subscript" else OFF
        elif name == "shd":
            fill = (value_of(element, "fill") or "auto").lower()
            is_blank = value == "nil" or (value in ("", "clear") and fill in ("auto", "ffffff"))
            yield name, OFF if is_blank else f"{value} {fill}"
        elif value in _NOTHING or (name, value) == ("color", "000000"):
            yield name, OFF
        elif name != "u" or value:
            yield name, "on" if value in ("", "1", "true") else value
