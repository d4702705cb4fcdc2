"""For each of a project's languages: whether its model is on this device, and how to get it."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import partial

from tabloc.errors import TablocError
from tabloc.providers.browser import api_code
from tabloc.providers.device import SentenceProvider
from tabloc.providers.local import FOLDER, LocalModel
from tabloc.providers.local_files import (
    NoModelError,
    RemoteFile,
    listed_files,
    listing_request,
)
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
    size: int = 0
    problem: str = ""
    fetch: Callable[[OnProgress], Awaitable[None]] | None = field(default=None, repr=False)

    @property
    def key(self) -> str:
        """The same for languages that share a download."""
        return self.model or f"{self.source_locale} {self.target_locale}"


async def offers_here(
    provider: SentenceProvider, device: Device, pairs: Iterable[tuple[str, str]]
) -> list[ModelOffer]:
    """Each pair's model, as far as this device knows. It makes no request."""
    return await asyncio.gather(*(_offer(provider, device, *pair) for pair in pairs))


async def _offer(
    provider: SentenceProvider, device: Device, source: str, target: str
) -> ModelOffer:
    offer = ModelOffer(source, target, ModelStatus.READY)
    try:
        provider.check_languages(source, target)
        if isinstance(provider, LocalModel):
            await _look_in_store(offer, provider, device)
        else:
            await _ask_browser(offer, provider, device)
    except TablocError as error:
        offer.status, offer.problem = ModelStatus.NONE, str(error)
    return offer


async def _look_in_store(offer: ModelOffer, provider: LocalModel, device: Device) -> None:
    offer.model = provider.model_name(offer.source_locale, offer.target_locale)
    if facts := await device.facts(offer.model):
        provider.language_prompt(facts, offer.source_locale, offer.target_locale)
        offer.size = facts.size
    elif offer.model.startswith(FOLDER):
        raise NoModelError("This model is not in this browser. Choose its folder again.")
    else:
        offer.status = ModelStatus.UNKNOWN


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
        status, problem, files = ModelStatus.OFFERED, "", []
        try:
            files = await _listing(hub, model, transport)
        except TablocError as error:
            status = ModelStatus.NONE if isinstance(error, NoModelError) else ModelStatus.UNKNOWN
            problem = str(error)
        for offer in (one for one in unknown if one.model == model):
            offer.status, offer.problem = status, problem
            offer.size = sum(file.size for file in files)
            offer.fetch = partial(device.download, model, files) if files else None

    unknown = [offer for offer in offers if offer.status is ModelStatus.UNKNOWN]
    await asyncio.gather(*map(settle, {offer.model for offer in unknown}))


async def _listing(hub: str, model: str, transport: Transport) -> list[RemoteFile]:
    try:
        response = await transport.send(listing_request(hub, model), _HUB_SECONDS)
    except TransportError as error:
        message = _UNREACHED.get(error.reason, "Could not reach {} to look for this model.")
        raise TablocError(message.format(host_of(hub))) from None
    return listed_files(hub, model, response)
