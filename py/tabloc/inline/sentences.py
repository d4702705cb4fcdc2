"""Splits text into sentences. In doubt it does not: half a sentence is worse than two.

`tooling/splitter.py` measures it. The rules need no language, because a memory's entries and a
provider's answers are cut too, and one document may quote several.
"""

import re
from collections.abc import Iterable, Iterator

from tabloc.inline import sentence_words as words
from tabloc.lazy_patterns import lazy_pattern
from tabloc.model.runs import Code, Run, Runs, joined

_STAND_IN = "\ufffc"
_NOTE = "\ufffb"
"""Stands for each character of a footnote mark."""

_CLOSERS = "\"'”’“»«›)\\]」』）】》"
_MARK = rf"[{_NOTE}¹²³⁰⁴-⁹†‡]|\[\^?[\w, –-]{{1,12}}\]"
_HAN_OR_KANA = "[\u3040-\u30ff\u3400-\u9fff]"
_ENDING = lazy_pattern(
    rf"(?=[.!?…。！？｡．।॥۔؟።։။។])(?:"
    rf"(?P<sure>(?:[。！？｡।॥۔؟።։။។]|(?<={_HAN_OR_KANA})(?:．|[!?](?={_HAN_OR_KANA})))[。！？!?]*+"
    rf"(?P<closers>[\"”’»)」』）】》]*+)(?:{_MARK})*+\s*+)"
    rf"|(?<![.!?…])[.!?…]++(?:[ \u00a0\u202f]»(?=\s))?[{_CLOSERS}]*+"
    rf"(?P<mark>(?:{_MARK}|[{_STAND_IN}*])++|(?<=[^\W\dA-Z]{{4}}\.)[0-9]{{1,3}})?"
    r"[\u200e\u200f]*+\s++)"
)
_OPENERS = "\"'“‘„«»‹¿¡([*_—–- \u00a0\u202f\u200e\u200f"
_SIGNS = f"{_STAND_IN}§$€£"
_REACH = 60
_last_words = lazy_pattern(r"(?:([^\s(]++)\s++)?[^\w\s]*+(\S*+)\Z").match
_first_word = lazy_pattern(r"(\w*+)(\.?)").match
_all_words = lazy_pattern(r"\w+").findall
_is_dotted = lazy_pattern(r"(?:[^\W\d_]{1,2}\.-?)+[^\W\d_]{1,2}").fullmatch
_is_number = lazy_pattern(r"[0-9]{1,3}(?:\.[0-9]{1,2})*|[IVX]{2,5}").fullmatch
_is_numeral = lazy_pattern(r"\d|§|[IVX]+\b|[A-Z]\b").match
# No word is spelled so: it has no vowel, or it is German's "vertragl." or "Hauptstr.".
_looks_cut_short = lazy_pattern(
    r"[B-DF-HJ-NP-TV-XZb-df-hj-np-tv-xz][b-df-hj-np-tv-xz]{1,4}|\w{3,}(?:[gtzh]l|str)|A?[A-Z]+Bl"
).fullmatch
_is_note = lazy_pattern(r"<note\d*/>|\[\^.+\]").fullmatch
_is_note_number = lazy_pattern(r"\[?[0-9*†]{1,3}(?:[,–-] ?[0-9]{1,3})*\]?").fullmatch


def _ends_sentence(text: str, ending: re.Match[str], start: int) -> bool:
    after = text[ending.end() : ending.end() + _REACH].lstrip(_OPENERS)
    if not after:
        return False
    if ending["sure"]:
        return not (ending["closers"] and after[0] in "とっ")  # A quotation that goes on.
    if after[0].islower() or not (after[0].isalnum() or after[0] in _SIGNS):
        return False
    if ending[0][0] in "?!":  # Unless it is an aside, or a dash says who asked.
        dash = text[ending.end()] in "—–-"
        return not (dash or text[ending.start() - 1 : ending.start()] in ("(", "["))
    if ending[0].startswith(("…", "..")):
        return ending[0].strip(".… ")[:1] not in (")", "]") and not after[0].isdigit()
    before = text[max(ending.start() - _REACH, start) : ending.start()]
    return _full_stop_ends(before, after, is_closed=not ending[0][1].isspace())


