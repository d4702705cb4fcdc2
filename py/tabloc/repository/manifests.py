"""Which frameworks a repository's manifests name, for the files beside and below them."""

from contextlib import suppress

from tabloc.errors import FormatError
from tabloc.inline.syntaxes import FRAMEWORKS, manifest_names, named_in
from tabloc.repository.config import FileRule
from tabloc.repository.folder import Folder


class Manifests:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._named: dict[str, list[str]] = {}

    async def settings_for(self, path: str, rule: FileRule) -> dict[str, str]:
        """The rule's settings for one of its sources, with the frameworks if it names no syntax."""
        frameworks = [] if rule.syntax else await self.frameworks(path)
        return rule.settings | ({FRAMEWORKS: " ".join(frameworks)} if frameworks else {})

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
                if data := await self._folder.read(f"{folder}/{manifest}".lstrip("/")):
                    names += named_in(manifest, data.decode(errors="replace"))
        return names
