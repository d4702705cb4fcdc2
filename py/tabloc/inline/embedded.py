"""Other notations inside a string: Markdown, reStructuredText, command options and file filters.

To the file's syntax they are text, and they are stored as text. A provider gets them as codes.
"""

import re
from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import NamedTuple

from tabloc.inline.identity import is_unnumbered
from tabloc.lazy_patterns import lazy_pattern
from tabloc.model.runs import MARKUP, Code, Role, Run, Runs, joined, spelled

EMBEDDED = "embedded"
FILTER = "file-filter"
"""The type of a part of a file dialog's filter. These must keep their order."""

_CODE = "\0"
_ADDRESS = r"(?:[^\s()]|\([^\s()]*+\))++"
_WORDED_ROLES = "guilabel|menuselection|term|abbr|dfn|emphasis|strong"
_ROLE = r"(?::[a-z][\w+.-]*+){1,2}:"
_PAIRS = (
    rf"(!?\[)[^\[\]\n]++(\]\({_ADDRESS}\))",
    rf"({_ROLE}`)[^`<>]+?( ?<[^`<>]++>`| ?{_CODE}`)",
    rf"(:(?:{_WORDED_ROLES}):`)[^`]++(`)",
    rf"(`)[^`<>]+?( ?<[^`<>]++>`__?| ?{_CODE}`__?)",
)
_ALONE = (
    rf"{_ROLE}`[^`]++`",
    r"``[^`]++``",
    # Not GNU's `quotes', and not a key's name with an accent.
    r"(?<![A-Za-z`])`(?![\s'])(?:[^`'\n]|'[^`'\n]*+')++(?<!\s)`(?![A-Za-z`])",
    r"(?<![\w-])(?:-[A-Za-z0-9], )?--[a-z][a-z0-9]*+(?:-[a-z0-9]++)*+(?:=[a-z]++(?:\|[a-z]++)++)?",
)
_GLOBS = r"\*(?:\.[\w*+-]++)++(?:[ ;,]++\*(?:\.[\w*+-]++)++)*+"
_FILTERS = rf"\((?:{_GLOBS}|\*)\)(?:;;|\|{_GLOBS}\|?)?|\|{_GLOBS}\|?"
_FIND = lazy_pattern("|".join((*_PAIRS, *_ALONE, f"(?P<filter>{_FILTERS})")))


def _has_sign(runs: Runs) -> bool:
    """Quicker than a pattern, and asked of every text."""
    for run in runs:
        if type(run) is str and (
            "`" in run or "](" in run or "--" in run or "(*" in run or "|*" in run
        ):
            return True
    return False


class Embedded(NamedTuple):
    runs: Runs
    originals: Mapping[Run, Runs] = MappingProxyType({})
    """What each of the new codes stands for."""

    def restored(self, runs: Iterable[Run]) -> Runs:
        if not self.originals:
            return tuple(runs)
        return joined(part for run in runs for part in self.originals.get(run, (run,)))


def embedded(runs: Runs, spared: Iterable[Code] = ()) -> Embedded:
    """`spared` are codes that must stay visible, such as a count that may be left out."""
    if not _has_sign(runs):
        return Embedded(runs)
    # One item for each character or code, so that a span may hold placeholders.
    items: list[Run] = [i for run in runs for i in (run if isinstance(run, str) else (run,))]
    flat = "".join(item if isinstance(item, str) else _CODE for item in items)
    unnumbered = [run for run in runs if isinstance(run, Code) and is_unnumbered(run)]
    visible = {*spared, *(unnumbered if unnumbered[1:] else ())}
    originals: dict[Run, Runs] = {}
    result: list[Run] = []
    position = 0
    for match in _FIND.finditer(flat):
        pieces = [(start, end, joined(items[start:end])) for start, end in _spans(match)]
        if not all(_may_hide(original, visible) for _, _, original in pieces):
            continue
        roles: tuple[Role, ...] = ("open", "close") if pieces[1:] else ("placeholder",)
        for role, (start, end, original) in zip(roles, pieces, strict=True):
            code = Code(role, FILTER if match["filter"] else EMBEDDED, spelled(original))
            originals[code] = original
            result += *items[position:start], code
            position = end
    return Embedded(joined([*result, *items[position:]]), originals)


def _spans(match: re.Match[str]) -> list[tuple[int, int]]:
    groups = range(1, 2 * len(_PAIRS) + 1)
    return [match.span(group) for group in groups if match[group]] or [match.span()]


def _may_hide(original: Runs, visible: set[Code]) -> bool:
    return all(
        isinstance(run, str)
        or (
            isinstance(run, Code)
            and run.role == "placeholder"
            and run.type not in (MARKUP, "choice")
            and run not in visible
        )
        for run in original
    )
