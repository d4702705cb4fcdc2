"""Counting a project's sentences. `memory/paragraphs.py` says what they are."""

from collections.abc import Iterable
from itertools import chain

from tabloc.memory.paragraphs import SentencePair, cut, sentence_pairs_of
from tabloc.model.runs import load_runs
from tabloc.model.states import State
from tabloc.pace import breathe, tired
from tabloc.project.editing.rows import rows_at
from tabloc.project.project import Project
from tabloc.store import grid


async def count_sentences(project: Project, locale: str, file: int | None) -> tuple[int, int]:
    """How many sentences of prose are confirmed, and how many there are."""
    async with project.reading():
        sizes: dict[str, int] = project.database.cache.setdefault(SentencePair, {})
        confirmed = total = 0
        begun = []
        for row, source, state, is_cut in grid.prose_rows(project.database, locale, file):
            if source not in sizes:
                sizes[source] = len(cut(load_runs(source)))
                if tired():
                    await breathe()
            total += sizes[source]
            if state == State.CONFIRMED:
                confirmed += sizes[source]
            elif is_cut:
                begun.append(row)
        pairs: Iterable[SentencePair] = chain(
            *map(sentence_pairs_of, rows_at(project, locale, begun))
        )
        return confirmed + sum(pair.confirmed for pair in pairs), total
