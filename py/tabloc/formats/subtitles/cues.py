"""The lines and times of a subtitle file."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tabloc.lazy_patterns import lazy_pattern

_LINE = re.compile(r"([^\r\n]*)(?:\r\n|\r|\n|\Z)")
_TIME = r"(?:(\d{1,4}):)?(\d{1,2}):(\d{1,2})(?:[,.:](\d{1,6}))?"
_TIMING = lazy_pattern(rf"{_TIME}\s*-->\s*{_TIME}(?!\S)")


class CueLine(NamedTuple):
    """Without the white space at its ends."""

    start: int
    end: int
    text: str


class Cue(NamedTuple):
    start: float
    end: float
    lines: list[CueLine]


def lines_of(text: str) -> Iterator[CueLine]:
    for match in _LINE.finditer(text):
        start = match.end(1) - len(match[1].lstrip())
        content = match[1].strip()
        yield CueLine(start, start + len(content), content)


def timing(line: str) -> tuple[float, float] | None:
    match = _TIMING.match(line)
    if match is None:
        return None
    parts = match.groups("0")
    return _seconds(*parts[:4]), _seconds(*parts[4:])


def _seconds(hours: str, minutes: str, seconds: str, fraction: str) -> float:
    return int(hours) * 3600 + int(minutes) * 60 + float(f"{seconds}.{fraction}")
