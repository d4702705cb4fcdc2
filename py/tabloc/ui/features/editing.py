"""What a person does to the rows of the grid."""

from tabloc.errors import TablocError
from tabloc.model.blocks import Change
from tabloc.model.runs import joined, runs_from_json
from tabloc.project.editing import (
    as_persons,
    change_rows,
    clear_rows,
    confirm_rows,
    save_edit,
    set_excluded,
)
from tabloc.project.rows import Row, find_rows
from tabloc.project.selection import Selection, chosen_provider
from tabloc.store.grid import RowFilter, State
from tabloc.ui.app import App
from tabloc.ui.features import plan
from tabloc.ui.handlers import Form, action, query
from tabloc.ui.words import counted
from tabloc.ui.workspace import Workspace


@query
async def save(app: App, form: Form) -> list[str]:
    """Returns, once the text is durable, why it is only a draft."""
    project = app.workspaces[form.text("project")].project
    texts = [joined(runs_from_json(text)) for text in form["texts"]]
    found = await save_edit(
        project, form["locale"], form["row"], texts, confirm=form.flag("confirm")
    )
    return [problem.message for problem in found]


@action
async def confirm(app: App, form: Form) -> None:
    if not await confirm_rows(app.workspace.project, form["locale"], [form["row"]]):
        raise TablocError("Only a real translation without errors can be confirmed.")


@action
async def use_alternative(app: App, form: Form) -> None:
    project = app.workspace.project

    def change(row: Row) -> Change | None:
        other = row.target.alternative if row.target else ()
        return as_persons(project, row, other, confirm=True) if other else None

    await change_rows(project, form["locale"], [form["row"]], change)


@action
async def exclude(app: App, form: Form) -> None:
    await set_excluded(app.workspace.project, [form["row"]], excluded=True)


@action
async def include(app: App, form: Form) -> None:
    await set_excluded(app.workspace.project, [form["row"]], excluded=False)


async def _copied(workspace: Workspace) -> list[int]:
    wanted = RowFilter(workspace.filter.locale, workspace.filter.file, frozenset({State.COPIED}))
    return await find_rows(workspace.project, wanted)


@action
async def accept_copied(app: App, form: Form) -> None:
    workspace = app.workspace
    count = await confirm_rows(workspace.project, workspace.filter.locale, await _copied(workspace))
    workspace.relist()
    app.toast(f"Confirmed {counted(count, 'text')}.", "success")


@action
async def translate_copied(app: App, form: Form) -> None:
    workspace = app.workspace
    chosen_provider(workspace.project)  # Without one, nothing should be cleared.
    locale, rows = workspace.filter.locale, await _copied(workspace)
    await clear_rows(workspace.project, locale, rows)
    await plan.propose(app, Selection([locale], rows=rows))
