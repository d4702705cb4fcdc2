"""The part of a language's dialog that is about its voice and its provider."""

from dataclasses import replace

import htpy as h

from tabloc.errors import TablocError
from tabloc.project.locale_settings import LocaleSettings
from tabloc.project.settings import ProjectSettings
from tabloc.providers.registry import PROVIDERS, make_provider
from tabloc.ui.components import checkbox, field, select, text_input
from tabloc.ui.components.style_guide import guide_field
from tabloc.ui.core.amounts import amount_text, typed_amount
from tabloc.ui.core.app import App
from tabloc.ui.core.handlers import FormData
from tabloc.ui.features.runs import plain_http


def voice_fields(settings: ProjectSettings, locale: str, address: str, has_paths: bool) -> h.Node:
    """`address` is the form that people's texts use."""
    own, usual = settings.of(locale), settings.provider
    unset = (
        f"The project's: {usual.tone}"
        if usual and usual.tone
        else "formal, informal or your own words"
    )
    return [
        field(
            "Tone",
            text_input("tone", own.tone, placeholder=unset, list="tones"),
            address and f"Left empty, it follows people's texts, which are {address}.",
        ),
        h.datalist(id="tones")[h.option(value="formal"), h.option(value="informal")],
        field(
            "Instructions",
            h.textarea(".input", name="instructions", rows=2)[own.instructions],
            "For a language model, after the project's.",
        ),
        guide_field(own.style_guide, settings.guides.get(locale, ""), has_paths=has_paths),
    ]


async def provider_fields(app: App, own: LocaleSettings) -> h.Element:
    usual = app.workspace.settings.provider
    service = own.service(usual)
    info = PROVIDERS.get(service.provider) if service else None
    names = {one.id: one.label for one in PROVIDERS.values()}
    default = (
        f"The project's: {names.get(usual.provider, usual.provider)}" if usual else "The project's"
    )
    options = [("", default), *({own.provider: own.provider} | names).items()]
    chooser = select(
        "provider",
        [option for option in options if all(option) or option[1] == default],
        own.provider,
        id="language-provider-name",
        data_change="languages.choose_provider",
    )
    fields: list[h.Node] = [field("Provider", chooser)]
    inherited = LocaleSettings(provider=own.provider).service(usual)
    if info and inherited and info.takes_model:
        model = text_input("model", own.model, placeholder=inherited.model or info.default_model)
        fields.append(field("Model", model))
    connection: list[h.Node] = []
    if info and service and inherited and not info.on_device:
        url = make_provider(service, need_model=False).base_url
        key_note = "Saved for this address" if await app.keys.get(url) else ""
        price = ", ".join(map(amount_text, own.price))
        usual_url = inherited.base_url or info.base_url
        connection = [
            field("Base URL", text_input("base_url", own.base_url, placeholder=usual_url)),
            field(
                "API key",
                text_input("key", type="password", placeholder=key_note),
                "Used only with this base URL.",
            ),
            await plain_http.choice(app, url),
            checkbox(
                "remember", "Remember on this device", checked=await app.keys.is_remembered(url)
            ),
            [
                field(label, text_input(f"option_{name}", own.options.get(name, "")))
                for name, label in info.options.items()
            ],
            field(
                "Price, $ per million",
                text_input("price", price, placeholder="The list price"),
                "Input and output tokens, as in 0.5, 2. Or one number, for characters.",
            ),
        ]
        is_open = bool(own.base_url or (own.provider and info.needs_key and not key_note))
        fields.append(h.details(open=is_open)[h.summary["Address, key and price"], connection])
    # The inner id differs by provider, so that what was typed for another is not kept.
    inner = h.div(".plan-part", id=f"language-provider-{own.provider}")[fields[1:]]
    return h.div(".plan-part", id="language-provider")[fields[0], inner]


def with_typed_voice(own: LocaleSettings, form: FormData) -> LocaleSettings:
    """What the form has no field for stays."""
    own = replace(
        own,
        tone=str(form.values.get("tone", own.tone)).strip(),
        instructions=str(form.values.get("instructions", own.instructions)).strip(),
    )
    if "provider" not in form.values:
        return own
    rates = form.text("price").replace(", ", " ").replace(";", " ").split()
    if len(rates) == 1 and rates[0].count(",") == 1 and "." not in rates[0]:
        raise TablocError("Write the price as 0.5 for characters, or as 0.5, 2 for tokens.")
    options = (name for name in form.values if name.startswith("option_") and form.text(name))
    return replace(
        own,
        provider=form.text("provider"),
        model=form.text("model"),
        base_url=form.text("base_url"),
        options={name.removeprefix("option_"): form.text(name) for name in options},
        price=tuple(typed_amount(rate, "A price") or 0.0 for rate in rates),
    )


async def keep_key(app: App, locale: str, form: FormData) -> None:
    service = app.workspace.settings.provider_for(locale)
    if service and "key" in form.values:
        url = make_provider(service, need_model=False).base_url
        if key := form.text("key") or await app.keys.get(url):
            await app.keys.set(url, key, remember=form.flag("remember"))
