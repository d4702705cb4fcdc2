"""The list in which other projects are linked to this one."""

import json
from collections.abc import Collection

import htpy as h

from tabloc.ui.components import checkbox
from tabloc.ui.core.app import App


async def lender_boxes(app: App, used: Collection[str], action: str) -> h.Node:
    entries, own = await app.host.projects.entries(), app.workspace.id
    others = [e for e in entries if e.id != own and not e.summary.get("conversation")]
    boxes = [
        checkbox(
            "used",
            h.bdi[entry.title],
            checked=entry.id in used,
            id=f"lender-{entry.id}",
            data_change=action,
            data_args=json.dumps({"project": entry.id}),
        )
        for entry in sorted(others, key=lambda entry: (entry.title.casefold(), entry.id))
    ]
    return boxes or h.p(".hint")["This browser holds no other project."]
