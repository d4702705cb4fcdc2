import re
from html import unescape

import srt
import webvtt

from tests.formats.case import FormatCase
from tests.formats.cases._prose import cue_count, once, without_cue_text
from tests.formats.independent import decoded


def lines(data):
    return re.sub(r"\r\n?", "\n", decoded(data).removeprefix("\ufeff"))


def srt_cues(data):
    return [cue.content for cue in srt.parse(lines(data))]


def vtt_cues(data):
    return [cue.raw_text for cue in webvtt.from_string(lines(data))]


def errors_of(cues):
    def errors(data):
        try:
            return ["an empty cue" for cue in cues(data) if not cue.strip()]
        except (srt.SRTParseError, webvtt.errors.MalformedFileError) as error:
            return [type(error).__name__]

    return errors


CASES = [
    FormatCase(
        format=name,
        fixtures=(f"harbour.{name}",),
        errors=errors_of(cues),
        blank=without_cue_text,
        texts=lambda data, cues=cues: [unescape(cue) for cue in cues(data)],
        # A dash at the start is the format's mark for a new speaker.
        normalise=lambda text: once(re.sub(r"\A\s*(?:[-–—](?![-\d])|>>+)", "", text)),
        corpus=(f"{name}/*",),
        count=cue_count,
    )
    for name, cues in (("srt", srt_cues), ("vtt", vtt_cues))
]
