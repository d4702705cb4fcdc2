"""A person's edits: save, confirm, restore, clear and exclude. Each returns once durable."""

import json
from collections.abc import Sequence

from tabloc.errors import TablocError
from tabloc.inline.liberties import breakages
from tabloc.inline.prose import has_text
from tabloc.inline.tags import balanced
from tabloc.inline.validate import Problem
from tabloc.memory import paragraphs
from tabloc.memory.paragraphs import SentencePair
from tabloc.memory.standing import with_source_for_gaps
from tabloc.model.blocks import Block, Change, RemoveTarget, SetTarget
from tabloc.model.runs import Code, Runs
from tabloc.model.targets import FROM_EDITOR, UNREAD, Maker, Origin, Review, Status, Target
from tabloc.project.editing.rows import Row, row_layout
from tabloc.project.editing.typed import with_typed_codes
from tabloc.project.editing.undo import SentenceChange, change_rows
from tabloc.project.guidance import context_of
from tabloc.project.importing.sources import skip_rule
from tabloc.project.project import Project
from tabloc.project.quality.checking import is_broken
from tabloc.project.quality.supplied import supplied_values
from tabloc.store.blocks import Skip

_CHANGED_MEANWHILE = "This text changed while you were editing it. Open it again."


def _person(project: Project, row: Row) -> Origin:
    return Origin(Maker.PERSON, FROM_EDITOR, context_of(project, row.block, row.locale))


def _set(project: Project, row: Row, runs: Runs, status: Status) -> SetTarget:
    if is_broken(project, row.block, row.locale, runs):
        status = Status.DRAFT
    return SetTarget(row.locale, Target(runs, _person(project, row), row.block.hash, status))


def persons_edit(project: Project, row: Row, runs: Runs, *, confirm: bool = False) -> SetTarget:
    """A broken text is kept as a draft, which is never exported. So is an unfinished paragraph."""
    if paragraphs.is_unfinished(row) and not paragraphs.lined_up(
        paragraphs.source_sentences(row), runs
    ):
        return _set(project, row, runs, Status.DRAFT)
    return _set(project, row, runs, Status.CONFIRMED if confirm else Status.TRANSLATED)


def keeping_flags(row: Row, change: SetTarget) -> SetTarget:
    """For a change that reviews only a part: what was stale, flagged or unread still is."""
    if row.target is None:
        return change
    old, new = row.target, change.target
    status = Status.DRAFT if old.status is Status.DRAFT else new.status
    kept = new._replace(
        source=old.source,
        status=status,
        config=UNREAD if old.has_unread_text else "",
        review=old.review,
        alternative=old.alternative,
    )
    return SetTarget(row.locale, kept)


def _is_filled(text: Runs) -> bool:
    return has_text(text) or any(isinstance(run, Code) for run in text)


async def save_edit(
    project: Project,
    locale: str,
    row_id: int,
    texts: Sequence[Runs],
    *,
    confirm: bool = False,
    sentence: int | None = None,
) -> list[Problem]:
    """Save a text for each segment of `row_layout`, or for each sentence of a paragraph.

    `sentence` limits `confirm` to that one. With all the texts empty, the target goes.
    """
    found: list[Problem] = []

    def change(row: Row) -> Change | SentenceChange:
        is_by_sentence = 1 < len(texts) == len(paragraphs.source_sentences(row))
        if not is_by_sentence and len(texts) != len(row_layout(row).segments):
            raise TablocError(_CHANGED_MEANWHILE)
        if not any(map(_is_filled, texts)):
            return RemoveTarget(locale, _person(project, row))
        if is_by_sentence:
            pairs = _typed_sentences(row, texts)
            runs = paragraphs.assembled(pairs)
        else:
            forms = row_layout(row)
            typed = zip(texts, forms.segments, strict=True)
            runs = forms.assemble(
                [balanced(with_typed_codes(t, s.runs, row.block)) for t, s in typed]
            )
        found.extend(breakages(row.block, runs, locale, supplied_values(project)))
        if not is_by_sentence:
            return _set(project, row, runs, Status.CONFIRMED if confirm else Status.TRANSLATED)
        chosen = range(len(pairs)) if sentence is None else [sentence]
        return by_sentence(project, row, pairs, runs, chosen if confirm else ())

    if not await change_rows(project, locale, [row_id], change):
        raise TablocError("This text is no longer in the project.")
    return found


def _typed_sentences(row: Row, texts: Sequence[Runs]) -> list[SentencePair]:
    sources = paragraphs.source_sentences(row)
    typed = [
        with_typed_codes(text, source, row.block) if _is_filled(text) else ()
        for text, source in zip(texts, sources, strict=True)
    ]
    pairs = paragraphs.paired(sources, typed, row.locale)
    return [
        old if old.target == new.target else new._replace(gap=old.gap)
        for old, new in zip(paragraphs.sentence_pairs_of(row) or pairs, pairs, strict=True)
    ]


