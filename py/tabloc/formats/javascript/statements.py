"""A module's top-level statements, and the names that they bind and use."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from tabloc.formats.javascript.exports import listed_in
from tabloc.formats.javascript.language import DECLARES, JavaScript
from tabloc.formats.literals.language import Lexed
from tabloc.formats.text import LINE_END, Splice, TextFile, indent_at

_NAMES_ONE = (*DECLARES, "function", "class", "type", "interface", "enum")
_OPENERS = (*_NAMES_ONE, "import", "export", "module", "exports", "async", "declare")


class Binding(NamedTuple):
    statement: range
    alone: str
    """A statement that binds this name and no other."""
    path: str = ""
    """Of the file that it comes from."""
    imported: str = ""
    """Its name there."""


class Statements:
    def __init__(self, file: TextFile) -> None:
        self.file = file
        self.lexed = lexed = Lexed(file, JavaScript())
        self._starts = [
            at
            for at in lexed.level()
            if not at
            or lexed.text(at - 1) == ";"
            or (
                lexed.text(at) in _OPENERS
                and lexed.text(at - 1) not in (*_OPENERS, "default", "=", "as")
                and indent_at(file.text, lexed.items[at].start) is not None
            )
        ]
        stops = [*self._starts[1:], len(lexed.items)]
        self.all = [range(*span) for span in zip(self._starts, stops, strict=False)]

    def around(self, at: int) -> range:
        return self.all[bisect_right(self._starts, at) - 1]

    def spelled(self, first: int, stop: int) -> str:
        items = self.lexed.items
        return self.file.text[items[first].start : items[stop - 1].end] if first < stop else ""

    def whole(self, statement: range) -> str:
        return self.spelled(statement.start, statement.stop)

    def path_in(self, statement: range) -> str:
        """Of the file that it imports, if it does nothing else."""
        text, last = self.lexed.text, statement.stop - 1
        last -= text(last) == ";"
        if text(last) == ")" and text(last - 3) == "require":
            return text(last - 1)[1:-1]
        if text(statement.start) in ("import", "export"):
            at = self.lexed.find(("from",), statement.start, statement.stop)
            return text(at + 1)[1:-1] if at < last else ""
        return ""

    @cached_property
    def bindings(self) -> dict[str, Binding]:
        return dict(binding for statement in self.all for binding in self._bound(statement))

    def _bound(self, statement: range) -> Iterator[tuple[str, Binding]]:
        lexed, text, path = self.lexed, self.lexed.text, self.path_in(statement)
        at = statement.start
        while text(at) in ("export", "default", "async", "declare"):
            at += 1
        if text(at) == "import" and path:
            at += 1 + (text(at + 1) == "type" and text(at + 2) not in ("from", ","))
            stop = lexed.find(("from",), at, statement.stop)
        elif text(at) in DECLARES and text(at + 1) == "{":
            at, stop = at + 1, lexed.closers[at + 1] + 1
        else:
            if text(at) in _NAMES_ONE and text(at + 1) not in ("{", "("):
                yield text(at + 1), Binding(statement, self.whole(statement), path, "default")
            return
        head, tail = self.spelled(statement.start, at), self.spelled(stop, statement.stop)
        for place in lexed.level(at, stop):
            if text(place) == "{":
                for first, last in listed_in(lexed, place):
                    alone = f"{head} {{ {self.spelled(first, last + 1)} }} {tail}"
                    yield text(last), Binding(statement, alone, path, text(first))
            elif text(place) not in (",", "*", "as"):
                is_all = text(place - 1) == "as"
                alone = f"{head} {'* as ' * is_all}{text(place)} {tail}"
                yield text(place), Binding(statement, alone, path, "*" if is_all else "default")

    def addition(self, before: range | None, statement: str) -> Splice:
        """Above `before` and its comment, or else at the end. An import joins those above it."""
        text, newline, items = self.file.text, self.file.newline, self.lexed.items
        statement = LINE_END.sub(newline, statement)
        if before is not None and not before.start:
            return Splice(items[0].start, items[0].start, statement + 2 * newline)
        last = before.start - 1 if before else len(items) - 1
        end = items[last].end
        following = items[last + 1].start if before else len(text)
        rest = text[end:following].partition("\n")[0].rstrip()
        gap = 1 if "\n" not in statement and self.path_in(self.around(last)) else 2
        shares_line = before and "\n" not in text[end:following]
        at = end + len(rest)
        return Splice(at, at, gap * newline + statement + newline * bool(shares_line))


def names_in(code: str) -> list[str]:
    """Those that it may take from its module: no key, and no property."""
    lexemes = list(JavaScript().lexemes(TextFile(code.encode())))
    texts = ["", *(lexeme.text for lexeme in lexemes), ""]
    names = []
    for before, lexeme, after in zip(texts, lexemes, texts[2:], strict=False):
        if lexeme.kind == "word" and before != "." and not (after == ":" and before in "{,"):
            names.append(lexeme.text)
        elif lexeme.text[0] == "`":
            names += (name for part in JavaScript().inserts(lexeme.text) for name in names_in(part))
    return names
