"""Builds a tree with offsets from PyYAML's events. Aliases are followed, never expanded."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import yaml
from yaml.reader import ReaderError

from tabloc.formats.base import MAX_NESTING
from tabloc.formats.keyed.tree import Key, Node, Tree, repeated_keys_notice
from tabloc.formats.text import TOO_DEEP, TextFile, indent_at, whole_characters
from tabloc.formats.yaml.scalars import is_text

MAX_ALIASED_BYTES = 10 * 1024 * 1024
"""What aliases may add to a file, were they written out."""

_NODE_BYTES = 32
_END_EVENTS = (yaml.SequenceEndEvent, yaml.MappingEndEvent)
_STRING_TAGS = (None, "!", "tag:yaml.org,2002:str")
_TRIVIA = r"(?:\s|#[^\r\n]*+)*+"
_GAP = re.compile(r"[ \t]+")
_SKIP = re.compile(_TRIVIA)
_PROPERTY = re.compile(rf"{_TRIVIA}[&!][^\s,\[\]{{}}]*+")
_COLON = re.compile(rf"{_TRIVIA}:")
_TRAILING_COMMENT = re.compile(r"[ \t]++#([^\r\n]*)")
_DISPUTED_BREAK = re.compile("[\x85\u2028\u2029]")
_LINE = re.compile(r"[^\r\n]*+(?:\r\n|\r|\n)")


class YamlNode(Node):
    style: str | None = None
    """A scalar's quote or block indicator."""
    is_flow = False
    in_flow = False
    holds_anchor = False
    column = 0
    key_start = 0
    key_end = 0
    lead = 0
    """The end of its colon or dash, and of any anchor or tag."""
    top = 0
    """The start of its line, or of the comments that are right above it."""
    weight = _NODE_BYTES
    height = 0


@dataclass(slots=True)
class YamlTree(Tree):
    key_spellings: dict[str, str] = field(default_factory=dict)
    """`no`, `"no"` and `404` are different keys to a program."""
    styles: Counter[str | None] = field(default_factory=Counter)
    map_indent: int | None = None
    list_indent: int | None = None


class _Loader(yaml.BaseLoader):
    """Tabs are allowed anywhere but in indentation, though PyYAML alone refuses them."""

    def scan_to_next_token(self) -> None:
        scanner: Any = super()
        scanner.scan_to_next_token()
        while self.buffer[self.pointer] == "\t" and (gap := _GAP.match(self.buffer, self.pointer)):
            is_indent = indent_at(self.buffer, self.pointer) is not None and not self.flow_level
            if is_indent and self.buffer[gap.end()] not in "#\r\n\0":
                mark = scanner.get_mark()
                raise yaml.MarkedYAMLError(
                    problem="a line is indented with a tab", problem_mark=mark
                )
            scanner.forward(len(gap.group()))
            scanner.scan_to_next_token()

    def scan_plain_spaces(self, indent: int, start_mark: Any) -> Any:
        scanner: Any = super()
        gap = _GAP.match(self.buffer, self.pointer)
        if gap and "\t" in gap.group():
            scanner.forward(len(gap.group()))
            if self.buffer[gap.end()] not in "\r\n":
                return [gap.group()]
        return scanner.scan_plain_spaces(indent, start_mark)


def parse(data: bytes, locale: str = "") -> YamlTree:
    file = TextFile(data, locales=[locale])
    try:
        return _YamlParser(file).tree()
    except yaml.MarkedYAMLError as error:
        cause = ", ".join(filter(None, (error.context, error.problem)))
        raise file.error(cause, error.problem_mark.index if error.problem_mark else 0) from None
    except ReaderError as error:
        raise file.error("a control character is not allowed in YAML", error.position) from None


