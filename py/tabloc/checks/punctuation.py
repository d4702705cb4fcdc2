"""Checks of punctuation, by each language's rules."""

import re

from tabloc.checks.base import SIGN, TAG, VALUE, Flaw, Form, Language
from tabloc.lazy_patterns import lazy_pattern

_STOP, _QUESTION, _EXCLAMATION, _COLON, _ELLIPSIS = ".?!:…"
_NAMES = {
    _STOP: "a full stop",
    _QUESTION: "a question mark",
    _EXCLAMATION: "an exclamation mark",
    _COLON: "a colon",
    _ELLIPSIS: "an ellipsis",
}
_KINDS = {
    mark: kind
    for kind, marks in {
        _STOP: ".。．｡।॥۔։።။។᙮᠃꓿᱾꯫|",
        _QUESTION: "?？؟፧\u037e⁇",
        _EXCLAMATION: "!！‼",
        _COLON: ":：፦៖",
        _ELLIPSIS: "…⋯",
    }.items()
    for mark in marks
}
_CLOSERS = TAG + " \t\r\n\xa0\u202f\u200b\u200e\u200f\u202c\u2069\"'”“’‘»«」』)）]*_"
_CJK = {_STOP: "。", _QUESTION: "？", _EXCLAMATION: "！", _COLON: "："}
_OWN_MARKS = {
    "Hans": _CJK,
    "Hant": _CJK,
    "Jpan": _CJK,
    "Arab": {_QUESTION: "؟"},
    "Grek": {_QUESTION: ";"},
    "Deva": {_STOP: "।"},
    "Beng": {_STOP: "।"},
    "Guru": {_STOP: "।"},
    "Ethi": {_STOP: "።"},
    "ur": {_STOP: "۔", _QUESTION: "؟"},
    "mr": {},
}
# These end sentences with a space or a particle, or put their marks inside the word.
_NO_END_MARKS = {"Thai", "Laoo", "Khmr", "Mymr", "Tibt", "Armn"}
_ACCELERATOR = lazy_pattern(r"[(（][&_][A-Za-z0-9][)）]\Z")
_is_abbreviated = lazy_pattern(
    r"(?i)(?:\b(?:etc|inc|ltd|co|min|max|sec|approx|vs|incl|usw|bzw)|\.\w+|\A\W*\w{1,4})\.\Z"
).search
# Many languages put a full stop after an ordinal, and shorten more words than any list holds.
_may_be_abbreviated = lazy_pattern(rf"(?:\b[^\W\d_]{{1,4}}|[0-9{VALUE}])\.\Z").search

_BRACKETS = {"(": ")", "[": "]", "「": "」", "『": "』", "【": "】", "《": "》"}
_has_bracket = lazy_pattern(r"[()\[\]（）「」『』【】《》]").search
_NOT_A_BRACKET = lazy_pattern(r"[:;]-?[()](?!\w)|(?:\A|(?<=\n))\s*\w\)")
_QUOTES = lazy_pattern(r'(?<![0-9א-ת])"|"(?![\sא-ת]|\Z)|[“”„«»]')
_ALL_QUOTES = lazy_pattern('["“”„«»]')
_OPENING_QUOTES = "\"'“„«»”‘「『"
_DOUBLED = lazy_pattern(r"(?<![.,;:，。、])([.,;，。、])\1(?![.,/\\。，])")
_ASCII_AFTER_IDEOGRAPH = re.compile(r"(?<=[\u3040-\u30ff\u4e00-\u9fff])([,;]) ?(?![ -~])")
_ASCII_AFTER_ARABIC = re.compile(r"(?<=[\u0621-\u06d3])[,;?]")
_WIDE = {",": "，", ";": "；"}
_ARABIC = {",": "،", ";": "؛", "?": "؟"}


def _ending(text: str, language: Language) -> str:
    text = text.rstrip(" ")
    if text[-1:] in ")）":
        text = _ACCELERATOR.sub("", text)
    text = text.rstrip(_CLOSERS)
    last = text[-1:]
    if last == SIGN:
        return SIGN
    if text.endswith(("..", "。。", ". .")):
        return _ELLIPSIS
    return _QUESTION if last == ";" and language.script == "Grek" else _KINDS.get(last, "")


def _ending_may_differ(form: Form, wanted: str, found: str) -> bool:
    kinds, scripts = {wanted, found}, {form.language.script, form.source_language.script}
    if SIGN in kinds or scripts & _NO_END_MARKS or kinds == {_STOP, _EXCLAMATION}:
        return True
    # A Japanese question ends in か。, and a lead-in is a whole sentence where the verb comes last.
    if scripts & {"Jpan", "Kore"} and (
        kinds <= {_STOP, ""} or kinds - {_STOP} < {_QUESTION, _COLON}
    ):
        return True
    if kinds == {_STOP, ""}:
        stopped = (form.source if wanted else form.target).rstrip()
        if stopped[-1] in ")）" or _is_abbreviated(stopped[-12:]):
            return True
        is_label = stopped.count(" ") < 3 and stopped[-1] == "."
        return bool(found) and (is_label or bool(_may_be_abbreviated(stopped[-12:])))
    return False


