"""Checks of length limits, and of subtitles' line length and reading speed."""

from tabloc.checks.base import Flaw, Translation
from tabloc.formats.subtitles.scripts import width
from tabloc.model.blocks import Block
from tabloc.model.runs import Runs, longest_length, plain_text

_COLUMNS_A_SECOND = 21
"""Subtitling guides allow 17 to 21 characters a second, and about half as many ideographs."""
_WORSE_THAN_SOURCE = 1.2
"""A source that is already over a limit cannot be asked to shrink in translation."""


def max_length(text: Translation) -> Flaw | None:
    limit = text.block.max_length
    if limit and (length := longest_length(text.target)) > limit:
        return Flaw(f"It has {length} characters, and the limit is {limit}.")
    return None


def line_length(text: Translation) -> Flaw | None:
    block = text.block
    if "times" not in block.properties:
        return None
    from tabloc.formats.subtitles.spread import LINE_WIDTH, spread  # Slow to import.

    def widest_line(runs: Runs) -> int:
        return max(width(plain_text(line)) for cue in spread(block, runs) for line in cue.lines)

    if width(plain_text(text.target)) <= LINE_WIDTH:
        return None
    columns = widest_line(text.target)
    if columns <= LINE_WIDTH:
        return None
    own = widest_line(block.source)
    if own > LINE_WIDTH and columns <= own * _WORSE_THAN_SOURCE:
        return None
    return Flaw(f"A line is {columns} columns wide, and {LINE_WIDTH} fit.")


def reading_speed_of(block: Block, runs: Runs) -> float:
    """In characters a second, or 0 if it is not a subtitle."""
    seconds = float(block.properties["seconds"]) if "times" in block.properties else 0
    return len(plain_text(runs)) / seconds if seconds else 0


def reading_speed(text: Translation) -> Flaw | None:
    if "times" not in text.block.properties:
        return None
    seconds = float(text.block.properties["seconds"])
    columns, own = (width(plain_text(runs)) for runs in (text.target, text.block.source))
    room = int(seconds * _COLUMNS_A_SECOND)
    if not seconds or columns <= room or (own > room and columns <= own * _WORSE_THAN_SOURCE):
        return None
    return Flaw(f"{columns} columns are too many to read in {seconds:.1f} s; about {room} fit.")
