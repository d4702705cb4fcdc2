"""A formula as a tree, from Excel's spelling or OpenFormula's. It never refuses one."""

import re
from collections.abc import Iterator
from typing import NamedTuple

COMPARISONS = ("=", "<>", "<", ">", "<=", ">=")

_QUOTED = r"'(?:[^']|'')*+'"
_CELL = r"\$?[A-Za-z]{1,3}\$?[0-9]{1,8}"
_CELLS = rf"{_CELL}(?::{_CELL})?|\$?[A-Za-z]{{1,3}}:\$?[A-Za-z]{{1,3}}|\$?[0-9]+:\$?[0-9]+"
_COMMON = r"""
    | (?P<number>[0-9]+\.?[0-9]*(?:[eE][-+]?[0-9]+)?|\.[0-9]+)
    | "(?P<text>(?:[^"]|"")*+)"
    | (?P<error>\#[A-Z][A-Z/0_]*[!?]?)
    | (?P<sign><>|<=|>=|\S)
"""
_EXCEL = re.compile(
    rf"""
    (?P<call>[^\W\d][\w.]*+)\(
    | (?:(?P<sheet>{_QUOTED}|(?:\[\d+\])?(?:(?!{_CELL}:)[\w.]++(?::[\w.]++)?)?)!)?
      (?: (?P<cells>{_CELLS})(?![\w.(\[])
        | (?P<table>[\w.\\]*+)\[(?P<columns>(?:'.|[^\[\]']|\[(?:'.|[^\[\]'])*+\])*+)\]
        | (?P<name>(?:[^\W\d]|\\)[\w.\\?]*+) )
    {_COMMON}""",
    re.VERBOSE,
)
_OPEN = re.compile(
    rf"""
    (?P<call>[^\W\d][\w.]*+)\(
    | \[(?P<address>(?:{_QUOTED}|[^\]'])*+)\]
    | (?:\$?(?:{_QUOTED})\.)?(?:\$\$)?(?P<name>[^\W\d][\w.]*+)
    | (?P<label>{_QUOTED})
    {_COMMON}""",
    re.VERBOSE,
)
_OPEN_CORNER = re.compile(rf"\$?({_QUOTED}|[^.:']*)\.([$\w]+)")
_NAMESPACE = re.compile(r"\A(?:[a-z]+:(?==))?=")
_VENDOR = re.compile(r"\A(?:_XL\w+\.|COM\.MICROSOFT\.)+")
# Loosest first. The rest are arithmetic, but for those that make one range of two.
_LEVELS = (COMPARISONS, ("&",), tuple("+-*/^%"), (":",))
_MAX_DEPTH = 100


class Expression(NamedTuple):
    kind: str
    """"text", "number", "cells", "name", "table", "label", "call", "signs", "group" or "error"."""
    value: str = ""
    """For "signs" the first of them, and for "table" what is between its brackets."""
    parts: tuple["Expression", ...] = ()
    scope: tuple[str, ...] = ()
    """The sheet, or the first and last, of cells or a name. The name of a table."""


def parse_formula(formula: str, *, is_open: bool = False) -> Expression:
    tokens = (_OPEN if is_open else _EXCEL).finditer(_NAMESPACE.sub("", formula))
    parts: list[Expression] = []
    while found := _arguments(tokens, 0):  # More than once only after a stray bracket.
        parts += found
    return parts[0] if len(parts) == 1 else Expression("group", "", tuple(parts))


def _arguments(tokens: Iterator[re.Match[str]], depth: int) -> tuple[Expression, ...]:
    arguments: list[Expression] = []
    pieces: list[Expression | str] = []
    for token in tokens:
        sign, call = token["sign"], token["call"]
        if call or sign in ("(", "{"):
            # Deeper than any spreadsheet allows, all becomes part of one unknown call.
            inner = _arguments(tokens, depth + 1) if depth < _MAX_DEPTH else ()
            name = _VENDOR.sub("", (call or "").upper())
            pieces.append(Expression("call" if call else "group", name, inner))
        elif sign in (")", "}"):
            break
        elif sign in (",", ";", "|"):
            arguments.append(_joined(pieces))
            pieces = []
        else:
            pieces.append(sign or _operand(token))
    return (*arguments, _joined(pieces)) if pieces or arguments else ()


def _joined(pieces: list[Expression | str]) -> Expression:
    if len(pieces) == 1 and not isinstance(pieces[0], str):
        return pieces[0]
    present = [piece for piece in pieces if isinstance(piece, str)]
    for signs in _LEVELS:
        if first := next((sign for sign in present if sign in signs), None):
            sides: list[list[Expression | str]] = [[]]
            for piece in pieces:
                if piece in signs:
                    sides.append([])
                else:
                    sides[-1].append(piece)
            return Expression("signs", first, tuple(map(_joined, sides)))
    return Expression("group", "", tuple(p for p in pieces if not isinstance(p, str)))


def _operand(token: re.Match[str]) -> Expression:
    kind = token.lastgroup or ""
    if kind == "address":
        return open_address(token[kind])
    if kind == "columns":
        return Expression("table", token[kind], scope=(token["table"],))
    if kind in ("cells", "name") and token.re is _EXCEL and token["sheet"]:
        return Expression(kind, token[kind], scope=tuple(_unquoted(token["sheet"]).split(":")))
    if kind == "label":
        return Expression(kind, _unquoted(token[kind]))
    return Expression(kind, token[kind].replace('""', '"'))


def open_address(address: str) -> Expression:
    """Of OpenDocument's `$Sheet1.A1:.B2`."""
    corners = _OPEN_CORNER.findall(address)
    if not corners or "'#" in address:  # In another file.
        return Expression("error")
    sheets = tuple(dict.fromkeys(_unquoted(sheet) for sheet, _ in corners if sheet))
    return Expression("cells", ":".join(cell for _, cell in corners), scope=sheets)


def _unquoted(name: str) -> str:
    return name[1:-1].replace("''", "'") if name.startswith("'") else name
