"""Review: the dialog that chooses and prices it, its progress, and its result."""

import asyncio
import json
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field, replace

import htpy as h

from tabloc.errors import TablocError
from tabloc.project.configuring import configure
from tabloc.project.quality.reviewing import (
    LocaleReview,
    ReviewProgress,
    ReviewRequest,
    Whose,
    plan_review,
    review,
)
from tabloc.project.runs.running import Access, client_for
from tabloc.project.runs.selection import Selection
from tabloc.providers.base import ProviderSettings
from tabloc.providers.opinions import GRADES
from tabloc.providers.prices import Price
from tabloc.providers.registry import PROVIDERS
from tabloc.store.grid import WORST_FIRST
from tabloc.translator.budget import BudgetError
from tabloc.translator.client import ProviderClient
from tabloc.ui.components import button, dialog, progress_bar
from tabloc.ui.components.money import BUDGET_NEEDS_PRICE
from tabloc.ui.core.amounts import typed_amount
from tabloc.ui.core.app import App
from tabloc.ui.core.handlers import FormData, action, explain, region
from tabloc.ui.core.states import only_texts
from tabloc.ui.core.words import counted, money, percent
from tabloc.ui.core.workspace import Workspace
from tabloc.ui.features.editor.bulk import shown_locale
from tabloc.ui.features.frame.shell import report
from tabloc.ui.features.review import views
from tabloc.ui.features.runs.provider import access_for

_TICK_SECONDS = 0.3
_MOST_CAUSES = 5


@dataclass(slots=True)
class ReviewState:
    request: ReviewRequest = field(default_factory=ReviewRequest)
    """What the dialog last showed a price for."""
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    """Leaving a field and pressing Start come as two actions, which must not overlap."""
    shown: str = ""
    """The hosts, models and numbers of texts that the dialog shows."""
    progress: ReviewProgress | None = None
    work: asyncio.Task[ReviewProgress] | None = None


@action
async def show(app: App, form: FormData) -> None:
    workspace = app.workspace
    state, locale = workspace.state(ReviewState), shown_locale(workspace)
    state.request = replace(state.request, selection=Selection([locale]))
    body = [
        h.p(".hint")[
            "A language model reads the translations, and reports errors of meaning, terms, grammar"
            " and register as findings. It changes no text."
        ],
        views.choices(workspace.settings, state.request, locale),
        views.reviewer_fields(state.request.reviewer),
        await _summary(app, workspace.settings.budget, ""),
        views.amounts(workspace.settings.budget, state.request.price),
    ]
    app.show(dialog("Review", body, action="review.start", submit="Start", wide=True))


@action
async def choose(app: App, form: FormData) -> None:
    """Starts from the address and model that this device last used with the provider."""
    state, name = app.workspace.state(ReviewState), form.text("reviewer")
    async with state.lock:
        reviewer, usual = None, app.workspace.settings.provider
        if usual and usual.provider == name:
            reviewer = usual
        elif name:
            last = await app.host.projects.preference(f"provider {name}")
            own = {"model": PROVIDERS[name].default_model, "base_url": PROVIDERS[name].base_url}
            reviewer = ProviderSettings(name, **own | json.loads(last or "{}"))
        state.request = replace(state.request, reviewer=reviewer, price=None)
        budget = None
        with suppress(TablocError):
            budget = _budget(form)
        app.patch(views.reviewer_fields(reviewer))
        app.patch(views.amounts(budget, None))
        app.patch(await _summary(app, budget, ""))


@action
async def revise(app: App, form: FormData) -> None:
    state = app.workspace.state(ReviewState)
    async with state.lock:
        with suppress(TablocError):  # Half typed. Start says what is wrong.
            state.request = await _entered(app, form)
            app.patch(await _summary(app, _budget(form), form.text("key")))


def _budget(form: FormData) -> float | None:
    return typed_amount(form.text("budget"), "The budget")


async def _entered(app: App, form: FormData) -> ReviewRequest:
    workspace = app.workspace
    old, name = workspace.state(ReviewState).request.reviewer, form.text("reviewer")
    options = old.options if old and old.provider == name else {}
    reviewer = ProviderSettings(name, form.text("model"), form.text("base_url"), options=options)
    rates = [typed_amount(form.text(name), "A price") for name in ("input", "output")]
    if rates.count(None) == 1:
        raise TablocError("Give the price of both input and output.")
    if (scope := form.text("scope")) == views.LISTED:
        selection = Selection([shown_locale(workspace)], rows=await workspace.rows())
    else:
        selection = Selection([scope] if scope else ())
    return ReviewRequest(
        selection,
        Whose(form.text("whose") or Whose.ALL),
        reviewer if name else None,
        None if None in rates else Price(rates[0] or 0.0, rates[1] or 0.0),
    )


async def _planned(app: App, key: str) -> list[tuple[LocaleReview, ProviderClient, Access]]:
    project, request = app.workspace.project, app.workspace.state(ReviewState).request
    planned = []
    for line in await plan_review(project, request):
        access = await access_for(app, line.provider, key if request.reviewer else "")
        planned.append((line, client_for(project, line.provider, access), access))
    return planned


