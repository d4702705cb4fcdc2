"""Numbers printf arguments, so that a translation can have them in another order."""

import re
from collections import defaultdict, deque
from dataclasses import replace

from tabloc.inline.identity import is_unnumbered
from tabloc.inline.syntaxes import syntax_named
from tabloc.model.blocks import Block
from tabloc.model.runs import Choice, Code, Runs, walk

MAY_NUMBER = "may_number"
"""The property of a block whose own flags allow it, whatever its file's syntax."""

_is_plain = re.compile(r"%[^$*(]*[A-Za-z@]").fullmatch


def may_number(block: Block) -> bool:
    """Only if every argument is a plain one. Apple counts a variable such as `%#@n@` too."""
    if not (MAY_NUMBER in block.properties or syntax_named(block.syntax.name).numbers_arguments):
        return False
    return all(
        not run.syntax
        if isinstance(run, Choice)
        else run.type == "printf" and _is_plain(run.data)
        if is_unnumbered(run)
        else "$" not in run.data and "#@" not in run.data
        for run in walk(block.source)
        if not isinstance(run, str)
    )


def numbered(code: Code, position: int) -> Code:
    return replace(code, data=f"%{position}${code.data[1:]}")


def with_numbers(text: Runs, source: Runs) -> Runs:
    """For typed text. Arguments that are spelled alike keep their order among themselves."""
    theirs, ours = (
        [run for run in runs if isinstance(run, Code) and is_unnumbered(run)]
        for runs in (text, source)
    )
    if theirs == ours or sorted(c.data for c in theirs) != sorted(c.data for c in ours):
        return text
    places: dict[object, deque[int]] = defaultdict(deque)
    for position, code in enumerate(ours, 1):
        places[code].append(position)
    return tuple(
        numbered(run, places[run].popleft()) if isinstance(run, Code) and places[run] else run
        for run in text
    )
