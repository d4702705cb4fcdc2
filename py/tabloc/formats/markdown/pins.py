"""Gives translated headings their source's anchors, so that links from elsewhere need no change."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from tabloc.formats.markdown.anchors import explicit_anchors, slugs
from tabloc.formats.markdown.document import MarkdownDocument
from tabloc.formats.markdown.sites import GITHUB, SITES, Site, site_of
from tabloc.formats.prose.document import ProseEdit

_LINK = re.compile(
    r"""(?:\]\(<?|\]:[ \t]++<?|\b(?:href|to|link)=["']|\blink: ["']?|ref[ ](?:path=)?["'])
        ([^\s\#()<>"']{1,500}+)\#([^\s()<>"']++)""",
    re.VERBOSE,
)
_WHOLE_URL = re.compile(r"(?:https?:)?//")
_ATTRIBUTES = re.compile(r"\s+\{:? ?(?:\.|[\w-]+=)[^{}]*\}\Z")
_CLOSING_HASHES = re.compile(r"[ \t]+#+")


class Links(NamedTuple):
    """The anchors that pages name on other pages."""

    wanted: Collection[str]
    """The source's anchors that must work."""
    theirs: Collection[str] = ()
    """Those that translated pages name, which must not be replaced."""


def linked_anchors(data: bytes) -> set[tuple[str, str]]:
    """Each with the name of the file that is linked to, or else with `/` and the page's name.

    A whole URL leads to another site, or to the source page.
    """
    return {
        (_file_name(unquote(address)) or page_name(unquote(address)), unquote(anchor))
        for address, anchor in _LINK.findall(data.decode(errors="replace"))
        if not _WHOLE_URL.match(address)
    }


@lru_cache(maxsize=20_000)
def page_name(path: str) -> str:
    """The last step of its address, unless the page is given another."""
    steps = [step.partition(".")[0] for step in path.lower().split("/")]
    return "/" + next((s for s in reversed(steps) if s not in ("", "index", "_index")), "")


def _file_name(address: str) -> str:
    name = address.rpartition("/")[2].lower()
    return name.partition(".")[0] if name.endswith((".md", ".mdx", ".markdown")) else ""


def anchors_on(path: str, links: set[tuple[str, str]], pages: set[str]) -> set[str]:
    """Those of `linked_anchors` that may be meant for this page. `pages` has every `page_name`."""
    own = _file_name(path), page_name(path), "/"
    return {a for name, a in links if name in own or (name[0] == "/" and name not in pages)}


def _slugs_of(page: MarkdownDocument, site: Site) -> list[str]:
    return list(slugs(page.parser, (page.text[a:b] for a, b in page.body.headings), site))


def _heading_blocks(page: MarkdownDocument) -> dict[int, int]:
    """For each block in a heading that has no id of its own: which of those headings."""
    headings, number, found = page.body.headings, 0, {}
    for index, (start, _) in enumerate(page.spans):
        while number < len(headings) and headings[number][1] <= start:
            number += 1
        if number < len(headings) and headings[number][0] <= start:
            found[index] = number
    return found


def _pin(page: MarkdownDocument, number: int, anchors: Sequence[str], opener: str) -> ProseEdit:
    start, end = page.body.headings[number]
    attributes = _ATTRIBUTES.search(page.text, start, end)
    if not opener:
        at = attributes.start() if attributes else end
        return ProseEdit(at, at, [f'<a id="{anchor}"></a>' for anchor in anchors])
    if attributes:
        return ProseEdit(end - 1, end - 1, [f" #{anchors[0]}"])
    hashes = _CLOSING_HASHES.match(page.text, end)
    # Between two underscores, an id would be emphasis before it is an id.
    anchor = (
        re.sub(r"(?<![^\W_])_|_(?![^\W_])", r"\\_", anchors[0]) if "\\" in opener else anchors[0]
    )
    return ProseEdit(end, hashes.end() if hashes else end, [f" {opener}{anchor}}}"])


def pin_edits(
    source: MarkdownDocument,
    page: MarkdownDocument,
    places: Sequence[int | None],
    links: Links,
    *,
    is_own: bool,
) -> Iterator[ProseEdit]:
    """Every heading of a site's generated page; otherwise only those that are linked to."""
    site = site_of(source.options.settings, source.text)
    pins_all = site is not None and not is_own
    if not (pins_all or links.wanted):
        return
    rules = [site] if site else [GITHUB, *SITES.values()]
    old, new = ([_slugs_of(each, rule) for rule in rules] for each in (source, page))
    if old == new:
        return
    originals, taken = _heading_blocks(source), explicit_anchors(page.text)
    pairs = {
        number: originals[place]
        for index, number in _heading_blocks(page).items()
        if (place := places[index]) is not None and place in originals
    }
    opener = site.id_opener if site and (pins_all or not site.shows_html) else ""
    followed, restored = _slugs_of(page, GITHUB), {}
    for number, original in pairs.items():
        # With ids, an unchanged heading needs one too, or it could collide with another's.
        anchors = dict.fromkeys(
            before[original]
            for before, after in zip(old, new, strict=True)
            if before[original] != after[number] or (opener and pins_all)
            if before[original] and before[original] not in taken
            if pins_all or before[original] in links.wanted
        )
        if anchors and not (is_own and opener and new[0][number] in links.theirs):
            yield _pin(page, number, list(anchors), opener)
            if pins_all or opener:
                restored[followed[number]] = old[0][original]
        elif pins_all and old[0][original]:
            restored[followed[number]] = old[0][original]
    # In-page links were written to follow the translated headings.
    kept = set() if is_own else set(old[0])
    for start, end in page.body.fragments:
        if (anchor := unquote(page.text[start:end])) in restored and anchor not in kept:
            yield ProseEdit(start, end, [restored[anchor]])
