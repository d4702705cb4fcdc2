"""The conversations in a ChatGPT or Claude data export. Only the chosen one is read in full."""

import io
import json
import re
import zipfile
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any, NamedTuple

from tabloc.errors import FormatError, errors_named
from tabloc.formats.text import TextFile, whole_characters
from tabloc.pace import breathe
from tabloc.reader.account_messages import is_exported
from tabloc.reader.chat_json import title_in
from tabloc.reader.export_signs import ZIP_DAMAGE, check_export_size, is_listing

_BETWEEN = re.compile(r"[\s,\[\]]*")


class ExportedChat(NamedTuple):
    title: str
    changed: str
    """In ISO 8601, or empty."""
    text: str
    """Its JSON."""


async def chats_in(name: str, data: bytes) -> list[ExportedChat]:
    """Those that are not empty."""
    check_export_size(name, len(data))
    chats = []
    with errors_named(name):
        for listing in _unpacked(data) if name.lower().endswith(".zip") else [data]:
            for value, text in _elements(TextFile(listing).text):
                if is_exported(value) and (value.get("mapping") or value.get("chat_messages")):
                    title = (
                        whole_characters(title_in(value) or _opening(value)).strip() or "Untitled"
                    )
                    chats.append(ExportedChat(title, _changed(value), text))
                await breathe()
        if not chats:
            raise FormatError("there is no conversation in this export")
    return chats


def _unpacked(data: bytes) -> Iterator[bytes]:
    """A large export has several listings."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        members = [one for one in archive.infolist() if is_listing(one.filename)]
        check_export_size("conversations.json", sum(one.file_size for one in members))
        yield from map(archive.read, members)
    except ZIP_DAMAGE:
        raise FormatError("this zip is damaged or encrypted") from None


def _elements(text: str) -> Iterator[tuple[Any, str]]:
    """One at a time, since the whole list as objects would not fit in a tab."""
    decoder, end = json.JSONDecoder(strict=False), 0
    while (gap := _BETWEEN.match(text, end)) and (start := gap.end()) < len(text):
        try:
            value, end = decoder.raw_decode(text, start)
        except (RecursionError, ValueError):
            cause = "this is not valid JSON. Its download may have been cut off"
            raise FormatError(cause, text.count("\n", 0, start) + 1) from None
        yield value, text[start:end]


def _opening(chat: dict[str, Any]) -> str:
    """Claude leaves some without a name."""
    first = (chat.get("chat_messages") or [None])[0]
    return str(first.get("text") or "")[:80] if isinstance(first, dict) else ""


def _changed(chat: dict[str, Any]) -> str:
    when = chat.get("update_time") or chat.get("create_time") or chat.get("updated_at")
    if isinstance(when, int | float) and 0 < when < 1e10:
        return datetime.fromtimestamp(when, UTC).isoformat()
    return whole_characters(when) if isinstance(when, str) else ""
