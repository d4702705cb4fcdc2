"""What a module exports, and which of a translation's exports stands for which of its source's."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tabloc.formats.javascript.language import DECLARES
from tabloc.formats.literals.language import Lexed

DEFAULT = "default"
_WORDS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")


class ModuleExport(NamedTuple):
    name: str
    at: int
    """A lexeme of the statement that exports it."""
    local: str
    """Its name in the module, if another statement declares it."""
    value: int | None
    """Where its object, list or string starts. None if it is anything else."""


def exports_of(lexed: Lexed) -> list[ModuleExport]:
    """The default one first."""
    text = lexed.text
    declared: dict[str, int] = {}
    found: list[tuple[str, int, str, int]] = []
    name, is_exported = "", False
    for at in lexed.level():
        if text(at) in DECLARES and text(at - 1) != "as":
            name, is_exported = text(at + 1), text(at - 1) == "export"
        elif text(at) == "=" and name:
            found += [(name, at, "", at + 1)] * is_exported
            declared[name], name = at + 1, ""
        elif (text(at - 1), text(at)) in (("export", DEFAULT), ("export", "="), ("exports", "=")):
            found.append((DEFAULT, at, "", at + 1))
        elif (text(at - 3), text(at - 2), text(at)) == ("exports", ".", "="):
            found.append((text(at - 1), at, "", at + 1))
        elif (text(at - 1), text(at)) == ("export", "{"):
            is_own = text(lexed.closers[at] + 1) != "from"
            for first, last in listed_in(lexed, at):
                found.append((text(last), at, text(first), first if is_own else -1))
        elif (text(at - 1), text(at)) == ("export", "function"):
            found.append((text(at + 1), at, "", -1))
    found.sort(key=lambda export: export[0] != DEFAULT)
    return [
        ModuleExport(name, at, local, _resolved(lexed, declared, start))
        for name, at, local, start in found
    ]


def listed_in(lexed: Lexed, opening: int) -> Iterator[tuple[int, int]]:
    """The first and last lexeme of each entry in braces, such as `a as b`."""
    first, closing = opening + 1, lexed.closers[opening]
    while first < closing:
        stop = lexed.find((",",), first, closing)
        yield first, stop - 1
        first = stop + 1


def _resolved(lexed: Lexed, declared: dict[str, int], at: int) -> int | None:
    """Through names, brackets and wrappers such as `defineMessages<T>(…)`."""
    text, seen, is_wrapped = lexed.text, set(), False
    while text(at) != "{":
        if at in seen or not text(at):
            return None
        seen.add(at)
        if text(at) == "[" or lexed.items[at].kind == "string":
            after = lexed.closers.get(at, at) + 1
            is_alone = text(after) in ("", ";", "as") or lexed.items[after].kind == "word"
            return at if is_alone and not is_wrapped else None
        if text(at) in declared:
            is_wrapped |= text(at + 1) in (".", "[", "(")
            at = declared[text(at)]
        elif text(at) == "<":
            at = lexed.find((">",), at) + 1
        elif text(at) in ("(", ".") or text(at + 1) in ("(", ".", "<"):
            if text(at) == "(" and text(lexed.closers[at] + 1) in ("=>", "{", ":"):
                return None
            at, is_wrapped = at + 1, True
        else:
            return None
    return at


def main_export(lexed: Lexed, exports: Sequence[ModuleExport]) -> ModuleExport | None:
    """The one whose keys stand for themselves."""
    return next((e for e in exports if e.value is not None and lexed.text(e.value) == "{"), None)


def words_of(name: str) -> list[str]:
    return [word.lower() for word in _WORDS.findall(name)]


def without_language(name: str, locale: str) -> str:
    """`enErrors` and `ptBRErrors` are one name."""
    codes = locale.lower().split("-")
    codes += ["us", "gb"] * (codes[0] == "en")
    return " ".join(word for word in words_of(name) if word not in codes)


def counterpart(
    name: str, source_locale: str, exports: Sequence[ModuleExport], locale: str
) -> ModuleExport | None:
    plain = without_language(name, source_locale)
    alike = (export for export in exports if without_language(export.name, locale) == plain)
    return next((export for export in exports if export.name == name), None) or next(alike, None)
