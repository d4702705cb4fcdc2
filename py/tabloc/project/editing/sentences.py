"""A paragraph as the sentences that it is edited, confirmed and counted in.

The target stays one text. An overlay remembers where a person cut it, which a sentence that is
still empty or became two would otherwise lose, and which sentences they edited or confirmed.
"""

import json
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

from tabloc.inline.sentences import sentences
from tabloc.inline.tags import balanced
from tabloc.model.locales import sentence_gap
from tabloc.model.runs import (
    Choice,
    Code,
    Runs,
    joined,
    load_runs,
    plain_text,
    runs_from_json,
    runs_hash,
    runs_to_json,
    split_gap,
)
from tabloc.model.states import State
from tabloc.pace import breathe, tired
from tabloc.project.editing.rows import Row, rows_at
from tabloc.project.project import Project
from tabloc.store import grid

_SHORT = 20
_MOST_DISPROPORTION = 2.0


class SentencePair(NamedTuple):
    source: Runs
    target: Runs
    gap: str = ""
    """The white space after the target, unless it is the last."""
    confirmed: bool = False
    unread: bool = False
    """A machine's text that nobody has edited or confirmed."""

    def as_confirmed(self) -> "SentencePair":
        return self._replace(confirmed=True, unread=False)

    @property
    def stamp(self) -> str:
        """A confirmation lasts as long as both texts do."""
        return runs_hash((*self.source, "\n", *self.target))


@lru_cache(maxsize=512)
def _cut(runs: Runs) -> tuple[Runs, ...]:
    return (runs,) if any(isinstance(run, Choice) for run in runs) else tuple(sentences(runs))


def source_sentences(row: Row) -> Sequence[Runs]:
    """A single one, unless the row is prose."""
    return _cut(row.block.source) if row.block.kind not in grid.NOT_PROSE else (row.block.source,)


def _stored(row: Row) -> dict[str, Any]:
    stored: dict[str, Any] = json.loads(row.sentences or "{}")
    return stored


def is_joined(row: Row) -> bool:
    """Whether a person chose to edit it as one text."""
    return bool(_stored(row).get("joined"))


def sentence_pairs_of(row: Row) -> list[SentencePair]:
    """Empty if the row is edited whole: it is one sentence, is joined, or does not line up."""
    sources = source_sentences(row)
    if len(sources) < 2 or is_joined(row):
        return []
    stored, runs = _stored(row), row.target.runs if row.target else ()
    texts = _as_last_cut(row, runs) if runs else [()] * len(sources)
    if not (texts := texts or lined_up(sources, runs)):
        return []
    confirmed = set(stored.get("confirmed", ()))
    read = confirmed.union(stored.get("edited", ()))
    has_unread = row.target is not None and row.target.has_unread_text
    return [
        pair._replace(
            confirmed=row.state is State.CONFIRMED or pair.stamp in confirmed,
            unread=has_unread and bool(pair.target) and pair.stamp not in read,
        )
        for pair in paired(sources, texts, row.locale)
    ]


def _as_last_cut(row: Row, runs: Runs) -> list[Runs]:
    stored = _stored(row)
    texts = [runs_from_json(text) for text in stored.get("texts", ())]
    if len(texts) != len(source_sentences(row)) or stored.get("source") != row.block.hash:
        return []
    if balanced(chain(*texts)) == runs:
        return texts
    # A fix or a replacement changed some words. The sentences that were empty still are.
    if all(texts) or len(_cut(runs)) != sum(map(bool, texts)):
        return []
    remaining = iter(_cut(runs))
    return [text and next(remaining) for text in texts]


def lined_up(sources: Sequence[Runs], target: Runs) -> list[Runs]:
    """The target's sentence for each of these, or nothing if that is in doubt."""
    texts = _cut(target)
    if len(texts) != len(sources):
        return []
    # Equal numbers can hide one sentence that was split and two that were merged.
    old, new = ([len(plain_text(runs)) for runs in side] for side in (sources, texts))
    scale = (sum(old) or 1) / (sum(new) or 1)
    ratios = ((a + _SHORT) / (b * scale + _SHORT) for a, b in zip(old, new, strict=True))
    is_even = all(max(ratio, 1 / ratio) <= _MOST_DISPROPORTION for ratio in ratios)
    return list(texts) if is_even else []


def paired(sources: Sequence[Runs], texts: Sequence[Runs], locale: str) -> list[SentencePair]:
    """A text that ends in no white space gets what its language puts between sentences."""
    pairs = []
    for source, text in zip(sources[:-1], texts[:-1], strict=True):
        (source, source_gap), (text, gap) = split_gap(source), split_gap(text)
        usual = source_gap if "\n" in source_gap else sentence_gap(locale)
        pairs.append(SentencePair(source, text, gap or ("" if _ends_in_space(text) else usual)))
    return [*pairs, SentencePair(sources[-1], texts[-1])]


def _ends_in_space(runs: Runs) -> bool:
    """It may stand inside the tags that close the sentence."""
    inner = [run for run in runs if not (isinstance(run, Code) and run.role == "close")]
    return bool(inner) and isinstance(inner[-1], str) and inner[-1][-1].isspace()


def _spaced(pairs: Sequence[SentencePair]) -> list[Runs]:
    last = max((index for index, pair in enumerate(pairs) if pair.target), default=0)
    return [
        joined((*pair.target, pair.gap)) if pair.target and index < last else pair.target
        for index, pair in enumerate(pairs)
    ]


def assembled(pairs: Sequence[SentencePair]) -> Runs:
    return balanced(chain(*_spaced(pairs)))


def overlay_of(row: Row, pairs: Sequence[SentencePair]) -> dict[str, object]:
    overlay: dict[str, object] = {"confirmed": [pair.stamp for pair in pairs if pair.confirmed]}
    if any(pair.unread for pair in pairs):
        overlay["edited"] = [pair.stamp for pair in pairs if not (pair.unread or pair.confirmed)]
    if (texts := _spaced(pairs)) != lined_up(source_sentences(row), assembled(pairs)):
        overlay |= {"source": row.block.hash, "texts": list(map(runs_to_json, texts))}
    return overlay


def is_unfinished(row: Row) -> bool:
    """Whether some sentences have a translation and others none."""
    return row.target is not None and not all(pair.target for pair in sentence_pairs_of(row))


async def count_sentences(project: Project, locale: str, file: int | None) -> tuple[int, int]:
    """How many sentences of prose are confirmed, and how many there are."""
    async with project.reading():
        sizes: dict[str, int] = project.database.cache.setdefault(SentencePair, {})
        confirmed = total = 0
        begun = []
        for row, source, state, is_cut in grid.prose_rows(project.database, locale, file):
            if source not in sizes:
                sizes[source] = len(_cut(load_runs(source)))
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
