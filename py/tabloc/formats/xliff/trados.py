"""Trados's dialect. An `<sdl:seg>` says where each segment stands, and marks hold the review."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from functools import cached_property

from tabloc.formats.text import Splice
from tabloc.formats.xliff.comments import OWN_COMMENT, comment_from, guid_of, trados_comments
from tabloc.formats.xliff.dialect import XliffDialect, XliffState, match_rate, seconds_of
from tabloc.formats.xliff.units import XliffSegment, XliffUnit
from tabloc.formats.xml import Element, XmlFile, escape, escape_attribute
from tabloc.model.comments import Comment

NAMESPACE = "http://sdl.com/FileTypes/SdlXliff/1.0"
_SYSTEM = "Tabloc"
_LEVELS = {
    "Draft": "Draft",
    "Translated": "Translated",
    "RejectedTranslation": "Rejected",
    "ApprovedTranslation": "Approved",
    "RejectedSignOff": "Sign-off rejected",
    "ApprovedSignOff": "Signed off",
}
_MACHINES = ("mt", "nmt", "amt")
_ORIGINS = {
    **dict.fromkeys(_MACHINES, "Machine translation"),
    "auto-propagated": "Propagated",
    "auto-aligned": "Aligned",
    "document-match": "PerfectMatch",
    "source": "Copied from the source",
}
_WRITTEN_ORIGINS = {
    XliffState.UNTOUCHED: "not-translated",
    XliffState.SUGGESTED: "tm",
    XliffState.MACHINE: "mt",
    XliffState.COPIED: "source",
}
_PROVENANCE = ("origin", "origin-system", "percent", "text-match", "struct-match")
_CHANGES = {
    "x-sdl-added": "ins",
    "x-sdl-deleted": "del",
    "x-sdl-feedback-added": "ins",
    "x-sdl-feedback-deleted": "del",
}
_LOOKS = ("bold", "italic", "underline", "strikethrough", "superscript", "subscript")
_TAG = re.compile(r"(<[^>]*>)")


def is_trados(status: Element | None) -> bool:
    return status is not None and status.name == "seg"


def is_deletion(mark: Element) -> bool:
    return _CHANGES.get(mark.attributes.get("mtype", "")) == "del"


def stated(status: Element) -> XliffState:
    attributes = status.attributes
    level = attributes.get("conf", "Unspecified")
    if level == "Draft" and attributes.get("origin") in _MACHINES:
        is_ours = attributes.get("origin-system") == _SYSTEM
        return XliffState.MACHINE if is_ours else XliffState.DRAFT
    if level == "Draft" or level.startswith("Rejected"):
        return XliffState.DRAFT
    return XliffState.UNTOUCHED if level == "Unspecified" else XliffState.CONFIRMED


def state_edits(xml: XmlFile, status: Element, state: XliffState, is_same: bool) -> list[Splice]:
    """A text that `is_same` keeps its origin. An edited match keeps it as Trados does, below."""
    level = {XliffState.UNTOUCHED: None, XliffState.CONFIRMED: "Translated"}.get(state, "Draft")
    is_machines = XliffState.MACHINE in (state, stated(status))
    if is_same and (state is XliffState.CONFIRMED or not is_machines):
        return xml.set_attributes(status, {"conf": level})
    origin, old = _WRITTEN_ORIGINS.get(state, "interactive"), status.attributes
    values: dict[str, str | None] = {"conf": level, **dict.fromkeys(_PROVENANCE), "origin": origin}
    if origin in ("mt", "tm"):
        values["origin-system"] = _SYSTEM
    splices = xml.set_attributes(status, values)
    is_match = old.get("origin") in ("tm", *_ORIGINS)
    if origin == "interactive" and is_match and not status.find("prev-origin"):
        kept = "".join(f' {n}="{escape_attribute(old[n])}"' for n in _PROVENANCE if n in old)
        splices.append(xml.fill(status, f"<{status.prefix}prev-origin{kept}/>{status.inner}"))
    return splices


def _comment_marks(side: Element | None) -> list[Element]:
    return [m for m in side.descendants("mrk") if "sdl:cid" in m.attributes] if side else []


def _anchor(prefix: str, key: str, markup: str) -> str:
    attributes = f'mtype="x-sdl-comment" sdl:cid="{escape_attribute(key)}"'
    return f"<{prefix}mrk {attributes}>{markup}</{prefix}mrk>"


def with_anchors(old: Element | None, markup: str) -> str:
    """A comment stays on its words if they are still there once, or else takes the whole text."""
    for mark in _comment_marks(old):
        key = mark.attributes["sdl:cid"]
        if escape_attribute(key) in "".join(re.findall(r'sdl:cid="[^"]*"', markup)):
            continue
        pieces, words = _TAG.split(markup), mark.inner
        find = re.compile(rf"(?<![\w&#]){re.escape(words)}(?!\w)").finditer
        places = [(n, m) for n in range(0, len(pieces), 2) for m in find(pieces[n]) if words]
        if len(places) == 1 and "<![CDATA[" not in markup:
            index, found = places[0]
            before, after = found.string[: found.start()], found.string[found.end() :]
            pieces[index] = before + _anchor(mark.prefix, key, words) + after
            markup = "".join(pieces)
        else:
            markup = _anchor(mark.prefix, key, markup)
    return markup


def is_tracked_change(element: Element) -> bool:
    return element.attributes.get("mtype") in _CHANGES


def has_tracked_changes(target: Element | None) -> bool:
    marks = target.descendants("mrk") if target else ()
    return any(map(is_tracked_change, marks))


def _definition(comment: Comment) -> str:
    date = datetime.fromtimestamp(comment.time, UTC).isoformat()
    who = escape_attribute(comment.author or _SYSTEM)
    return (
        f'<cmt-def id="{guid_of(comment)}"><Comments><Comment severity="Low" user="{who}"'
        f' date="{date}" version="1.0">{escape(comment.text)}</Comment></Comments></cmt-def>'
    )


class TradosDialect(XliffDialect):
    tracks_confirmation = True

    def is_locked(self, unit: XliffUnit, segment: XliffSegment) -> bool:
        status = segment.status
        return status is not None and status.attributes.get("locked") in ("true", "1")

    def needs_target(self, unit: XliffUnit) -> bool:
        """Not a paragraph of tags alone, in which Trados found no segment."""
        return unit.translatable and unit.segmented is not None

    def standing(self, unit: XliffUnit, segment: XliffSegment) -> Iterable[str]:
        attributes = segment.status.attributes if segment.status else {}
        yield _LEVELS.get(attributes.get("conf", ""), "")
        is_context = attributes.get("text-match") == "SourceAndTarget"
        yield "Context match" if is_context else match_rate(attributes.get("percent", ""))
        yield _ORIGINS.get(attributes.get("origin", ""), "")
        yield attributes.get("origin-system", "")

    def tracked_changes(self, segment: XliffSegment) -> list[tuple[str, str]]:
        target = segment.target
        return list(self._pieces(target, "")) if target and has_tracked_changes(target) else []

    def _pieces(self, element: Element, kind: str) -> Iterator[tuple[str, str]]:
        for piece in self.xml.content(element):
            if not isinstance(piece, str):
                yield from self._pieces(
                    piece, _CHANGES.get(piece.attributes.get("mtype", ""), kind)
                )
            elif piece:
                yield kind, self.xml.decode(piece)

    def tag_names(self, segment: XliffSegment) -> Mapping[str, str]:
        file = segment.source
        while file.parent and file.name != "file":
            file = file.parent
        names = self._tags.get(file.start, {})
        return {
            tag.start_tag: name
            for tag in segment.source.descendants("g", "x")
            if (name := names.get(tag.attributes.get("id", "")))
        }

    @cached_property
    def _tags(self) -> dict[int, dict[str, str]]:
        """Their names by id, for the file that starts at each offset."""
        return {
            file.start: {
                tag.attributes.get("id", ""): self._name(tag.children[0])
                for definitions in header.find_all("tag-defs")
                for tag in definitions.children
                if tag.children
            }
            for file in self.xml.root.find_all("file")
            if (header := file.find("header"))
        }

    def _name(self, tag: Element) -> str:
        native = self.xml.text_of(tag).lower()
        looks = (look for look in _LOOKS if re.search(rf'\b{look}="?(?:true|on|single)', native))
        return next(looks, tag.attributes.get("name", ""))

    @cached_property
    def _said(self) -> dict[str, list[Element]]:
        return trados_comments(self.xml)

    def _is_own(self, key: str) -> bool:
        """Not once somebody has answered it in Trados."""
        return key.startswith(OWN_COMMENT) and len(self._said.get(key, ())) == 1

    def _comments_under(self, key: str) -> Iterator[Comment]:
        for each in self._said.get(key, ()):
            author = each.attributes.get("user", "")
            comment = comment_from(self.xml.text_of(each), "" if author == _SYSTEM else author)
            comment = comment._replace(time=seconds_of(each.attributes.get("date", "")))
            if self._is_own(key):
                yield comment._replace(id=key.removeprefix(OWN_COMMENT))
            else:
                yield comment._replace(read_only=True)

    def comments(self, unit: XliffUnit, segment: XliffSegment) -> list[Comment]:
        """Those on a whole paragraph go to its first segment."""
        if not self._said:
            return []
        marks = _comment_marks(segment.source) + _comment_marks(segment.target)
        keys = [mark.attributes["sdl:cid"] for mark in marks]
        if segment is unit.segments[0]:
            keys += (each.attributes.get("id", "") for each in unit.element.find_all("cmt"))
        return [c for key in dict.fromkeys(keys) for c in self._comments_under(key) if c.text]

    def notices(self) -> list[str]:
        return [
            f"{comment.author or 'Somebody'} comments on the whole file: {comment.text}"
            for file in self.xml.root.find_all("file")
            for header in file.find_all("header")
            for each in header.find_all("cmt")
            for comment in self._comments_under(each.attributes.get("id", ""))
        ]

    def comment_edits(
        self,
        wanted: Sequence[tuple[XliffUnit, XliffSegment, Comment]],
        withdrawn: Iterable[Comment],
    ) -> list[Splice]:
        xml = self.xml
        new = {guid_of(entry[2]): entry for entry in wanted if guid_of(entry[2]) not in self._said}
        splices = list(self._removals(set(filter(self._is_own, map(guid_of, withdrawn)))))
        on_words: dict[Element, list[str]] = {}
        for key, (unit, segment, _) in new.items():
            if segment.target and segment.target.inner and not self.is_locked(unit, segment):
                on_words.setdefault(segment.target, []).append(key)
            else:
                end = unit.element.content_end
                splices.append(Splice(end, end, f'<sdl:cmt id="{key}"/>'))
        for target, keys in on_words.items():
            markup = "\0"
            for key in keys:
                markup = _anchor(target.prefix, key, markup)
            opening, closing = markup.split("\0")
            splices.insert(0, Splice(target.content_start, target.content_start, opening))
            splices.append(Splice(target.content_end, target.content_end, closing))
        if not new:
            return splices
        markup = "".join(_definition(comment) for _, _, comment in new.values())
        if (information := xml.root.find("doc-info")) is None:
            markup = f'<doc-info xmlns="{NAMESPACE}"><cmt-defs>{markup}</cmt-defs></doc-info>'
            return [*splices, xml.insert_before(xml.root.children[0], markup)]
        holder = information.find("cmt-defs")
        markup = markup if holder else f"<cmt-defs>{markup}</cmt-defs>"
        parent = holder or information
        if not parent.children:
            return [*splices, xml.fill(parent, markup)]
        return [*splices, Splice(parent.content_end, parent.content_end, markup)]

    def _removals(self, keys: set[str]) -> Iterator[Splice]:
        for element in self.xml.root.descendants("mrk", "cmt", "cmt-def") if keys else ():
            if element.attributes.get("sdl:cid") in keys:
                yield Splice(element.start, element.content_start, "")
                yield Splice(element.content_end, element.end, "")
            elif element.attributes.get("id") in keys:
                yield Splice(element.start, element.end, "")
