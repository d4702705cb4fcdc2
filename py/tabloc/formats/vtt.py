"""WebVTT subtitles."""

import re
from collections.abc import Iterator

from tabloc.formats.base import ReadOptions
from tabloc.formats.subtitles.cues import Cue, lines_of, timing
from tabloc.formats.subtitles.document import Subtitles
from tabloc.formats.text import Splice, TextFile
from tabloc.model.locales import canonical, is_locale

_COMMENT = re.compile(r"(?:NOTE|STYLE|REGION)(?:\s|\Z)")
_LANGUAGE = re.compile(r"(?i)lang(?:uage)? *[:=] *([\w-]+)")


def _cues(file: TextFile) -> Iterator[Cue]:
    cues: list[Cue] = []
    in_cue = in_comment = False
    for line in lines_of(file.text):
        if times := timing(line.text):
            cues.append(Cue(*times, []))
            in_cue, in_comment = True, False
        elif not line.text:
            # YouTube starts cues with a line of one space, which does not end them.
            if file.text[line.start - 1 : line.start] != " " or not cues or cues[-1].lines:
                in_cue = in_comment = False
        elif not in_cue and (in_comment or _COMMENT.match(line.text)):
            in_comment = True
        elif "-->" in line.text:
            raise file.error("expected times such as 00:01.000 --> 00:02.500", line.start)
        elif in_cue:
            cues[-1].lines.append(line)
    # A metadata track has data, not words.
    return (cue for cue in cues if not "".join(line.text for line in cue.lines).startswith('{"'))


class WebVtt(Subtitles):
    active = re.compile(r"[&<]|(?<=--)>|\{(?=\\|[A-Za-z]:|\")")

    def __init__(self, data: bytes, options: ReadOptions) -> None:
        file = TextFile(data)
        if not file.text.lstrip().startswith("WEBVTT"):
            raise file.error("a WebVTT file starts with the word WEBVTT", 0)
        super().__init__(data, options, file, _cues(file))
        self._language: Splice | None = None
        for line in lines_of(file.text):
            if not line.text or "-->" in line.text:
                break
            if (named := _LANGUAGE.fullmatch(line.text)) and is_locale(named[1]):
                self._language = Splice(line.start + named.start(1), line.end, named[1])
                self.source_locale = canonical(named[1])

    def _language_splices(self, locale: str) -> list[Splice]:
        return [self._language._replace(text=locale)] if self._language else []


read = WebVtt
