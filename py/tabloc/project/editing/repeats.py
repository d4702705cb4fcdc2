"""Filling the repeats of a confirmed text, and of a paragraph's confirmed sentences."""

import re
from collections.abc import Iterator

from tabloc.memory.fitting import fitted
from tabloc.memory.paragraphs import SentencePair, segments_of, source_sentences
from tabloc.memory.shapes import shape, trimmed
from tabloc.memory.standing import former_segments, standing_sentences
from tabloc.model.blocks import Change
from tabloc.model.states import State
from tabloc.model.targets import Maker, Status
from tabloc.pace import breathe, pages
from tabloc.project.editing.edits import confirmed_as, persons_edit
from tabloc.project.editing.rows import Row, rows_at
from tabloc.project.editing.undo import SentenceChange, change_rows
from tabloc.project.project import Project
from tabloc.store import grid
from tabloc.store.blocks import Skip

_STORED_AS_IT_IS = re.compile(r'[^"\\\x00-\x1f]+')


class _Repeats:
    """Those of one row. A person's own wording is left alone, and so is an excluded text."""

    def __init__(self, project: Project, model: Row) -> None:
        self._project = project
        self._model = model
        is_prose = model.block.kind not in grid.NOT_PROSE
        confirmed = [pair for pair in segments_of(model) if is_prose and pair.confirmed]
        self._sentences = {shape(trimmed(pair.source)): pair for pair in confirmed}

    def candidates(self) -> list[int]:
        database, row = self._project.database, self._model.id
        same = grid.repeats_of(database, row) if self._model.state is State.CONFIRMED else []
        if clues := list(self._clues()):
            same += grid.prose_holding(database, row, clues)
        return list(dict.fromkeys(same))

    def _clues(self) -> Iterator[str]:
        for pair in self._sentences.values():
            texts = (run for run in pair.source if isinstance(run, str))
            if stretches := [s.strip() for text in texts for s in _STORED_AS_IT_IS.findall(text)]:
                yield max(stretches, key=len)

    def change(self, row: Row) -> Change | SentenceChange | None:
        model = self._model
        if row.skip is not Skip.NO or row.block.is_locked(row.locale):
            return None
        is_free = row.target is None or not row.target.by_person or row.state is State.COPIED
        if is_free and row.block.hash == model.block.hash and model.state is State.CONFIRMED:
            assert model.target
            whole = persons_edit(self._project, row, model.target.runs, confirm=True)
            return whole if whole.target.status is Status.CONFIRMED else None
        if row.block.kind in grid.NOT_PROSE or not self._sentences:
            return None
        before = self._standing(row)
        pairs = [self._filled(pair) for pair in before]
        if pairs == before:
            return None
        return confirmed_as(self._project, row._replace(target=None) if is_free else row, pairs)

    def _standing(self, row: Row) -> list[SentencePair]:
        """Empty where a sentence could not be put in without losing a text."""
        target = row.target
        if target is None or target.origin.maker is Maker.PSEUDO or row.state is State.COPIED:
            return segments_of(row._replace(target=None))
        if target.source == row.block.hash:
            pairs = segments_of(row)
            return pairs if len(pairs) == len(source_sentences(row)) else []
        if target.by_person:
            return []
        old_source = self._project.past_source_of(row.block, target.source)
        return standing_sentences(row, former_segments(row, old_source))

    def _filled(self, pair: SentencePair) -> SentencePair:
        source = trimmed(pair.source)
        if pair.maker is Maker.PERSON or not (model := self._sentences.get(shape(source))):
            return pair
        runs, whole = fitted(trimmed(model.source), trimmed(model.target), source)
        return SentencePair(pair.source, runs, pair.gap, confirmed=True) if whole else pair


async def repeats_to_fill(project: Project, locale: str, row_id: int) -> list[int]:
    """The rows that repeat what is confirmed in this one, where no person has translated that."""
    found = []
    async with project.reading():
        for model in rows_at(project, locale, [row_id]):
            repeats = _Repeats(project, model)
            for page in pages(repeats.candidates(), 100):
                found += [row.id for row in rows_at(project, locale, page) if repeats.change(row)]
                await breathe()
    return found


async def fill_repeats(project: Project, locale: str, row_id: int) -> int:
    """As one step to undo."""
    async with project.reading():
        if not (models := rows_at(project, locale, [row_id])):
            return 0
        repeats = _Repeats(project, models[0])
        ids = repeats.candidates()
    return await change_rows(project, locale, ids, repeats.change)
