"""Memories and glossaries that were added like files to translate, until a person says what for."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import htpy as h

from tabloc.ui.components import button, notice
from tabloc.ui.core.app import App
from tabloc.ui.core.handlers import FormData, action, region

if TYPE_CHECKING:
    from tabloc.project.importing.adding import Incoming
    from tabloc.project.importing.references import ReferenceKind


@dataclass(slots=True)
class WaitingReferences:
    by_path: dict[str, tuple["ReferenceKind", "Incoming"]] = field(default_factory=dict)


def references_of(app: App) -> dict[str, tuple["ReferenceKind", "Incoming"]]:
    return (app.workspace if app.route.project else app).state(WaitingReferences).by_path


@region
async def view(app: App) -> h.Node:
    return [
        notice(
            [h.strong[h.bdi[path]], f" is a {kind}. Import it to use it in your translations."],
            button("Import", "adding.import_reference", {"path": path}, kind="small"),
            button(
                "Translate it instead", "adding.translate_reference", {"path": path}, kind="link"
            ),
            tone="warning",
            dismiss="references.dismiss",
            args={"path": path},
        )
        for path, (kind, _) in references_of(app).items()
    ]


@action
async def dismiss(app: App, form: FormData) -> None:
    references_of(app).pop(form["path"], None)
