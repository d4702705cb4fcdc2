"""The parts of the review's dialog. Those with an id are redrawn as the fields change."""

from collections.abc import Sequence

import htpy as h

from tabloc.errors import TablocError
from tabloc.model.locales import locale_name
from tabloc.project.quality.reviewing import LocaleReview, ReviewRequest, Whose, cost_of
from tabloc.project.runs.planning import request_preview
from tabloc.project.settings import ProjectSettings
from tabloc.providers.base import ProviderSettings
from tabloc.providers.prices import Price
from tabloc.providers.registry import PROVIDERS
from tabloc.translator.client import ProviderClient
from tabloc.ui.components import field, notice, select, table, text_input
from tabloc.ui.components.money import BUDGET_NEEDS_PRICE
from tabloc.ui.core.amounts import amount_field
from tabloc.ui.core.words import counted, money, small_money

LISTED = "the listed texts"
_WHOSE = {Whose.ALL: "All", Whose.MACHINE: "A machine's", Whose.PEOPLE: "People's"}
_REVISES = {"data_change": "review.revise"}


def choices(settings: ProjectSettings, request: ReviewRequest, locale: str) -> h.Element:
    scopes = [
        *((code, locale_name(code)) for code in settings.locales),
        *([("", "All languages")] if settings.locales[1:] else ()),
        (LISTED, f"{locale_name(locale)}, as listed"),
    ]
    models = [(info.id, info.label) for info in PROVIDERS.values() if info.takes_instructions]
    reviewers = [("", "The model that translates"), *models]
    chosen = request.reviewer.provider if request.reviewer else ""
    return h.div(".plan-fields")[
        field("Language", select("scope", scopes, locale, **_REVISES)),
        field("Translations", select("whose", _WHOSE.items(), request.whose, **_REVISES)),
        field("Reviewer", select("reviewer", reviewers, chosen, data_change="review.choose")),
    ]


def reviewer_fields(reviewer: ProviderSettings | None) -> h.Element:
    part = h.div(".plan-fields", id="reviewer-fields", hidden=reviewer is None)
    if reviewer is None:
        return part
    key = text_input("key", type="password", placeholder="If none is saved", **_REVISES)
    return part[
        field("Model", text_input("model", reviewer.model, **_REVISES)),
        field("Base URL", text_input("base_url", reviewer.base_url, inputmode="url", **_REVISES)),
        field("API key", key),
    ]


def amounts(budget: float | None, price: Price | None) -> h.Element:
    rates = {"input": price and price.input, "output": price and price.output}
    return h.div(".plan-fields", id="review-amounts")[
        amount_field("Budget for a run, $", "budget", budget, placeholder="No limit", **_REVISES),
        (
            amount_field(
                f"{name.capitalize()}, $ per million tokens",
                name,
                rate,
                placeholder="If not the known one",
                **_REVISES,
            )
            for name, rate in rates.items()
        ),
    ]


def obstacle(cause: str) -> h.Element:
    return h.div(".plan-part", id="review-summary")[notice(cause, tone="warning")]


def summary(
    settings: ProjectSettings,
    planned: Sequence[tuple[LocaleReview, ProviderClient]],
    budget: float | None,
) -> h.Element:
    plan = [line for line, _ in planned]
    sending = [(line, client) for line, client in planned if line.to_send]
    lead: h.Node = "Nothing needs to be sent."
    if sending:
        receivers = {f"{client.host} ({one.provider.settings.model})" for one, client in sending}
        lead = [
            f"{counted(sum(line.to_send for line in plan), 'text')} to review at ",
            h.strong[", ".join(sorted(receivers))],
            ". Estimated cost: ",
            h.strong[money(cost_of(plan))],
            ".",
        ]
    warnings = [_warning(settings, client) for _, client in sending]
    if budget is not None and cost_of(plan) is None:
        warnings.append(BUDGET_NEEDS_PRICE)
    elif budget is not None and (cost_of(plan) or 0) > budget:
        warnings.append(f"The review will stop before it spends {small_money(budget)}.")
    rows = [
        [
            locale_name(line.locale),
            *(f"{number:,}" for number in (line.saved, line.to_send, sum(line.usage[:2]))),
            small_money(line.cost),
        ]
        for line in plan
    ]
    headings = ("Language", "Reviewed before", "To review", "Tokens", "Cost")
    return h.div(".plan-part", id="review-summary")[
        h.p(".plan-lead", aria_live="polite")[lead],
        (notice(text, tone="warning") for text in dict.fromkeys(warnings) if text),
        table("Plan", headings, rows, numbers_from=1),
        _first_call(*sending[0]) if sending else None,
    ]


def _warning(settings: ProjectSettings, client: ProviderClient) -> str:
    try:
        client.check()
    except TablocError as error:
        return str(error)
    is_new = settings.is_new_host(client.host)
    return f"This project has not sent any text to {client.host} before." if is_new else ""


def _first_call(line: LocaleReview, client: ProviderClient) -> h.Element:
    box = h.pre(".code.plan-body", role="group", aria_label="The request", tabindex=0)
    return h.details[
        h.summary["What the first call will send"],
        box[request_preview(line.provider, line.batches[0], client.key)],
    ]
