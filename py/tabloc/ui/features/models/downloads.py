"""The on-device models of a project's languages: what is here, and downloading the rest."""

import asyncio
import json
from dataclasses import dataclass, field, replace

import htpy as h

from tabloc.errors import TablocError
from tabloc.model.locales import locale_name
from tabloc.project.configuring import configure
from tabloc.project.runs.planning import make_plan
from tabloc.project.runs.selection import Selection, chosen_provider
from tabloc.project.settings import ProjectSettings
from tabloc.providers.base import Provider, ProviderSettings
from tabloc.providers.device import SentenceProvider
from tabloc.providers.local import LocalModel
from tabloc.providers.local_files import DEFAULT_HUB, needed_files
from tabloc.providers.urls import canonical_url
from tabloc.ui.core.app import App
from tabloc.ui.core.device import Device
from tabloc.ui.core.handlers import FormData, action, query
from tabloc.ui.features.models import views
from tabloc.ui.features.models.offers import ModelOffer, ModelStatus, ask_hub, offers_here

_HUB = "model hub"


@dataclass(slots=True)
class ModelDownloads:
    """The dialog's state. It is the tab's, not a project's, since a download outlives it."""

    offers: list[ModelOffer] = field(default_factory=list)
    waiting: Selection | None = None
    """The run that led here."""
    has_saved: frozenset[str] = frozenset()
    """The languages in which that run has saved results or memory matches to fill in."""
    locales: list[str] = field(default_factory=list)
    """Those of that run whose provider the dialog is about; `others` are the rest."""
    others: list[str] = field(default_factory=list)
    agreed: Selection | None = None
    asking: bool = False
    downloads: dict[str, asyncio.Task[None]] = field(default_factory=dict)
    shares: dict[str, float] = field(default_factory=dict)

    def fillable(self) -> list[str]:
        lacking = {o.pair for o in self.offers if o.status is not ModelStatus.READY}
        ready = (
            o for o in self.offers if o.pair not in lacking or o.target_locale in self.has_saved
        )
        return list(dict.fromkeys([*(offer.target_locale for offer in ready), *self.others]))


async def ask_for_missing_models(
    app: App, groups: list[tuple[Provider, list[str]]], selection: Selection
) -> bool:
    """Whether the run lacks a model. If so, the dialog opens, and can start it."""
    state = app.state(ModelDownloads)
    agreed, state.agreed = state.agreed, None
    for provider, locales in groups if selection is not agreed else ():
        if isinstance(provider, SentenceProvider):
            state.locales = locales
            state.others = [code for _, codes in groups for code in codes if code not in locales]
            if await _ask_for(app, provider, selection):
                return True
    return False


async def _ask_for(app: App, provider: SentenceProvider, selection: Selection) -> bool:
    state = app.state(ModelDownloads)
    pairs = await _pairs(app, replace(selection, locales=state.locales))
    offers = await offers_here(provider, _device(app), pairs)
    missing = {o.pair for o in offers if o.status is not ModelStatus.READY}
    if not missing:
        return False
    locales = (await make_plan(app.workspace.project, selection)).locales
    if missing.isdisjoint(batch[:2] for one in locales for batch in one.batches):
        return False
    state.waiting = selection
    state.has_saved = frozenset(one.locale for one in locales if one.saved or one.recycled)
    await _open(app)
    return True


async def lacks_model(app: App, provider: Provider, settings: ProjectSettings) -> bool:
    """For the Reader, whose projects have one pair of languages."""
    if not isinstance(provider, SentenceProvider):
        return False
    pair = settings.source_locale, settings.locales[0]
    offers = await offers_here(provider, _device(app), [pair])
    return any(offer.status is not ModelStatus.READY for offer in offers)


async def offer_for_reading(app: App) -> None:
    state = app.state(ModelDownloads)
    state.waiting, state.has_saved = Selection(), frozenset()
    state.locales, state.others = [], []
    await _open(app)


@action
async def show(app: App, form: FormData) -> None:
    state = app.state(ModelDownloads)
    state.waiting, state.locales, state.others = None, [], []
    await _open(app)


async def _open(app: App) -> None:
    state, provider = app.state(ModelDownloads), _provider(app)
    pairs = await _pairs(app, replace(state.waiting or Selection(), locales=state.locales))
    state.offers = await offers_here(provider, _device(app), pairs)
    # Even a model's name tells the hub the languages, so a confidential project waits to be asked.
    asks = isinstance(provider, LocalModel) and not app.workspace.settings.local_only
    state.asking = asks
    hub, stored = await _hub(app), await _stored(app)
    app.show(views.frame(provider, hub, *_changing_parts(state), stored))
    if asks:
        await look_up(app, FormData({}))


@action
async def look_up(app: App, form: FormData) -> None:
    state = app.state(ModelDownloads)
    offers, state.asking = state.offers, True
    _refresh(app)
    try:
        if app.host.transport:
            await ask_hub(offers, await _hub(app), app.host.transport, _device(app))
    finally:
        if offers is state.offers:  # Else another model or hub was chosen meanwhile.
            state.asking = False
            _refresh(app)


