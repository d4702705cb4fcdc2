"""The estimate, and the budget and price fields, of the dialogs that come before sending."""

import htpy as h

from tabloc.errors import TablocError
from tabloc.project.settings import ProjectSettings
from tabloc.providers.base import Provider
from tabloc.providers.prices import Price, bills_tokens, price_of
from tabloc.ui.core.amounts import amount_field, amount_text, typed_amount
from tabloc.ui.core.handlers import FormData
from tabloc.ui.core.words import money

BUDGET_NEEDS_PRICE = "A budget needs a price. Give one, or clear the budget."
_RATES = {
    "input": "Input, $ per million tokens",
    "output": "Output, $ per million tokens",
    "characters": "Price, $ per million characters",
}


def _rate_names(provider: Provider) -> tuple[str, ...]:
    """The fields of `Price` that apply to it."""
    return ("input", "output") if bills_tokens(provider) else ("characters",)


def estimate(receiver: str, provider: Provider, cost: float | None) -> h.Node:
    """What follows "will go to", up to the last full stop."""
    model = provider.settings.model
    return [
        h.strong[receiver],
        f" ({model})." if model else ".",
        " Estimated cost: ",
        h.strong[money(cost)],
    ]


def money_fields(
    provider: Provider,
    settings: ProjectSettings,
    budget_label: str = "Budget for a run, $",
    on_input: str | None = "plan.revise",
) -> h.Node:
    if not provider.base_url:
        return None
    listed = price_of(provider)

    def rate(price: Price | None, name: str) -> float | None:
        return float(getattr(price, name)) if price else None

    return h.div(".plan-fields")[
        amount_field(
            budget_label,
            "budget",
            settings.budget,
            placeholder="No limit",
            data_input=on_input,
        ),
        (
            amount_field(
                _RATES[name],
                name,
                rate(settings.price, name),
                placeholder=amount_text(rate(listed, name)) or "Unknown",
                data_input=on_input,
            )
            for name in _rate_names(provider)
        ),
    ]


def typed_price(provider: Provider, form: FormData) -> Price | None:
    """A rate that is left empty is the list's."""
    names = _rate_names(provider)
    typed = {name: typed_amount(form.text(name), "A price") for name in names}
    if all(rate is None for rate in typed.values()):
        return None
    listed = price_of(provider)
    if listed is None and None in typed.values():
        raise TablocError("Give the price of both input and output.")
    rates = {name: getattr(listed, name) if rate is None else rate for name, rate in typed.items()}
    return Price(rates.get("input", 0.0), rates.get("output", 0.0), rates.get("characters", 0.0))
