"""A person splits a sentence, or joins two. The translation's text stays as it is."""

import json
import re
from collections.abc import Callable, Sequence

from tabloc.errors import TablocError
from tabloc.inline.sentences import cut_at, flat_text
from tabloc.memory import paragraphs
from tabloc.memory.cuts import cuts_of
from tabloc.memory.paragraphs import SentencePair
from tabloc.model.runs import Runs, joined, split_gap
from tabloc.project.editing.edits import by_sentence
from tabloc.project.editing.rows import Row, can_be_cut
from tabloc.project.editing.undo import SentenceChange, change_rows
from tabloc.project.project import Project
from tabloc.terms.phrases import UNSPACED

_BETWEEN_WORDS = re.compile(
    rf"(?<=\S)[^\S\u00a0\u202f]++(?=\S)|(?<=[{UNSPACED}、。，；：！？])(?=[\w「『（\ufffc])"
    r"|(?<=[.!?;:\ufffc])(?=[^\W\d_a-z])"
)
_CHANGED = "This text has changed meanwhile. Try again."


def words_of(runs: Runs) -> list[Runs]:
    """The pieces between which a text can be split. A pair of tags and its text are one."""
    return cut_at(runs, (gap.end() for gap in _BETWEEN_WORDS.finditer(flat_text(runs))))


def _halves(runs: Runs, count: int) -> tuple[Runs, Runs]:
    words = words_of(runs)
    return _whole(words[:count]), _whole(words[count:])


def _whole(pieces: Sequence[Runs]) -> Runs:
    return joined(run for piece in pieces for run in piece)


async def split_sentence(
    project: Project, locale: str, row_id: int, index: int, words: tuple[int, int], stamp: str
) -> None:
    """`words` says how many of the source's and the target's `words_of` go to the first half.

    `stamp` is that of the sentence in which they were counted.
    """

    def split(sources: list[Runs], pairs: list[SentencePair]) -> None:
        if index >= len(pairs) or (pair := pairs[index]).stamp != stamp:
            raise TablocError(_CHANGED)
        if not 0 < words[0] < len(words_of(pair.source)):
            raise TablocError("Choose a place between two words of the source.")
        sources[index : index + 1] = _halves(sources[index], words[0])
        first, second = _halves(pair.source, words[0])
        start, rest = _halves(pair.target, words[1])
        start, gap = split_gap(start)
        pair = pair._replace(match=0)
        pairs[index : index + 1] = (
            pair._replace(source=split_gap(first)[0], target=start, gap=gap if rest else pair.gap),
            pair._replace(source=second, target=rest),
        )

    await _recut(project, locale, row_id, split)


async def join_sentences(project: Project, locale: str, row_id: int, index: int) -> None:
    """With the next one; the last, with the one before. It is confirmed if both were."""

    def join(sources: list[Runs], pairs: list[SentencePair]) -> None:
        if len(pairs) < 2:
            raise TablocError("Only two sentences of one paragraph can be joined.")
        at = min(index, len(pairs) - 2)
        first, second = pairs[at : at + 2]
        gap = first.gap if first.target and second.target else ""
        pairs[at : at + 2] = [
            SentencePair(
                joined((*sources[at], *second.source)),
                joined((*first.target, gap, *second.target)),
                second.gap,
                confirmed=first.confirmed and second.confirmed,
                unread=first.unread or second.unread,
                stale=first.stale or second.stale,
            )
        ]
        sources[at : at + 2] = [_whole(sources[at : at + 2])]

    await _recut(project, locale, row_id, join)


async def _recut(
    project: Project,
    locale: str,
    row_id: int,
    edit: Callable[[list[Runs], list[SentencePair]], None],
) -> None:
    def change(row: Row) -> SentenceChange:
        if not can_be_cut(row):
            raise TablocError("Only a document's paragraphs are cut into sentences.")
        pairs = paragraphs.segments_of(row)
        sources = list(paragraphs.source_sentences(row)) if pairs[1:] else [row.block.source]
        was_whole = all(pair.target for pair in pairs)
        edit(sources, pairs)
        pairs = [pair if pair.target else SentencePair(pair.source, (), pair.gap) for pair in pairs]
        row = row._replace(sentences=json.dumps({"cuts": cuts_of(sources)}))
        if row.target and was_whole and not all(pair.target for pair in pairs):
            return by_sentence(project, row, pairs, row.target.runs, ())
        return SentenceChange(None, paragraphs.overlay_of(row, pairs))

    if not await change_rows(project, locale, [row_id], change):
        raise TablocError("This text is no longer in the project.")
