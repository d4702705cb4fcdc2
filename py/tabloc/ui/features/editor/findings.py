"""The side panel's list of what the checks found in the selected text."""

import htpy as h

from tabloc.checks.base import Finding, Severity
from tabloc.checks.registry import title_of
from tabloc.project.editing.rows import Row
from tabloc.project.quality.findings import (
    findings_at,
    fix_finding,
    may_waive,
    version_of,
    waive_finding,
)
from tabloc.ui.components.controls import button
from tabloc.ui.components.diff import diff_view
from tabloc.ui.components.icons import icon
from tabloc.ui.core.app import App
from tabloc.ui.core.handlers import FormData, action, region
from tabloc.ui.core.panel import item, section, selected_row


@region
async def panel(app: App) -> h.Node:
    row = await selected_row(app)
    if row is None:
        return None
    project = app.workspace.project
    async with project.reading():
        found = findings_at(project, row)
    return section("Findings", [_entry(row, finding) for finding in found]) if found else None


def _entry(row: Row, finding: Finding) -> h.Element:
    is_error = finding.severity is Severity.ERROR
    title = title_of(finding.kind)
    args = {"locale": row.locale, "row": row.id, "version": version_of(row), "check": finding.check}

    def offer(label: str, name: str, kind: str) -> h.Element:
        key = "fix" if name == "fix" else None
        spoken = f"{label}: {title}"
        return button(label, f"findings.{name}", args, kind=kind, aria_label=spoken, data_key=key)

    if finding.waived:
        state = "Overridden" if is_error else "Dismissed"
        offers = [offer("Restore", "restore", "quiet small")]
    else:
        state = "Error" if is_error else finding.grade.capitalize() or "Warning"
        offers = [offer("Fix", "fix", "small")] if finding.fix else []
        if may_waive(row, finding):
            offers.append(offer("Override" if is_error else "Dismiss", "waive", "quiet small"))
    fix = None if finding.waived else finding.fix
    severity = "waived" if finding.waived else finding.grade or str(finding.severity)
    body = h.div(".finding", data_severity=severity)[
        h.h3[icon("alert"), title],
        h.p[finding.message],
        diff_view(row.target.runs, fix, row.locale, row.block) if fix and row.target else None,
    ]
    return item(body, state, *offers)


def _named(form: FormData) -> tuple[str, int, str, str]:
    return form["locale"], form["row"], form["version"], form["check"]


@action
async def fix(app: App, form: FormData) -> None:
    await fix_finding(app.workspace.project, *_named(form))


@action
async def waive(app: App, form: FormData) -> None:
    await waive_finding(app.workspace.project, *_named(form))


@action
async def restore(app: App, form: FormData) -> None:
    await waive_finding(app.workspace.project, *_named(form), waived=False)
