"""The conventions of the libraries that keep their messages in JSON."""

import re

from tabloc.formats.keyed.dialect import NO_CONTEXT, TEXT_KEYS, Context, Dialect
from tabloc.formats.keyed.tree import Node, Path
from tabloc.formats.language_codes import names_language
from tabloc.inline.strings import GENERAL, Tokens

_NOTE_KEYS = ("description", "developer_comment", "comment", "note", "meaning", "context")
_FACT_KEYS = {*_NOTE_KEYS, "id", "placeholders", "example", "hash", "character_limit"}
_has_named_field = re.compile(r"\{\w+\}").search


def facts(node: Node) -> Context:
    """From a map that describes a message."""
    notes = [node.text_at(key) for key in _NOTE_KEYS]
    if (description := node.get("description")) and description.children:
        notes += (part.text or "" for part in description.children.values())
    placeholders = node.get("placeholders")
    for name, about in ((placeholders and placeholders.children) or {}).items():
        if example := about.text_at("example"):
            notes.append(f"Example of {name}: {example}")
    limits = (node.get(key) for key in ("character_limit", "maxLength", "x-max-length"))
    limit = next((n.raw for n in limits if n and n.raw.isdigit() and len(n.raw) < 10), None)
    return Context("\n".join(filter(None, notes)), int(limit) if limit else None)


class PlainJson(Dialect):
    """i18next, vue-i18n, next-intl and the like, with FormatJS descriptors at any depth."""

    metadata_prefix = "@"

    def is_setting(self, container: Node, path: Path, key: str) -> bool:
        first = key[:1]
        if first == "@":
            return key.startswith("@@") or key == "@metadata" or bool(container.get(key[1:]))
        if first in "$_/":
            return key in ("$schema", "$comment", "_comment", "__comment", "//")
        if key == "locale" and not path:
            return self.locale_member(container) is container.get(key)
        return super().is_setting(container, path, key)

    def message_field(self, node: Node) -> str | None:
        text = node.get("defaultMessage")
        return "defaultMessage" if text and text.text is not None else super().message_field(node)

    def context(self, container: Node, node: Node) -> Context:
        about = container.get(f"@{node.key}")
        if about is None and node.key in TEXT_KEYS and self.message_field(container):
            about = container
        if about is None:
            return Context(node.comment) if node.comment else NO_CONTEXT
        return Context(about.text) if about.text else facts(about)

    def locale_member(self, root: Node) -> Node | None:
        # Angular's form is {"locale": …, "translations": {…}}.
        if root.get("translations") and names_language(root.text_at("locale")):
            return root.get("locale")
        return root.get("@@locale")


class DescribedMessages(PlainJson):
    """Each entry is a map of a text and facts about it, as in Chrome's `messages.json`."""

    has_plural_keys = False

    def __init__(self, file_text: str, text_key: str) -> None:
        syntax = GENERAL | Tokens.DOLLAR if text_key == "message" else GENERAL
        # Docusaurus has Chrome's layout, but `{count}` for a placeholder and pipes for plurals.
        if text_key == "message" and _has_named_field(file_text):
            syntax |= Tokens.PIPES
        super().__init__(file_text, syntax, is_icu=text_key == "defaultMessage")
        self._text_key = text_key
        if text_key == "defaultMessage":
            self.hints = ("icu",)
        elif text_key == "message":
            self.hints = ("docusaurus",) if _has_named_field(file_text) else ("chrome",)

    def message_field(self, node: Node) -> str | None:
        return self._text_key if node.get(self._text_key) else None


def dialect_of(root: Node, file_text: str) -> Dialect:
    syntax = GENERAL | Tokens.PIPES | Tokens.COLON | Tokens.UNDERSCORES
    plain = PlainJson(file_text, syntax | Tokens.WIKI if root.get("@metadata") else syntax)
    plain.hints = ("mediawiki",) * bool(root.get("@metadata"))
    for text_key in TEXT_KEYS:
        entries = (m for m in root.members if not plain.is_setting(root, (), str(m.key)))
        if root.members and all(_is_described(entry, text_key) for entry in entries):
            return DescribedMessages(file_text, text_key)
    return plain


def _is_described(node: Node, text_key: str) -> bool:
    text = node.get(text_key)
    if not (text and text.text is not None and node.children):
        return False
    return text_key == "defaultMessage" or node.children.keys() - {text_key} <= _FACT_KEYS
