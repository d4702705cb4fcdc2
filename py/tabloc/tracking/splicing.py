"""Changing single texts of a person's page. Every other byte of it stays."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from tabloc.errors import FormatError
from tabloc.formats.base import Found, Output
from tabloc.formats.prose.document import ProseDocument, ProseEdit
from tabloc.tracking import prose
from tabloc.tracking.ledger import stamp_of
from tabloc.tracking.texts import OwnPage, TranslationFile

_LINE_END = re.compile(r"\r\n?|\n")
_BULLET = re.compile(r"[ \t]*([-*+]) ")
_FILLED_LINE = re.compile(r"\S[^\r\n]*")
_NEXT_BLANK_LINE = re.compile(r"(?:\r?\n[ \t]*(?=\r?\n))?")
# Links name headings, and attributes lie inside other texts.
_SEEN_FROM_OTHER_TEXTS = ("heading", "attribute")


class Spliced(NamedTuple):
    data: bytes
    places: list[int | None]
    """For each of its texts, the source's."""


class _NoPlaceError(Exception):
    pass


def spliced(
    translation: TranslationFile, page: OwnPage, outputs: Mapping[str, Output]
) -> Spliced | None:
    """With `outputs`, and without the texts that are gone. None if that would disturb others."""
    try:
        return _spliced(translation, page, outputs)
    except (_NoPlaceError, FormatError):
        return None


def _spliced(translation: TranslationFile, page: OwnPage, outputs: Mapping[str, Output]) -> Spliced:
    source, theirs = translation.source.document, page.document
    stamps = prose.stamps_of(theirs)
    indexes = {place: index for index, place in enumerate(page.places) if place is not None}

    def is_there_already(place: int, output: Output) -> bool:
        runs = theirs.blocks[indexes[place]].source
        spellings = {runs, translation.relocation.restored(runs, source.blocks[place].source)}
        stamp = stamp_of(Found(output.runs), keyless=True)
        return any(stamp == stamp_of(Found(each), keyless=True) for each in spellings)

    new = {
        place
        for place, block in enumerate(source.blocks)
        if (output := outputs.get(block.id))
        if place not in indexes or not is_there_already(place, output)
    }
    if not (new or page.gone):
        return Spliced(theirs.data, page.places)
    needed = {
        block.id: outputs[block.id]
        for place, block in enumerate(source.blocks)
        if place in new or (block.kind in _SEEN_FROM_OTHER_TEXTS and block.id in outputs)
    }
    fresh = prose.as_document(translation, source.write(translation.locale, needed).data)
    if not isinstance(fresh, ProseDocument) or len(fresh.blocks) != len(source.blocks):
        raise _NoPlaceError
    edits = list(_removals(theirs, page.gone))
    # Each text that the page will have: where it starts in the old one, its place and its stamp.
    expected: list[tuple[int, int | None, str]] = []
    fresh_stamps = prose.stamps_of(fresh)
    for index, place in enumerate(page.places):
        stamp = stamps[index]
        if place is not None and place in new:
            edits.append(ProseEdit(*theirs.spans[index], [fresh.text[slice(*fresh.spans[place])]]))
            stamp = fresh_stamps[place]
        if index not in page.gone:
            expected.append((2 * theirs.spans[index][0] + 1, place, stamp))
    for is_there, group in groupby(range(len(source.blocks)), indexes.__contains__):
        if not is_there and new.intersection(lacking := list(group)):
            at, text = _insertion(fresh, theirs, lacking, indexes)
            edits.append(ProseEdit(at, at, [text]))
            expected += ((2 * at, place, fresh_stamps[place]) for place in lacking)
    expected.sort(key=lambda text: text[0])
    data = theirs.encoded(_applied(theirs.text, edits))
    result = prose.as_document(translation, data)
    assert isinstance(result, ProseDocument)
    data = result.with_needs_of("\n".join(edit.new_text for edit in edits), fresh)
    if data != result.data:
        result = prose.as_document(translation, data)
    if prose.stamps_of(result) != [text[2] for text in expected]:
        raise _NoPlaceError
    return Spliced(data, [text[1] for text in expected])


def _applied(text: str, edits: Sequence[ProseEdit]) -> str:
    """An edit inside another goes with it."""
    parts, reached = [], 0
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end > edit.start, -edit.end)):
        if edit.start >= reached or edit.end > reached or edit.start == edit.end:
            parts += [text[reached : edit.start], edit.new_text]
            reached = max(reached, edit.end)
    return "".join(parts) + text[reached:]


