"""A hand-off's XLIFF units: their ids, their stages, and a text as flat forms."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import NamedTuple

from tabloc.formats.xml.escaping import UNFIT
from tabloc.handoff.detection import UNIT_ID
from tabloc.inline.segments import layout
from tabloc.inline.tags import balanced
from tabloc.inline.wire import mask
from tabloc.model.blocks import Block
from tabloc.model.runs import Code, Runs, as_codes, as_text, fingerprint
from tabloc.project.editing.typed import with_typed_codes

CODE_ID = re.compile(r"<(/?)([0-9]{1,6})(/?)>")

_CHARACTER = "character"


class UnitStage(StrEnum):
    """How far a unit has come, least first."""

    NEW = "n"
    REVIEW = "r"
    TRANSLATED = "t"
    SIGNED_OFF = "s"


class SentUnit(NamedTuple):
    """Fingerprints of a text as it was sent. They are the unit's id, which every tool keeps."""

    locale: str
    key: str
    source: str
    stage: UnitStage
    target: str

    def unit_id(self, form: int) -> str:
        return f"{self.locale}.{self.key}.{self.source}.{self.stage}{self.target}.{form}"


def parse_unit_id(unit_id: str) -> tuple[SentUnit, int] | None:
    match = UNIT_ID.fullmatch(unit_id)
    if match is None:
        return None
    return SentUnit(match[1], match[2], match[3], UnitStage(match[4]), match[5]), int(match[6])


def key_stamp(block: Block) -> str:
    return fingerprint(block.key)[:12]


def source_stamp(block: Block) -> str:
    return block.hash[:8]


def target_stamp(texts: Iterable[str]) -> str:
    return fingerprint(unicodedata.normalize("NFC", "\0".join(texts)))[:8]


class FlatForms:
    """A block and one of its targets as flat texts, with codes as `<1/>` and `<2>…</2>`."""

    def __init__(self, block: Block, locale: str, target: Runs) -> None:
        self._block = block
        self._layout = layout(block.source, locale, target, block.syntax)
        self.segments = self._layout.segments
        texts = [as_codes(text, _unfit_characters) for text in self._layout.split(target)]
        self.sources = [
            mask(segment._replace(runs=as_codes(segment.runs, _unfit_characters)), like=text)
            for segment, text in zip(self.segments, texts, strict=True)
        ]
        self.targets = [m.express(text) for m, text in zip(self.sources, texts, strict=True)]
        self.stamp = target_stamp(self.targets)

    def assemble(self, texts: Iterable[str]) -> Runs:
        """A tool that knows no codes gives back their spelling, which counts as the code."""
        restored = (m.restore(t) if t else () for m, t in zip(self.sources, texts, strict=True))
        return self._layout.assemble(
            [
                balanced(with_typed_codes(as_text(text, _CHARACTER), segment.runs, self._block))
                for text, segment in zip(restored, self.segments, strict=True)
            ]
        )


def _unfit_characters(text: str) -> Iterator[tuple[int, Code]]:
    """A control character that XML cannot hold travels as a code."""
    for match in UNFIT.finditer(text):
        yield match.start(), Code("placeholder", _CHARACTER, match[0], f"U+{ord(match[0]):04X}")
