"""Choosing a provider, its settings and its key."""

import json
from dataclasses import replace

import htpy as h

from tabloc.errors import TablocError
from tabloc.project.configuring import configure
from tabloc.project.runs.connection import SAMPLE, list_models, try_connection
from tabloc.project.runs.running import Access
from tabloc.project.settings import billed_as
from tabloc.providers.base import DeviceProvider, Provider, ProviderSettings
from tabloc.providers.registry import PROVIDERS, ProviderInfo, make_provider
from tabloc.repository.state import is_repository
from tabloc.ui.components import button, checkbox, dialog, field, icon, text_input
from tabloc.ui.components.style_guide import guide_field, typed_guide
from tabloc.ui.core.app import App
from tabloc.ui.core.handlers import FormData, action
from tabloc.ui.core.words import counted
from tabloc.ui.features.runs import plain_http

_KEY_HINT = (
    "Used only with this base URL, and forgotten when this tab closes unless you tick below."
)


async def access_for(app: App, provider: Provider, typed_key: str = "") -> Access:
    key = typed_key or await app.keys.get(provider.base_url)
    may_expose_key = await plain_http.is_allowed(app, provider.base_url)
    return Access(app.host.transport, app.host.device, key, may_expose_key)


@action
async def choose(app: App, form: FormData) -> None:
    """Starts from the address and model that this device last used with the provider."""
    workspace, name = app.workspace, form.text("provider")
    if not name:
        return
    last = await app.host.projects.preference(f"provider {name}")
    settings = ProviderSettings(name, **json.loads(last or "{}"))
    if old := workspace.settings.provider:
        settings = replace(settings, tone=old.tone, instructions=old.instructions)
    provider = make_provider(settings, need_model=False)
    lacks_key = provider.needs_key and not await app.keys.get(provider.base_url)
    if not PROVIDERS[name].on_device and (last is None or lacks_key):
        await _show_settings(app, provider.settings)  # Nothing changes until it is saved.
    else:
        await configure(workspace.project, provider=settings)


@action
async def show(app: App, form: FormData) -> None:
    """With a locale, the settings that this language's provider comes from."""
    locale, project = form.text("locale"), app.workspace.settings
    settings = project.provider_for(locale)
    if settings and settings.provider not in PROVIDERS:
        _show_missing(app, settings.provider)
        return
    if billed_as(settings) != billed_as(project.provider):
        await app.handle("languages.show", {"locale": locale})
        return
    settings = project.provider
    if settings is None:
        return
    if isinstance(make_provider(settings, need_model=False), DeviceProvider):
        await app.handle("models.show", {})
        return
    await _show_settings(app, settings)


async def _show_settings(app: App, settings: ProviderSettings) -> None:
    info, project = PROVIDERS[settings.provider], app.workspace.settings
    async with app.workspace.project.reading():
        has_paths = is_repository(app.workspace.project)
    fields = [
        not info.on_device and await _connection_fields(app, info, settings),
        info.takes_model and _model_field(settings),
        info.takes_tone
        and field(
            "Tone",
            text_input("tone", settings.tone, placeholder="formal or informal", list="tones"),
        ),
        info.takes_tone
        and h.datalist(id="tones")[h.option(value="formal"), h.option(value="informal")],
        info.takes_instructions
        and field(
            "Instructions",
            h.textarea(".input", name="instructions", rows=2)[settings.instructions],
            "What the product is, who reads it, and any rules of style.",
        ),
        info.takes_instructions
        and guide_field(project.style_guide, project.guides.get("", ""), has_paths=has_paths),
        info.options and _option_fields(info, settings),
    ]
    body = fields if any(fields) else h.p["It runs on this device, and has nothing to set."]
    args = {"provider": info.id}
    test_button = not info.on_device and button("Test connection", "provider.test", args)
    app.show(
        dialog(info.label, [body, _result()], action="provider.save", args=args, extra=test_button)
    )


def _show_missing(app: App, name: str) -> None:
    body = h.p[
        h.strong[name],
        " comes from a plug-in that is switched off, or not installed in this browser. Switch it"
        " on, or choose another provider. The translations that it made are kept.",
    ]
    app.show(dialog("Provider not available", body, action="plugins.show", submit="Plug-ins…"))


async def _connection_fields(app: App, info: ProviderInfo, settings: ProviderSettings) -> h.Node:
    url = text_input(
        "base_url",
        settings.base_url,
        placeholder=info.base_url,
        inputmode="url",
        data_input="provider.follow_address",
        data_args=json.dumps({"provider": info.id}),
    )
    return [field("Base URL", url), await _key_fields(app, info, settings.base_url)]


