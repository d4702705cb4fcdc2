"""The files of a folder that git would see, less other people's packages."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from tabloc.errors import FormatError
from tabloc.pace import breathe
from tabloc.repository.folder import Folder, FolderEntry, is_inside, joined
from tabloc.repository.patterns import Pattern

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_PACKAGES = {"node_modules", "bower_components", "site-packages", "Pods", "Carthage", "vendor"}

_Rules = tuple[tuple[str, "GitIgnoreSpec"], ...]
"""Each with the folder that it is in, the innermost first."""


class FolderTree:
    """Lists each folder once, and only if it is needed."""

    def __init__(self, folder: Folder, exclude: Sequence[str] = ()) -> None:
        self._folder = folder
        self._excluded = ignore_spec(exclude) if exclude else None
        self._listed: dict[str, tuple[list[FolderEntry], _Rules]] = {}

    async def _list(self, path: str) -> tuple[list[FolderEntry], _Rules]:
        if path not in self._listed:
            entries = sorted(await self._folder.entries(path))
            rules = (await self._list(path.rpartition("/")[0]))[1] if path else ()
            if FolderEntry(".gitignore", False) in entries:
                with suppress(FormatError):
                    text = await self._folder.read(joined(path, ".gitignore")) or b""
                    lines = text.decode("utf-8-sig", "replace").splitlines()
                    rules = ((joined(path, ""), ignore_spec(lines)), *rules)
            self._listed[path] = entries, rules
            await breathe()
        return self._listed[path]

    async def _children(self, path: str, *, folders: bool) -> list[str]:
        entries, rules = await self._list(path)
        children = (joined(path, name) for name, is_folder in entries if is_folder == folders)
        return [c for c in children if is_inside(c) and not self._hides(c + "/" * folders, rules)]

    def _hides(self, path: str, rules: _Rules) -> bool:
        if self._excluded and self._excluded.match_file(path):
            return True
        for base, spec in rules:
            if (verdict := spec.check_file(path.removeprefix(base)).include) is not None:
                return verdict
        return False

    async def _subfolders(self, path: str) -> list[str]:
        """Those that a wildcard enters: not hidden ones, packages, or other repositories."""
        return [
            child
            for child in await self._children(path, folders=True)
            if (name := _name(child)) not in _PACKAGES and not name.startswith(".")
            if all(entry.name != ".git" for entry in (await self._list(child))[0])
        ]

    async def _descend(self, path: str) -> list[str]:
        found = [path]
        for parent in found:
            found += await self._subfolders(parent)
        return found

    async def files(self, wanted: Callable[[str], object]) -> list[str]:
        return [
            path
            for parent in await self._descend("")
            for path in await self._children(parent, folders=False)
            if wanted(path)
        ]

    async def glob(self, pattern: Pattern) -> list[str]:
        """A folder that the pattern names outright is entered even if it is ignored."""
        parents = [""]
        for step in pattern.text.split("/")[:-1]:
            if step == "**":
                parents = [path for parent in parents for path in await self._descend(parent)]
            elif (part := Pattern(step, pattern.codes)).is_literal:
                parents = [joined(parent, step) for parent in parents]
            else:
                inner = [path for parent in parents for path in await self._subfolders(parent)]
                parents = [path for path in inner if part.match(_name(path))]
        paths = {path for parent in parents for path in await self._children(parent, folders=False)}
        return sorted(p for p in paths if pattern.match(p) and not _name(p).startswith("._"))


def _name(path: str) -> str:
    return path.rpartition("/")[2]


def ignore_spec(lines: Sequence[str]) -> "GitIgnoreSpec":
    """Like git, passes over a line that is no pattern."""
    # Slow to import, and loose files need none.
    from pathspec import GitIgnoreSpec
    from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

    patterns: list[GitIgnoreSpecPattern] = []
    for line in lines:
        with suppress(ValueError):
            patterns.append(GitIgnoreSpecPattern(line))
    return GitIgnoreSpec(patterns)
