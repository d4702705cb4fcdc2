"""A quote's price: its table, its columns in the download, and the dialog for the rates."""

from collections.abc import Sequence
from decimal import Decimal

import htpy as h

from tabloc.model.locales import locale_name
from tabloc.project.exporting.pricing import (
    CHARGED,
    PriceLine,
    RateCard,
    price_lines,
    read_amount,
    read_currency,
)
from tabloc.project.exporting.quoting import Quote
from tabloc.ui.components import button, dialog, field, table, text_input
from tabloc.ui.core.app import App
from tabloc.ui.core.handlers import FormData, action
from tabloc.ui.features.dashboard import views

# Rates are the translator's own, so they stay on the device, and out of a project's file.
_LATEST = "rates"


def _own(app: App) -> str:
    return f"project {app.workspace.id} rates"


async def _card(app: App) -> RateCard:
    """A project without rates of its own has those that were last saved in any."""
    stored = app.host.projects.preference
    return RateCard.from_json(await stored(_own(app)) or await stored(_LATEST))


def _totals(lines: Sequence[PriceLine]) -> tuple[Decimal, Decimal]:
    weighted = sum((line.weighted_words for line in lines), Decimal())
    return weighted, sum((line.amount for line in lines), Decimal())


async def view(app: App, quote: Quote) -> h.Node:
    card, locale = await _card(app), app.workspace.filter.locale
    head = h.div(".screen-head")[h.h2["Price"], button("Rates…", "prices.show", symbol="sliders")]
    if not (lines := price_lines(quote, card, locale)):
        return [head, h.p(".hint")[f"Give a rate for {locale_name(locale)} to see the price."]]
    rows: list[Sequence[h.Node]] = [
        [band.value, f"{words:,}", f"{weight}%", f"{weighted:,.2f}", f"{amount:,}"]
        for band, (words, weight, weighted, amount) in lines.items()
        if words
    ]
    weighted, amount = _totals([*lines.values()])
    words = sum(line.words for line in lines.values())
    total = ("Total", f"{words:,}", "", f"{weighted:,.2f}", f"{amount:,} {card.currency}")
    rows.append([h.strong[cell] for cell in total])
    headings = ("Band", "Words", "Weight", "Weighted words", "Price")
    return [
        head,
        table("Price", headings, rows, numbers_from=1),
        h.p(".hint")[f"At {card.rates[locale]} {card.currency} a word."],
    ]


async def sheet(app: App, quote: Quote) -> list[Sequence[object]]:
    """The word counts, and beside them the price if there is a rate."""
    card, locale = await _card(app), app.workspace.filter.locale
    *bands, total = views.word_rows(quote)
    if not (lines := price_lines(quote, card, locale)):
        return [views.WORD_HEADINGS, *bands, total]
    added = ("Weight (%)", "Weighted words", f"Rate ({card.currency})", f"Price ({card.currency})")
    cells = {
        band.value: (line.weight, line.weighted_words, card.rates[locale], line.amount)
        for band, line in lines.items()
    }
    weighted, amount = _totals([*lines.values()])
    return [
        (*views.WORD_HEADINGS, *added),
        *((*row, *cells.get(row[0], [""] * len(added))) for row in bands),
        (*total, "", weighted, "", amount),
    ]


@action
async def show(app: App, form: FormData) -> None:
    card = await _card(app)

    def number(label: str, name: str, value: object) -> h.Element:
        return field(label, text_input(name, str(value), inputmode="decimal"))

    body = [
        h.p[h.strong["Rate for a source word"]],
        h.div(".rate-fields")[
            field("Currency", text_input("currency", card.currency, placeholder="EUR")),
            (
                number(locale_name(locale), f"rate-{locale}", card.rates.get(locale, ""))
                for locale in app.workspace.settings.locales
            ),
        ],
        h.p[h.strong["Share of the rate, in percent"]],
        h.div(".rate-fields")[(number(b.value, b.name, card.weight(b)) for b in CHARGED)],
        h.p(".hint")["They stay in this browser, and new projects start from them."],
    ]
    app.show(dialog("Rates", body, action="prices.save"))


@action
async def save(app: App, form: FormData) -> None:
    currency, locales = read_currency(form.text("currency")), app.workspace.settings.locales
    rates = {
        locale: read_amount(typed, f"The rate for {locale_name(locale)}")
        for locale in locales
        if (typed := form.text(f"rate-{locale}"))
    }
    weights = {
        band.name: read_amount(form.text(band.name).rstrip("% "), f"The share for “{band.value}”")
        for band in CHARGED
    }
    projects = app.host.projects
    latest = RateCard.from_json(await projects.preference(_LATEST))
    others = latest.rates if latest.currency == currency else {}
    await projects.set_preference(_own(app), RateCard(currency, rates, weights).to_json())
    await projects.set_preference(_LATEST, RateCard(currency, others | rates, weights).to_json())
    app.close_dialog()
