"""The Dashboard screen: each language's progress, findings and word counts."""

import asyncio
import csv
import io
from collections import Counter
from dataclasses import dataclass, field

import htpy as h

from tabloc.errors import TablocError
from tabloc.pace import breathe
from tabloc.project.exporting.quoting import Quote, quote
from tabloc.store.findings import count_findings
from tabloc.ui.components import button, empty_state, progress_bar, select, slot
from tabloc.ui.components.pickers import locale_options, source_select
from tabloc.ui.core.app import App
from tabloc.ui.core.handlers import FormData, action, region
from tabloc.ui.core.workspace import Workspace
from tabloc.ui.features.dashboard import prices, views

_Scope = tuple[str, int | None]


@dataclass(slots=True)
class DashboardState:
    findings: dict[_Scope, Counter[tuple[str, str]]] = field(default_factory=dict)
    findings_revision: int = -1
    quotes: dict[_Scope, tuple[int, Quote]] = field(default_factory=dict)
    """The last finished one, with the revision that it started from."""
    growing: Quote | None = None
    counting: asyncio.Task[None] | None = None
    failed: tuple[_Scope, int] | None = None


def _scope(workspace: Workspace) -> _Scope:
    return workspace.filter.locale, workspace.filter.file


@region
async def screen(app: App) -> h.Node:
    workspace = app.workspace
    if not workspace.settings.locales or not workspace.sources:
        return empty_state("Nothing to chart yet", "Add a file and a target language.")
    sources, chosen = workspace.sources, workspace.filter.file
    return h.div(".screen.dashboard")[
        h.div(".screen-head")[
            h.h2["Progress and findings"],
            source_select(sources, chosen, aria_label="File", data_change="dashboard.choose"),
        ],
        slot("dashboard.languages"),
        slot("dashboard.words"),
    ]


@action
async def choose(app: App, form: FormData) -> None:
    if "file" in form.values:
        app.workspace.set_filter(file=form.number("file"))
    if "locale" in form.values:
        app.workspace.set_filter(locale=form.text("locale"))


@region
async def languages(app: App) -> h.Node:
    workspace = app.workspace
    state, database = workspace.state(DashboardState), workspace.project.database
    if state.findings_revision != database.revision:
        state.findings, state.findings_revision = {}, database.revision
    cards = []
    for locale in workspace.settings.locales:
        scope = locale, workspace.filter.file
        if scope not in state.findings:
            async with workspace.project.reading():
                state.findings[scope] = count_findings(database, *scope)
            await breathe()
        cards.append(views.card(locale, await workspace.counts(*scope), state.findings[scope]))
    return h.div(".language-cards")[cards]


@region
async def words(app: App) -> h.Node:
    """Counting takes a look-up for each sentence, so it goes on behind the screen."""
    workspace = app.workspace
    state, scope = workspace.state(DashboardState), _scope(workspace)
    revision = workspace.project.database.revision
    counted_at, finished = state.quotes.get(scope, (None, None))
    is_current = counted_at == revision
    is_idle = state.counting is None or state.counting.done()
    may_start = state.failed != (scope, revision) and not (workspace.busy and finished)
    if not is_current and is_idle and may_start:
        state.growing = None
        state.counting = app.spawn(_count(app, workspace, scope, revision))
    growing = state.growing or Quote(0)
    locales = locale_options(workspace.settings.locales)
    return h.section(".word-counts", aria_busy=str(not is_current).lower())[
        h.div(".screen-head")[
            h.h2["Words for a quote"],
            select(
                "locale", locales, scope[0], aria_label="Language", data_change="dashboard.choose"
            ),
            button("CSV", "dashboard.download", symbol="download", disabled=not is_current),
        ],
        not is_current and progress_bar(growing.counted, growing.rows, "Counting words"),
        views.word_table(finished or growing),
        h.p(".hint")[
            "Source words, by each sentence's best match in the memory. A repeat is any later"
            " occurrence of a sentence that is still to do."
        ],
        await prices.view(app, finished) if finished else None,
    ]


async def _count(app: App, workspace: Workspace, scope: _Scope, revision: int) -> None:
    state = workspace.state(DashboardState)
    try:
        async for state.growing in quote(workspace.project, *scope):
            is_shown = (app.route.project, app.route.screen) == (workspace.id, "dashboard")
            if not is_shown or _scope(workspace) != scope:
                return
            app.painter.soon()
        if state.growing:
            state.quotes[scope] = revision, state.growing
    except Exception:
        state.failed = scope, revision  # Or each repaint would fail again.
        raise
    finally:
        app.painter.soon()


@action
async def download(app: App, form: FormData) -> None:
    workspace = app.workspace
    _, finished = workspace.state(DashboardState).quotes.get(_scope(workspace), (None, None))
    if finished is None:
        raise TablocError("The words are still being counted.")
    text = io.StringIO()
    csv.writer(text).writerows(await prices.sheet(app, finished))
    app.download(f"word-count.{workspace.filter.locale}.csv", text.getvalue().encode("utf-8-sig"))
