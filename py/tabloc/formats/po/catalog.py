"""The entries of a PO file, and where each lies in its text."""

import re
from collections.abc import Iterator

from tabloc.errors import FormatError
from tabloc.formats.po.literals import LITERAL, STRING, unquoted
from tabloc.formats.text import TextFile

CONTEXT_SEPARATOR = "\x04"
"""Between msgctxt and msgid in a key, as in a compiled catalog."""

_COMMENTS = r"\s*+(?P<comments>(?:#(?!~[ \t]*msg(?:ctxt|id)\b)[^\r\n]*+\s*+)*+)"


def _entry_pattern(mark: str, gap: str) -> re.Pattern[str]:
    strings = rf"{STRING}(?:{gap}{STRING})*+"
    form = rf"msgstr\s*\[\s*\d{{1,2}}\s*\]{gap}{strings}"
    return re.compile(
        rf"{_COMMENTS}{mark}(?:msgctxt{gap}(?P<context>{strings}){gap})?"
        rf"msgid{gap}(?P<msgid>{strings}){gap}"
        rf"(?:msgid_plural{gap}(?P<plural>{strings}){gap}(?P<forms>{form}(?:{gap}{form})*+)"
        rf"|msgstr{gap}(?P<msgstr>{strings}))"
    )


_LIVE = _entry_pattern("", r"\s*+")
_OBSOLETE = _entry_pattern(r"#~[ \t]*", r"(?:\s|#~(?!\|))*+")
_ONLY_COMMENTS = re.compile(_COMMENTS)
_FORM = re.compile(rf"\[\s*(\d+)\s*\](?:\s|#~)*+({STRING}(?:(?:\s|#~)*+{STRING})*+)")
_FLAGS = re.compile(r"(?<![^\r\n])[ \t]*#,([^\r\n]*)(?:\r\n?|\n)")
_PREVIOUS = re.compile(r"(?<![^\r\n])[ \t]*#~?\|[^\r\n]*(?:\r\n?|\n)")
_CHARSET = re.compile(rb'"Content-Type:[^"\r\n]*charset=\s*(?!CHARSET\b)([\w.:-]+)', re.IGNORECASE)
_LANGUAGE = re.compile(rb'"Language: *([a-z]{2,3})[_@\\-]')
_KEYWORD = re.compile(r"(?:msgctxt|msgid_plural|msgid|msgstr(?:\s*\[\s*\d+\s*\])?)(?!\w)")
_SPACE = re.compile(r"\s*")


class PoEntry:
    __slots__ = ("comments", "context", "flags", "forms", "key", "match", "msgid", "plural")

    def __init__(self, match: re.Match[str], encoding: str) -> None:
        comments, context, msgid, plural, forms, msgstr = match.groups()
        self.match = match
        """Starts where the previous entry ends."""
        self.comments: str = comments
        self.flags = flags_in(comments) if "#," in comments else ()
        self.key = self.msgid = unquoted(msgid, encoding)
        self.context = ""
        if context:
            self.context = unquoted(context, encoding)
            self.key = f"{self.context}{CONTEXT_SEPARATOR}{self.msgid}"
        self.plural: str | None = None
        if plural:
            self.plural = unquoted(plural, encoding)
            texts = {int(index): unquoted(text, encoding) for index, text in _FORM.findall(forms)}
            self.forms = [texts.get(index, "") for index in range(max(texts) + 1)]
        else:
            self.forms = [unquoted(msgstr, encoding)]

    @property
    def is_obsolete(self) -> bool:
        return self.match.re is _OBSOLETE


class Catalog:
    def __init__(self, data: bytes) -> None:
        charset = _CHARSET.search(data)
        named = [code.decode() for code in _LANGUAGE.findall(data[:4096])]
        self.file = TextFile(data, charset[1].decode() if charset else None, named)
        self.header: PoEntry | None = None
        self.entries: list[PoEntry] = []
        """All but the header, with obsolete and repeated ones."""
        self.by_key: dict[str, PoEntry] = {}
        """The entry that counts: a live one before an obsolete one, then the first with text."""
        for entry in _scan(self.file):
            if not entry.key:
                if not (self.header or entry.is_obsolete or entry.plural is not None):
                    self.header = entry
                continue
            self.entries.append(entry)
            first = self.by_key.setdefault(entry.key, entry)
            if first is not entry and _rank(entry) > _rank(first):
                self.by_key[entry.key] = entry


def _rank(entry: PoEntry) -> tuple[bool, bool]:
    return not entry.is_obsolete, any(entry.forms)


def _scan(file: TextFile) -> Iterator[PoEntry]:
    text, position = file.text, 0
    while True:
        if match := _LIVE.match(text, position) or _OBSOLETE.match(text, position):
            yield PoEntry(match, file.encoding)
            position = match.end()
            continue
        position = _end_of(_ONLY_COMMENTS, text, position)
        if position == len(text):
            return
        if not text.startswith("#~", position):
            raise _diagnosis(file, position)
        # Half of an obsolete entry is only a comment.
        position = _end_of(re.compile(r"[^\r\n]*"), text, position)


def _end_of(pattern: re.Pattern[str], text: str, position: int) -> int:
    match = pattern.match(text, position)
    return match.end() if match else position


def _diagnosis(file: TextFile, start: int) -> FormatError:
    text, position = file.text, start
    keywords: list[str] = []
    while token := _KEYWORD.match(text, position) or LITERAL.match(text, position):
        if token.re is _KEYWORD:
            if token[0] in keywords:
                break
            keywords.append(token[0])
        position = _end_of(_SPACE, text, token.end())
    if text.startswith('"', position):
        return file.error("a string has no closing quote", position)
    if position < len(text) and not token and text[position] != "#":
        word = text[position : position + 30].split()[0]
        return file.error(f"{word!r} is neither a PO keyword nor a quoted string", position)
    if "msgid" not in keywords:
        return file.error("this entry has no msgid", start)
    if "msgid_plural" in keywords:
        return file.error("msgid_plural must be followed by msgstr[0]", start)
    return file.error("msgid must be followed by a msgstr with a quoted string", start)


def flags_in(comments: str) -> tuple[str, ...]:
    return tuple(",".join(_FLAGS.findall(comments)).replace(",", " ").split())


def without_fuzzy(comments: str) -> str:
    """The lines that show the previous source go too: they only explain the flag."""

    def cleared(line: re.Match[str]) -> str:
        if "fuzzy" not in line[1]:
            return line[0]
        rest = [flag for flag in line[1].split(",") if flag.strip() not in ("fuzzy", "")]
        return line[0].replace(line[1], ",".join(rest), 1) if rest else ""

    return _PREVIOUS.sub("", _FLAGS.sub(cleared, comments))


def with_fuzzy(comments: str, newline: str) -> str:
    if flags := _FLAGS.search(comments):
        return f"{comments[: flags.start(1)]} fuzzy,{comments[flags.start(1) :]}"
    previous = _PREVIOUS.search(comments)
    at = previous.start() if previous else len(comments)
    return f"{comments[:at]}#, fuzzy{newline}{comments[at:]}"
