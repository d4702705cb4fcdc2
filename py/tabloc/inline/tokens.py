"""The codes that stand alone in a text, in every syntax that has no nesting.

Each repeat in these patterns is possessive or bounded, and none can be entered again from inside
itself, so a scan takes linear time.
"""

import re
from functools import cache, lru_cache
from itertools import pairwise

from tabloc.inline import kinds
from tabloc.inline.tags import TAG, tag_code
from tabloc.lazy_patterns import lazy_pattern
from tabloc.model.runs import Code, Run, Runs, joined, walk

_FORMAT = r"[-+#0,']{0,4}(?:[0-9]{1,3}|\*)?(?:\.(?:[0-9]{1,3}|\*))?"
_LENGTH = r"(?:hh|ll|[hlLqzjt]|I64)"
_PRINTF = (
    r"%(?:[0-9]{1,2}\$)?#@\w++@"
    rf"|%(?:[0-9]{{1,2}}\$|\([\w.-]++\)){_FORMAT}(?:{_LENGTH}[diouxXfegs]|t[A-Za-z]|[A-Za-z@])"
    # After a digit a percent sign is nearly always just that: "50%off", "100%ig", "20%-os".
    r"|(?<=[0-9])%[sd@](?![^\W\d])"
    r"|(?<![0-9])%(?![0-9][A-F]|[A-F][0-9A-F](?![a-z])|20[a-z]|[0-9]{2}[a-z]{2})"
    # Drupal's "%title" and "%link" only start like a length and a conversion.
    rf"(?:{_FORMAT}(?:(?![hlt][eio][a-z]{{2}}){_LENGTH}[diouxXfegs]|[sd@]|[iuf](?![a-z]{{3}})|S(?![a-z])"
    r"|[xXcegGpo](?![A-Za-z]))|[-_]?[A-Za-z](?![A-Za-z])|[a-z_]{3,}+)"
)
_STRFTIME = r"%[-_0^:]?[A-Za-z]"
_IS_STRFTIME = lazy_pattern(
    r"(?<![0-9])%[-_0^]?(?:[YyBHIMA](?![A-Za-z0-9])|[bma][ ,./-]{1,2}%|[de][ ./-]{1,2}%-?[bm]\b)"
)
# The sign that ends a name starts nothing: "%link%A guide" is no date.
_LONG_NAME = re.compile(r"%[a-z][A-Za-z_]{3,}+%")
_PERCENT_NAME = r"%(?![0-9A-F]{2}%)[A-Za-z_][A-Za-z0-9_.-]*+%"
# Beside printf, "%dx%d" and "%lld%%" must not be taken for names.
_GUARDED_PERCENT_NAME = (
    r"%(?![0-9A-F]{2}%|l{0,2}[sdiufc][^a-z]|[dus][a-z]%)[A-Za-z_][A-Za-z0-9_.-]++%(?![sd]\b)"
)
_PERCENT = rf"%(?={_GUARDED_PERCENT_NAME})|%%?"
_BRACE = (
    r"\$?\{(?: ?[#/$@]?\w[\w.\[\]-]*+ ?)?(?:![rsa])?(?:, ?-?[0-9]++)?(?::[^{}\n]{0,60}+)?\}"
    r"|\{\w++, ?(?:number|date|time)(?:,[^{}]{0,60}+)?\}"
    r"|\$\{[A-Za-z_][^{}\n]{0,200}+\}"
)
_URL_PART = r"(?:[A-Za-z0-9_~/#=+@*-]|%[0-9A-Fa-f]{2}|&(?![a-z]{2,6};)|&amp;|\([\w-]++\))"
_URL = (
    rf"(?<![A-Za-z0-9])(?:(?:https?|s?ftps?|wss?|file)://|www\.|mailto:)"
    rf"(?:[.,:;!?]{{0,3}}+{_URL_PART})++"
    r"|(?<![A-Za-z0-9_.+-])[A-Za-z0-9_.+-]++@[A-Za-z0-9-]++(?:\.[A-Za-z][A-Za-z0-9-]*+)++"
)
_REFERENCE = (
    r"\$t\((?:[^()]|\([^()]*+\))*+\)"
    r"|@(?:\.[a-z]++)?:(?:\([\w.-]++\)|\{[^{}]++\}|[A-Za-z0-9_-]++(?:\.[A-Za-z0-9_-]++)*+)"
)
ENTITY = r"&(?:[A-Za-z][A-Za-z0-9]{1,30}|#[0-9]{1,7}|#[xX][0-9A-Fa-f]{1,6});"
# Qt Designer puts a doctype and a style sheet before a label's rich text.
_UNSEEN = r"<!--[^<>]*-->|<!(?:DOCTYPE|doctype) [^<>]*+>|<style\b[^<>]*+>[^<]*+</style>"
QT_CODE = r"%L?(?:[1-9][0-9]?(?![0-9$])|n)"
DOLLAR_CODE = r"\$[A-Za-z0-9_@]++\$|\$[1-9]"
COLON_CODE = r"(?<![A-Za-z0-9_:/@)}\]]):[A-Za-z][A-Za-z0-9_]++"
UNDERSCORES_CODE = r"__[A-Za-z][A-Za-z0-9.]*+(?:_[A-Za-z0-9.]++)*+__"
# Apple's "^[%lld item](inflect: true)".
_AGREEMENT = r"\]\((?:inflect|morphology|agreeWith)\w*+:[^()]{0,200}+\)"
_INFLECTION = rf"\^\[(?=[^\[\]]*+{_AGREEMENT})|{_AGREEMENT}"
_BBCODE_NAMES = "b|i|u|s|url|color|size|font|font_size|code|center|right|quote|wave|shake|rainbow"
_BBCODE = rf"\[/?(?:{_BBCODE_NAMES})(?:[= ][^\[\]]{{0,200}}+)?\](?!\()"

