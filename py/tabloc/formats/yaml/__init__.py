"""YAML messages, as Rails, Symfony and static site generators keep them."""

from typing import cast

from tabloc.formats.keyed.dialect import Dialect, key_by_id
from tabloc.formats.keyed.document import KeyedDocument
from tabloc.formats.keyed.plurals import PluralSpelling
from tabloc.formats.keyed.tree import Editor, Node, Path, Tree
from tabloc.formats.yaml.editor import YamlEditor
from tabloc.formats.yaml.parser import YamlTree, parse
from tabloc.inline.strings import GENERAL, Tokens
from tabloc.model.locales import language

_RAILS_SETTINGS = {("date", "order"), ("i18n", "plural"), ("i18n", "transliterate")}
_NUMBER_SETTINGS = {"round_mode", "format", "negative_format"}


class _Yaml(Dialect):
    def is_setting(self, container: Node, path: Path, key: str) -> bool:
        if path[:1] == ("number",) and key in _NUMBER_SETTINGS:
            member = container.get(key)
            return member is not None and member.children is None
        is_rails = len(path) == 1 and (path[0], key) in _RAILS_SETTINGS
        return is_rails or super().is_setting(container, path, key)


class YamlDocument(KeyedDocument):
    usual_spelling = PluralSpelling.MAP

    def _parse(self, data: bytes, locale: str = "") -> Tree:
        tree = parse(data, locale)
        key_by_id(tree.root)
        return tree

    def _editor(self, tree: Tree) -> Editor:
        return YamlEditor(cast(YamlTree, tree), cast(YamlTree, self._tree))

    def _dialect_of(self, messages: Node) -> Dialect:
        is_rails = messages is not self._tree.root
        syntax = GENERAL if is_rails else GENERAL | Tokens.SYMFONY
        text = self._tree.file.text
        dialect = _Yaml(text, syntax if "%{" in text else syntax | Tokens.PIPES)
        dialect.hints = ("rails",) * is_rails
        return dialect

    def _could_be_language(self, key: str) -> bool:
        # Many short words, such as "nav", are also the three-letter code of some language.
        return len(language(key)) == 2 == len(
            key.replace("_", "-").partition("-")[0]
        ) or super()._could_be_language(key)


read = YamlDocument
