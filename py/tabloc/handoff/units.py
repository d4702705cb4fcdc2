"""A hand-off's units: their ids, their stages, and a text as flat forms."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from enum import StrEnum
from typing import NamedTuple

from tabloc.formats.xml.escaping import UNFIT
from tabloc.handoff.detection import UNIT_ID
from tabloc.inline.segments import layout
from tabloc.inline.tags import balanced
from tabloc.inline.wire import mask
from tabloc.memory.paragraphs import SentencePair
from tabloc.model.blocks import Block
from tabloc.model.runs import Code, Runs, as_codes, as_text, fingerprint, joined
from tabloc.project.editing.typed import with_source_roles, with_typed_codes

CODE_ID = re.compile(r"<(/?)([0-9]{1,6})(/?)>")

_CHARACTER = "character"


class UnitStage(StrEnum):
    """How far a unit has come, least first."""

    NEW = "n"
    REVIEW = "r"
    TRANSLATED = "t"
    SIGNED_OFF = "s"


def least(stages: Iterable[UnitStage]) -> UnitStage:
    return min(stages, key=list(UnitStage).index)


class SentSentence(NamedTuple):
    stage: UnitStage
    target: str
    """From `short_stamp`."""


class SentUnit(NamedTuple):
    """Fingerprints of a text as it was sent. They are the unit's id, which every tool keeps."""

    locale: str
    key: str
    source: str
    stage: UnitStage
    target: str

    def unit_id(self, form: int, sentences: Iterable[SentSentence] = ()) -> str:
        stamps = "".join(stage + target for stage, target in sentences)
        whole = f"{self.locale}.{self.key}.{self.source}.{self.stage}{self.target}.{form}"
        return f"{whole}.{stamps}" if stamps else whole


def parse_unit_id(unit_id: str) -> tuple[SentUnit, int, list[SentSentence]] | None:
    """The text, the number of its form, and its sentences if it was sent by sentence."""
    match = UNIT_ID.fullmatch(unit_id)
    if match is None:
        return None
    unit = SentUnit(match[1], match[2], match[3], UnitStage(match[4]), match[5])
    stamps = re.findall(r"(.)(.{6})", match[7] or "")
    return unit, int(match[6]), [SentSentence(UnitStage(stage), text) for stage, text in stamps]


def key_stamp(block: Block) -> str:
    return fingerprint(block.key)[:12]


def source_stamp(block: Block) -> str:
    return block.hash[:8]


def target_stamp(texts: Iterable[str]) -> str:
    return fingerprint(unicodedata.normalize("NFC", "\0".join(texts)))[:8]


def short_stamp(text: str) -> str:
    return target_stamp([text])[:6]


def words_stamp(text: str) -> str:
    """Of its letters and digits, which stay when a program corrects quotes, dashes and spaces."""
    letters = filter(str.isalnum, unicodedata.normalize("NFC", CODE_ID.sub("", text)))
    return short_stamp("".join(letters))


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

    def sentences(self, pairs: Sequence[SentencePair]) -> list[tuple[str, str]]:
        """Each one's source and target, with the ids that its codes have in the whole."""

        def flat(texts: Iterable[Runs]) -> list[str]:
            runs = (run for text in texts for run in (*as_codes(text, _unfit_characters), "\0"))
            return [text.strip() for text in self.sources[0].express(joined(runs)).split("\0")]

        # An empty sentence must not give up its ids to equal codes further on.
        sources, targets = flat(p.source for p in pairs), flat(p.target or p.source for p in pairs)
        return [(sources[n], targets[n] if pair.target else "") for n, pair in enumerate(pairs)]

    def sentence(self, text: str, source: Runs, *, is_first: bool, is_last: bool) -> Runs:
        whole = self.sources[0]
        masked = replace(whole, leading=whole.leading * is_first, trailing=whole.trailing * is_last)
        runs = with_typed_codes(as_text(masked.restore(text), _CHARACTER), source, self._block)
        return with_source_roles(runs, self._block.source)


def _unfit_characters(text: str) -> Iterator[tuple[int, Code]]:
    """A control character that XML cannot hold travels as a code."""
    for match in UNFIT.finditer(text):
        yield match.start(), Code("placeholder", _CHARACTER, match[0], f"U+{ord(match[0]):04X}")
