"""`java.text.MessageFormat`, in which every apostrophe quotes, and twice over inside a choice."""

import re

from tabloc.inline import kinds
from tabloc.inline.kinds import BROKEN, MalformedError
from tabloc.inline.tags import TAG, balanced, tag_code
from tabloc.inline.tokens import scan
from tabloc.lazy_patterns import lazy_pattern
from tabloc.model.runs import Choice, Code, Run, Runs

has_argument = re.compile(r"\{[0-9]++\s*+[,}]").search
has_choice = re.compile(r"\{[0-9]++\s*+,\s*+choice\b").search

_token = lazy_pattern(
    r"(?P<apostrophe>'')"
    r"|(?P<argument>'\{[0-9]++\}'(?!')|\{[0-9]++\s*+(?:,(?!\s*+choice)[^{}]*+)?\})"
    r"|'(?P<quoted>[{}](?:[^']|'')*+)'"
    r"|(?P<choice>\{(?P<selector>[0-9]++)\s*+,\s*+choice\s*+,)"
    # A lone apostrophe switches off the arguments after it.
    r"|(?P<stray>'(?=[^'{]*+\{[0-9])|[{}])"
    rf"|(?P<tag>{TAG})"
).search
_structure = lazy_pattern(r"'[^']*+'|[{}|]")
_limit = lazy_pattern(r"\s*+(-?(?:[0-9.]++|∞)\s*+[#<≤])").match
_OWN = kinds.BRACES | kinds.DOUBLE_BRACES | kinds.RUBY | kinds.PRINTF
_MAX_DEPTH = 8
"""Each level doubles the apostrophes, so a deep choice would grow without bound."""


def has_lone_apostrophe(text: str) -> bool:
    return "'" in re.sub(r"''|'[{}][^']*+'", "", text)


def parse(text: str, flags: int) -> Runs:
    try:
        return _message(text, flags & ~_OWN, 0)
    except MalformedError:
        return (Code("placeholder", BROKEN, text, "broken choice"),)


def _message(text: str, flags: int, depth: int) -> Runs:
    runs: list[Run] = []
    position = 0
    while match := _token(text, position):
        runs += scan(text[position : match.start()], flags)
        position = match.end()
        if match["choice"]:
            branches, position = _branches(text, position)
            variants = tuple(_variant(branch, flags, depth + 1) for branch in branches)
            runs.append(Choice("select", match["selector"], variants, "java"))
        elif match["tag"]:
            runs.append(tag_code(match[0]) if flags & kinds.TAGS or "{" in match[0] else match[0])
        elif match["argument"] or match["stray"]:
            runs.append(Code("placeholder", BROKEN if match["stray"] else "java", match[0]))
        else:
            runs.append((match["quoted"] or "'").replace("''", "'"))
    return balanced(runs + scan(text[position:], flags))


def _branches(text: str, start: int) -> tuple[list[str], int]:
    branches: list[str] = []
    depth = 0
    for match in _structure.finditer(text, start):
        if depth == 0 and match[0] in ("|", "}"):
            branches.append(text[start : match.start()])
            start = match.end()
            if match[0] == "}":
                return branches, start
        else:
            depth += (match[0] == "{") - (match[0] == "}")
    raise MalformedError


def _variant(branch: str, flags: int, depth: int) -> tuple[str, Runs]:
    limit = _limit(branch)
    if not limit or depth > _MAX_DEPTH:
        raise MalformedError
    text = re.sub("'(')?", r"\1", branch[limit.end() :])
    runs = _message(text, flags, depth) if "{" in text else balanced(scan(text, flags))
    return limit[1].replace(" ", ""), runs


def _quoted(text: str, specials: str) -> str:
    return re.sub(rf"[{specials}][{specials}']*+", r"'\g<0>'", text.replace("'", "''"))


def render(runs: Runs) -> str:
    parts: list[str] = []
    for run in runs:
        if isinstance(run, str):
            parts.append(_quoted(run, "{}"))
        elif isinstance(run, Code):
            parts.append(run.data)
        else:
            branches = "|".join(key + _branch(variant) for key, variant in run.variants)
            parts.append(f"{{{run.selector},choice,{branches}}}")
    return "".join(parts)


def _branch(runs: Runs) -> str:
    text = render(runs)
    if "{" in text:
        # The quotes around a literal brace get doubled, and then no longer hide it.
        has_literal = any(isinstance(run, str) and re.search("[{}]", run) for run in runs)
        return _quoted(text, "|#<≤{}" if has_literal else "|#<≤")
    # Java reads a branch a second time only if it holds a brace.
    plain = "".join(r if isinstance(r, str) else r.data for r in runs if not isinstance(r, Choice))
    return _quoted(plain, "|#<≤}")
