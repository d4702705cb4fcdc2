"""The parts of the plan's dialog. Those with an id are redrawn as the fields change."""

import htpy as h

from tabloc.model.locales import locale_name
from tabloc.model.states import Need
from tabloc.project.runs.planning import LocalePlan, Plan, request_preview
from tabloc.providers.base import Batch, Provider
from tabloc.providers.prices import bills_tokens
from tabloc.providers.registry import PROVIDERS
from tabloc.ui.components import button, checkbox, field, notice, select, table, text_input
from tabloc.ui.components.money import estimate
from tabloc.ui.core.words import counted, hints_note, money, small_money


def summary(
    plan: Plan, hosts: dict[str, str], warnings: list[str], *, keep_machine: bool, blocked: bool
) -> h.Element:
    lead: h.Node = "Nothing needs to be sent."
    sending = [one for one in plan.locales if one.needs.total()]
    if sending and plan.is_mixed:
        receivers = dict.fromkeys(hosts[one.locale] or one.provider.label for one in sending)
        lead = [
            f"{counted(plan.to_send, 'text')} {'would' if blocked else 'will'} go to ",
            h.strong[" and ".join(receivers)],
            ". Estimated cost: ",
            h.strong[money(plan.cost)],
            ".",
        ]
    elif sending:
        lead = [
            f"{counted(plan.to_send, 'text')} {'would' if blocked else 'will'} go to ",
            estimate(hosts[sending[0].locale] or plan.provider.label, plan.provider, plan.cost),
            ".",
        ]
    refusals = [f"{locale_name(one.locale)}: {one.refusal}" for one in plan.locales if one.refusal]
    return h.div(".plan-part", id="plan-summary")[
        h.p(".plan-lead", tabindex=-1, autofocus=True, aria_live="polite")[lead],
        h.p(".hint")[plan.known_note] if plan.known_note else None,
        (notice(text, tone="warning") for text in (*warnings, *refusals)),
        _table(plan, hosts),
        h.p(".hint")[_price_note(plan)],
        plan.has_hints
        and h.p(".hint")[f"{hints_note(plan.examples)} Project settings can turn them off."],
        (keep_machine or plan.needing(Need.RECIPE_CHANGED) > 0)
        and checkbox(
            "keep_machine",
            "Keep machine translations made with other settings",
            checked=keep_machine,
            id="keep-machine",
            data_change="plan.revise",
        ),
        h.input(type="hidden", name="shown", value=plan.to_send),
    ]


def _table(plan: Plan, hosts: dict[str, str]) -> h.Element:
    lines = plan.locales
    columns = {
        "Done": [one.done for one in lines],
        "Saved results": [one.saved for one in lines],
    }
    if any(one.recycled for one in lines):
        columns["From memory"] = [one.recycled for one in lines]
    for need in Need:
        if need not in (Need.REFUSED, Need.ASKED_AGAIN) or plan.needing(need):
            columns[need.capitalize()] = [one.needs[need] for one in lines]
    if any(one.refused for one in lines):
        columns["Not served"] = [one.refused for one in lines]
    units = {"Tokens" if bills_tokens(one.provider) else "Characters" for one in lines}
    if len(units) == 1:
        columns[units.pop()] = [*map(_size, lines)]
    rows: list[list[h.Node]] = [
        [
            _language(one, hosts[one.locale], plan.is_mixed),
            *map(_number, numbers),
            small_money(one.cost),
        ]
        for one, *numbers in zip(lines, *columns.values(), strict=True)
    ]
    if len(lines) > 1:
        totals = [f"{sum(numbers):,}" for numbers in columns.values()]
        rows.append([h.strong[cell] for cell in ("Total", *totals, small_money(plan.cost))])
    return table("Plan", ("Language", *columns, "Cost"), rows, numbers_from=1)


def _language(one: LocalePlan, host: str, with_provider: bool) -> h.Node:
    about = filter(None, (one.provider.settings.model or one.provider.label, host))
    return [locale_name(one.locale), with_provider and h.div(".hint")[" · ".join(about)]]


def _size(one: LocalePlan) -> int:
    return one.usage.input_tokens + one.usage.output_tokens + one.usage.characters


def _number(count: int) -> h.Node:
    return f"{count:,}" if count else h.span(".plan-zero")["0"]


def _price_note(plan: Plan) -> str:
    price = plan.price
    if plan.is_mixed and plan.cost is None:
        return "A price is unknown. Give the project's below, and a language's in its settings."
    if plan.is_mixed:
        return "Each language at its provider's price, within one budget."
    if price is None:
        return "No price is known for this model or address. Give one below to see the cost."
    if price.source == "free":
        return "It runs on this device, at no cost."
    basis = f"At the list price of {price.date}" if price.source == "list" else "At your price"
    thinking = " A model's thinking comes on top." if bills_tokens(plan.provider) else ""
    return f"{basis}. Saved results cost nothing.{thinking}"


def style_fields(provider: Provider) -> h.Node:
    settings = provider.settings
    info = PROVIDERS[settings.provider]
    revises = {"data_change": "plan.revise"}
    if info.takes_instructions:
        tone = text_input(
            "tone", settings.tone, placeholder="formal, informal or your own words", **revises
        )
        instructions = h.textarea(".input", name="instructions", rows=3, **revises)
        return h.details[
            h.summary["Tone and instructions"],
            field("Tone", tone),
            field(
                "Instructions",
                instructions[settings.instructions],
                "What the product is, who reads it, and any rules of style.",
            ),
        ]
    if info.takes_tone:
        named = {"formal": "Formal", "informal": "Informal"}
        # Words meant for a language model mean nothing here, but are kept for when one is chosen.
        chosen = settings.tone.lower() if settings.tone.lower() in named else settings.tone
        tones = [("" if chosen in named else chosen, "The service's default"), *named.items()]
        return field("Formality", select("tone", tones, chosen, **revises))
    return None


def request(plan: Plan, index: int, keys: dict[str, str]) -> h.Element:
    """One call of the run, with buttons that lead to the others."""
    batches = [(one.provider, batch) for one in plan.locales for batch in one.batches]
    part = h.div(".plan-part", id="plan-request")
    if not batches:
        return part[h.p["Nothing."]]
    index %= len(batches)
    provider, batch = batches[index]
    return part[
        h.div(".actions.spread")[
            h.span(role="status")[
                f"Call {index + 1:,} of {len(batches):,}: {counted(len(batch.items), 'text')}"
                f" into {locale_name(batch.target_locale)}"
            ],
            len(batches) > 1
            and [
                button(label, "plan.show_call", {"call": index + step}, kind="small")
                for label, step in (("Previous", -1), ("Next", 1))
            ],
            button("Save all", "plan.save_calls", kind="small", symbol="download"),
        ],
        _body(provider, batch, keys[batch.target_locale]),
        h.p(".hint")[
            "Placeholders and tags go as numbers. The run may group these texts differently."
        ],
    ]


def _body(provider: Provider, batch: Batch, key: str) -> h.Element:
    box = h.pre(".code.plan-body", role="group", aria_label="The request", tabindex=0)
    return box[request_preview(provider, batch, key)]
