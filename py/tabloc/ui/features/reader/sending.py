"""Sends a conversation's paragraphs for translation, with the consent and settings dialogs."""

import json
from dataclasses import asdict
from typing import Any

import htpy as h

from tabloc.errors import TablocError
from tabloc.model.locales import locale_name, same_language
from tabloc.project.configuring import configure
from tabloc.project.project import Project
from tabloc.project.runs.running import client_for
from tabloc.project.runs.selection import chosen_provider
from tabloc.project.settings import ProjectSettings
from tabloc.providers.base import Provider
from tabloc.providers.prices import price_of
from tabloc.providers.registry import make_provider
from tabloc.reader.paragraphs import MessagePart
from tabloc.reader.stored import messages_of
from tabloc.reader.translations import ReaderJob
from tabloc.translator.client import MissingKeyError
from tabloc.ui.components import dialog, field, switch, text_input
from tabloc.ui.components.money import BUDGET_NEEDS_PRICE, estimate, money_fields, typed_price
from tabloc.ui.components.pickers import LOCAL_ONLY
from tabloc.ui.core.amounts import typed_amount
from tabloc.ui.core.app import App
from tabloc.ui.core.handlers import FormData, action, explain
from tabloc.ui.core.words import counted
from tabloc.ui.core.workspace import Workspace
from tabloc.ui.features.models import downloads
from tabloc.ui.features.reader.state import ReaderState, reader_state
from tabloc.ui.features.runs.provider import access_for

LAST_LANGUAGE = "reader language"
LAST_PROVIDER = "reader provider"
_FIRST_PARAGRAPHS = 40
_BUDGET = "Budget for this conversation, $"


def ask_for(app: App, key: str) -> None:
    """In the background, so that folding can come between."""
    reading = reader_state(app)
    app.spawn(_start(app, app.workspace, reading, key, reading.translations.start(key)))


async def _start(
    app: App, workspace: Workspace, reading: ReaderState, key: str, job: ReaderJob
) -> None:
    try:
        async with workspace.project.reading():
            paragraphs = reading.paragraphs(messages_of(workspace.project), key)
        # The first go at once, because finding the texts of thousands takes seconds.
        for part in (paragraphs[:_FIRST_PARAGRAPHS], paragraphs[_FIRST_PARAGRAPHS:]):
            if not await _send(app, workspace.project, reading, key, job, part, paragraphs):
                break
    except MissingKeyError:
        job.refusal = "The provider needs an API key. Enter it under “Model and key”, above."
    except Exception as error:
        job.refusal = explain(error)
    job.is_starting = False
    app.painter.soon()


async def _send(
    app: App,
    project: Project,
    reading: ReaderState,
    key: str,
    job: ReaderJob,
    part: list[MessagePart],
    whole: list[MessagePart],
) -> bool:
    """False if the user has to answer a dialog first, or no longer wants it."""
    translations = reading.translations
    await translations.look_up(part)
    misses, settings = translations.misses(part), project.settings
    if not misses or job.is_dropped:
        return not job.is_dropped
    if same_language(settings.source_locale, settings.locales[0]):
        name = locale_name(settings.locales[0])
        raise TablocError(f"Both languages are {name}. Change one of them, above.")
    provider = chosen_provider(project)
    access = await access_for(app, provider)
    client = client_for(project, provider, access)
    client.check()
    if await downloads.lacks_model(app, provider, settings):
        if not job.is_dropped:
            reading.held_up = key
            await downloads.offer_for_reading(app)
        return False
    if settings.is_new_host(client.host):
        await translations.look_up(whole)
        misses = translations.misses(whole)
        count, cost = sum(map(len, misses)), translations.cost(provider, misses)
        if not job.is_dropped:
            reading.held_up = key
            app.show(_consent(provider, settings, client.host, count, cost))
        return False
    await translations.send(job, misses, access)
    await app.host.projects.set_preference(LAST_PROVIDER, json.dumps(asdict(provider.settings)))
    return True


def _consent(
    provider: Provider, settings: ProjectSettings, host: str, count: int, cost: float | None
) -> h.Element:
    body = [
        h.p(".plan-lead", tabindex=-1, autofocus=True)[
            f"{counted(count, 'paragraph')} will go to ",
            estimate(host, provider, cost),
            ".",
        ],
        h.p[
            "This conversation has not sent any text there before. From now on, what you unfold or"
            " translate in it goes there without this question."
        ],
        h.details(open=settings.budget is not None)[
            h.summary["Budget and price"], money_fields(provider, settings, _BUDGET, on_input=None)
        ],
    ]
    args = {"host": host}
    return dialog("Before sending", body, action="reader_sending.approve", args=args, submit="Send")


def _amounts(app: App, form: FormData) -> dict[str, Any]:
    if "budget" not in form.values:
        return {}
    provider = _provider_so_far(app.workspace.settings)
    budget = typed_amount(form.text("budget"), "The budget")
    price = typed_price(provider, form) if provider else None
    if provider and budget is not None and price_of(provider, price) is None:
        raise TablocError(BUDGET_NEEDS_PRICE)
    return {"budget": budget, "price": price}


def _provider_so_far(settings: ProjectSettings) -> Provider | None:
    return make_provider(settings.provider, need_model=False) if settings.provider else None


@action
async def approve(app: App, form: FormData) -> None:
    project = app.workspace.project
    await project.database.activate()
    async with project.reading():
        hosts = project.settings.hosts_with(form.text("host"))
    await configure(project, approved_hosts=hosts, **_amounts(app, form))
    await resume(app, form)


@action
async def resume(app: App, form: FormData) -> None:
    reading = reader_state(app)
    key, reading.held_up = reading.held_up, ""
    app.close_dialog()
    if key:
        ask_for(app, key)


@action
async def show_settings(app: App, form: FormData) -> None:
    settings = app.workspace.settings
    provider = _provider_so_far(settings)
    body = [
        field("Name", text_input("name", settings.name, required=True)),
        money_fields(provider, settings, _BUDGET, on_input=None) if provider else None,
        switch("local_only", *LOCAL_ONLY, checked=settings.local_only),
    ]
    app.show(dialog("Conversation settings", body, action="reader_sending.save_settings"))


@action
async def save_settings(app: App, form: FormData) -> None:
    await configure(
        app.workspace.project,
        name=form.text("name") or app.workspace.settings.name,
        local_only=form.flag("local_only"),
        **_amounts(app, form),
    )
    app.close_dialog()
