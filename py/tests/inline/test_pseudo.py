import pytest

from tabloc.inline.pseudo import looks_pseudo, pseudo
from tabloc.inline.strings import GENERAL, parse, render


def test_letters_are_accented_and_codes_kept():
    source = parse("Hi <b>{name}</b>!", GENERAL)
    assert render(pseudo(source, "de"), GENERAL) == "Ĥí <b>{name}</b>!"


@pytest.mark.parametrize("text", ["a", "OK", "Save the file", "{n, plural, one {a} other {# b}}"])
def test_pseudo_text_is_recognised(text):
    source = parse(text, GENERAL)
    assert looks_pseudo(source, pseudo(source, "pl"))
    assert not looks_pseudo(source, source)


def test_pseudo_text_of_an_older_source_is_recognised():
    assert looks_pseudo(("Store",), pseudo(("Save the file",), "de"))


@pytest.mark.parametrize("text", ["Đồng ý", "Ý", "Příliš žluťoučký", "šíří", "Þú", "é", "Да", "ở"])
def test_real_text_is_not(text):
    assert not looks_pseudo(("Some source",), (text,))
