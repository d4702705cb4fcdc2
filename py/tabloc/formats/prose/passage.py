"""A block's place in its file, and the pieces that its codes stand for."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from typing import TypeAlias

from tabloc.formats.prose.pieces import SPACE, Excerpt, ProsePiece, collapsed
from tabloc.inline.strings import Tokens, parse
from tabloc.model.blocks import Block
from tabloc.model.runs import MARKUP, Code, Run, Runs, joined, spelled

Item: TypeAlias = str | ProsePiece
"""Text, or a piece of the source to copy."""

Speller: TypeAlias = Callable[["Passage", list[Item]], Sequence[Item] | None]
"""Escapes a translation's text for its place. Answers None if the place cannot hold it."""

_LINE_BREAK = re.compile(r"[\r\n]\s*")
_EMPHASIS = {"*": "em", "**": "strong", "~~": "s"}


class Passage:
    def __init__(
        self, excerpt: Excerpt, pieces: Sequence[ProsePiece], kind: str, speller: Speller
    ) -> None:
        self.excerpt = excerpt
        self.start, self.end = pieces[0].start, pieces[-1].end
        self.speller = speller
        self._pieces: dict[Code, list[ProsePiece]] = {}
        self._variants: dict[str, dict[tuple[str, ...], int]] = {}
        runs: list[Run] = []
        for is_text, group in groupby(pieces, lambda piece: piece.role == "text"):
            if is_text:
                runs += parse(collapsed("".join(piece.text for piece in group)), Tokens(0))
            else:
                runs += map(self._code, group)
        self.block = Block("", joined(runs), kind=kind)

    @property
    def spelling(self) -> str:
        return self.excerpt.text[self.start : self.end]

    def _code(self, piece: ProsePiece) -> Code:
        """Its inner parts are left out, so that a translated file has the same codes."""
        text = self.excerpt.text
        edges = [piece.start, *(at for i in piece.inner for at in (i.start, i.end)), piece.end]
        kept = (text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
        data = piece.text or _LINE_BREAK.sub(" ", "…".join(kept))
        label = piece.name if piece.is_tag or piece.name in ("link", "image", "br") else ""
        if piece.inner:
            variants = self._variants.setdefault(data, {})
            inner = tuple(text[part.start : part.end] for part in piece.inner)
            if number := variants.setdefault(inner, len(variants)):
                label = f"{label} {number + 1}"
        if piece.role == "open" or piece.role == "close":
            code = Code(piece.role, MARKUP, data, label)
        else:
            code = Code("placeholder", MARKUP, data, label)
        self._pieces.setdefault(code, []).append(piece)
        return code

    def items(self, target: Runs) -> list[Item]:
        """The target on one line, with the source's piece for each of its codes."""
        used: Counter[Code] = Counter()
        items: list[Item] = []
        for index, run in enumerate(target):
            if isinstance(run, Code) and (pieces := self._pieces.get(run)):
                items.append(pieces[used[run] % len(pieces)])
                used[run] += 1
                continue
            # What a person's own file held, such as their emphasis or a localised link.
            if isinstance(run, Code) and run.type == MARKUP and "…" not in run.data:
                items.append(_foreign(run))
                continue
            items.append(spelled((run,)))
            following = target[index + 1] if index + 1 < len(target) else None
            if isinstance(run, Code) and isinstance(following, str) and following[0].isalpha():
                items.append(" ")  # or the word would become part of the address
        return tidied(items)


def _foreign(code: Code) -> ProsePiece:
    if not code.label and (emphasis := _EMPHASIS.get(code.data)):
        return ProsePiece(code.role, 0, 0, code.data, emphasis, native=True, foreign=code.data)
    name = code.label.partition(" ")[0] or ("code" if code.data.startswith("`") else "")
    return ProsePiece(code.role, 0, 0, name=name, foreign=code.data)


def tidied(items: Iterable[Item]) -> list[Item]:
    """With neighbouring texts joined, and white space as a reader will see it."""
    result: list[Item] = []
    for is_text, group in groupby(items, lambda item: isinstance(item, str)):
        run = list(group)
        result += [collapsed("".join(map(str, run)))] if is_text else run
    if result and isinstance(result[0], str):
        result[0] = result[0].lstrip(SPACE)
    if result and isinstance(result[-1], str):
        result[-1] = result[-1].rstrip(SPACE)
    return [item for item in result if item]
