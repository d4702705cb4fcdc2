"""Flutter's ARB: ICU messages in flat JSON, each described by the entry `@key`."""

import re

from tabloc.formats.json import JsonDocument
from tabloc.formats.json.dialects import PlainJson
from tabloc.formats.keyed.dialect import Dialect
from tabloc.formats.keyed.tree import Node, Path, Tree
from tabloc.inline.strings import Tokens

_SYNTAX = Tokens.ICU | Tokens.TAGS | Tokens.PRINTF
# Flutter reads apostrophes as quotes only with `use-escaping`, which shows in the messages.
_shows_escaping = re.compile(r"\w''\w|'[{}]'").search


class _Arb(PlainJson):
    has_plural_keys = False

    def is_setting(self, container: Node, path: Path, key: str) -> bool:
        return key.startswith("@")

    def locale_member(self, root: Node) -> Node | None:
        return root.get("@@locale")

    def spell_locale(self, locale: str) -> str:
        return locale.replace("-", "_")


class ArbDocument(JsonDocument):
    def _parse(self, data: bytes, locale: str = "") -> Tree:
        tree = super()._parse(data, locale)
        if tree.root.is_list:
            raise tree.file.error("an ARB file is an object, not an array", tree.root.start)
        return tree

    def _dialect_of(self, messages: Node) -> Dialect:
        escapes = any(_shows_escaping(member.text or "") for member in messages.members)
        return _Arb("", _SYNTAX if escapes else _SYNTAX | Tokens.NO_QUOTING, is_icu=True)


read = ArbDocument
