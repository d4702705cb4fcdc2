"""The Evaluate screen: models against the project's own translators, on a hidden sample."""

from dataclasses import dataclass

import htpy as h

from tabloc.errors import TablocError
from tabloc.model.locales import locale_name
from tabloc.project.evaluating.trials import (
    LARGEST_SAMPLE,
    USUAL_SAMPLE,
    Evaluation,
    prepare_evaluation,
    run_evaluation,
)
from tabloc.ui.components import button, dialog, field, screen_head, select, switch, text_input
from tabloc.ui.components.pickers import locale_options
from tabloc.ui.core.app import App
from tabloc.ui.core.handlers import FormData, action, region
from tabloc.ui.core.route import Route
from tabloc.ui.features.evaluate import views
from tabloc.ui.features.runs.provider import access_for


@dataclass(slots=True)
class EvaluationState:
    evaluation: Evaluation | None = None
    has_started: bool = False
    is_running: bool = False


@action
async def show(app: App, form: FormData) -> None:
    settings = app.workspace.settings
    if not settings.locales:
        raise TablocError("Choose at least one target language first.")
    locale = app.workspace.filter.locale or settings.locales[0]
    size = text_input("size", str(USUAL_SAMPLE), type="number", min=1, max=LARGEST_SAMPLE)
    body = [
        h.p["Hides some of people's translations, has models make them again, and compares."],
        field("Language", select("locale", locale_options(settings.locales), locale)),
        field(
            "Models",
            text_input("models", placeholder="The language's own"),
            "Separate them with commas. Write another provider's as anthropic:NAME.",
        ),
        field("Texts to hide", size),
        field("Seed", text_input("seed", "0", type="number"), "Another one draws other texts."),
        switch(
            "hints", "Send hints", "Try both, to see what they are worth.", checked=settings.hints
        ),
    ]
    app.show(dialog("Evaluate models", body, action="evaluate.prepare", submit="Show the price"))


@action
async def prepare(app: App, form: FormData) -> None:
    workspace = app.workspace
    workspace.require_idle()
    models = [name.strip() for name in form.text("models").split(",") if name.strip()]
    size = form.number("size")
    state = workspace.state(EvaluationState)
    state.evaluation = await prepare_evaluation(
        workspace.project,
        [form.text("locale")],
        models,
        USUAL_SAMPLE if size is None else size,
        form.number("seed") or 0,
        hints=form.flag("hints"),
    )
    state.has_started = False
    app.close_dialog()
    await app.go(Route(workspace.id, "evaluate"))


@region
async def screen(app: App) -> h.Node:
    state = app.workspace.state(EvaluationState)
    language = state.evaluation.languages[0] if state.evaluation else None
    return h.div(".screen")[
        screen_head(
            f"Evaluation: {locale_name(language.sample.locale)}" if language else "Evaluation",
            "Models against this project's translators. No text changes, and nothing is saved.",
            button("New evaluation…", "evaluate.show", disabled=state.is_running),
        ),
        state.evaluation is not None
        and views.evaluation_view(
            state.evaluation, has_started=state.has_started, is_running=state.is_running
        ),
    ]


@action
async def start(app: App, form: FormData) -> None:
    workspace = app.workspace
    workspace.require_idle()
    state, project = workspace.state(EvaluationState), workspace.project
    evaluation = state.evaluation
    if evaluation is None or state.has_started:
        return
    access = {t.provider.base_url: await access_for(app, t.provider) for t in evaluation.trials}

    async def work() -> None:
        try:
            await run_evaluation(project, evaluation, lambda t: access[t.provider.base_url])
        finally:
            state.is_running = False
            state.has_started = any(t.attempts for t in evaluation.trials)

    evaluation.halted.clear()
    state.has_started = state.is_running = True
    app.start_job(workspace, work())


@action
async def stop(app: App, form: FormData) -> None:
    if app.workspace.state(EvaluationState).is_running and app.workspace.job:
        app.workspace.job.cancel()
