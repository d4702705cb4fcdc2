"""The conventions by which a tree of keys holds messages."""

import re
from typing import NamedTuple

from tabloc.formats.keyed.tree import Node, Path
from tabloc.inline.strings import GENERAL, Grammar, Tokens
from tabloc.inline.syntaxes import syntax_named

TEXT_KEYS = ("defaultMessage", "message", "string", "translation")

_NAMING_KEYS = ("id", "key", "slug", "icon")
_is_identifier = re.compile(r"[a-z0-9][\w.:/-]*", re.ASCII).fullmatch
_has_icu = re.compile(
    r"\{(?<!\{\{)\s*+\w++\s*+,\s*+(?:plural|select|selectordinal|number|date|time)\s*+[,}]"
).search
_has_other_braces = re.compile(r"[{%$]\{").search


class Context(NamedTuple):
    note: str = ""
    max_length: int | None = None


NO_CONTEXT = Context()


class Dialect:
    """By default every string is a message, and plurals are maps or i18next's suffixes."""

    has_plural_keys = True
    metadata_prefix = ""
    """Makes, of a key, the key of the entry that describes it."""

    hints: tuple[str, ...] = ()
    """The syntaxes that a file in this layout is likely to have."""
    syntax = syntax_named("")
    """Its document settles this."""

    def __init__(self, file_text: str, tokens: Tokens = GENERAL, is_icu: bool = False) -> None:
        """`tokens` are those that its strings may hold if their framework is not known."""
        self._tokens = tokens
        # One ICU message shows that every `{name}` in its file follows ICU's rules for quoting.
        self._icu_tokens = tokens & ~Tokens.BRACES if is_icu or _has_icu(file_text) else None

    def is_setting(self, container: Node, path: Path, key: str) -> bool:
        """Whether a member is there for the program, with nothing in it to translate."""
        is_naming = key in _NAMING_KEYS and isinstance(container.key, int)
        return is_naming and bool(_is_identifier(container.text_at(key)))

    def message_field(self, node: Node) -> str | None:
        """The key of the text, if this map is one message with facts about it."""
        return _text_key(node) if node.text_at("id") == node.key else None

    def context(self, container: Node, node: Node) -> Context:
        return Context(node.comment) if node.comment else NO_CONTEXT

    def locale_member(self, root: Node) -> Node | None:
        """The member whose value names the file's language."""
        return None

    def spell_locale(self, locale: str) -> str:
        return locale

    def grammar(self, text: str) -> Grammar:
        if self._icu_tokens is None or _has_other_braces(text):
            return self.syntax.grammar(text, self._tokens)
        return self.syntax.grammar(text, self._icu_tokens)


def _text_key(node: Node) -> str | None:
    return next((key for key in TEXT_KEYS if node.get(key)), None)


def key_by_id(root: Node) -> None:
    """Entries in a list of `{"id": …, "translation": …}` are known by id, not by position."""
    if not root.is_list:
        return
    ids = [member.text_at("id") for member in root.members]
    described = all(map(_text_key, root.members))
    if described and all(ids) and len(set(ids)) == len(ids):
        for member, key in zip(root.members, ids, strict=True):
            member.key = key
        root.children = {member.key: member for member in root.members}
