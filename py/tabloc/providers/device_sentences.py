"""Splits a text into sentences for small models, which tend to drop one of two."""

import re
from collections.abc import Iterator

from tabloc.inline.sentences import split_text

_LONGEST = 400
_SPACE = re.compile(r"\s+")
_CODE = re.compile(r"<(/?)[0-9]+(/?)>")
_CLAUSE_ENDS = (re.compile(r"(?<=[,;:])\s+|(?<=[，、；])"), _SPACE)
_CODE_START = re.compile(r"<[/0-9]*$")


def sentences(text: str) -> Iterator[tuple[str, str]]:
    """Each sentence, with the white space that follows it."""
    start = 0
    for end in sorted({*_sentence_starts(text), *_line_starts(text), len(text)}):
        sentence = text[start:end].rstrip()
        yield from _shortened(sentence, text[start + len(sentence) : end])
        start = end


def _sentence_starts(text: str) -> Iterator[int]:
    offset = 0
    for piece in split_text(_CODE.sub(_disguise, text)):
        offset += len(piece)
        yield offset


def _disguise(code: re.Match[str]) -> str:
    """As long as the code: a bracket that closes a sentence, or a name that may open one."""
    return (")" if code[1] else "X") * len(code[0])


def _line_starts(text: str) -> Iterator[int]:
    """A line that starts with a small letter carries on the one before."""
    for space in _SPACE.finditer(text):
        carries_on = text[space.end() : space.end() + 1].islower()
        if space[0].count("\n") > carries_on:
            yield space.end()


def _shortened(sentence: str, gap: str) -> Iterator[tuple[str, str]]:
    """Cuts a long sentence at its clauses, because a model loses its way in a long input."""
    start = 0
    while len(sentence) - start > _LONGEST:
        window = sentence[start : start + _LONGEST]
        cuts = (list(pattern.finditer(window, _LONGEST // 4)) for pattern in _CLAUSE_ENDS)
        whole = len(_CODE_START.sub("", window)) or _LONGEST
        end, following = next((found[-1].span() for found in cuts if found), (whole, whole))
        yield window[:end], window[end:following]
        start += following
    yield sentence[start:], gap
