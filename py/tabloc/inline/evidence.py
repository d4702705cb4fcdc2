"""Signs that a placeholder which differs from the source's does no harm."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from tabloc.inline.identity import ARGUMENT, all_identified, count_of
from tabloc.inline.syntax import Syntax
from tabloc.model.blocks import Block
from tabloc.model.runs import Choice, Code, Run, Runs, joined, walk


class Supplied(NamedTuple):
    """Whether the app gives a text a value under an identity, asked for one locale's sake."""

    is_count: Callable[[Block, str, str], bool]
    is_argument: Callable[[Block, str, str], bool]


NOTHING_SUPPLIED = Supplied(lambda *_: False, lambda *_: False)

C_FORMAT = "c_format"
"""The property of a block that C's printf fills in."""

_PERCENT = Code("placeholder", "percent", "%")
_is_named = re.compile(rf"\{ARGUMENT}[A-Za-z]\w*").fullmatch
_is_integer = re.compile("%l{0,2}[diu]").fullmatch
_INTRODUCTION = re.compile(
    r"(?i)\b(?:available|supported|allowed|following) (?:placeholders|variables)\s*:"
)
_is_replaced = re.compile(r"\W? (?:will be|is|gets) (?:replaced|substituted) (?:with|by)\b").match


def without_supplied(
    block: Block, target: Runs, locale: str, rules: Syntax, supplied: Supplied
) -> Runs:
    """Without the named arguments that the source does not show, but the program is given."""
    known = all_identified(block.source)
    given = {ARGUMENT + name for name in rules.always_given(block.name)}
    spare = {
        code
        for identity, code in all_identified(target).items()
        if identity not in known and _is_named(identity) and code.role == "placeholder"
        if (identity in given and code.type == "ruby")
        or supplied.is_argument(block, locale, identity)
    }

    def without(runs: Runs) -> Runs:
        return joined(
            replace(run, variants=tuple((key, without(form)) for key, form in run.variants))
            if isinstance(run, Choice)
            else "…"
            if run in spare
            else run
            for run in runs
        )

    return without(target) if spare else target


def shown_counts(source: Runs) -> set[str]:
    """The identities under which its plurals show their number."""
    plurals = (run for run in walk(source) if isinstance(run, Choice) and run.kind == "plural")
    return {count_of(plural) for plural in plurals} & all_identified(source).keys()


def with_flagged_arguments(block: Block, target: Runs, rules: Syntax) -> Runs:
    """With `% s`, or C's `%Id` for the language's own digits, as what the program takes it for."""
    printf = [run for run in walk(block.source) if isinstance(run, Code) and run.type == "printf"]
    own = {f" {code.data[1:]}": code for code in printf if code.data[1:] in rules.spaced_arguments}
    if C_FORMAT in block.properties:
        own |= {f"I{code.data[1:]}": code for code in printf if _is_integer(code.data)}
    if not own:
        return target
    # In "50% sure" the program would find an argument too, but not where one was meant.
    spaced = re.compile(rf"(?<![\d%])%({'|'.join(own)})(?!\w)")
    # Beside another argument, a sign that is text is written %%.
    is_doubled = any(isinstance(run, Code) and run.type == "printf" for run in walk(target))

    def mended(runs: Runs) -> Runs:
        if is_doubled and _PERCENT not in runs:
            pieces: list[Run] = list(runs)
        else:
            pieces = []
            for run in joined("%" if run == _PERCENT else run for run in runs):
                if isinstance(run, str):
                    pieces += (own[p] if n % 2 else p for n, p in enumerate(spaced.split(run)))
                else:
                    pieces.append(run)
            if any(isinstance(piece, str) and "%" in piece for piece in pieces):
                return runs
        return joined(
            replace(run, variants=tuple((key, mended(form)) for key, form in run.variants))
            if isinstance(run, Choice)
            else run
            for run in pieces
        )

    return mended(target)


def only_named(source: Runs) -> list[Code]:
    """The placeholders that an English help text explains, and so is not given.

    Quotes and code spans are no sign of that: a program fills in what stands in them all the same.
    """
    explained: list[Code] = []
    is_help = False
    words = ((index, run) for index, run in enumerate(source) if isinstance(run, str))
    introduced = next((index for index, run in words if _INTRODUCTION.search(run)), len(source))
    for index, run in enumerate(source[:-1]):
        after = source[index + 1]
        if not (isinstance(run, Code) and isinstance(after, str)):
            continue
        name = next(iter(all_identified((run,))), "")
        if not _is_named(name):
            continue
        if index > introduced and re.match(r"\s*[-–—:=(]", after):
            is_help = True
            explained.append(run)
        elif re.search(rf"(?i)\b(?:with|by) [^.,;]*\b{name[1:]}\b", after) and (
            _is_replaced(after) or (explained and re.match(r"\W? (?:with|by) ", after))
        ):
            # "{file} will be replaced with the new file" is no help text, so it takes two.
            is_help = bool(explained)
            explained.append(run)
    return explained if is_help else []
