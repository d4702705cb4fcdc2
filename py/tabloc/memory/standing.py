"""Which sentences of a translation still stand, once its source has changed."""

from collections import defaultdict, deque
from collections.abc import Sequence

from tabloc.memory.paragraphs import (
    ParagraphPair,
    SentencePair,
    Translated,
    assembled,
    paired,
    segments_of,
    sentence_pairs_of,
    source_sentences,
)
from tabloc.memory.shapes import trimmed
from tabloc.model.runs import Runs


def former_segments(row: Translated, old_source: Runs | None) -> list[SentencePair]:
    """The translation beside the source that it was made from."""
    if not old_source:
        return []
    return segments_of(
        ParagraphPair(row.block.with_source(old_source), row.locale, row.target, row.sentences)
    )


def empty_sentences(row: Translated) -> list[SentencePair]:
    sources = source_sentences(row)
    return paired(sources, [()] * len(sources), row.locale)


def standing_sentences(row: Translated, former: Sequence[SentencePair]) -> list[SentencePair]:
    """Each sentence of the source as it is now, with a target if one was made for it."""
    now = sentence_pairs_of(row) or empty_sentences(row)
    taken = {pair.target for pair in now if not pair.stale}
    free: dict[Runs, deque[SentencePair]] = defaultdict(deque)
    for pair in former:
        if pair.target and pair.target not in taken:
            free[trimmed(pair.source)].append(pair)
    pairs = []
    for pair, empty in zip(now, empty_sentences(row), strict=True):
        if pair.target and not pair.stale:
            pairs.append(pair)
        elif olds := free.get(trimmed(pair.source)):
            pairs.append(olds.popleft()._replace(source=pair.source, gap=empty.gap, stale=False))
        else:
            pairs.append(empty)
    return pairs


def with_source_for_gaps(pairs: Sequence[SentencePair]) -> Runs:
    return assembled([pair._replace(target=pair.target or pair.source) for pair in pairs])
