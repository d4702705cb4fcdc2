"""HTML-like tags, and the pairing of opens with closes."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

from tabloc.model.runs import Code, Run, Runs, joined

# A bare word is no attribute unless HTML says so: "<not set>" is text for people to read.
TAG = (
    r"</?(?:[A-Za-z][A-Za-z0-9_:.-]*+|[0-9]++)"
    r"""(?:(?:\s++|(?<=["']))[\w:@.-]++\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'|[^\s<>]++)"""
    r"|\s++(?:download|disabled|hidden|checked|open|controls|required|data-[\w-]++|%s|%\(\w++\)s"
    r"|%[0-9]\$s|\{\{?\w++\}\}?))*+\s*+/?>"
)
VOID = frozenset({"br", "hr", "img", "input", "wbr", "meta", "source", "col", "area", "embed"})
_HTML = (
    "a abbr b big blockquote body button center cite code dd del div dl dt em font form h1 h2 h3 "
    "h4 h5 h6 head html i iframe ins kbd li mark ol p pre q qt s script small span strong style "
    "sub sup svg table td textarea th tr tt u ul"
)
_KNOWN = VOID.union(_HTML.split())
_NAME = re.compile(r"</?([^\s/>]*)")


def tag_name(spelling: str) -> str:
    match = _NAME.match(spelling)
    return match[1].lower() if match else ""


def is_bracketed_word(spelling: str) -> bool:
    """Without a closing tag, `<file>` or `<none>` is more likely a word than markup."""
    return bool(re.fullmatch(r"<[A-Za-z][\w.:-]*>", spelling)) and tag_name(spelling) not in _KNOWN


@lru_cache(maxsize=2048)
def tag_code(spelling: str) -> Code:
    name = tag_name(spelling)
    label = f"<{name}>" if len(spelling) > len(name) + 4 else ""
    if spelling.endswith("/>") or name in VOID:
        return Code("placeholder", "tag", spelling, label)
    return Code("close" if spelling[1] == "/" else "open", "tag", spelling, label)


def _family(code: Code) -> tuple[str, str]:
    return code.type, tag_name(code.data) if code.type == "tag" else ""


def partners(runs: Runs) -> dict[int, int]:
    """The index of its close for each open that has one and nests properly."""
    pairs: dict[int, int] = {}
    stack: list[tuple[int, tuple[str, str]]] = []
    waiting: dict[tuple[str, str], int] = {}
    for index, run in enumerate(runs):
        if not isinstance(run, Code) or run.role == "placeholder":
            continue
        family = _family(run)
        if run.role == "open":
            stack.append((index, family))
            waiting[family] = waiting.get(family, 0) + 1
            continue
        while waiting.get(family):
            start, opened = stack.pop()
            waiting[opened] -= 1
            if opened == family:
                pairs[start] = index
                break
    return pairs


def balanced(runs: Iterable[Run]) -> Runs:
    """`joined`, with opens and closes that do not nest properly demoted to placeholders."""
    result = joined(runs)
    loose = {
        i for i, run in enumerate(result) if isinstance(run, Code) and run.role != "placeholder"
    }
    if loose:
        pairs = partners(result)
        loose.difference_update(pairs, pairs.values())
    if not loose:
        return result
    return tuple(
        replace(run, role="placeholder") if index in loose and isinstance(run, Code) else run
        for index, run in enumerate(result)
    )
