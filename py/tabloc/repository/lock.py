"""`tabloc.lock`: a line for each text in a translation file. docs/repositories.md has the format.

Every line stands alone, so any mixture of two branches' lines is a valid lock.
"""

import json
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from tabloc.errors import FormatError
from tabloc.model.targets import Maker
from tabloc.repository.folder import LOCK, as_text
from tabloc.tracking.ledger import FALLBACK, Ledger, LedgerEntry, Place

VERSION = 1

_HEADER = [
    "# Written by Tabloc; commit it. file, locale, key, source, target, recipe, maker, flags",
    f"version {VERSION}",
]
_NONE = "-"
_MAKERS = {FALLBACK, *Maker}
_CONFLICT_MARK = re.compile(r"([<=>|])\1{6}( |$)")
_NEEDS_ESCAPES = re.compile(r'[\x00-\x1f"\\]|^[-#]')


def read_lock(data: bytes | None) -> Ledger:
    lock: Ledger = defaultdict(list)
    rows = [row.rstrip("\r") for row in as_text(data or b"", LOCK).split("\n")]
    for number, row in enumerate(rows, 1):
        if (version := re.fullmatch(r"version (\d{1,9})", row)) and int(version[1]) > VERSION:
            raise FormatError("a newer Tabloc wrote it; update Tabloc to use it", number, LOCK)
    for number, row in enumerate(rows, 1):
        # GitHub merges without `merge=union`. Both sides of its conflict are the same union.
        if row.strip() and not row.startswith("#") and row not in _HEADER:
            if _CONFLICT_MARK.match(row):
                continue
            try:
                place, line = _parsed(row)
            except ValueError:
                cause = "this line is damaged; restore the file from git, or delete the line"
                raise FormatError(cause, number, LOCK) from None
            lock[place].append(line)
    return dict(lock)


def _parsed(row: str) -> tuple[Place, LedgerEntry]:
    path, locale, key, source, target, recipe, maker, *rest = map(_unescaped, row.split("\t"))
    if maker.partition(":")[0] not in _MAKERS or len(rest) > 1 or not (path and source and target):
        raise ValueError(row)
    return (path, locale), LedgerEntry(
        key, source, target, recipe, maker, tuple("".join(rest).split())
    )


def lock_data(lock: Mapping[Place, Sequence[LedgerEntry]], existing: bytes | None = None) -> bytes:
    """Keeps the line ends that git gave the `existing` file."""
    rows = [
        "\t".join(map(_escaped, (*place, *line[:5], " ".join(line.flags))[: 7 + bool(line.flags)]))
        for place, lines in lock.items()
        for line in lines
    ]
    newline = "\r\n" if b"\r\n" in (existing or b"")[:200] else "\n"
    text = newline.join([*_HEADER, *sorted(set(rows)), ""])
    return text.encode(errors="backslashreplace")


def _escaped(text: str) -> str:
    return json.dumps(text, ensure_ascii=False) if _NEEDS_ESCAPES.search(text) else text or _NONE


def _unescaped(field: str) -> str:
    return json.loads(field) if field.startswith('"') else "" if field == _NONE else field
