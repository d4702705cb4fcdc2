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
    asked: int = 0
    """Counts the searches, so that a slow one does not replace a later one."""


def _replacement(form: FormData) -> Replacement:
    find, put = (str(form.values.get(name, "")) for name in ("find", "put"))
    return Replacement(find, put, form.flag("match_case"), form.flag("whole_words"))


@action
async def show(app: App, form: FormData) -> None:
    workspace = app.workspace
    language, typed = locale_name(shown_locale(workspace)), workspace.filter.query
    replacement = Replacement(typed, "")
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
    await _search(app, _replacement(form))
    app.patch(_preview_view(app))


def _preview_view(app: App) -> h.Element:
    shown, locale = app.workspace.state(ReplacePreview), app.workspace.filter.locale
    hits = sorted(shown.hits, key=lambda hit: not hit.refusal)
    refused = sum(bool(hit.refusal) for hit in hits)
    said = "Placeholders and tags are never changed."
    if shown.replacement and shown.replacement.find:
        said = f"{counted(len(hits) - refused, 'text')} will change."
        said += f" {refused:,} would be broken, and will not." * bool(refused)
        said += f" The first {_MOST_SHOWN} are shown." * (len(hits) > _MOST_SHOWN)
    return h.div(id="replace-preview")[
        h.p(".hint", role="status")[said],
        h.ul(".hits", tabindex=0, aria_label="Preview")[
            (_hit_view(hit, locale) for hit in hits[:_MOST_SHOWN])
        ],
    ]


def _hit_view(hit: ReplaceHit, locale: str) -> h.Element:
    text = [
        h.span(".key")[hit.key],
        diff_view(hit.old, hit.new, locale),
        hit.refusal and h.span(".remark.danger")[hit.refusal],
    ]
    return h.li[
        c.checkbox(f"row-{hit.row}", text, checked=not hit.refusal, disabled=bool(hit.refusal))
    ]


@action
async def apply(app: App, form: FormData) -> None:
    workspace = app.workspace
    shown = workspace.state(ReplacePreview)
    if shown.replacement != _replacement(form):
        await preview(app, form)
        return
    hits = [
        hit for hit in shown.hits if not hit.refusal and form.values.get(f"row-{hit.row}", True)
    ]
    if not hits:
        raise TablocError("There is nothing to replace.")
    count = await replace_hits(workspace.project, workspace.filter.locale, hits)
    shown.replacement, shown.hits = None, []
    app.close_dialog()
    app.toast(f"Changed {counted(count, 'text')}.", "success")
