"""What each function asks of the text in its arguments. An unknown one reads all of it."""

import re
from collections.abc import Sequence
from typing import Final, Literal, TypeAlias

from tabloc.formats.spreadsheet.formulas import Expression
from tabloc.formats.spreadsheet.holds import Wording, like

NOTHING: Final = False
"""One text does as well as another, as in a sum's range."""
Reading: TypeAlias = Wording | Literal[False]

_BLIND_WORDS = """
    SUM SUMSQ SUMPRODUCT PRODUCT AVERAGE AVERAGEA AVEDEV DEVSQ GEOMEAN HARMEAN MEDIAN MODE MODE.SNGL
    MIN MINA MAX MAXA COUNT COUNTA COUNTBLANK SUBTOTAL AGGREGATE STDEV STDEVP STDEV.S STDEV.P VAR
    VARP VAR.S VAR.P CORREL PEARSON SLOPE INTERCEPT RSQ SKEW KURT FREQUENCY NPV ROW ROWS COLUMN
    COLUMNS AREAS SHEET SHEETS ISBLANK ISTEXT ISNONTEXT ISNUMBER ISLOGICAL ISERROR ISERR ISNA ISREF
    ISFORMULA TYPE N
"""
_BLIND = frozenset(_BLIND_WORDS.split())
_RANGE_WORDS = """
    LARGE SMALL PERCENTILE PERCENTILE.INC PERCENTILE.EXC QUARTILE QUARTILE.INC QUARTILE.EXC
    PERCENTRANK TRIMMEAN IRR MIRR OFFSET INDEX SUMIFS AVERAGEIFS MINIFS MAXIFS
"""
# The argument whose text is passed over, or of which `Dependence` works out the part that is read.
_BLIND_TO = {
    **dict.fromkeys(_RANGE_WORDS.split(), 0),
    **dict.fromkeys(("RANK", "RANK.EQ", "RANK.AVG", "VLOOKUP", "HLOOKUP"), 1),
    **dict.fromkeys(("SUMIF", "AVERAGEIF"), 2),
}
# Where pairs of a range and its criterion start.
_CRITERIA = {
    **dict.fromkeys(("COUNTIF", "COUNTIFS", "SUMIF", "AVERAGEIF"), 0),
    **dict.fromkeys(("SUMIFS", "AVERAGEIFS", "MINIFS", "MAXIFS"), 1),
}
_OF_ANY_TEXT = re.compile(r"(?:=|<>)?\*?|\?\*|(?:[<>]=?|<>)-?[0-9.]+%?")
_PLAIN = re.compile(r"[\w ]+")


def compared_with(sign: str, other: Expression) -> Reading:
    """Any text is more than a number, and is not empty."""
    if other.kind == "number" or other[:2] == ("text", ""):
        return NOTHING
    return other.value if other.kind == "text" and sign in ("=", "<>") else None


def readings(
    name: str, parts: Sequence[Expression], outer: Reading, *, is_open: bool
) -> list[Reading]:
    """For each argument. `outer` is what is asked of the call's result."""
    if name in _BLIND:
        return [NOTHING] * len(parts)
    found: list[Reading] = [None] * len(parts)
    if _BLIND_TO.get(name, len(parts)) < len(parts):
        found[_BLIND_TO[name]] = NOTHING
    if name in _CRITERIA:
        for index in range(_CRITERIA[name], len(parts) - 1, 2):
            found[index] = _criterion(parts[index + 1], is_open)
    elif name in ("IF", "CHOOSE"):
        found[1:] = [outer] * len(parts[1:])
    elif name in ("IFERROR", "IFNA"):
        found = [outer] * len(parts)
    elif name == "XLOOKUP" and parts[2:]:
        found[2] = outer
    elif len(parts) > 1 and parts[0].kind == "text":
        if name in ("SEARCH", "FIND") and _PLAIN.fullmatch(parts[0].value):
            found[1] = like(f"*{parts[0].value}*")
        elif name == "MATCH" and parts[2:] and parts[2].value == "0":
            found[1] = sought(parts[0].value, is_open)
    return found


def _criterion(criterion: Expression, is_open: bool) -> Reading:
    if criterion.kind != "text":
        return None
    if _OF_ANY_TEXT.fullmatch(criterion.value):
        return NOTHING
    value = re.sub(r"\A(?:=|<>)", "", criterion.value)
    return None if value.startswith(("<", ">")) else sought(value, is_open)


def sought(value: str, is_open: bool) -> Wording:
    if is_open:  # By its file's settings, it may be a regular expression or match part of a cell.
        return like(f"*{value}*") if _PLAIN.fullmatch(value) else None
    return like(value)
