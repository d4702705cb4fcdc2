"""memoQ's dialect. A unit is one segment, and its attributes say where it stands."""

import re
from collections.abc import Iterable, Mapping
from html import unescape

from tabloc.formats.xliff.comments import comment_from
from tabloc.formats.xliff.dialect import XliffDialect, XliffState, match_rate, seconds_of
from tabloc.formats.xliff.units import XliffSegment, XliffUnit
from tabloc.formats.xml import Element
from tabloc.model.comments import Comment

STATUS = "mq:status"
_STATUSES = {
    "PreTranslated": (XliffState.SUGGESTED, "Pre-translated"),
    "AssembledFromFragments": (XliffState.SUGGESTED, "Assembled from fragments"),
    "PartiallyEdited": (XliffState.SUGGESTED, "Edited"),
    "Rejected": (XliffState.SUGGESTED, "Rejected"),
    "MachineTranslated": (XliffState.MACHINE, "Machine translated"),
    "ManuallyConfirmed": (XliffState.CONFIRMED, "Confirmed"),
    "Reviewer1Confirmed": (XliffState.CONFIRMED, "Confirmed by reviewer 1"),
    "Proofread": (XliffState.CONFIRMED, "Proofread"),
}
_WRITTEN = {
    XliffState.UNTOUCHED: "NotStarted",
    XliffState.SUGGESTED: "PreTranslated",
    XliffState.MACHINE: "MachineTranslated",
    XliffState.CONFIRMED: "ManuallyConfirmed",
}
_FORMATTING = "{}"
_NATIVE = re.compile(r"<(/?)(?:mq:)?([\w-]+)")
_SHOWN = re.compile(r'\sdisplaytext="([^"]+)"')
_PLAIN_NAMES = {"hlnk": "link", "underlined": "underline", "rpr": "format", "ch": "character"}


def stated(unit: Mapping[str, str]) -> XliffState | None:
    return _STATUSES[unit[STATUS]][0] if unit.get(STATUS) in _STATUSES else None


def unit_attributes(unit: Mapping[str, str], state: XliffState) -> dict[str, str | None]:
    if STATUS not in unit:
        return {}
    values: dict[str, str | None] = {STATUS: _WRITTEN.get(state, "PartiallyEdited")}
    if state in (XliffState.UNTOUCHED, XliffState.SUGGESTED, XliffState.MACHINE):
        values["mq:percent"] = None  # It was the rate of another text.
    return values


class MemoqDialect(XliffDialect):
    tracks_confirmation = True

    def is_locked(self, unit: XliffUnit, segment: XliffSegment) -> bool:
        return unit.element.attributes.get("mq:locked", "").lower() in ("locked", "true", "1")

    def max_length(self, unit: XliffUnit) -> int | None:
        limit = unit.element.attributes.get("mq:maxlengthchars", "")  # -1 where there is none.
        return int(limit) or None if limit.isdecimal() and len(limit) < 10 else None

    def standing(self, unit: XliffUnit, segment: XliffSegment) -> Iterable[str]:
        attributes = unit.element.attributes
        if known := _STATUSES.get(attributes.get(STATUS, "")):
            yield known[1]
            yield match_rate(attributes.get("mq:percent", ""))

    def tag_names(self, segment: XliffSegment) -> Mapping[str, str]:
        """Only an opening tag says what it is, and pairs may overlap."""
        names: dict[str, str] = {}
        opened: dict[str | None, str] = {}
        for tag in segment.source.descendants("bpt", "ept", "ph", "it"):
            rid = tag.attributes.get("rid")
            pair = f"rid {rid}" if rid else tag.attributes.get("id")
            is_closing = tag.name == "ept" and pair in opened
            name = f"/{opened[pair]}" if is_closing else self._name(tag)
            if tag.name == "bpt":
                opened[pair] = name
            if name:
                names[tag.outer.replace("\r\n", "\n")] = name
        return names

    def _name(self, tag: Element) -> str:
        native = self.xml.text_of(tag).strip()
        if shown := _SHOWN.search(native):
            return unescape(shown[1])
        if native == _FORMATTING:
            slash = "/" * (tag.name == "ept" or tag.attributes.get("pos") == "close")
            name = tag.attributes.get("ctype", "format").removeprefix("x-")
        elif match := _NATIVE.match(native):
            slash, name = match.groups()
        else:
            return native
        return slash + _PLAIN_NAMES.get(name, name)

    def comments(self, unit: XliffUnit, segment: XliffSegment) -> list[Comment]:
        return [
            comment_from(text, each.attributes.get("creatoruser", ""))._replace(
                time=seconds_of(each.attributes.get("time", "")), read_only=True
            )
            for holder in unit.element.find_all("comments")
            for each in holder.children
            if each.attributes.get("deleted") != "true" and (text := self.xml.text_of(each).strip())
        ]
