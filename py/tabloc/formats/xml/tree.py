"""A light tree of elements that know where they are in the text."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from xml.parsers import expat

from tabloc.errors import FormatError
from tabloc.formats.base import MAX_NESTING
from tabloc.formats.text import TOO_DEEP
from tabloc.formats.xml.entities import check_expansion

_START_TAG = re.compile(r"""(?:[^>"']++|"[^"]*+"|'[^']*+')*+>""")
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


class Element:
    """`start <= content_start <= content_end <= end`, as offsets into the file's text.

    In a self-closed element the last three are equal.
    """

    __slots__ = ("_text", "attributes", "children", "content_end", "name", "parent", "start", "tag")

    tag: str
    """As spelled, with any prefix."""
    name: str
    """Without its prefix."""
    attributes: dict[str, str]
    """By name as spelled, such as "xml:lang"."""
    children: list["Element"]
    parent: "Element | None"
    start: int
    content_end: int
    _text: str

    @property
    def content_start(self) -> int:
        end = self.start + len(self.tag) + 1
        if self._text[end] == ">":
            return end + 1
        tag = _START_TAG.match(self._text, self.start)
        assert tag
        return tag.end()

    @property
    def self_closed(self) -> bool:
        end = self.content_end
        return not self.children and self._text[end - 2] == "/" and self.content_start == end

    @property
    def end(self) -> int:
        text, end = self._text, self.content_end
        return end if text[end - 2] == "/" and self.self_closed else text.index(">", end) + 1

    @property
    def start_tag(self) -> str:
        return self._text[self.start : self.content_start]

    @property
    def end_tag(self) -> str:
        return self._text[self.content_end : self.end]

    @property
    def inner(self) -> str:
        """Its content, as spelled."""
        return self._text[self.content_start : self.content_end]

    @property
    def outer(self) -> str:
        return self._text[self.start : self.end]

    @property
    def prefix(self) -> str:
        """With its colon, or ""."""
        return self.tag[: -len(self.name)]

    @property
    def namespace(self) -> str:
        return self.inherited(f"xmlns:{self.prefix}".rstrip(":")) or ""

    def inherited(self, attribute: str) -> str | None:
        """The attribute's value here, or else on the nearest ancestor that has it."""
        element: Element | None = self
        while element and attribute not in element.attributes:
            element = element.parent
        return element.attributes[attribute] if element else None

    def find(self, name: str) -> "Element | None":
        for child in self.children:
            if child.name == name:
                return child
        return None

    def find_all(self, name: str) -> list["Element"]:
        return [child for child in self.children if child.name == name]

    def descendants(self, *names: str) -> Iterator["Element"]:
        """In document order; all of them, if no names are given."""
        pending = self.children[::-1]
        while pending:
            element = pending.pop()
            if not names or element.name in names:
                yield element
            pending += element.children[::-1]


def parse(text: str) -> tuple[Element, dict[str, str]]:
    """The root, and the values of the internal entities."""
    # In UTF-16, expat's byte offsets are twice ours, but for the characters that take two units.
    data = text.encode("utf-16-le", "surrogatepass")
    wide = []
    if len(data) != 2 * len(text):
        wide = [match.start() + before for before, match in enumerate(_ASTRAL.finditer(text))]
    parser = expat.ParserCreate("UTF-16LE")
    parser.specified_attributes = True
    top = Element()
    top.children = []
    stack = [top]
    names: dict[str, str] = {}
    entities: dict[str, str] = {}

    def on_start(tag: str, attributes: dict[str, str]) -> None:
        if len(stack) > MAX_NESTING:
            raise FormatError(TOO_DEEP, parser.CurrentLineNumber)
        offset = parser.CurrentByteIndex >> 1
        element = Element()
        element.start = offset - bisect_left(wide, offset) if wide else offset
        element.tag = tag
        element.name = names.get(tag) or names.setdefault(tag, tag.rpartition(":")[2] or tag)
        element.attributes = attributes
        element.children = []
        element._text = text
        element.parent = parent = stack[-1]
        parent.children.append(element)
        stack.append(element)

    def on_end(_tag: str) -> None:
        offset = parser.CurrentByteIndex >> 1
        stack.pop().content_end = offset - bisect_left(wide, offset) if wide else offset

    def on_entity(name: str, is_parameter: bool, value: str | None, *_where: str | None) -> None:
        if value is not None and not is_parameter:
            entities.setdefault(name, value)

    def on_doctype_end() -> None:
        if entities:
            check_expansion(text, entities, parser.CurrentLineNumber)
            # With this handler set, expat leaves references in content unexpanded.
            parser.DefaultHandler = lambda _text: None

    parser.StartElementHandler = on_start
    parser.EndElementHandler = on_end
    parser.EntityDeclHandler = on_entity
    parser.EndDoctypeDeclHandler = on_doctype_end
    try:
        parser.Parse(data, True)
    except expat.ExpatError as error:
        cause = expat.ErrorString(error.code)
        if cause == expat.errors.XML_ERROR_INVALID_TOKEN:
            found = data[parser.ErrorByteIndex :][:4].decode("utf-16-le", "replace")[:1]
            cause = f"the character {found!r} is not allowed here"
            cause += ' (in text, "&" and "<" must be escaped)' if found.isprintable() else ""
        if len(stack) > 1:
            cause += f", inside <{stack[-1].tag}>"
        raise FormatError(f"this is not well-formed XML: {cause}", error.lineno) from None
    root = top.children[0]
    root.parent = None
    return root, entities
