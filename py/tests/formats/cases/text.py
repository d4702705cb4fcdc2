import re

from tests.formats.case import FormatCase
from tests.formats.cases._prose import one_line
from tests.formats.independent import decoded, without

CASE = FormatCase(
    format="text",
    fixtures=("letter.txt",),
    errors=lambda data: ["a NUL character"] if "\0" in decoded(data) else [],
    blank=lambda data: without(data, r"\w[^\r\n]*(?:\r?\n\w[^\r\n]*)*"),
    texts=lambda data: re.split(r"\n\s*\n", decoded(data)),
    normalise=one_line,
)
