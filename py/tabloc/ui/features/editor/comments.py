"""The side panel's comments on a text."""

import htpy as h

from tabloc.memory.paragraphs import sentence_pairs_of
from tabloc.model.comments import Comment
from tabloc.project.editing.comments import (
    add_comment,
    comments_on,
    delete_comment,
    new_comment,
    resolve_comment,
)
from tabloc.project.editing.rows import Row
from tabloc.store.numbering import segment_label, segment_numbers
from tabloc.ui.components import button, checkbox, dialog, field, text_input
from tabloc.ui.core.app import App
from tabloc.ui.core.handlers import FormData, action, region
from tabloc.ui.core.panel import Caret, item, section, selected_row
from tabloc.ui.core.words import moment

_AUTHOR = "comment author"


@region
async def panel(app: App) -> h.Node:
    row, project = await selected_row(app), app.workspace.project
    if row is None or not row.locale:
        return None
    async with project.reading():
        found = comments_on(project, [row]).get(row.id, [])
        number = segment_numbers(project.database, [row.id]).get(row.id, 0)
    add = button("Add a comment", "comments.ask", kind="link", title="Alt+N", data_key="comment")
    open_first = sorted(found, key=lambda comment: comment.resolved)
    return section("Comments", [_view(row, number, comment) for comment in open_first], aside=add)


def _view(row: Row, number: int, comment: Comment) -> h.Element:
    facts = [
        comment.sentence is not None and segment_label(number, comment.sentence),
        comment.author,
        comment.time and moment(comment.time),
        comment.resolved and "Resolved",
        comment.read_only and "In the file",
    ]
    said = [[" · " * bool(n), h.bdi[fact]] for n, fact in enumerate(filter(None, facts))]
    body = [
        h.p(".hint")[said] if said else None,
        h.p(class_=["written-note", {"resolved": comment.resolved}], dir="auto")[comment.text],
    ]
    if comment.read_only:
        return item(body)
    args = {"locale": row.locale, "row": row.id, "comment": comment.id}
    toggled = args | {"resolved": not comment.resolved}
    return item(
        body,
        None,
        button("Delete", "comments.delete", args, kind="quiet small"),
        button(
            "Reopen" if comment.resolved else "Resolve", "comments.resolve", toggled, kind="small"
        ),
    )


@action
async def ask(app: App, form: FormData) -> None:
    if (row := await selected_row(app)) is None:
        return
    workspace = app.workspace
    async with workspace.project.reading():
        number = segment_numbers(workspace.project.database, [row.id]).get(row.id, 0)
    sentence = workspace.state(Caret).sentence if sentence_pairs_of(row) else None
    text = h.textarea(".input", name="text", rows=4, dir="auto", required=True)
    author = await app.host.projects.preference(_AUTHOR) or ""
    body = [
        field("Comment", text, "It goes with a hand-off, and to no provider. Ctrl+Enter adds it."),
        sentence is not None and checkbox("whole", "On the whole paragraph"),
        field("Your name", text_input("author", author, dir="auto")),
    ]
    args = {"locale": row.locale, "row": row.id, "sentence": sentence}
    title = f"Comment on {segment_label(number, sentence)}"
    app.show(dialog(title, body, action="comments.add", args=args, submit="Add"))


@action
async def add(app: App, form: FormData) -> None:
    sentence = None if form.flag("whole") else form.number("sentence")
    comment = new_comment(form.text("text"), form.text("author"), sentence)
    await add_comment(app.workspace.project, form["locale"], form["row"], comment)
    await app.host.projects.set_preference(_AUTHOR, comment.author or None)
    app.close_dialog()


@action
async def resolve(app: App, form: FormData) -> None:
    named = form["locale"], form["row"], form["comment"]
    await resolve_comment(app.workspace.project, *named, resolved=form.flag("resolved"))


@action
async def delete(app: App, form: FormData) -> None:
    await delete_comment(app.workspace.project, form["locale"], form["row"], form["comment"])
