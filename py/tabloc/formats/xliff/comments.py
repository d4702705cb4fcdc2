"""The comments in a hand-off's unit, whichever tool wrote them.

XLIFF 1.2 lets a `<note>` say no more than who wrote it, so the rest is in an attribute of the unit.
"""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from tabloc.formats.text import Splice
from tabloc.formats.xliff.units import XliffUnit, is_comment, notes_in
from tabloc.formats.xml import Element, XmlFile, escape, escape_attribute
from tabloc.model.comments import Comment
from tabloc.model.runs import fingerprint

FACTS = "tabloc:comments"
OWN_COMMENT = "7ab10c00-0000-4000-8000-"
"""With a comment's twelve digits, a GUID that tells it from those made in Trados or memoQ."""
_NOBODY = "reviewer"
_PLACE = ", on sentence "
_AFTER_NOTES = ("originalData", "segment", "ignorable")


def _stamp(text: str) -> str:
    return fingerprint("".join(filter(str.isalnum, text)))[:6]


def comment_from(text: str, author: str = "", sentence: int | None = None) -> Comment:
    """For one that came with no id. It gets the same each time that it comes."""
    identity = fingerprint(f"{author}\0{sentence}\0{' '.join(text.split())}")[:12]
    return Comment(identity, text.strip(), author.strip(), 0, sentence)


def guid_of(comment: Comment) -> str:
    is_digits = re.fullmatch("[0-9a-f]{12}", comment.id)
    return OWN_COMMENT + (comment.id if is_digits else fingerprint(comment.text)[:12])


def facts_of(comments: Sequence[Comment]) -> str | None:
    facts = [[_stamp(c.text), c.id, c.author, c.time, c.sentence, c.resolved] for c in comments]
    return json.dumps(facts, ensure_ascii=False, separators=(",", ":")) if facts else None


def note_for(comment: Comment, is_version_2: bool) -> str:
    place = "" if comment.sentence is None else f"{_PLACE}{comment.sentence + 1}"
    who = escape_attribute((comment.author or _NOBODY) + place)
    attribute = f'category="comment: {who}"' if is_version_2 else f'from="{who}" annotates="target"'
    return f"<note {attribute}>{escape(comment.text)}</note>"


def _known(unit: Element) -> dict[str, list[Comment]]:
    known: dict[str, list[Comment]] = {}
    spelled = next((v for k, v in unit.attributes.items() if k.endswith(":comments")), "[]")
    with suppress(ValueError, TypeError, OverflowError, RecursionError):
        for stamp, identity, author, time, sentence, resolved in json.loads(spelled):
            place = None if sentence is None else int(sentence)
            when = int(time) if 0 < time < 2**33 else 0
            comment = Comment(str(identity), "", str(author), when, place, bool(resolved))
            known.setdefault(str(stamp), []).append(comment)
    return known


def trados_comments(xml: XmlFile) -> dict[str, list[Element]]:
    information = xml.root.find("doc-info")
    return {
        definition.attributes.get("id", ""): list(definition.descendants("Comment"))
        for definition in (information.descendants("cmt-def") if information else ())
    }


def comments_in(
    xml: XmlFile, unit: XliffUnit, trados: Mapping[str, Sequence[Element]]
) -> list[Comment]:
    known, found = _known(unit.element), []
    marks = list(_marks(unit))
    places = {mark.attributes.get("ref", "").rpartition("=")[2]: at for at, mark in marks}
    for note in filter(is_comment, notes_in(unit)):
        text, attributes = xml.text_of(note).strip(), note.attributes
        if same := known.get(_stamp(text)):
            found.append(same.pop(0)._replace(text=text))
            continue
        who = attributes.get("from") or attributes.get("category", "").partition("comment: ")[2]
        author = who.partition(_PLACE)[0]
        place = places.get(attributes.get("id", "\0"))
        found.append(comment_from(text, "" if author == _NOBODY else author, place))
    for place, mark in marks:
        attributes = mark.attributes
        is_valued = attributes.get("type") == "comment"
        if text := attributes.get("value" if is_valued else "comment", ""):
            found.append(comment_from(text, "", place))
        for each in trados.get(attributes.get("sdl:cid", ""), ()):
            found.append(comment_from(xml.text_of(each), each.attributes.get("user", ""), place))
    found += (
        comment_from(xml.text_of(each), each.attributes.get("creatoruser", ""))
        for memoq in unit.element.find_all("comments")
        for each in memoq.children
        if each.attributes.get("deleted") != "true"
    )
    return [comment for comment in found if comment.text]


def _marks(unit: XliffUnit) -> Iterator[tuple[int | None, Element]]:
    for index, segment in enumerate(unit.segments):
        for side in filter(None, (segment.source, segment.target)):
            for mark in (side, *side.descendants("mrk", "sm")):
                yield index if len(unit.segments) > 1 else None, mark


def rewritten(xml: XmlFile, unit: XliffUnit, comments: Sequence[Comment]) -> list[Splice]:
    """The splices that put these in place of the unit's own comments."""
    is_version_2 = unit.source is None
    old = list(filter(is_comment, notes_in(unit)))
    markup = "".join(note_for(comment, is_version_2) for comment in comments)
    splices = xml.set_attributes(unit.element, {FACTS: facts_of(comments)})
    holder = unit.element.find("notes")
    if holder and not markup and len(old) == len(holder.children):
        return [*splices, xml.remove(holder)]
    if old and markup:
        splices.append(Splice(old[-1].start, old.pop().end, markup))
    elif markup and is_version_2 and not (holder and holder.children):
        first = next(c for c in unit.element.children if c.name in _AFTER_NOTES)
        splices.append(xml.insert_before(first, f"<notes>{markup}</notes>"))
    elif markup:
        splices.append(xml.insert_after((holder or unit.element).children[-1], markup))
    return splices + [xml.remove(note) for note in old]
