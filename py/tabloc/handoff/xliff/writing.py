"""Writes a hand-off as XLIFF 1.2 or 2.0."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from tabloc.errors import TablocError
from tabloc.formats.xliff.comments import FACTS, facts_of, note_for
from tabloc.formats.xliff.states import MARK_QUALIFIER
from tabloc.formats.xliff.units import MARK_STATE, NAMESPACE
from tabloc.formats.xml import escape, escape_attribute
from tabloc.formats.xml.escaping import UNFIT
from tabloc.handoff.outgoing import OutgoingFile, OutgoingSegment, OutgoingText
from tabloc.handoff.units import CODE_ID, UnitStage, least
from tabloc.inline.wire import Masked
from tabloc.model.comments import Comment
from tabloc.model.targets import Maker
from tabloc.pace import breathe

_STATES = {
    UnitStage.NEW: "needs-translation",
    UnitStage.REVIEW: "needs-review-translation",
    UnitStage.TRANSLATED: "translated",
    UnitStage.SIGNED_OFF: "signed-off",
}
_STATES_2 = {UnitStage.TRANSLATED: "translated", UnitStage.SIGNED_OFF: "reviewed"}
_QUALIFIERS: dict[Maker | None, str] = {
    Maker.MACHINE: "mt-suggestion",
    Maker.MEMORY: "leveraged-tm",
}
_SIZES = "urn:oasis:names:tc:xliff:sizerestriction:2.0"

_Spell = Callable[[str, str, str], str]
"""Takes a code's id, its role and what it stands for."""


class _Unit(NamedTuple):
    """A paragraph with its sentences, or one form of another text."""

    text: OutgoingText
    id: str
    name: str
    segments: Sequence[OutgoingSegment]
    comments: Sequence[Comment]


async def as_xliff(files: Sequence[OutgoingFile], locale: str, *, is_version_2: bool) -> bytes:
    root: dict[str, object] = {"version": "1.2", "xmlns": "urn:oasis:names:tc:xliff:document:1.2"}
    if is_version_2:
        if len({file.record.locale for file in files}) > 1:
            raise TablocError("XLIFF 2.0 holds one source language. Choose a file, or XLIFF 1.2.")
        root = {"version": "2.0", "xmlns": "urn:oasis:names:tc:xliff:document:2.0"}
        root |= {"srcLang": files[0].record.locale, "trgLang": locale, "xmlns:slr": _SIZES}
    root["xmlns:tabloc"] = NAMESPACE
    lines = ['<?xml version="1.0" encoding="UTF-8"?>', f"<xliff{_attributes(root)}>"]
    for number, file in enumerate(files, 1):
        lines += _head_2(file, number) if is_version_2 else _head(file, locale)
        for text in file.texts:
            for unit in _units(text):
                lines += (f"      {line}" for line in (_unit_2 if is_version_2 else _unit)(unit))
            await breathe()
        lines += ["  </file>"] if is_version_2 else ["    </body>", "  </file>"]
    return "\n".join([*lines, "</xliff>\n"]).encode()


def _attributes(values: Mapping[str, object]) -> str:
    return "".join(f' {name}="{escape_attribute(str(v))}"' for name, v in values.items() if v)


def _units(text: OutgoingText) -> Iterator[_Unit]:
    name, segments = text.row.block.name, text.segments
    if text.is_by_sentence:
        unit_id = text.sent.unit_id(0, (segment.sent for segment in segments))
        yield _Unit(text, unit_id, name, segments, text.comments)
        return
    for form, segment in enumerate(segments):
        own = f"{name}[{segment.label}]" if name and segment.label else name
        yield _Unit(text, text.sent.unit_id(form), own, [segment], () if form else text.comments)


def _notes(unit: _Unit, is_version_2: bool) -> list[str]:
    remarks = dict.fromkeys(remark for segment in unit.segments for remark in segment.remarks)
    notes = [("developer", unit.text.row.block.note), *(("tabloc", text) for text in remarks)]
    name = "category" if is_version_2 else "from"
    return [
        *(f'<note {name}="{who}">{escape(text)}</note>' for who, text in notes if text),
        *(note_for(comment, is_version_2) for comment in unit.comments),
    ]


def _markup(text: str, source: Masked, spell: _Spell) -> str:
    parts: list[str] = []
    position = 0
    for match in CODE_ID.finditer(text):
        if codes := source.codes.get(int(match[2])):
            code = codes[-1 if match[1] else 0]
            shown = code.label if UNFIT.search(code.data) else code.data
            role = "close" if match[1] else "placeholder" if match[3] else "open"
            parts += escape(text[position : match.start()]), spell(match[2], role, shown)
            position = match.end()
    return "".join(parts) + escape(text[position:])


def _head(file: OutgoingFile, locale: str) -> list[str]:
    attributes = {
        "original": file.record.path,
        "source-language": file.record.locale,
        "target-language": locale,
        "datatype": "plaintext",
        "tool-id": "tabloc",
    }
    return [
        f"  <file{_attributes(attributes)}>",
        '    <header><tool tool-id="tabloc" tool-name="Tabloc"/></header>',
        "    <body>",
    ]


