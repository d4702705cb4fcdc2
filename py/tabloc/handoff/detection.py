"""Detects a hand-off file, without importing the readers of its formats."""

import re
import zlib
from contextlib import suppress
from io import BytesIO

UNIT_ID = re.compile(
    r"([A-Za-z0-9-]{1,40})\.([0-9a-f]{12})\.([0-9a-f]{8})\.([nrts])([0-9a-f]{8})\.([0-9]{1,5})"
    r"(?:\.((?:[nrts][0-9a-f]{6})+))?"
)
TABLE_HEADING = "Tabloc review table"
_UNIT_START = re.compile(
    rb"""(?:trans-)?unit\s[^<>]{0,2000}?\bid\s*=\s*["']""" + UNIT_ID.pattern.encode()
)
# Part of every such id. It begins with a literal, so a large file is searched for it quickly.
_ID_PART = re.compile(rb"\.[0-9a-f]{12}\.")
_ROW_ID = re.compile(rb"\.[0-9a-f]{12}\.[0-9a-f]{8}\.[nrts][0-9a-f]{8}\.[0-9a-z.]+/")
_XLIFF_ROOT = re.compile(rb"<(?:\w+:)?xliff\b")
_is_text_part = re.compile(r"word/document|xl/(?:sharedStrings|worksheets/[^/]*$)").match
_HEAD_BYTES = 4096
_PART_BYTES = 1 << 20
_MOST_PARTS = 20


def is_zipped(data: bytes) -> bool:
    return data.startswith(b"PK")


def looks_handed_off(data: bytes) -> bool:
    """Without its zero bytes, UTF-16 spells the markup as UTF-8 does."""
    if is_zipped(data):
        return _is_review_table(data)
    if not _XLIFF_ROOT.search(data[:_HEAD_BYTES].replace(b"\0", b"")):
        return False
    markup = data.replace(b"\0", b"")
    return bool(_ID_PART.search(markup) and _UNIT_START.search(markup))


def _is_review_table(data: bytes) -> bool:
    """By a row's id or, so that a table that has lost them is explained, by its properties."""
    from zipfile import BadZipFile, ZipFile  # The first screen does without it.

    damage = (BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OSError)
    with suppress(*damage), ZipFile(BytesIO(data)) as archive:
        names = [n for n in archive.namelist() if _is_text_part(n) or n == "docProps/core.xml"]
        for name in names[:_MOST_PARTS]:
            with archive.open(name) as part:
                text = re.sub(rb"<[^<>]*>", b"", part.read(_PART_BYTES))
            is_named = name.startswith("docProps") and TABLE_HEADING.encode() in text
            if is_named or _ROW_ID.search(text):
                return True
    return False
