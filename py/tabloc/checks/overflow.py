"""The check for a translation that is likely to overflow its box on a slide."""

from tabloc.checks.base import Flaw, Translation
from tabloc.formats import fitting
from tabloc.formats.fitting import TextRoom, count_lines, set_text, text_width, widest_word

OVERFLOW = "overflow"

_UNNOTICED = 0.3
"""Of a line: so much of it is the white space above and below its letters."""
_OUTCOMES = {
    "": "which is likely to overflow its box.",
    "shrink": "so it is likely to overflow its box until that is refitted in smaller type.",
    "grow": "so its box is likely to run into another, or off the slide.",
    "row": "so its table is likely to run into another shape, or off the slide.",
}


def overflow(text: Translation) -> Flaw | None:
    """Never for a translation that takes no more room than its source."""
    room = fitting.room_of(text.block.properties)
    if room is None:
        return None
    source, target = (set_text(runs, room.capitals) for runs in (text.block.source, text.target))
    return _too_tall(room, source, target) if room.wraps else _too_wide(room, source, target)


def _too_wide(room: TextRoom, source: str, target: str) -> Flaw | None:
    was, now = (max(map(text_width, text.split("\n"))) for text in (source, target))
    if now <= (most := max(room.width, was)) + 1:
        return None
    return Flaw(f"It does not wrap, and is about {now / most - 1:.0%} too wide for its place.")


def _too_tall(room: TextRoom, source: str, target: str) -> Flaw | None:
    was, now = count_lines(source, room.width), count_lines(target, room.width)
    # A check sees one paragraph, so its neighbours are taken to grow as it does, within reason.
    growth = text_width(target) / max(text_width(source), 1)
    others = [h for h, by in zip(room.others, fitting.GROWTHS, strict=False) if by <= growth]
    gained = (now - was - _UNNOTICED) * room.line + max(others, default=0)
    if now > was and gained > room.spare:
        return Flaw(f"It takes about {now} lines, and the source {was}, {_OUTCOMES[room.fit]}")
    word = widest_word(target)
    if text_width(word) > room.width >= text_width(widest_word(source)):
        return Flaw(f"“{word}” is likely to be wider than its box, and to break in the middle.")
    return None
