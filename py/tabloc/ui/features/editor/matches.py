"""The side panel's memory matches and machine suggestion."""

from functools import partial
from typing import NamedTuple

import htpy as h

from tabloc.errors import TablocError
from tabloc.inline.plurals import flattened
from tabloc.memory.lookup import Match
from tabloc.memory.shapes import trimmed
from tabloc.model.runs import Runs
from tabloc.project.configuring import configure
from tabloc.project.editing.rows import Row
from tabloc.project.memory import opened_memory
from tabloc.project.project import Project
from tabloc.project.runs.running import client_for
from tabloc.project.runs.selection import chosen_provider
from tabloc.project.runs.suggesting import can_suggest, saved_suggestion, suggest, suggestion_cost
from tabloc.ui.components import badge, button, dialog
from tabloc.ui.components.diff import diff_view
from tabloc.ui.components.money import estimate
from tabloc.ui.components.runs import runs_view
from tabloc.ui.core.app import App
from tabloc.ui.core.handlers import FormData, action, region
from tabloc.ui.core.panel import (
    item,
    section,
    selected_row,
    selected_sentence,
    source_locale_of,
    use_sentence,
    use_text,
)
from tabloc.ui.core.slow_value import SlowValue
from tabloc.ui.features.memory.screen import provenance
from tabloc.ui.features.runs.provider import access_for

_MOST_MATCHES = 4


class MatchOffer(NamedTuple):
    match: Match
    source: Runs
    """What was looked up: the row's text, or one of its sentences."""


class MatchSearch(SlowValue[list[MatchOffer]]):
    pass


async def _offers(
    project: Project, row: Row, sentence: Runs, source_locale: str
) -> list[MatchOffer]:
    offers: list[MatchOffer] = []
    async with opened_memory(project) as memory:
        for source in filter(None, (sentence, row.block.source)):
            found = await memory.matches(source, source_locale, row.locale, row=row.id)
            offers += (MatchOffer(match, source) for match in found)
    return sorted(offers, key=lambda offer: -offer.match.score)[:_MOST_MATCHES]


@region
async def panel(app: App) -> h.Node:
    if (row := await selected_row(app)) is None or not row.locale:
        return None
    workspace, sentence = app.workspace, selected_sentence(app, row) or ()
    revision = None if workspace.busy else workspace.project.database.revision
    question = (row.id, row.locale, sentence, revision)
    work = partial(_offers, workspace.project, row, sentence, source_locale_of(app, row))
    offers = await workspace.state(MatchSearch).get(app, question, work)
    return section(
        "Memory",
        [_offer_view(row, offer) for offer in offers or ()]
        or h.p(".hint")["Searching…" if offers is None else "No similar text."],
        await _suggestion(app, row),
        aside=button("Search", "memory.show_search", kind="link", aria_label="Search the memory"),
    )


def _offer_view(row: Row, offer: MatchOffer) -> h.Element:
    (score, entry, runs), source = offer
    is_whole = source == row.block.source
    old, new = (trimmed(flattened(text)) for text in (entry.source, source))
    use = use_text(row, runs, "match") if is_whole else use_sentence(row, runs, "match")
    return item(
        [
            score < 100
            and h.div(".match-source")[diff_view(old, new, entry.source_locale, row.block)],
            runs_view(runs, entry.locale, row.block),
        ],
        [
            badge(f"{score}%", "success" if score == 100 else "warning"),
            " " if is_whole else " Sentence · ",
            provenance(entry, row.locale),
        ],
        button("Use", kind="small", **use),
    )


async def _suggestion(app: App, row: Row) -> h.Node:
    project = app.workspace.project
    async with project.reading():
        if not can_suggest(project, row):
            return None
        try:
            runs = saved_suggestion(project, row)
        except TablocError:  # The provider is not set up yet. Asking will say so.
            runs = ()
    if runs:
        use = button("Use", kind="small", **use_text(row, runs, "match"))
        return item(runs_view(runs, row.locale, row.block), "Machine suggestion", use)
    args = {"row": row.id, "locale": row.locale}
    return button("Ask for a machine suggestion", "matches.ask", args, kind="small")


@action
async def ask(app: App, form: FormData) -> None:
    """A host that this project has sent nothing to is named first."""
    project = app.workspace.project
    async with project.reading():
        provider = chosen_provider(project, form["locale"])
    access = await access_for(app, provider)
    client = client_for(project, provider, access)
    client.check()
    if project.settings.is_new_host(client.host):
        if form.text("host") != client.host:
            cost = await suggestion_cost(project, form["locale"], form["row"])
            body = [
                h.p["It will go to ", estimate(client.host, provider, cost), "."],
                h.p["This project has not sent any text there before."],
            ]
            args = {"row": form["row"], "locale": form["locale"], "host": client.host}
            title = "Send this text?"
            return app.show(dialog(title, body, action="matches.ask", args=args, submit="Send"))
        await configure(project, approved_hosts=project.settings.hosts_with(client.host))
        app.close_dialog()
    await suggest(project, access, form["locale"], form["row"])
    return None
