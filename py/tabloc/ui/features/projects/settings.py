"""The dialog of a project's settings."""

import htpy as h

from tabloc.errors import TablocError
from tabloc.plugins.tools import TOOLS
from tabloc.project.configuring import configure
from tabloc.project.runs.flows import check_installed
from tabloc.tools.steps import BUILT_IN
from tabloc.ui.components import dialog, field, switch, text_input
from tabloc.ui.components.pickers import LOCAL_ONLY, LOCALE_LIST
from tabloc.ui.core.amounts import amount_field, typed_amount
from tabloc.ui.core.app import App
from tabloc.ui.core.handlers import FormData, action
from tabloc.ui.core.words import typed_locale
from tabloc.ui.features.projects import privacy
from tabloc.ui.features.projects.flow_text import flow_text, typed_flow


@action
async def show(app: App, form: FormData) -> None:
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
        field(
            "Steps of a run",
            h.textarea(".input.code", name="flow", rows=6, spellcheck="false")[
                flow_text(settings.flow)
            ],
            'One a line, with any options: checks skip=["unchanged"]. '
            f"There are: {', '.join([*BUILT_IN, *TOOLS])}.",
        ),
        switch(
            "hints",
            "Send hints",
            "Examples from this project's translations, and each text's key and surroundings."
            " They cost up to three times the input.",
            checked=settings.hints,
        ),
        switch("local_only", *LOCAL_ONLY, checked=settings.local_only),
    ]
    app.show(dialog("Project settings", body, action="settings.save"))


@action
async def save(app: App, form: FormData) -> None:
    workspace = app.workspace
    if form.text("concurrency") and form.number("concurrency") is None:
        raise TablocError("The number of calls at once must be a whole number.")
    flow = typed_flow(form.text("flow"))
    if flow != workspace.settings.flow:
        check_installed(flow)
    if form.flag("local_only"):
        await privacy.turn_on(app)
    await configure(
        workspace.project,
        flow=flow,
        name=form.text("name") or workspace.settings.name,
        source_locale=typed_locale(form.text("source_locale")),
        ignore=form.text("ignore").splitlines(),
        budget=typed_amount(form.text("budget"), "The budget"),
        concurrency=form.number("concurrency"),
        hints=form.flag("hints"),
        local_only=form.flag("local_only"),
    )
    workspace.relist()
    app.close_dialog()
