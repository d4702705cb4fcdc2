"""Detects a hand-off file, without importing the XLIFF reader."""

import re

UNIT_ID = re.compile(
    r"([A-Za-z0-9-]+)\.([0-9a-f]{12})\.([0-9a-f]{8})\.([nrts])([0-9a-f]{8})\.([0-9]{1,5})"
)
_UNIT_START = re.compile(
    rb"""(?:trans-)?unit\s[^<>]{0,2000}?\bid\s*=\s*["']""" + UNIT_ID.pattern.encode()
)
# Part of every such id. It begins with a literal, so a large file is searched for it quickly.
_ID_PART = re.compile(rb"\.[0-9a-f]{12}\.")
_XLIFF_ROOT = re.compile(rb"<(?:\w+:)?xliff\b")
_HEAD_BYTES = 4096


def looks_handed_off(data: bytes) -> bool:
    """Without its zero bytes, UTF-16 spells the markup as UTF-8 does."""
    if not _XLIFF_ROOT.search(data[:_HEAD_BYTES].replace(b"\0", b"")):
        return False
    markup = data.replace(b"\0", b"")
    return bool(_ID_PART.search(markup) and _UNIT_START.search(markup))