def _full_stop_ends(before: str, after: str, *, is_closed: bool) -> bool:
    """`is_closed` if a bracket, a quotation mark or a footnote mark follows the stop."""
    found = _last_words(" ".join(before.split()[-2:]))
    previous, word = (found[1] or "", found[2]) if found else ("", "")
    word = re.split(r"[’'(/]", word)[-1] if word[-2:-1] not in "’'" else word
    small = word.lower()
    opens = _opens_sentence(after)
    if not previous and (_is_number(word) or (len(word) == 1 and word.isascii())):
        return False  # An item's number.
    if small in words.LEADING or f"{previous}{word}".lower() in words.LEADING:
        # Capitals make a name of it, as "MS" or "CA", and an article makes a noun of "gem".
        is_word = (word.isupper() and word.isalpha() and len(word) > 1) or (
            small in ("gem", "mind", "ms", "sen", "gen") and word.islower() and _is_plain(before)
        )
        return is_word and (opens or word.islower())
    if small in words.BEFORE_NUMBER and _is_numeral(after) and not (opens and word.islower()):
        return False
    is_letter = len(word) == 1 and word.isalpha() and not "\u3040" <= word <= "\ud7af"
    if (is_letter or _is_number(word)) and previous.lower() in words.LABELS:
        return True
    if is_letter and word.upper() == word.lower():
        return previous[-1:].isdigit()  # An Arabic year's era, and not a title.
    if _is_number(word):
        if not words.MONTHS.isdisjoint(_all_words(after.lower())[:1]):
            return False
        is_cited = previous.lower().rstrip(".") in words.BEFORE_NUMBER and previous[-1] == "."
        is_caseless = after[0].upper() == after[0].lower() and after[0].isalpha()
        return opens or is_closed or is_cited or is_caseless or _is_plain(f"{before} {after}")
    if is_letter or small in words.TRAILING or _is_dotted(word) or _looks_cut_short(word):
        return opens or (is_closed and not after[0].isdigit())
    return True


def _opens_sentence(after: str) -> bool:
    found = _first_word(after)
    return bool(found and found[1].lower() in words.OPENING and not found[2])


def _is_plain(text: str) -> bool:
    return not words.PLAIN_ORDINALS.isdisjoint(_all_words(text.lower()))


def _starts(text: str) -> list[int]:
    starts = [0]
    for ending in _ENDING.finditer(text):
        if _ends_sentence(text, ending, starts[-1]):
            starts.append(ending.end())
    return starts[1:]


def split_text(text: str) -> list[str]:
    """Pieces that add up to the text. Each keeps the white space that follows it."""
    starts = [0, *_starts(text)]
    return [text[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)]


def sentences(runs: Runs) -> list[Runs]:
    """Like `split_text`, and never inside a pair of codes or a choice."""
    if len(runs) == 1 and isinstance(runs[0], str):
        return [(text,) for text in split_text(runs[0])]
    return cut_at(runs, _starts("".join(_with_notes(runs))))


def cut_at(runs: Runs, offsets: Iterable[int]) -> list[Runs]:
    """The offsets are in `flat_text`. One inside a pair of codes is passed over."""
    starts = sorted(offsets, reverse=True)
    pieces: list[list[Run]] = [[]]
    offset = depth = 0
    for run in runs:
        is_close = isinstance(run, Code) and run.role == "close"
        length, taken = len(_as_text(run)), 0
        while starts and not is_close and starts[-1] < offset + max(length, 1):
            cut = starts.pop() - offset
            if not depth:
                if isinstance(run, str):
                    pieces[-1].append(run[taken:cut])
                    taken = cut
                pieces.append([])
        pieces[-1].append(run[taken:] if isinstance(run, str) else run)
        depth += (isinstance(run, Code) and run.role == "open") - is_close
        offset += length
    return [joined(piece) for piece in pieces]


def flat_text(runs: Runs) -> str:
    """With one character for a placeholder, and none for half of a pair."""
    return "".join(map(_as_text, runs))


def _as_text(run: Run) -> str:
    if isinstance(run, str):
        return run
    return "" if isinstance(run, Code) and run.role != "placeholder" else _STAND_IN


def _with_notes(runs: Runs) -> Iterator[str]:
    """Like `flat_text`. A footnote mark is a code, or a number in tags straight after a stop."""
    last = ""
    for index, run in enumerate(runs):
        text = _as_text(run)
        if isinstance(run, Code):
            is_note = bool(_is_note(run.data))
        else:
            is_tagged = 0 < index < len(runs) - 1 and not _as_text(runs[index - 1])
            is_stop = last[-1:] in (".", "。", _NOTE) and not last[-2:-1].isdigit()
            is_note = is_tagged and is_stop and bool(_is_note_number(text))
        yield (text := _NOTE * len(text) if is_note else text)
        last = text or last
