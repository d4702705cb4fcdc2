"""The main screen: the grid, with its filters and what stands beside it."""

from collections import Counter

import htpy as h

from tabloc.model.locales import locale_name
from tabloc.model.states import State
from tabloc.project.project import Project
from tabloc.store.findings import open_findings
from tabloc.store.grid import ANY_FINDING, COMMENTED, WORST_FIRST, RowFilter, commented_rows
from tabloc.ui.components import (
    button,
    notice,
    search_input,
    select,
    slot,
)
from tabloc.ui.components.pickers import source_select
from tabloc.ui.core import registry
from tabloc.ui.core.app import App
from tabloc.ui.core.handlers import FormData, action, region
from tabloc.ui.core.states import STATE_STYLES
from tabloc.ui.core.words import counted
from tabloc.ui.features.editor.grid import PAGE_ROWS, Paging

_UNCONFIRMED = frozenset(State) - {State.CONFIRMED, State.SKIPPED, State.LOCKED}
_FINDING_GROUPS = {
    ANY_FINDING: "Any finding",
    WORST_FIRST: "Worst first",
    COMMENTED: "Open comments",
    "error": "Errors",
    "warning": "Warnings",
    "critical": "Review: critical",
    "major": "Review: major",
    "minor": "Review: minor",
}


@region
async def screen(app: App) -> h.Node:
    return h.div(".texts")[
        h.aside(".sidebar", aria_label="Languages and files")[
            slot("languages.sidebar"), slot("files.sidebar")
        ],
        h.div(".sheet")[
            slot("texts.filters"),
            slot("texts.copied"),
            slot("figures.left"),
            slot("grid.view"),
            slot("preview.pane"),
        ],
        h.aside(".panel", id="panel", aria_label="Selected text", tabindex=0)[
            map(slot, registry.PANELS)
        ],
    ]


@region
async def filters(app: App) -> h.Node:
    workspace = app.workspace
    wanted = workspace.filter
    counts = await workspace.counts(wanted.locale, wanted.file)
    states = [
        (state.value, f"{style.label} ({counts[state]:,})")
        for state, style in STATE_STYLES.items()
        if counts[state] or wanted.states == {state}
    ]
    unconfirmed = f"Not confirmed ({sum(counts[state] for state in _UNCONFIRMED):,})"
    found = await workspace.once(_count_findings, wanted.locale, wanted.file)
    findings = [
        (name, f"{_FINDING_GROUPS.get(name) or _title_of(name)} ({found[name]:,})")
        for name in dict.fromkeys((*_FINDING_GROUPS, *sorted(found), wanted.finding))
        if name and (found[name] or name == wanted.finding)
    ]
    matching = len(await workspace.rows())
    pages = [
        (page, f"{start + 1:,}–{min(start + PAGE_ROWS, matching):,}")
        for page, start in enumerate(range(0, matching, PAGE_ROWS))
    ]
    change = {"data_change": "texts.set_filter"}
    return h.div(".filters", role="search")[
        search_input(
            "query",
            wanted.query,
            "texts.set_filter",
            id="search",
            aria_label="Search",
            placeholder="Search keys and texts",
        ),
        select(
            "state",
            [("", "All states"), (" ".join(sorted(_UNCONFIRMED)), unconfirmed), *states],
            " ".join(sorted(wanted.states)),
            aria_label="State",
            **change,
        ),
        select(
            "finding",
            [("", "Findings, comments" if found[COMMENTED] else "Findings"), *findings],
            wanted.finding,
            aria_label="Finding",
            disabled=not findings,
            **change,
        ),
        source_select(workspace.sources, wanted.file, aria_label="File", **change),
        len(pages) > 1
        and select("page", pages, workspace.state(Paging).page, aria_label="Rows", **change),
        h.span(".hint.row-count")[counted(matching, "text")],
        _actions_menu(wanted),
    ]


def _title_of(check: str) -> str:
    from tabloc.checks.registry import title_of  # Slow to import, and there may be no findings.

    return title_of(check)


async def _count_findings(project: Project, locale: str, file: int | None) -> Counter[str]:
    """How many texts each value of `RowFilter.finding` matches."""
    async with project.reading():
        by_row = open_findings(project.database, locale, file=file)
        commented = len(commented_rows(project.database, locale, file))
    return Counter({COMMENTED: commented}) + Counter(
        name
        for found in by_row.values()
        for name in {ANY_FINDING, WORST_FIRST}.union(
            *((f.check, f.severity, f.grade) for f in found)
        )
    )


@action
async def set_filter(app: App, form: FormData) -> None:
    """Changes only the parts that the form names."""
    workspace = app.workspace
    before = workspace.filter, workspace.state(Paging).page
    if "finding" in form.values:
        workspace.set_filter(finding=form.text("finding"))
    if "query" in form.values:
        workspace.set_filter(query=form["query"])
    if "state" in form.values:
        workspace.set_filter(states=frozenset(map(State, form.text("state").split())))
    if "file" in form.values:
        workspace.set_filter(file=form.number("file"))
    if "locale" in form.values:
        workspace.set_filter(locale=form.text("locale"))
    workspace.state(Paging).page = form.number("page") or 0
    if before != (workspace.filter, workspace.state(Paging).page):
        workspace.selected = None
    workspace.relist()
    await app.go(app.route._replace(screen="texts"))


@region
async def copied(app: App) -> h.Node:
    wanted = app.workspace.filter
    count = (await app.workspace.counts(wanted.locale, wanted.file))[State.COPIED]
    if not count:
        return None
    verb = "is" if count == 1 else "are"
    said = f"{counted(count, f'{locale_name(wanted.locale)} text')} {verb} the same as the source."
    if wanted.states != {State.COPIED} or wanted.query or wanted.finding:
        only_these = {"state": State.COPIED, "query": "", "finding": ""}
        return notice(said, button("Decide", "texts.set_filter", only_these, kind="small"))
    return notice(
        said,
        button("Translate these", "bulk.translate_copied", kind="small"),
        button("Correct as is", "bulk.accept_copied", kind="small"),
    )


def _actions_menu(wanted: RowFilter) -> h.Node:
    """Excluding is no part of undo, so it is never offered for a whole project at a click."""
    shows_excluded = wanted.states == {State.SKIPPED}
    may_exclude = wanted != RowFilter(wanted.locale) and not shows_excluded
    return [
        button(
            "Actions", symbol="down", title="On the listed texts (Alt+A)", popovertarget="bulk-menu"
        ),
        h.div(".menu", id="bulk-menu", popover="auto")[
            button("Replace…", "replace.show", symbol="search"),
            button("Confirm all…", "bulk.ask_to_confirm", symbol="check"),
            button("Translate the missing", "bulk.translate_missing", symbol="play"),
            button("Retranslate…", "bulk.retranslate", symbol="again"),
            may_exclude
            and button("Exclude all", "bulk.exclude", {"excluded": True}, symbol="exclude"),
            shows_excluded and button("Include all", "bulk.exclude", symbol="plus"),
            button("Undo", "editing.undo", symbol="include"),
        ],
    ]
