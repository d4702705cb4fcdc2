"""A run's progress, stopping it, and its result."""

import asyncio
from collections import Counter
from dataclasses import dataclass

import htpy as h

from tabloc.model.states import State
from tabloc.project.project import Project
from tabloc.project.runs.progress import UNDER_WAY, WAS_CUT, Progress
from tabloc.project.runs.running import Access, run
from tabloc.project.runs.selection import Selection
from tabloc.translator.budget import BudgetError
from tabloc.ui.components import button, notice, progress_bar
from tabloc.ui.core.app import App
from tabloc.ui.core.handlers import FormData, action, explain, region
from tabloc.ui.core.states import only_texts
from tabloc.ui.core.words import counted, known_sum, percent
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
    running.work = asyncio.create_task(_run(workspace, access, selection, running.progress))
    workspace.reports.pop("run", None)
    workspace.reports.pop("download", None)
    app.start_job(workspace, _watch(app, workspace, running.work, running.progress))
    running.work.add_done_callback(lambda _: _guard_the_tab(app))
    _guard_the_tab(app)


async def _run(
    workspace: Workspace, access: dict[str, Access], selection: Selection, progress: Progress
) -> Progress:
    if earlier := workspace.stopped_run:  # This run takes over the answers that it waits for.
        earlier.cancel()
        await asyncio.wait([earlier])
    return await run(workspace.project, access, selection, progress)


def _is_running(workspace: Workspace) -> bool:
    work = workspace.state(RunState).work
    return bool(work and not work.done())


def _guard_the_tab(app: App) -> None:
    """The browser asks before it leaves a tab whose answers are on their way."""
    app.host.push("running", any(map(_is_running, app.workspaces.values())))


async def _watch(
    app: App, workspace: Workspace, work: asyncio.Task[Progress], progress: Progress
) -> None:
    while not work.done():
        await asyncio.wait([work], timeout=_TICK_SECONDS)
        app.painter.soon()
        if progress.is_stopped and _in_flight(progress) and not work.done():
            workspace.stopped_run = work
            app.spawn(_watch_late_answers(app, workspace, work, progress))
            break
    await _report(workspace, work, progress)
    workspace.state(RunState).progress = None
    workspace.relist()


async def _watch_late_answers(
    app: App, workspace: Workspace, work: asyncio.Task[Progress], progress: Progress
) -> None:
    while not work.done():
        await asyncio.wait([work], timeout=_TICK_SECONDS)
        if workspace.state(RunState).work is work and "run" in workspace.reports:
            shown = workspace.reports["run"]
            await _report(workspace, work, progress)
            if workspace.reports["run"] != shown:
                app.painter.soon()


def _in_flight(progress: Progress) -> int:
    return progress.dispatcher.in_flight if progress.dispatcher else 0


def _left_over(project: Project, progress: Progress) -> int:
    dispatchers = (translator.dispatcher for _, translator in project.translators)
    return sum(
        one.left_over if one is progress.dispatcher else one.in_flight for one in dispatchers
    )


@action
async def stop(app: App, form: FormData) -> None:
    running = app.workspace.state(RunState)
    if running.work and running.progress and not running.progress.stop():
        running.work.cancel()


@action
async def give_up(app: App, form: FormData) -> None:
    """Ends the calls of a stopped run, and none of the run that is under way."""
    now = app.workspace.state(RunState).progress
    for _, translator in app.workspace.project.translators:
        is_current = bool(now and translator.dispatcher is now.dispatcher)
        translator.dispatcher.give_up_calls(only_left_over=is_current)


@action
async def dismiss_cut(app: App, form: FormData) -> None:
    project = app.workspace.project
    async with project.writing():
        project.database.set_setting(UNDER_WAY, None)


def _give_up_button() -> h.Node:
    return button("Stop waiting", "run.give_up", kind="small")


@region
async def progress(app: App) -> h.Node:
    workspace = app.workspace
    now = workspace.state(RunState).progress
    if now is None:
        database = workspace.project.database
        async with workspace.project.reading():
            was_cut = database.active and not _is_running(workspace) and database.setting(UNDER_WAY)
        carry_on = button("Carry on…", "plan.translate", kind="small")
        return bool(was_cut) and notice(
            WAS_CUT, carry_on, tone="warning", dismiss="run.dismiss_cut"
        )
    late = _left_over(workspace.project, now)
    waiting = late and f"waiting for {counted(late, 'call')} of the stopped run"
    return h.div(".notice.run")[
        h.strong[f"Translating… {percent(now.done, now.total)}"],
        progress_bar(now.done, now.total, "Progress of the run"),
        h.span(".hint")[" · ".join(filter(None, (_facts(now), waiting or "")))],
        bool(late) and _give_up_button(),
        button("Stop", "run.stop", kind="small", symbol="stop", id="stop"),
    ]


def _facts(progress: Progress) -> str:
    tally, sent = progress.tally, progress.sent
    numbers = {
        "translated": tally.translated.total(),
        "reused at no cost": tally.reused.total(),
        "from memory": tally.recycled.total(),
        "with warnings": tally.warned,
        "failed": len(tally.failed),
        # After Stop, the rest is not gone through, so its size is not known.
        "left for the next run": 0 if progress.is_stopped else tally.unsent.total(),
    }
    facts = [f"{number:,} {fate}" for fate, number in numbers.items() if number]
    if sent.known_cost is None:
        facts.append("cost unknown")
    elif sent.cost:
        facts.append(f"{known_sum(sent.cost, sent.unpriced)} spent")
    return " · ".join(facts)


async def _figures_left(workspace: Workspace) -> h.Node:
    counts = [await workspace.counts(locale, None) for locale in workspace.settings.locales]
    left = sum(count[State.FIGURE] for count in counts)
    return bool(left) and h.p[f"Figures and dates are not sent: {left:,} left to respell."]


async def _report(workspace: Workspace, work: asyncio.Task[Progress], progress: Progress) -> None:
    stopped, late = progress.is_stopped or work.cancelled(), _in_flight(progress)
    error = (work.exception() or progress.halted) if work.done() and not work.cancelled() else None
    halt = explain(error) if error else ""
    failed = progress.tally.failed
    title = "Stopped." if stopped or halt else "Finished."
    facts = _facts(progress) or ("" if stopped or halt else "Everything was up to date.")
    causes = Counter(failure.cause for failure in failed).most_common(_MOST_CAUSES)
    body: h.Node = [
        h.strong[title],
        " ",
        facts,
        stopped and h.p["Translate again to carry on."],
        bool(late) and h.p[f"Waiting for {counted(late, 'call')}. Answers show as they come."],
        halt and h.p[halt],
        not (stopped or halt) and await _figures_left(workspace),
        [h.p[str(remark)] for remark in progress.remarks],
        bool(causes)
        and h.ul[(h.li[f"{counted(count, 'text')}: {cause}"] for cause, count in causes)],
    ]
    actions: list[h.Node] = [_give_up_button()] if late else []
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