class _YamlParser:
    def __init__(self, file: TextFile) -> None:
        self._file = file
        self._text = file.text
        self._loader: Any = _Loader(file.text)
        self._anchors: dict[str, YamlNode] = {}
        self._aliased = 0
        self._repeated: list[Key] = []
        self._position = 0
        """The end of the last thing that was not a comment."""
        end = len(file.text)
        self._tree = YamlTree(file, YamlNode("", end, end, end))

    def _next(self) -> Any:
        try:
            return self._loader.get_event()
        except (ValueError, OverflowError):
            raise self._file.error("an escape names no character", self._loader.index) from None

    def tree(self) -> YamlTree:
        self._next()
        seen = False
        while isinstance(self._next(), yaml.DocumentStartEvent):
            event = self._next()
            start = self._position = event.start_mark.index
            root = YamlNode("", start, start, start)
            root.lead = start
            self._value(root, event, 1)
            if not root.is_blank and (seen or root.children is None):
                cause = "a second document starts here" if seen else "expected keys, but found text"
                raise self._file.error(cause, start)
            if not seen:
                self._tree.root, seen = root, True
            self._next()
        self._tree.notices = repeated_keys_notice(self._repeated)
        return self._tree

    def _after(self, pattern: re.Pattern[str], offset: int) -> int:
        match = pattern.match(self._text, offset)
        return match.end() if match else offset

    def _value(self, node: YamlNode, event: Any, depth: int) -> None:
        node.start, node.end = event.start_mark.index, event.end_mark.index
        if isinstance(event, yaml.AliasEvent):
            self._alias(node, event.anchor or "", depth)
            return
        lead = node.lead
        for _ in filter(None, (event.anchor, event.tag)):
            node.start = node.lead = self._after(_PROPERTY, node.start)
        if event.anchor or event.tag:
            node.start = self._after(_SKIP, node.start)
        if isinstance(event, yaml.ScalarEvent):
            self._scalar(node, event)
            if event.tag and not event.anchor:
                # A value of another kind must not get this tag.
                node.lead = lead
        else:
            self._check_depth(depth, node)
            self._collection(node, event, depth)
        self._position = node.end
        if event.anchor:
            self._anchors[event.anchor] = node
            node.holds_anchor = True
        node.pinned = node.holds_anchor

    def _check_depth(self, depth: int, node: Node) -> None:
        if depth > MAX_NESTING:
            raise self._file.error(TOO_DEEP, node.start)

    def _alias(self, node: YamlNode, name: str, depth: int) -> None:
        target = self._anchors.get(name)
        if target is None:
            raise self._file.error(f"the alias *{name} has no finished anchor above it", node.start)
        self._aliased += target.weight
        if self._aliased > MAX_ALIASED_BYTES:
            cause = f"aliases expand past the limit of {MAX_ALIASED_BYTES >> 20} MB"
            raise self._file.error(cause, node.start)
        self._check_depth(depth + target.height - 1, node)
        node.weight, node.height = target.weight, target.height
        _share(node, target)
        self._position = node.end

    def _scalar(self, node: YamlNode, event: Any) -> None:
        value, node.style = event.value, event.style
        node.weight += len(value)
        if not value and not node.style:
            node.start = node.end = node.lead
            return
        if node.style in ("|", ">"):
            node.end = self._block_end(node, value)
        if event.tag not in _STRING_TAGS:
            spelled = yaml.safe_dump(value, default_style='"', width=1 << 30).strip()
            node.raw = (
                f"!<{event.tag}> {spelled}" if event.tag[0] != "!" else f"{event.tag} {spelled}"
            )
        elif node.style or event.tag or is_text(value, node.key):
            node.text = whole_characters(value) if node.style == '"' else value
            self._tree.styles[node.style] += 1
        else:
            node.raw = value
        if comment := _TRAILING_COMMENT.match(self._text, node.end):
            node.comment = f"{node.comment}\n{comment[1].strip()}".strip()

    def _block_end(self, node: YamlNode, value: str) -> int:
        """The end of its last line. Blank lines below count only where the value keeps them."""
        spelled = self._text[node.start : node.end]
        if value.endswith("\n\n"):
            return node.start + len(spelled.removesuffix("\n").removesuffix("\r"))
        end = node.start + len(spelled.rstrip(" \r\n"))
        while self._text.startswith(" ", end):
            end += 1
        return end

    def _collection(self, node: YamlNode, event: Any, depth: int) -> None:
        node.is_list = isinstance(event, yaml.SequenceStartEvent)
        node.is_flow = bool(event.flow_style)
        self._position = node.start + 1 if node.is_flow else node.lead
        members: list[YamlNode] = []
        while type(event := self._next()) not in _END_EVENTS:
            if node.is_list:
                member = self._item(len(members), event, node.is_flow)
            else:
                member = self._entry(event, node.is_flow)
                event = self._next()
            member.in_flow = node.is_flow
            self._value(member, event, depth + 1)
            node.weight += member.weight
            node.height = max(node.height, member.height)
            node.holds_anchor |= member.holds_anchor
            members.append(member)
        node.height += 1
        node.end = event.end_mark.index if node.is_flow else members[-1].end
        node.members = members
        node.children = self._children(members)
        if not node.is_flow and node.key_end:
            self._learn_indent(node, members[0].column - node.column)

    def _learn_indent(self, node: YamlNode, indent: int) -> None:
        if node.is_list and self._tree.list_indent is None:
            self._tree.list_indent = indent
        elif not node.is_list and self._tree.map_indent is None:
            self._tree.map_indent = indent

    def _item(self, index: int, event: Any, in_flow: bool) -> YamlNode:
        head = event.start_mark.index if in_flow else self._after(_SKIP, self._position)
        node = self._member(index, head, in_flow)
        node.lead = head if in_flow else head + 1
        return node

    def _entry(self, event: Any, in_flow: bool) -> YamlNode:
        start, end = event.start_mark.index, event.end_mark.index
        if not isinstance(event, yaml.ScalarEvent):
            raise self._file.error("a key must be plain text, not a map, list or alias", start)
        key = whole_characters(event.value)
        is_explicit = self._text[max(start - 2, 0) : start] == "? "
        node = self._member(key, start - 2 * is_explicit, in_flow)
        node.key_start, node.key_end = start, end
        node.lead = self._after(_COLON, end)
        if event.anchor:
            self._anchors[event.anchor] = YamlNode(key, start, start, end, key)
            node.holds_anchor = True
        elif not _LINE.match(self._text, start, end):
            self._tree.key_spellings.setdefault(key, self._text[start:end])
        return node

    def _member(self, key: Key, head: int, in_flow: bool) -> YamlNode:
        node = YamlNode(key, head, head, head)
        if in_flow:
            return node
        node.top = head
        while node.top and self._text[node.top - 1] not in "\r\n":
            node.top -= 1
        if odd := _DISPUTED_BREAK.search(self._text, node.top, head):
            cause = f"U+{ord(odd[0]):04X} ends a line only in YAML 1.1; use an ordinary line end"
            raise self._file.error(cause, odd.start())
        node.column = head - node.top
        comments = []
        # The root starts at its first key, so the comments that open a file are nobody's.
        for line in reversed(_LINE.findall(self._text, self._position, node.top)[1:]):
            if not line.lstrip().startswith("#"):
                break
            node.top -= len(line)
            comments.append(line.strip().lstrip("#").strip())
        node.comment = "\n".join(reversed(comments)).strip()
        return node

    def _children(self, members: list[YamlNode]) -> dict[Key, Node]:
        own: dict[Key, Node] = {member.key: member for member in members}
        self._repeated += [m.key for m in members if own[m.key] is not m and m.key != "<<"]
        if "<<" not in own or own["<<"].children is None:
            return own
        children: dict[Key, Node] = {}
        for member in members:
            if member.key != "<<":
                children[member.key] = member
                continue
            member.pinned = True
            for source in (member.children or {}).values() if member.is_list else (member,):
                for key, child in (source.children or {}).items():
                    if key in own:
                        # Without it, the merged value would show in its place.
                        own[key].pinned = True
                    elif key not in children:
                        children[key] = heir = YamlNode(key, member.head, member.start, member.end)
                        heir.inherited = heir.pinned = True
                        _share(heir, child)
        return children


def _share(node: Node, target: Node) -> None:
    node.alias = target.alias or target
    node.alias.is_shared = True
    node.text, node.raw = target.text, target.raw
    node.children, node.is_list = target.children, target.is_list
