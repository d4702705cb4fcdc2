"""An XML file: its elements' text, and edits that keep to its layout."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from tabloc.errors import FormatError
from tabloc.formats.base import Written
from tabloc.formats.text import Splice, TextFile, spliced
from tabloc.formats.xml.entities import character, expand
from tabloc.formats.xml.escaping import escape, escape_attribute
from tabloc.formats.xml.tree import Element, parse

_DECLARATION = re.compile(r"""\A(<\?xml[^>]*?\sencoding\s*=\s*["'])([\w.:-]+)""")
_ATTRIBUTE = re.compile(r"""(\s+)([^\s=]+)\s*=\s*("[^"]*"|'[^']*')""")
_TOKEN = re.compile(r"<!\[CDATA\[(.*?)\]\]>|<!--(.*?)-->|<\?.*?\?>|&([^;]+);", re.DOTALL)
_ENCODED = re.compile("[&<\r]")
_REST_OF_LINE = re.compile(r"[ \t]*(?:<!--(?:(?!-->).)*-->[ \t]*)*(?=[\r\n])")
_BLANK_TO_LINE_END = re.compile(r"[ \t]*(?:\r\n|\r|\n)")
_SPACE = " \t\r\n"
_LONGEST_INDENT = 120


def decoded(data: bytes) -> TextFile:
    declaration = _DECLARATION.match(data[:200].decode("latin-1"))
    encoding = declaration[2] if declaration else None
    # A declaration that can be read byte by byte is not in UTF-16, whatever it says.
    if encoding and re.match("(?i)utf-?(16|32)|unicode|ucs", encoding):
        encoding = None
    return TextFile(data, encoding)


class XmlFile:
    def __init__(self, data: bytes) -> None:
        self.file = decoded(data)
        self.text = self.file.text
        self.newline = self.file.newline
        self.root, self.entities = parse(self.text)

    def error(self, cause: str, element: Element) -> FormatError:
        return self.file.error(cause, element.start)

    def expect_root(self, name: str, label: str) -> None:
        if self.root.name != name:
            cause = f"this is not {label}: its root is <{self.root.tag}>, not <{name}>"
            raise self.error(cause, self.root)

    def written(self, splices: Iterable[Splice]) -> Written:
        text = spliced(self.text, splices)
        return self.file.written(text, lambda text: _DECLARATION.sub(r"\1UTF-8", text))

    # Reading

    def text_of(self, element: Element | None) -> str:
        """All the text inside an element, as a parser gives it."""
        if element is None:
            return ""
        if not element.children:
            return self.decode(element.inner)
        return "".join(
            self.decode(piece) if isinstance(piece, str) else self.text_of(piece)
            for piece in self.content(element)
        )

    def content(self, element: Element) -> Iterator[str | Element]:
        """Its children, and what is between them, still as spelled."""
        position = element.content_start
        for child in element.children:
            if position < child.start:
                yield self.text[position : child.start]
            yield child
            position = child.end
        if position < element.content_end:
            yield self.text[position : element.content_end]

    def decode(self, spelled: str) -> str:
        """The text of content that holds no elements."""
        if not _ENCODED.search(spelled):
            return spelled
        return _TOKEN.sub(self._decode_token, spelled.replace("\r\n", "\n").replace("\r", "\n"))

    def _decode_token(self, token: re.Match[str]) -> str:
        return (
            (character(token[3]) or expand(token[0], self.entities)) if token[3] else token[1] or ""
        )

    def split_at_entities(self, spelled: str) -> list[str]:
        """Decoded text at even indexes; between, references to the document's own entities."""
        pieces: list[str] = []
        position = 0
        for token in _TOKEN.finditer(spelled):
            if token[3] and not character(token[3]):
                pieces += (self.decode(spelled[position : token.start()]), token[0])
                position = token.end()
        return [*pieces, self.decode(spelled[position:])]

    def comment_above(self, offset: int) -> tuple[int, str] | None:
        """The start and text of a comment that opens a line and leads straight up to `offset`."""
        end = self.space_start(offset)
        if not self.text.endswith("-->", 0, end) or self.text.count(self.newline, end, offset) > 1:
            return None
        start = self.text.rfind("<!--", 0, end)
        before = self.space_start(max(start, 0), " \t")
        if start < 0 or self.text[before - 1] not in "\r\n" or "-->" in self.text[start : end - 1]:
            return None
        return start, self.text[start + 4 : end - 3]

    def comments_about(self, element: Element) -> list[str]:
        """Those directly above it, and those that end its line."""
        comments = []
        offset = element.start
        while above := self.comment_above(offset):
            offset = above[0]
            comments.append(above[1])
        comments.reverse()
        if rest := _REST_OF_LINE.match(self.text, element.end):
            comments += (token[2] for token in _TOKEN.finditer(rest[0]))
        return comments

    def span_with_comments(self, element: Element) -> tuple[int, int]:
        start = element.start
        while above := self.comment_above(start):
            start = above[0]
        rest = _REST_OF_LINE.match(self.text, element.end)
        return start, element.end + len(rest[0].rstrip() if rest else "")

    # Layout

    def space_start(self, offset: int, space: str = _SPACE) -> int:
        """Where the white space that ends at `offset` starts."""
        text = self.text
        while offset and text[offset - 1] in space:
            offset -= 1
        return offset

    def line_break(self, element: Element) -> str:
        """The line end and indentation before an element, or "" if it does not start a line."""
        return self._break_before(element.start)

    def _break_before(self, end: int) -> str:
        start = end - _LONGEST_INDENT if end > _LONGEST_INDENT else 0
        before = self.text[start:end]
        rest = before.rstrip(" \t")
        return "" if rest and rest[-1] not in "\r\n" else self.newline + before[len(rest) :]

    @cached_property
    def indent(self) -> str:
        """One level of indentation."""
        for element in self.root.descendants():
            inner, outer = self.line_break(element), self.line_break(element.parent or element)
            if outer and len(inner) > len(outer):
                return inner[len(outer) :]
        return "    "

    def child_break(self, parent: Element) -> str:
        """The line end and indentation that go before each child."""
        if parent.children:
            return self.line_break(parent.children[0])
        outer = self.line_break(parent)
        return outer and outer + self.indent

    def escape(self, text: str) -> str:
        return escape(text, self.newline)

    def borrowed(self, markup: str, origin: "XmlFile") -> str:
        """Another file's markup, with the entities that only it declares written out."""

        def write_out(token: re.Match[str]) -> str:
            if token[3] in origin.entities and token[3] not in self.entities:
                return self.borrowed(origin.entities[token[3]], origin)
            return token[0]

        return _TOKEN.sub(write_out, markup)

    # Edits

    def set_attributes(self, element: Element, values: Mapping[str, str | None]) -> list[Splice]:
        """Change attributes in place, add them after the last, or remove those set to None."""
        pending = {k: v for k, v in values.items() if element.attributes.get(k) != v}
        if not pending:
            return []
        splices = []
        end, quote = element.start + 1 + len(element.tag), '"'
        for attribute in _ATTRIBUTE.finditer(self.text, end, element.content_start):
            end, quote = attribute.end(), attribute[3][0]
            if attribute[2] not in pending:
                continue
            if (value := pending.pop(attribute[2])) is None:
                splices.append(Splice(attribute.start(), end, ""))
            else:
                splices.append(
                    Splice(attribute.start(3) + 1, end - 1, escape_attribute(value, quote))
                )
        for name, value in pending.items():
            if value is not None:
                added = f" {name}={quote}{escape_attribute(value, quote)}{quote}"
                splices.append(Splice(end, end, added))
        return splices

    def fill(self, element: Element, markup: str) -> Splice:
        """Replace an element's content, opening it if it is self-closed."""
        start, end = element.content_start, element.content_end
        if start == end and markup and element.self_closed:
            return Splice(self.space_start(end - 2), end, f">{markup}</{element.tag}>")
        return Splice(start, end, markup)

    def fill_text(self, element: Element, markup: str) -> Splice:
        """Like `fill`, but the comments among the old text are kept."""
        if self.text.find("<!--", element.start, element.content_end) >= 0:
            between = (piece for piece in self.content(element) if isinstance(piece, str))
            tokens = (token for piece in between for token in _TOKEN.finditer(piece))
            markup += "".join(token[0] for token in tokens if token[2] is not None)
        return self.fill(element, markup)

    def insert_after(self, sibling: Element, markup: str) -> Splice:
        """On a line of its own if the sibling has one, and after a comment that ends that line."""
        line_break, end = self.line_break(sibling), sibling.end
        if line_break and self.text[end] != "\n" and (rest := _REST_OF_LINE.match(self.text, end)):
            end = rest.end()
        return Splice(end, end, line_break + markup)

    def insert_before(self, sibling: Element, markup: str) -> Splice:
        """Above the sibling's comment, if it has one."""
        start = above[0] if (above := self.comment_above(sibling.start)) else sibling.start
        return Splice(start, start, markup + self._break_before(start))

    def append(self, parent: Element, markups: Iterable[str]) -> Splice:
        """Add last children. Call it once for a parent."""
        line_break = self.child_break(parent)
        added = "".join(line_break + markup for markup in markups)
        if added and parent.content_start == parent.content_end:
            return self.fill(parent, added + self.line_break(parent))
        end = self.space_start(parent.content_end)
        return Splice(end, end, added)

    def remove(self, element: Element) -> Splice:
        """With its line, if it is alone there."""
        end = element.end
        if not (self.line_break(element) and _BLANK_TO_LINE_END.match(self.text, end)):
            return Splice(element.start, end, "")
        # Taking the line end before it leaves room for insertions after either neighbour.
        start = self.space_start(element.start, " \t")
        start -= 2 if self.text.endswith("\r\n", 0, start) else 1
        return Splice(max(start, 0), end, "")

    def rearrange(
        self,
        parent: Element,
        present: Mapping[str, Sequence[Element]],
        wanted: Mapping[str, Sequence[str]],
    ) -> list[Splice]:
        """Remove the children whose key is not wanted, and add, in order, those not present."""
        splices: list[Splice] = []
        pending: list[str] = []
        for key, markups in wanted.items():
            if key in present:
                splices += (self.insert_before(present[key][0], markup) for markup in pending)
                pending.clear()
            else:
                pending += markups
        if pending:
            splices.append(self.append(parent, pending))
        gone = (element for key in present if key not in wanted for element in present[key])
        return [*splices, *map(self.remove, gone)]
