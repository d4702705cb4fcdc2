"""The base class of HTTP providers: API keys, JSON, and errors that never quote a key."""

import json
import re
from abc import abstractmethod
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote

from tabloc.providers.base import (
    Batch,
    Fault,
    HttpProvider,
    ProviderError,
    ProviderSettings,
    Reply,
    Usage,
)
from tabloc.providers.failures import (
    BAD_KEY,
    UNREADABLE,
    FailureCause,
    cause_of_status,
    retry_after,
    with_wait,
)
from tabloc.providers.http import HttpRequest, HttpResponse
from tabloc.providers.registry import PROVIDERS
from tabloc.providers.urls import relayed_host

_LONGEST_QUOTE = 300
# A key that the server has masked in part, or any long run of letters mixed with digits.
_LIKE_A_KEY = re.compile(r"\S*\*{3,}\S*|\b(?=\w*\d)\w{24,}", re.ASCII)


def dig(value: object, *path: str | int) -> Any:
    """What lies at a path in JSON of unknown shape, or None."""
    for step in path:
        if isinstance(value, dict):
            value = value.get(step)
        elif isinstance(value, list) and isinstance(step, int) and step < len(value):
            value = value[step]
        else:
            return None
    return value


def dig_text(value: object, *path: str | int) -> str:
    found = dig(value, *path)
    return found if isinstance(found, str) else ""


def dig_list(value: object, *path: str | int) -> list[Any]:
    found = dig(value, *path)
    return found if isinstance(found, list) else []


def dig_count(value: object, *path: str | int) -> int:
    found = dig(value, *path)
    return found if type(found) is int and 0 <= found < 10**12 else 0


def is_well_formed(text: str) -> bool:
    """False for half of a surrogate pair, which JSON can spell but no file can hold."""
    return not re.search("[\ud800-\udfff]", text)


class HttpService(HttpProvider):
    """A subclass gives `request` and `read`, and `cause_of` for failures particular to it."""

    def __init__(self, settings: ProviderSettings) -> None:
        super().__init__(settings)
        info = PROVIDERS[settings.provider]
        self.id = info.id
        self.label = info.label
        self.base_url = settings.base_url
        self.needs_key = info.needs_key
        # Kept only to be struck out of whatever the server says.
        self._keys: set[str] = set()

    @abstractmethod
    def read(self, batch: Batch, data: object, response: HttpResponse) -> Reply:
        """Read the JSON of a successful response."""

    def forwards_to(self) -> str:
        return relayed_host(self.base_url)

    def cause_of(self, status: int, data: object, message: str) -> FailureCause:
        return cause_of_status(status, message)

    def retry_delay(self, response: HttpResponse, data: object) -> float | None:
        return retry_after(response.headers)

    def reply(self, batch: Batch, response: HttpResponse) -> Reply:
        return self.read(batch, self.json_of(response), response)

    def json_of(self, response: HttpResponse) -> object:
        """The body of a successful response. Any other raises."""
        try:
            data = json.loads(response.body)
        except (ValueError, RecursionError):
            data = None
        if not 200 <= response.status < 300 or dig(data, "error"):
            raise self.failure(response, data)
        if not isinstance(data, dict | list):
            raise self.error(UNREADABLE)
        return data

    def failure(self, response: HttpResponse, data: object) -> ProviderError:
        status = response.status
        if 200 <= status < 300:
            # Gateways that have already sent their 200 put the real status in the body.
            status = dig_count(data, "error", "code") or 502
        message = (
            dig_text(data, "error", "message")
            or dig_text(data, "error")
            or dig_text(data, "message")
            or dig_text(data, "Message")
            or dig_text(data, "detail")
        )
        cause = self.cause_of(status, data, message)
        # A complaint about a key is the likeliest place for a piece of it.
        said = (
            f"HTTP {status}"
            if cause.what == BAD_KEY.what or not message
            else f"HTTP {status}: {message}"
        )
        wait = self.retry_delay(response, data)
        error = self.error(with_wait(cause, wait), said)
        error.retry_after = wait
        return error

    def error(
        self, cause: FailureCause, said: str = "", usage: Usage | None = None
    ) -> ProviderError:
        detail = f" ({self._without_keys(said)})" if said else ""
        message = f"{self.label} {cause.what}{detail}. {cause.advice}".strip()
        return ProviderError(cause.fault, message, usage=usage)

    def _without_keys(self, said: str) -> str:
        for key in sorted(self._keys, key=len, reverse=True):
            for spelling in (key, quote(key, safe=""), json.dumps(key)[1:-1]):
                # A dummy key such as "x" must not eat the letters of every word.
                edge = r"\b" if len(key) < 4 and key.isalnum() else ""
                said = re.sub(edge + re.escape(spelling) + edge, "[key]", said, flags=re.I)
        words = [word for word in said[: _LONGEST_QUOTE * 2].split() if word.isprintable()]
        return _LIKE_A_KEY.sub("[key]", " ".join(words))[:_LONGEST_QUOTE].rstrip(".")

    def checked_key(self, key: str) -> str:
        """The key without the white space that pasting adds; "" if none is given or needed."""
        key = key.strip()
        if not key and self.needs_key:
            raise ProviderError(Fault.FATAL, f"{self.label} needs an API key. Enter one.")
        if not re.fullmatch(r"[ -~]*", key):
            raise ProviderError(
                Fault.FATAL,
                f"The key for {self.label} has a line break or another character that cannot be "
                "sent. Copy it again from where it was issued.",
            )
        if key:
            self._keys.add(key)
        return key

    def headers(self, key: str) -> dict[str, str]:
        key = self.checked_key(key)
        return {"Authorization": f"Bearer {key}"} if key else {}

    def post(self, path: str, key: str, body: Mapping[str, object] | list[Any]) -> HttpRequest:
        headers = {"Content-Type": "application/json", **self.headers(key)}
        text = json.dumps(body, ensure_ascii=False, separators=(",", ":"))
        return HttpRequest(
            "POST", self.endpoint(key) + path, headers, text.encode(errors="replace")
        )

    def get(self, path: str, key: str) -> HttpRequest:
        return HttpRequest("GET", self.endpoint(key) + path, self.headers(key))

    def cors_advice(self) -> str:
        return (
            "Some services do that when a key is wrong, so check the key. If the server is your "
            "own, allow this page's origin in its CORS settings. The command line needs no CORS."
        )
