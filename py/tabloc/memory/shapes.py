"""Normalises texts for matching: their words, and the positions of their codes."""

import unicodedata

from tabloc.inline.plurals import flattened
from tabloc.inline.sentences import sentences
from tabloc.lazy_patterns import lazy_pattern
from tabloc.model.runs import Code, Run, Runs, joined, load_runs, plain_text, split_gap
from tabloc.terms.phrases import UNSPACED

_MARKS = {"open": "\ufff9", "close": "\ufffb", "placeholder": "\ufffc"}
_STAND_FOR_TEXT = frozenset({"entity", "percent", "escape", "literal", "strftime"})
_UNSPACED = lazy_pattern(f"[{UNSPACED}]")
_SHORT_WORDS = 3
_MOST_SENTENCE_RATIO = 2.5


def stands_for_text(code: Code) -> bool:
    """Such as `&nbsp;`, `%%` or the `%B` of a date, which no other code can take the place of."""
    return code.type in _STAND_FOR_TEXT


def shape(runs: Runs) -> str:
    """Equal for two sources that differ only in how their codes are spelled."""
    return unicodedata.normalize("NFC", "".join(map(_shape, runs)))


def _shape(run: Run) -> str:
    if isinstance(run, str):
        return run
    if isinstance(run, Code):
        return run.data if stands_for_text(run) else _MARKS[run.role]
    variants = "\ufffa".join(f"{key}\ufffa{shape(inner)}" for key, inner in run.variants)
    return f"\ufffa{run.kind}{run.offset}\ufffa{variants}\ufffa"


def stored_shape(stored: str) -> str:
    return stored if stored[:1] >= " " and stored.isascii() else shape(load_runs(stored))


def comparable(runs: Runs) -> str:
    """What a fuzzy match is scored on: no case, single spaces, and one character for a code."""
    return " ".join(shape(flattened(runs)).lower().replace("\0", " ").split())


def is_short(runs: Runs) -> bool:
    """Too short to be clear alone: is "Open" a verb? Two unspaced characters count as a word."""
    text, unspaced = _UNSPACED.subn(" ", plain_text(flattened(runs)))
    words = sum(any(map(str.isalnum, word)) for word in text.split())
    return words + unspaced / 2 <= _SHORT_WORDS


def trimmed(runs: Runs) -> Runs:
    pieces = list(split_gap(runs)[0])
    if pieces and isinstance(pieces[0], str):
        pieces[0] = pieces[0].lstrip()
    return joined(pieces)


def sentences_of(runs: Runs) -> list[Runs]:
    """The text's sentences; empty if it is only one."""
    pieces = sentences(runs)
    return list(map(trimmed, pieces)) if len(pieces) > 1 else []


def sentence_pairs(source: Runs, target: Runs) -> list[tuple[Runs, Runs]]:
    """Empty unless the two have as many sentences, and in about the same proportions."""
    ours, theirs = sentences_of(source), sentences_of(target)
    if not ours or len(ours) != len(theirs):
        return []
    pairs = list(zip(ours, theirs, strict=True))
    ratios = [(len(shape(one)) + 10) / (len(shape(other)) + 10) for one, other in pairs]
    return pairs if max(ratios) <= _MOST_SENTENCE_RATIO * min(ratios) else []
