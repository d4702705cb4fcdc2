"""What the server and the protocols pass between them."""

import json
from abc import ABC, abstractmethod
from collections.abc import Mapping, Set
from dataclasses import dataclass, field
from typing import Any, NamedTuple


@dataclass
class Call:
    """One request for translations."""

    provider: str
    path: str
    query: dict[str, str]
    headers: dict[str, str]
    """Names in lower case."""
    body: Any
    model: str = ""
    source: str = ""
    target: str = ""
    system: str = ""
    items: list[dict[str, Any]] = field(default_factory=list)
    """Each has "id" and "text", with codes as `<1/>`, and whatever else an LLM was told."""
    hints: dict[str, Any] = field(default_factory=dict)
    """What an LLM was told once for all the items."""
    outcome: str = ""
    """"ok", or the name of the failure or mischief that was played; "" until then."""
    input_tokens: int = 0
    output_tokens: int = 0
    characters: int = 0

    @property
    def is_review(self) -> bool:
        return '"errors":[' in self.system

    @property
    def texts(self) -> list[str]:
        return [item["text"] for item in self.items]


class Answer(NamedTuple):
    status: int
    body: Any
    """JSON, or bytes to send as they are."""
    headers: Mapping[str, str] = {}


Entries = list[tuple[int, str]]
"""Translations, each with the id of its item."""


class ShapeError(Exception):
    """The request breaks the documented protocol."""


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise ShapeError(complaint)


def require_fields(value: Any, required: Set[str], optional: Set[str] = frozenset()) -> None:
    require(isinstance(value, dict), "expected an object")
    require(required <= value.keys(), f"missing {sorted(required - value.keys())}")
    unknown = value.keys() - required - optional
    require(not unknown, f"unknown {sorted(unknown)}")


def compact(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


class Dialect(ABC):
    """One provider's side of the conversation."""

    prefix = ""
    """The path of its usual base URL."""
    path: str
    """A pattern for the path of a translation call, below the base URL."""
    models_path = ""
    always_needs_key = True
    has_ids = False
    allowed_headers = ""
    """What a preflight may ask for; "" allows whatever is asked."""
    exposed_headers = ""

    @abstractmethod
    def key(self, call: Call) -> str: ...

    @abstractmethod
    def read(self, call: Call) -> None:
        """Check the request's shape, and fill in what it asks for."""

    @abstractmethod
    def answer(self, call: Call, entries: Entries, cut_off: bool) -> Answer: ...

    def models(self, call: Call, names: list[str]) -> Answer:
        return Answer(404, b"")

    def allows(self, origin: str, headers: Set[str]) -> bool:
        return True


def bearer(call: Call, scheme: str = "Bearer") -> str:
    given, _, key = call.headers.get("authorization", "").partition(" ")
    return key if given == scheme else ""
