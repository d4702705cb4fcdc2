"""INI, as Python's configparser, Gitea's go-ini or Joomla quotes it."""

import re
from collections.abc import Iterator, Mapping
from enum import Enum, auto

from tabloc.formats.keyvalue import KeyValue, PairDocument, PairFile
from tabloc.formats.placing import Placer
from tabloc.formats.text import LINE_END, Splice, TextFile

_LINE = re.compile(
    r"(?P<indent>[ \t]*+)(?:[;#](?P<comment>[^\r\n]*+)|\[(?P<section>[^\]\r\n]*+)\][^\r\n]*+"
    r"|(?P<key>[^=\r\n]++(?==)|[^:\r\n]++(?=:))[=:][ \t]*+|(?=[\r\n]|\Z))"
)
_REST = re.compile(r"[^\r\n]*+")
_JOOMLA = re.compile(
    r'"((?:"_QQ_"|[^"\\\r\n]++|\\.|"(?![ \t]*+(?:[;#][^"\r\n]*+)?(?![^\r\n])))*+)"'
)
_GO = re.compile(r'(?s)"""(.*?"*)"""|`([^\r\n]*)`|`([^`]*+)`|"([^"\r\n]*+)"(?=[ \t]*+(?![^\r\n]))')
_NEXT_LINE = re.compile(r"[\r\n](?:[ \t]*+[\r\n])*+([ \t]*+)[^\s;#][^\r\n]*+")
_ESCAPES = {"\\\\": "\\", '\\"': '"', "\\n": "\n", "\\t": "\t", '"_QQ_"': '"'}
_SPELLINGS = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "\t": "\\t"})


class IniQuoting(Enum):
    NONE = auto()
    GO = auto()
    JOOMLA = auto()


def _quoting(text: str, path: str) -> IniQuoting:
    starts = re.findall(r'(?:\A|[\r\n])[ \t]*+[^\s;#\[=][^=\r\n]*+=[ \t]*+("""|\S)', text)
    if path.rpartition("/")[2].startswith("locale_") or "`" in starts or '"""' in starts:
        return IniQuoting.GO
    if starts.count('"') * 2 > len(starts):
        return IniQuoting.JOOMLA
    return IniQuoting.NONE


class IniFile(PairFile):
    def __init__(self, file: TextFile, quoting: IniQuoting) -> None:
        self._quoting = quoting
        self.sections: dict[str, str] = {}
        """By key."""
        self._header_ends: dict[str, int] = {}
        super().__init__(file)

    def scan(self) -> Iterator[KeyValue]:
        text, offset, section = self.file.text, 0, ""
        comments: list[str] = []
        while offset < len(text):
            if not (line := _LINE.match(text, offset)):
                raise self.file.error("expected a [section], or a key and its value", offset)
            end = line.end()
            if line["key"]:
                value, value_end = self._value(end, len(line["indent"]))
                key = f"{section}." * bool(section) + line["key"].strip()
                self.sections[key] = section
                end = self._line_end(value_end)
                note = "\n".join(comments)
                yield KeyValue(key, value, note, offset, line.end(), value_end, end)
            elif line["section"] is not None:
                section = line["section"].strip()
                self._header_ends[section] = end
            if line["comment"] is None:
                comments.clear()
            else:
                comments.append(line["comment"].strip(";# \t"))
            offset = ending.end() if (ending := LINE_END.match(text, end)) else len(text)

    def _line_end(self, offset: int) -> int:
        return rest.end() if (rest := _REST.match(self.file.text, offset)) else offset

    def _value(self, start: int, indent: int) -> tuple[str, int]:
        text = self.file.text
        if self._quoting is IniQuoting.JOOMLA and text.startswith('"', start):
            if not (quoted := _JOOMLA.match(text, start)):
                raise self.file.error("a value has no closing quote on its line", start)
            return re.sub(
                r'\\.|"_QQ_"', lambda e: _ESCAPES.get(e[0], e[0]), quoted[1]
            ), quoted.end()
        if self._quoting is IniQuoting.GO and (quoted := _GO.match(text, start)):
            return LINE_END.sub("\n", quoted[quoted.lastindex or 0]), quoted.end()
        end = self._line_end(start)
        while self._quoting is IniQuoting.NONE and (more := _NEXT_LINE.match(text, end)):
            if len(more[1]) <= indent:
                break
            end = more.end()
        raw = text[start:end].rstrip(" \t\r\n")
        return "\n".join(map(str.strip, LINE_END.split(raw))).strip(), start + len(raw)

    def spell(self, value: str, source: PairFile) -> str:
        value, newline = LINE_END.sub("\n", value), self.file.newline
        if self._quoting is IniQuoting.JOOMLA:
            return f'"{value.translate(_SPELLINGS)}"'
        if self._quoting is IniQuoting.NONE:
            # A line that starts as a comment does would be dropped.
            lines = re.sub(r"\n\s*(?=[;#])", " ", value.strip()).split("\n")
            return f"{newline}\t\t\t\t\t".join(map(str.strip, lines)) if lines[1:] else lines[0]
        if not re.search(r"""\A[\s"'`]|[\s\\]\Z|\n""", value):
            return value
        if "`" not in value or "\n" not in value:
            return f"`{value}`".replace("\n", newline)
        return '"""' + re.sub('"(?="")', '"\u2060', value).replace("\n", newline) + '"""'

    def placed(self, source: PairFile, new: Mapping[str, str]) -> list[Splice]:
        assert isinstance(source, IniFile)
        newline = self.file.newline
        keys: dict[str, list[str]] = {}
        for key in source.by_key:
            keys.setdefault(source.sections[key], []).append(key)
        splices: list[Splice] = []
        appended = Placer(self.file, newline)
        for section, names in keys.items():
            lines = [new[key] for key in names if key in new]
            if not lines:
                continue
            if any(self.sections.get(key) == section for key in names):
                placer = Placer(self.file, newline)
                for key in names:
                    if self.sections.get(key) == section:
                        placer.pass_by(self.by_key[key].start, self.by_key[key].end)
                    elif key in new:
                        placer.add(new[key])
                splices += placer.splices()
            elif section in self._header_ends:
                end = self._header_ends[section]
                splices.append(Splice(end, end, newline + newline.join(lines)))
            elif section or not self._header_ends:
                appended.add(f"{newline}[{section}]{newline}" * bool(section) + newline.join(lines))
            else:
                splices.append(Splice(0, 0, newline.join([*lines, ""])))
        return splices + appended.splices()


class IniDocument(PairDocument):
    falls_back = True
    _quoting: IniQuoting | None = None
    """The source's, since one program reads it and its translations."""

    def open(self, data: bytes) -> PairFile:
        file = TextFile(data)
        self._quoting = self._quoting or _quoting(file.text, self.options.path)
        return IniFile(file, self._quoting)


read = IniDocument