def _mark(kind: str, form: Form) -> str:
    if kind == _ELLIPSIS:
        return "..." if "..." in form.source else kind
    language = form.language
    own = _OWN_MARKS.get(language.code, _OWN_MARKS.get(language.script, {}))
    spaced = language.code == "fr" and kind != _STOP and (kind == _COLON or language.region != "CA")
    return "\xa0" * spaced + own.get(kind, kind)


def end_punctuation(form: Form) -> Flaw | None:
    source, target = form.source, form.target
    if source[-1:].isalpha() and target[-1:].isalpha():
        return None
    if source[-1:] == target[-1:] == "." and source[-2:-1].isalpha() and target[-2:-1].isalpha():
        return None
    wanted, found = _ending(source, form.source_language), _ending(target, form.language)
    if wanted == found or _ending_may_differ(form, wanted, found):
        return None
    if wanted:
        message = f"The source ends with {_NAMES[wanted]}, and the translation does not."
    else:
        message = f"The translation ends with {_NAMES[found]}, and the source does not."
    text = target.rstrip()
    if found and text[-1] in _CLOSERS:
        return Flaw(message)
    words = text.rstrip("".join(_KINDS) + ";").rstrip() if found else text
    return Flaw(message, words + (wanted and _mark(wanted, form)) + target[len(text) :])


def _unmatched(text: str) -> str:
    text = text.replace("（", "(").replace("）", ")")
    for opening, closing in _BRACKETS.items():
        if text.count(opening) != text.count(closing):
            bare = _NOT_A_BRACKET.sub("", text)
            if extra := bare.count(opening) - bare.count(closing):
                return opening if extra > 0 else closing
    return ""


def brackets(form: Form) -> Flaw | None:
    if _has_bracket(form.target) and (loose := _unmatched(form.target)):
        return None if _unmatched(form.source) else Flaw(f"A “{loose}” has no partner.")
    return None


def quotes(form: Form) -> Flaw | None:
    """Inches, and the marks inside Hebrew abbreviations, are not quotes."""
    source, target = form.source, form.target
    if not len(_ALL_QUOTES.findall(target)) % 2 or not len(_QUOTES.findall(target)) % 2:
        return None
    if len(_ALL_QUOTES.findall(source)) % 2 or SIGN in target:
        return None
    return Flaw("A quotation mark has no partner.")


def added_quotes(form: Form) -> Flaw | None:
    """Language models like to quote their answer."""
    source, target = form.source, form.target
    if target[0] not in _OPENING_QUOTES or target[-1] not in '"”“»«」' or len(target) < 3:
        return None
    inner = target[1:-1]
    if any(mark in inner or mark in source for mark in _OPENING_QUOTES + SIGN if mark != "'"):
        return None
    if source.startswith("'"):
        return None
    return Flaw("The whole translation is in quotation marks, unlike the source.", inner.strip())


def double_punctuation(form: Form) -> Flaw | None:
    if (match := _DOUBLED.search(form.target)) and not (
        match[0] in form.source or _ELLIPSIS in form.source
    ):
        return Flaw(f"“{match[1]}” is there twice.", _DOUBLED.sub(r"\1", form.target))
    return None


def spanish_opening(form: Form) -> Flaw | None:
    if form.language.code != "es":
        return None
    target = form.target
    for opening, closing in ("¿?", "¡!"):
        if opening not in target and (end := re.search(rf"(?<=\w)[{closing}](?:\Z|\s)", target)):
            is_one_clause = target[0].isalpha() and not re.search("[.,:;!?]", target[: end.start()])
            fixed = opening + target if is_one_clause else None
            return Flaw(f"Spanish opens with “{opening}” what it closes with “{closing}”.", fixed)
    return None


def local_punctuation(form: Form) -> Flaw | None:
    script = form.language.script
    if script in ("Hans", "Hant", "Jpan"):
        pattern, own = _ASCII_AFTER_IDEOGRAPH, _WIDE | ({",": "、"} if script == "Jpan" else {})
    elif script == "Arab":
        pattern, own = _ASCII_AFTER_ARABIC, _ARABIC
    else:
        return None
    if not (match := pattern.search(form.target)):
        return None
    fixed = pattern.sub(lambda found: own[found[0][0]], form.target)
    return Flaw(f"This script writes “{match[0][0]}” as “{own[match[0][0]]}”.", fixed)
