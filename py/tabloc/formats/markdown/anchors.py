"""Keeps in-page links pointing at their headings, whose anchors change with their text."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

from tabloc.formats.markdown.parser import Parser
from tabloc.formats.markdown.sites import GITHUB, Site
from tabloc.formats.prose.document import Edited, ProseEdit

_EXPLICIT = re.compile(r"""\s(?:id|name)=["']([^"'<>]+)|\{#([^\s{}]+)|\[\[([^\s\[\]]+)\]\]""")


def explicit_anchors(text: str) -> set[str]:
    return {"".join(groups) for groups in _EXPLICIT.findall(text)}


def slugs(parser: Parser, headings: Iterable[str], site: Site = GITHUB) -> Iterator[str]:
    seen: Counter[str] = Counter()
    for heading in headings:
        text = "".join(
            heading[piece.start : piece.end].strip("`").strip()
            if piece.name == "code" and not piece.is_tag
            else piece.text * (piece.role == "text")
            for piece in parser.pieces(heading)
        )
        slug = base = site.slug(text)
        while slug in seen:
            seen[base] += 1
            slug = f"{base}{site.repeat_mark}{seen[base]}"
        seen[slug] = 0
        yield slug


def link_edits(
    parser: Parser,
    source: str,
    translated: Edited,
    headings: list[tuple[int, int]],
    fragments: list[tuple[int, int]],
) -> Iterator[ProseEdit]:
    if not fragments:
        return
    old = slugs(parser, (source[start:end] for start, end in headings))
    new = slugs(parser, (translated.span(start, end) for start, end in headings))
    moved = {before: after for before, after in zip(old, new, strict=True) if before != after}
    explicit = explicit_anchors(source)
    for start, end in fragments:
        anchor = unquote(source[start:end])
        if anchor and anchor not in explicit and anchor.lower() in moved:
            yield ProseEdit(start, end, [moved[anchor.lower()]])