@action
async def download(app: App, form: FormData) -> None:
    state = app.state(ModelDownloads)
    for offer in state.offers:
        is_wanted = offer.key in form["keys"] and offer.status is ModelStatus.OFFERED
        if is_wanted and offer.key not in state.downloads:
            state.shares[offer.key], offer.problem = 0.0, ""
            state.downloads[offer.key] = app.spawn(_download(app, _provider(app), offer))
    _refresh(app)


async def _download(app: App, provider: SentenceProvider, offer: ModelOffer) -> None:
    state, problem = app.state(ModelDownloads), ""

    def show_progress(share: float) -> None:
        state.shares[offer.key] = share
        _refresh(app)

    try:
        if offer.fetch:
            await offer.fetch(show_progress)
    except TablocError as error:
        problem = str(error)
    finally:
        for shown in (one for one in state.offers if one.key == offer.key):
            route = await offers_here(provider, _device(app), [shown.pair])
            now = next((one for one in route if one.key == offer.key), route[0])
            if now.status in (ModelStatus.READY, ModelStatus.NONE):
                shown.status = now.status
            shown.problem = problem or now.problem
        del state.downloads[offer.key], state.shares[offer.key]
        _refresh(app)
        app.patch(await _stored(app))


@action
async def cancel(app: App, form: FormData) -> None:
    if task := app.state(ModelDownloads).downloads.get(form.text("key")):
        task.cancel()


@action
async def remove(app: App, form: FormData) -> None:
    await _device(app).remove(form.text("model"))
    await _open(app)


@action
async def use(app: App, form: FormData) -> None:
    old = app.workspace.settings.provider or ProviderSettings("")
    name, model = form.text("provider"), form.text("model")
    settings = app.workspace.settings
    own = {
        locale: replace(settings.of(locale), provider=name, model=model)
        for locale in app.state(ModelDownloads).locales
        if settings.of(locale).provider or settings.of(locale).model
    }
    if own:
        await configure(app.workspace.project, locale_settings={**settings.locale_settings, **own})
    else:
        await configure(app.workspace.project, provider=replace(old, provider=name, model=model))
    await app.host.projects.set_preference(f"provider {name}", json.dumps({"model": model}))
    await _open(app)


@action
async def use_hub(app: App, form: FormData) -> None:
    """A setting of the device, so that no imported project can choose where models come from."""
    await app.host.projects.set_preference(_HUB, canonical_url(form.text("hub") or DEFAULT_HUB))
    await _open(app)


@query
async def folder_files(app: App, form: FormData) -> dict[str, str]:
    return needed_files(form.text("folder"), set(form["paths"]))


@action
async def start(app: App, form: FormData) -> None:
    from tabloc.ui.features.runs.plan import propose  # It imports this module.

    state = app.state(ModelDownloads)
    locales = state.fillable()
    if state.waiting is None or not locales:
        return
    if app.is_reading:
        await app.handle("reader_sending.resume", {})
        return
    state.agreed = replace(state.waiting, locales=locales)
    app.close_dialog()
    if left_out := sorted(
        {locale_name(o.target_locale) for o in state.offers if o.target_locale not in locales}
    ):
        app.toast(f"Left out, for want of a model: {', '.join(left_out)}.", "warning")
    await propose(app, state.agreed)


def _refresh(app: App) -> None:
    for part in _changing_parts(app.state(ModelDownloads)):
        app.patch(part)


def _changing_parts(state: ModelDownloads) -> tuple[h.Element, h.Element]:
    can_start = bool(state.waiting and state.fillable())
    return (
        views.offers(state.offers, state.shares, asking=state.asking),
        views.next_steps(state.offers, state.shares, can_start=can_start, asking=state.asking),
    )


async def _pairs(app: App, selection: Selection) -> list[tuple[str, str]]:
    project = app.workspace.project
    async with project.reading():
        settings = project.settings
        sources = dict.fromkeys(source.locale for source in project.files.sources())
    return [
        (source, target)
        for target in selection.locales or settings.locales
        for source in sources or [settings.source_locale]
        if source != target
    ]


async def _stored(app: App) -> h.Element:
    device = _device(app)
    return views.stored({name: await device.facts(name) for name in await device.names()})


async def _hub(app: App) -> str:
    return await app.host.projects.preference(_HUB) or DEFAULT_HUB


def _provider(app: App) -> SentenceProvider:
    locale = next(iter(app.state(ModelDownloads).locales), "")
    provider = chosen_provider(app.workspace.project, locale)
    if not isinstance(provider, SentenceProvider):
        raise TablocError(f"{provider.label} has no models to download.")
    return provider


def _device(app: App) -> Device:
    if app.host.device is None:
        raise TablocError("On-device models work only in the browser app.")
    return app.host.device
