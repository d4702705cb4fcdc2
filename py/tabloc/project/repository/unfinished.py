"""The lock's lines for a write that may have been cut short.

Translations are written before the lock. After a crash between the two, the lock would not know a
machine's text, and it would pass for a person's. So the project notes the lines first.
"""

import zlib
from base64 import b64decode, b64encode

from tabloc.project.project import Project
from tabloc.project.repository.lock import Line, Place, read_lock

_SETTING = "repository unfinished"


def begin_write(project: Project, old_lock: bytes | None, new_lock: bytes) -> None:
    rows = set(new_lock.splitlines()) - set((old_lock or b"").splitlines())
    noted = b"\n".join(sorted(rows.union(_noted(project).splitlines())))
    _note(project, b64encode(zlib.compress(noted, 1)).decode())


def end_write(project: Project) -> None:
    _note(project, None)


def intended_line(project: Project, place: Place, seen: Line) -> Line | None:
    """What the lock was about to say of this very text."""
    cache = project.database.cache
    if _SETTING not in cache:
        cache[_SETTING] = {
            (where, line.key, line.target): line
            for where, lines in read_lock(_noted(project)).items()
            for line in lines
        }
    line: Line | None = cache[_SETTING].get((place, seen.key, seen.target))
    return line


def _noted(project: Project) -> bytes:
    packed = project.database.setting(_SETTING)
    return zlib.decompress(b64decode(packed)) if packed else b""


def _note(project: Project, packed: str | None) -> None:
    project.database.set_setting(_SETTING, packed)
    project.database.cache.pop(_SETTING, None)
