"""Signs that a model spoke for itself: a refusal, a remark, a fence, a loop or a cut."""

import re

from tabloc.checks.answers.words import bare
from tabloc.checks.base import CODES, Form
from tabloc.formats.subtitles.scripts import width
from tabloc.inline.sentences import split_text
from tabloc.lazy_patterns import lazy_pattern

_REFUSALS = {
    "en": r"\bI(?: can(?:['’]?t|not)| won['’]t| will not|(?:['’]m| am) (?:unable|not able) to)"
    r" (?:\w+ )?(?:assist|help|translate|comply|provide|fulfil|do that|process|continue|complete)"
    r"|\bas an AI\b|\bI['’]m sorry, but I|\bI must decline",
    "de": r"\b(?:ich kann|kann ich) [^.]{0,50}(?:nicht|keine) [^.]{0,20}"
    r"(?:helfen|übersetzen|behilflich|erfüllen|nachkommen)|\bals KI\b",
    "fr": r"\bje ne (?:peux|suis) pas [^.]{0,30}(?:aider|traduire|répondre à cette)",
    "es": r"\bno puedo (?:ayudar|traducir|cumplir|asistir)",
    "pt": r"\bnão posso (?:ajudar|traduzir|atender)",
    "it": r"\bnon posso (?:aiutar|tradurre|assister|soddisfare)",
    "nl": r"\bik kan [^.]{0,40}niet [^.]{0,20}(?:helpen|vertalen)",
    "pl": r"\bnie mogę [^.]{0,20}(?:pomóc|przetłumaczyć)",
    "ru": r"\bне могу [^.]{0,20}(?:помочь|перевести)",
    "ja": r"(?:お手伝い|お応え)(?:することは)?でき(?:ません|かねます)"
    r"|申し訳.{0,30}翻訳.{0,6}できません",
    "zh": r"我(?:无法|無法|不能)(?:协助|協助|帮|幫|翻译|翻譯|满足|滿足)",
    "ko": r"도와드릴 수 없|죄송.{0,30}번역할 수 없",
}
_REFUSES = {code: lazy_pattern(words, re.IGNORECASE).search for code, words in _REFUSALS.items()}
_SAYS_NO = lazy_pattern(
    r"sorry|can ?not|n['’]t|unable|\bnot?\b|\bai\b|fail|nicht|kein|\bpas\b|\bnao\b|\bnon\b|niet"
    r"|\bnie\b|\bне\b|ません|ない|[不无無]|없"
).search
# These are matched against bare text.
_TRANSLATION = (
    r"translat|ubersetz|tradu[ckzt]|vertal|tłumacz|перев[ое]д|переклад|oversat|oversett|preklad"
    r"|ceviri|kaanno|fordit|terjemah|翻訳|翻译|翻譯|译文|譯文|訳文|번역|ترجم|תרגום|μεταφρ|अनुवाद"
)
_names_translation = lazy_pattern(_TRANSLATION).search
_PREAMBLE = lazy_pattern(rf"[^:：\n]{{0,60}}(?:{_TRANSLATION})[^:：\n]{{0,50}}[:：]\s*\S").match
_ENGLISH_REMARK = lazy_pattern(
    r"^(?:sure|certainly|of course)[,!]|^here(?: is|['’]s| you go)\b[^:\n]*:"
    r"|(?<=.)[\n(\[]\s*\**(?:note|translator['’]s note|explanation|literally|alternatively)\**[:,]"
    r"|[.!?。] note:|let me know if|hope th(?:is|at) helps|would you like me to"
).search
_AFTERWORD = lazy_pattern(rf"(?:\n|[.!?。]\s*\()[^\n]*(?:{_TRANSLATION})[^\n]*$").search
_WRAPPING = re.compile(r'```|~~~|^\s*[\[{]+\s*"(?:id|text|translations?)"\s*:').search
_REPEATS = re.compile(r"(?s)(.{2,60}?)\1{4}").finditer
_DENSITY = dict.fromkeys(("Jpan", "Kore", "Thai", "Hebr", "Arab", "Ethi", "Deva", "Beng"), 1.35)
_DENSITY |= {"Khmr": 1.35, "Hans": 1.7, "Hant": 1.7}
"""How much more a script may say in the same width."""


def refusal(form: Form) -> str | None:
    if len(form.target) < 8:
        return None
    wanted, given = form.language.code, form.source_language.code
    for code in {"en", wanted} & _REFUSES.keys():
        if not _REFUSES[code](form.target) or _REFUSES[code](form.source):
            continue
        # In the language that was asked for, it may be what the source says.
        if code != wanted or (given in _REFUSES and not _SAYS_NO(bare(form.source))):
            return "The answer is a refusal to translate."
    return None


def remark(form: Form) -> str | None:
    source, answer = form.source, form.target
    if len(answer) < 12:
        return None
    said = "The answer holds a remark besides the translation."
    if form.language.code != "en" and _ENGLISH_REMARK(answer.lower()):
        return None if _ENGLISH_REMARK(source.lower()) else said
    more_colons = answer.count(":") + answer.count("：") > source.count(":") + source.count("：")
    more_lines = answer.strip().count("\n") > source.count("\n")
    if (more_colons and _PREAMBLE(bare(answer))) or (
        (more_lines or answer.count("(") > source.count("(")) and _AFTERWORD(bare(answer)[-300:])
    ):
        return None if _names_translation(bare(source)) else said
    if more_lines and "\n" not in source.strip() and "\n\n" in answer.strip():
        is_added = len(split_text(answer.replace("\n\n", ". "))) > len(split_text(source))
        return said if is_added and width(answer) > 1.1 * width(source) else None
    return None


def fence(form: Form) -> str | None:
    if _WRAPPING(form.target) and not _WRAPPING(form.source):
        return "The answer is wrapped in a code fence or in JSON."
    return None


def loop(form: Form) -> str | None:
    source, answer = form.source, form.target
    if len(answer) < 1.5 * len(source) + 10 and answer.count(answer[-6:-2] or answer) < 5:
        return None
    if _has_loop(answer) and not _has_loop(source):
        return "The answer repeats itself."
    pieces = [piece.strip() for piece in split_text(answer)]
    if len(pieces) - len(set(pieces)) >= 2 and len(pieces) > len(split_text(source)) + 1:
        return "The answer repeats itself."
    return None


def _has_loop(text: str) -> bool:
    return any(any(map(str.isalpha, set(match[1]))) for match in _REPEATS(text[-1000:]))


def too_long(form: Form) -> str | None:
    source, answer = form.source, form.target
    if len(answer) > 3 * len(source) + 60 and len(answer) > 3 * width(source) + 60:
        return f"The answer has {len(answer):,} characters, for a source of {len(source):,}."
    return None


def cut_short(form: Form) -> str | None:
    if len(form.source) < 40 or len(form.target) > 0.6 * width(form.source):
        return None
    source, answer = (" ".join(text.split()) for text in (form.source, form.target))
    share = max(width(answer), len(answer)) / max(width(source), 1)
    share *= _DENSITY.get(form.language.script, 1)
    sentences = split_text(source)
    # Where each sentence has a code, the validator knows that none is lost: they were joined.
    is_vouched_for = all(not set(CODES).isdisjoint(sentence) for sentence in sentences)
    if share < 0.52 and len(split_text(answer)) < len(sentences) and not is_vouched_for:
        return "The answer leaves out some of the source's sentences."
    if share < 0.22 and len(source) >= 60:
        return "The answer leaves out most of the source."
    return None
