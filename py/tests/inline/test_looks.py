import pytest

from tabloc.formats.base import ReadOptions
from tabloc.formats.registry import read_document
from tabloc.inline.looks import SHOWN, Look, look_of, looks_in
from tabloc.model.runs import MARKUP, Code

XLIFF = """<xliff version="1.2"><file source-language="en"><body><trans-unit id="1"><source>
A <g id="1" ctype="bold">b <g id="2" ctype="x-sup">c</g></g> <g id="3">d</g>
<bpt id="4">&lt;i&gt;</bpt>e<ept id="4">&lt;/i&gt;</ept></source>
</trans-unit></body></file></xliff>"""


@pytest.mark.parametrize(
    ("path", "text", "kinds"),
    [
        (
            "a.md",
            "Go **now** _or_ ~~not~~ [here](a.md) `x`",
            "bold bold italic italic strike strike link link other",
        ),
        (
            "a.html",
            '<p>Go <STRONG>now</STRONG> <a href="a">to</a> H<sub>2</sub> <span>x</span></p>',
            "bold bold link link subscript subscript other other",
        ),
        ("a.json", '{"a": "Go <u>now</u> {name}"}', "underline underline other"),
        ("a.xlf", XLIFF, "bold superscript superscript bold other other italic italic"),
    ],
)
def test_each_format_s_codes_have_a_look(path, text, kinds):
    (block,) = read_document(text.encode(), ReadOptions(path)).blocks
    assert [look.kind for look in looks_in(block.source).values()] == kinds.split()


def test_word_s_codes():
    assert look_of(Code("open", MARKUP, "<u2>")) == Look("underline", "underline")
    note = Code("placeholder", MARKUP, "<note2/>")
    assert look_of(note, {f"{SHOWN}<note2/>": "7"}) == Look("superscript", "7")
