"""The journal's totals and tables."""

import json
import time
from collections.abc import Iterable

import htpy as h

from tabloc.project.runs.savings import Savings
from tabloc.providers.opinions import reported_errors
from tabloc.store.calls import IN_FLIGHT, Exchange, JournalTotals, ProviderCall
from tabloc.store.journal import CallEnding, Outcome
from tabloc.ui.components import badge, button, table
from tabloc.ui.core.words import counted, known_sum, provider_label, small_money

_TONES = {CallEnding.DONE: "success", CallEnding.FAILED: "danger", IN_FLIGHT: "accent"}


def totals_view(totals: JournalTotals, savings: Savings) -> h.Element:
    tokens = totals.input_tokens + totals.output_tokens
    usage = [
        counted(n, unit) for n, unit in ((tokens, "token"), (totals.characters, "character")) if n
    ]
    tiles = (
        (
            "Spent",
            known_sum(totals.cost, totals.unpriced),
            f"in {counted(totals.calls, 'call')}"
            + f"; {totals.unpriced:,} of unknown cost" * bool(totals.unpriced),
        ),
        (
            "Saved",
            known_sum(savings.cost, savings.unpriced),
            f"by reusing {counted(savings.texts, 'text')}",
        ),
        (
            "Results",
            f"{totals.results:,}",
            f"of {counted(totals.requests, 'request')}; {counted(totals.failures, 'call')}"
            " with failures",
        ),
        (
            "Usage",
            usage[0] if usage else "none",
            f"{totals.input_tokens:,} in, {totals.output_tokens:,} out" * bool(tokens)
            + "".join(f"; {more}" for more in usage[1:]),
        ),
    )
    return h.dl(".journal-totals")[
        (
            h.div[h.dt[name], h.dd[h.strong[figure], h.p(".hint")[note]]]
            for name, figure, note in tiles
        )
    ]


def calls_table(calls: Iterable[ProviderCall]) -> h.Element:
    rows = (
        (
            h.span(".journal-fact")[when(call)],
            [
                h.span(".journal-fact")[provider_label(call.channel.provider)],
                h.p(".hint")[call.model],
            ],
            languages(call),
            _outcome(call.outcome),
            button(
                counted(call.size, "text"), "journal.show_call", {"call": call.number}, kind="link"
            )
            if call.outcome
            else counted(call.size, "text"),
            usage_of(call.outcome) if call.outcome else "",
            small_money(call.outcome.cost) if call.outcome else "",
        )
        for call in calls
    )
    headings = ("Time", "Provider", "Languages", "Outcome", "Requests", "Usage", "Cost")
    return table("Calls", headings, rows, numbers_from=4)


def _outcome(outcome: Outcome | None) -> h.Node:
    if outcome and outcome.ended is CallEnding.DONE and outcome.cause:
        return [badge("Partly done", "warning"), h.p(".hint")[outcome.cause]]
    return _fate(*outcome[:2]) if outcome else _fate(IN_FLIGHT, "")


def _fate(ended: str, cause: str) -> h.Node:
    return [badge(ended.capitalize(), _TONES.get(ended, "warning")), cause and h.p(".hint")[cause]]


def requests_table(requests: Iterable[tuple[ProviderCall, Exchange]]) -> h.Element:
    rows = (
        (
            f"{one.number}",
            languages(call),
            [_text(one.text, call.channel.source_locale), _told(one.context)],
            _fate(*call.ending_of(one))
            if one.result is None
            else [
                _result(call, one.context, one.result),
                one.review and badge("Flagged for review", "warning"),
            ],
        )
        for call, one in requests
    )
    return table("Requests", ("No.", "Languages", "Sent", "Result"), rows)


def _text(text: str, locale: str) -> h.Element:
    return h.p(".journal-text", lang=locale, dir="auto")[text]


def _result(call: ProviderCall, context: str, result: str) -> h.Node:
    told = json.loads(context or "{}")
    if "translation" not in told or "alternative" in told:
        return _text(result, call.channel.target_locale)
    errors = (f"{one.severity}: {one.reason}" for one in reported_errors(result))
    return _text("\n".join(errors) or "Reviewed: no errors", call.channel.source_locale)


def _told(context: str) -> h.Node:
    told = json.loads(context or "{}")
    facts = [
        f"{name.replace('_', ' ')}: {told[name]}"
        for name in ("key", "note", "max_length", "plural", "translation", "alternative", "wish")
        if name in told
    ]
    facts += (f"{rule}: {source} → {target}" for rule, source, target in told.get("terms", ()))
    return bool(facts) and h.p(".hint.journal-text")[" · ".join(facts)]


def when(call: ProviderCall) -> str:
    return time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(call.time)) if call.outcome else "Now"


def languages(call: ProviderCall) -> str:
    return f"{call.channel.source_locale}\u00a0→\u00a0{call.channel.target_locale}"


def usage_of(outcome: Outcome) -> str:
    if outcome.input_tokens or outcome.output_tokens:
        return f"{outcome.input_tokens:,} + {outcome.output_tokens:,} tokens"
    return counted(outcome.characters, "character") if outcome.characters else "none reported"
