"""A file as people save it gives the same texts as a clean one, and comes back in its own form."""

import pytest

from tabloc.formats.base import Output, ReadOptions
from tabloc.formats.registry import find_format, read_document
from tests.formats.case import all_cases
from tests.formats.saved_forms import FORMS
from tests.formats.translating import each_case, is_plain, read_back

EACH_FORM = [
    pytest.param(case, form, id=f"{case.format}-{name}")
    for case in all_cases()
    for name, form in FORMS.items()
    if case.is_text and name not in case.not_saved_as
]


def contents(document):
    return [(block.id, block.source, block.note) for block in document.blocks]


def clean_fixture(case, form):
    """Without the characters that the form's encoding cannot hold."""
    return case.fixture().decode().encode(form.codec, "ignore").decode(form.codec).encode()


def in_plain_blocks(document, text):
    return {block.id: Output((text,)) for block in document.blocks if is_plain(block.source)}


@pytest.mark.parametrize(("case", "form"), EACH_FORM)
def test_the_texts_are_the_same(case, form):
    clean = clean_fixture(case, form)
    assert not clean.isascii()
    saved = form.save(case, clean)
    assert find_format(case.fixtures[0], saved).id == case.format
    assert contents(case.read(saved)) == contents(case.read(clean))


@pytest.mark.parametrize(("case", "form"), EACH_FORM)
def test_the_file_comes_back_in_its_own_form(case, form):
    clean = case.read(clean_fixture(case, form))
    saved = case.read(form.save(case, clean.data))
    outputs = in_plain_blocks(clean, "Schöne Grüße\nfür später")
    written = saved.write("de", outputs)
    expected = clean.write("de", outputs)
    assert written.data == form.save(case, expected.data)
    assert written.notices == expected.notices


@each_case(lambda case: case.is_text and "code-page" not in case.not_saved_as)
def test_a_code_page_gives_way_to_a_language_that_it_cannot_hold(case):
    form = FORMS["code-page"]
    document = case.read(form.save(case, clean_fixture(case, form)))
    outputs = in_plain_blocks(document, "日本語のテキスト")
    written = document.write("ja", outputs)
    found = read_back(case, document, written.data, "ja")
    assert {found[key] for key in outputs} == {("日本語のテキスト",)}
    # A format with escapes for every character may stay as it is.
    if "日本語".encode() in written.data:
        assert any("UTF-8" in notice for notice in written.notices)
        assert b"windows-1252" not in written.data
        assert case.errors(written.data) == []


@each_case()
def test_an_upper_case_extension_is_recognised(case):
    stem, _, extension = case.fixtures[0].rpartition(".")
    document = read_document(case.fixture(), ReadOptions(f"{stem}.{extension.upper()}"))
    assert contents(document) == contents(case.document())
