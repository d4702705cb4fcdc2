"""Adapts a plug-in's `EntryFormat` to Tabloc's `Format`."""

from collections.abc import Iterator
from functools import partial

from tabloc.errors import FormatError
from tabloc.formats.base import ReadOptions
from tabloc.formats.keyvalue import KeyValue, PairDocument, PairFile
from tabloc.formats.registry import Format
from tabloc.formats.text import TextFile
from tabloc.plugins.faults import errors_blamed_on
from tabloc.plugins.kinds import EntryFormat


def as_format(name: str, entry_format: EntryFormat) -> Format:
    extensions = " ".join(extension.lstrip(".").lower() for extension in entry_format.extensions)
    return Format(name, entry_format.label, partial(_Document, entry_format), extensions)


class _File(PairFile):
    def __init__(self, entry_format: EntryFormat, file: TextFile) -> None:
        self._entry_format = entry_format
        self._guard = partial(
            errors_blamed_on, f"the plug-in for {entry_format.label}", FormatError
        )
        super().__init__(file)

    def scan(self) -> Iterator[KeyValue]:
        text, last = self.file.text, 0
        with self._guard():
            for key, value, (start, end), value_span, note in self._entry_format.scan(text):
                if not last <= start <= value_span[0] <= value_span[1] <= end <= len(text):
                    raise ValueError(f"the spans of {key!r} are out of order")
                last = end
                yield KeyValue(key, value, note, start, *value_span, end)

    def spell(self, value: str, source: PairFile) -> str:
        with self._guard():
            return self._entry_format.spell(value)


class _Document(PairDocument):
    def __init__(self, entry_format: EntryFormat, data: bytes, options: ReadOptions) -> None:
        self._entry_format = entry_format
        self.falls_back = entry_format.falls_back
        super().__init__(data, options)

    def open(self, data: bytes) -> PairFile:
        return _File(self._entry_format, TextFile(data))
