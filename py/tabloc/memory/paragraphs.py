"""A paragraph as the sentences that it is edited, confirmed and counted in.

The target stays one text. An overlay remembers where a person cut it, which a sentence that is
still empty or became two would otherwise lose, which sentences they edited or confirmed,
and which came from the memory.
"""

import json
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple, Protocol

from tabloc.inline.sentences import sentences
from tabloc.inline.tags import balanced
from tabloc.memory.cuts import Cuts, cuts_of, recut
from tabloc.memory.first_cuts import first_cuts
from tabloc.model.blocks import Block
from tabloc.model.locales import sentence_gap
from tabloc.model.runs import (
    Choice,
    Code,
    Runs,
    joined,
    plain_text,
    runs_from_json,
    runs_hash,
    runs_to_json,
    split_gap,
)
from tabloc.model.states import State, verdict
from tabloc.model.targets import Maker, Target
from tabloc.store import grid

_SHORT = 20
_MOST_DISPROPORTION = 2.0


class Translated(Protocol):
    """A block in one language: a `ParagraphPair`, or a row of the grid."""

    @property
    def block(self) -> Block: ...
    @property
    def locale(self) -> str: ...
    @property
    def target(self) -> Target | None: ...
    @property
    def sentences(self) -> str: ...


class ParagraphPair(NamedTuple):
    block: Block
    locale: str
    target: Target | None = None
    sentences: str = ""
    """The overlay, as JSON."""


class SentencePair(NamedTuple):
    source: Runs
    target: Runs
    gap: str = ""
    """The white space after the target, unless it is the last."""
    confirmed: bool = False
    unread: bool = False
    """A machine's text that nobody has edited or confirmed."""
    match: int = 0
    """The percentage of the memory's entry that filled it, or 0 if none did."""
    stale: bool = False
    """The paragraph's source has changed, and nothing says that this sentence still fits."""

    def as_confirmed(self) -> "SentencePair":
        return self._replace(confirmed=True, unread=False, stale=False)

    @property
    def maker(self) -> Maker | None:
        if not self.target:
            return None
        return (Maker.MEMORY if self.match else Maker.MACHINE) if self.unread else Maker.PERSON

    @property
    def adapted(self) -> bool:
        """The memory's text was given other numbers or tags, and nobody has looked at it."""
        return self.unread and 0 < self.match < 100

    @property
    def stamp(self) -> str:
        """A confirmation lasts as long as both texts do."""
        return runs_hash((*self.source, "\n", *self.target))


@lru_cache(maxsize=512)
def cut(runs: Runs) -> tuple[Runs, ...]:
    return (runs,) if any(isinstance(run, Choice) for run in runs) else tuple(sentences(runs))


def source_sentences(row: Translated) -> Sequence[Runs]:
    """As they were when it was last worked on. A single one, unless the row is prose."""
    if row.block.kind in grid.NOT_PROSE:
        return (row.block.source,)
    return recut(cut(row.block.source), _stored(row).get("cuts", ()))


def has_own_cuts(row: Translated) -> bool:
    """Whether its sentences are not those that the splitter would make."""
    if not row.sentences or row.block.kind in grid.NOT_PROSE:
        return False
    return tuple(source_sentences(row)) != cut(row.block.source)


def _stored(row: Translated) -> dict[str, Any]:
    stored: dict[str, Any] = json.loads(row.sentences or "{}")
    if "confirmed" in stored and "current" not in stored:
        stored["cuts"] = first_cuts(row.block.source)
        stored["target_cuts"] = first_cuts(row.target.runs if row.target else ())
    return stored


def cuts_kept(row: Translated) -> dict[str, object]:
    """The part of its overlay that says where its sentences end."""
    stored = _stored(row)
    return {name: stored[name] for name in ("cuts", "target_cuts", "own") if name in stored}


def is_joined(row: Translated) -> bool:
    """Whether a person chose to edit it as one text."""
    return bool(_stored(row).get("joined"))


