"""Java `.properties`, by the rules of `java.util.Properties`."""

import re
from collections.abc import Iterator
from functools import cached_property

from tabloc.formats.keyvalue import KeyValue, PairDocument, PairFile
from tabloc.formats.text import TextFile, whole_characters

_SPACE = r"(?:[ \t\f]|\\(?:\r\n?|\n))*+"
_ESCAPED = r"\\(?:(?:\r\n?|\n)[ \t\f]*+|.)"
_LINE = re.compile(
    rf"(?:[ \t\f]*+[#!](?P<comment>[^\r\n]*+)"
    rf"|{_SPACE}(?P<key>(?:[^\\=: \t\f\r\n]++|{_ESCAPED})*+)(?P<separator>{_SPACE}[=:]?{_SPACE})"
    rf"(?P<value>(?:[^\\\r\n]++|{_ESCAPED})*+))(?:\r\n?|\n|\\?\Z)"
)
_CONTINUATION = re.compile(r"(\\[^\r\n])|\\(?:\r\n?|\n)[ \t\f]*")
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|.)")
_CHARACTERS = {"t": "\t", "n": "\n", "r": "\r", "f": "\f"}
_SPELLINGS = {"\\": "\\\\", **{character: "\\" + name for name, character in _CHARACTERS.items()}}
_SPECIAL = re.compile(r"\A[ =:]|[\\\t\n\r\f]")
_UNICODE_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})")
_NOT_ASCII = re.compile(r"[^\x20-\x7e\r\n\t\f]")
_NOT_LATIN_1 = re.compile(r"[^\x20-\x7e\xa0-\xff\r\n\t\f]")
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f]")
# Tools' directives, entries that are commented out, and rules drawn with signs.
_NOT_A_NOTE = re.compile(r"_\w+$|[\w.-]+\s*=|\W*$")
_LICENCE = re.compile(r"copyright|licen[sc]e", re.IGNORECASE)


class PropertiesFile(PairFile):
    def scan(self) -> Iterator[KeyValue]:
        comments: list[str] = []
        is_first = True
        for line in _LINE.finditer(self.file.text):
            comment, key, separator, value = line.groups()
            if comment is not None:
                comments.append(comment.strip("#! \t"))
                continue
            if key or separator.strip():
                note = "\n".join([text for text in comments if not _NOT_A_NOTE.match(text)])
                yield KeyValue(
                    self._unescaped(key, line.start()),
                    self._unescaped(value, line.start()),
                    "" if is_first and _LICENCE.search(note) else note,
                    line.start(),
                    *line.span("value"),
                    line.end("value"),
                    "" if separator.strip("\\\r\n") else "=",
                )
                is_first = False
            comments.clear()

    def _unescaped(self, text: str, offset: int) -> str:
        if "\\" not in text:
            return text

        def character(escape: re.Match[str]) -> str:
            name = escape[1]
            if name == "u":
                raise self.file.error("\\u must be followed by four hexadecimal digits", offset)
            return chr(int(name[1:], 16)) if len(name) > 1 else _CHARACTERS.get(name, name)

        return whole_characters(_ESCAPE.sub(character, _CONTINUATION.sub(r"\1", text)))

    @cached_property
    def _escapes(self) -> list[str]:
        return _UNICODE_ESCAPE.findall(self.file.text)

    @cached_property
    def _is_unicode(self) -> bool:
        """Whether the file can only be read as Unicode."""
        file = self.file
        return file.encoding.startswith("utf") and (
            file.has_bom or file.encoding != "utf-8" or not self._is_ascii
        )

    @cached_property
    def _is_ascii(self) -> bool:
        # A comment's bytes do not matter to Java, so they say nothing of how it reads the file.
        text = self.file.text
        return text.isascii() or all(text[p.start : p.end].isascii() for p in self.pairs)

    @cached_property
    def _digits(self) -> str:
        return "04X" if any(digits.isupper() for digits in self._escapes) else "04x"

    def _encoded(self, text: str, source: PairFile) -> str:
        """Escapes are the default, because every version of Java reads them alike."""
        style = self
        shows_style = self._is_unicode or self._escapes or self.file.encoding != "utf-8"
        if not shows_style and isinstance(source, PropertiesFile) and source._is_unicode:
            style = source
        unwritable = _NOT_ASCII if style._is_ascii else _NOT_LATIN_1
        return (_CONTROL if style._is_unicode else unwritable).sub(self._escape, text)

    def _escape(self, character: re.Match[str]) -> str:
        data = character[0].encode("utf-16-be", "surrogatepass")
        units = (int.from_bytes(data[at : at + 2]) for at in range(0, len(data), 2))
        return "".join(f"\\u{unit:{self._digits}}" for unit in units)

    def spell(self, value: str, source: PairFile) -> str:
        escaped = _SPECIAL.sub(lambda sign: _SPELLINGS.get(sign[0], "\\" + sign[0]), value)
        return self._encoded(escaped, source)

    def adopt(self, text: str, source: PairFile) -> str:
        return self._encoded(super().adopt(text, source), source)


_NOT_IN_CP1252 = re.compile(rb"[\x81\x8d\x8f\x90\x9d]")


class PropertiesDocument(PairDocument):
    falls_back = True
    usual_syntax = "java"
    container = "properties"

    def open(self, data: bytes) -> PairFile:
        # Java knows no other code page. Windows adds quotes and dashes to it.
        is_windows = re.search(rb"[\x80-\x9f]", data) and not _NOT_IN_CP1252.search(data)
        return PropertiesFile(TextFile(data, legacy="cp1252" if is_windows else "iso-8859-1"))


read = PropertiesDocument
