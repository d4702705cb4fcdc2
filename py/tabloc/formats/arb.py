"""Flutter's ARB: ICU messages in flat JSON, each described by the entry `@key`."""

from tabloc.formats.json import JsonDocument
from tabloc.formats.json.dialects import PlainJson
from tabloc.formats.keyed.dialect import Dialect
from tabloc.formats.keyed.tree import Node, Path, Tree


class _Arb(PlainJson):
    has_plural_keys = False

    def is_setting(self, container: Node, path: Path, key: str) -> bool:
        return key.startswith("@")

    def locale_member(self, root: Node) -> Node | None:
        return root.get("@@locale")

    def spell_locale(self, locale: str) -> str:
        return locale.replace("-", "_")


class ArbDocument(JsonDocument):
    usual_syntax = "arb"
    container = ""

    def _parse(self, data: bytes, locale: str = "") -> Tree:
        tree = super()._parse(data, locale)
        if tree.root.is_list:
            raise tree.file.error("an ARB file is an object, not an array", tree.root.start)
        return tree

    def _dialect_of(self, messages: Node) -> Dialect:
        return _Arb("")


read = ArbDocument
