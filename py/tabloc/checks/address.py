"""The form of address, du or Sie: which one a text uses, and the check that texts agree."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache

from tabloc.checks.address_words import WORDS, AddressWords
from tabloc.checks.base import Flaw, Language, Translation
from tabloc.checks.forms import forms_of
from tabloc.lazy_patterns import lazy_pattern

FORMAL, INFORMAL = "formal", "informal"

_FEWEST_TEXTS = 4
_LEAST_SHARE = 0.7

_NOT_OUR_WORDS = lazy_pattern(
    r'"[^"]{0,200}"|„[^“”]{0,200}[“”]|“[^”]{0,200}”|«[^»]{0,200}»|`[^`]{0,200}`'
    r"|(?<!\S)(?=\S{0,200}(?:\w[@_\\]\w|://|\w\.[a-z]{2,4}\b))\S+"
)
"""Quotations, code and addresses."""
_YOU = re.compile(r"\byou(?:rs?|rself)?\b", re.IGNORECASE)
_SOMEBODY_ELSE = re.compile(r"\b(?:they|them|theirs?|its?|his|hers?|she|he)\b|\w['’]s\b", re.I)
_SEVERAL = lazy_pattern(
    r"\b(?:you (?:both|two|all|guys|and)|(?:of|and) you\b(?! [a-z])|(?:both|all|each|one) of you"
    r"|each other|yourselves|every(?:one|body)[,!])",
    re.IGNORECASE,
)


def words_of(language: Language) -> AddressWords | None:
    return WORDS.get(f"{language.code}-{language.region}") or WORDS.get(language.code)


@cache
def _pattern(words: str) -> re.Pattern[str]:
    # Chinese has no spaces, and Hindi's vowel signs are not letters to `\w`.
    edge = r"[\w\u0900-\u0963]"
    return re.compile(
        words if "你" in words or "您" in words else rf"(?<!{edge})(?:{words})(?!{edge})"
    )


def _first(words: str, text: str, source: str) -> str:
    """A word that the source has too is a name or a borrowing."""
    for match in _pattern(words).finditer(text) if words else ():
        if not re.search(rf"\b{re.escape(match[0])}\b", source, re.IGNORECASE):
            return match[0]
    return ""


def _used(target: str, language: Language, source: str = "") -> dict[str, str]:
    if not (words := words_of(language)):
        return {}
    target = _NOT_OUR_WORDS.sub(" ", target)
    formal = _first(words.formal, target, source)
    informal = _first(words.informal, target, source)
    if _YOU.search(source):
        informal = informal or _first(words.informal_for_you, target, source)
        if not (formal or informal or _SOMEBODY_ELSE.search(source)):
            formal = _first(words.formal_for_you, target, source)
    if formal and words.is_plural and _SEVERAL.search(source):
        formal = ""
    return {form: word for form, word in ((FORMAL, formal), (INFORMAL, informal)) if word}


def forms_used(text: Translation) -> dict[str, str]:
    """Each form in which the text addresses its reader, with a word that shows it."""
    # In subtitles people address each other, and rightly in both ways.
    if text.block.kind == "cue" or text.target == text.block.source or not words_of(text.language):
        return {}
    used: dict[str, str] = {}
    for form, _, _ in forms_of(text):
        used = _used(form.target, text.language, form.source) | used
    return used


def prevailing(forms: Iterable[str]) -> str:
    """The form that clearly most texts use, or "" if there is none."""
    counts = Counter(forms)
    for form, count in counts.most_common(1):
        if count >= _FEWEST_TEXTS and count >= _LEAST_SHARE * counts.total():
            return form
    return ""


def other_address(text: Translation) -> Flaw | None:
    if not text.address:
        return None
    other = INFORMAL if text.address == FORMAL else FORMAL
    if not (word := forms_used(text).get(other)):
        return None
    sources = (_used(form.source, text.source_language) for form, _, _ in forms_of(text))
    if any(other in used and text.address not in used for used in sources if other == INFORMAL):
        return None  # So does the source.
    return Flaw(f"“{word}” is {other}, but this language addresses its readers {text.address}ly.")
