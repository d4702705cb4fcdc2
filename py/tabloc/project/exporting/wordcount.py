"""How long a text is, in the units that translators charge by."""

import re
from typing import NamedTuple

from tabloc.model.runs import Choice, Code, Runs

# Characters to a word. Those of Chinese, Japanese and Thai are GMX-V 2.0's; it has none for Lao,
# Khmer and Burmese, which get Thai's.
_HAN_IN_CHINESE, _JAPANESE, _THAI = 2.8, 3.0, 6.0

_HAN = "\u3005-\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
_KANA = "\u3041-\u30fa\u30fc-\u30ff\uff66-\uff9f"
_LIKE_THAI = "\u0e01-\u0eff\u1000-\u1049\u104c-\u109f\u1780-\u17d3\u17e0-\u17e9"
_UNSPACED = re.compile(f"([{_HAN}]+)|([{_KANA}]+)|([{_LIKE_THAI}]+)")
# Anything between spaces or dashes that has a letter or digit, so marks never split a word.
_BETWEEN_WORDS = re.compile(r"[\s\u200b\u2013\u2014\u1361\u3001\u3002\uff0c]+")
_has_letter = re.compile(r"[^\W_]").search


class Size(NamedTuple):
    words: float
    """A fraction where a script has no spaces. Round the sum, not each text."""
    characters: int
    """Without white space."""


def size_of(runs: Runs, locale: str) -> Size:
    """Placeholders and tags are not words."""
    text = _text(runs)
    characters = len("".join(text.split()))
    words = 0.0
    if not text.isascii():
        han = _JAPANESE if locale.partition("-")[0] == "ja" else _HAN_IN_CHINESE
        for hans, kanas, thais in _UNSPACED.findall(text):
            words += len(hans) / han + len(kanas) / _JAPANESE + len(thais) / _THAI
        text = _UNSPACED.sub(" ", text)
    words += sum(1 for word in _BETWEEN_WORDS.split(text) if _has_letter(word))
    return Size(words, characters)


def _text(runs: Runs) -> str:
    """A tag may stand inside a word; a placeholder, such as a line break, parts two."""
    parts = []
    for run in runs:
        if isinstance(run, Choice):
            parts += [f" {_text(variant)} " for _, variant in run.variants]
        elif isinstance(run, Code):
            parts.append(" " if run.role == "placeholder" else "")
        else:
            parts.append(run)
    return "".join(parts)
