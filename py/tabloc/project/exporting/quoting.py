"""A job's words by how much help there is for them, for a quote."""

from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from tabloc.memory.exact import Recycler
from tabloc.memory.paragraphs import (
    ParagraphPair,
    is_unfinished,
    sentence_pairs_of,
    source_sentences,
)
from tabloc.memory.standing import former_segments, standing_sentences
from tabloc.model.runs import Runs, runs_hash, split_gap
from tabloc.model.states import State
from tabloc.model.targets import Maker, Status
from tabloc.pace import breathe, pages
from tabloc.project.editing.rows import Row, rows_at
from tabloc.project.exporting.wordcount import size_of
from tabloc.project.guidance import glossary_of
from tabloc.project.memory import opened_memory
from tabloc.project.project import Project

_NO_WORK = (State.INHERITED, State.LOCKED)
_ROWS_AT_ONCE = 100
_BY_PERSON = (State.HUMAN, State.CONFIRMED)
_WITH_DRAFT = (State.MACHINE, State.MEMORY, State.REVIEW, State.DRAFT, State.PARTIAL)


class Band(StrEnum):
    DONE = "Done by a person"
    REPEAT = "Repeats"
    EXACT = "100%"
    FROM_95 = "95–99%"
    FROM_85 = "85–94%"
    FROM_75 = "75–84%"
    FROM_50 = "50–74%"
    NEW = "No match"


_FLOORS = {Band.EXACT: 100, Band.FROM_95: 95, Band.FROM_85: 85, Band.FROM_75: 75, Band.FROM_50: 50}


@dataclass(slots=True)
class Amount:
    segments: int = 0
    words: float = 0.0
    characters: int = 0
    drafted_words: float = 0.0
    """Those that already have a machine's text or a draft to start from."""


@dataclass(slots=True)
class Quote:
    rows: int
    counted: int = 0
    bands: dict[Band, Amount] = field(default_factory=lambda: {band: Amount() for band in Band})


async def quote(project: Project, locale: str, file: int | None = None) -> AsyncIterator[Quote]:
    """Yields the growing count, and holds nothing in between, so the caller may stop anywhere."""
    async with project.reading():
        sources = [
            (source.locale, project.blocks.translatable_rows(source.id))
            for source in project.files.sources()
            if source.takes(locale) and file in (None, source.id)
        ]
    result = Quote(sum(len(ids) for _, ids in sources))
    seen: set[tuple[str, str]] = set()
    yield result
    for source_locale, ids in sources:
        for some in pages(ids, _ROWS_AT_ONCE):
            async with opened_memory(project) as memory:
                rows = [r for r in rows_at(project, locale, some) if r.state not in _NO_WORK]
                recycler = Recycler(memory.collections, glossary_of(project))
                filled = await _from_memory(recycler, rows, source_locale, locale)
                for row in rows:
                    sentences = _segments(row)
                    counts = zip(sentences, _by_person(project, row), filled[row.id], strict=True)
                    for sentence, is_done, score in counts:
                        identity = source_locale, runs_hash(sentence)
                        if is_done:
                            band = Band.DONE
                        elif identity in seen:
                            band = Band.REPEAT
                        else:
                            seen.add(identity)
                            # An equal source that a run would not fill is a near match.
                            score = score or min(
                                99,
                                await memory.best_score(
                                    sentence, source_locale, locale, floor=50, row=row.id
                                ),
                            )
                            band = next((b for b, at in _FLOORS.items() if score >= at), Band.NEW)
                        _add(result.bands[band], row, sentence, source_locale)
                    await breathe()
            result.counted += len(some)
            yield result


async def _from_memory(
    recycler: Recycler, rows: Sequence[Row], source_locale: str, locale: str
) -> dict[int, list[int]]:
    """By row, the percentage of the match that a run would fill each sentence from, or 0."""
    open_rows = (row for row in rows if row.state is not State.CONFIRMED)
    asked = {row.id: ParagraphPair(row.block, locale, None, row.sentences) for row in open_rows}
    found = await recycler.completed(dict.fromkeys(asked.values(), ()), source_locale, locale)
    scores = {}
    for row in rows:
        size = len(source_sentences(row))
        matches = [pair.match for pair in found.get(asked[row.id], ())] if row.id in asked else []
        scores[row.id] = matches if len(matches) == size else (matches or [0]) * size
    return scores


def _by_person(project: Project, row: Row) -> list[bool]:
    size, target = len(source_sentences(row)), row.target
    if not (target and target.by_person) or row.state is State.COPIED:
        return [False] * size
    if target.source != row.block.hash:
        old_source = project.past_source_of(row.block, target.source)
        pairs = standing_sentences(row, former_segments(row, old_source))
    elif not (pairs := sentence_pairs_of(row)):
        return [row.state in _BY_PERSON and not target.has_unread_text] * size
    is_in_doubt = target.status is Status.DRAFT and not is_unfinished(row)
    return [pair.maker is Maker.PERSON and (pair.confirmed or not is_in_doubt) for pair in pairs]


def _segments(row: Row) -> Sequence[Runs]:
    """Without the space after a sentence, which says nothing about whether it is a repeat."""
    return [split_gap(runs)[0] for runs in source_sentences(row)]


def _add(amount: Amount, row: Row, sentence: Runs, locale: str) -> None:
    size = size_of(sentence, locale)
    amount.segments += 1
    amount.words += size.words
    amount.characters += size.characters
    amount.drafted_words += size.words * (row.state in _WITH_DRAFT)
