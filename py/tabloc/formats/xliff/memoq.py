"""memoQ's dialect. A unit is one segment, and its attributes say where it stands."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from html import unescape

from tabloc.formats.text import Splice
from tabloc.formats.xliff.comments import OWN_COMMENT, comment_from, guid_of
from tabloc.formats.xliff.dialect import XliffDialect, XliffState, match_rate, seconds_of
from tabloc.formats.xliff.units import XliffSegment, XliffUnit
from tabloc.formats.xml import Element, escape, escape_attribute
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
_NOBODY = "Tabloc"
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
            comment
            for holder in unit.element.find_all("comments")
            for each in holder.children
            if each.attributes.get("deleted") != "true" and (comment := self._comment(each)).text
        ]

    def _comment(self, element: Element) -> Comment:
        author, key, time = (element.attributes.get(n, "") for n in ("creatoruser", "id", "time"))
        comment = comment_from(self.xml.text_of(element), "" if author == _NOBODY else author)
        if key.startswith(OWN_COMMENT):
            return comment._replace(id=key.removeprefix(OWN_COMMENT), time=seconds_of(time))
        return comment._replace(time=seconds_of(time), read_only=True)

    def comment_edits(
        self,
        wanted: Sequence[tuple[XliffUnit, XliffSegment, Comment]],
        withdrawn: Iterable[Comment],
    ) -> list[Splice]:
        xml, gone = self.xml, set(map(guid_of, withdrawn))
        present = {each.attributes.get("id"): each for each in xml.root.descendants("comment")}
        splices = [Splice(each.start, each.end, "") for key, each in present.items() if key in gone]
        new: defaultdict[Element, str] = defaultdict(str)
        for unit, _, comment in wanted:
            if guid_of(comment) not in present:
                new[unit.element] += _spelled(comment)
        for element, markup in new.items():
            holder = element.find("comments")
            if holder is None:
                markup = f"<mq:comments>{markup}</mq:comments>"
            splices.append(xml.append(holder or element, [markup]))
        return splices


def _spelled(comment: Comment) -> str:
    """As memoQ 9 writes a user's comment on a target."""
    time = datetime.fromtimestamp(comment.time, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    who = escape_attribute(comment.author or _NOBODY)
    return (
        f'<mq:comment id="{guid_of(comment)}" creatoruser="{who}" time="{time}" deleted="false"'
        f' category="0" appliesto="Target" origin="User">{escape(comment.text)}</mq:comment>'
    )
