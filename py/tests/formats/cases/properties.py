import re

from tests.formats.case import FormatCase
from tests.formats.independent import decoded

# Java takes a second to start, so it reads the awkward values in one go, in test_properties.py.
LINE = re.compile(
    r"(?m)^([ \t]*(?:[^#!\s=:\\]|\\.)(?:[^\s=:\\]|\\.)*[ \t]*[=:]?[ \t]*)((?:\\\r?\n|\\.|[^\r\n])*)"
)


def errors(data):
    values = "".join(value for _, value in LINE.findall(decoded(data)))
    return ["malformed \\u" for e in re.findall(r"\\(u[0-9a-fA-F]{4}|.)", values) if e == "u"]


CASE = FormatCase(
    format="properties",
    fixtures=("shop.properties",),
    errors=errors,
    blank=lambda data: LINE.sub(r"\1", decoded(data)),
    corpus=("properties/*",),
    count_differences={"properties/okapi-latin1.properties": (-3, "three keys have no value")},
)
