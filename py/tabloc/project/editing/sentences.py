"""Counting a project's sentences. `memory/paragraphs.py` says what they are."""

from tabloc.memory.paragraphs import SentencePair, cut, sentence_pairs_of, source_sentences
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
        for row, source, state, cuts in grid.prose_rows(project.database, locale, file):
            if cuts is not None and state != State.CONFIRMED:
                begun.append(row)
                continue
            if source not in sizes:
                sizes[source] = len(cut(load_runs(source)))
                if tired():
                    await breathe()
            total += cuts or sizes[source]
            if state == State.CONFIRMED:
                confirmed += cuts or sizes[source]
        for each in rows_at(project, locale, begun):
            pairs = sentence_pairs_of(each)
            confirmed += sum(pair.confirmed for pair in pairs)
            total += len(pairs or source_sentences(each))
        return confirmed, total
