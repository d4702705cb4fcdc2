"""Texts that are only a figure or a date, and how another language spells them, by CLDR."""

import re
from collections.abc import Mapping
from datetime import date
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from tabloc.lazy_patterns import lazy_pattern
from tabloc.model.blocks import Block
from tabloc.model.locales import cldr, language, region, script
from tabloc.model.runs import Choice, Runs

IN_DOCUMENT = "in_document"
"""The property of a figure in a format whose blocks have no kind, such as XLIFF."""


class ReadAs(StrEnum):
    """What a figure that could mean two things is taken for."""

    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"
    DECIMAL = "decimals"
    LABEL = "labels"
    """A clause number, a version or the like, which stays as it is."""


class Offer(NamedTuple):
    runs: Runs
    read_as: ReadAs | None = None
    """None if there is no doubt."""


class _Conventions(NamedTuple):
    """In the patterns, `#` is the number, `¤` the currency and `-` the sign."""

    decimal: str
    group: str
    minus: str
    later_groups: int
    """Their size: 2 in India, where the first has three digits as everywhere."""
    percent: str
    money: str
    debt: str
    date: str


UNITS = "mg|g|kg|mm|cm|m|km|m²|m³|ml|km/h|kW|kWh|MB|GB|TB|°C|°F"
"""Any other letters make a text prose, which a provider translates."""

_LONGEST = 60
_SPACES = " \xa0\u202f\u2009"
_GAP = f"[{_SPACES}]?"
_CODES = "USD|EUR|GBP|JPY|CHF|CNY|CAD|AUD|NZD|INR|BRL|MXN|SEK|NOK|DKK|PLN|CZK|HUF|RUB|KRW|ZAR|SGD"
_CURRENCY = rf"(?:US|CA|AU|NZ|HK|[ACRS])?\$|[€£¥₹₩₽₺₪₫₴]|{_CODES}"
# "5m" may be millions, and "5g" a clause.
_UNIT = "|".join(rf"(?<![0-9]){unit}" if len(unit) == 1 else unit for unit in UNITS.split("|"))
_amount = lazy_pattern(
    rf"(?P<sign>[-−–+±]?)(?:(?P<before>{_CURRENCY}){_GAP}(?P<inner>[-−]?))?"
    rf"(?P<number>\.?[0-9]++(?:[.,][0-9]++|['’{_SPACES}][0-9]{{3}}(?![0-9]))*+)"
    rf"(?:(?P<gap>{_GAP})(?:(?P<percent>%)|(?P<after>{_CURRENCY})|(?P<unit>{_UNIT})))?"
).fullmatch
_date = lazy_pattern(r"([0-9]{1,2}|[0-9]{4})([./-])([0-9]{1,2})\2([0-9]{1,2}|[0-9]{4})").fullmatch
_framed = lazy_pattern(r"(\s*+[(<>≤≥~≈]?\s*+)(.*?)(\)?\**\s*)", re.S).fullmatch
_DASH = lazy_pattern(rf"(?<=[^-–—{_SPACES}])({_GAP}[-–—]{_GAP})")
_may_be_label = lazy_pattern(
    r"[1-9][0-9]?\.[0-9]{1,2}|[0-9]{3}\.[0-9]{4}|(?:19|20)[0-9]{2}\.[0-9]+"
).fullmatch
_may_be_phone = lazy_pattern(r"[0-9]{3}([ .])[0-9]{3}\1[0-9]{3}").fullmatch
_is_address = lazy_pattern(r"(?:(?:25[0-5]|2[0-4][0-9]|1?[0-9]{1,2})(?:\.|$)){4}").fullmatch
_has_digit = lazy_pattern("[0-9]").search
_has_word = lazy_pattern(r"[^\W_]").search
_ALIKE = str.maketrans({**dict.fromkeys(_SPACES, " "), "−": "-", "–": "-", "’": "'"})

_Spellings = Mapping[ReadAs | None, str]


