"""Pseudo-translation: the source with accents, in the target language's plural forms."""

import re
from codecs import charmap_decode

from tabloc.inline.embedded import embedded
from tabloc.inline.segments import layout
from tabloc.inline.syntaxes import syntax_named
from tabloc.lazy_patterns import lazy_pattern
from tabloc.model.blocks import NO_SYNTAX, FileSyntax
from tabloc.model.runs import Choice, Code, Runs, plain_text

_PLAIN = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
_ACCENTED = "áƀçðéƒĝĥíĵķĺɱñóþǫŕšţúṽŵẋýžÁƁÇÐÉƑĜĤÍĴĶĹṀÑÓÞǪŔŠŢÚṼŴẊÝŽ"
_ACCENTS = "".join(map(chr, range(256))).translate(str.maketrans(_PLAIN, _ACCENTED))

_has_accent = lazy_pattern(f"[{_ACCENTED}]").search
_has_plain_letter = re.compile("[A-Za-z]").search
# Some real words have no plain letter, such as Icelandic "þú" and Czech "šíří", but each keeps to
# the alphabet of its language.
_ALPHABETS = [set(letters) for letters in ("áðéíóþúý", "áéíóúýšžĺŕ", "áçéíñóú", "ĝĥĵ", "ķšž", "ţ")]


def _accented(runs: Runs) -> Runs:
    found = embedded(runs)
    return found.restored([_with_accents(r) if isinstance(r, str) else r for r in found.runs])


def _with_accents(text: str) -> str:
    if text.isascii():  # Read as a code page, which is ten times as quick.
        return charmap_decode(text.encode(), "strict", _ACCENTS)[0]
    return text.translate(_ACCENTS)


def pseudo(source: Runs, locale: str, syntax: FileSyntax = NO_SYNTAX) -> Runs:
    if Choice not in map(type, source):
        return _accented(source)
    plan = layout(source, locale, (), syntax)
    runs = plan.assemble([_accented(segment.runs) for segment in plan.segments])
    return syntax_named(syntax.name).tidied(runs)


def _own_words(runs: Runs) -> str:
    return "".join(
        "\n".join(_own_words(form) for _, form in run.variants) if isinstance(run, Choice) else run
        for run in embedded(runs).runs
        if not isinstance(run, Code)
    )


def looks_pseudo(source: Runs, target: Runs) -> bool:
    """Also true of pseudo text that was made from an older source."""
    text = plain_text(target)
    if not _has_accent(text):
        return False
    if _has_plain_letter(text := _own_words(target)) or not _has_accent(text):
        return False
    original = _own_words(source)
    if text == original:
        return False
    if set(text.split("\n")) <= set(original.translate(_ACCENTS).split("\n")):
        return True
    letters = {letter for letter in text if letter.isalpha()}
    accents = {letter.lower() for letter in letters.intersection(_ACCENTED)}
    if len(letters.difference(_ACCENTED, original)) > len(accents):
        return False
    return not any(accents <= alphabet for alphabet in _ALPHABETS)
