"""What ties a JavaScript module to others: the files that it imports, and the name it exports."""

from collections.abc import Iterator
from typing import NamedTuple

from tabloc.formats.javascript.exports import exports_of, main_export
from tabloc.formats.javascript.language import DECLARES, JavaScript
from tabloc.formats.literals.language import Lexed, Lexeme
from tabloc.formats.text import TextFile


class Import(NamedTuple):
    path: Lexeme
    """With its quotes."""
    names: list[Lexeme]
    """The exports that it asks for by name."""
    is_type: bool


class ModuleLinks:
    def __init__(self, data: bytes, locale: str = "") -> None:
        self.file = TextFile(data, locales=[locale])
        self._lexed = lexed = Lexed(self.file, JavaScript())
        self.imports = list(self._imports())
        self.name = ""
        """Of the constant that holds the texts, if there is one."""
        main = main_export(lexed, exports_of(lexed))
        for at in lexed.level(0, (main and main.value) or 0):
            if lexed.text(at) in DECLARES and lexed.text(at - 1) != "as":
                self.name = lexed.text(at + 1)
            elif lexed.text(at) in ("default", "exports", ";") and lexed.text(at - 1) != ".":
                self.name = ""
            if lexed.text(at) == "exports":
                self.name = lexed.text(at + 2) if lexed.text(at + 1) == "." else ""

    def _imports(self) -> Iterator[Import]:
        lexed, start = self._lexed, 0
        text = lexed.text
        for at, item in enumerate(lexed.items):
            start = at if item.text in ("import", "export", *DECLARES) else start
            is_call = text(at - 1) == "(" and text(at - 2) in ("require", "import")
            if item.kind == "string" and (is_call or text(at - 1) in ("from", "import")):
                names = [
                    lexed.items[place]
                    for opening in range(start, at)
                    if text(opening) == "{" and not is_call
                    for place in range(opening + 1, lexed.closers[opening])
                    if text(place - 1) in ("{", ",")
                ]
                yield Import(item, names, text(start + 1) == "type")

    def uses(self, word: str) -> list[Lexeme]:
        """As a name of the module's own, and not as a key."""
        text = self._lexed.text
        return [
            item
            for at, item in enumerate(self._lexed.items)
            if item.text == word
            and (text(at - 1) != "." or text(at - 2) == "exports")
            and not (text(at + 1) == ":" and text(at - 1) in ("{", ","))
        ]

    def is_aliased(self, name: Lexeme) -> bool:
        return self.file.text[name.end :].split(None, 1)[:1] == ["as"]