class _Figure(NamedTuple):
    """One date or amount, or a range of two, in its brackets."""

    before: str
    ends: tuple[re.Match[str], ...]
    dash: str
    after: str


def _parsed(text: str) -> _Figure | None:
    if len(text) > _LONGEST or text.isdecimal() or not (framed := _framed(text)):
        return None
    before, body, after = framed.groups()
    if whole := _date(body) or _amount(body):
        return _Figure(before, (whole,), "", after)
    for dash in _DASH.finditer(body):
        for kind in (_date, _amount):
            if (low := kind(body[: dash.start()])) and (high := kind(body[dash.end() :])):
                return _Figure(before, (low, high), dash[0], after)
    return None


def _figure_in(runs: Runs) -> tuple[int, _Figure] | None:
    """Its place among the runs. The others may hold codes and signs, as where a cell is bold."""
    found = None
    for index, run in enumerate(runs):
        if isinstance(run, Choice):
            return None
        if isinstance(run, str) and _has_word(run):
            if found or not _has_digit(run) or not (figure := _parsed(run)):
                return None
            found = index, figure
    return found


def looks_like_figure(runs: Runs) -> bool:
    return _figure_in(runs) is not None


def is_figure(block: Block) -> bool:
    """A program's strings are not: it formats its own numbers."""
    is_in_document = block.kind not in ("", "cue") or IN_DOCUMENT in block.properties
    return is_in_document and looks_like_figure(block.source)


@lru_cache(maxsize=1 << 16)
def offers(source: Runs, source_locale: str, locale: str) -> tuple[Offer, ...]:
    """One without a doubt, or one for each reading. None if the source is right as it is."""
    found, ours, theirs = _figure_in(source), _style(source_locale), _style(locale)
    if not (found and ours and theirs):
        return ()
    index, figure = found
    if _date(figure.ends[0][0]):
        ends = [_dates(end, ours, theirs) for end in figure.ends]
    else:
        is_quantity = any(end[0].lstrip("+") != end["number"] for end in figure.ends)
        ends = [_amounts(end, ours, theirs, locale, is_quantity) for end in figure.ends]
    if not all(ends):
        return ()
    doubts = [set(end) for end in ends if None not in end]
    readings = [r for r in ReadAs if all(r in doubt for doubt in doubts)] if doubts else [None]
    spelled = {
        reading: figure.before
        + figure.dash.join(end.get(reading) or end[None] for end in ends)
        + figure.after
        for reading in readings
    }
    own = str(source[index]).translate(_ALIKE)
    if all(text.translate(_ALIKE) == own for text in spelled.values()):
        return ()
    return tuple(
        Offer(source if reading is ReadAs.LABEL else _with(source, index, text), reading)
        for reading, text in spelled.items()
    )


def _with(runs: Runs, index: int, text: str) -> Runs:
    return (*runs[:index], text, *runs[index + 1 :])


def _lookup_codes(locale: str) -> tuple[str, ...]:
    code, written, place = language(locale), script(locale), region(locale)
    return f"{code}-{written}-{place}", f"{code}-{place}", f"{code}-{written}", code


@lru_cache(maxsize=512)
def _style(locale: str) -> _Conventions | None:
    places = cldr()["figure_locales"]
    code = next((code for code in _lookup_codes(locale) if code in places), None)
    return _Conventions(*cldr()["figure_styles"][places[code]]) if code else None


def _unit(symbol: str, locale: str) -> str:
    units = cldr()["units"]
    own: dict[str, str] = next((units[c] for c in _lookup_codes(locale) if c in units), {})
    return own.get(symbol, "")