def by_sentence(
    project: Project, row: Row, pairs: list[SentencePair], runs: Runs, to_confirm: Sequence[int]
) -> SentenceChange:
    # A tag may have moved to another sentence, which is fine if the whole is.
    is_sound = not is_broken(project, row.block, row.locale, runs)
    pairs = [
        pair.as_confirmed()
        if index in to_confirm
        and pair.target
        and (is_sound or not breakages(Block("", pair.source), balanced(pair.target), row.locale))
        else pair
        for index, pair in enumerate(pairs)
    ]
    if not all(pair.target for pair in pairs):
        status = Status.DRAFT
    else:
        status = Status.CONFIRMED if all(p.confirmed for p in pairs) else Status.TRANSLATED
    change = _set(project, row, runs, status)
    # An edit completes a draft, but one sentence says nothing of a change to another's source.
    target = change.target
    if status is not Status.CONFIRMED and row.target:
        kept = keeping_flags(row, change).target
        target = kept if runs == row.target.runs else kept._replace(status=target.status)
    review = None if target.review is Review.ADAPTED else target.review
    target = target._replace(
        config=UNREAD * any(pair.unread for pair in pairs),
        review=review or (Review.ADAPTED if any(pair.adapted for pair in pairs) else None),
    )
    return SentenceChange(SetTarget(row.locale, target), paragraphs.overlay_of(row, pairs))


def confirmed_as(
    project: Project, row: Row, pairs: list[SentencePair]
) -> Change | SentenceChange | None:
    """For sentences that were confirmed elsewhere. None if they would break the text."""
    if is_broken(project, row.block, row.locale, with_source_for_gaps(pairs)):
        return None
    runs = paragraphs.assembled(pairs)
    if len(pairs) == 1:
        return _set(project, row, runs, Status.CONFIRMED)
    return by_sentence(project, row, pairs, runs, ())


async def confirm_sentence(project: Project, locale: str, row_id: int, index: int) -> bool:
    """The paragraph becomes a person's, and is confirmed once all of its sentences are."""

    def change(row: Row) -> SentenceChange | None:
        pairs = paragraphs.sentence_pairs_of(row)
        if not (row.target and index < len(pairs)) or row.target.origin.maker is Maker.PSEUDO:
            return None
        return by_sentence(project, row, pairs, row.target.runs, [index])

    return bool(await change_rows(project, locale, [row_id], change))


async def set_joined(project: Project, locale: str, row_id: int, *, joined: bool) -> None:
    """Edit a paragraph as one text, as merging or reordering its sentences needs."""

    def change(row: Row) -> SentenceChange:
        cuts = paragraphs.cuts_kept(row)
        if not (joined or paragraphs.sentence_pairs_of(row._replace(sentences=json.dumps(cuts)))):
            raise TablocError("The translation's sentences do not line up with the source's.")
        return SentenceChange(None, cuts | {"joined": True} if joined else cuts)

    await change_rows(project, locale, [row_id], change)


async def confirm_rows(project: Project, locale: str, ids: Sequence[int]) -> int:
    """Make each valid, real, whole target a person's, against the source as it is now."""

    def change(row: Row) -> Change | SentenceChange | None:
        if row.target is None or row.target.origin.maker is Maker.PSEUDO:
            return None
        pairs = [pair.as_confirmed() for pair in paragraphs.sentence_pairs_of(row)]
        confirmed = _set(project, row, row.target.runs, Status.CONFIRMED)
        if confirmed.target.status is Status.DRAFT or not all(pair.target for pair in pairs):
            return None
        return SentenceChange(confirmed, paragraphs.overlay_of(row, pairs)) if pairs else confirmed

    return await change_rows(project, locale, ids, change)


async def restore(project: Project, locale: str, row_id: int, number: int) -> None:
    """Bring back the text of an entry in the row's history, as a person's."""

    def change(row: Row) -> Change | None:
        entries = project.store.history(row.id, locale)
        old = next((entry.target for entry in entries if entry.number == number), None)
        if old is None or old.origin.maker is Maker.PSEUDO:
            return None
        status = Status.DRAFT if old.status is Status.DRAFT else Status.TRANSLATED
        restored = _set(project, row, old.runs, status).target
        return SetTarget(locale, restored._replace(source=old.source))

    if not await change_rows(project, locale, [row_id], change):
        raise TablocError("That version cannot be restored.")


async def clear_rows(project: Project, locale: str, ids: Sequence[int]) -> int:
    """Remove targets, so that the next run translates them. Their history keeps them."""
    return await change_rows(
        project, locale, ids, lambda row: row.target and RemoveTarget(locale, _person(project, row))
    )


async def set_excluded(project: Project, ids: Sequence[int], *, excluded: bool) -> None:
    """Keep texts from being sent, in every language."""
    async with project.writing():
        rule = skip_rule(project.settings.ignore)
        project.blocks.set_skips(
            (Skip.USER if excluded else rule(block), row)
            for row, skip, block in project.blocks.at_rows(ids)
            if skip is not Skip.LOCKED
        )
