"""Formats numbers, money and sizes, and parses typed languages."""

import re
import time

from tabloc.lazy_patterns import lazy_pattern
from tabloc.model.locales import checked, is_locale, locale_by_name

_COMMA_OUTSIDE_BRACKETS = lazy_pattern(r"[,;،、，](?![^(]*\))")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def money(dollars: float | None) -> str:
    if dollars is None:
        return "unknown"
    return "under $0.01" if 0 < dollars < 0.01 else f"${dollars:,.2f}"


def small_money(dollars: float | None) -> str:
    """For single calls, which mostly cost less than a cent."""
    if dollars is None:
        return "unknown"
    if 0 < dollars < 0.0001:
        return "under $0.0001"
    return f"${dollars:,.{4 if 0 < dollars < 1 else 2}f}"


def estimated_money(dollars: float | None) -> str:
    return f"{'about ' * ((dollars or 0) >= 0.0001)}{small_money(dollars)}"


def known_sum(known: float, unpriced: int) -> str:
    """A sum of money that leaves out `unpriced` amounts."""
    if not unpriced:
        return small_money(known)
    return f"at least {small_money(known)}" if known >= 0.0001 else "unknown"


def hints_note(examples: int) -> str:
    among = f", with {counted(examples, 'translation')} as examples," if examples else ""
    return f"Hints{among} go with the texts, and are in the price."


def in_bytes(size: int) -> str:
    for unit, length in (("GB", 10**9), ("MB", 10**6)):
        if size >= length:
            return f"{size / length:,.1f} {unit}".replace(".0 ", " ")
    return f"{-(-size // 1000)} KB"


def moment(seconds: float) -> str:
    """In local time, with the year unless it is this one."""
    then = time.localtime(seconds)
    year = "" if then.tm_year == time.localtime().tm_year else " %Y"
    return time.strftime(f"{then.tm_mday} %b{year}, %H:%M", then)


def file_name(title: str, suffix: str) -> str:
    return (re.sub(r"\W+", "-", title).strip("-") or "tabloc") + suffix


def percent(done: int, total: int) -> str:
    """Rounded down, so that 100% means all."""
    if 0 < 100 * done < total:
        return "<1%"
    return f"{100 * done // total if total else 0}%"


def typed_locale(text: str) -> str:
    """From a code or a name."""
    return checked(text if is_locale(text) else locale_by_name(text) or text)


def typed_locales(text: str) -> list[str]:
    locales: list[str] = []
    for part in filter(None, map(str.strip, _COMMA_OUTSIDE_BRACKETS.split(text))):
        are_codes = all(map(is_locale, part.split()))
        locales += map(typed_locale, part.split() if are_codes else [part])
    return locales


def provider_label(name: str) -> str:
    """A plug-in that is switched off has left only the name."""
    from tabloc.providers.registry import PROVIDERS  # The first screen needs none.

    return PROVIDERS[name].label if name in PROVIDERS else name
