"""Handing texts to a colleague as XLIFF, and taking the file back."""

from collections.abc import Sequence

import htpy as h

from tabloc.errors import FormatError, TablocError
from tabloc.handoff.receiving import (
    OtherProjectError,
    RefusedUnit,
    ReturnReport,
    UnitOutcome,
    take_back,
)
from tabloc.handoff.sending import hand_off
from tabloc.model.states import State
from tabloc.project.importing.adding import Incoming
from tabloc.ui.components import button, checkbox, dialog, field, select, table
from tabloc.ui.components.pickers import locale_options, source_select
from tabloc.ui.core.app import App
from tabloc.ui.core.handlers import FormData, action
from tabloc.ui.core.states import only_texts
from tabloc.ui.core.words import counted
from tabloc.ui.features.frame.shell import report

_MOST_SHOWN = 200
_OUTCOMES = {
    UnitOutcome.APPLIED: "taken in",
    UnitOutcome.SIGNED_OFF: "signed off",
    UnitOutcome.CONFLICT: "also edited here, with both versions kept",
    UnitOutcome.SOURCE_CHANGED: "not applied because the source has changed",
    UnitOutcome.GONE: "no longer in the project",
    UnitOutcome.BROKEN: "refused as broken",
    UnitOutcome.UNCHANGED: "unchanged",
}


class RefusedUnitsByFile(dict[str, list[RefusedUnit]]):
    """By the name of the file that came back."""


@action
async def show(app: App, form: FormData) -> None:
    workspace = app.workspace
    if not workspace.settings.locales:
        raise TablocError("Add a target language first.")
    locales = locale_options(workspace.settings.locales)
    body = [
        h.p[
            "An XLIFF file for a colleague's translation tool. When it comes back, add it to this"
            " project like any other file. You can go on working meanwhile."
        ],
        h.div(".field-pair")[
            field("File", source_select(workspace.sources, workspace.filter.file)),
            field("Language", select("locale", locales, workspace.filter.locale)),
        ],
        checkbox("unfinished", "Leave out what a person has written or confirmed"),
    ]
    app.show(dialog("Hand off as XLIFF", body, action="handoff.send", submit="Export"))


@action
async def send(app: App, form: FormData) -> None:
    file = form.number("file")
    handoff = await hand_off(
        app.workspace.project,
        form.text("locale"),
        [file] if file else [],
        unfinished_only=form.flag("unfinished"),
    )
    app.download(handoff.name, handoff.data)
    app.close_dialog()
    app.toast(f"Downloaded {handoff.name}, with {counted(handoff.texts, 'text')}.", "success")


async def receive(app: App, files: Sequence[Incoming]) -> list[Incoming]:
    """Take back what the open project handed off, and return the other files."""
    if not app.route.project:
        return list(files)
    workspace = app.workspace
    others = []
    for file in files:
        try:
            _report_return(app, file.path, await take_back(workspace.project, file.path, file.data))
        except OtherProjectError:
            others.append(file)
        except FormatError as error:
            body: h.Node = [h.strong["Nothing was taken in. "], str(error)]
            report(workspace, f"handoff {file.path}", body, tone="danger")
    workspace.relist()
    return others


def report_foreign(app: App, files: Sequence[Incoming]) -> None:
    """Explain that these hand-offs come from another project, and were added as plain files."""
    for file in files:
        body: h.Node = [
            h.strong[h.bdi[file.path]],
            " was handed off by another project. Translate it here, and send back the download."
            " To take its texts in instead, add it to the project that it came from.",
        ]
        report(app.workspace, f"handoff {file.path}", body)


def _report_return(app: App, path: str, returned: ReturnReport) -> None:
    counts = returned.counts
    facts = [
        f"{counts[outcome]:,} {said}" for outcome, said in _OUTCOMES.items() if counts[outcome]
    ]
    if returned.foreign:
        facts.append(f"{returned.foreign:,} ignored as not part of the hand-off")
    app.workspace.state(RefusedUnitsByFile)[path] = returned.refusals
    conflicts = only_texts(locale=returned.locales[0], state=State.REVIEW)
    report(
        app.workspace,
        f"handoff {path}",
        [h.strong[h.bdi[path], " is back: "], "; ".join(facts), "."],
        button("Review", "texts.set_filter", conflicts, kind="small")
        if counts[UnitOutcome.CONFLICT]
        else None,
        button("Show what was left out", "handoff.show_refused", {"path": path}, kind="small")
        if returned.refusals
        else None,
        tone="warning" if returned.refusals or counts[UnitOutcome.CONFLICT] else "success",
    )


@action
async def show_refused(app: App, form: FormData) -> None:
    refusals = app.workspace.state(RefusedUnitsByFile).get(form["path"], [])
    rows = [
        ([h.bdi[each.label], h.p(".hint")[h.bdi[each.path]]], h.bdi[each.text], each.cause)
        for each in refusals[:_MOST_SHOWN]
    ]
    more = len(refusals) - len(rows)
    body = [
        h.p["These texts are as they were. Your colleague's wording is still in the XLIFF file."],
        table("Texts left out", ("Text", "Your colleague wrote", "Why"), rows),
        h.p(".hint")[f"and {more:,} more"] if more else None,
    ]
    app.show(dialog(f"{counted(len(refusals), 'text')} left out", body, wide=True))
