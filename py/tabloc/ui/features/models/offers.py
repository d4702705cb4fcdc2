"""For each of a project's languages: whether its model is on this device, and how to get it."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import partial

from tabloc.errors import TablocError
from tabloc.model.locales import locale_name
from tabloc.providers.browser import api_code
from tabloc.providers.device import SentenceProvider
from tabloc.providers.local import FOLDER, LocalModel
from tabloc.providers.local_files import (
    NoModelError,
    RemoteFile,
    listed_files,
    listing_request,
    named_revision,
    revision_request,
)
from tabloc.providers.local_routes import RouteStep
from tabloc.providers.urls import host_of
from tabloc.translator.transport import Transport, TransportError, Unreached
from tabloc.ui.core.device import Device, OnProgress

_HUB_SECONDS = 20
_UNREACHED = {
    Unreached.OFFLINE: "You are offline. Go online once to get this model from {}.",
    Unreached.REDIRECT: "{} knows this model by another name. Give its present one, as owner/name.",
}


class ModelStatus(Enum):
    READY = auto()
    OFFERED = auto()
    UNKNOWN = auto()
    """It is not here, and the hub has not been asked or has not answered."""
    NONE = auto()


@dataclass(slots=True)
class ModelOffer:
    source_locale: str
    target_locale: str
    status: ModelStatus
    model: str = ""
    leg: str = ""
    """What this model does, where it is one of two for the pair."""
    size: int = 0
    problem: str = ""
    fetch: Callable[[OnProgress], Awaitable[None]] | None = field(default=None, repr=False)

    @property
    def pair(self) -> tuple[str, str]:
        return self.source_locale, self.target_locale

    @property
    def key(self) -> str:
        """The same for languages that share a download."""
        return self.model or f"{self.source_locale} {self.target_locale}"


async def offers_here(
    provider: SentenceProvider, device: Device, pairs: Iterable[tuple[str, str]]
) -> list[ModelOffer]:
    """Each pair's model, as far as this device knows. It makes no request."""
    found = await asyncio.gather(*(_offers(provider, device, *pair) for pair in pairs))
    return [offer for offers in found for offer in offers]


async def _offers(
    provider: SentenceProvider, device: Device, source: str, target: str
) -> list[ModelOffer]:
    """Two, where the pair goes through English."""
    offer = ModelOffer(source, target, ModelStatus.READY)
    try:
        provider.check_languages(source, target)
        if isinstance(provider, LocalModel):
            route = provider.route(source, target)
            return [await _stored(replace(offer), step, provider, device) for step in route]
        await _ask_browser(offer, provider, device)
    except TablocError as error:
        offer.status, offer.problem = ModelStatus.NONE, str(error)
    return [offer]


async def _stored(
    offer: ModelOffer, step: RouteStep, provider: LocalModel, device: Device
) -> ModelOffer:
    offer.model = step.model
    if step[1:] != (offer.source_locale, offer.target_locale):
        offer.leg = f"{locale_name(step.source_locale)} into {locale_name(step.target_locale)}"
    try:
        if facts := await device.facts(offer.model):
            provider.language_prompt(facts, step)
            offer.size = facts.size
        elif offer.model.startswith(FOLDER):
            raise NoModelError("This model is not in this browser. Choose its folder again.")
        else:
            offer.status = ModelStatus.UNKNOWN
    except TablocError as error:
        offer.status, offer.problem = ModelStatus.NONE, str(error)
    return offer


async def _ask_browser(offer: ModelOffer, provider: SentenceProvider, device: Device) -> None:
    codes = api_code(offer.source_locale), api_code(offer.target_locale)
    if not await device.has_translator():
        raise NoModelError("This browser has no translator. Chrome and Edge on a computer do.")
    availability = await device.availability(*codes)
    if availability == "unavailable":
        raise provider.unserved(offer.source_locale, offer.target_locale)
    if availability != "available":
        offer.status, offer.fetch = ModelStatus.OFFERED, partial(device.download_pair, *codes)


async def ask_hub(offers: list[ModelOffer], hub: str, transport: Transport, device: Device) -> None:
    """Settles the unknown offers. The hub is told the models' names, and nothing else."""

    async def settle(model: str) -> None:
        status, problem, revision = ModelStatus.OFFERED, "", ""
        files: list[RemoteFile] = []
        try:
            revision, files = await _listing(hub, model, transport)
        except TablocError as error:
            status = ModelStatus.NONE if isinstance(error, NoModelError) else ModelStatus.UNKNOWN
            problem = str(error)
        for offer in (one for one in unknown if one.model == model):
            offer.status, offer.problem = status, problem
            offer.size = sum(file.size for file in files)
            offer.fetch = partial(device.download, model, revision, files) if files else None

    unknown = [offer for offer in offers if offer.status is ModelStatus.UNKNOWN]
    await asyncio.gather(*map(settle, {offer.model for offer in unknown}))


async def _listing(hub: str, model: str, transport: Transport) -> tuple[str, list[RemoteFile]]:
    """The files of one revision, so that a download never mixes two."""
    try:
        revision = named_revision(await transport.send(revision_request(hub, model), _HUB_SECONDS))
        wanted = revision or "main"
        response = await transport.send(listing_request(hub, model, wanted), _HUB_SECONDS)
    except TransportError as error:
        message = _UNREACHED.get(error.reason, "Could not reach {} to look for this model.")
        raise TablocError(message.format(host_of(hub))) from None
    return revision, listed_files(hub, model, wanted, response)
