"""One tag as a piece, with the attributes that people read."""

import re
from typing import NamedTuple

from tabloc.formats.prose.pieces import Inner, ProsePiece, names
from tabloc.formats.prose.templates import FILLER, Templates

VOID = names("area base br col embed hr img input link meta param source track wbr")
BLOCK = names(
    """address area article aside audio base blockquote body canvas caption center col colgroup
    datalist dd desc details dialog dir div dl dt fieldset figcaption figure footer form frame
    frameset h1 h2 h3 h4 h5 h6 head header hgroup hr html iframe legend li link main map menu meta
    nav noframes noscript object ol optgroup option p pre script search section select style summary
    table tbody td template textarea tfoot th th:block thead title tr track ul video xmp"""
)
_READ = names(
    """alt title placeholder label aria-label aria-description aria-placeholder
    aria-roledescription aria-valuetext"""
)
_READ_ON_COMPONENTS = _READ | names("description caption summary subtitle heading")
_READ_META = names(
    """description keywords og:title og:description og:image:alt twitter:title twitter:description
    twitter:image:alt"""
)
_ICON_FONTS = ("material-icons", "material-symbols")
_ICON_ELEMENTS = names("mat-icon md-icon v-icon")
_NAME = re.compile(rf"</?([^\s/>{FILLER}]*)")
_ATTRIBUTE = re.compile(r"""([^\s/>=]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]*)))?""")


class Attribute(NamedTuple):
    value: str
    start: int
    end: int
    quote: str


class Tag(NamedTuple):
    name: str
    attributes: dict[str, Attribute]
    attributes_end: int

    def value(self, name: str) -> str:
        return self.attributes[name].value.lower() if name in self.attributes else ""


def read_tag(masked: str, start: int, end: int) -> Tag:
    name = _NAME.match(masked, start, end)
    assert name
    attributes: dict[str, Attribute] = {}
    position = name.end()
    for match in _ATTRIBUTE.finditer(masked, position, end):
        position = match.end()
        if (group := match.lastindex or 1) > 1:
            quote = {2: '"', 3: "'"}.get(group, "")
            attribute = Attribute(match[group], *match.span(group), quote)
            attributes.setdefault(match[1].lower().strip(FILLER), attribute)
    return Tag(name[1], attributes, position)


def _is_read(tag: Tag, attribute: str) -> bool:
    if attribute == "value":
        return tag.name == "input" and tag.value("type") in ("button", "submit", "reset")
    if attribute == "content":
        return tag.name == "meta" and (tag.value("name") or tag.value("property")) in _READ_META
    if attribute == "abbr":
        return tag.name == "th"
    return attribute in (_READ_ON_COMPONENTS if tag.name[:1].isupper() else _READ)


def _holds_a_name(tag: Tag, classes: list[str]) -> bool:
    """That of an icon, which a font draws, or of a language, in a link to that language."""
    if tag.name in _ICON_ELEMENTS or any(name.startswith(_ICON_FONTS) for name in classes):
        return True
    return tag.name == "a" and tag.value("lang") == tag.value("hreflang") != ""


def tag_piece(
    source: Templates, start: int, end: int, *, shift: int = 0, jsx: bool = False
) -> ProsePiece:
    """`shift` is added to offsets. In JSX, names keep their case and only strings are read."""
    tag = read_tag(source.masked, start, end)
    tag = tag if jsx else tag._replace(name=tag.name.lower())
    piece = ProsePiece("open", start + shift, end + shift, name=tag.name, is_tag=True)
    if source.masked.startswith("</", start):
        piece.role = "close"
        return piece
    if tag.name in VOID or source.masked.endswith("/>", start, end):
        piece.role = "placeholder"
        piece.loose = tag.name in ("br", "input", "source")
    classes = f"{tag.value('class')} {tag.value('classname')}".split()
    piece.translate = {"yes": True, "no": False}.get(tag.value("translate"))
    if "notranslate" in classes or (piece.translate is None and _holds_a_name(tag, classes)):
        piece.translate = False
    inner: list[Inner] = []
    for name, (value, first, last, quote) in tag.attributes.items():
        if name in ("href", "to") and value.startswith("#") and FILLER not in value:
            inner.append(Inner("fragment", first + 1 + shift, last + shift))
        elif _is_read(tag, name) and value.strip(FILLER + " ") and (quote or not jsx):
            span = (first - len(quote) + shift, last + len(quote) + shift)
            inner.append(Inner(name, *span, source.pieces(first, last, shift), quote))
    piece.inner = inner
    return piece
