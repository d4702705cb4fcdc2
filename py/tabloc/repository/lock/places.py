"""The translations of one source, as a path pattern and a list of languages."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from tabloc.repository.lock.fields import quoted, unquoted
from tabloc.tracking.ledger import Place

PlacesByLanguage = dict[str, Place]
"""By the language as the lock lists it: `de`, or `pt-BR=pt_BR` where the path spells it so."""

_WILDCARD = "*"
_ANY_LANGUAGE = r"[a-z]{2,3}(?:@[a-z]+|(?:_|-r?)[A-Z]{2})?"


def by_pattern(places: Iterable[Place]) -> dict[str, PlacesByLanguage]:
    """Sorted. A poor choice of pattern costs room, but loses nothing."""
    own = {(path, locale): _patterns(path, _spellings(locale)) for path, locale in places}
    votes = Counter(pattern for patterns in own.values() for pattern in patterns)
    grouped: dict[str, PlacesByLanguage] = defaultdict(dict)
    for (path, locale), patterns in own.items():
        # A path may use another code, as Android has `iw` for `he`, and still fit its siblings.
        choices = patterns or {quoted(path): locale} | _patterns(path, _ANY_LANGUAGE)
        pattern = max(choices, key=votes.__getitem__)
        names = dict.fromkeys([locale, choices[pattern]])
        grouped[pattern]["=".join(map(quoted, names))] = path, locale
    return {pattern: dict(sorted(grouped[pattern].items())) for pattern in sorted(grouped)}


def _spellings(locale: str) -> str:
    return r"(?i:(?:b\+)?" + "[-_+]r?".join(map(re.escape, locale.split("-"))) + ")"


def _patterns(path: str, language: str) -> dict[str, str]:
    """Each way to see a language in the path, with the spelling that the wildcard stands for."""
    patterns = {}
    for found in re.finditer(rf"(?<![A-Za-z]){language}(?![A-Za-z])", path):
        around = [path[: found.start()], path[found.end() :]]
        for parts in (around, path.split(found[0])) if found[0] else ():
            patterns[_WILDCARD.join(map(quoted, parts))] = found[0]
    return patterns


def read_places(pattern: str, languages: str) -> list[Place]:
    parts = [unquoted(part) for part in pattern.split(_WILDCARD)]
    listed = ([unquoted(name) for name in word.split("=")] for word in languages.split(" "))
    places = [(names[-1].join(parts), names[0]) for names in listed]
    if not all(path and locale for path, locale in places):
        raise ValueError(languages)
    return places
