"""A project's own settings."""

import htpy as h

from tabloc.errors import TablocError
from tabloc.project.configuring import configure
from tabloc.ui.amounts import amount_field, typed_amount
from tabloc.ui.app import App
from tabloc.ui.components import dialog, field, switch, text_input
from tabloc.ui.components.pickers import LOCAL_ONLY, LOCALE_LIST
from tabloc.ui.handlers import Form, action
from tabloc.ui.words import typed_locale


@action
async def show(app: App, form: Form) -> None:
    settings = app.workspace.settings
    patterns = h.textarea(".input.code", name="ignore", rows=3, spellcheck="false")
    body = [
        field("Name", text_input("name", settings.name, required=True)),
        field(
            "Source language",
            text_input("source_locale", settings.source_locale, list=LOCALE_LIST, required=True),
            "Assumed for a new file that does not show its language.",
        ),
        field(
            "Keys to ignore",
            patterns["\n".join(settings.ignore)],
            "One pattern a line, such as debug.* or *.url. Their texts are never sent.",
        ),
        h.div(".field-pair")[
            amount_field("Budget for a run, $", "budget", settings.budget, placeholder="No limit"),
            field(
                "Most calls at once",
                text_input(
                    "concurrency",
                    str(settings.concurrency or ""),
                    inputmode="numeric",
                    placeholder="Automatic",
                ),
            ),
        ],
        switch("local_only", *LOCAL_ONLY, checked=settings.local_only),
    ]
    app.show(dialog("Project settings", body, action="settings.save"))


@action
async def save(app: App, form: Form) -> None:
    workspace = app.workspace
    if form.text("concurrency") and form.number("concurrency") is None:
        raise TablocError("The number of calls at once must be a whole number.")
    await configure(
        workspace.project,
        name=form.text("name") or workspace.settings.name,
        source_locale=typed_locale(form.text("source_locale")),
        ignore=form.text("ignore").splitlines(),
        budget=typed_amount(form.text("budget"), "The budget"),
        concurrency=form.number("concurrency"),
        local_only=form.flag("local_only"),
    )
    workspace.relist()
    app.close_dialog()
