"""The lock's lines for a write that may have been cut short.

Translations are written before the lock. After a crash between the two, the lock would not know a
machine's text, and it would pass for a person's. So the project notes the lines first.
"""

import zlib
from base64 import b64decode, b64encode

from tabloc.project.project import Project
from tabloc.repository.lock import read_lock
from tabloc.tracking.ledger import LedgerEntry, Place, stamp_of
from tabloc.tracking.obsolete import readable_texts
from tabloc.tracking.texts import TranslationFile

_SETTING = "repository unfinished"
_Intended = dict[Place, dict[tuple[str, str], LedgerEntry]]
"""By key and target stamp."""


def begin_write(project: Project, old_lock: bytes | None, new_lock: bytes) -> None:
    rows = set(new_lock.splitlines()) - set((old_lock or b"").splitlines())
    noted = b"\n".join(sorted(rows.union(_noted(project).splitlines())))
    _note(project, b64encode(zlib.compress(noted, 1)).decode())


def end_write(project: Project) -> None:
    _note(project, None)


def intended_line(project: Project, place: Place, seen: LedgerEntry) -> LedgerEntry | None:
    """What the lock was about to say of this very text."""
    return _intended(project).get(place, {}).get((seen.key, seen.target))


def restore_orphans(project: Project, translation: TranslationFile) -> None:
    """Gives their lines to the texts that were written, and whose keys have left the source."""
    source, intended = translation.source, _intended(project).get(translation.place, {})
    orphans = [line for line in intended.values() if line.key not in source.stored]
    if not orphans or source.is_keyless or not translation.data:
        return
    held = readable_texts(source, translation.data, translation.locale)
    written = {n.key: n for n in orphans if n.key in held and stamp_of(held[n.key]) == n.target}
    kept = [line for line in translation.lines if line.key not in written]
    translation.lines = [*kept, *written.values()]


def _intended(project: Project) -> _Intended:
    cache = project.database.cache
    if _SETTING not in cache:
        cache[_SETTING] = {
            place: {(line.key, line.target): line for line in lines}
            for place, lines in read_lock(_noted(project)).items()
        }
    intended: _Intended = cache[_SETTING]
    return intended


def _noted(project: Project) -> bytes:
    packed = project.database.setting(_SETTING)
    return zlib.decompress(b64decode(packed)) if packed else b""


def _note(project: Project, packed: str | None) -> None:
    project.database.set_setting(_SETTING, packed)
    project.database.cache.pop(_SETTING, None)
