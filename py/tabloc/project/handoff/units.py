"""What both directions agree on: a text as flat forms, and what a unit's id says about it."""

import re
import unicodedata
from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from tabloc.formats.xml.escaping import UNFIT
from tabloc.inline.segments import layout
from tabloc.inline.tags import balanced
from tabloc.inline.wire import mask
from tabloc.model.blocks import Block
from tabloc.model.runs import Code, Run, Runs, fingerprint, joined
from tabloc.project.handoff.recognising import UNIT_ID
from tabloc.project.typed import with_typed_codes

CODE_ID = re.compile(r"<(/?)([0-9]{1,6})(/?)>")

_CHARACTER = "character"


class Stage(StrEnum):
    """How far a unit has come, least first."""

    NEW = "n"
    REVIEW = "r"
    TRANSLATED = "t"
    SIGNED_OFF = "s"


class Ticket(NamedTuple):
    """A text as it was sent. It travels in the id, the one thing that every tool gives back."""

    locale: str
    key: str
    source: str
    stage: Stage
    target: str

    def unit_id(self, form: int) -> str:
        return f"{self.locale}.{self.key}.{self.source}.{self.stage}{self.target}.{form}"


def parse_unit_id(unit_id: str) -> tuple[Ticket, int] | None:
    match = UNIT_ID.fullmatch(unit_id)
    if match is None:
        return None
    return Ticket(match[1], match[2], match[3], Stage(match[4]), match[5]), int(match[6])


def key_stamp(block: Block) -> str:
    return fingerprint(block.key)[:12]


def source_stamp(block: Block) -> str:
    return block.hash[:8]


def target_stamp(texts: Iterable[str]) -> str:
    return fingerprint(unicodedata.normalize("NFC", "\0".join(texts)))[:8]


class Forms:
    """A block and one of its targets as flat texts, with codes as `<1/>` and `<2>…</2>`."""

    def __init__(self, block: Block, locale: str, target: Runs) -> None:
        self._layout = layout(block.source, locale, target)
        self.segments = self._layout.segments
        texts = [_with_characters(text) for text in self._layout.split(target)]
        self.sources = [
            mask(segment._replace(runs=_with_characters(segment.runs)), like=text)
            for segment, text in zip(self.segments, texts, strict=True)
        ]
        self.targets = [m.express(text) for m, text in zip(self.sources, texts, strict=True)]
        self.stamp = target_stamp(self.targets)

    def assemble(self, texts: Iterable[str]) -> Runs:
        """A tool that knows no codes gives back their spelling, which counts as the code."""
        restored = (m.restore(t) if t else () for m, t in zip(self.sources, texts, strict=True))
        return self._layout.assemble(
            [
                balanced(with_typed_codes(_without_characters(text), segment.runs))
                for text, segment in zip(restored, self.segments, strict=True)
            ]
        )


def _with_characters(runs: Runs) -> Runs:
    """A control character that XML cannot hold travels as a code."""
    result: list[Run] = []
    for run in runs:
        if not isinstance(run, str):
            result.append(run)
            continue
        position = 0
        for match in UNFIT.finditer(run):
            code = Code("placeholder", _CHARACTER, match[0], f"U+{ord(match[0]):04X}")
            result += run[position : match.start()], code
            position = match.end()
        result.append(run[position:])
    return joined(result)


def _without_characters(runs: Runs) -> Runs:
    return joined(r.data if isinstance(r, Code) and r.type == _CHARACTER else r for r in runs)
