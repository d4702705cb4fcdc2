"""Telling a hand-off from other files, without loading what reads one."""

import re

UNIT_ID = re.compile(
    r"([A-Za-z0-9-]+)\.([0-9a-f]{12})\.([0-9a-f]{8})\.([nrts])([0-9a-f]{8})\.([0-9]{1,5})"
)
_UNIT_START = re.compile(
    rb"""(?:trans-)?unit\s[^<>]{0,2000}?\bid\s*=\s*["']""" + UNIT_ID.pattern.encode()
)
_XLIFF_ROOT = re.compile(rb"<(?:\w+:)?xliff\b")
_HEAD_BYTES = 4096


def looks_handed_off(data: bytes) -> bool:
    """Without its zero bytes, UTF-16 spells the markup as UTF-8 does."""
    if not _XLIFF_ROOT.search(data[:_HEAD_BYTES].replace(b"\0", b"")):
        return False
    return _UNIT_START.search(data.replace(b"\0", b"")) is not None