_PATTERNS = (
    (kinds.TAGS, "comment", _UNSEEN),
    (kinds.TAGS, "tag", TAG),
    (kinds.TAGS, "entity", ENTITY),
    (kinds.TAGS, "template", r"<%[=-][^%<>]{1,200}+%>"),
    (kinds.PRINTF, "inflection", _INFLECTION),
    (kinds.REFERENCES, "reference", _REFERENCE),
    (kinds.RUBY, "ruby", rf"%\{{[\w.-]++\}}|%<\w++>{_FORMAT}[A-Za-z]"),
    (kinds.DOUBLE_BRACES, "mustache", r"\{\{\{[^{}]++\}\}\}|\{\{[^{}]++\}\}|\{%[^{}%]++%\}"),
    (kinds.BRACES, "escape", r"\{'[^'{}]{1,8}'\}"),
    (kinds.BRACES, "brace", _BRACE),
    (kinds.DOLLAR, "dollars", r"\$\$"),
    (kinds.DOLLAR, "dollar", DOLLAR_CODE),
    (kinds.QT, "qt", QT_CODE),
    (kinds.SHELL, "shell", r"\$[A-Za-z_][A-Za-z0-9_]*+"),
    (kinds.WIKI, "wiki", r"\$[1-9][0-9]?"),
    (kinds.COLON, "colon", COLON_CODE),
    (kinds.UNDERSCORES, "underscores", UNDERSCORES_CODE),
)

UNSIGNALLED = kinds.COLON | kinds.UNDERSCORES
"""Syntaxes whose codes start with a character that is too common to search for."""

_has_sign = re.compile(r"[%{}<&$@\]]").search
_STARTS = r"[%{}<&$@:_^\[\]]"
_first_start = re.compile(_STARTS).search


