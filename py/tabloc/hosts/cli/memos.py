"""What commands keep in `.tabloc/` to skip work. Deleting it changes no answer, only the time."""

import hashlib
import json
import os
import sys
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tabloc.errors import TablocError
from tabloc.hosts.cli.terminal import Exit, replay, transcript
from tabloc.hosts.native.disk import replace_file
from tabloc.hosts.native.folder import DiskFolder
from tabloc.hosts.native.storage import STORE_FOLDER
from tabloc.plugins.installed import installed_plugins
from tabloc.repository.folder import CONFIG
from tabloc.repository.watching import WatchedFolder, digest, digest_of, is_as_seen

if TYPE_CHECKING:
    from tabloc.repository.memo import Memo

_PACKAGE = Path(__file__).parents[2]


class Memos:
    """One command's. It never makes `.tabloc/`, so a command that only looks leaves no trace."""

    def __init__(self, root: Path, command: str) -> None:
        self.folder = WatchedFolder(DiskFolder(root))
        """All that the command reads of the repository must come through this."""
        self._home = root / STORE_FOLDER
        self._command = command

    def recall(self, *basis: object) -> "Memo":
        """`basis` is all that the notes depend on, besides the folder."""
        from tabloc.repository.memo import Memo  # An answer that is repeated needs no engine.

        return Memo.from_json(self._load("files", basis))

    def keep(self, memo: "Memo", *basis: object) -> None:
        self._save("files", basis, memo.to_json())

    async def answer(
        self,
        work: Callable[[], Awaitable[Exit]],
        basis: Callable[[], tuple[object, ...]],
        lasting: Collection[Exit] = (Exit.OK, Exit.FAILED),
    ) -> Exit:
        """Repeats the last answer if all that it was made from is the same. Otherwise it works.

        An answer is kept only if it is `lasting`, and the work changed neither folder nor `basis`.
        """
        before = basis()
        last = self._load("answer", before)
        if last and await is_as_seen(self.folder.inner, last["seen"]):
            replay(last["printed"])
            return Exit(last["status"])
        await self.folder.read(CONFIG)
        with transcript() as printed:
            status = await work()
        if status in lasting and not self.folder.has_changed and basis() == before:
            answer = {"seen": self.folder.seen, "printed": printed, "status": status}
            self._save("answer", before, answer)
        return status

    def database(self) -> str:
        """A digest of the default one. A journal beside it is of a write that is not over."""
        found = []
        for name in ("store.db", "store.db-journal"):
            with suppress(OSError):
                if (path := self._home / name).is_file() and not path.is_symlink():
                    with path.open("rb") as file:
                        found.append(hashlib.file_digest(file, "sha256").hexdigest())
        return " ".join(found)

    @property
    def are_kept(self) -> bool:
        """A plug-in's answers may depend on anything. A repository could commit a link."""
        with suppress(OSError):
            paths = (self._home, *self._home.iterdir())
            return not (any(path.is_symlink() for path in paths) or self._has_plugins)
        return False

    @cached_property
    def _has_plugins(self) -> bool:
        return bool(installed_plugins())

    def _path(self, kind: str) -> Path | None:
        return self._home / f"{self._command}-{kind}.memo" if self.are_kept else None

    def _load(self, kind: str, basis: object) -> Any:
        with suppress(OSError):
            if (path := self._path(kind)) and path.is_file():
                seal, _, body = path.read_bytes().partition(b"\n")
                return json.loads(body) if seal == _seal(basis, body) else None
        return None

    def _save(self, kind: str, basis: object, value: object) -> None:
        with suppress(OSError, TablocError):
            if path := self._path(kind):
                body = json.dumps(value).encode()
                replace_file(path, b"\n".join([_seal(basis, body), body]))


def _seal(basis: object, body: bytes) -> bytes:
    """It no longer fits if the memo is damaged, or was made from anything else."""
    return digest_of(_program(), basis, digest(body)).encode()


@cache
def _program() -> str:
    """A digest of Tabloc's own files, and of the versions of Python and of every library."""
    own: list[str] = []
    for parent, folders, names in os.walk(_PACKAGE):
        built = ("__pycache__", "site") if parent == str(_PACKAGE) else ("__pycache__",)
        folders[:] = [name for name in folders if name not in built]
        own += (digest(Path(parent, name).read_bytes()) for name in names)
    libraries: set[str] = set()
    for folder in sys.path:
        with suppress(OSError):
            libraries.update(path.name for path in Path(folder).glob("*.dist-info"))
    return digest_of(sys.version, sorted(own), sorted(libraries))
