"""Where a site keeps each language's pages, and at which addresses it serves them."""

import json
import posixpath
from collections.abc import Mapping
from typing import NamedTuple

from tabloc.formats.prose.addresses import Relocation

LAYOUT_SETTING = "site layout"
"""Among a page's settings, its `SiteLayout` with folders that lead from the page's own."""


class Edition(NamedTuple):
    """One language of a site."""

    key: str
    """As the generator names it, and "" for pages at the root."""
    folder: str
    suffixes: tuple[str, ...]
    """What may stand before a page's extension."""

    def files(self, name: str) -> list[str]:
        """Those that may be the page which is called `name` from `folder`."""
        path = posixpath.normpath(posixpath.join(self.folder, name.lstrip("/")))
        stems = [posixpath.normpath(f"{path}/{index}") for index in ("index", "_index")]
        stems += [path] * (not name.endswith("/") and path != posixpath.normpath(self.folder))
        endings = [f"{suffix}.{end}" for end in ("md", "mdx") for suffix in self.suffixes]
        return [stem + ending for stem in stems for ending in endings]


class SiteLayout(NamedTuple):
    pages: str
    """The folder, unless a language has its own."""
    languages: dict[str, str]
    """With their folders. Empty where the generator takes a language for a folder like any."""
    default: str = ""
    prefixed: tuple[str, ...] = ()
    """The `languages` that are served under `/key/`."""
    irregular: tuple[str, ...] = ()
    """The top folders whose addresses do not follow from their files' names; "" for all."""

    def moved(self, folder: str) -> "SiteLayout":
        """With `folder` before each of its own."""

        def below(path: str) -> str:
            return posixpath.normpath(posixpath.join(folder, path))

        languages = {key: below(path) for key, path in self.languages.items()}
        return self._replace(pages=below(self.pages), languages=languages)

    def editions(self, relocation: Relocation) -> tuple[Edition, Edition] | None:
        """Of a page and of its translation, if the site has them in two languages."""
        source, target = relocation.source, relocation.target
        if self.languages:
            theirs, ours = self._edition(source), self._edition(target)
            return (theirs, ours) if theirs and ours and theirs.key != ours.key else None
        key, _, rest = _within(target, self.pages).partition("/")
        name = _within(source, self.pages)
        own, _, own_rest = ("", "", name) if name == rest else name.partition("/")
        if not rest or own_rest != rest:
            return None
        theirs, ours = (Edition(k, posixpath.join(self.pages, k), ("",)) for k in (own, key))
        return theirs, ours

    def _edition(self, path: str) -> Edition | None:
        holding = {key: folder for key, folder in self.languages.items() if _within(path, folder)}
        if not holding and not _within(path, self.pages):
            return None
        folder = max(holding.values(), key=len, default=self.pages)
        owners = [key for key in holding if holding[key] == folder]
        owner = owners[0] if len(owners) == 1 and folder != self.pages else self.default
        suffix = posixpath.splitext(posixpath.splitext(path)[0])[1]
        key = next((k for k in self.languages if k.lower() == suffix[1:].lower()), None)
        if key is None:
            return Edition(owner, folder, ("", f".{owner}"))
        return Edition(key, folder, (suffix, "") if key == owner else (suffix,))


def _within(path: str, folder: str) -> str:
    """Its path from `folder`, or "" if it is elsewhere."""
    if folder == ".":
        return path
    return path[len(folder) + 1 :] if path.startswith(f"{folder}/") else ""


def layout_of(settings: Mapping[str, str], page: str) -> SiteLayout | None:
    if not (stored := settings.get(LAYOUT_SETTING)):
        return None
    return SiteLayout(*json.loads(stored)).moved(posixpath.dirname(page))
