from tests.formats.case import FIXTURES
from tests.formats.prose import texts, translated


def test_wrapped_lines_are_joined_and_short_ones_are_not():
    assert texts("a.txt", (FIXTURES / "text/letter.txt").read_text(encoding="utf-8")) == [
        "Café déjà vu",
        "This paragraph was wrapped by an editor at a fixed width, so that its sentence runs over"
        " two lines.",
        "An indented line\nAnd its neighbour",
        "Write to us at ⟨0⟩ today.",
    ]


def test_lines_keep_their_indents_and_a_paragraph_stays_one():
    assert translated("a.txt", "  a\r\n    b\r\n \r\nc", ["x\ny", "z\n\nz"]) == (
        "  x\r\n    y\r\n \r\nz\r\nz"
    )


def test_a_long_list_of_lines_is_not_one_block():
    assert texts("a.txt", "Line\n" * 50) == ["Line"] * 50
