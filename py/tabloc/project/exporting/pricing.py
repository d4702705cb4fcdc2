"""What a quote's words cost: a rate for each language, and a weight for each band."""

import json
import re
import unicodedata
from dataclasses import asdict, dataclass, field
from decimal import ROUND_HALF_UP, Decimal
from typing import NamedTuple

from tabloc.errors import TablocError
from tabloc.project.exporting.quoting import Band, Quote

_USUAL_WEIGHTS = {Band.REPEAT: 30, Band.EXACT: 30, Band.FROM_95: 50, Band.FROM_85: 60}
_USUAL_WEIGHTS |= {Band.FROM_75: 70}
_DECIMALS = dict.fromkeys(("CLP", "ISK", "JPY", "KRW", "PYG", "UGX", "VND", "XAF", "XOF"), 0)
_DECIMALS |= dict.fromkeys(("BHD", "JOD", "KWD", "LYD", "OMR", "TND"), 3)

CHARGED = tuple(band for band in Band if band is not Band.DONE)


@dataclass(frozen=True, slots=True)
class RateCard:
    """Amounts are decimal strings, so that they are stored exactly."""

    currency: str = ""
    rates: dict[str, str] = field(default_factory=dict)
    """For a word, by target language."""
    weights: dict[str, str] = field(default_factory=dict)
    """Percentages of the rate, by a band's name."""

    def weight(self, band: Band) -> Decimal:
        return Decimal(self.weights.get(band.name, _USUAL_WEIGHTS.get(band, 100)))

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, stored: str | None) -> "RateCard":
        return cls(**json.loads(stored or "{}"))


class PriceLine(NamedTuple):
    words: int
    weight: Decimal
    weighted_words: Decimal
    amount: Decimal


def price_lines(quote: Quote, card: RateCard, locale: str) -> dict[Band, PriceLine]:
    """Empty without a rate. It prices the words as they are shown, so a client's own sum agrees."""
    if locale not in card.rates:
        return {}
    rate, unit = Decimal(card.rates[locale]), Decimal(10) ** -_DECIMALS.get(card.currency, 2)
    lines: dict[Band, PriceLine] = {}
    for band in CHARGED:
        words, weight = round(quote.bands[band].words), card.weight(band)
        weighted = words * weight / 100
        amount = (weighted * rate).quantize(unit, ROUND_HALF_UP)
        lines[band] = PriceLine(words, weight, weighted, amount)
    return lines


def read_currency(typed: str) -> str:
    if not re.fullmatch("[A-Za-z]{3}", typed):
        raise TablocError("Give the currency as three letters, such as EUR or USD.")
    return typed.upper()


def read_amount(typed: str, name: str) -> str:
    """With a decimal point or comma."""
    text = unicodedata.normalize("NFKC", typed).replace("٫", ".")
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
        either = f"{text.replace(',', '')} or {text.replace(',', '.')}"
        raise TablocError(f"{name} could mean {either}. Write one of those.")
    if not re.fullmatch(r"\d{1,7}|\d{0,7}[.,]\d{1,6}", text):
        raise TablocError(f"{name} must be a number, such as 30 or 0.12.")
    return f"{Decimal(text.replace(',', '.')):f}"
