"""Search and replace in the translations that the filter shows, with a preview."""

from dataclasses import dataclass, field

import htpy as h

from tabloc.errors import TablocError
from tabloc.model.locales import locale_name
from tabloc.project.editing.replacing import ReplaceHit, Replacement, find_hits, replace_hits
from tabloc.project.editing.rows import find_rows
from tabloc.store.grid import RowFilter
from tabloc.ui import components as c
from tabloc.ui.components.diff import diff_view
from tabloc.ui.core.app import App
from tabloc.ui.core.handlers import FormData, action, query
from tabloc.ui.core.words import counted
from tabloc.ui.features.editor.bulk import shown_locale

_MOST_SHOWN = 100


@dataclass(slots=True)
class ReplacePreview:
    replacement: Replacement | None = None
    hits: list[ReplaceHit] = field(default_factory=list)
    unticked: set[int] = field(default_factory=set)
    """Rows stay out for as long as the dialog is open, whatever is searched for meanwhile."""
    asked: int = 0
    """Counts the searches, so that a slow one does not replace a later one."""


def _replacement(app: App, form: FormData) -> Replacement:
    find, put = (str(form.values.get(name, "")) for name in ("find", "put"))
    locale = app.workspace.filter.locale
    return Replacement(find, put, form.flag("match_case"), form.flag("whole_words"), locale)


def _note_ticks(app: App, form: FormData) -> None:
    shown = app.workspace.state(ReplacePreview)
    for hit in shown.hits:
        if not hit.refusal and (name := f"row-{hit.row}") in form.values:
            (shown.unticked.discard if form.flag(name) else shown.unticked.add)(hit.row)


@query
async def tick(app: App, form: FormData) -> None:
    _note_ticks(app, form)
    app.patch(_preview_view(app))


@action
async def show(app: App, form: FormData) -> None:
    workspace = app.workspace
    language, typed = locale_name(shown_locale(workspace)), workspace.filter.query
    replacement = Replacement(typed, "", locale=workspace.filter.locale)
    workspace.state(ReplacePreview).unticked.clear()
    await _search(app, replacement)
    texts = {"data_input": "replace.preview", "dir": "auto", "lang": workspace.filter.locale}
    body = [
        h.div(".field-pair")[
            c.field("Find", c.text_input("find", typed, **texts)),
            c.field("Replace with", c.text_input("put", **texts)),
        ],
        h.div(".replace-options")[
            c.checkbox("match_case", "Match case", data_change="replace.preview"),
            c.checkbox("whole_words", "Whole words", data_change="replace.preview"),
        ],
        _preview_view(app),
    ]
    title = f"Replace in {counted(len(await workspace.rows()), f'{language} text')}"
    app.show(c.dialog(title, body, action="replace.apply", submit="Replace", wide=True))


async def _search(app: App, replacement: Replacement) -> None:
    workspace = app.workspace
    project, locale, shown = (
        workspace.project,
        shown_locale(workspace),
        workspace.state(ReplacePreview),
    )
    asked = shown.asked = shown.asked + 1
    hits = []
    if replacement.find:
        holding = set(await find_rows(project, RowFilter(locale, query=replacement.find)))
        rows = [row for row in await workspace.rows() if row in holding]
        hits = await find_hits(project, locale, rows, replacement)
    if asked == shown.asked:
        shown.replacement, shown.hits = replacement, hits


@query
async def preview(app: App, form: FormData) -> None:
    _note_ticks(app, form)
    await _search(app, _replacement(app, form))
    app.patch(_preview_view(app))


def _chosen(shown: ReplacePreview) -> list[ReplaceHit]:
    return [hit for hit in shown.hits if not hit.refusal and hit.row not in shown.unticked]


def _preview_view(app: App) -> h.Element:
    shown, locale = app.workspace.state(ReplacePreview), app.workspace.filter.locale
    hits = sorted(shown.hits, key=lambda hit: not hit.refusal)
    refused = sum(bool(hit.refusal) for hit in hits)
    said = "Placeholders and tags are never changed."
    if shown.replacement and shown.replacement.find:
        said = f"{counted(len(_chosen(shown)), 'text')} will change."
        said += f" {refused:,} would be broken, and will not." * bool(refused)
        said += f" The first {_MOST_SHOWN} are shown." * (len(hits) > _MOST_SHOWN)
    return h.div(id="replace-preview")[
        h.p(".hint", role="status")[said],
        h.ul(".hits", tabindex=0, aria_label="Preview")[
            (_hit_view(hit, locale, shown.unticked) for hit in hits[:_MOST_SHOWN])
        ],
    ]


def _hit_view(hit: ReplaceHit, locale: str, unticked: set[int]) -> h.Element:
    text = [
        h.span(".key")[hit.key],
        diff_view(hit.old, hit.new, locale),
        hit.refusal and h.span(".remark.danger")[hit.refusal],
    ]
    is_ticked = not hit.refusal and hit.row not in unticked
    box = {"disabled": bool(hit.refusal), "data_change": "replace.tick"}
    return h.li(id=f"hit-{hit.row}")[c.checkbox(f"row-{hit.row}", text, checked=is_ticked, **box)]


@action
async def apply(app: App, form: FormData) -> None:
    workspace = app.workspace
    shown = workspace.state(ReplacePreview)
    if shown.replacement != _replacement(app, form):
        await preview(app, form)
        return
    _note_ticks(app, form)
    if not (hits := _chosen(shown)):
        raise TablocError("There is nothing to replace.")
    count = await replace_hits(workspace.project, workspace.filter.locale, hits)
    shown.replacement, shown.hits = None, []
    app.close_dialog()
    app.toast(f"Changed {counted(count, 'text')}.", "success")