def _code(number: str, role: str, shown: str) -> str:
    """Not `<x>` and `<g>`, which vanish in a tool that reads only an element's text."""
    name = {"open": "bpt", "close": "ept"}.get(role, "ph")
    return f'<{name} id="{number}">{escape(shown)}</{name}>'


def _unit(unit: _Unit) -> Iterator[str]:
    segments, limit = unit.segments, unit.text.row.block.max_length
    stage, masked = least(segment.stage for segment in segments), segments[0].masked
    attributes = {
        "id": unit.id,
        "resname": unit.name,
        "approved": stage is UnitStage.SIGNED_OFF and "yes",
        "maxwidth": limit,
        "size-unit": limit and "char",
        "xml:space": "preserve",
        FACTS: facts_of(unit.comments),
    }
    makers = {segment.maker for segment in segments}
    state = {"state": _STATES[stage], "state-qualifier": _QUALIFIERS.get(makers.pop())}
    if makers:
        del state["state-qualifier"]
    yield f"<trans-unit{_attributes(attributes)}>"
    yield f"  <source>{_markup(masked.text, masked, _code)}</source>"
    target = _markup(segments[0].target, masked, _code)
    if unit.text.is_by_sentence:
        state[MARK_STATE] = state["state"]
        marks = [_marks(number, segment) for number, segment in enumerate(segments, 1)]
        source, target = map("".join, zip(*marks, strict=True))
        yield f"  <seg-source>{source}</seg-source>"
    yield f"  <target{_attributes(state)}>{target}</target>"
    yield from (f"  {note}" for note in _notes(unit, is_version_2=False))
    yield "</trans-unit>"


def _marks(number: int, segment: OutgoingSegment) -> tuple[str, str]:
    state = {MARK_STATE: _STATES[segment.stage], MARK_QUALIFIER: _QUALIFIERS.get(segment.maker)}
    source, target = (_markup(t, segment.masked, _code) for t in (segment.source, segment.target))
    start = f'<mrk mtype="seg" mid="{number}"'
    return (
        f"{start}>{source}</mrk>{escape(segment.gaps[0])}",
        f"{start}{_attributes(state)}>{target}</mrk>{escape(segment.gaps[1])}",
    )


def _head_2(file: OutgoingFile, number: int) -> list[str]:
    return [
        f"  <file{_attributes({'id': f'f{number}', 'original': file.record.path})}>",
        '    <slr:profiles generalProfile="xliff:codepoints"/>',
    ]


def _codes_2(data: dict[str, str]) -> _Spell:
    """For one side of a unit. `data` gets the id of each spelling."""
    seen: Counter[tuple[str, str]] = Counter()

    def spell(number: str, role: str, shown: str) -> str:
        seen[number, role] += 1
        is_copy = seen[number, role] > 1
        own = f"{number}-{seen[number, role]}" if is_copy else number
        attributes = {"startRef" if role == "close" else "id": own, "disp": shown}
        if not is_copy:
            attributes["dataRef"] = data.setdefault(shown, f"d{len(data) + 1}")
        elif role != "close":
            attributes["copyOf"] = number
        return f"<{ {'open': 'sc', 'close': 'ec'}.get(role, 'ph') }{_attributes(attributes)}/>"

    return spell


def _unit_2(unit: _Unit) -> Iterator[str]:
    data: dict[str, str] = {}
    in_source, in_target = _codes_2(data), _codes_2(data)
    parts = []
    for number, segment in enumerate(unit.segments, 1):
        is_machines = segment.maker is Maker.MACHINE
        state = {
            "id": f"s{number}",
            "state": "translated" if is_machines else _STATES_2.get(segment.stage, "initial"),
            "subState": is_machines and "tabloc:machine",
        }
        source = _markup(segment.source, segment.masked, in_source)
        target = _markup(segment.target, segment.masked, in_target)
        target = target and f"<target>{target}</target>"
        parts.append(f"<segment{_attributes(state)}><source>{source}</source>{target}</segment>")
        if any(segment.gaps):
            source, target = map(escape, segment.gaps)
            parts.append(
                f"<ignorable><source>{source}</source><target>{target}</target></ignorable>"
            )
    attributes = {
        "id": unit.id,
        "name": unit.name,
        "slr:sizeRestriction": unit.text.row.block.max_length,
        "xml:space": "preserve",
        FACTS: facts_of(unit.comments),
    }
    yield f"<unit{_attributes(attributes)}>"
    if notes := _notes(unit, is_version_2=True):
        yield f"  <notes>{''.join(notes)}</notes>"
    if spellings := [f'<data id="{key}">{escape(shown)}</data>' for shown, key in data.items()]:
        yield f"  <originalData>{''.join(spellings)}</originalData>"
    yield from (f"  {part}" for part in parts)
    yield "</unit>"
