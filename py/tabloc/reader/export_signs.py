"""Knows a data export by its looks. The first screen imports this, so it is kept light."""

import io
import re
import zipfile
import zlib

from tabloc.errors import FormatError

MOST_EXPORT_BYTES = 200 * 1024 * 1024
is_listing = re.compile(r"(?:.*/)?conversations(?:-\d+)?\.json").fullmatch
_starts_list = re.compile(rb"\W{0,200}?\[\s*\{").match
_has_chats = re.compile(rb'"(?:mapping"\s*:\s*\{|chat_messages"\s*:\s*\[)').search
_SNIFFED_BYTES = 65_536
ZIP_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, ValueError)


def may_be_export(path: str) -> bool:
    return path.lower().endswith(".zip") or bool(is_listing(path))


def check_export_size(name: str, size: int) -> None:
    if size > MOST_EXPORT_BYTES:
        advice = ". Unpack it, and open its conversations.json" * name.lower().endswith(".zip")
        cause = f"this is over the limit of {MOST_EXPORT_BYTES >> 20} MB for an export{advice}"
        raise FormatError(cause, path=name)


def is_export(name: str, data: bytes) -> bool:
    if not name.lower().endswith(".zip"):
        start = data[:_SNIFFED_BYTES].replace(b"\0", b"")
        return name.lower().endswith(".json") and bool(_starts_list(start) and _has_chats(start))
    try:
        return any(map(is_listing, zipfile.ZipFile(io.BytesIO(data)).namelist()))
    except ZIP_DAMAGE:
        return False
