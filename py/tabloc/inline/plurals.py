"""Which plural forms a language has, and which numbers take each."""

from functools import lru_cache
from typing import NamedTuple

from tabloc.model.locales import cldr, language, region
from tabloc.model.runs import Choice, Counting, Runs, joined

CATEGORIES = ("zero", "one", "two", "few", "many", "other")

PLURAL_FORM = "plural_form"
"""The property of a block that is one form of a plural: its category, or gettext's position."""


class _Rule(NamedTuple):
    categories: tuple[str, ...]
    table: tuple[str, ...]
    """The category of each of 0 to 1000."""
    integers: dict[str, list[int]]
    millions: str
    beyond: dict[str, list[str]]
    """Samples among the millions and the fractions."""


def _ruled_as(locale: str) -> str:
    return {"tl": "fil", "sh": "sr"}.get(language(locale), language(locale))


def has_rules(locale: str) -> bool:
    """Otherwise English's stand in."""
    return _ruled_as(locale) in cldr()["plurals"]


@lru_cache(maxsize=512)
def _rule(locale: str, ordinal: bool) -> _Rule:
    plurals, code = cldr()["plurals"], _ruled_as(locale)
    indexes = plurals.get(f"{code}-{region(locale)}") or plurals.get(code) or plurals[""]
    rule = cldr()["rules"][indexes[ordinal]]
    table = tuple(CATEGORIES[int(digit)] for digit in rule["table"])
    integers: dict[str, list[int]] = {name: [] for name in CATEGORIES if name in table}
    for number, name in enumerate(table):
        integers[name].append(number)
    return _Rule(tuple(rule["categories"]), table, integers, rule["millions"], rule["beyond"])


def categories(locale: str, counting: Counting = "cldr", ordinal: bool = False) -> tuple[str, ...]:
    """In CLDR's order. gettext and Qt count no form that only fractions or millions take."""
    rule = _rule(locale, ordinal)
    return tuple(rule.integers) if counting == "integer" else rule.categories


def category(locale: str, n: int, ordinal: bool = False) -> str:
    """Exact up to 1000. Past that it goes by the last two digits, as nearly every rule does."""
    rule = _rule(locale, ordinal)
    n = abs(n)
    if n <= 1000:
        return rule.table[n]
    return rule.table[200 + n % 100] if n % 1_000_000 else rule.millions


def integers(locale: str, category: str, ordinal: bool = False) -> list[int]:
    """The numbers from 0 to 1000 that take a form."""
    return _rule(locale, ordinal).integers.get(category, [])


@lru_cache(maxsize=1024)
def samples(
    locale: str, category: str, ordinal: bool = False, taken: tuple[int, ...] = ()
) -> tuple[str, ...]:
    """`taken` are the numbers that have a form of their own."""
    numbers = integers(locale, category, ordinal)
    numbers = [number for number in numbers if number not in taken] or numbers
    if not numbers:
        return tuple(_rule(locale, ordinal).beyond.get(category, ()))
    if len(numbers) > 4:
        numbers = [number for number in numbers if number]
    return tuple(map(str, numbers[:4]))


def is_single_number(locale: str, category: str, ordinal: bool = False) -> bool:
    return len(integers(locale, category, ordinal)) == 1


def category_named(form: str, locale: str) -> str:
    """For a `PLURAL_FORM`. Empty if the language has no such position."""
    if not form.isdecimal():
        return form
    return "".join(categories(locale, "integer")[int(form) :][:1])


def variant(choice: Choice, category: str) -> Runs:
    """That category, else "other", else the last."""
    variants = dict(choice.variants)
    if category in variants:
        return variants[category]
    return variants.get("other", choice.variants[-1][1] if variants else ())


def flattened(runs: Runs) -> Runs:
    """With each choice as its general form."""
    if Choice not in map(type, runs):
        return runs
    return joined(
        inner
        for run in runs
        for inner in (flattened(variant(run, "other")) if isinstance(run, Choice) else (run,))
    )
