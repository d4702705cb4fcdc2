"""Where a text stands in its file, and what its codes stand for."""

import re
from collections.abc import Iterator, Sequence

from tabloc.inline.wire import Masked
from tabloc.model.blocks import Block
from tabloc.model.runs import MARKUP, Code, plain_text
from tabloc.providers.base import Hints, Item
from tabloc.providers.markup import without_codes
from tabloc.store.blocks import Blocks
from tabloc.store.database import Database

_AROUND_CHARACTERS = 200
_LONGEST_CODE = 40
_TAG = re.compile(r"<([A-Za-z][\w:.-]*)")
_NEIGHBOURS_WITHIN = 4


def code_meanings(masked: Masked) -> tuple[tuple[str, str], ...]:
    found = ((str(number), _meaning(codes[0])) for number, codes in masked.codes.items())
    return tuple(pair for pair in found if pair[1])


def _meaning(code: Code) -> str:
    """Markup is only named: it may hold an address, a comment or text that the file hides."""
    if code.type == "url" or "://" in code.data:
        return "link"
    if code.type not in (MARKUP, "tag"):
        return (code.data if len(code.data) <= _LONGEST_CODE else code.label)[:_LONGEST_CODE]
    if code.label:
        return code.label[:_LONGEST_CODE]
    if tag := _TAG.match(code.data):
        return f"<{tag[1]}>"
    is_code_span = code.data[:1] == "`" and len(code.data) <= _LONGEST_CODE
    return code.data if is_code_span or len(code.data) <= 3 else ""


def in_sequence(texts: Sequence[str]) -> list[Item]:
    """Texts that follow one another, and are all to be sent, each with those beside it."""
    around = ["", *map(without_codes, texts), ""]
    return [
        Item(
            text, hints=Hints(before=before[-_AROUND_CHARACTERS:], after=after[:_AROUND_CHARACTERS])
        )
        for text, before, after in zip(texts, around, around[2:], strict=False)
    ]


class FileOutline:
    """The order of one file's texts."""

    def __init__(self, database: Database, file_id: int) -> None:
        self._blocks = Blocks(database)
        found = database.connection.execute(
            "SELECT id, iif(details LIKE '[%', json_extract(details, '$[3]'), '') FROM blocks"
            " WHERE file = ? AND position NOT NULL ORDER BY position",
            (file_id,),
        ).fetchall()
        self._rows: list[int] = [row for row, _ in found]
        self._places = {row: place for place, row in enumerate(self._rows)}
        self._headings: dict[int, int] = {}
        self._texts: dict[int, str] = {}
        heading = 0
        for row, kind in found:
            if heading:
                self._headings[row] = heading
            if kind == "heading":
                heading = row

    def nearby(self, row: int, step: int) -> Iterator[int]:
        """The nearest first; `step` is -1 for those before it, and 1 for those after."""
        if (place := self._places.get(row)) is not None:
            for other in range(place + step, place + step * (_NEIGHBOURS_WITHIN + 1), step):
                if 0 <= other < len(self._rows):
                    yield self._rows[other]

    def heading(self, row: int) -> str:
        return self._text(self._headings.get(row, 0))[:_AROUND_CHARACTERS]

    def before(self, row: int) -> str:
        return self._text(next(self.nearby(row, -1), 0))[-_AROUND_CHARACTERS:]

    def after(self, row: int) -> str:
        return self._text(next(self.nearby(row, 1), 0))[:_AROUND_CHARACTERS]

    def _text(self, row: int) -> str:
        if not row or row in self._blocks.withheld_rows():
            return ""
        if row not in self._texts:
            found = self._blocks.at_rows([row])
            self._texts[row] = plain_text(found[0].block.source).strip() if found else ""
        return self._texts[row]


def is_running_text(block: Block) -> bool:
    """Prose and subtitles are read in order; an app's strings are not."""
    return bool(block.kind) and not block.name
