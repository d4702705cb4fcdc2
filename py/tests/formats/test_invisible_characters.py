"""An invisible character changes neither a file's encoding nor its syntax."""

from tabloc.formats.base import Output, ReadOptions
from tabloc.formats.registry import read_document


def test_ascii_with_a_vertical_tab_is_translated_into_utf8():
    document = read_document(b"; \\udc00 \x0b\nTITLE=[cartcart]\n", ReadOptions("en.ini"))
    assert "Größe".encode() in document.write("de", {"TITLE": Output(("Größe",))}).data


def test_a_hard_space_at_the_end_of_an_ini_value_is_replaced_with_it():
    document = read_document(b'TITLE="The shop"\n', ReadOptions("en-GB.ini"))
    existing = "TITLE=Laden\N{NO-BREAK SPACE}\n".encode()
    written = document.write("de", {"TITLE": Output(("Der Laden",))}, existing)
    assert written.data == b'TITLE="Der Laden"\n'
