"""Qt's plural forms, which for some languages differ from CLDR's in order and in number."""

from collections import Counter
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from tabloc.inline.plurals import categories, category
from tabloc.model.locales import language


def _first(*conditions: bool) -> int:
    return (*conditions, True).index(True)


def _ends_in_one(n: int) -> bool:
    return n % 10 == 1 and n % 100 != 11


def _ends_in(n: int, low: int, high: int) -> bool:
    return low <= n % 10 <= high and not 10 <= n % 100 <= 19


# The form that a number takes, for the languages that Qt knows.
_RULES: dict[str, Callable[[int], int]] = {
    "bo dz fa gn hu id ja jv ko ms my om su th tr tt vi yo za zh": lambda n: 0,
    "aa ab af am as az ba bg bn ca co da de el en eo es et eu fi fo fy gl gu ha he hi ia ie it ka "
    "kk kl km kn ks ku kw ky la lb ln lo mg ml mn mr nb ne nl nn no oc or pa ps pt-PT qu rm rn rw "
    "sd si sn so sq ss st sv sw ta te tg tk tn to ts ug ur uz vo wo xh yi "
    "zu": lambda n: _first(n == 1),
    "br fil fr hy pt ti wa": lambda n: _first(n <= 1),
    "is": lambda n: _first(_ends_in_one(n)),
    "be bs hr ru sr uk": lambda n: _first(_ends_in_one(n), _ends_in(n, 2, 4)),
    "cs sk": lambda n: _first(n == 1, 2 <= n <= 4),
    "dv ga gv iu mi sa se": lambda n: _first(n == 1, n == 2),
    "lt": lambda n: _first(_ends_in_one(n), _ends_in(n, 2, 9)),
    "lv": lambda n: _first(_ends_in_one(n), n != 0),
    "mk": lambda n: _first(n % 10 == 1, n % 10 == 2),
    "pl": lambda n: _first(n == 1, _ends_in(n, 2, 4)),
    "ro": lambda n: _first(n == 1, n == 0 or 1 <= n % 100 <= 19),
    "gd": lambda n: _first(n in (1, 11), n in (2, 12), 3 <= n <= 19),
    "mt": lambda n: _first(n == 1, n == 0 or 1 <= n % 100 <= 10, 11 <= n % 100 <= 19),
    "sl": lambda n: _first(n % 100 == 1, n % 100 == 2, n % 100 in (3, 4)),
    "cy": lambda n: _first(n == 0, n == 1, 2 <= n <= 5, n == 6),
    "ar": lambda n: _first(n == 0, n == 1, n == 2, 3 <= n % 100 <= 10, n % 100 >= 11),
}  # fmt: skip
_BY_LANGUAGE = {code: rule for codes, rule in _RULES.items() for code in codes.split()}


class Numerus(NamedTuple):
    written: tuple[str, ...]
    """The category whose text goes in each form."""
    read: dict[str, int]
    """The form that holds each category's text."""


@cache
def numerus(locale: str) -> Numerus:
    wanted = categories(locale, "integer")
    rule = _BY_LANGUAGE.get(locale) or _BY_LANGUAGE.get(language(locale))
    if rule is None:
        return Numerus(wanted, {name: index for index, name in enumerate(wanted)})
    shared = Counter((rule(n), category(locale, n)) for n in range(200))
    written: dict[int, str] = {}
    read: dict[str, int] = {}
    for (index, name), _ in shared.most_common():
        written.setdefault(index, name)
        read.setdefault(name, index)
    last = len(written) - 1
    return Numerus(
        tuple(written[index] for index in sorted(written)),
        {name: read.get(name, last) for name in wanted},
    )
