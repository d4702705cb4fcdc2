import json

import pytest

from tests.formats.case import FIXTURES
from tests.formats.keyed_steps import found, read, write


@pytest.fixture
def document():
    return read("app_en.arb", (FIXTURES / "arb" / "app_en.arb").read_text(encoding="utf-8"))


def test_descriptions_and_examples_are_notes(document):
    notes = {block.id: block.note for block in document.blocks if block.note}
    assert notes == {"title": "Above the menu", "greeting": "Example of name: Ada"}


def test_the_locale_is_set_and_a_description_goes_with_its_message(document):
    written = json.loads(write(document, {"open": "Abrir"}, locale="pt-BR"))
    assert written == {"@@locale": "pt_BR", "open": "Abrir"}


def test_a_file_in_another_language_gives_nothing(document):
    assert document.source_locale == "en"
    assert found(document, '{"@@locale": "de_DE", "open": "Auf"}') == {"open": "Auf"}
    assert found(document, '{"@@locale": "fr", "open": "Ouvrir"}') == {}


def test_a_new_message_does_not_part_another_from_its_description(document):
    existing = '{"@@locale": "de", "open": "Auf", "@open": {}}'
    written = json.loads(write(document, {"title": "Titel", "farewell": "Bis bald"}, existing))
    assert list(written) == ["@@locale", "title", "open", "@open", "farewell"]


@pytest.mark.parametrize(("other", "expected"), [("It's", "l'{name}"), ("It''s", "l''{name}")])
def test_apostrophes_are_doubled_only_where_the_source_doubles_them(other, expected):
    document = read("app_en.arb", json.dumps({"open": "Open {name}", "other": other}))
    text = write(document, {"open": ("l'", document.blocks[0].source[1])}, locale="fr")
    assert json.loads(text) == {"open": expected}
