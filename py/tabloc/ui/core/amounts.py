"""Parses and shows amounts of money in form fields."""

import re
from typing import Any

import htpy as h

from tabloc.errors import TablocError
from tabloc.ui.components import field, text_input

_AMOUNT = re.compile(r"\$?\s*([0-9]{1,9}(?:[.,][0-9]*)?|[.,][0-9]+)\s*\$?")
_THOUSANDS_OR_DECIMALS = re.compile(r"[1-9][0-9]{0,2},[0-9]{3}")


def typed_amount(text: str, what: str) -> float | None:
    """None if nothing is typed. The decimal mark is a point or a comma."""
    if not text:
        return None
    match = _AMOUNT.fullmatch(text)
    if not match:
        raise TablocError(f"{what} must be a number of US dollars, such as 2.50.")
    if _THOUSANDS_OR_DECIMALS.fullmatch(match[1]):
        whole, decimal = match[1].replace(",", ""), match[1].replace(",", ".")
        raise TablocError(f"{what} could be {whole} or {decimal}. Type one of those.")
    return float(match[1].replace(",", "."))


def amount_text(amount: float | None) -> str:
    return "" if amount is None else f"{amount:.9f}".rstrip("0").rstrip(".")


def amount_field(label: str, name: str, amount: float | None, **attributes: Any) -> h.Element:
    return field(label, text_input(name, amount_text(amount), inputmode="decimal", **attributes))
