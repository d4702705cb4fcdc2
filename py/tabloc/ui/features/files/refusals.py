"""The files that could not be read, on the first screen or in a project."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import htpy as h

from tabloc.errors import FormatError, UnreadableKindError, UnsureEncodingError
from tabloc.ui.components import button, listed, notice
from tabloc.ui.core.app import App
from tabloc.ui.core.handlers import FormData, action, region
from tabloc.ui.core.words import counted

if TYPE_CHECKING:
    from tabloc.project.importing.adding import Incoming


@dataclass(slots=True)
class RefusedFile:
    error: FormatError
    file: "Incoming | None"
    """Kept if another format, or other settings, might read it."""


@dataclass(slots=True)
class Refusals:
    by_path: dict[str, RefusedFile] = field(default_factory=dict)


def refusals_of(app: App) -> dict[str, RefusedFile]:
    return (app.workspace if app.route.project else app).state(Refusals).by_path


def _offer(path: str, refusal: RefusedFile) -> h.Node:
    if not refusal.file or isinstance(refusal.error, UnreadableKindError):
        return None
    is_unsure = isinstance(refusal.error, UnsureEncodingError)
    label = "Choose its encoding…" if is_unsure else "Read it as…"
    return button(label, "adding.ask_how", {"path": path}, kind="link")


@region
async def view(app: App) -> h.Node:
    refused = list(refusals_of(app).items())
    if not refused:
        return None
    items: list[h.Node] = [
        [str(refusal.error), " ", _offer(path, refusal)] for path, refusal in refused
    ]
    title = h.strong[f"{counted(len(refused), 'file')} could not be read"]
    return notice([title, listed(items)], tone="danger", dismiss="refusals.dismiss")


@action
async def dismiss(app: App, form: FormData) -> None:
    refusals_of(app).clear()
