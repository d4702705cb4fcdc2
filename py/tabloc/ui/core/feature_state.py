"""Holds each feature's state, for a tab or for a project."""

from typing import Any, TypeVar

_T = TypeVar("_T")


class FeatureState:
    def __init__(self) -> None:
        self._states: dict[type, Any] = {}

    def state(self, kind: type[_T]) -> _T:
        """A feature's own state, made on first use."""
        if kind not in self._states:
            self._states[kind] = kind()
        state: _T = self._states[kind]
        return state