@cache
def _scanner(flags: int, dates: bool, urls: bool, bbcode: bool) -> re.Pattern[str]:
    patterns = [(name, pattern) for flag, name, pattern in _PATTERNS if flags & flag]
    if bbcode and flags & kinds.TAGS:
        patterns.append(("bbcode", _BBCODE))
    if flags & kinds.BRACES and not flags & kinds.DOUBLE_BRACES:
        patterns.insert(0, ("doubled", r"\{\{|\}\}"))
    if dates:
        patterns += [("strftime", _STRFTIME), ("percent", "%%")]
    elif flags & kinds.PRINTF:
        patterns += [("symfony", _GUARDED_PERCENT_NAME), ("printf", _PRINTF), ("percent", _PERCENT)]
    elif flags & kinds.SYMFONY:
        patterns.append(("symfony", _PERCENT_NAME))
    groups = "|".join(f"(?P<{name}>{pattern})" for name, pattern in patterns) or "(?!)"
    codes = f"(?={_STARTS})(?:{groups})"
    return re.compile(f"{codes}|(?P<url>{_URL})" if urls else codes)


@lru_cache(maxsize=4096)
def _code(kind: str, spelling: str) -> Run:
    if kind == "tag":
        return tag_code(spelling)
    if kind == "dollars":
        return "$"
    if kind == "bbcode":
        return Code("close" if spelling[1] == "/" else "open", kind, spelling)
    if kind == "inflection":
        return Code("open" if spelling == "^[" else "close", kind, spelling)
    return Code("placeholder", {"doubled": "escape", "shell": "brace"}.get(kind, kind), spelling)


def scan(text: str, flags: int) -> list[Run]:
    """Text and codes, with tags not yet paired."""
    urls = "://" in text or "@" in text or "www." in text
    if not (urls or _has_sign(text) or flags & UNSIGNALLED):
        return [text] if text else []
    percents = flags & kinds.PRINTF and "%" in text
    dates = bool(percents and "%s" not in text and _IS_STRFTIME.search(_LONG_NAME.sub("", text)))
    runs: list[Run] = []
    position = 0
    first = None if urls else _first_start(text)  # The scanner is slow to pass over words.
    scanner = _scanner(flags, dates, urls, "[/" in text)
    for match in scanner.finditer(text, first.start() if first else 0):
        start = match.start()
        if start > position:
            runs.append(text[position:start])
        runs.append(_code(match.lastgroup or "", match[0]))
        position = match.end()
    if position < len(text):
        runs.append(text[position:])
    return _settle_percents(runs) if percents else runs


def _settle_percents(runs: list[Run]) -> list[Run]:
    """A percent sign is text wherever `spell` would write it back as it was found."""
    signs = {run.data for run in runs if isinstance(run, Code) and run.type == "percent"}
    if not signs:
        return runs
    formatted = any(isinstance(run, Code) and run.type == "printf" for run in runs)
    if signs != ({"%%"} if formatted else {"%"}):
        return runs
    return ["%" if isinstance(run, Code) and run.type == "percent" else run for run in runs]


def escaped(runs: Runs, flags: int) -> Runs:
    """With the percent and dollar signs of the text doubled, where the syntax needs it."""
    if flags & kinds.DOLLAR:
        runs = tuple(run.replace("$", "$$") if isinstance(run, str) else run for run in runs)
    if flags & kinds.PRINTF and any(isinstance(run, str) and "%" in run for run in runs):
        codes = [run for run in runs if isinstance(run, Code)]
        formatted = any(code.type == "printf" or code.data == "%%" for code in codes)
        # Ruby would take the sign and the start of the code after it for one escape.
        formatted = formatted or any(
            isinstance(text, str) and text[-1] == "%" and getattr(code, "type", "") == "ruby"
            for text, code in pairwise(runs)
        )
        if formatted and all(code.data != "%" for code in codes):
            return tuple(run.replace("%", "%%") if isinstance(run, str) else run for run in runs)
    return runs


def has_printf(runs: Runs) -> bool:
    return any(isinstance(run, Code) and run.type == "printf" for run in walk(runs))


def with_percent_codes(form: Runs) -> Runs:
    """A plural is formatted even in a form with no argument, where `escaped` doubles nothing."""
    if has_printf(form):
        return form
    sign = Code("placeholder", "percent", "%%")
    pieces = (re.split("(%)", run) if isinstance(run, str) else [run] for run in form)
    return joined(sign if piece == "%" else piece for some in pieces for piece in some)
