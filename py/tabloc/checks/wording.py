"""Checks for untranslated, cut-off or careless wording."""

from operator import eq

from tabloc.checks.base import CODES, Flaw, Form, Language, Translation
from tabloc.formats.subtitles.scripts import width
from tabloc.inline.plurals import categories
from tabloc.lazy_patterns import lazy_pattern
from tabloc.model.runs import Choice, plain_text

_LETTERS = {
    "Arab": "\u0600-\u06ff",
    "Armn": "\u0530-\u058f",
    "Beng": "\u0980-\u09ff",
    "Cyrl": "\u0400-\u052f",
    "Deva": "\u0900-\u097f",
    "Ethi": "\u1200-\u139f",
    "Geor": "\u10a0-\u10ff\u1c90-\u1cbf",
    "Grek": "\u0370-\u03ff\u1f00-\u1fff",
    "Gujr": "\u0a80-\u0aff",
    "Guru": "\u0a00-\u0a7f",
    "Hans": "\u3400-\u9fff",
    "Hant": "\u3400-\u9fff",
    "Hebr": "\u0590-\u05ff",
    "Jpan": "\u3040-\u30ff\u3400-\u9fff\uff66-\uff9f",
    "Khmr": "\u1780-\u17ff",
    "Knda": "\u0c80-\u0cff",
    "Kore": "\uac00-\ud7af\u1100-\u11ff",
    "Laoo": "\u0e80-\u0eff",
    "Latn": "A-Za-z\u00c0-\u024f\u1e00-\u1eff",
    "Mlym": "\u0d00-\u0d7f",
    "Mymr": "\u1000-\u109f",
    "Orya": "\u0b00-\u0b7f",
    "Sinh": "\u0d80-\u0dff",
    "Taml": "\u0b80-\u0bff",
    "Telu": "\u0c00-\u0c7f",
    "Thai": "\u0e00-\u0e7f",
    "Tibt": "\u0f00-\u0fff",
}
HAS_LETTER = {script: lazy_pattern(f"[{letters}]").search for script, letters in _LETTERS.items()}
_TWO_SCRIPTS = {"sr", "bs", "uz", "kk", "az", "ku", "pa"}
"""A code without a script does not say which of two is meant."""
_WORD = lazy_pattern(r"(?<![^\s(\"“])[^\W\d_]{2,}(?![^\s.,:;!?)\"”…]|[.:]\S)")
_REPEAT = lazy_pattern(rf"(?<![^\s{CODES}])([^\W\d_]{{2,}}) \1(?![^\s.,:;!?])")
_RIGHTLY_REPEATED = {
    "de": "die der das den dem sie",
    "en": "had that",
    "fr": "nous vous faire",
    "nl": "je dat die het ze zijn is in op aan voor",
    "da": "for det der de om til",
    "nb": "for det om til",
    "sv": "för det om till",
    "pt": "se para como",
    "es": "se como",
    "ro": "mai sa",
    "af": "nie is",
}
_REDUPLICATING = {"id", "ms", "fil", "tl", "jv", "su", "vi", "tr", "sw", "yo", "mi", "az", "eu"}
_LONG_ENOUGH_TO_COMPARE = 40


def common_words(text: str) -> int:
    """Names, commands and abbreviations are often the same in every language."""
    return sum(word.islower() or word == word.swapcase() for word in _WORD.findall(text))


def unchanged(text: Translation) -> Flaw | None:
    source, languages = text.block.source, (text.source_language, text.language)
    if source != text.target or text.confirmed or languages[0].code == languages[1].code:
        return None
    words = plain_text(source)
    if Choice in map(type, source):
        words = words.partition("\n")[0]
    if common_words(words) < (2 if languages[0].script == languages[1].script else 1):
        return None
    return Flaw("The translation is the same as the source.")


def has_two_scripts(language: Language) -> bool:
    return language.code in _TWO_SCRIPTS and language.script not in language.locale


def wrong_script(form: Form) -> Flaw | None:
    language = form.language
    has_letter = HAS_LETTER.get(language.script)
    if not has_letter or has_letter(form.target):
        return None
    if has_two_scripts(language):
        return None
    least = 1 if language.script == "Latn" else 2
    if common_words(form.target) < least or common_words(form.source) < least:
        return None
    return Flaw("The translation has no letter of its language's script.")


def repeated_word(form: Form) -> Flaw | None:
    language = form.language
    if language.script not in ("Latn", "Cyrl", "Grek") or language.code in _REDUPLICATING:
        return None
    words = form.target.replace(",", " ").replace(".", " ").rstrip("!?: \n").split()
    if not any(map(eq, words, words[1:])):
        return None
    for match in _REPEAT.finditer(form.target):
        allowed = _RIGHTLY_REPEATED.get(language.code, "").split()
        if match[1].lower() not in allowed and not _REPEAT.search(form.source):
            fixed = form.target[: match.end(1)] + form.target[match.end() :]
            return Flaw(f"“{match[1]}” is there twice in a row.", fixed)
    return None


def initial_capital(form: Form) -> Flaw | None:
    """Only for a sentence: a label's case is a matter of style."""
    source, target = form.source, form.target
    if not (target[0].islower() and source[:1].isupper() and source[1:2].islower()):
        return None
    first = target.split()[0]
    if source[-1] not in ".!?" or form.language.script == "Geor" or not first.isalpha():
        return None
    if not first.islower() or first in source:
        return None
    capital = "İ" if first[0] == "i" and form.language.code in ("tr", "az") else first[0].title()
    return Flaw("The sentence starts with a small letter.", capital + target[1:])


def length_ratio(form: Form) -> Flaw | None:
    """A text that was cut off, or that came with a model's remarks."""
    source, target = len(form.source), len(form.target)
    if source < 4 * target < 16 * source or max(source, target) < _LONG_ENOUGH_TO_COMPARE:
        return None
    source, target = (width(" ".join(text.split())) for text in (form.source, form.target))
    if source >= _LONG_ENOUGH_TO_COMPARE and target * 4 < source:
        return Flaw("The translation is under a quarter as long as the source.")
    if target > 4 * source + _LONG_ENOUGH_TO_COMPARE:
        return Flaw("The translation is over four times as long as the source.")
    return None


def same_plurals(text: Translation) -> Flaw | None:
    """Only where nouns change with the number as a rule."""
    source, target = text.block.source[0], text.target[0]
    if not (isinstance(source, Choice) and isinstance(target, Choice)) or target.kind != "plural":
        return None
    if len(categories(text.language.locale, "integer")) < 3 or len(target.variants) < 3:
        return None
    forms = {runs for _, runs in target.variants}
    # "Files: 3" is the usual way to need no agreement.
    if len(forms) > 1 or ":" in plain_text(text.target) or "(" in plain_text(text.target):
        return None
    if len({runs for _, runs in source.variants}) > 1:
        return Flaw("Every plural form is the same.")
    return None
