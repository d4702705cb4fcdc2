import pytest

from tabloc.errors import FormatError
from tabloc.formats.base import Output
from tests.formats.cases.strings import CASE


def test_names_and_notes():
    assert [(block.name, block.note) for block in CASE.document().blocks[:3]] == [
        ("title", "The name on the door"),
        ("", "A button"),
        ("hours", "Under the title"),
    ]


def test_escapes_and_a_key_that_stands_alone():
    document = CASE.read(rb'"a" = "\UD83D\UDE00 \101\'"; "Open";')
    assert [block.source for block in document.blocks] == [("😀 A'",), ("Open",)]
    assert document.write("de", {"Open": Output(("Auf",))}).data.endswith(b' "Open" = "Auf";')


def test_a_new_entry_brings_its_comment_and_an_untranslated_one_its_source():
    document = CASE.read(b'/* A */\n"a" = "One";\n\n/* B */\n"b" = "Two";\n\n"c" = "Three";\n')
    data = document.write("de", {"b": Output(("Zwei",))}, b'"a" = "Eins"; // mine\n').data
    assert data == b'"a" = "Eins"; // mine\n\n/* B */\n"b" = "Zwei";\n\n"c" = "Three";\n'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (b'"a" = "x";\n"b" = "y"\n"c" = "z";', "line 2: expected ;"),
        (b'"a" = "x";\n\n"b" = "y;', "line 3: a string has no closing quote"),
        (b'"a" = "x";\n/* open', "line 2: a comment has no closing"),
        (b"bplist00", "compiled"),
    ],
)
def test_errors_name_the_line_and_the_cause(text, message):
    with pytest.raises(FormatError, match=message):
        CASE.read(text)
