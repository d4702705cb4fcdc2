"""The Reader's entry on the home screen. It imports the rest only on use."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

import htpy as h

from tabloc.errors import FormatError
from tabloc.reader.export_signs import MOST_EXPORT_BYTES, is_export
from tabloc.ui.components import button, icon
from tabloc.ui.components.upload import upload_button
from tabloc.ui.core.app import App
from tabloc.ui.core.handlers import region

if TYPE_CHECKING:
    from tabloc.project.importing.adding import Incoming

FILE_TYPES = ".json,.jsonl,.ndjson,.md,.markdown,.txt,.zip"
_SNIFFED_BYTES = 65_536
_has_role = re.compile(
    rb'"role"\s*:\s*"(?:system|developer|user|assistant)"|"chat_messages"\s*:\s*\['
).search


def chooser(label: str) -> h.Element:
    return upload_button(label, "reader_opening.upload", FILE_TYPES, MOST_EXPORT_BYTES)


@region
async def invitation(app: App) -> h.Node:
    return h.section(".reader-invitation", aria_labelledby="reader-title")[
        h.div(".drop-mark")[icon("book")],
        h.div[
            h.h2(id="reader-title")["Read a conversation in your language"],
            h.p["A model's answers and reasoning, as you unfold them."],
        ],
        h.div(".reader-ways")[
            button("Paste text", "reader_opening.show"),
            chooser("Open a conversation"),
        ],
    ]


async def open_if_conversations(app: App, incoming: Sequence["Incoming"]) -> bool:
    """Opens dropped files as conversations, if they can be nothing else."""
    exports = [(file.path, file.data) for file in incoming if is_export(file.path, file.data)]
    if exports and (app.is_reading or not app.route.project):
        from tabloc.ui.features.reader.opening import open_exports

        await open_exports(app, exports)  # Their other files are about the account.
        return True
    if not incoming or not (app.is_reading or (not app.route.project and _are_chats(incoming))):
        return False
    from tabloc.reader.reading import read_file
    from tabloc.ui.features.reader.opening import open_conversation

    try:
        conversations = [read_file(file.path, file.data) for file in incoming]
    except FormatError:
        if app.is_reading or not all(file.path.lower().endswith(".json") for file in incoming):
            raise
        return False  # An app's strings can have a key called "role".
    for conversation in conversations:
        await open_conversation(app, conversation)
    return True


def _are_chats(incoming: Sequence["Incoming"]) -> bool:
    return all(
        file.path.lower().endswith((".json", ".jsonl", ".ndjson"))
        and _has_role(file.data[:_SNIFFED_BYTES].replace(b"\0", b""))
        for file in incoming
    )
