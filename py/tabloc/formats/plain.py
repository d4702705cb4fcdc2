"""Plain text, a paragraph at a time."""

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise

from tabloc.formats.base import Output, ReadOptions, Written, name_by_content
from tabloc.formats.prose.document import ProseDocument
from tabloc.formats.text import LINE_END, Splice, TextFile, spliced
from tabloc.inline.strings import Tokens, parse
from tabloc.model.blocks import Block
from tabloc.model.runs import spelled

_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
_BULLET = re.compile(r"(?:[-*+•]|\d{1,3}[.)])\s")
_RULE = re.compile(r"[-=*_~#]{3,}")
_WRAPPED_WIDTH = 40
"""A shorter line was ended on purpose."""
_MAX_LINES = 12
"""More lines than this with no gap are a list of texts, not a paragraph."""


def _paragraphs(text: str) -> Iterator[list[re.Match[str]]]:
    lines: list[re.Match[str]] = []
    for line in _LINE.finditer(text):
        if lines and len(LINE_END.findall(text, lines[-1].end(), line.start())) > 1:
            yield lines
            lines = []
        lines.append(line)
    if lines:
        yield lines


def _unwrapped(lines: list[re.Match[str]]) -> list[Splice]:
    """Lines that an editor wrapped in mid-sentence, joined again, without rules around them."""
    worded = [number for number, line in enumerate(lines) if not _RULE.fullmatch(line[0])]
    if not worded:
        return []
    lines = lines[worded[0] : worded[-1] + 1]
    texts = [line[0] for line in lines]
    breaks = [(len(before) >= _WRAPPED_WIDTH, after) for before, after in pairwise(texts)]
    is_wrapped = any(is_long and after[0].islower() for is_long, after in breaks)
    starts = [0]
    for number, (is_long, after) in enumerate(breaks, 1):
        if not is_wrapped or _BULLET.match(after) or not (is_long or after[0].islower()):
            starts.append(number)
    starts.append(len(lines))
    return [
        Splice(lines[first].start(), lines[last - 1].end(), " ".join(texts[first:last]))
        for first, last in pairwise(starts)
    ]


class PlainText(ProseDocument):
    def __init__(self, data: bytes, options: ReadOptions) -> None:
        super().__init__(data, options, TextFile(data), ())
        self._lines: list[list[Splice]] = []
        for paragraph in _paragraphs(self._file.text):
            if lines := _unwrapped(paragraph):
                self._lines += [[line] for line in lines] if len(lines) > _MAX_LINES else [lines]
        for lines in self._lines:
            source = parse("\n".join(line.text for line in lines), Tokens(0))
            self.blocks.append(Block("", source, kind="paragraph"))
        name_by_content(self.blocks)
        self.spans = [(lines[0].start, lines[-1].end) for lines in self._lines]
        self.addresses = []

    def write(
        self,
        locale: str,
        outputs: Mapping[str, Output],
        existing: bytes | None = None,
        *,
        prune: bool = False,
    ) -> Written:
        splices: list[Splice] = []
        for block, lines in zip(self.blocks, self._lines, strict=True):
            output = outputs.get(block.id)
            if output is None or output.runs == block.source:
                continue
            texts = _LINE.findall(spelled(output.runs))
            if len(texts) == len(lines):  # each keeps its own indent
                splices += (old._replace(text=new) for old, new in zip(lines, texts, strict=True))
            elif texts:
                splices.append(
                    Splice(lines[0].start, lines[-1].end, self._file.newline.join(texts))
                )
        return self._file.written(spliced(self._file.text, splices))


read = PlainText
