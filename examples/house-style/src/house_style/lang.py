import re
from collections.abc import Iterator

from tabloc import Entry, EntryFormat, FormatError

LINE = re.compile(r"[^\r\n]+")
PAIR = re.compile(r"([\w.]+) *= *(.*)")


def scan(text: str) -> Iterator[Entry]:
    for line in LINE.finditer(text):
        if pair := PAIR.fullmatch(text, *line.span()):
            value = re.sub(r"\\(.)", lambda escape: escape[1].replace("n", "\n"), pair[2])
            yield Entry(pair[1], value, pair.span(), pair.span(2))
        elif line[0].strip() and not line[0].startswith("#"):
            raise FormatError("expected key=text", line=text.count("\n", 0, line.start()) + 1)


def spell(value: str) -> str:
    return re.sub(r"^ |\\", r"\\\g<0>", value).replace("\n", "\\n")


FORMAT = EntryFormat(label="Language file", extensions=["lang"], scan=scan, spell=spell)
