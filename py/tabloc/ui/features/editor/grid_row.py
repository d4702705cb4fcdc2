"""The cells of one row of the grid."""

import json
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import chain, repeat
from typing import NamedTuple

import htpy as h
from markupsafe import Markup

from tabloc.checks.characters import visible
from tabloc.inline.segments import Segment, layout
from tabloc.memory.paragraphs import (
    SentencePair,
    is_joined,
    segments_of,
    sentence_pairs_of,
    source_sentences,
)
from tabloc.model.comments import Comment
from tabloc.model.figures import ReadAs, offers
from tabloc.model.locales import locale_name
from tabloc.model.runs import Code, Runs, plain_text, runs_to_json
from tabloc.model.states import State
from tabloc.model.targets import Review
from tabloc.project.editing.rows import RefusedAnswer, Row, can_be_cut, row_layout
from tabloc.project.editing.typed import with_source_roles
from tabloc.store.blocks import Skip
from tabloc.store.findings import OpenFinding
from tabloc.store.numbering import segment_label
from tabloc.ui.components import badge, button, icon_button
from tabloc.ui.components.runs import chips_for, direction_of, runs_view
from tabloc.ui.core.states import STATE_STYLES
from tabloc.ui.core.words import counted
from tabloc.ui.features.editor.row_marks import (
    comments_mark,
    findings_mark,
    match_mark,
    place_label,
    received_marks,
    speed_mark,
)

_REVIEWS = {
    Review.CONFLICT: "Edited both in the file and here. Above is the file's text; below, yours.",
    Review.ECHO: "The provider twice answered with the source text.",
    Review.PIECEWISE: "Translated in pieces, between its placeholders.",
    Review.LOSSY: "The model lacks a character that this text needs. Look for a gap.",
    Review.ADAPTED: "From the memory, with its numbers or tags adapted.",
    Review.REWORDED: "Part of the source changed, and was translated again. Below is your text.",
    Review.UNVERIFIED: "The lock was lost, so this may have been made for an older source.",
    Review.CONTEXT: "The note, terms or instructions changed after this was written.",
}
_SKIPS = {
    Skip.NOT_PROSE: "Holds nothing to translate.",
    Skip.FIGURE: "Needs no other spelling in this language.",
    Skip.PATTERN: "Matches an ignore pattern.",
}
_READINGS: dict[str, str] = {
    ReadAs.DAY_FIRST: "If the day is first: ",
    ReadAs.MONTH_FIRST: "If the month is first: ",
    ReadAs.DECIMAL: "If it is a quantity: ",
}
_NUMBER = Markup('<span class="row-number">{}</span>')
_NOT_TO_CONFIRM = (State.CONFIRMED, State.PSEUDO)


class RowContext(NamedTuple):
    project: str
    source_locale: str
    number: int
    opens_file: bool = False
    """The row above it in the list is of another file."""
    findings: tuple[OpenFinding, ...] = ()
    comments: tuple[Comment, ...] = ()
    best_matches: tuple[int, ...] = ()
    """For each untranslated segment, the score of the memory's best entry."""


def row_version(row: Row, context: RowContext) -> str:
    """Changes whenever `row_view` would."""
    block = row.block
    shown = block.hash, block.path, block.name, block.note, block.max_length, place_label(block)
    return str(hash((shown, tuple(block.properties.items()), row[2:], context)))


def row_view(row: Row, context: RowContext) -> h.Renderable:
    block = row.block
    key = place_label(block)
    pairs = sentence_pairs_of(row) if row.locale else []
    is_locked = row.state is State.LOCKED
    limit = block.max_length and f"At most {block.max_length} characters"
    notes = [h.p(".note", dir="auto")[note] for note in (block.note, limit) if note]
    return h.fragment[
        _shell("cell-key", "cell")[
            context.opens_file and h.span(".file-name")[h.bdi[block.path]],
            _NUMBER.format(context.number),
            key and _key_view(key),
        ],
        _source_cell(row, pairs, context)[
            _source(row, pairs, context), notes and _shell("below")[notes]
        ],
        _shell("cell-target", "cell")[
            row.locale
            and [
                _locked(row) if is_locked else _editor(row, pairs, context),
                _shell("below")[
                    not is_locked and _remarks(row, pairs, context), received_marks(row)
                ],
            ]
        ],
        _shell("cell-state", "cell")[
            _state_badge(row.state),
            speed_mark(row, context.findings),
            findings_mark(context.findings),
            comments_mark(context.comments),
            _shell("row-actions")[row.locale and not is_locked and _actions(row, pairs)],
        ],
    ]


