"""A subtitle file as sentences.

A block's properties: `start` and `end`, and `seconds` on screen; `cues`, their count; and for each
cue, separated by spaces, its `times` ("1.5-3.0"), its part of the source (`shares`, in columns) and
its `max_lines`.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import ClassVar, NamedTuple

from tabloc.formats.base import Document, Output, ReadOptions, Written, name_by_content
from tabloc.formats.keyless import KeylessDocument
from tabloc.formats.subtitles.cues import Cue
from tabloc.formats.subtitles.scripts import width
from tabloc.formats.subtitles.spread import restyled, spread, with_breaks
from tabloc.formats.subtitles.turns import Turn, sentence_runs, sentences, stripped, turns_of
from tabloc.formats.text import LINE_END, Splice, TextFile, spliced
from tabloc.model.blocks import Block
from tabloc.model.runs import MARKUP, Code, Run, Runs, plain_text, spelled

_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "{": "&#123;"}
_MAX_LINES = 4


class _Sentence(NamedTuple):
    turns: list[Turn]
    opens: Runs
    """The styles around all of it, which a translator need not see."""
    closes: Runs


def _style_depth(runs: Runs) -> int:
    """How many pairs of codes enclose everything else."""
    depths: list[int] = []
    depth = 0
    for run in runs:
        if isinstance(run, Code) and run.role != "placeholder":
            depth += 1 if run.role == "open" else -1
        depths.append(depth)
    texts = [
        n for n, run in enumerate(runs) if not isinstance(run, Code) or run.role == "placeholder"
    ]
    return min(*depths[texts[0] : texts[-1] + 1], _count(runs, "open"), _count(runs[::-1], "close"))


def _count(runs: Runs, role: str) -> int:
    return next(n for n, run in enumerate(runs) if not isinstance(run, Code) or run.role != role)


def _properties(turns: list[Turn]) -> dict[str, str]:
    cues = [turn.cue for turn in turns]
    max_lines = (min(max(len(t.lines), 1 if t.shares_cue else 2), _MAX_LINES) for t in turns)
    return {
        "start": f"{cues[0].start:.3f}",
        "end": f"{cues[-1].end:.3f}",
        "seconds": f"{sum(max(cue.end - cue.start, 0) for cue in cues):.3f}",
        "cues": str(len(cues)),
        "times": " ".join(f"{cue.start:.3f}-{cue.end:.3f}" for cue in cues),
        "shares": " ".join(str(width(turn.text) + 1) for turn in turns),
        "max_lines": " ".join(map(str, max_lines)),
    }


def _styles_each_line(turn: Turn) -> bool:
    return len(turn.lines) > 1 and restyled(turn.lines) == turn.lines


class Subtitles(KeylessDocument):
    active: ClassVar[re.Pattern[str]]
    """The characters of a text that have to be written as entities."""

    def __init__(
        self, data: bytes, options: ReadOptions, file: TextFile, cues: Iterable[Cue]
    ) -> None:
        super().__init__(data, options)
        self._file = file
        self._sentences: list[_Sentence] = []
        for turns in sentences(turn for cue in cues for turn in turns_of(cue, file.text)):
            runs = sentence_runs(line for turn in turns for line in turn.lines)
            first = _style_depth(runs)
            last = len(runs) - first
            self._sentences.append(_Sentence(turns, runs[:first], runs[last:]))
            source = stripped(runs[first:last])
            self.blocks.append(Block("", source, kind="cue", properties=_properties(turns)))
        name_by_content(self.blocks)

    @cached_property
    def _turns(self) -> dict[Block, list[Turn]]:
        return {b: s.turns for b, s in zip(self.blocks, self._sentences, strict=True)}

    def laid_out(self, own: Sequence[Block], source: Block) -> Runs | None:
        """These texts with their breaks, as the translation of `source`, if it needs them."""
        cues = [[plain_text(line) for line in turn.lines] for b in own for turn in self._turns[b]]
        texts: list[Run] = [run for block in own for run in (*block.source, " ")]
        runs, count = stripped(texts), int(source.properties["cues"])
        if count == 1:
            cues = [[line for lines in cues for line in lines]]
        if len(cues) != count or runs == source.source:
            return None
        broken = with_breaks(runs, cues)
        return None if spread(source, broken) == spread(source, runs) else broken

    def with_own_codes(self, block: Block, written: Document, theirs: Block) -> Runs:
        """A line break is to a subtitle what a code is to a paragraph."""
        broken = written.laid_out([theirs], block) if isinstance(written, Subtitles) else None
        return broken or theirs.source

    def _language_splices(self, locale: str) -> list[Splice]:
        return []

    def _spelled(self, line: Runs, source: str) -> str:
        def escaped(text: str) -> str:
            text = self.active.sub(lambda match: _ENTITIES[match[0]], text)
            return text.replace("\xa0", "&nbsp;") if "&nbsp;" in source else text

        return "".join(
            run.data if isinstance(run, Code) and run.type == MARKUP else escaped(spelled((run,)))
            for run in line
        )

    def write(
        self,
        locale: str,
        outputs: Mapping[str, Output],
        existing: bytes | None = None,
        *,
        prune: bool = False,
    ) -> Written:
        splices = self._language_splices(locale)
        for block, (turns, opens, closes) in zip(self.blocks, self._sentences, strict=True):
            output = outputs.get(block.id)
            if output is None or output.runs == block.source or not stripped(output.runs):
                continue
            for turn, cue in zip(turns, spread(block, output.runs), strict=True):
                lines = cue.lines
                lines[0] = (*opens, *lines[0])
                lines[-1] = (*lines[-1], *closes)
                source = self._file.text[turn.start : turn.end]
                texts = restyled(lines) if _styles_each_line(turn) else lines
                own_break = LINE_END.search(source)
                newline = own_break[0] if own_break else self._file.newline
                text = newline.join(self._spelled(line, source) for line in texts)
                splices.append(Splice(turn.start, turn.end, text))
        return self._file.written(spliced(self._file.text, splices))
