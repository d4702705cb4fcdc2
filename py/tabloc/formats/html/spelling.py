"""Text as HTML spells it."""

import re
from html import unescape

from tabloc.formats.prose.passage import Item, Passage

_ENTITY = re.compile(r"&#?\w+;")
# Besides HTML's own characters, whatever would open a template tag.
_ACTIVE = re.compile(r"""[&<>"'|\xa0]|\{(?=[{%#]|\Z)|(?<=[$#*@])\{""")
_NAMED = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\xa0": "&nbsp;"}


def spell_html(passage: Passage, items: list[Item], *, reserved: str = "") -> list[Item]:
    """`reserved` has the quote around an attribute, and the bar if this is in a table row."""
    entities = {
        ord(character): entity
        for entity in _ENTITY.findall(passage.spelling)
        if len(character := unescape(entity)) == 1
        and not character.isascii()
        and not character.isalpha()
    }

    def escape(match: re.Match[str]) -> str:
        character = match[0]
        if character in "\"'|" and character not in reserved:
            return character
        return _NAMED.get(character) or f"&#{ord(character)};"

    return [_ACTIVE.sub(escape, i).translate(entities) if isinstance(i, str) else i for i in items]


def spell_unquoted(passage: Passage, items: list[Item], *, reserved: str = "") -> list[Item]:
    return ['"', *spell_html(passage, items, reserved=reserved + '"'), '"']
