"""Which of a page's addresses would lead nowhere from its translation, or out of its language."""

import posixpath
import re
from collections.abc import Awaitable, Callable, Collection, Iterable
from functools import cached_property
from urllib.parse import unquote

from tabloc.formats.base import Document
from tabloc.formats.markdown.site_layout import Edition, SiteLayout, layout_of
from tabloc.formats.markdown.sites import SITES, site_of
from tabloc.formats.prose.addresses import (
    REF,
    ROOT,
    Address,
    Moves,
    Relocation,
    addresses_in,
    in_language,
    page_named,
)
from tabloc.formats.prose.document import ProseDocument
from tabloc.project.project import Project

_PAGE_ENDINGS = ("", ".md", ".mdx", ".html", "/index.md", "/index.mdx", "/index.html")
_MODULE_ENDINGS = (
    "",
    *(f"{index}.{end}" for index in ("", "/index") for end in ("js", "jsx", "ts", "tsx", "mjs")),
)
_FRONT_MATTER = re.compile(rb"(?s)(?:\xef\xbb\xbf)?\s*+(?:(---|\+\+\+).*?\n\1|\{.*?\n\})")
_UNPUBLISHED = re.compile(rb"""(?im)^\s*+"?(?:draft|headless)"?\s*+[:=]\s*+true""")
_OWN_ADDRESS = re.compile(rb"""(?im)^[ \t\[]*+"?(?:url|slug|_?build)"?\s*+[:=\]]""")


def _meanings(page: str, address: Address) -> list[str]:
    """The files that it may name. Generators and bundlers let an extension be left out."""
    path = posixpath.normpath(posixpath.join(posixpath.dirname(page), unquote(address.path)))
    if address.kind == "module":
        return [path + end for end in _MODULE_ENDINGS]
    return [path, *(path.removesuffix(".html") + end for end in _PAGE_ENDINGS[1:])]


class AddressBook:
    def __init__(
        self,
        project: Project,
        exists: Callable[[str], Awaitable[bool]],
        coming: Collection[str],
    ) -> None:
        """`coming` are the files that are about to be written."""
        self._project = project
        self._exists = exists
        self._coming = coming

    async def moves(self, page: Document, relocation: Relocation, existing: bytes | None) -> Moves:
        if not (isinstance(page, ProseDocument) and page.addresses):
            return {}
        site = site_of(page.options.settings, page.text)
        layout = layout_of(page.options.settings, relocation.source)
        editions = layout.editions(relocation) if layout else None
        is_hugo = site is SITES["hugo"]
        is_moved = relocation.is_needed and (
            site is not SITES["mkdocs"] or _is_one_plain_build(layout, relocation)
        )
        chosen = _localised_links(existing or b"", relocation)
        moves = {}
        for address in {(one.kind, one.path): one for one in page.addresses}.values():
            moved = None
            if address.kind == ROOT:
                moved = chosen.get(address.path)
                if layout and editions and (site is SITES["vitepress"] or _is_url(address.path)):
                    moved = await self._from_root(address.path, layout, *editions, moved, is_hugo)
                if moved and address.path not in relocation.unlocalised(moved):
                    moved = None
            elif address.kind == REF:
                if is_hugo and layout and layout.languages and editions:
                    moved = await self._ref(address.path, relocation, *editions)
            elif is_moved and (
                not site or re.match(site.by_path, f"{address.kind} {address.path}")
            ):
                moved = await self._relative(address, relocation)
            if moved:
                moves[address.kind, address.path] = moved
        return moves

    async def _first(self, paths: Iterable[str]) -> str | None:
        for path in paths:
            if path in self._coming or path == "." or await self._exists(path):
                return path
        return None

    async def _relative(self, address: Address, relocation: Relocation) -> str | None:
        is_there = await self._first(_meanings(relocation.target, address))
        is_at_source = await self._first(_meanings(relocation.source, address))
        return relocation.moved(address.path) if is_at_source and not is_there else None

    async def _from_root(
        self,
        link: str,
        layout: SiteLayout,
        theirs: Edition,
        ours: Edition,
        chosen: str | None,
        is_hugo: bool,
    ) -> str | None:
        """`chosen` is how the file spells it now. That stays, unless its page is known to lack."""
        if theirs.key and f"{link}/".startswith(f"/{theirs.key}/"):
            link = link[len(theirs.key) + 1 :]
        name = re.sub(r"\.(?:md|html)$", "", unquote(link))
        names = [name, name.rstrip("/")]
        is_regular = not {"", name.strip("/").partition("/")[0]} & set(layout.irregular)
        if not is_regular or (layout.languages and ours.key not in layout.prefixed):
            return chosen
        source, target = [
            await self._first(path for each in names for path in edition.files(each))
            for edition in (theirs, ours)
        ]
        if not source:
            return chosen
        if not target:
            return None
        if is_hugo:
            heads = [self._front_matter(path) for path in (source, target)]
            if not self._project.files.at(source) or any(
                _UNPUBLISHED.search(head) or _OWN_ADDRESS.search(head) for head in heads
            ):
                return chosen
        return chosen or f"/{ours.key}{link}"

    async def _ref(
        self, argument: str, relocation: Relocation, theirs: Edition, ours: Edition
    ) -> str | None:
        """Hugo looks beside the page, then from the top, then for the only page of that name."""
        if (named := page_named(argument)) in ("", "/"):
            return None
        name = named.removesuffix(".md").rstrip("/") or "/"
        here = posixpath.relpath(f"/{posixpath.dirname(relocation.source)}", f"/{theirs.folder}")
        names = [name] if name[0] == "/" else [posixpath.join(here, name), name]
        if "/" not in name:
            names += self._names_ending(name, theirs)
        for each in names:
            source, target = [await self._first(edition.files(each)) for edition in (theirs, ours)]
            if target and not _UNPUBLISHED.search(self._front_matter(target)):
                return None
            if source:
                break
        return in_language(argument, theirs.key)

    def _names_ending(self, name: str, edition: Edition) -> list[str]:
        return [
            posixpath.relpath(f"/{path}", f"/{edition.folder}")
            for path in self._pages_by_name.get(name, ())
        ]

    @cached_property
    def _pages_by_name(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for source in self._project.files.sources():
            path = re.sub(r"(?:/_?index)?(?:\.[^/]*)$", "", source.path)
            found.setdefault(posixpath.basename(path), []).append(path)
        return found

    def _front_matter(self, path: str) -> bytes:
        record = self._project.files.at(path)
        found = record and _FRONT_MATTER.match(self._project.files.data(record))
        return found[0] if found else b""


def _is_url(link: str) -> bool:
    """MkDocs and Hugo look a file's name up in the page's own language, if at all."""
    return not link.endswith(".md")


def _localised_links(page: bytes, relocation: Relocation) -> dict[str, str]:
    """Its links that name its language, by how its source may spell them."""
    links = {one.path for one in addresses_in(page.decode(errors="replace")) if one.kind == ROOT}
    return {plain: link for link in sorted(links) for plain in relocation.unlocalised(link)}


def _is_one_plain_build(layout: SiteLayout | None, relocation: Relocation) -> bool:
    """MkDocs sees nothing outside `docs_dir`, and its i18n plugin falls back by itself."""
    paths = relocation.source, relocation.target
    return bool(
        layout and not layout.languages and all(p.startswith(f"{layout.pages}/") for p in paths)
    )
