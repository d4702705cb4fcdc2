"""The messages and terms of a Fluent file, and where their patterns lie in its text."""

from typing import NamedTuple

from fluent.syntax import ast, parse

from tabloc.errors import FormatError
from tabloc.formats.text import TOO_DEEP, TextFile

INDENT = "    "


class Slot(NamedTuple):
    """A value or an attribute."""

    id: str
    attribute: str
    pattern: ast.Pattern
    start: int
    """Just after its equals sign."""
    end: int
    lead: str
    """The white space before its pattern."""
    indent: str
    """For the further lines of its pattern."""


class FluentEntry(NamedTuple):
    id: str
    comment: str
    start: int
    """With its comment."""
    after_equals: int
    end: int
    slots: list[Slot]


def span(node: ast.SyntaxNode) -> tuple[int, int]:
    assert node.span is not None
    return node.span.start, node.span.end


class Resource:
    def __init__(self, data: bytes) -> None:
        self.file = TextFile(data)
        if self.file.newline == "\r":
            raise FormatError("Fluent's lines must end with LF or CRLF, and these end with CR", 1)
        self.entries: list[FluentEntry] = []
        self.by_id: dict[str, FluentEntry] = {}
        """Of a repeated id, programs use the first."""
        try:
            body = parse(self.file.text).body
        except RecursionError:
            raise FormatError(TOO_DEEP) from None
        for node in body:
            if isinstance(node, ast.Junk):
                problem = node.annotations[0]
                cause = problem.message or "this is not a message"
                raise self.file.error(cause[0].lower() + cause[1:], span(problem)[0])
            if isinstance(node, ast.Message | ast.Term):
                entry = self._entry(node)
                self.entries.append(entry)
                self.by_id.setdefault(entry.id, entry)

    def _entry(self, node: ast.Message | ast.Term) -> FluentEntry:
        name = f"-{node.id.name}" if isinstance(node, ast.Term) else node.id.name
        slots = [self._slot(name, "", node.id, node.value)] if node.value else []
        for attribute in node.attributes:
            own = attribute.id.name
            slots.append(self._slot(f"{name}.{own}", own, attribute.id, attribute.value))
        comment = (node.comment.content or "").strip() if node.comment else ""
        return FluentEntry(
            name, comment, span(node)[0], self._after_equals(node.id), slots[-1].end, slots
        )

    def _after_equals(self, name: ast.Identifier) -> int:
        return self.file.text.index("=", span(name)[1]) + 1

    def _slot(self, key: str, attribute: str, name: ast.Identifier, pattern: ast.Pattern) -> Slot:
        start = self._after_equals(name)
        raw = self.file.text[start : span(pattern)[1]].rstrip(" \r\n")
        lead = raw[: len(raw) - len(raw.lstrip(" \r\n"))].replace("\r", "")
        indent = INDENT * (2 if attribute else 1)
        if "\n" in lead:
            indent = lead.rpartition("\n")[2] or indent
            lead = f"{lead.rstrip(' ')}{indent}"
        return Slot(key, attribute, pattern, start, start + len(raw), lead, indent)
