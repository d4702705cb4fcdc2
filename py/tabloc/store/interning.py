"""Strings stored once and referred to by integer.

They are found through a dictionary, because an index on their content would scatter writes.
"""

import sqlite3
from collections.abc import Iterable
from functools import cached_property

from tabloc.store.bulk import insert


class TextTable:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    @cached_property
    def ids(self) -> dict[str, int]:
        # Descending, so that the first row wins where `add` stored a repeat.
        return dict(self._connection.execute("SELECT text, id FROM texts ORDER BY id DESC"))

    def intern(self, texts: Iterable[str]) -> list[int]:
        ids = self.ids
        (last,) = self._connection.execute("SELECT coalesce(max(id), 0) FROM texts").fetchone()
        result: list[int] = []
        new: list[int | str] = []
        for text in texts:
            number = ids.get(text)
            if number is None:
                last = number = ids[text] = last + 1
                new += (number, text)
            result.append(number)
        insert(self._connection, "INSERT INTO texts", "(?, ?)", new)
        return result

    def add(self, texts: list[str]) -> list[int]:
        """Like `intern`, but one edit does not pay for reading every text in the project."""
        if len(texts) > 1 or "ids" in vars(self):
            return self.intern(texts)
        statement = "INSERT INTO texts (text) VALUES (?)"
        return [self._connection.execute(statement, (text,)).lastrowid or 0 for text in texts]


class LabelTable:
    """The few strings that many rows share: locales, overlay kinds, authors and recipes."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self.names: dict[int, str] = dict(connection.execute("SELECT id, label FROM labels"))
        self.ids = {label: number for number, label in self.names.items()}

    def find(self, label: str) -> int:
        """0, which no row refers to, if it is not stored."""
        return self.ids.get(label, 0)

    def intern(self, label: str) -> int:
        if label not in self.ids:
            number = len(self.ids) + 1
            self._connection.execute("INSERT INTO labels VALUES (?, ?)", (number, label))
            self.ids[label] = number
            self.names[number] = label
        return self.ids[label]
