import json
import re

from tests.formats.case import FormatCase
from tests.formats.independent import decoded

STRING = r'"(?:[^"\\]|\\.)*"'
TOKEN = re.compile(rf"(/\*.*?\*/|//[^\n]*)|((?:{STRING}|\w+)\s*=\s*)({STRING})(\s*;)", re.DOTALL)


def texts(data):
    values = (value for _, _, value, _ in TOKEN.findall(decoded(data)) if value)
    return [json.loads(re.sub(r"\\(.)", as_json, value), strict=False) for value in values]


def as_json(escape):
    return "\\u" if escape[1] == "U" else escape[0]


CASE = FormatCase(
    format="strings",
    fixtures=("Shop.strings",),
    errors=lambda data: TOKEN.sub("", decoded(data).lstrip("\ufeff")).split(),
    blank=lambda data: TOKEN.sub(r"\1\2\4", decoded(data)),
    texts=texts,
    corpus=("strings/*",),
    count_differences={
        "strings/utm.it.strings": (-1, 'the key "Selected:" is there twice'),
        "strings/swiftgen-multiline.en.strings": (
            -1,
            "it has eight pairs, some over several lines",
        ),
    },
)
