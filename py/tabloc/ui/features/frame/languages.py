"""The sidebar of target languages, with their progress."""

import htpy as h

from tabloc.errors import TablocError
from tabloc.model.locales import locale_name
from tabloc.project.configuring import configure
from tabloc.ui.components import does, icon_button, progress_bar
from tabloc.ui.core.app import App
from tabloc.ui.core.handlers import FormData, action, region
from tabloc.ui.core.words import percent, typed_locales
from tabloc.ui.core.workspace import Workspace, done_and_total


@region
async def sidebar(app: App) -> h.Node:
    workspace = app.workspace
    items = [await _item(workspace, locale) for locale in workspace.settings.locales]
    return h.section(".side-languages")[
        h.h2["Languages"],
        h.ul[items] if items else h.p(".hint")["None yet. Type a code or a name above."],
    ]


async def _item(workspace: Workspace, locale: str) -> h.Element:
    done, total = done_and_total(await workspace.counts(locale))
    name, args = locale_name(locale), {"locale": locale}
    return h.li(id=f"language-{locale}")[
        h.button(
            ".side-item",
            does("languages.view", args),
            type="button",
            aria_pressed=str(locale == workspace.filter.locale).lower(),
            title=f"{name}: {done:,} of {total:,} done",
        )[
            h.span(".side-name")[name, " ", h.span(".code")[locale]],
            h.span(".percent")[percent(done, total)],
            progress_bar(done, total, "done"),
        ],
        icon_button("close", f"Remove {name}", "languages.remove", args),
    ]


@action
async def add(app: App, form: FormData) -> None:
    workspace = app.workspace
    locales = typed_locales(form.text("locales"))
    for locale in locales:
        if {source.locale for source in workspace.sources} == {locale}:
            raise TablocError(f"The files are already in {locale_name(locale)}.")
    if locales:
        await workspace.project.database.activate()
        await configure(workspace.project, locales=(*await _current(workspace), *locales))


@action
async def remove(app: App, form: FormData) -> None:
    workspace, locale = app.workspace, form.text("locale")
    await workspace.project.database.activate()
    others = [code for code in await _current(workspace) if code != locale]
    await configure(workspace.project, locales=others)
    app.toast(f"Removed {locale_name(locale)}. Add it again to get its translations back.")


async def _current(workspace: Workspace) -> tuple[str, ...]:
    async with workspace.project.reading():
        return workspace.settings.locales


@action
async def view(app: App, form: FormData) -> None:
    app.workspace.set_filter(locale=form.text("locale"))
