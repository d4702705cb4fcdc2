"""Writing changes the text, and nothing else."""

import pytest

from tabloc.formats.base import Output, Shape
from tabloc.inline.plurals import categories
from tabloc.inline.validate import problems
from tabloc.model.runs import Choice, walk
from tests.formats.case import PSEUDO_LOCALE
from tests.formats.translating import (
    each_case,
    each_fixture,
    is_plain,
    new_errors,
    pseudo_outputs,
    read_back,
)


def is_keyed(case):
    return case.document().shape is not Shape.KEYLESS


@each_fixture()
def test_only_the_text_changes(case, name):
    document = case.document(name)
    assert len({block.id for block in document.blocks}) == len(document.blocks) > 0
    outputs = pseudo_outputs(document, PSEUDO_LOCALE)
    data = document.write(PSEUDO_LOCALE, outputs).data
    assert case.blank(data) == case.blank(document.data)
    assert new_errors(case, document.data, data) == []
    found = read_back(case, document, data, PSEUDO_LOCALE)
    assert {key: case.normalise(case.text_of(runs)) for key, runs in found.items()} == {
        key: case.normalise(case.text_of(output.runs)) for key, output in outputs.items()
    }
    assert document.write(PSEUDO_LOCALE, outputs).data == data


@each_case()
def test_the_second_opinions_can_fail(case):
    assert case.errors(case.fixture()) == []
    if case.is_text:
        assert case.blank(case.fixture().replace(b"\n", b"\r\n")) != case.blank(case.fixture())


@each_fixture()
def test_writing_what_a_file_holds_changes_no_byte(case, name):
    document = case.document(name)
    if document.shape is Shape.KEYLESS:
        same = {block.id: Output(block.source) for block in document.blocks}
        assert document.write("en", same).data == document.write("en", {}).data
        assert read_back(case, document, document.write("en", same).data, "en") == {
            block.id: block.source for block in document.blocks
        }
        return
    existing = document.write("de", pseudo_outputs(document, "de")).data
    held = {
        key: Output(found.runs, found.draft, found.machine)
        for key, found in document.read_translation(existing, "de").items()
    }
    assert document.write("de", held, existing).data == existing
    assert document.write("de", {}, existing).data == existing


@pytest.mark.parametrize("half", [0, 1])
@each_case(is_keyed)
def test_a_partial_translation_is_completed_and_keeps_its_texts(case, half):
    document = case.document()
    outputs = pseudo_outputs(document, "de")
    plain = [block.id for block in document.blocks if is_plain(block.source)]
    by_hand = {key: Output((f"Von Hand {n}",)) for n, key in enumerate(plain[half::2])}
    existing = document.write("de", by_hand).data
    rest = {key: output for key, output in outputs.items() if key not in by_hand}
    data = document.write("de", rest, existing).data
    found = read_back(case, document, data, "de")
    assert {key: case.normalise(case.text_of(runs)) for key, runs in found.items()} == {
        key: case.normalise(case.text_of(output.runs)) for key, output in (rest | by_hand).items()
    }
    assert new_errors(case, document.data, data) == []


def plurals_in(runs):
    return [run for run in walk(runs) if isinstance(run, Choice) and run.kind == "plural"]


@pytest.mark.parametrize("locale", ["pl", "ar", "ja"])
@each_case(lambda case: case.plurals)
def test_plurals_take_the_forms_of_the_target_language(case, locale):
    document = case.document(case.plurals)
    blocks = [block for block in document.blocks if plurals_in(block.source)]
    assert blocks
    outputs = pseudo_outputs(document, locale)
    fresh = document.write(locale, outputs).data
    others = {key: outputs[key] for key in outputs.keys() - {block.id for block in blocks}}
    merged = document.write(locale, outputs, document.write(locale, others).data).data
    for data in {fresh, merged}:
        assert new_errors(case, document.data, data) == []
        found = read_back(case, document, data, locale)
        for block in blocks:
            target = found[block.id]
            assert problems(block.source, target, locale) == []
            assert case.text_of(target) == case.text_of(outputs[block.id].runs)
            for choice in plurals_in(target):
                assert set(categories(locale, choice.counting)) <= dict(choice.variants).keys()
