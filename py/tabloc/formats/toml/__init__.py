"""TOML messages: go-i18n's and Hugo's tables and plurals, and any other tree of strings."""

from tabloc.formats.keyed.dialect import Context, Dialect
from tabloc.formats.keyed.document import KeyedDocument
from tabloc.formats.keyed.plurals import PluralSpelling
from tabloc.formats.keyed.tree import Editor, Node, Path, Tree
from tabloc.formats.text import TextFile
from tabloc.formats.toml.editor import TomlEditor
from tabloc.formats.toml.parser import TomlNode, TomlParser

_FACTS = {"id", "description", "hash", "leftdelim", "rightdelim"}
# What ties the entries of a Hugo menu to each other, and to pages.
_MENU_SETTINGS = {
    "identifier",
    "parent",
    "pageref",
    "url",
    "type",
    "action",
    "icon",
    "target",
    "rel",
}


class GoMessages(Dialect):
    hints = ("go-i18n",)

    def is_setting(self, container: Node, path: Path, key: str) -> bool:
        is_in_item = any(isinstance(step, int) for step in path)
        is_menus = (
            is_in_item and key.lower() in _MENU_SETTINGS and " " not in container.text_at(key)
        )
        return is_menus or super().is_setting(container, path, key)

    def message_field(self, node: Node) -> str | None:
        keys = {str(key).lower() for key in node.children or ()}
        return "other" if node.get("other") and keys - _FACTS == {"other"} else None

    def context(self, container: Node, node: Node) -> Context:
        if node.key == "other" and self.message_field(container):
            return Context(container.text_at("description") or node.comment or container.comment)
        return super().context(container, node)


class TomlDocument(KeyedDocument):
    usual_spelling = PluralSpelling.MAP

    def _parse(self, data: bytes, locale: str = "") -> Tree:
        return TomlParser(TextFile(data, locales=[locale])).tree()

    def _parse_translation(self, data: bytes, locale: str) -> Tree:
        tree = super()._parse_translation(data, locale)
        self._fold_messages(self._tree.root, tree.root)
        return tree

    def _fold_messages(self, source: Node, held: Node) -> None:
        """`goi18n merge` writes a table of `hash` and `other` where the source has a bare text."""
        for node in held.members:
            if not (isinstance(node, TomlNode) and (own := source.get(node.key))):
                continue
            if own.text and self._dialect.message_field(node):
                node.message, node.text = node.get("other"), node.text_at("other")
                node.children = None
            else:
                self._fold_messages(own, node)

    def _editor(self, tree: Tree) -> Editor:
        return TomlEditor(tree, self._tree)

    def _dialect_of(self, messages: Node) -> Dialect:
        return GoMessages(self._tree.file.text)


read = TomlDocument
