"""Between gettext's numbered plural forms and CLDR's categories."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache
from gettext import c2py
from itertools import groupby
from typing import NamedTuple

from tabloc.inline.plurals import categories, category

_RULE = re.compile(r"nplurals\s*=\s*([1-9]\d?)\s*;\s*plural\s*=([^;]+)")
# Zero comes last, because it is the least typical number of its category.
_SAMPLES = (*range(1, 200), 0)


class PluralForms(NamedTuple):
    rule: str
    """The value of the Plural-Forms header."""
    categories: tuple[str, ...]
    """The category that each form is written from."""
    indexes: dict[str, int]
    """The form that each of the language's categories is read from."""


@lru_cache(maxsize=64)
def declared_forms(rule: str, locale: str) -> PluralForms | None:
    """None for a rule that gettext could not use, such as a template's placeholder."""
    match = _RULE.search(rule)
    if not match:
        return None
    try:
        index_of = c2py(match[2].strip())
        pairs = Counter((index_of(n), category(locale, n)) for n in _SAMPLES)
    except (ValueError, ZeroDivisionError, SyntaxError):
        return None
    count = int(match[1])
    if any(not 0 <= index < count for index, _ in pairs):
        return None
    names: dict[int, str] = {}
    indexes: dict[str, int] = {}
    for (index, name), _ in pairs.most_common():
        if names.setdefault(index, name) == name:
            indexes.setdefault(name, index)
    for index, name in pairs:
        indexes.setdefault(name, index)
    in_order = {name: indexes[name] for name in categories(locale, "integer") if name in indexes}
    return PluralForms(rule, tuple(names.get(i, "other") for i in range(count)), in_order)


@cache
def usual_forms(locale: str, count: int = 0) -> PluralForms:
    """`count` is how many forms a file already has: some tools add CLDR's for fractions."""
    counted = categories(locale, "integer")
    names = categories(locale) if count == len(categories(locale)) else counted
    indexes = {name: names.index(name) for name in counted}
    table = [indexes.get(category(locale, n), len(names) - 1) for n in range(300)]
    return PluralForms(f"nplurals={len(names)}; plural={_expression(table)};", names, indexes)


def _expression(table: Sequence[int]) -> str:
    """CLDR's rules go by the last digit, then make exceptions by the last two, then by size."""
    by_hundred = table[200:]
    by_ten = [_commonest(by_hundred[digit::10]) for digit in range(10)]
    usual = _commonest(by_ten)
    tests = [
        *_exceptions("n", table[:200], [*by_hundred, *by_hundred]),
        *_exceptions("n%100", by_hundred, by_ten * 10),
        *_exceptions("n%10", by_ten, [usual] * 10),
    ]
    expression = "".join(f"{test} ? {index} : " for test, index in tests) + str(usual)
    familiar = {"0": "0", "n==1 ? 0 : 1": "(n != 1)", "n<=1 ? 0 : 1": "(n > 1)"}
    return familiar.get(expression, f"({expression})")


def _commonest(values: Sequence[int]) -> int:
    return Counter(values).most_common(1)[0][0]


def _exceptions(term: str, actual: Sequence[int], expected: Sequence[int]) -> list[tuple[str, int]]:
    tests: dict[int, list[str]] = {}
    for index, stretch in groupby(range(len(actual)), actual.__getitem__):
        odd = [n for n in stretch if expected[n] != index]
        if len(odd) == 1:
            tests.setdefault(index, []).append(f"{term}=={odd[0]}")
        elif odd:
            lower = f"{term}>={odd[0]} && " if odd[0] else ""
            tests.setdefault(index, []).append(f"{lower}{term}<={odd[-1]}")
    return [(" || ".join(alternatives), index) for index, alternatives in tests.items()]