def sentence_pairs_of(row: Translated) -> list[SentencePair]:
    """Empty if the row is edited whole: it is one sentence, is joined, or does not line up."""
    sources = source_sentences(row)
    if len(sources) < 2 or is_joined(row):
        return []
    stored, runs = _stored(row), row.target.runs if row.target else ()
    texts = _as_last_cut(row, runs) if runs else [()] * len(sources)
    if not (texts := texts or lined_up(sources, runs, stored.get("target_cuts", ()))):
        return []
    return _with_facts(row, stored, paired(sources, texts, row.locale))


def segments_of(row: Translated) -> list[SentencePair]:
    """Its sentences, or else the whole text as the only one."""
    whole = SentencePair(row.block.source, row.target.runs if row.target else ())
    return sentence_pairs_of(row) or _with_facts(row, _stored(row), [whole])


def _with_facts(
    row: Translated, stored: dict[str, Any], pairs: list[SentencePair]
) -> list[SentencePair]:
    if (target := row.target) is None:
        return pairs
    is_confirmed = verdict(target, row.block.hash).state is State.CONFIRMED
    confirmed = set(stored.get("confirmed", ()))
    read = confirmed.union(stored.get("edited", ()))
    current = confirmed.union(stored.get("current", ()))
    matches, usual = stored.get("matches", {}), 100 * (target.origin.maker is Maker.MEMORY)
    return [
        pair._replace(
            confirmed=is_confirmed or stamp in confirmed,
            unread=target.has_unread_text and stamp not in read,
            match=matches.get(stamp, usual),
            stale=target.source != row.block.hash and stamp not in current,
        )
        if pair.target
        else pair
        for pair in pairs
        for stamp in [pair.stamp if stored else ""]
    ]


def is_kept_by_sentence(row: Translated) -> bool:
    """Whether its overlay says which source each sentence was made for."""
    return "current" in _stored(row)


def _as_last_cut(row: Translated, runs: Runs) -> list[Runs]:
    stored = _stored(row)
    texts = [runs_from_json(text) for text in stored.get("texts", ())]
    if len(texts) != len(source_sentences(row)) or stored.get("source") != row.block.hash:
        return []
    if balanced(chain(*texts)) == runs:
        return texts
    # A fix or a replacement changed some words. The sentences that were empty still are.
    pieces = recut(cut(runs), stored.get("target_cuts", ()))
    if all(texts) or len(pieces) != sum(map(bool, texts)):
        return []
    remaining = iter(pieces)
    return [text and next(remaining) for text in texts]


def lined_up(sources: Sequence[Runs], target: Runs, kept: Cuts = ()) -> list[Runs]:
    """The target's sentence for each of these, or nothing if that is in doubt."""
    texts = recut(cut(target), kept)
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


def overlay_of(row: Translated, pairs: Sequence[SentencePair]) -> dict[str, object]:
    overlay: dict[str, object] = {"confirmed": [pair.stamp for pair in pairs if pair.confirmed]}
    overlay["current"] = [pair.stamp for pair in pairs if pair.target and not pair.stale]
    if matches := {pair.stamp: pair.match for pair in pairs if pair.match}:
        overlay["matches"] = matches
    if any(pair.unread for pair in pairs):
        overlay["edited"] = [pair.stamp for pair in pairs if not (pair.unread or pair.confirmed)]
    sources, texts = source_sentences(row), _spaced(pairs)
    overlay |= {"cuts": cuts_of(sources), "target_cuts": (kept := cuts_of(texts))}
    if has_own_cuts(row):
        overlay["own"] = True
    if texts != lined_up(sources, assembled(pairs), kept):
        overlay |= {"source": row.block.hash, "texts": list(map(runs_to_json, texts))}
    return overlay


def is_unfinished(row: Translated) -> bool:
    """Whether some sentences have a translation and others none."""
    return row.target is not None and not all(pair.target for pair in sentence_pairs_of(row))