# What all rows share is made once, because rendering them is most of the cost of scrolling.
@cache
def _shell(kind: str, role: str | None = None) -> h.Element:
    return h.div(class_=kind, role=role)


@cache
def _state_badge(state: State) -> Markup:
    style = STATE_STYLES[state]
    return Markup(badge(style.label, style.tone, style.meaning))


@cache
def _tool_template(symbol: str, label: str, action: str, key: str | None) -> Markup:
    return Markup(icon_button(symbol, label, action, data_key=key, data_args="{}"))


@lru_cache(maxsize=64)
def _key_view(key: str) -> Markup:
    return Markup('<span class="key" title="{0}">{0}</span>').format(key)


def _source_cell(row: Row, pairs: Sequence[SentencePair], context: RowContext) -> h.Element:
    """Sentences carry their own matches."""
    on_offer = max(context.best_matches, default=0)
    if row.locale and not pairs and (mark := match_mark(segments_of(row)[0], on_offer)):
        return h.div(".cell-source", mark, role="cell")
    return _shell("cell-source", "cell")


def _sentence_shells(pairs: Sequence[SentencePair], context: RowContext) -> Iterator[h.Element]:
    offers = chain(context.best_matches, repeat(0))
    commented = {comment.sentence for comment in context.comments if not comment.resolved}
    for index, (pair, on_offer) in enumerate(zip(pairs, offers, strict=False)):
        yield h.div(
            ".sentence",
            match_mark(pair, on_offer),
            data_number=segment_label(context.number, index),
            data_commented=index in commented,
        )


def _source(row: Row, pairs: Sequence[SentencePair], context: RowContext) -> h.Node:
    locale = context.source_locale
    if pairs:
        shells = zip(_sentence_shells(pairs, context), pairs, strict=True)
        return [shell[runs_view(pair.source, locale, row.block)] for shell, pair in shells]
    return [
        [
            segment.label and h.div(".form-label")[segment.label],
            runs_view(segment.runs, locale, row.block),
        ]
        for segment in layout(row.block.source, locale, row.block.source, row.block.syntax).segments
    ]


def _locked(row: Row) -> h.Node:
    return row.target and h.div(".locked-text")[runs_view(row.target.runs, row.locale, row.block)]


def _editor(row: Row, pairs: Sequence[SentencePair], context: RowContext) -> h.Element:
    if pairs:
        # Any sentence may take any of the paragraph's codes.
        codes = tuple(run for run in row.block.source if isinstance(run, Code))
        forms = [
            _form(row, Segment(pair.source, optional=codes), pair.target)
            | {"confirmed": pair.confirmed}
            for pair in pairs
        ]
    else:
        shape = row_layout(row)
        texts = shape.split(row.target.runs) if row.target else [()] * len(shape.segments)
        forms = [_form(row, *form) for form in zip(shape.segments, texts, strict=False)]
    return h.tl_editor(
        project=context.project,
        row=row.id,
        locale=row.locale,
        dir=direction_of(row.locale),
        label=f"{locale_name(row.locale)} text",
        limit=row.block.max_length,
        prose=can_be_cut(row),
        forms=json.dumps(forms, ensure_ascii=False),
        data_keep=True,
    )


def _form(row: Row, segment: Segment, text: Runs) -> dict[str, object]:
    samples = segment.plural.partition(": ")[2]
    return {
        "label": f"{segment.label}: {samples}" if samples and segment.label else segment.label,
        "runs": runs_to_json(with_source_roles(text, segment.runs)),
        "source": runs_to_json(segment.runs),
        "optional": runs_to_json(segment.optional),
        "chips": chips_for((*segment.runs, *segment.optional, *text), row.block),
    }


