"""What the scanner and the editor must know of a language, and a file's tokens."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import NamedTuple

from tabloc.formats.base import MAX_NESTING
from tabloc.formats.text import TOO_DEEP, TextFile

_CLOSERS = {"(": ")", "[": "]", "{": "}"}


class Lexeme(NamedTuple):
    kind: str
    """`string`, `word` or `sign`. Comments and white space are left out."""
    text: str
    start: int
    end: int


class SourceLanguage(ABC):
    comment: str
    """A pattern."""
    arrow: str
    """Between a key and its value."""
    plus: str
    """Joins strings."""
    map_brackets: str

    @abstractmethod
    def lexemes(self, file: TextFile) -> Iterator[Lexeme]: ...

    @abstractmethod
    def value(self, literal: str) -> str | None:
        """None if the string has code in it."""

    @abstractmethod
    def literal(self, text: str, quote: str) -> str:
        """With that quote, if it can hold the text."""

    def key(self, name: str, quote: str, bare: bool) -> str:
        return self.literal(name, quote)


class Lexed:
    def __init__(self, file: TextFile, language: SourceLanguage) -> None:
        self.file = file
        self.language = language
        if conflict := re.search(r"(?m)^<{7} ", file.text):
            raise file.error("a merge conflict has not been resolved", conflict.start())
        self.items = list(language.lexemes(file))
        self.closers: dict[int, int] = {}
        opened: list[int] = []
        for at, (kind, text, start, _) in enumerate(self.items):
            if kind != "sign":
                continue
            if text in _CLOSERS:
                opened.append(at)
                if len(opened) > MAX_NESTING:
                    raise file.error(TOO_DEEP, start)
            elif text in ")]}":
                if not opened or _CLOSERS[self.text(opened[-1])] != text:
                    raise file.error(f"{text!r} closes nothing", start)
                self.closers[opened.pop()] = at
            elif text in "'\"`":
                raise file.error("a string has no closing quote", start)
        if opened:
            last = self.items[opened[-1]]
            raise file.error(f"{last.text!r} is never closed", last.start)

    def text(self, at: int) -> str:
        return self.items[at].text if 0 <= at < len(self.items) else ""

    def level(self, first: int = 0, stop: int | None = None) -> Iterator[int]:
        """The indexes in a range, but for those within brackets."""
        stop = len(self.items) if stop is None else stop
        while first < stop:
            yield first
            first = self.closers.get(first, first) + 1

    def find(self, signs: tuple[str, ...], first: int, stop: int | None = None) -> int:
        stop = len(self.items) if stop is None else stop
        return next((at for at in self.level(first, stop) if self.text(at) in signs), stop)

    def string(self, first: int, stop: int) -> str | None:
        """The value of a range that is nothing but strings joined together."""
        items, language = self.items, self.language
        if (stop - first) % 2 == 0 or stop <= first:
            return None
        parts = []
        for at in range(first, stop, 2):
            part = language.value(items[at].text) if items[at].kind == "string" else None
            if part is None or (at > first and items[at - 1].text != language.plus):
                return None
            parts.append(part)
        return "".join(parts)

    def notes(self, at: int) -> tuple[str, str]:
        """Of the comments before a lexeme: one that ends the previous line, and those above it."""
        start = self.items[at - 1].end if at else 0
        gap = self.file.text[start : self.items[at].start]
        if not gap.strip():
            return "", ""
        found = list(re.finditer(self.language.comment, gap))
        words = [" ".join(re.sub(r"(?m)^[\s/*#|-]+|\*/$", "", each[0]).split()) for each in found]
        ends_line = found and "\n" in gap and "\n" not in gap[: found[0].start()]
        return words.pop(0) if ends_line else "", "\n".join(filter(None, words))
