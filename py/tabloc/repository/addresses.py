"""Which of a page's relative addresses would lead nowhere from its translation's folder."""

import posixpath
import re
from collections.abc import Collection
from contextlib import suppress
from urllib.parse import unquote

from tabloc.errors import FormatError
from tabloc.formats.markdown.sites import SITES, site_of
from tabloc.formats.prose.addresses import Address, Moves, Relocation
from tabloc.formats.prose.document import ProseDocument
from tabloc.repository.folder import Folder, joined
from tabloc.tracking.texts import TranslationFile

_PAGE_ENDINGS = ("", ".md", ".mdx", ".html", "/index.md", "/index.mdx", "/index.html")
_MODULE_ENDINGS = (
    "",
    *(f"{index}.{end}" for index in ("", "/index") for end in ("js", "jsx", "ts", "tsx", "mjs")),
)
_DOCS_DIR = re.compile(r"""(?m)^docs_dir:\s*["']?([^\s"']+)""")
_I18N_PLUGIN = re.compile(r"(?m)^[ \t]*-?[ \t]+i18n:")


def _meanings(page: str, address: Address) -> list[str]:
    """The files that it may name. Generators and bundlers let an extension be left out."""
    path = posixpath.normpath(posixpath.join(posixpath.dirname(page), unquote(address.path)))
    if address.kind == "module":
        return [path + end for end in _MODULE_ENDINGS]
    return [path, *(path.removesuffix(".html") + end for end in _PAGE_ENDINGS[1:])]


class AddressBook:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._names: dict[str, set[str]] = {}
        self._docs_dirs: dict[str, str | None] = {}

    async def moves(self, translation: TranslationFile, coming: Collection[str]) -> Moves:
        """`coming` are the files that are about to be written."""
        page, relocation = translation.source.document, translation.relocation
        if not (isinstance(page, ProseDocument) and relocation.is_needed):
            return {}
        site = site_of(page.options.settings, page.text)
        if site is SITES["mkdocs"] and not await self._is_one_plain_build(relocation):
            return {}
        moves = {}
        for address in page.addresses:
            if site and not re.match(site.by_path, f"{address.kind} {address.path}"):
                continue
            theirs, ours = (_meanings(path, address) for path in relocation)
            is_there = any(path in coming for path in ours) or await self._has_any(ours)
            if not is_there and await self._has_any(theirs):
                moves[address.kind, address.path] = relocation.moved(address.path)
        return moves

    async def _has_any(self, paths: list[str]) -> bool:
        for path in paths:
            folder, name = posixpath.split(path)
            if folder not in self._names:
                self._names[folder] = set()
                with suppress(FormatError):
                    self._names[folder] = {e.name for e in await self._folder.entries(folder)}
            if name in self._names[folder] or path == ".":
                return True
        return False

    async def _is_one_plain_build(self, relocation: Relocation) -> bool:
        """MkDocs sees nothing outside `docs_dir`, and its i18n plugin falls back by itself."""
        folder = relocation.source
        while folder:
            folder = posixpath.dirname(folder)
            if folder not in self._docs_dirs:
                self._docs_dirs[folder] = await self._docs_dir(folder)
            if (docs := self._docs_dirs[folder]) is not None:
                return bool(docs) and all(path.startswith(f"{docs}/") for path in relocation)
        return False

    async def _docs_dir(self, folder: str) -> str | None:
        """None without a config, and "" if it has the plugin."""
        for name in SITES["mkdocs"].configs:
            with suppress(FormatError):
                if (data := await self._folder.read(joined(folder, name))) is not None:
                    text = data.decode(errors="replace")
                    named = _DOCS_DIR.search(text)
                    docs = posixpath.normpath(joined(folder, named[1] if named else "docs"))
                    return "" if _I18N_PLUGIN.search(text) else docs
        return None
