"""The syntaxes. Each module here has one, as `SYNTAX`; nothing else needs to know of it."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from tabloc.errors import TablocError
from tabloc.inline.kinds import Tokens
from tabloc.inline.syntax import Syntax
from tabloc.inline.tokens import scan
from tabloc.lazy_patterns import lazy_pattern
from tabloc.model.runs import Code

GENERAL = "general"
SYNTAX_SETTING = "syntax"
"""Among a file's settings, the user's choice."""
FRAMEWORKS = "frameworks"
"""Among a file's settings, the syntaxes that manifests name, the nearest first, with spaces."""

_PLACEHOLDER = lazy_pattern(
    r"\{\{[^{}\n]++\}\}|\{\w++\}|[%$]\{\w++\}|%[a-z_]{3,}+%|%(?:[0-9]\$)?[sd@]"
)
_ICU_BRANCHES = re.compile(r", ?(?:plural|select|selectordinal) ?,[^\n]*+")
_SIGN_WEIGHT = 3
_OUTWEIGHED = 4


@cache
def all_syntaxes() -> Mapping[str, Syntax]:
    found = (import_module(f"{__name__}.{module.name}").SYNTAX for module in iter_modules(__path__))
    return {syntax.name: syntax for syntax in sorted(found, key=lambda syntax: syntax.name)}


def syntax_named(name: str) -> Syntax:
    """A stored name may be one that this version lacks. It is then read as the general one."""
    return all_syntaxes().get(name) or all_syntaxes()[GENERAL]


def chosen_syntax(name: str) -> Syntax:
    if found := all_syntaxes().get(name.strip().lower() or GENERAL):
        return found
    raise TablocError(f"there is no syntax {name!r}; choose from {', '.join(all_syntaxes())}")


def named_in(manifest: str, text: str) -> list[str]:
    """The syntaxes that a file with this name shows a project to use."""
    return [
        syntax.name
        for syntax in all_syntaxes().values()
        if manifest in syntax.manifests and re.search(syntax.manifests[manifest], text)
    ]


def manifest_names() -> list[str]:
    return sorted({name for syntax in all_syntaxes().values() for name in syntax.manifests})


def detected(container: str, hints: Sequence[str], text: str) -> Syntax | None:
    """By `hints`, unless the strings plainly say otherwise; else by the strings, if one fits."""
    dialects = {
        s.dialect_of: s for s in all_syntaxes().values() if s.dialect_of and s.name in hints
    }
    found = _best_fit(container, [*hints, *dialects], text)
    return found and dialects.get(found.name, found)


def _best_fit(container: str, hints: Sequence[str], text: str) -> Syntax | None:
    candidates = {name: s for name, s in all_syntaxes().items() if container in s.found_in}
    signs = {name: syntax.signs_in(text) for name, syntax in candidates.items()}
    if not any(signs.values()) and candidates.keys().isdisjoint(hints):
        return None
    used = Counter(_PLACEHOLDER.findall(_ICU_BRANCHES.sub(" ", text) if "other" in text else text))

    def known(tokens: Tokens) -> int:
        return sum(count for spelling, count in used.items() if _is_code(spelling, tokens))

    def score(name: str) -> int:
        return known(candidates[name].tokens) + _SIGN_WEIGHT * signs[name]

    def fits(name: str) -> bool:
        return known(candidates[name].tokens | candidates[name].borrowed) == used.total()

    shown = max((name for name in candidates if signs[name] and fits(name)), key=score, default="")
    if hinted := max((name for name in hints if name in candidates), key=score, default=""):
        rival = score(shown) if shown else 0 if fits(hinted) else used.total()
        if _OUTWEIGHED * score(hinted) + 1 >= rival:
            return candidates[hinted]
    return candidates.get(shown)


def _is_code(spelling: str, tokens: Tokens) -> bool:
    first = scan(spelling, tokens.value)[0]
    return isinstance(first, Code) and first.data == spelling
