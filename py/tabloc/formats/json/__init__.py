"""JSON messages: nested or flat keys, i18next, ICU, FormatJS and Chrome's `messages.json`."""

from tabloc.formats.json.dialects import dialect_of
from tabloc.formats.json.editor import JsonEditor
from tabloc.formats.json.parser import parse
from tabloc.formats.keyed.dialect import Dialect, key_by_id
from tabloc.formats.keyed.document import KeyedDocument
from tabloc.formats.keyed.plurals import PluralSpelling
from tabloc.formats.keyed.tree import Editor, Node, Tree


class JsonDocument(KeyedDocument):
    usual_spelling = PluralSpelling.SUFFIX
    spells_any_text = True

    def _parse(self, data: bytes, locale: str = "") -> Tree:
        tree = parse(data, locale)
        key_by_id(tree.root)
        return tree

    def _editor(self, tree: Tree) -> Editor:
        return JsonEditor(tree, self._tree)

    def _dialect_of(self, messages: Node) -> Dialect:
        return dialect_of(messages, self._tree.file.text)


read = JsonDocument
