"""A job's words by how much help there is for them, for a quote."""

from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from tabloc.memory.paragraphs import source_sentences
from tabloc.model.runs import Runs, runs_hash, split_gap
from tabloc.model.states import State
from tabloc.pace import breathe, pages
from tabloc.project.editing.rows import Row, rows_at
from tabloc.project.exporting.wordcount import size_of
from tabloc.project.memory import opened_memory
from tabloc.project.project import Project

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
                for row in rows_at(project, locale, some):
                    for sentence in () if row.state is State.INHERITED else _segments(row):
                        identity = source_locale, runs_hash(sentence)
                        if row.state in _BY_PERSON:
                            band = Band.DONE
                        elif identity in seen:
                            band = Band.REPEAT
                        else:
                            seen.add(identity)
                            score = await memory.best_score(
                                sentence, source_locale, locale, floor=50, row=row.id
                            )
                            band = next((b for b, at in _FLOORS.items() if score >= at), Band.NEW)
                        _add(result.bands[band], row, sentence, source_locale)
                    await breathe()
            result.counted += len(some)
            yield result


def _segments(row: Row) -> Sequence[Runs]:
    """Without the space after a sentence, which says nothing about whether it is a repeat."""
    return [split_gap(runs)[0] for runs in source_sentences(row)]


def _add(amount: Amount, row: Row, sentence: Runs, locale: str) -> None:
    size = size_of(sentence, locale)
    amount.segments += 1
    amount.words += size.words
    amount.characters += size.characters
    amount.drafted_words += size.words * (row.state in _WITH_DRAFT)
