"""The cells of one row of the grid."""

import json
from typing import NamedTuple

import htpy as h

from tabloc.inline.segments import Segment, layout
from tabloc.inline.validate import problems
from tabloc.model.locales import is_rtl, locale_name
from tabloc.model.runs import runs_to_json
from tabloc.model.targets import Review
from tabloc.project.editing import row_layout
from tabloc.project.rows import Row
from tabloc.store.blocks import Skip
from tabloc.store.grid import State
from tabloc.ui.components import badge, button, icon_button, runs_view
from tabloc.ui.states import LOOKS

_REVIEWS = {
    Review.CONFLICT: "Edited both here and in the file. The other text:",
    Review.ECHO: "The provider twice answered with the source text.",
    Review.PIECEWISE: "Translated in pieces, between its placeholders.",
    Review.CONTEXT: "The note, terms or instructions changed after this was written.",
}
_SKIPS = {
    Skip.NOT_PROSE: "Holds nothing to translate.",
    Skip.PATTERN: "Matches an ignore pattern.",
}
_NOT_TO_CONFIRM = (State.CONFIRMED, State.PSEUDO)


class RowContext(NamedTuple):
    project: str
    source_locale: str
    names_file: bool


def row_version(row: Row, context: RowContext) -> str:
    """Changes whenever `row_view` would."""
    block = row.block
    return str(hash((block.hash, block.name, block.note, block.max_length, row[2:], context)))


def row_view(row: Row, context: RowContext) -> h.Renderable:
    block, look = row.block, LOOKS[row.state]
    key = block.name or block.kind
    limit = block.max_length and f"At most {block.max_length} characters"
    return h.fragment[
        h.div(".cell-key", role="cell")[
            key and h.span(".key", title=key)[key],
            context.names_file and h.span(".hint", title=block.path)[h.bdi[block.path]],
        ],
        h.div(".cell-source", role="cell")[
            _source(row, context.source_locale),
            (h.p(".note", dir="auto")[note] for note in (block.note, limit) if note),
        ],
        h.div(".cell-target", role="cell")[row.locale and [_editor(row, context), _remarks(row)]],
        h.div(".cell-state", role="cell")[
            badge(look.label, look.tone, look.meaning), h.div(".row-actions")[_actions(row)]
        ],
    ]


def _source(row: Row, locale: str) -> h.Node:
    return [
        [segment.label and h.div(".form-label")[segment.label], runs_view(segment.runs, locale)]
        for segment in layout(row.block.source, locale, row.block.source).segments
    ]


def _editor(row: Row, context: RowContext) -> h.Element:
    forms = row_layout(row)
    texts = forms.split(row.target.runs) if row.target else [()] * len(forms.segments)
    described = [
        {
            "label": _form_label(segment),
            "runs": runs_to_json(text),
            "source": runs_to_json(segment.runs),
            "optional": runs_to_json(segment.optional),
        }
        for segment, text in zip(forms.segments, texts, strict=True)
    ]
    return h.tl_editor(
        project=context.project,
        row=row.id,
        locale=row.locale,
        dir="rtl" if is_rtl(row.locale) else "ltr",
        label=f"{locale_name(row.locale)} text",
        forms=json.dumps(described, ensure_ascii=False),
        data_keep=True,
    )


def _form_label(segment: Segment) -> str:
    samples = segment.plural.partition(": ")[2]
    return f"{segment.label}: {samples}" if samples and segment.label else segment.label


def _remarks(row: Row) -> h.Node:
    target = row.target
    if row.failure:
        return h.p(".remark.danger")[row.failure]
    if target is None:
        return row.skip in _SKIPS and h.p(".note")[_SKIPS[row.skip]]
    found = problems(row.block.source, target.runs, row.locale) if target.by_person else []
    remarks = [h.p(".remark.danger")[problem.message] for problem in found]
    if target.source != row.block.hash:
        remarks.append(h.p(".remark")["The source has changed since this was written."])
    if target.review:
        remarks.append(h.p(".remark")[_REVIEWS[target.review]])
    if target.alternative:
        use = button("Use this instead", "editing.use_alternative", _address(row), kind="small")
        remarks.append(h.div(".alternative")[runs_view(target.alternative, row.locale), use])
    return remarks


def _address(row: Row) -> dict[str, object]:
    return {"row": row.id, "locale": row.locale}


def _actions(row: Row) -> h.Node:
    can_confirm = row.target is not None and row.state not in _NOT_TO_CONFIRM
    return [
        can_confirm and icon_button("check", "Confirm", "editing.confirm", _address(row)),
        row.skip is Skip.NO and icon_button("exclude", "Exclude", "editing.exclude", _address(row)),
        row.skip is Skip.USER
        and icon_button("include", "Include", "editing.include", _address(row)),
    ]
