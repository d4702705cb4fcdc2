"""What a translation tool adds to XLIFF, and the states that every dialect is read into."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from enum import IntEnum, auto

from tabloc.formats.text import Splice
from tabloc.formats.xliff.units import XliffSegment, XliffUnit
from tabloc.formats.xml import XmlFile
from tabloc.model.comments import Comment


class XliffState(IntEnum):
    UNTOUCHED = auto()
    """Any text is a draft, unless it is only a copy of the source."""
    DRAFT = auto()
    SUGGESTED = auto()
    """A tool filled it in, or a person began it, and nobody has approved it."""
    MACHINE = auto()
    COPIED = auto()
    """Only written: the source, which holds nothing to translate."""
    DONE = auto()
    CONFIRMED = auto()
    """Only in a hand-off or an agency's file. Elsewhere it would claim a reviewer's sign-off."""


class XliffDialect:
    """Plain XLIFF, which says none of this."""

    tracks_confirmation = False

    def __init__(self, xml: XmlFile) -> None:
        self.xml = xml
        self.is_plain = type(self) is XliffDialect

    def is_locked(self, unit: XliffUnit, segment: XliffSegment) -> bool:
        return False

    def needs_target(self, unit: XliffUnit) -> bool:
        """Even if it holds nothing to translate."""
        return unit.translatable

    def max_length(self, unit: XliffUnit) -> int | None:
        return None

    def standing(self, unit: XliffUnit, segment: XliffSegment) -> Iterable[str]:
        """Its status, match rate and origin, in words. Any may be empty."""
        return ()

    def tracked_changes(self, segment: XliffSegment) -> list[tuple[str, str]]:
        """The target in pieces, each "ins", "del" or "". Empty if it has no such change."""
        return []

    def tag_names(self, segment: XliffSegment) -> Mapping[str, str]:
        """By their spelling. Not as the codes' labels, which are part of a source's hash."""
        return {}

    def comments(self, unit: XliffUnit, segment: XliffSegment) -> list[Comment]:
        return []

    def notices(self) -> list[str]:
        return []

    def comment_edits(
        self,
        wanted: Sequence[tuple[XliffUnit, XliffSegment, Comment]],
        withdrawn: Iterable[Comment],
    ) -> list[Splice]:
        """Adds those that the file lacks, and takes out any that Tabloc wrote and has withdrawn."""
        return []


def match_rate(percent: str) -> str:
    return f"{percent}% match" if percent.isdecimal() and percent.strip("0") else ""


def seconds_of(stamp: str) -> int:
    """0 if it is no date. One without a zone is taken as UTC."""
    with suppress(ValueError, OverflowError):
        moment = datetime.fromisoformat(stamp)
        return max(0, int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()))
    return 0
