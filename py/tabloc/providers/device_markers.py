"""Replaces a text's codes with markers, for models that cannot spell `<` or take no tags.

A placeholder goes as `X1`, which they take for a name and build the grammar round. A tag or line
break goes as `[2]`, which they take for a footnote and leave out of the grammar.
"""

import re
from itertools import count
from typing import NamedTuple

_NUMBERED = r"</?[0-9]{1,6}/?>"
CODES = re.compile(f"((?:{_NUMBERED})+)")
_CODE = _NUMBERED + r"|https?://[^\s<]*[^\s<.,;:!?)]|(?<![^\S\n])[^\S\n]*\n\s*"
PROTECTED = re.compile(f"((?:{_CODE})+)")
"""What a model is never shown: codes, addresses and line breaks. Neighbours count as one."""

# Signs, arrows, shapes and emoji. Vocabularies have the degree, euro and pound, and few others.
_SYMBOL = (
    r"[<{}\\^~`\u00a2\u00a4-\u00a9\u00ac\u00ae\u00b1\u00b6\u00d7\u00f7\u2020-\u2023\u20a0-\u20ab"
    r"\u20ad-\u20cf\u2100-\u214f\u2190-\u2bff\ue000-\uf8ff\U0001f000-\U0001faff]"
    r"[\u200d\ufe0e\ufe0f\U000e0020-\U000e007f]*|[#*0-9]\ufe0f?\u20e3"
)
WITH_SYMBOLS = re.compile(f"((?:{_CODE}|{_SYMBOL})+)")
"""The same, for a model that deletes the characters that it lacks."""
DECORATION = re.compile(rf"\A(?:(?:(?!{_NUMBERED})(?:{_SYMBOL}))+ +)+|(?: +(?:{_SYMBOL})+)+\Z")
"""Symbols before or after a sentence, which need no marker."""

_MARKER = re.compile(r"( *)(X[0-9]+|\[ ?[0-9]+ ?\])( *)")
_SPACED_LETTER = re.compile(r"[^\W\u0e00-\u0eff\u2e80-\ud7ff]")
_STANDS_FOR_WORDS = re.compile(r"/>|://")
_INSIDE_OPEN = re.compile(r"(?:<[0-9]+>|\s)\Z")
_INSIDE_CLOSE = re.compile(r"</|\s")


class _MarkedCodes(NamedTuple):
    codes: str
    joins_left: bool
    joins_right: bool


class MarkerText:
    def __init__(self, sentence: str, protected: re.Pattern[str] = PROTECTED) -> None:
        parts = protected.split(sentence)
        self._literal = {_name(match) for match in _MARKER.finditer(sentence)}
        free = (n for n in count(1) if self._literal.isdisjoint((f"X{n}", f"[{n}]")))
        self._held: dict[str, _MarkedCodes] = {}
        shown = parts.copy()
        for index, number in zip(range(1, len(parts), 2), free, strict=False):
            before, codes, after = parts[index - 1][-1:], parts[index], parts[index + 1][:1]
            marker = f"X{number}" if _STANDS_FOR_WORDS.search(codes) else f"[{number}]"
            shown[index] = " " * before.isalnum() + marker + " " * after.isalnum()
            self._held[marker] = _MarkedCodes(
                codes,
                bool(
                    _SPACED_LETTER.match(before) or (before.strip() and _INSIDE_CLOSE.match(codes))
                ),
                bool(_SPACED_LETTER.match(after) or (after.strip() and _INSIDE_OPEN.search(codes))),
            )
        self.text = "".join(shown)

    def restore(self, answer: str) -> str | None:
        """None unless each marker came back once, and no other."""
        found = [name for name in map(_name, _MARKER.finditer(answer)) if name not in self._literal]
        if sorted(found) != sorted(self._held):
            return None
        return _MARKER.sub(self._put_back, answer)

    def _put_back(self, match: re.Match[str]) -> str:
        held = self._held.get(_name(match))
        if held is None:
            return match[0]
        return match[1] * (not held.joins_left) + held.codes + match[3] * (not held.joins_right)


def _name(match: re.Match[str]) -> str:
    return match[2].replace(" ", "")
