"""Which files lay around a project's pages, for a download, which has no folder to look in.

Only fingerprints are kept: the names are of files that the user did not add.
"""

import posixpath
from collections.abc import Awaitable, Callable, Iterable

from tabloc.model.runs import fingerprint
from tabloc.project.project import Project

_SETTING = "surroundings"


def _mark(path: str) -> str:
    return fingerprint(path)[:12]


def note_surroundings(project: Project, paths: Iterable[str], *, afresh: bool) -> None:
    """Unless `afresh`, they replace only what was noted under the same top folders."""
    tops: dict[str, set[str]] = {}
    for path in paths:
        marks = tops.setdefault(_mark(path.partition("/")[0]), set())
        while path and (mark := _mark(path)) not in marks:
            marks.add(mark)
            path = posixpath.dirname(path)
    old = {} if afresh else project.database.setting(_SETTING) or {}
    if new := old | {top: sorted(marks) for top, marks in sorted(tops.items())}:
        project.database.set_setting(_SETTING, new)


def as_last_seen(project: Project) -> Callable[[str], Awaitable[bool]]:
    """Answers whether there is a file or folder at a path."""
    tops = project.database.setting(_SETTING) or {}
    marks = {mark for below in tops.values() for mark in below}

    async def exists(path: str) -> bool:
        return _mark(path) in marks or project.files.at(path) is not None

    return exists
