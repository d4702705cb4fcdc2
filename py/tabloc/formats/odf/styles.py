"""What OpenDocument's styles say can be seen."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from tabloc.formats.ooxml.items import OFF
from tabloc.formats.xml import Element


class ScriptClass(NamedTuple):
    """Western, Asian and complex scripts each have their own language, weight, slant and size."""

    pattern: str

    def attribute(self, name: str, western_prefix: str = "fo") -> str:
        return self.pattern.format(name=name, prefix=western_prefix)


WESTERN = ScriptClass("{prefix}:{name}")
ASIAN = ScriptClass("style:{name}-asian")
COMPLEX = ScriptClass("style:{name}-complex")

_ASIAN_LETTER = re.compile("[\u1100-\u11ff\u3040-\u9fff\uac00-\ud7af]")
_COMPLEX_LETTER = re.compile("[\u0590-\u109f\u1780-\u17ff\ufb1d-\ufefc]")
_LOOKS = {
    "fo:color": "color",
    "fo:background-color": "highlight",
    "fo:font-variant": "caps",
    "fo:text-transform": "caps",
    "fo:text-shadow": "shadow",
    "fo:border": "bdr",
    "style:text-underline-style": "u",
    "style:text-overline-style": "overline",
    "style:text-line-through-style": "s",
    "style:text-outline": "outline",
    "style:font-relief": "relief",
    "text:display": "vanish",
}
_PLAIN = {"normal", "none", "false", "transparent", "400", "#000000"}


def script_class_of(text: str) -> ScriptClass:
    for pattern, kind in ((_ASIAN_LETTER, ASIAN), (_COMPLEX_LETTER, COMPLEX)):
        if len(pattern.findall(text)) * 3 > len(text):
            return kind
    return WESTERN


class OdfStyles:
    def __init__(self, holders: Iterable[Element | None]) -> None:
        """A later holder's style wins over an earlier one's of the same name."""
        self._styles = {
            (style.attributes.get("style:family"), style.attributes.get("style:name")): style
            for holder in filter(None, holders)
            for style in holder.children
            if style.name in ("style", "default-style")
        }
        self._properties: dict[tuple[str, str | None, str], dict[str, str]] = {}

    def lineage(self, family: str, name: str | None) -> Iterator[Element]:
        seen: set[str] = set()
        while name and name not in seen and (style := self._styles.get((family, name))):
            yield style
            seen.add(name)
            name = style.attributes.get("style:parent-style-name")

    def properties(self, family: str, name: str | None, kind: str = "text") -> Mapping[str, str]:
        """Its own and its ancestors'. Without a name, the family's defaults."""
        key = family, name, kind
        if key not in self._properties:
            styles = self.lineage(family, name) if name else [self._styles.get((family, None))]
            found: dict[str, str] = {}
            for style in filter(None, styles):
                if own := style.find(f"{kind}-properties"):
                    found = own.attributes | found
            self._properties[key] = found
        return self._properties[key]

    def hides(self, family: str, name: str | None) -> bool:
        return bool(name) and self.properties(family, name).get("text:display") == "none"


def visible_looks(properties: Mapping[str, str], script: ScriptClass) -> dict[str, str]:
    """Without what is switched off. Spacing, language and the marks of editing are no looks."""
    names = _LOOKS | {
        script.attribute("font-weight"): "b",
        script.attribute("font-style"): "i",
        script.attribute("font-size"): "size",
        script.attribute("font-name", "style"): "font",
    }
    looks = {
        name: "bold" if value == "700" else value
        for attribute, name in names.items()
        if (value := properties.get(attribute, "none")) not in _PLAIN
    }
    looks.pop("vanish", None)
    if properties.get("text:display") == "none":
        looks["vanish"] = "1"
    if properties.get("style:use-window-font-color") == "true":
        looks.pop("color", None)
    position = properties.get("style:text-position", "0").partition(" ")[0]
    if position.strip("0.%"):
        looks["sub" if position.startswith(("sub", "-")) else "sup"] = "1"
    return looks


def difference(
    looks: Mapping[str, str], surrounding: Mapping[str, str]
) -> frozenset[tuple[str, str]]:
    lost = ((name, OFF) for name in surrounding if name not in looks)
    return frozenset((*(looks.items() - surrounding.items()), *lost))
