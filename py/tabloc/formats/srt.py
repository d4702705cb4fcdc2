"""SubRip subtitles."""

import re
from collections.abc import Iterator

from tabloc.formats.base import Document, ReadOptions
from tabloc.formats.subtitles.cues import Cue, CueLine, lines_of, timing
from tabloc.formats.subtitles.document import Subtitles
from tabloc.formats.text import TextFile

_TIME = re.compile(r"\d{1,4}:\d\d:\d\d")


def _is_broken_timing(text: str, follows_number: bool) -> bool:
    if "-->" in text:
        return follows_number or bool(_TIME.search(text))
    return follows_number and bool(_TIME.match(text))


def _cues(file: TextFile) -> Iterator[Cue]:
    """A cue runs to the next one's number, since real files have blank lines in odd places."""
    cue: Cue | None = None
    lines: list[CueLine] = []
    for line in lines_of(file.text):
        follows_number = bool(lines) and lines[-1].text.isdecimal()
        if times := timing(line.text):
            if cue:
                yield cue._replace(lines=lines[:-1] if follows_number else lines)
            cue, lines = Cue(*times, []), []
        elif _is_broken_timing(line.text, follows_number):
            raise file.error("expected times such as 00:00:01,000 --> 00:00:02,500", line.start)
        elif line.text:
            lines.append(line)
    if cue:
        yield cue._replace(lines=lines)
    elif lines:
        raise file.error("there is no cue with times such as 00:00:01,000 --> 00:00:02,500", 0)


class SubRip(Subtitles):
    # Many players show an entity as it is spelled, so one is used only where text would be misread.
    active = re.compile(r"&(?=#?\w+;)|<(?=[A-Za-z/]|\d+:)|(?<=--)>|\{(?=\\|[A-Za-z]:)")


def read(data: bytes, options: ReadOptions) -> Document:
    file = TextFile(data)
    return SubRip(data, options, file, _cues(file))
