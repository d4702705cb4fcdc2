"""The Journal screen: requests to providers, their results and their cost."""

import json
from dataclasses import dataclass, field

import htpy as h

from tabloc.project.runs.savings import savings_of
from tabloc.store.calls import (
    NEWEST,
    Exchange,
    ProviderCall,
    calls_before,
    exchanges,
    open_calls,
    totals,
)
from tabloc.store.database import Database
from tabloc.ui.components import (
    button,
    checkbox,
    dialog,
    empty_state,
    screen_head,
    select,
)
from tabloc.ui.core.app import App
from tabloc.ui.core.handlers import FormData, action, region
from tabloc.ui.core.words import file_name, provider_label, small_money
from tabloc.ui.features.journal import views

_PAGE_ROWS = 50
_VIEWS = (("calls", "Calls"), ("requests", "Requests and results"))


@dataclass(slots=True)
class JournalState:
    view: str = "calls"
    failures: bool = False
    starts: list[int] = field(default_factory=list)
    """The record that each page after the first begins below, up to the page on view."""


@region
async def screen(app: App) -> h.Node:
    project, state = app.workspace.project, app.workspace.state(JournalState)
    async with project.reading():
        database = project.database
        sums, savings = totals(database), savings_of(project)
        if not project.journal.last_number():
            text = "Every request to a provider is listed here, with its result and its cost."
            return empty_state("Nothing has been sent", text)
        listing, older = _page(database, state)
    return h.div(".screen.journal")[
        screen_head(
            "Journal",
            "",
            button("Export CSV", "journal.export", {"kind": "csv"}, symbol="download"),
            button("Export JSON Lines", "journal.export", {"kind": "jsonl"}, symbol="download"),
        ),
        views.totals_view(sums, savings),
        _controls(state, older),
        listing,
    ]


def _controls(state: JournalState, older: int | None) -> h.Element:
    return h.form(".actions.spread")[
        select("view", _VIEWS, state.view, aria_label="Show", data_change="journal.choose"),
        checkbox("failures", "Failures only", checked=state.failures, data_change="journal.choose"),
        h.div(".actions")[
            h.span(".hint")[f"Page {len(state.starts) + 1:,}"],
            button("Newer", "journal.turn", kind="small", disabled=not state.starts),
            button("Older", "journal.turn", {"below": older}, kind="small", disabled=older is None),
        ],
    ]


def _page(database: Database, state: JournalState) -> tuple[h.Element, int | None]:
    """The table, and where the next page starts if there is one. A call is never split."""
    start = state.starts[-1] if state.starts else NEWEST
    ended = calls_before(database, start, _PAGE_ROWS + 1, failures=state.failures)
    waiting = [] if state.starts or state.failures else open_calls(database)
    if not ended and not waiting:
        return empty_state("No failures"), None
    shown = ended[:_PAGE_ROWS]
    if state.view == "calls":
        listing = views.calls_table(waiting + shown)
    else:
        requests: list[tuple[ProviderCall, Exchange]] = []
        for index, call in enumerate(shown):
            if len(requests) >= _PAGE_ROWS:
                shown = shown[:index]
                break
            found = exchanges(database, call)
            requests += ((call, e) for e in found if e.result is None or not state.failures)
        listing = views.requests_table(requests)
    return listing, shown[-1].number if len(shown) < len(ended) else None


@action
async def choose(app: App, form: FormData) -> None:
    state = app.workspace.state(JournalState)
    state.view, state.failures = form.text("view") or "calls", form.flag("failures")
    state.starts.clear()


@action
async def turn(app: App, form: FormData) -> None:
    starts = app.workspace.state(JournalState).starts
    if below := form.number("below"):
        starts.append(below)
    elif starts:
        starts.pop()


@action
async def show_call(app: App, form: FormData) -> None:
    project = app.workspace.project
    async with project.reading():
        (call,) = calls_before(project.database, int(form["call"]) + 1, 1)
        requests = [(call, one) for one in exchanges(project.database, call)]
    recipe = json.loads(call.channel.recipe)
    facts = {"provider": provider_label(call.channel.provider), **recipe}
    if call.outcome:
        facts |= {"usage": views.usage_of(call.outcome), "cost": small_money(call.outcome.cost)}
    body = [
        h.dl(".journal-facts")[
            (
                [h.dt[name.replace("_", " ").capitalize().replace("url", "URL")], h.dd[value]]
                for name, value in facts.items()
            )
        ],
        views.requests_table(requests),
    ]
    app.show(dialog(f"Call of {views.when(call)}", body, wide=True))


@action
async def export(app: App, form: FormData) -> None:
    from tabloc.project.exporting import journal as journal_export  # It loads the CSV format.

    workspace, is_table = app.workspace, form.text("kind") == "csv"
    write = journal_export.journal_as_csv if is_table else journal_export.journal_as_json_lines
    name = file_name(workspace.settings.name, "-journal.csv" if is_table else "-journal.jsonl")
    app.download(name, await write(workspace.project))
