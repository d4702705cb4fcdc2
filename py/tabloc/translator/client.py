"""The provider client: checks that sending is allowed, makes one call, and explains failures."""

from collections.abc import Callable
from dataclasses import dataclass, field

from tabloc.errors import TablocError
from tabloc.providers.base import (
    Batch,
    DeviceProvider,
    Engine,
    Fault,
    HttpProvider,
    Provider,
    ProviderError,
    Reply,
)
from tabloc.providers.hosts import receiving_host, stays_on_device
from tabloc.providers.http import HttpRequest, HttpResponse
from tabloc.providers.registry import PROVIDERS
from tabloc.providers.urls import is_unencrypted
from tabloc.translator.transport import MAX_REPLY_BYTES, Transport, TransportError, Unreached

_MAYBE_RECEIVED = (Unreached.TIMEOUT, Unreached.DROPPED, Unreached.TOO_LARGE, Unreached.REDIRECT)
_FINAL = (Unreached.TOO_LARGE, Unreached.OFFLINE, Unreached.REDIRECT, Unreached.NEEDS_RELAY)
_MOST_MODEL_PAGES = 20
_SHORTEST_SECRET = 6
# A shorter one, such as "secret" for a local server, could be a word of a right translation.
_SHORTEST_REAL_KEY = 12


class ConfidentialError(TablocError):
    """The project allows no text to leave the device, and this provider is elsewhere."""


class ExposedKeyError(TablocError):
    def __init__(self, url: str, remedy: str = "allow it in the provider's settings") -> None:
        super().__init__(
            f"The key would go to {url} unencrypted, so nothing was sent. Use https://, or if you"
            f" trust the network, {remedy}."
        )


class MissingKeyError(TablocError):
    pass


class UnreachedError(ProviderError):
    def __init__(self, reason: Unreached, message: str) -> None:
        super().__init__(Fault.FATAL if reason in _FINAL else Fault.RETRY, message)
        self.reason = reason
        self.was_sent = reason in _MAYBE_RECEIVED


@dataclass(slots=True)
class ProviderClient:
    """Calls one provider. Every request to any provider goes through one of these."""

    provider: Provider
    transport: Transport | None = None
    engine: Engine | None = None
    key: str = field(default="", repr=False)
    is_local_only: Callable[[], bool] = bool
    """Asked before each call, so that the switch also holds for work that is under way."""
    may_expose_key: bool = False
    """The user has agreed that the key goes to this address over plain HTTP."""

    @property
    def host(self) -> str:
        return receiving_host(self.provider, self.key)

    def check(self) -> None:
        """Raise if nothing may be sent."""
        label = self.provider.label
        if self.is_local_only() and not stays_on_device(self.provider):
            raise ConfidentialError(
                f'This project is set to "Nothing leaves this device", and {label} is at'
                f" {self.host}. Choose an on-device provider or one on localhost."
            )
        if self.key and not self.may_expose_key and is_unencrypted(self.provider.base_url):
            raise ExposedKeyError(self.provider.base_url)
        if self.provider.needs_key and not self.key:
            info = PROVIDERS.get(self.provider.settings.provider)
            variable = info and info.key_variable
            where = f" ({variable} on the command line)" if variable else ""
            raise MissingKeyError(f"{label} needs an API key{where}.")

    async def call(self, batch: Batch) -> Reply:
        self.check()
        provider = self.provider
        try:
            if isinstance(provider, HttpProvider):
                if inquiry := provider.inquiry(batch, self.key):
                    provider.learn(await self._send(provider, inquiry))
                response = await self._send(provider, provider.request(batch, self.key))
                return self._without_leaks(batch, provider.reply(batch, response))
            if isinstance(provider, DeviceProvider) and self.engine:
                return await provider.translate(batch, self.engine)
        except ProviderError as error:
            error.args = (self._without_key(str(error)),)
            raise
        raise ProviderError(
            Fault.FATAL,
            f"{provider.label} works only in the browser tab, which `tabloc serve` opens. To"
            " translate here with no key, run a local server and choose ollama or llamacpp.",
        )

    async def weights(self, batch: Batch) -> str:
        """The on-device models that would translate this, with their revisions; else ""."""
        if isinstance(self.provider, DeviceProvider) and self.engine:
            return await self.provider.weights(batch, self.engine)
        return ""

    async def models(self) -> list[str]:
        self.check()
        provider = self.provider
        names: list[str] = []
        after = ""
        for _ in range(_MOST_MODEL_PAGES):
            if not isinstance(provider, HttpProvider):
                break
            if not (request := provider.models_request(self.key, after)):
                break
            try:
                page, after = provider.models(await self._send(provider, request))
            except ProviderError as error:
                raise ProviderError(error.fault, self._without_key(str(error))) from None
            names += map(self._without_key, page) if self._has_real_key else page
            if not after:
                break
        return names

    async def _send(self, provider: HttpProvider, request: HttpRequest) -> HttpResponse:
        try:
            if self.transport is None:
                raise TransportError(Unreached.OFFLINE)
            return await self.transport.send(request, provider.limits.timeout)
        except TransportError as error:
            raise UnreachedError(error.reason, self._explain(provider, error.reason)) from None

    @property
    def _has_real_key(self) -> bool:
        return len(self.key) >= _SHORTEST_REAL_KEY

    def _without_leaks(self, batch: Batch, reply: Reply) -> Reply:
        """An answer that quotes the key counts as missing, so that it is never saved."""
        if not self._has_real_key:
            return reply
        key = self.key.lower()
        texts = {
            index: text
            for index, text in reply.texts.items()
            if key not in text.lower() or key in batch.items[index].text.lower()
        }
        return reply._replace(texts=texts)

    def _without_key(self, message: str) -> str:
        # A shorter one is a stand-in for a local server, and would blank out ordinary words.
        return message.replace(self.key, "[key]") if len(self.key) >= _SHORTEST_SECRET else message

    def _explain(self, provider: HttpProvider, reason: Unreached) -> str:
        host, label = self.host, provider.label
        return {
            Unreached.OFFLINE: f"You are offline, so {host} cannot be reached. Saved"
            " translations still work; run again when you are back online.",
            Unreached.NO_CONNECTION: f"Could not connect to {host}. Check the base URL, your"
            " connection, and that the server is running.",
            Unreached.DROPPED: f"The connection to {host} broke before the answer was complete.",
            Unreached.TOO_LARGE: f"{host} sent a reply of more than {MAX_REPLY_BYTES >> 20} MB,"
            " which was cut off. Check the base URL and the server.",
            Unreached.CORS: f"{host} is up, but refuses calls from this page (CORS)."
            f" {provider.cors_advice()}",
            Unreached.TIMEOUT: f"{host} gave no answer in {provider.limits.timeout:g} seconds.",
            Unreached.REDIRECT: f"{host} answered with a redirect. It was not followed, because"
            " that could take your text and key elsewhere. Use the final address as the base URL.",
            Unreached.NEEDS_RELAY: f"{label} refuses calls from browsers, so it needs the relay"
            " in `tabloc serve`, which this host lacks. Open the app with that command instead.",
        }[reason]
