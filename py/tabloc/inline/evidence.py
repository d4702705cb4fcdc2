"""Signs that a placeholder which differs from the source's does no harm."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from tabloc.inline.identity import ARGUMENT, all_identified, count_of, identities
from tabloc.inline.syntax import Syntax
from tabloc.lazy_patterns import lazy_pattern
from tabloc.model.blocks import Block
from tabloc.model.runs import Choice, Code, Run, Runs, as_codes, joined, plain_text, spelled, walk


class Supplied(NamedTuple):
    """What the rest of a project shows of a text, asked for one locale's sake."""

    is_count: Callable[[Block, str, str], bool]
    is_argument: Callable[[Block, str, str], bool]
    """Whether the app gives it a value under this identity."""
    in_other_languages: Callable[[Block, str], Sequence[tuple[str, Runs]]]
    """People's translations of it, each with its language."""
    is_link: Callable[[Block, str], bool]
    """Whether a placeholder with this identity shows another text of the file."""


NOTHING_SUPPLIED = Supplied(lambda *_: False, lambda *_: False, lambda *_: (), lambda *_: False)

C_FORMAT = "c_format"
"""The property of a block that C's printf fills in."""

_PERCENT = Code("placeholder", "percent", "%")
_is_named = lazy_pattern(rf"\{ARGUMENT}[A-Za-z]\w*").fullmatch
_is_integer = lazy_pattern("%l{0,2}[diu]").fullmatch
_INDEXED = lazy_pattern(r"%\[([1-9])\]([sdfv])")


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
    if not known and "{" in plain_text(block.source):
        # The source's braces are shown as they are, so nothing formats it.
        spare.update(code for code in all_identified(target).values() if code.type == "brace")
    return _as_words(target, spare)


def without_links(block: Block, runs: Runs, supplied: Supplied) -> Runs:
    """A link such as Transloco's `{{menu.save}}` may stand for words, and words for a link."""
    codes = (pair for pair in all_identified(runs).items() if pair[1].type == "mustache")
    return _as_words(runs, {code for identity, code in codes if supplied.is_link(block, identity)})


def _as_words(runs: Runs, codes: set[Code]) -> Runs:
    if not codes:
        return runs
    return joined(
        replace(run, variants=tuple((key, _as_words(form, codes)) for key, form in run.variants))
        if isinstance(run, Choice)
        else "…"
        if run in codes
        else run
        for run in runs
    )


def shown_counts(source: Runs) -> set[str]:
    """The identities under which its plurals show their number."""
    plurals = (run for run in walk(source) if isinstance(run, Choice) and run.kind == "plural")
    return {count_of(plural) for plural in plurals} & all_identified(source).keys()


def with_flagged_arguments(block: Block, target: Runs, rules: Syntax) -> Runs:
    """With `% s`, or C's `%Id` for the language's own digits, as what the program takes it for."""
    printf = [run for run in walk(block.source) if isinstance(run, Code) and run.type == "printf"]
    may_be_go = rules.indexes_in_brackets and C_FORMAT not in block.properties
    if printf and may_be_go and _INDEXED.search(spelled(target)):
        return _with_indexed(target)
    if may_be_go and {code.data for code in printf} == {"%v"}:
        # It is mostly given an error or a string, both of which `%s` prints too.
        target = tuple(printf[0] if run == replace(printf[0], data="%s") else run for run in target)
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


def _with_indexed(runs: Runs) -> Runs:
    """Go writes `%[2]s` for `%2$s`."""

    def find(text: str) -> Iterator[tuple[int, Code]]:
        for match in _INDEXED.finditer(text):
            yield match.start(), Code("placeholder", "printf", match[0])

    def numbered(run: Run) -> Run:
        if isinstance(run, Choice):
            return replace(run, variants=tuple((k, _with_indexed(v)) for k, v in run.variants))
        if isinstance(run, Code) and run.type == "printf":
            return replace(run, data=_INDEXED.sub(r"%\1$\2", run.data))
        return run

    return tuple(map(numbered, as_codes(joined("%" if r == _PERCENT else r for r in runs), find)))


def _whole_plural(runs: Runs) -> Choice | None:
    first = runs[0] if len(runs) == 1 else None
    return first if isinstance(first, Choice) and first.kind == "plural" else None


def with_given_count(
    block: Block, target: Runs, locale: str, rules: Syntax, supplied: Supplied
) -> Runs:
    """The program's own name for the count does for the one that the source uses."""
    ours, theirs = _whole_plural(block.source), _whole_plural(target)
    known = all_identified(block.source)
    given = {ARGUMENT + name for name in rules.count_names}
    name = count_of(ours) if ours else min(given & known.keys(), default="")
    if not (count := known.get(name)):
        return target
    others = given - known.keys() if ours else set()
    if name in given:  # The library fills that in by itself, so it says nothing of the app.
        unknown = all_identified(target).keys() - known.keys()
        others.update(each for each in unknown if supplied.is_count(block, locale, each))

    def renamed(run: Run) -> Run:
        return count if isinstance(run, Code) and others.intersection(identities(run)) else run

    if not theirs:
        return tuple(map(renamed, target))
    variants = tuple((key, tuple(map(renamed, form))) for key, form in theirs.variants)
    return (replace(theirs, variants=variants),)
