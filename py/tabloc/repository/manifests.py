"""Which frameworks a repository's manifests name, for the files beside and below them."""

import json
import posixpath
import re
from collections.abc import Mapping
from contextlib import suppress

from tabloc.errors import FormatError
from tabloc.formats.markdown.site_layout import LAYOUT_SETTING, SiteLayout
from tabloc.formats.markdown.sites import SITE_SETTING, SITES
from tabloc.inline.syntaxes import FRAMEWORKS, SYNTAX_SETTING, manifest_names, named_in
from tabloc.project.naming import marks
from tabloc.repository.folder import FolderEntry, ReadableFolder, joined

_PAGES = (".md", ".mdx", ".markdown")
_PROJECT_FILES = re.compile(
    r"(?:package(?:-lock)?|composer|[tj]sconfig(?:\.\w+)?)\.json|(?:pubspec|pnpm-\w+)\.yaml"
)


def is_manifest(path: str) -> bool:
    """Whether it describes a project, and so is no source. `en/config.yaml` is a source."""
    name = path.rpartition("/")[2]
    return bool(_PROJECT_FILES.fullmatch(name)) or (name in manifest_names() and not marks(path))


def is_site_config(path: str, data: bytes) -> bool:
    """Of the files that are dropped together: whether it sets up a site, and is no source."""
    for site in SITES.values():
        if config := next((c for c in site.all_configs if f"/{path}".endswith(f"/{c}")), None):
            sign = site.config_sign if config in site.plain_configs else ""
            return bool(re.search(sign, data.decode(errors="replace")))
    return False


class GivenFiles:
    """Files that were dropped together, as a folder."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self._files = files

    async def entries(self, path: str) -> list[FolderEntry]:
        splits = map(posixpath.split, self._files)
        return [FolderEntry(name, False) for folder, name in splits if folder == path]

    async def read(self, path: str) -> bytes | None:
        return self._files.get(path)


class Manifests:
    def __init__(self, folder: ReadableFolder) -> None:
        self._folder = folder
        self._read = folder.read
        self._sites: dict[str, str] = {}
        self._layouts: dict[str, SiteLayout | None] = {}
        self._named: dict[str, list[str]] = {}

    async def settings_for(self, path: str, settings: Mapping[str, str]) -> dict[str, str]:
        """A file's settings, with the frameworks if they name no syntax."""
        frameworks = [] if settings.get(SYNTAX_SETTING) else await self.frameworks(path)
        site, top = await self._site(path) if path.lower().endswith(_PAGES) else ("", "")
        found = {FRAMEWORKS: " ".join(frameworks), SITE_SETTING: site}
        if site and (layout := await self._layout(site, top)):
            way_up = posixpath.relpath(f"/{top}", posixpath.dirname(f"/{path}"))
            found[LAYOUT_SETTING] = json.dumps(layout.moved(way_up))
        return dict(settings) | {name: value for name, value in found.items() if value}

    async def _layout(self, site: str, top: str) -> SiteLayout | None:
        from tabloc.formats.markdown.site_configs import read_layout  # Slow to import.

        if top not in self._layouts:
            files = {}
            names = list(SITES[site].all_configs)
            if inner := SITES[site].config_folder:
                with suppress(FormatError):
                    entries = await self._folder.entries(joined(top, inner))
                    names += sorted(f"{inner}/{e.name}" for e in entries if not e.is_folder)
            for name in names:
                with suppress(FormatError):
                    if (data := await self._read(f"{top}/{name}".lstrip("/"))) is not None:
                        files[name] = data
            self._layouts[top] = read_layout(site, files)
        return self._layouts[top]

    async def _site(self, path: str) -> tuple[str, str]:
        """With its config's folder. A README beside that is not one of its pages."""
        folder = path.rpartition("/")[0]
        while path:
            path = path.rpartition("/")[0]
            if path not in self._sites:
                self._sites[path] = await self._site_at(path)
            if (site := self._sites[path]) and (path != folder or site == "vitepress"):
                return site, path
        return "", ""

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
