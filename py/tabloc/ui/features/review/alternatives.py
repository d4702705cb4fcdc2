"""The side panel's alternatives to the selected text."""

from dataclasses import dataclass, field

import htpy as h

from tabloc.model.runs import Runs
from tabloc.project.configuring import configure
from tabloc.project.editing.rows import Row
from tabloc.project.runs.running import client_for
from tabloc.project.runs.suggesting import (
    LONGEST_WISH,
    alternatives,
    alternatives_cost,
    alternatives_provider,
    has_alternatives,
)
from tabloc.providers.llm import LanguageModel
from tabloc.ui.components import button, dialog, notice, text_input
from tabloc.ui.components import field as labelled
from tabloc.ui.components.money import estimate
from tabloc.ui.components.runs import runs_view
from tabloc.ui.core.app import App
from tabloc.ui.core.handlers import FormData, action, region
from tabloc.ui.core.panel import item, section, selected_row, use_text
from tabloc.ui.features.runs.provider import access_for


@dataclass(slots=True)
class Alternatives:
    """The last that were asked for. They outlast an edit, so that each can be tried."""

    about: tuple[int, str, str] | None = None
    wish: str = ""
    texts: list[Runs] = field(default_factory=list)


def _about(row: Row) -> tuple[int, str, str]:
    return row.id, row.locale, row.block.hash


@region
async def panel(app: App) -> h.Node:
    row = await selected_row(app)
    if row is None or not has_alternatives(row):
        return None
    last = app.workspace.state(Alternatives)
    args = {"row": row.id, "locale": row.locale}
    # Alt+G gets here where the row has no button of its own for it: on a person's text.
    named = {"aria_label": "Ask for alternatives", "data_key": "provider"}
    ask = button("Ask…", "alternatives.show", args, kind="link", **named)
    if last.about != _about(row):
        return section("Alternatives", aside=ask)
    offers = [
        item(
            runs_view(runs, row.locale, row.block),
            last.wish,
            button("Use", kind="small", **use_text(row, runs, "match")),
        )
        for runs in last.texts
    ]
    nothing = h.p(".hint")["The provider has no other wording. Try a wish."]
    return section("Alternatives", offers or nothing, aside=ask)


@action
async def show(app: App, form: FormData) -> None:
    project = app.workspace.project
    async with project.reading():
        provider = alternatives_provider(project, form["locale"])
    client = client_for(project, provider, await access_for(app, provider))
    client.check()
    host = client.host
    wish = text_input("wish", placeholder="shorter", maxlength=LONGEST_WISH, autofocus=True)
    cost = await alternatives_cost(project, form["locale"], form["row"])
    body = [
        h.p["This text will go to ", estimate(host or provider.label, provider, cost), "."],
        labelled("Wish", wish, "Optional. Asking the same again costs nothing.")
        if isinstance(provider, LanguageModel)
        else h.p[f"{provider.label} gives one translation, and takes no wish."],
        project.settings.is_new_host(host)
        and notice(f"This project has not sent any text to {host} before.", tone="warning"),
    ]
    args = {"row": form["row"], "locale": form["locale"], "host": host}
    app.show(dialog("Alternatives", body, action="alternatives.ask", args=args, submit="Ask"))


@action
async def ask(app: App, form: FormData) -> None:
    workspace = app.workspace
    project, wish = workspace.project, form.text("wish")
    async with project.reading():
        provider = alternatives_provider(project, form["locale"])
    access = await access_for(app, provider)
    client = client_for(project, provider, access)
    client.check()
    if project.settings.is_new_host(client.host):
        if form.text("host") != client.host:
            return await show(app, form)
        await configure(project, approved_hosts=project.settings.hosts_with(client.host))
    row, texts = await alternatives(project, access, form["locale"], form["row"], wish)
    last = workspace.state(Alternatives)
    last.about, last.wish, last.texts = _about(row), wish, texts
    await app.painter.paint()
    app.host.push("panel", "alternatives.panel")
    return app.close_dialog()
