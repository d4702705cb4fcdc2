"""Plurals whose forms are picked by position, and which numbers each position stands for.

A string does not say what its positions mean, so its forms are stored under `position_keys`. The
file's syntax and the language give them their meaning: a category, `=N` for one number, or several
of these joined by `OR`.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

from tabloc.inline.identity import all_identified
from tabloc.inline.pipes import OR, PIPES, covers, is_explicit, position_keys
from tabloc.inline.plurals import categories, category
from tabloc.inline.syntaxes import GENERAL, syntax_named
from tabloc.model.blocks import Block, FileSyntax
from tabloc.model.runs import Choice, Runs

WIKI = "wiki"
"""The syntax of MediaWiki's choices."""

_NUMBERS = range(126)


def is_positional(choice: Choice) -> bool:
    return choice.syntax in (PIPES, WIKI) and choice.kind != "select"


def position_count(choice: Choice) -> int:
    return sum(not is_explicit(key) for key, _ in choice.variants)


def renamed(keys: Iterable[str], names: Iterable[str]) -> list[str]:
    """With the next of `names` for each key that has a position."""
    remaining = iter(names)
    return [key if is_explicit(key) else next(remaining) for key in keys]


def stored_keys(keys: Sequence[str]) -> list[str]:
    """The keys that these forms get when they are read from a file."""
    return renamed(keys, position_keys(sum(not is_explicit(key) for key in keys)))


def with_keys(choice: Choice, keys: Iterable[str]) -> Choice:
    forms = (form for _, form in choice.variants)
    return replace(choice, variants=tuple(zip(keys, forms, strict=True)))


def as_source(choice: Choice, syntax: FileSyntax) -> Choice:
    count = position_count(choice)
    has_zero = syntax_named(syntax.name).has_zero_first(count)
    names = [*["=0"] * has_zero, *position_keys(count - has_zero)]
    named = with_keys(choice, renamed((key for key, _ in choice.variants), names))
    singular = [("=1", form) for key, form in named.variants if key == "one"]
    return replace(named, variants=(*singular, *named.variants))


def order(syntax: FileSyntax, locale: str, source_count: int, held: int = 0) -> tuple[str, ...]:
    """What each position means. `held` is the number of forms that a translation has already."""
    rules = syntax_named(syntax.name)
    own = syntax.plural_forms.get(locale)
    usual = tuple(_meaning(name, locale) for name in own) if own else None
    usual = usual or rules.form_order(locale, source_count)
    if held in (0, len(usual)):
        return usual
    if rules.plural_advice and held > 1:
        default = rules.form_order("en", held)
        return default if len(default) == held and not own else _by_count(locale, held, default)
    if held < len(usual):
        return usual if rules.needs_every_form else (*usual[: held - 1], "other")
    return _padded(usual, held)


def _meaning(name: str, locale: str) -> str:
    return "=0" if name == "zero" and "zero" not in categories(locale) else name


def _by_count(locale: str, count: int, default: Sequence[str]) -> tuple[str, ...]:
    """Apps' own rules pick by category, with or without a form for 0 before those."""
    names = categories(locale, "integer")
    for rule in (names, ("=0", *names), default):
        if len(rule) == count:
            return tuple(rule)
    return _padded(default, count)


def _padded(keys: Sequence[str], count: int) -> tuple[str, ...]:
    """With names for the forms that are never picked."""
    return (*keys, *(f"form {place + 1}" for place in range(len(keys), count)))


def numbers_of(key: str, keys: Sequence[str], locale: str) -> list[int]:
    """The small numbers for which the program shows this one of these forms."""
    return [number for number, picked in _picks(tuple(keys), locale) if picked == key]


@lru_cache(maxsize=256)
def _picks(keys: tuple[str, ...], locale: str) -> list[tuple[int, str]]:
    positions = [name for name in keys if not is_explicit(name)]
    last = "other" if "other" in positions else positions[-1] if positions else ""

    def picked(number: int) -> str:
        explicit = (name for name in keys if is_explicit(name) and covers(name, number))
        names = (f"={number}", category(locale, number))
        named = (held for name in names for held in positions if name in held.split(OR))
        return next(explicit, None) or next(named, last)

    return [(number, picked(number)) for number in _NUMBERS]


def sole_plural(runs: Runs) -> Choice | None:
    """The plural, if the text is one and has forms by position."""
    only = runs[0] if len(runs) == 1 else None
    return only if isinstance(only, Choice) and only.syntax == PIPES else None


def forms_of(runs: Runs) -> list[Runs]:
    """By position. Any other text is its own only form."""
    plural = sole_plural(runs)
    return [form for _, form in plural.variants] if plural else [runs]


def has_other_order(block: Block, target: Runs, locale: str) -> bool:
    """Whether a plural's forms are not those that its framework picks among."""
    ours = sole_plural(block.source)
    if not (ours and (count := position_count(ours))) or block.syntax.name in ("", GENERAL):
        return False
    theirs = sole_plural(target)
    held = position_count(theirs) if theirs else 1
    meanings = order(block.syntax, locale, count)
    if not theirs or held != len(meanings) or held != count or meanings[:2] != ("=0", "=1"):
        return held != len(meanings)
    # Three forms by category look the same, but show the count where the source's do not.
    pairs = zip(ours.variants, theirs.variants, strict=False)
    return any(all_identified(form).keys() - all_identified(own) for (_, own), (_, form) in pairs)


def order_shown_by(pairs: Iterable[tuple[Runs, Runs]], locale: str) -> list[str]:
    """The app's own rule, if people's plurals show one. A copy of the source's shape shows none."""
    names = list(categories(locale, "integer"))
    votes: Counter[tuple[str, ...]] = Counter()
    for source, target in pairs:
        theirs, ours = sole_plural(target), sole_plural(source)
        if not (theirs and ours) or len(names) < 3:
            continue
        forms = ["".join(map(str, form)).strip() for _, form in theirs.variants]
        is_for_zero = forms[0] == forms[-1] or len(ours.variants) > 2
        if len(forms) == len(names) + 1:
            votes["zero", *names] += 1
        elif len(forms) == len(names) and not (len(forms) == 3 and is_for_zero):
            votes[*names,] += 1
        elif len(forms) > len(ours.variants):
            votes[()] += 1
    return list(max(votes, key=lambda rule: (votes[rule], len(rule)), default=()))