async def _key_fields(app: App, info: ProviderInfo, base_url: str) -> h.Element:
    has_key = bool(base_url and await app.keys.get(base_url))
    placeholder = (
        "Saved for this address" if has_key else "" if info.needs_key else "If it needs one"
    )
    remembered = has_key and await app.keys.is_remembered(base_url)
    key = text_input("key", type="password", placeholder=placeholder, data_keep=True)
    forget = button("Forget the key", "provider.forget_key", {"provider": info.id}, kind="link")
    return h.div(".field-group", id="key-fields")[
        field("API key", key, _KEY_HINT),
        h.div(".field-row")[
            checkbox("remember", "Remember on this device", checked=remembered, data_keep=True),
            has_key and forget,
        ],
        await plain_http.choice(app, base_url),
    ]


def _model_field(settings: ProviderSettings) -> h.Node:
    return h.div(".field-row")[
        field("Model", text_input("model", settings.model, list="models")),
        button("Fetch list", "provider.models", {"provider": settings.provider}),
        h.datalist(id="models"),
    ]


def _option_fields(info: ProviderInfo, settings: ProviderSettings) -> h.Node:
    return h.details(open=bool(settings.options) or not info.takes_model)[
        h.summary["More options"],
        (
            field(label, text_input(f"option_{name}", settings.options.get(name, "")))
            for name, label in info.options.items()
        ),
    ]


def _result(text: str = "") -> h.Element:
    return h.p(".dialog-result", id="connection-result", role="status")[
        text and [icon("done"), text]
    ]


def _entered(app: App, form: FormData) -> Provider:
    """A setting that this provider has no field for is kept for the next that has."""
    old = app.workspace.settings.provider or ProviderSettings("")
    info = PROVIDERS[form.text("provider")]
    settings = ProviderSettings(
        info.id,
        form.text("model"),
        form.text("base_url"),
        form.values.get("tone", old.tone),
        form.values.get("instructions", old.instructions),
        {name: form.text(f"option_{name}") for name in info.options},
    )
    return make_provider(settings, need_model=False)


@action
async def save(app: App, form: FormData) -> None:
    provider = _entered(app, form)
    await plain_http.take_choice(app, form, provider.base_url)
    settings = make_provider(provider.settings).settings
    old = app.workspace.settings
    name, guides = typed_guide(form, "", old.style_guide, dict(old.guides))
    await configure(app.workspace.project, provider=settings, style_guide=name, guides=guides)
    if provider.base_url:
        key = (await access_for(app, provider, form.text("key"))).key
        await app.keys.set(provider.base_url, key, remember=form.flag("remember"))
    last = {"model": settings.model, "base_url": settings.base_url, "options": settings.options}
    await app.host.projects.set_preference(f"provider {provider.id}", json.dumps(last))
    app.close_dialog()


@action
async def forget_key(app: App, form: FormData) -> None:
    """That of the address in the dialog, or else of the project's provider."""
    settings = _entered(app, form).settings if form.values else app.workspace.settings.provider
    if settings:
        await app.keys.set(settings.base_url, "", remember=False)
        app.patch(await _key_fields(app, PROVIDERS[settings.provider], settings.base_url))


@action
async def follow_address(app: App, form: FormData) -> None:
    """A key belongs to one address, so what is said about it follows the address as it is typed."""
    try:
        base_url = _entered(app, form).base_url
    except TablocError:  # It is half typed.
        base_url = ""
    app.patch(await _key_fields(app, PROVIDERS[form.text("provider")], base_url))


@action
async def test(app: App, form: FormData) -> None:
    app.patch(_result())
    provider = _entered(app, form)
    await plain_http.take_choice(app, form, provider.base_url)
    access = await access_for(app, provider, form.text("key"))
    answer = await try_connection(app.workspace.project, provider.settings, access)
    app.patch(_result(f"It works: “{SAMPLE}” came back as “{answer}”."))


@action
async def models(app: App, form: FormData) -> None:
    app.patch(_result())
    provider = _entered(app, form)
    await plain_http.take_choice(app, form, provider.base_url)
    access = await access_for(app, provider, form.text("key"))
    names = await list_models(app.workspace.project, provider.settings, access)
    app.patch(h.datalist(id="models")[(h.option(value=name) for name in names)])
    app.patch(_result(f"Found {counted(len(names), 'model')}. Clear the field to see them all."))
