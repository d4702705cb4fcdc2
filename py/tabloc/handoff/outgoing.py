"""A row as the segments that a hand-off sends, whatever kind of file they go in."""

from collections.abc import Sequence
from typing import NamedTuple

from tabloc.handoff.units import (
    FlatForms,
    SentSentence,
    SentUnit,
    UnitStage,
    key_stamp,
    least,
    short_stamp,
    source_stamp,
)
from tabloc.inline.wire import Masked
from tabloc.memory.paragraphs import SentencePair, sentence_pairs_of, source_sentences
from tabloc.model.comments import Comment
from tabloc.model.runs import split_gap
from tabloc.model.states import State
from tabloc.model.targets import Maker
from tabloc.project.editing.rows import Row
from tabloc.store.files import FileRecord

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


class OutgoingSegment(NamedTuple):
    """A text, one of its plural forms, or one of its sentences."""

    source: str
    target: str
    masked: Masked
    stage: UnitStage
    maker: Maker | None
    label: str = ""
    remarks: tuple[str, ...] = ()
    gaps: tuple[str, str] = ("", "")
    """The white space after a sentence's source and target."""

    @property
    def sent(self) -> SentSentence:
        return SentSentence(self.stage, short_stamp(self.target))


class OutgoingText(NamedTuple):
    row: Row
    number: int
    sent: SentUnit
    segments: list[OutgoingSegment]
    is_by_sentence: bool
    comments: Sequence[Comment]


class OutgoingFile(NamedTuple):
    record: FileRecord
    texts: list[OutgoingText]


def as_handed_off(row: Row) -> Row:
    """Without pseudo text, or a machine's that is wholly out of date."""
    if row.state in _STAGES or any(p.target and not p.stale for p in _pairs_if_stale(row)):
        return row
    return row._replace(target=None)


def _pairs_if_stale(row: Row) -> list[SentencePair]:
    is_stale = row.target and row.target.source != row.block.hash
    return sentence_pairs_of(row) if is_stale else []


def outgoing(row: Row, number: int, comments: Sequence[Comment]) -> OutgoingText:
    row = as_handed_off(row)
    forms = FlatForms(row.block, row.locale, row.target.runs if row.target else ())
    pairs = sentence_pairs_of(row)
    segments = _sentences(row, forms, pairs) if pairs else _forms(row, forms)
    stage = least(segment.stage for segment in segments)
    sent = SentUnit(row.locale, key_stamp(row.block), source_stamp(row.block), stage, forms.stamp)
    return OutgoingText(row, number, sent, segments, bool(pairs), comments)


def _outdated(is_stale: object) -> tuple[str, ...]:
    return ("The source has changed since this was translated.",) if is_stale else ()


def _forms(row: Row, forms: FlatForms) -> list[OutgoingSegment]:
    target, stage = row.target, _STAGES.get(row.state, UnitStage.NEW)
    maker = target and target.origin.maker
    if target and target.by_person and target.has_unread_text:
        stage, maker = UnitStage.REVIEW, Maker.MACHINE
    segments = []
    for segment, source, text in zip(forms.segments, forms.sources, forms.targets, strict=True):
        label = segment.label
        remarks = (
            label if label != segment.plural.partition(":")[0] else "",
            segment.plural and f"Plural form {segment.plural}",
            *_outdated(target and target.source != row.block.hash),
        )
        said = tuple(filter(None, remarks))
        segments.append(OutgoingSegment(source.text, text, source, stage, maker, label, said))
    return segments


def _sentences(row: Row, forms: FlatForms, pairs: list[SentencePair]) -> list[OutgoingSegment]:
    target = row.target
    # A paragraph is a draft while a sentence is missing, which says nothing of the others.
    is_draft = row.state in (State.DRAFT, State.COPIED) and all(pair.target for pair in pairs)
    is_flagged = is_draft or bool(target and target.review)

    def stage(pair: SentencePair) -> UnitStage:
        if not pair.target:
            return UnitStage.NEW
        if is_flagged or pair.unread or pair.stale:
            return UnitStage.REVIEW
        return UnitStage.SIGNED_OFF if pair.confirmed else UnitStage.TRANSLATED

    return [
        OutgoingSegment(
            *flat,
            forms.sources[0],
            stage(pair),
            pair.maker,
            remarks=_outdated(pair.stale),
            gaps=(split_gap(source)[1] * (n < len(pairs)), pair.gap),
        )
        for n, (pair, flat, source) in enumerate(
            zip(pairs, forms.sentences(pairs), source_sentences(row), strict=True), 1
        )
    ]
