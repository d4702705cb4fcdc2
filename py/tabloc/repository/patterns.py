"""Paths with `*`, `**/` and `{locale}` in them."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

LOCALE = "{locale}"
ANY_FOLDERS = "**/"

_TOKENS = re.compile(r"(\*\*/|\*|\{locale\})")
_BRACE = re.compile("[{}]")
_EXPRESSIONS = {ANY_FOLDERS: r"((?:[^/]+/)*)", "*": r"([^/]*)"}
# Longer than BCP 47 allows, so that a file such as `hy-classical` is at least named.
_SPELLING = r"[A-Za-z]{1,3}(?:[-_+@][A-Za-z0-9]{1,16})*"


class PathMatch(NamedTuple):
    stars: tuple[str, ...]
    spelling: str
    """What stood for `{locale}`."""


class Pattern:
    def __init__(self, text: str, codes: Iterable[str] = ()) -> None:
        """`codes` stand for `{locale}` too, whatever they look like."""
        self.codes = tuple(codes)
        spelling = "|".join([*map(re.escape, self.codes), _SPELLING])
        self.text = text
        self._tokens = _TOKENS.split(text)
        self.stars = [token for token in self._tokens if token in _EXPRESSIONS]
        self._template = "".join(
            token
            if token == LOCALE
            else "{}"
            if token in _EXPRESSIONS
            else _BRACE.sub(r"\g<0>\g<0>", token)
            for token in self._tokens
        )
        self.is_literal = len(self._tokens) == 1
        expression = "".join(
            LOCALE if token == LOCALE else _EXPRESSIONS.get(token) or re.escape(token)
            for token in self._tokens
        )
        self._expression = re.compile(
            expression.replace(LOCALE, f"(?P<locale>{spelling})", 1).replace(LOCALE, "(?P=locale)")
        )

    def match(self, path: str) -> PathMatch | None:
        found = self._expression.fullmatch(path)
        if found is None:
            return None
        stars = list(found.groups())
        place = self._expression.groupindex.get("locale")
        spelling = stars.pop(place - 1) if place else ""
        return PathMatch(tuple(stars), spelling)

    def filled(self, stars: Sequence[str], spelling: str = "") -> str:
        return self._template.format(*stars, locale=spelling)