def _stakes(planned: list[tuple[LocaleReview, ProviderClient, Access]]) -> str:
    return repr([(c.host, one.provider.settings.model, one.to_send) for one, c, _ in planned])


async def _summary(app: App, budget: float | None, key: str) -> h.Element:
    state = app.workspace.state(ReviewState)
    try:
        planned = await _planned(app, key)
    except TablocError as error:
        state.shown = ""
        return views.obstacle(str(error))
    state.shown = _stakes(planned)
    return views.summary(app.workspace.settings, [one[:2] for one in planned], budget)


@action
async def start(app: App, form: FormData) -> None:
    workspace = app.workspace
    project, state = workspace.project, workspace.state(ReviewState)
    async with state.lock:
        workspace.require_idle()
        state.request, budget, key = await _entered(app, form), _budget(form), form.text("key")
        await project.database.activate()
        planned = await _planned(app, key)
        if _stakes(planned) != state.shown:
            app.patch(await _summary(app, budget, key))
            raise TablocError("The plan has changed. Check it, then press Start.")
        if budget is not None and any(line.price is None for line, _, _ in planned):
            raise TablocError(BUDGET_NEEDS_PRICE)
        sending = [client for line, client, _ in planned if line.to_send]
        for client in sending:
            client.check()
        await configure(project, budget=budget)
        for client in sending:
            await configure(project, approved_hosts=project.settings.hosts_with(client.host))
        if key and state.request.reviewer:
            address = planned[0][0].provider.base_url
            await app.keys.set(address, key, remember=await app.keys.is_remembered(address))
        access = {line.locale: access for line, _, access in planned}
        state.progress = ReviewProgress()
        state.work = asyncio.create_task(review(project, access, state.request, state.progress))
        workspace.reports.pop("review", None)
        app.start_job(workspace, _watch(app, workspace, state.work, state.progress))
    app.close_dialog()


async def _watch(
    app: App, workspace: Workspace, work: asyncio.Task[ReviewProgress], progress: ReviewProgress
) -> None:
    while not work.done():
        await asyncio.wait([work], timeout=_TICK_SECONDS)
        app.painter.soon()
    error = None if work.cancelled() else work.exception() or progress.halted
    _report(workspace, progress, explain(error) if error else "", stopped=work.cancelled())
    workspace.state(ReviewState).progress = None
    workspace.relist()


@action
async def stop(app: App, form: FormData) -> None:
    if work := app.workspace.state(ReviewState).work:
        work.cancel()


@region
async def progress(app: App) -> h.Node:
    now = app.workspace.state(ReviewState).progress
    if now is None:
        return None
    return h.div(".notice.run")[
        h.strong[f"Reviewing… {percent(now.done, now.total)}"],
        progress_bar(now.done, now.total, "Progress of the review"),
        h.span(".hint")[_facts(now)],
        button("Stop", "review.stop", kind="small", symbol="stop", id="stop-review"),
    ]


def _facts(progress: ReviewProgress) -> str:
    grades, meter = progress.grades, progress.meter
    numbers = {
        **{grade: grades[grade] for grade in GRADES},
        "reused at no cost": progress.reused,
        "failed": len(progress.failed),
        "left for the next review": progress.unsent,
    }
    facts = [f"{number:,} {fate}" for fate, number in numbers.items() if number]
    if meter and meter.cost is None:
        facts.append("cost unknown")
    elif meter and meter.spent:
        facts.append(f"{money(meter.spent)} spent")
    return " · ".join(facts)


def _report(workspace: Workspace, progress: ReviewProgress, halt: str, *, stopped: bool) -> None:
    found = counted(progress.grades.total(), "finding") if progress.flagged else "no findings"
    causes = Counter(text.failure for text in progress.failed).most_common(_MOST_CAUSES)
    body: h.Node = [
        h.strong[
            "Stopped. " if stopped or halt else "",
            f"Reviewed {counted(progress.reviewed, 'text')}: {found}.",
        ],
        " ",
        _facts(progress),
        stopped and h.p["Review again to carry on. Calls already sent are still saved."],
        halt and h.p[halt],
        bool(causes)
        and h.ul[(h.li[f"{counted(count, 'text')}: {cause}"] for cause, count in causes)],
    ]
    actions = []
    if locales := [text.locale for text in progress.flagged]:
        locale = workspace.filter.locale if workspace.filter.locale in locales else locales[0]
        args = only_texts(finding=WORST_FIRST, locale=locale)
        actions.append(button("Show worst first", "texts.set_filter", args, kind="small"))
    if isinstance(progress.halted, BudgetError):
        actions.append(button("Carry on…", "review.show", kind="small"))
    tone = "danger" if halt else "warning" if causes or locales else "" if stopped else "success"
    report(workspace, "review", body, *actions, tone=tone)
