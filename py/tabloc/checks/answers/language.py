"""Signs that an answer is not in the language that was asked for."""

import re
from collections.abc import Mapping

from tabloc.checks.answers.words import WORDS, bare, own_words
from tabloc.checks.base import Form, Language
from tabloc.checks.identifying import Likeness, are_kin, is_identifiable, model_code
from tabloc.checks.wording import HAS_LETTER, common_words, has_two_scripts
from tabloc.lazy_patterns import lazy_pattern
from tabloc.model.locales import locale_name, script

_UNSPACED_SENTENCE = lazy_pattern(r"[\u0e00-\u0eff\u3040-\u9fff]{10}").search
_KANA = re.compile("[\u3041-\u3096\u30a1-\u30fa]").findall
_HAN = lazy_pattern("[\u4e00-\u9fff]").findall
_LOOKS_LIKE_CODE = re.compile(r"--\w|\w[_=]\w|\w\(|[|\\]|\s[-/]\w").search

_LEAST_LETTERS = 20
_FITS = 0.25
"""A text that is this like its language needs no comparing with the others."""
_FLUENT = 0.2
_LEAD = 0.9
"""By how much another language must win, times the root of the text's length."""
_LEAST_WORDS_TOGETHER = 12
_FITS_TOGETHER = 0.55
_FLUENT_TOGETHER = 0.3
_LEAD_TOGETHER = 0.12
_SAMPLE = 600


def echo(form: Form) -> str | None:
    source, wanted = form.source, form.language.code
    if source[:2] != form.target[:2] and source[-3:] != form.target[-3:]:
        return None
    if form.source_language.code == wanted or (words := WORDS(source)) != WORDS(form.target):
        return None
    is_whole = source.rstrip()[-1:] in ".!?" and len(words) >= 3
    is_sentence = common_words(source) >= (2 if is_whole else 4) and not _LOOKS_LIKE_CODE(source)
    if not (is_sentence or _UNSPACED_SENTENCE(source)):
        return None
    return None if _is_translated_already(form) else "The provider answered with the source text."


def _is_translated_already(form: Form) -> bool:
    """A document or a conversation may hold a passage in the language that is wanted."""
    given, wanted = form.source_language, form.language
    if given.script != wanted.script and {given.script, wanted.script} <= HAS_LETTER.keys():
        own, other = (
            sum(map(bool, map(HAS_LETTER[one.script], form.source))) for one in (wanted, given)
        )
        if own != other:
            return own > other
    if not (is_identifiable(given.code) and is_identifiable(wanted.code)):
        return False
    likeness = Likeness(form.source)
    return likeness.to(wanted.code) > 1.5 * likeness.to(given.code)


def wrong_script(form: Form) -> str | None:
    language, answer = form.language, form.target
    if language.script in ("Hans", "Hant", "Jpan") and (other := _other_han_language(form)):
        return _in_another(form, other)
    has_letter = HAS_LETTER.get(language.script)
    if not has_letter or (has_letter(answer) and (answer.isascii() or len(answer) < 12)):
        return None
    if language.script != "Latn" and has_letter(answer):
        return None
    if language.script == "Latn" and max(answer) < "\u0370":
        return None
    own = own_words(form.source, answer)
    foreign = [word for word in own if not has_letter(word)]
    if len("".join(foreign)) <= 2 * len("".join(word for word in own if has_letter(word))):
        return None
    scripts = {name for name, has in HAS_LETTER.items() if has("".join(foreign))}
    if _may_change_script(language) and scripts <= {"Latn", "Cyrl", "Arab", "Guru"}:
        return None
    # Every language writes names and borrowed words in Latin letters.
    if scripts <= {"Latn"} and (len(own) < 3 or _is_mostly_source(form, own)):
        return None
    return f"The answer is not in the script of {locale_name(language.code)}." if scripts else None


def _may_change_script(language: Language) -> bool:
    """Many smaller languages are written in Latin letters as well as Cyrillic or Arabic ones."""
    if language.script in ("Cyrl", "Arab") and language.script not in language.locale:
        return has_two_scripts(language) or not is_identifiable(language.code)
    return has_two_scripts(language)


def _other_han_language(form: Form) -> str:
    answer = form.target
    if form.language.script != "Jpan":
        return "ja" if len(_KANA(answer)) >= 4 + len(_KANA(form.source)) // 2 else ""
    if _KANA(answer) or len(han := "".join(_HAN(answer))) < 8:
        return ""
    return "zh" if han.encode("cp932", "replace").count(b"?") >= 2 else ""


def _is_mostly_source(form: Form, own: list[str]) -> bool:
    return 2 * len(own) <= len(WORDS(bare(form.target)))


def wrong_language(form: Form) -> str | None:
    """Only a fluent sentence that is far more like another language is evidence enough."""
    wanted = model_code(form.language.code)
    if len(form.target) < _LEAST_LETTERS or not _has_model(form.language):
        return None
    own = own_words(form.source, form.target)
    sample = " ".join(own)
    if len(own) < 4 or len(sample) < _LEAST_LETTERS or _is_mostly_source(form, own):
        return None
    if sample.isupper():
        return None
    likeness = _likeness(sample)
    if (fit := likeness.to(wanted)) >= _FITS:
        return None
    score, found = likeness.best()
    if score < _FLUENT or (score - fit) * min(len(sample), 100) ** 0.5 < _LEAD:
        return None
    if are_kin(wanted, found):
        return None
    return _in_another(form, found)


def strays(forms: Mapping[int, Form]) -> dict[int, str]:
    """One call's answers that are in another language, which labels only show when together."""
    own = {index: own_words(form.source, form.target[:_SAMPLE]) for index, form in forms.items()}
    words = list(dict.fromkeys(word.lower() for each in own.values() for word in each))
    if len(forms) < 2 or len(words) < _LEAST_WORDS_TOGETHER:
        return {}
    sample = " ".join(words)
    whole = next(iter(forms.values()))._replace(source="", target=sample)
    suspects = [index for index in forms if own[index]]
    if not _has_model(whole.language):
        if not (cause := wrong_script(whole)):
            return {}
        has_letter = HAS_LETTER[whole.language.script]
        return {index: cause for index in suspects if not has_letter(forms[index].target)}
    wanted, likeness = model_code(whole.language.code), _likeness(sample[:_SAMPLE])
    if (fit := likeness.to(wanted)) >= _FITS_TOGETHER:
        return {}
    score, found = likeness.best()
    if score < _FLUENT_TOGETHER or score - fit < _LEAD_TOGETHER or are_kin(wanted, found):
        return {}
    alone = {index: _likeness(" ".join(own[index])) for index in suspects}
    return {
        index: _in_another(whole, found)
        for index, one in alone.items()
        if len(own[index]) < 3 or one.to(wanted) < max(_FITS, one.to(found))
    }


def _has_model(language: Language) -> bool:
    """And other languages in its script to be told from. A model is of the usual script."""
    return (
        language.script in ("Latn", "Cyrl", "Arab")
        and is_identifiable(model_code(language.code))
        and language.script == script(language.code)
        and not has_two_scripts(language)
    )


def _likeness(words: str) -> Likeness:
    # Also without accents, because one rare letter would decide a short text.
    return Likeness(f" {words.lower()} ", f" {bare(words)} ")


def _in_another(form: Form, found: str) -> str:
    return f"The answer reads as {locale_name(found)}, not {locale_name(form.language.code)}."
