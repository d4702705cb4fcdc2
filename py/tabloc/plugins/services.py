"""Adapts a plug-in's `Service` to Tabloc's `Provider`."""

from dataclasses import replace
from functools import partial

from tabloc.plugins.faults import error_text
from tabloc.plugins.kinds import Service, ServiceJob
from tabloc.providers.base import Batch, Fault, Limits, ProviderError, ProviderSettings, Reply
from tabloc.providers.failures import UNREADABLE, FailureCause
from tabloc.providers.http import HttpRequest, HttpResponse
from tabloc.providers.machine import MachineTranslator, ServiceLanguage
from tabloc.providers.registry import ProviderInfo

_TOKENS_AT_ONCE = 2000


def as_provider(name: str, service: Service) -> ProviderInfo:
    return ProviderInfo(
        name,
        service.label,
        partial(_Provider, service),
        service.base_url,
        key_variable=service.key_variable,
        needs_key=bool(service.key_variable),
    )


class _Provider(MachineTranslator):
    def __init__(self, service: Service, settings: ProviderSettings) -> None:
        super().__init__(settings)
        self._service = service
        self.limits = Limits(max(1, service.batch_size), _TOKENS_AT_ONCE, concurrency=4)

    def recipe(self) -> dict[str, str]:
        return super().recipe() | ({"recipe": self._service.recipe} if self._service.recipe else {})

    def code(self, language: ServiceLanguage, *, target: bool) -> str:
        return language.code

    def check_languages(self, source_locale: str, target_locale: str) -> None:
        """Only the service knows which it has."""

    def request(self, batch: Batch, key: str) -> HttpRequest:
        job = ServiceJob(
            texts=self.marked(batch),
            source_locale=batch.source_locale,
            target_locale=batch.target_locale,
            key=self.checked_key(key),
        )
        try:
            path, body, headers = self._service.request(job)
            # Anything else could move the request to a host that the user did not choose.
            if not path.startswith("/"):
                raise ValueError("a path must start with a slash")
            request = self.post(path, key, body)
        except ProviderError:
            raise
        except Exception as error:
            raise self.error(FailureCause(Fault.FATAL, "failed", ""), error_text(error)) from None
        if headers is None:
            return request
        return replace(request, headers={"Content-Type": "application/json", **headers})

    def read(self, batch: Batch, data: object, response: HttpResponse) -> Reply:
        try:
            texts = list(self._service.read(data))
        except Exception as error:
            raise self.error(UNREADABLE, error_text(error)) from None
        return self.answers(batch, texts)