def _remarks(row: Row, pairs: Sequence[SentencePair], context: RowContext) -> h.Node:
    target = row.target
    if row.failure:
        return [h.p(".remark.danger")[row.failure], row.refused and _refused(row, row.refused)]
    if row.inherited:
        return _inherited(row, *row.inherited)
    if row.state is State.FIGURE:
        return _spellings(row, context)
    if target is None:
        return row.skip in _SKIPS and h.p(".note")[_SKIPS[row.skip]]
    if empty := sum(not pair.target for pair in pairs):
        return h.p(".note")[f"{counted(empty, 'sentence')} of {len(pairs)} left to translate."]
    errors = [finding.message for finding in context.findings if finding.severity == "error"]
    remarks = [h.p(".remark.danger")[message] for message in errors]
    if not pairs and len(source_sentences(row)) > 1 and not is_joined(row):
        remarks.append(h.p(".note")["Shown whole: its sentences do not line up with the source's."])
    if target.source != row.block.hash:
        remarks.append(h.p(".remark")["The source has changed. Confirm this once it fits."])
    if target.review:
        remarks.append(h.p(".remark")[_REVIEWS[target.review]])
    if target.alternative:
        remarks.append(_alternative(row, target.alternative))
    return remarks


def _spellings(row: Row, context: RowContext) -> h.Element:
    def choice(label: str, number: int | None) -> h.Node:
        return button(label, "figures.choose", _address(row) | {"offer": number}, kind="small")

    offered = enumerate(offers(row.block.source, context.source_locale, row.locale))
    return h.div(".spellings")[
        (
            choice(_READINGS.get(read_as or "", "Use ") + plain_text(runs).strip(), number)
            for number, (runs, read_as) in offered
            if read_as is not ReadAs.LABEL
        ),
        choice("Keep as it is", None),
    ]


def _refused(row: Row, answer: RefusedAnswer) -> h.Element:
    shown = visible(answer.text)
    return h.div(".alternative")[
        h.div(".form-label")["Refused answer"],
        h.p(".text", dir="auto")[shown],
        bool(answer.runs)
        and button("Accept it anyway", "editing.accept_answer", _address(row), kind="small"),
    ]


def _inherited(row: Row, base: str, runs: Runs) -> h.Element:
    return h.div(".note")[
        h.div(".form-label")[f"From {locale_name(base)}"],
        (
            [form.label and h.div(".form-label")[form.label], runs_view(form.runs, base, row.block)]
            for form in layout(runs, base, runs, row.block.syntax).segments
        ),
    ]


def _alternative(row: Row, other: Runs) -> h.Element:
    address = _address(row)
    return h.div(".alternative")[
        runs_view(other, row.locale, row.block),
        button("Keep the text above", "editing.confirm", address, kind="small"),
        button(
            "Use this instead", "editing.use_alternative", address, kind="small", data_key="other"
        ),
    ]


def _address(row: Row) -> dict[str, object]:
    return {"row": row.id, "locale": row.locale}


def _actions(row: Row, pairs: Sequence[SentencePair]) -> h.Node:
    address = json.dumps(_address(row))

    def tool(symbol: str, label: str, action: str, key: str | None = None) -> Markup:
        return _tool_template(symbol, label, action, key).format(address)

    is_persons = row.target is not None and row.target.by_person
    return [
        row.target is not None
        and row.state not in _NOT_TO_CONFIRM
        and tool("check", "Confirm", "editing.confirm"),
        row.skip is Skip.NO
        and not is_persons
        and tool("again", "Ask the provider", "bulk.translate_row", "provider"),
        bool(pairs) and tool("join", "Edit as one paragraph", "editing.join", "join"),
        is_joined(row) and tool("rows", "Edit by sentence", "editing.split", "join"),
        row.skip is Skip.NO and tool("exclude", "Exclude", "editing.exclude", "exclude"),
        row.skip is Skip.USER and tool("include", "Include", "editing.include", "exclude"),
    ]