def _dates(match: re.Match[str], ours: _Conventions, theirs: _Conventions) -> _Spellings:
    first, separator, second, third = match.groups()
    if len(first) == 4:
        # 2026-03-04 is read alike everywhere, and 2026.3.4 may be a version.
        is_date = separator == "/" or (separator == "." and ours.date.startswith("{y}."))
        text = _spelled_date(first, second, third, theirs) if is_date else ""
        return {None: text} if text else {}
    is_padded = len(first + second) == 4
    if len(third) == 1 or (len(third) == 2 and separator != "/" and not is_padded):
        return {}
    both = {
        ReadAs.DAY_FIRST: _spelled_date(third, second, first, theirs),
        ReadAs.MONTH_FIRST: _spelled_date(third, first, second, theirs),
    }
    valid: dict[ReadAs | None, str] = {reading: text for reading, text in both.items() if text}
    is_native = separator == "." and bool(re.match(r"\{dd?\}\.", ours.date))
    if is_native:
        valid.pop(ReadAs.MONTH_FIRST, None)
    # 12-10-26 may be a part's number, and 12/10/26 may begin with its year.
    is_certain = len(third) == 4 or is_native or (separator == "/" and ours.date[1] != "y")
    if valid and not is_certain:
        return {**valid, ReadAs.LABEL: match[0]}
    return {None: min(valid.values())} if len(set(valid.values())) == 1 else valid


def _spelled_date(year: str, month: str, day: str, style: _Conventions) -> str:
    """Empty if there is no such day. A year of two digits gets no century."""
    try:
        when = date(int(year if len(year) == 4 else f"20{year}"), int(month), int(day))
    except ValueError:
        return ""
    if not 1800 <= when.year < 2200:
        return ""
    return style.date.format(y=year, M=when.month, d=when.day, MM=f"{when:%m}", dd=f"{when:%d}")


def _amounts(
    match: re.Match[str], ours: _Conventions, theirs: _Conventions, locale: str, is_quantity: bool
) -> _Spellings:
    written, sign = match["number"], match["sign"] + (match["inner"] or "")
    currency = match["before"] or match["after"]
    is_whole = written.isdecimal()
    is_phone = sign == "+" and (" " in written or written.count(".") > 1)
    if not is_quantity and (is_whole or is_phone or _is_address(written)):
        return {None: match[0]}
    if sign[1:] or (match["before"] and match["gap"] is not None):
        return {}
    # 1,5 kg in an English text keeps its digits, and has its unit translated.
    number = _respelled(written, ours, theirs) or (written if match["unit"] else "")
    if not number:
        return {}
    is_negative = sign in ("-", "−", "–")
    pattern = "-#"
    if currency:
        pattern = theirs.debt if is_negative else f"-{theirs.money}"
        if currency[-1].isalpha():
            pattern = pattern.replace("¤#", "¤\xa0#")
    elif match["percent"]:
        pattern = f"-{theirs.percent}"
    elif unit := match["unit"]:
        pattern = f"-{_unit(unit, locale) or '#' + match['gap'] + unit}"
    parts = {"-": theirs.minus if is_negative else sign, "#": number, "¤": currency}
    text = pattern.translate(str.maketrans(parts))
    if not (is_quantity or sign) and (_may_be_label(written) or _may_be_phone(written)):
        return {ReadAs.DECIMAL: text, ReadAs.LABEL: match[0]}
    return {None: text}


def _respelled(number: str, ours: _Conventions, theirs: _Conventions) -> str:
    """Empty if the source's language writes no such number. It is grouped only if it was."""
    whole, point, fraction = number.partition(ours.decimal)
    groups = re.split(
        f"[{_SPACES}]|{re.escape(ours.group.translate(_ALIKE))}", whole.translate(_ALIKE)
    )
    digits = "".join(groups) or "0"
    is_grouped = len(groups) > 1
    if not (digits + fraction).isdecimal() or (digits[0] == "0" and len(digits) > 1):
        return ""
    if is_grouped and groups not in (_groups(digits, 3), _groups(digits, ours.later_groups)):
        return ""
    whole = theirs.group.join(_groups(digits, theirs.later_groups)) if is_grouped else digits
    return whole + (theirs.decimal + fraction if point else "")


def _groups(digits: str, later: int) -> list[str]:
    ends = reversed(range(len(digits) - 3, 0, -later))
    return [*(digits[max(end - later, 0) : end] for end in ends), digits[-3:]]
