"""The passages in HTML, whether it is a page or a part of a Markdown file."""

from collections.abc import Iterable, Iterator
from functools import partial

from tabloc.formats.html.spelling import spell_html, spell_unquoted
from tabloc.formats.prose.passage import Passage
from tabloc.formats.prose.pieces import Excerpt, Inner, ProsePiece, passages


def text_passages(
    excerpt: Excerpt, pieces: list[ProsePiece], kinds: dict[ProsePiece, str]
) -> Iterator[Passage]:
    for group in passages(pieces, excerpt.text, split_strays=True):
        kind = next((kinds[piece] for piece in group if piece in kinds), "paragraph")
        yield Passage(excerpt, group, kind, spell_html)


def attribute_passages(excerpt: Excerpt, inner: Inner, reserved: str = "") -> Iterable[Passage]:
    if not inner.quote and len(inner.pieces) > 1:
        return ()  # there is no telling where a template's unquoted value ends
    spell = spell_html if inner.quote else spell_unquoted
    speller = partial(spell, reserved=reserved + inner.quote)
    groups = passages(inner.pieces, excerpt.text, split_strays=True)
    return [Passage(excerpt, group, "attribute", speller) for group in groups]
