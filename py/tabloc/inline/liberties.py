"""Which of the validator's problems would make a program fail, or show something wrong.

A machine's answer may have none of them. A person's text is validated again without its
`decoration`, and with what `evidence` shows the program to fill in. What is still wrong then is an
error, unless it is one of the `spare_forms` or `omissions`.
"""

import re
from typing import NamedTuple

from tabloc.inline import kinds
from tabloc.inline.decoration import without_decoration
from tabloc.inline.evidence import (
    NOTHING_SUPPLIED,
    Supplied,
    with_flagged_arguments,
    with_given_count,
    without_links,
    without_supplied,
)
from tabloc.inline.omissions import Omissions
from tabloc.inline.spare_forms import SpareForms
from tabloc.inline.syntaxes import syntax_named
from tabloc.inline.validate import Problem, lone_tags, malformation, problems
from tabloc.lazy_patterns import lazy_pattern
from tabloc.model.blocks import Block
from tabloc.model.runs import Choice, Runs, codes_in, plain_text, spelled

_is_no_message = lazy_pattern(r"[a-z]\w*(?:[._][A-Za-z]\w*)+|\{ \w+: .* \}").fullmatch
"""A key or a script's options, which do not say what the text is given."""


class Weighed(NamedTuple):
    errors: list[Problem]
    liberties: list[Problem]
    outdated: list[Problem]
    """What other languages lack too, so that the source will have gained it since."""


def breakages(
    block: Block, target: Runs, locale: str, supplied: Supplied = NOTHING_SUPPLIED
) -> list[Problem]:
    return ruling_on(block, target, locale, supplied).errors


def ruling_on(block: Block, target: Runs, locale: str, supplied: Supplied) -> Weighed:
    source = block.source
    found = problems(source, target, locale, block.syntax)
    if not found or found[0].kind == "empty":
        return Weighed([], found, []) if found and _is_separator(source) else Weighed(found, [], [])
    if any(len(data) > 1 for data in _broken(source)):
        # Its plural or select is malformed, so nothing says what a translation must hold.
        own = malformation(target) if _broken(target) - _broken(source) else ""
        return Weighed([Problem("syntax", own)] if own else [], [], [])
    left, outdated = _unexcused(block, target, locale, NOTHING_SUPPLIED)
    if left and supplied is not NOTHING_SUPPLIED:  # Asking may mean reading every language.
        left, outdated = _unexcused(block, target, locale, supplied)
    # The first wording is the true one: a lone <b> lacks its partner, and is not invented.
    reworded = {problem.kind for problem in left if problem not in found}
    errors = [p for p in found if p in left or p.kind in reworded] or left
    lone = lone_tags(source, target) if "tags" in reworded else []
    if lone and not any(problem.lost for problem in errors):
        errors = [p for p in errors if p in left or p.kind != "tags"] + lone
    return Weighed(errors, [p for p in found if p not in errors and p not in outdated], outdated)


def _unexcused(
    block: Block, target: Runs, locale: str, supplied: Supplied
) -> tuple[list[Problem], list[Problem]]:
    """The errors, and the problems that only show the text to be outdated."""
    rules = syntax_named(block.syntax.name)
    source, target = without_decoration(block, with_flagged_arguments(block, target, rules))
    target = with_given_count(block, target, locale, rules, supplied)
    target = without_supplied(block, target, locale, rules, supplied)
    source, target = (without_links(block, runs, supplied) for runs in (source, target))
    left = problems(source, target, locale, block.syntax)
    if _is_no_message(spelled(source)):
        left = [problem for problem in left if problem.kind not in ("placeholder", "tags")]
    spare = SpareForms(block, source, target, locale, supplied)
    left = [problem for problem in left if not spare.excuses(problem)]
    omissions = Omissions(block, source, target, locale, supplied)
    if not omissions.are_clean(left):
        return left, []
    left = [problem for problem in left if not omissions.is_done_without(problem)]
    outdated = [problem for problem in left if omissions.is_outdated(problem)]
    return [problem for problem in left if problem not in outdated], outdated


def _is_separator(source: Runs) -> bool:
    """Or a little word between two values, such as "by", which a language may do without."""
    has_words = not re.fullmatch(r"[\W_]*|\s*[a-z]{1,4}\s*", plain_text(source))
    return not (has_words or codes_in(source) or Choice in map(type, source))


def _broken(runs: Runs) -> set[str]:
    return {code.data for code in codes_in(runs) if code.type == kinds.BROKEN}