def _line_start(text: str, at: int) -> int:
    return text.rfind("\n", 0, at) + 1


def _line_end(text: str, at: int) -> int:
    return end.start() if (end := _LINE_END.search(text, at)) else len(text)


def _end_of(page: ProseDocument, index: int) -> int:
    """Of the last line of a text, or of the one that it lies in."""
    while index and page.blocks[index].kind == "attribute":
        if page.spans[index - 1][1] < _line_start(page.text, page.spans[index][0]):
            break
        index -= 1
    return _line_end(page.text, page.spans[index][1])


def _removals(page: ProseDocument, gone: Collection[int]) -> Iterator[ProseEdit]:
    """Whole lines, unless they hold another text or half an element."""
    text, spans = page.text, page.spans
    for is_gone, group in groupby(range(len(spans)), gone.__contains__):
        indexes = list(group) if is_gone else []
        for index in indexes:
            start, end = _line_start(text, spans[index][0]), _line_end(text, spans[index][1])
            before, after = indexes[0] - 1, indexes[-1] + 1
            rest = text[start : spans[index][0]] + text[spans[index][1] : end]
            if (
                (before >= 0 and spans[before][1] > start)
                or (after < len(spans) and spans[after][0] < end)
                or rest.count("<") != 2 * rest.count("</")
            ):
                yield ProseEdit(*spans[index], [])
            elif text[:start].endswith(("\n\n", "\n\r\n")) and not text[end:].strip():
                yield ProseEdit(len(text[:start].rstrip("\r\n")), end, [])
            else:
                blank = _NEXT_BLANK_LINE.match(text, end)
                if blank and (not start or text.endswith(("\n\n", "\n\r\n"), 0, start)):
                    end = blank.end()
                line_end = _LINE_END.match(text, end)
                yield ProseEdit(start, line_end.end() if line_end else end, [])


def _insertion(
    fresh: ProseDocument, theirs: ProseDocument, lacking: Sequence[int], indexes: Mapping[int, int]
) -> tuple[int, str]:
    """Where a run of the source's texts goes in their page, and its lines."""
    before, after = lacking[0] - 1, lacking[-1] + 1

    def between(page: ProseDocument, one: int | None, other: int | None) -> tuple[int, int]:
        start = 0 if one is None else _end_of(page, one)
        end = len(page.text) if other is None else _line_start(page.text, page.spans[other][0])
        if end < start:
            raise _NoPlaceError
        return start, end

    is_first, is_last = before < 0, after == len(fresh.blocks)
    start, end = between(fresh, None if is_first else before, None if is_last else after)
    left, right = between(theirs, indexes.get(before), indexes.get(after))
    first = _line_start(fresh.text, fresh.spans[lacking[0]][0])
    last = _end_of(fresh, lacking[-1])
    if first < start or last > end:
        raise _NoPlaceError
    lead, body, tail = fresh.text[start:first], fresh.text[first:last], fresh.text[last:end]
    lines = list(_FILLED_LINE.finditer(theirs.text, left, right))
    leading, trailing = (len(_FILLED_LINE.findall(part)) for part in (lead, tail))
    if (ours := _BULLET.match(body)) and not is_first:
        # Another bullet would start another list.
        near = [indexes[place] for place in (before, after) if place in indexes]
        starts = (_line_start(theirs.text, theirs.spans[index][0]) for index in near)
        if bullet := next(filter(None, (_BULLET.match(theirs.text, at) for at in starts)), None):
            body = re.sub(rf"(?m)^([ \t]*){re.escape(ours[1])} ", rf"\g<1>{bullet[1]} ", body)
    lead_gap = lead[len(lead.rstrip()) :]
    if not lines and not is_first:
        # Their page lacks what stands around these texts too, such as a section's code.
        at, text = left, lead + body + tail.rstrip()
    elif not leading and not is_first:
        at, text = left, lead + body
    elif not trailing and not is_last:
        at, text = right, body + tail
    elif not leading:
        at, text = 0, body + tail[: len(tail) - len(tail.lstrip())]
    elif not trailing and lines:
        at, text = lines[-1].end(), lead_gap + body
    elif len(lines) in (leading, leading + trailing):
        at, text = lines[leading - 1].end(), lead_gap + body
        text += tail.rstrip() * (len(lines) == leading)
    else:
        raise _NoPlaceError
    line_end = _LINE_END.search(theirs.text)
    return at, _LINE_END.sub(line_end[0] if line_end else "\n", text)
