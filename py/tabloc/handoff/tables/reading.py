"""Reads a returned review table. Each row is known by its hidden id, wherever it now stands."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tabloc.errors import FormatError
from tabloc.formats.ooxml.package import Package
from tabloc.formats.xliff.comments import comment_from
from tabloc.handoff.returned import Returned, ReturnedForm, ReturnedSentence, ReturnedText
from tabloc.handoff.tables import excel, word
from tabloc.handoff.tables.cells import (
    NUMBER,
    ROW_ID,
    SOURCE,
    TARGET,
    ReadRow,
    cell_stamp,
    without_direction,
)
from tabloc.handoff.units import CODE_ID, SentUnit, UnitStage, parse_unit_id, words_stamp
from tabloc.model.locales import sentence_gap
from tabloc.pace import breathe

_SLACK = r"[\s\u200e\u200f\u202a-\u202e]{0,3}"
_LOOSE_TAG = re.compile(rf"[<＜‹]{_SLACK}(/?){_SLACK}(\d{{1,6}}){_SLACK}(/?){_SLACK}[>＞›]")
_is_heading = re.compile(rf"({SOURCE}|{TARGET})(?::.*)?", re.I).fullmatch
_SENTENCE_ENDS = re.compile(r"(?<=[.!?])\s|$")
_MOST_ENDS = 20
_EDITED_SOURCE = "Its source was edited in the table, or belongs to another row."


class _Sides(NamedTuple):
    source: int
    target: int
    number: int | None = None


async def read_table(data: bytes) -> Returned:
    package = Package(data)
    main = next((p for p, kind in package.related("").items() if kind == "officeDocument"), "")
    tables = excel.tables(package) if main.startswith("xl/") else word.tables(package, main)
    found: dict[SentUnit, ReturnedText] = {}
    foreign = 0
    for rows in tables:
        columns = next(filter(None, map(_headed, rows)), None)
        for row in rows:
            if identity := _id_in(row):
                _read_row(found, row, *identity, columns)
            elif columns and columns.target in row.cells and not _headed(row):
                foreign += 1
            await breathe()
    if not found:
        raise FormatError(
            "its rows have lost the hidden ids that tell which text each is. Copy the"
            " corrections into the table as it was sent"
        )
    for text in found.values():
        if text.sentences:
            text.forms[0] = _joined(text)
    return Returned(list(found.values()), foreign)


def _headed(row: ReadRow) -> _Sides | None:
    names = {m[1].title(): n for n, cell in row.cells.items() if (m := _is_heading(cell.strip()))}
    if len(names) < 2 or _id_in(row):
        return None
    numbers = (n for n, cell in row.cells.items() if cell.strip().lower() == NUMBER.lower())
    return _Sides(names[SOURCE], names[TARGET], next(numbers, None))


def _id_in(row: ReadRow) -> tuple[int, re.Match[str]] | None:
    matches = ((column, ROW_ID.search(cell)) for column, cell in row.cells.items())
    return next(((column, match) for column, match in matches if match), None)


def _read_row(
    found: dict[SentUnit, ReturnedText],
    row: ReadRow,
    place: int,
    identity: re.Match[str],
    headed: _Sides | None,
) -> None:
    if not (parsed := parse_unit_id(identity["unit"])):
        return
    sent_unit, number, sent = parsed
    columns = headed or _Sides(place + 1, place + 2)
    # The number shares its cell with the id in Word, and stands before it in Excel.
    shared = identity.string.replace(identity[0], "").strip()
    numbered = place - 1 if columns.number is None else columns.number
    shown = shared or row.cells.get(numbered, "")
    label = f"{shown}: {row.cells.get(columns.source, '').strip()}".removeprefix(": ")
    text = found.setdefault(sent_unit, ReturnedText(sent_unit, "", label))
    form = _form(row, identity, columns)
    index, count = int(identity["index"]), int(identity["count"])
    if sent and index < count and text.sent_sentences in (0, count):
        twin = text.sentences.get(index)
        form = _one_of(twin.form if twin else None, form)
        text.sentences[index] = ReturnedSentence(form, sent[0], identity["source"], label)
        text.sent_sentences = count
    else:
        text.forms[number] = _one_of(text.forms.get(number), form)
    own = (place, *columns) if shared else (numbered, place, *columns)
    others = (cell for column, cell in row.cells.items() if column not in own)
    said = [("", line) for cell in others for line in _new_lines(cell, identity["lines"])]
    text.comments += (comment_from(t, who, index if sent else None) for who, t in said + row.notes)


def _form(row: ReadRow, identity: re.Match[str], columns: _Sides) -> ReturnedForm:
    source, text = (without_direction(row.cells.get(n, "")).strip() for n in columns[:2])
    is_edited, problem = cell_stamp(text) != identity["target"], ""
    if is_edited:
        text = _tidied(text, source)
        is_edited = cell_stamp(text) != identity["target"]
    if words_stamp(source) != identity["source"] != words_stamp(_tidied(source, "")):
        is_edited, problem = True, _EDITED_SOURCE
    elif is_edited and columns.target in row.formulas:
        problem = "Its cell holds a formula."
    elif is_edited and text:
        problem = _damaged_tag(source, text)
    return ReturnedForm(text, UnitStage.TRANSLATED, problem, is_edited=is_edited)


def _tidied(text: str, source: str) -> str:
    """Undoes what autocorrection, or a keyboard for another script, does to a tag."""
    return _LOOSE_TAG.sub(lambda m: m[0] if m[0] in source else f"<{m[1]}{int(m[2])}{m[3]}>", text)


def _damaged_tag(source: str, text: str) -> str:
    """Emphasis may be dropped whole, but no half or remnant of it may stay."""
    present = {match[0] for match in CODE_ID.finditer(text)}
    wanted = {match[0]: match[2] for match in CODE_ID.finditer(source)}
    for tag, number in wanted.items():
        if tag not in present:
            remnant = re.compile(rf"<\s?/?{number}(?!\d)|(?<!\d){number}/?\s?>")
            now, before = (len(remnant.findall(CODE_ID.sub("", side))) for side in (text, source))
            if now > before or present & {f"<{number}>", f"</{number}>"}:
                return f"The tag {tag} is damaged or missing."
    return ""


def _one_of(first: ReturnedForm | None, second: ReturnedForm) -> ReturnedForm:
    """A reviewer may copy a row, and correct the copy."""
    if first is None or not first.is_edited or first.text == second.text:
        return second
    if not second.is_edited:
        return first
    problem = "The table has this row twice, with different corrections."
    return second._replace(text=f"{first.text} / {second.text}", problem=problem)


def _new_lines(cell: str, stamps: str) -> Iterator[str]:
    """Without what was sent in the cell. An answer may have been typed straight after that."""
    sent = set(re.findall(r".{6}", stamps))
    for line in cell.splitlines():
        ends = [match.start() for match in _SENTENCE_ENDS.finditer(line)]
        known = [end for end in (*ends[:_MOST_ENDS], len(line)) if words_stamp(line[:end]) in sent]
        if rest := line[max(known, default=0) :].strip():
            yield rest


def _joined(text: ReturnedText) -> ReturnedForm:
    """For a paragraph that is no longer cut as it was."""
    forms = [sentence.form for _, sentence in sorted(text.sentences.items())]
    problem = next((form.problem for form in forms if form.problem), "")
    if len(forms) < text.sent_sentences or not all(form.text for form in forms):
        problem = "Its paragraph is now cut differently, and the table holds only a part of it."
    whole = sentence_gap(text.sent_unit.locale).join(form.text for form in forms)
    is_edited = any(form.is_edited for form in forms)
    return ReturnedForm(whole, UnitStage.TRANSLATED, problem, is_edited=is_edited)
