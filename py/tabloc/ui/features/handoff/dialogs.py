"""Handing texts to a colleague or a client, and taking the file back."""

from collections.abc import Sequence

import htpy as h

from tabloc.errors import FormatError, TablocError
from tabloc.handoff.detection import is_zipped
from tabloc.handoff.outcomes import UnitOutcome
from tabloc.handoff.receiving import (
    OtherProjectError,
    RefusedUnit,
    ReturnReport,
    take_back,
)
from tabloc.handoff.sending import HandoffKind, hand_off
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
_KINDS: dict[str, str] = {
    HandoffKind.XLIFF_1: "XLIFF 1.2, for a translation tool",
    HandoffKind.XLIFF_2: "XLIFF 2.0, for a translation tool",
    HandoffKind.WORD: "Word table, for a reviewer or client",
    HandoffKind.EXCEL: "Excel table, for a reviewer or client",
}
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
            "The texts go out sentence by sentence, with their open comments. When the file comes"
            " back, add it to this project like any other. You can go on working meanwhile."
        ],
        field("Kind of file", select("kind", list(_KINDS.items()), HandoffKind.XLIFF_1)),
        h.div(".field-pair")[
            field("File", source_select(workspace.sources, workspace.filter.file)),
            field("Language", select("locale", locales, workspace.filter.locale)),
        ],
        checkbox("unfinished", "Leave out what a person has written or confirmed"),
    ]
    app.show(dialog("Hand off for review", body, action="handoff.send", submit="Export"))


@action
async def send(app: App, form: FormData) -> None:
    file = form.number("file")
    handoff = await hand_off(
        app.workspace.project,
        form.text("locale"),
        [file] if file else [],
        kind=HandoffKind(form.text("kind") or HandoffKind.XLIFF_1),
        unfinished_only=form.flag("unfinished"),
    )
    app.download(handoff.name, handoff.data)
    app.close_dialog()
    app.toast(f"Downloaded {handoff.name}, with {counted(handoff.segments, 'segment')}.", "success")


async def receive(app: App, files: Sequence[Incoming]) -> list[Incoming]:
    """Take back what the open project handed off, and return the other files."""
    if not app.route.project:
        for file in files:
            if is_zipped(file.data):
                app.toast(
                    f"{file.path} is a review table. Add it to the project that it came from."
                )
        return [file for file in files if not is_zipped(file.data)]
    workspace = app.workspace
    others = []
    for file in files:
        try:
            _report_return(app, file.path, await take_back(workspace.project, file.path, file.data))
        except FormatError as error:
            # Another project's XLIFF can be translated here. A table would be mere prose.
            if isinstance(error, OtherProjectError) and not is_zipped(file.data):
                others.append(file)
                continue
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
    if returned.comments:
        facts.append(counted(returned.comments, "new comment"))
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
        h.p["These texts are as they were. Your colleague's wording is still in their file."],
        table("Texts left out", ("Text", "Your colleague wrote", "Why"), rows),
        h.p(".hint")[f"and {more:,} more"] if more else None,
    ]
    app.show(dialog(f"{counted(len(refusals), 'text')} left out", body, wide=True))
