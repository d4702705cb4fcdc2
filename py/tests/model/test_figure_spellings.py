import random
from datetime import date
from decimal import Decimal

import pytest
from babel import Locale, dates, numbers

from tabloc.model.blocks import Block
from tabloc.model.figures import UNITS, ReadAs, is_figure, offers
from tabloc.model.runs import Code, plain_text
from tooling import cldr

# Not de-CH: Babel takes its apostrophes for quotes, and drops them.
LOCALES = "de de-AT fr fr-CA es es-MX it nl pl pt-BR pt-PT ru sv tr ja zh-Hant ko hi en-IN hu"


def offered(text, locale="de", source="en"):
    return {o.read_as: plain_text(o.runs) for o in offers((text,), source, locale)}


def respelled(text, locale, source="en"):
    return offered(text, locale, source).get(None, text)


def alike(text):
    return text.replace("\xa0", " ").replace("\u202f", " ").replace("−", "-")


@pytest.mark.parametrize("locale", LOCALES.split())
def test_spellings_are_babels(locale):
    theirs, draw = Locale.parse(locale, sep="-"), random.Random(17)
    minus = numbers.get_minus_sign_symbol(theirs)
    for _ in range(40):
        value = Decimal(draw.randrange(10**5, 10 ** draw.randint(6, 12)) * 10 + 1) / 100
        value *= draw.choice((1, -1))
        ours, own = (numbers.format_decimal(value, locale=one) for one in ("en", theirs))
        assert alike(respelled(ours, locale)) == alike(own.replace("-", minus))
        assert respelled(own, "en", locale).replace("−", "-") == ours
        ours, own = (numbers.format_currency(value, "EUR", locale=one) for one in ("en", theirs))
        assert alike(respelled(ours, locale)) == alike(
            own.replace(numbers.get_currency_symbol("EUR", theirs), "€")
        )
    assert alike(respelled("25%", locale)) == alike(numbers.format_percent(0.25, locale=theirs))
    pattern = theirs.date_formats["short"].pattern.replace("yy", "y")
    assert respelled("3/24/2026", locale) == dates.format_date(date(2026, 3, 24), pattern, theirs)


@pytest.mark.parametrize(
    ("text", "locale", "wanted"),
    [
        ("1,250", "de", "1.250"),
        ("1250.75", "de", "1250,75"),
        ("0.75", "de", "0,75"),
        ("1,250.50", "de-CH", "1'250.50"),
        ("(1,250.00)", "de", "(1.250,00)"),
        ("-1.2", "de", "-1,2"),
        ("USD 1,499.50", "de", "1.499,50 USD"),
        ("1,000–2,500", "de", "1.000–2.500"),
        ("1.5-2.5%", "de", "1,5-2,5 %"),
        ("$10 – $20", "fr", "10 $ – 20 $"),
        ("< 1.2 kg", "de", "< 1,2 kg"),
        ("12 kg", "ru", "12 кг"),
        ("24/03/2026", "de", "24.03.2026"),
        ("04/04/2026", "de", "04.04.2026"),
    ],
)
def test_a_figure_beyond_doubt_has_one_offer(text, locale, wanted):
    assert {key: alike(found) for key, found in offered(text, locale).items()} == {None: wanted}


@pytest.mark.parametrize(
    "text",
    [
        "2026",
        "2020–2024",
        "1.2.3",
        "1.2.26",
        "v1.2",
        "2026.3.4",
        "2026-03-04",
        "555-0100",
        "+1 555 010 0199",
        "555.010.0199",
        "0171 234 567",
        "12-345-678",
        "A-1,250",
        "007.5",
        "192.168.100.200",
        "12 kg",
        "1,2,3",
        "10:30",
        "31/31/2026",
        "5m",
        "1.",
        "1,250 units",
    ],
)
def test_what_is_no_quantity_or_is_spelled_alike_has_no_offer(text):
    assert offered(text) == {}


def test_a_language_that_spells_it_alike_needs_nothing():
    assert offered("1,250.50", "ja") == offered("1.2", "en-GB") == {}
    assert offered("192.168.100.200", "en", "de") == offered("+49 170 123 456", "en", "fr") == {}


def test_the_data_is_made_for_every_unit():
    assert set(UNITS.split("|")) == cldr.UNITS.keys()


def test_nothing_is_guessed():
    assert offered("03/04/2026") == {
        ReadAs.DAY_FIRST: "03.04.2026",
        ReadAs.MONTH_FIRST: "04.03.2026",
    }
    assert None not in offered("03/04/2026", "en-GB")
    assert offered("1.2") == {ReadAs.DECIMAL: "1,2", ReadAs.LABEL: "1.2"}
    assert offered("03.04.2026", "en-US", "de") == {None: "4/3/2026"}


def test_formatting_stays_and_a_programs_strings_are_no_figures():
    bold, end = Code("open", "markup", "<b>"), Code("close", "markup", "</b>")
    assert offers((bold, "1,250", end), "en", "de")[0].runs == (bold, "1.250", end)
    assert offers(("1,250", bold, ".50", end), "en", "de") == ()
    assert is_figure(Block("a", ("10 MB",), kind="cell"))
    assert not is_figure(Block("a", ("10 MB",)))
