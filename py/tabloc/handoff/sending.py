"""Writes the XLIFF file of a hand-off."""

import re
from collections.abc import Collection, Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from tabloc.errors import TablocError
from tabloc.formats.xml import escape, escape_attribute
from tabloc.formats.xml.escaping import UNFIT
from tabloc.handoff.units import CODE_ID, FlatForms, SentUnit, UnitStage, key_stamp, source_stamp
from tabloc.inline.wire import Masked
from tabloc.model.runs import Runs
from tabloc.model.states import State
from tabloc.model.targets import Maker
from tabloc.pace import breathe, pages
from tabloc.project.editing.rows import Row, rows_at
from tabloc.project.project import Project
from tabloc.store.files import FileRecord

_ROWS_AT_ONCE = 200
_STAGES = {
    State.MACHINE: UnitStage.REVIEW,
    State.MEMORY: UnitStage.REVIEW,
    State.REVIEW: UnitStage.REVIEW,
    State.DRAFT: UnitStage.REVIEW,
    State.PARTIAL: UnitStage.REVIEW,
    State.COPIED: UnitStage.REVIEW,
    State.HUMAN: UnitStage.TRANSLATED,
    State.CONFIRMED: UnitStage.SIGNED_OFF,
}
_STATES = {
    UnitStage.NEW: "needs-translation",
    UnitStage.REVIEW: "needs-review-translation",
    UnitStage.TRANSLATED: "translated",
    UnitStage.SIGNED_OFF: "signed-off",
}
_QUALIFIERS = {Maker.MACHINE: "mt-suggestion", Maker.MEMORY: "leveraged-tm"}


class Handoff(NamedTuple):
    name: str
    data: bytes
    texts: int


async def hand_off(
    project: Project, locale: str, file_ids: Collection[int] = (), *, unfinished_only: bool = False
) -> Handoff:
    """Changes nothing. `unfinished_only` leaves out what a person has written or confirmed."""
    lines: list[str] = []
    count = 0
    async with project.reading():
        if locale not in project.settings.locales:
            raise TablocError("Choose one of the project's target languages.")
        sources = [
            source
            for source in project.files.sources()
            if source.takes(locale) and (not file_ids or source.id in file_ids)
        ]
        for source in sources:
            ids = project.blocks.translatable_rows(source.id)
            texts: list[str] = []
            for page in pages(ids, _ROWS_AT_ONCE):
                texts += (
                    _text(row)
                    for row in rows_at(project, locale, page)
                    if not (
                        unfinished_only
                        and row.state in (State.HUMAN, State.CONFIRMED, State.INHERITED)
                    )
                )
                await breathe()
            count += len(texts)
            if texts:
                lines += _file(source, locale, texts)
    if not count:
        raise TablocError("There are no texts to hand off in that file and language.")
    stem = PurePosixPath(sources[0].path).name if len(sources) == 1 else project.settings.name
    name = re.sub(r"[^\w.-]+", "-", stem).strip("-.") or "tabloc"
    document = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">',
        *lines,
        "</xliff>\n",
    ]
    return Handoff(f"{name}.{locale}.xlf", "\n".join(document).encode(), count)


def _attributes(values: dict[str, object]) -> str:
    return "".join(f' {name}="{escape_attribute(str(v))}"' for name, v in values.items() if v)


def _file(source: FileRecord, locale: str, texts: list[str]) -> list[str]:
    attributes: dict[str, object] = {
        "original": source.path,
        "source-language": source.locale,
        "target-language": locale,
        "datatype": "plaintext",
        "tool-id": "tabloc",
    }
    return [
        f"  <file{_attributes(attributes)}>",
        '    <header><tool tool-id="tabloc" tool-name="Tabloc"/></header>',
        "    <body>",
        *texts,
        "    </body>",
        "  </file>",
    ]


def _text(row: Row) -> str:
    return "\n".join(f"      {line}" for line in _units(row))


def _units(row: Row) -> Iterator[str]:
    block, stage = row.block, _STAGES.get(row.state, UnitStage.NEW)
    target = row.target if stage is not UnitStage.NEW else None
    runs: Runs = target.runs if target else ()
    forms = FlatForms(block, row.locale, runs)
    sent_unit = SentUnit(row.locale, key_stamp(block), source_stamp(block), stage, forms.stamp)
    state = _attributes(
        {
            "state": _STATES[stage],
            "state-qualifier": target and _QUALIFIERS.get(target.origin.maker),
        }
    )
    is_stale = target and target.source != block.hash
    for form, (segment, source) in enumerate(zip(forms.segments, forms.sources, strict=True)):
        name = f"{block.name}[{segment.label}]" if segment.label else block.name
        attributes: dict[str, object] = {
            "id": sent_unit.unit_id(form),
            "resname": block.name and name,
            "approved": stage is UnitStage.SIGNED_OFF and "yes",
            "maxwidth": block.max_length,
            "size-unit": block.max_length and "char",
            "xml:space": "preserve",
        }
        yield f"<trans-unit{_attributes(attributes)}>"
        yield f"  <source>{_markup(source.text, source)}</source>"
        yield f"  <target{state}>{_markup(forms.targets[form], source)}</target>"
        if block.note:
            yield f'  <note from="developer">{escape(block.note)}</note>'
        remarks = (
            segment.label and segment.label != segment.plural.partition(":")[0] and segment.label,
            segment.plural and f"Plural form {segment.plural}",
            is_stale and "The source has changed since this was translated.",
        )
        for remark in filter(None, remarks):
            yield f'  <note from="tabloc">{escape(str(remark))}</note>'
        yield "</trans-unit>"


def _markup(text: str, source: Masked) -> str:
    """Not `<x>` and `<g>`, which vanish in a tool that reads only an element's text."""
    parts: list[str] = []
    position = 0
    for match in CODE_ID.finditer(text):
        if codes := source.codes.get(int(match[2])):
            code = codes[-1 if match[1] else 0]
            shown = code.label if UNFIT.search(code.data) else code.data
            name = "ept" if match[1] else "ph" if match[3] else "bpt"
            tag = f'<{name} id="{match[2]}">{escape(shown)}</{name}>'
            parts += escape(text[position : match.start()]), tag
            position = match.end()
    return "".join(parts) + escape(text[position:])
