"""Which frameworks a repository's manifests name, for the files beside and below them."""

import re
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress

from tabloc.errors import FormatError
from tabloc.formats.markdown.sites import SITE_SETTING, SITES
from tabloc.inline.syntaxes import FRAMEWORKS, SYNTAX_SETTING, manifest_names, named_in
from tabloc.project.naming import marks

_PAGES = (".md", ".mdx", ".markdown")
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
        self._sites: dict[str, str] = {}
        self._named: dict[str, list[str]] = {}

    async def settings_for(self, path: str, settings: Mapping[str, str]) -> dict[str, str]:
        """A file's settings, with the frameworks if they name no syntax."""
        frameworks = [] if settings.get(SYNTAX_SETTING) else await self.frameworks(path)
        site = await self._site(path) if path.lower().endswith(_PAGES) else ""
        found = {FRAMEWORKS: " ".join(frameworks), SITE_SETTING: site}
        return dict(settings) | {name: value for name, value in found.items() if value}

    async def _site(self, path: str) -> str:
        """A README beside a generator's config is not one of its pages."""
        folder = path.rpartition("/")[0]
        while path:
            path = path.rpartition("/")[0]
            if path not in self._sites:
                self._sites[path] = await self._site_at(path)
            if (site := self._sites[path]) and (path != folder or site == "vitepress"):
                return site
        return ""

    async def _site_at(self, folder: str) -> str:
        for name, site in SITES.items():
            for config in (*site.configs, *site.plain_configs):
                sign = site.config_sign if config in site.plain_configs else ""
                with suppress(FormatError):
                    data = await self._read(f"{folder}/{config}".lstrip("/"))
                    if data is not None and re.search(sign, data.decode(errors="replace")):
                        return name
        return ""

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
