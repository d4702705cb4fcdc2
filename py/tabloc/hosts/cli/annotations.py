"""Annotations, as GitHub Actions reads them from a step's output."""

import os
from collections.abc import Mapping
from pathlib import Path

_IN_MESSAGE = {"%": "%25", "\r": "%0D", "\n": "%0A"}
_IN_PROPERTY = {**_IN_MESSAGE, ":": "%3A", ",": "%2C"}


def annotation(
    severity: str, message: str, path: str = "", line: int | None = None, title: str = ""
) -> str:
    properties = {"file": _in_workspace(path), "line": line, "title": title}
    listed = ",".join(
        f"{key}={_escaped(str(value), _IN_PROPERTY)}" for key, value in properties.items() if value
    )
    return f"::{severity} {listed}::{_escaped(message, _IN_MESSAGE)}"


def _escaped(text: str, escapes: Mapping[str, str]) -> str:
    return "".join(escapes.get(character, character) for character in text)


def where_paths_start() -> tuple[Path, str | None]:
    """All that a path in a report or an annotation takes from the surroundings."""
    return Path.cwd(), os.environ.get("GITHUB_WORKSPACE")


def _in_workspace(path: str) -> str:
    """GitHub finds a file from the top of the checkout, wherever the step runs."""
    top = os.environ.get("GITHUB_WORKSPACE")
    return Path(os.path.relpath(path, top)).as_posix() if top and path else path
