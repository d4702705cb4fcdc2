"""A literal as a document. It is edited as JSON is, in its language's spelling."""

import re
from collections import Counter
from collections.abc import Iterator

from tabloc.formats.json.dialects import dialect_of
from tabloc.formats.json.editor import JsonEditor
from tabloc.formats.keyed.dialect import Dialect
from tabloc.formats.keyed.document import KeyedDocument
from tabloc.formats.keyed.plurals import PluralSpelling
from tabloc.formats.keyed.tree import Editor, MemberChanges, Node, Tree, Value, opened
from tabloc.formats.literals.language import SourceLanguage
from tabloc.formats.literals.parser import LiteralNode
from tabloc.formats.text import Splice, indent_at

_KEY = re.compile(r"""(["']).*?\1|[\w$]+""")


def _below(node: Node) -> Iterator[LiteralNode]:
    for member in node.members:
        if isinstance(member, LiteralNode):
            yield member
            yield from _below(member)


def _is_code(value: Value) -> bool:
    return isinstance(value, LiteralNode) and value.is_code


class LiteralEditor(JsonEditor):
    def __init__(self, tree: Tree, model: Tree, language: SourceLanguage) -> None:
        self._language = language
        self._comment = language.comment
        super().__init__(tree, model)

    def _learn(self, tree: Tree) -> None:
        text, root = tree.file.text, tree.root
        nodes = list(_below(root))
        quotes = Counter(node.quote for node in nodes if node.quote in ("'", '"'))
        self._quote = max(quotes, key=quotes.__getitem__, default="'")
        self._key_quote = next((n.key_quote for n in nodes if n.key_quote in quotes), self._quote)
        self._has_bare_keys = any(not n.key_quote and n.head < n.start for n in nodes)
        self._keyword = root.keyword if isinstance(root, LiteralNode) else ""
        self._step = indent_at(text, root.members[-1].head) if root.members else "    "
        self._colon = ": " if self._language.arrow == ":" else f" {self._language.arrow} "
        self._space = " "

    def _string(self, text: str) -> str:
        return self._language.literal(text, self._quote)

    def _key(self, key: str) -> str:
        return self._language.key(key, self._key_quote, self._has_bare_keys)

    def _brackets(self, is_map: bool) -> tuple[str, str]:
        if self._keyword:
            return f"{self._keyword}(", ")"
        brackets = self._language.map_brackets if is_map else "[]"
        return brackets[0], brackets[1]

    def _spell(self, value: Value, indent: str | None) -> str:
        """Code is not copied: it might name what this file does not import."""
        value = opened(value)
        if isinstance(value, dict):
            value = {key: item for key, item in value.items() if not _is_code(item)}
        return "null" if _is_code(value) else super()._spell(value, indent)

    def replace(self, node: Node, value: Value) -> None:
        assert isinstance(node, LiteralNode)
        if node.is_code:
            return
        if isinstance(value, str):
            spelled = self._language.literal(value, node.quote or self._quote)
        else:
            spelled = self._spell(value, indent_at(self._text, node.head))
        self.splices.append(Splice(node.start - len(node.keyword), node.end, spelled))

    def rename(self, node: Node, key: str) -> None:
        if old := _KEY.match(self._text, node.head):
            self.splices.append(Splice(*old.span(), self._key(key)))

    def _fill_empty(self, container: Node, changes: MemberChanges) -> None:
        new = dict(changes.first)
        indent = indent_at(self._text, container.head) or ""
        spelled = self._spell(list(new.values()) if container.is_list else new, indent)
        members = spelled[len(self._keyword) + 1 : -1]
        inside = container.start + 1
        rest = self._text[inside : inside + 2]
        self.splices.append(Splice(inside, inside, members.rstrip() if rest.isspace() else members))


class LiteralDocument(KeyedDocument):
    usual_spelling = PluralSpelling.SUFFIX
    language: SourceLanguage

    def _editor(self, tree: Tree) -> Editor:
        return LiteralEditor(tree, self._tree, self.language)

    def _dialect_of(self, messages: Node) -> Dialect:
        return dialect_of(messages, self._tree.file.text)
