"""Which frameworks a repository's manifests name, for the files beside and below them."""

import re
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress

from tabloc.errors import FormatError
from tabloc.inline.syntaxes import FRAMEWORKS, SYNTAX_SETTING, manifest_names, named_in
from tabloc.project.naming import marks

_PROJECT_FILES = re.compile(
    r"(?:package(?:-lock)?|composer|[tj]sconfig(?:\.\w+)?)\.json|(?:pubspec|pnpm-\w+)\.yaml"
)


def is_manifest(path: str) -> bool:
    """Whether it describes a project, and so is no source. `en/config.yaml` is a source."""
    name = path.rpartition("/")[2]
    return bool(_PROJECT_FILES.fullmatch(name)) or (name in manifest_names() and not marks(path))


class Manifests:
    def __init__(self, read: Callable[[str], Awaitable[bytes | None]]) -> None:
        self._read = read
        self._named: dict[str, list[str]] = {}

    async def settings_for(self, path: str, settings: Mapping[str, str]) -> dict[str, str]:
        """A file's settings, with the frameworks if they name no syntax."""
        frameworks = [] if settings.get(SYNTAX_SETTING) else await self.frameworks(path)
        return dict(settings) | ({FRAMEWORKS: " ".join(frameworks)} if frameworks else {})

    async def frameworks(self, path: str) -> list[str]:
        """The nearest manifest's first."""
        names: list[str] = []
        while path:
            path = path.rpartition("/")[0]
            if path not in self._named:
                self._named[path] = await self._named_at(path)
            names += self._named[path]
        return list(dict.fromkeys(names))

    async def _named_at(self, folder: str) -> list[str]:
        names = []
        for manifest in manifest_names():
            with suppress(FormatError):
                if data := await self._read(f"{folder}/{manifest}".lstrip("/")):
                    names += named_in(manifest, data.decode(errors="replace"))
        return names
