from xml.etree import ElementTree

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tabloc.providers.markup import HTML, XML, protect, restore

PIECES = ["<1/>", "<2>", "</2>", "<3>", "</3>", "<b>", "&amp;", "&", " ", "\n", "\r", "\t", "\x0b"]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=3)).map("".join)


@pytest.mark.parametrize("dialect", [HTML, XML])
@settings(max_examples=300)
@given(text=texts)
@example(text="a \x0b b")
def test_any_text_is_well_formed_and_comes_back(dialect, text):
    sent = protect(text, dialect)
    assert restore(sent.text, sent) == text
    if dialect is XML:
        ElementTree.fromstring(f"<text>{sent.text}</text>")


@pytest.mark.parametrize(
    ("answer", "wanted"),
    [
        ("<SPAN id='2'>L&#39;a</SPAN> <span id=1>{ 1 }</span> <br id=3 /> b", "<2>L'a</2> <1/>\nb"),
        ('<span id="1"></span>', "<1/>"),
        ('<span id="1">{1} Stück</span>', None),
        ("<img src=x onerror=alert(1)>", None),
        ('<span id="2">open', None),
        ("closed</span>", None),
    ],
)
def test_what_services_do_to_markup(answer, wanted):
    assert restore(answer, protect("<1/> <2>a</2>\nb", HTML)) == wanted
