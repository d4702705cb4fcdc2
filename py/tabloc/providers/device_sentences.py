"""Cutting a text into what a small model can take: given two sentences, it tends to drop one."""

import re
from collections.abc import Iterator

_LONGEST = 400
_AFTER_STOP = r"""(?:["'”’»)」』）]|</[0-9]+>)*"""
_BREAK = re.compile(
    rf"(?P<word>(?<![\w.])[\w.]+?)?(?P<stop>[.!?…؟।]){_AFTER_STOP}(?P<space>\s+)"
    rf"|[。！？]{_AFTER_STOP}(?![。！？])(?P<wide>\s*)"
    r"|(?P<line>(?<!\s)[^\S\n]*\n\s*)"
)
_ABBREVIATIONS = {"dr", "mr", "mrs", "ms", "prof", "st", "no", "nr", "vs", "fig", "bzw", "ca", "sr"}
_CLAUSE_ENDS = (re.compile(r"(?<=[,;:])\s+|(?<=[，、；])"), re.compile(r"\s+"))
_CODE_START = re.compile(r"</?[0-9]*/?$")


def sentences(text: str) -> Iterator[tuple[str, str]]:
    """Each sentence, with the white space that follows it."""
    start = 0
    for match in _BREAK.finditer(text):
        if _ends_sentence(match):
            end = match.start(match.lastgroup or 0)
            yield from _shortened(text[start:end], text[end : match.end()])
            start = match.end()
    if start < len(text):
        yield from _shortened(text[start:], "")


def _ends_sentence(match: re.Match[str]) -> bool:
    if match["wide"] is not None or match[0].count("\n") > 1:
        return True
    if match.string[match.end() : match.end() + 1].islower():
        return False
    word = match["word"] or ""
    if match["stop"] != "." or "\n" in match[0] or not word:
        return True
    is_initials = word[-1].isalpha() and len(word.rpartition(".")[2]) == 1
    return not is_initials and word.lower() not in _ABBREVIATIONS


def _shortened(sentence: str, gap: str) -> Iterator[tuple[str, str]]:
    """A model silently ignores what is beyond its longest input."""
    start = 0
    while len(sentence) - start > _LONGEST:
        window = sentence[start : start + _LONGEST]
        cuts = (list(pattern.finditer(window, _LONGEST // 4)) for pattern in _CLAUSE_ENDS)
        whole = len(_CODE_START.sub("", window))
        end, following = next((found[-1].span() for found in cuts if found), (whole, whole))
        yield window[:end], window[end:following]
        start += following
    yield sentence[start:], gap
