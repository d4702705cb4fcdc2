"""The sidebar of target languages, with their progress."""

from dataclasses import replace
from typing import Literal

import htpy as h

from tabloc.errors import TablocError
from tabloc.model.locales import locale_name
from tabloc.project.address import hinted_address
from tabloc.project.configuring import configure
from tabloc.project.guidance import read_guide
from tabloc.project.locale_settings import LocaleSettings, checked_guide_name
from tabloc.providers.registry import PROVIDERS, make_provider
from tabloc.repository.state import is_repository
from tabloc.ui.components import dialog, does, field, icon_button, select, text_input
from tabloc.ui.components.progress import completion_view
from tabloc.ui.components.style_guide import guide_field, typed_guide
from tabloc.ui.components.upload import uploaded
from tabloc.ui.core.app import App
from tabloc.ui.core.handlers import FormData, action, region
from tabloc.ui.core.words import typed_locales
from tabloc.ui.core.workspace import Workspace, completion_of
from tabloc.ui.features.frame import voice
from tabloc.ui.features.runs import plain_http

_OWN = "own"


@region
async def sidebar(app: App) -> h.Node:
    workspace = app.workspace
    items = [await _item(workspace, locale) for locale in workspace.settings.locales]
    return h.section(".side-languages")[
        h.h2["Languages"],
        h.ul[items] if items else h.p(".hint")["None yet. Type a code or a name above."],
    ]


async def _item(workspace: Workspace, locale: str) -> h.Element:
    completion = completion_of(await workspace.counts(locale))
    name, args = locale_name(locale), {"locale": locale}
    return h.li(id=f"language-{locale}")[
        h.button(
            ".side-item",
            does("languages.view", args),
            type="button",
            aria_pressed=str(locale == workspace.filter.locale).lower(),
            title=f"{name}: {completion.translated:,} of {completion.total:,} translated,"
            f" {completion.confirmed:,} confirmed",
        )[
            h.span(".side-name")[name, " ", h.span(".code")[locale]],
            completion_view(completion),
        ],
        icon_button("edit", f"Settings of {name}", "languages.show", args),
        icon_button("close", f"Remove {name}", "languages.remove", args),
    ]


@action
async def add(app: App, form: FormData) -> None:
    workspace = app.workspace
    locales = typed_locales(form.text("locales"))
    for locale in locales:
        if {source.locale for source in workspace.sources} == {locale}:
            raise TablocError(
                f"The files are already in {locale_name(locale)}. If they are not, correct their"
                " language with the pencil on the Files screen."
            )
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


@action
async def show(app: App, form: FormData) -> None:
    workspace, locale = app.workspace, form.text("locale")
    async with workspace.project.reading():
        settings, has_paths = workspace.settings, is_repository(workspace.project)
        address = hinted_address(workspace.project, locale)
        base = next(
            filter(None, (s.inherits.get(locale) for s in workspace.project.files.sources())), ""
        )
    own = settings.of(locale)
    now = f"inherited from {locale_name(base)}" if base else "translated"
    others = dict.fromkeys((own.fallback or locale, settings.source_locale, *settings.locales))
    options = [
        ("", f"Automatic: {now}" if own.fallback == "" else "Automatic"),
        (_OWN, "Translated"),
        *((code, f"Inherited from {locale_name(code)}") for code in others if code != locale),
    ]
    forms = text_input("forms", ", ".join(own.plural_forms), placeholder="Automatic")
    about_files = [
        field(
            "Texts that it lacks are",
            select("fallback", options, _OWN if own.fallback is False else own.fallback),
            "Inherit only if the app falls back to that language. Pages are always translated.",
        ),
        has_paths
        and field(
            "Code in paths",
            text_input("code", own.code, placeholder=locale),
            "If the files spell it in a way of their own. It counts from the next read.",
        ),
        field(
            "Plural forms",
            forms,
            "For an app with its own rule for forms between pipes, such as: zero, one, few, many.",
        ),
    ]
    body = [
        voice.voice_fields(settings, locale, address, has_paths),
        await voice.provider_fields(app, own),
        about_files,
    ]
    app.show(dialog(locale_name(locale), body, action="languages.save", args={"locale": locale}))


@action
async def choose_provider(app: App, form: FormData) -> None:
    """Starts afresh, so that no model, address or key is carried to another provider."""
    app.patch(await voice.provider_fields(app, LocaleSettings(provider=form.text("provider"))))


@action
async def take_guide(app: App, form: FormData) -> None:
    name, data = uploaded(form)
    app.patch(guide_field(checked_guide_name(name), read_guide(data, name), has_paths=False))


@action
async def drop_guide(app: App, form: FormData) -> None:
    app.patch(guide_field("", "", has_paths=False))


@action
async def save(app: App, form: FormData) -> None:
    workspace, locale = app.workspace, form.text("locale")
    await workspace.project.database.activate()
    async with workspace.project.reading():
        settings = workspace.settings
    chosen = form.text("fallback")
    fallback: str | Literal[False] = False if chosen == _OWN else chosen
    forms = tuple(form.text("forms").lower().replace(",", " ").replace("|", " ").split())
    own = replace(
        settings.of(locale), fallback=fallback, code=form.text("code"), plural_forms=forms
    )
    name, guides = typed_guide(form, locale, own.style_guide, dict(settings.guides))
    own = replace(voice.with_typed_voice(own, form), style_guide=name)
    if own.provider and own.provider in PROVIDERS and (service := own.service(settings.provider)):
        make_provider(service)  # It may lack a model.
    if "key" in form.values and (service := own.service(settings.provider)):
        await plain_http.take_choice(app, form, make_provider(service, need_model=False).base_url)
    languages = {**settings.locale_settings, locale: own}
    await configure(workspace.project, locale_settings=languages, guides=guides)
    await voice.keep_key(app, locale, form)
    workspace.relist()
    app.close_dialog()
