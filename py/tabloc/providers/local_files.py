"""The files that a model needs, and asking a hub how large they are."""

import json
import re
from collections.abc import Collection
from contextlib import suppress
from typing import NamedTuple

from tabloc.errors import TablocError
from tabloc.providers.http import HttpRequest, HttpResponse
from tabloc.providers.urls import host_of

DEFAULT_HUB = "https://huggingface.co"

_SETTINGS = ("config.json", "tokenizer.json", "tokenizer_config.json")
_OPTIONAL = "generation_config.json"
_NETWORKS = ("encoder_model", "decoder_model_merged")
# The hub answers 401 for a name that does not exist, so as not to reveal private ones.
_ABSENT = (401, 403, 404)


class NoModelError(TablocError):
    """Asking again would not help."""


class RemoteFile(NamedTuple):
    name: str
    url: str
    size: int


def needed_files(model: str, paths: Collection[str]) -> dict[str, str]:
    """The path of each file to keep, by the name to keep it under. Quantized weights come first."""
    choices = {name: [name] for name in _SETTINGS}
    for name in _NETWORKS:
        choices[f"onnx/{name}.onnx"] = [
            f"{folder}{name}{kind}.onnx" for kind in ("_quantized", "") for folder in ("onnx/", "")
        ]
    found = {_OPTIONAL: _OPTIONAL} if _OPTIONAL in paths else {}
    for name, candidates in choices.items():
        found[name] = next((path for path in candidates if path in paths), "")
        if not found[name]:
            raise NoModelError(f"{model} is not an ONNX translation model: it has no {name}.")
        if f"{found[name]}_data" in paths:
            raise NoModelError(f"{model} is too large for a browser tab.")
    return found


def revision_request(hub: str, model: str) -> HttpRequest:
    return HttpRequest("GET", f"{hub}/api/models/{model}/revision/main")


def named_revision(response: HttpResponse) -> str:
    """The commit that `main` is at, or "" from a mirror that does not say."""
    with suppress(ValueError, KeyError, TypeError):
        if re.fullmatch("[0-9a-f]{40}", commit := json.loads(response.body)["sha"]):
            return str(commit)
    return ""


def listing_request(hub: str, model: str, revision: str) -> HttpRequest:
    # The model's own record gives sizes only on request, and mirrors ignore that.
    return HttpRequest("GET", f"{hub}/api/models/{model}/tree/{revision}?recursive=true")


def listed_files(hub: str, model: str, revision: str, response: HttpResponse) -> list[RemoteFile]:
    if response.status in _ABSENT:
        raise NoModelError(f"{host_of(hub)} has no public model called {model}.")
    if response.status != 200:
        raise TablocError(f"{host_of(hub)} answered with error {response.status}. Try again later.")
    try:
        sizes = {entry["path"]: entry["size"] for entry in json.loads(response.body)}
        folder = f"{hub}/{model}/resolve/{revision}"
        files = needed_files(model, sizes).items()
        return [RemoteFile(name, f"{folder}/{path}", int(sizes[path])) for name, path in files]
    except (ValueError, KeyError, TypeError):
        raise TablocError(f"{host_of(hub)} did not answer like a model hub.") from None
