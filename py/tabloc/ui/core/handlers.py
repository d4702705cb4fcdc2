"""The `@region`, `@action` and `@query` handlers that the page calls, and their form data."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, TypeVar

from tabloc.errors import TablocError, safe_message
from tabloc.ui.core import registry
from tabloc.ui.core.unforeseen import report_unforeseen

Handler = Callable[..., Awaitable[Any]]
_H = TypeVar("_H", bound=Handler)


class HandlerKind(Enum):
    REGION = auto()
    ACTION = auto()
    QUERY = auto()


_kinds: dict[object, HandlerKind] = {}


def _marker(kind: HandlerKind) -> Callable[[_H], _H]:
    def mark(function: _H) -> _H:
        _kinds[function] = kind
        return function

    return mark


region = _marker(HandlerKind.REGION)
action = _marker(HandlerKind.ACTION)
query = _marker(HandlerKind.QUERY)


def find(name: str, *kinds: HandlerKind) -> tuple[HandlerKind, Handler]:
    feature, _, member = name.partition(".")
    if feature in registry.FEATURES:
        function = getattr(registry.module_of(feature), member, None)
        if callable(function) and _kinds.get(function) in kinds:
            return _kinds[function], function
    raise TablocError(f"There is nothing called {name!r}.")


@dataclass(frozen=True, slots=True, repr=False)
class FormData:
    """A control's own arguments, over the fields of the form that it is in."""

    values: Mapping[str, Any]
    blobs: Sequence[bytes] = ()

    def __getitem__(self, name: str) -> Any:
        return self.values[name]

    def text(self, name: str) -> str:
        return str(self.values.get(name) or "").strip()

    def flag(self, name: str) -> bool:
        return bool(self.values.get(name))

    def number(self, name: str) -> int | None:
        text = str(self.values.get(name, "")).strip()
        return int(text) if text.isdecimal() else None


def explain(error: BaseException) -> str:
    """The message to show. An unforeseen error is also reported."""
    if not isinstance(error, TablocError):
        report_unforeseen(error)
    return safe_message(error)
