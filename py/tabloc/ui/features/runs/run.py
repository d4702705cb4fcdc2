"""A run's progress, stopping it, and its result."""

import asyncio
from collections import Counter
from dataclasses import dataclass

import htpy as h

from tabloc.model.states import State
from tabloc.project.runs.running import Access, Progress, run
from tabloc.project.runs.selection import Selection
from tabloc.translator.budget import BudgetError
from tabloc.ui.components import button, progress_bar
from tabloc.ui.core.app import App
from tabloc.ui.core.handlers import FormData, action, explain, region
from tabloc.ui.core.states import only_texts
from tabloc.ui.core.words import counted, money, percent
from tabloc.ui.core.workspace import Workspace
from tabloc.ui.features.frame.shell import report

_TICK_SECONDS = 0.3
_MOST_CAUSES = 5


@dataclass(slots=True)
class RunState:
    progress: Progress | None = None
    work: asyncio.Task[Progress] | None = None


def start(app: App, workspace: Workspace, access: dict[str, Access], selection: Selection) -> None:
    """For `plan`, which first makes sure that the user knows the host and the price."""
    workspace.require_idle()
    running = workspace.state(RunState)
    running.progress = Progress()
    running.work = asyncio.create_task(run(workspace.project, access, selection, running.progress))
    workspace.reports.pop("run", None)
    workspace.reports.pop("download", None)
    app.start_job(workspace, _watch(app, workspace, running.work, running.progress))


async def _watch(
    app: App, workspace: Workspace, work: asyncio.Task[Progress], progress: Progress
) -> None:
    while not work.done():
        await asyncio.wait([work], timeout=_TICK_SECONDS)
        app.painter.soon()
    error = None if work.cancelled() else work.exception() or progress.halted
    _report(workspace, progress, explain(error) if error else "", stopped=work.cancelled())
    workspace.state(RunState).progress = None
    workspace.relist()


@action
async def stop(app: App, form: FormData) -> None:
    if work := app.workspace.state(RunState).work:
        work.cancel()


@region
async def progress(app: App) -> h.Node:
    now = app.workspace.state(RunState).progress
    if now is None:
        return None
    return h.div(".notice.run")[
        h.strong[f"Translating… {percent(now.done, now.total)}"],
        progress_bar(now.done, now.total, "Progress of the run"),
        h.span(".hint")[_facts(now)],
        button("Stop", "run.stop", kind="small", symbol="stop", id="stop"),
    ]


def _facts(progress: Progress) -> str:
    tally, meter = progress.tally, progress.meter
    numbers = {
        "translated": tally.translated.total(),
        "reused at no cost": tally.reused.total(),
        "from memory": tally.recycled.total(),
        "with warnings": tally.warned,
        "failed": len(tally.failed),
        "left for the next run": tally.unsent.total(),
    }
    facts = [f"{number:,} {fate}" for fate, number in numbers.items() if number]
    if meter and meter.cost is None:
        facts.append("cost unknown")
    elif meter and meter.spent:
        facts.append(f"{money(meter.spent)} spent")
    return " · ".join(facts)


def _report(workspace: Workspace, progress: Progress, halt: str, *, stopped: bool) -> None:
    failed = progress.tally.failed
    title = "Stopped." if stopped or halt else "Finished."
    facts = _facts(progress) or ("" if stopped or halt else "Everything was up to date.")
    causes = Counter(failure.cause for failure in failed).most_common(_MOST_CAUSES)
    body: h.Node = [
        h.strong[title],
        " ",
        facts,
        stopped and h.p["Translate again to carry on. Calls already sent are still saved."],
        halt and h.p[halt],
        [h.p[str(remark)] for remark in progress.remarks],
        bool(causes)
        and h.ul[(h.li[f"{counted(count, 'text')}: {cause}"] for cause, count in causes)],
    ]
    actions = []
    if failed:
        args = only_texts(state=State.FAILED, locale=failed[0].locale)
        actions.append(button("Show failed", "texts.set_filter", args, kind="small"))
    if isinstance(progress.halted, BudgetError):
        actions.append(button("Carry on…", "plan.translate", kind="small"))
    elif progress.halted:
        actions.append(
            button("Check settings", "provider.show", {"locale": progress.halted_in}, kind="small")
        )
    tone = "danger" if halt else "warning" if failed else "" if stopped else "success"
    report(workspace, "run", body, *actions, tone=tone)
