"""Real projects' files open, and translate with nothing changed but their text."""

import csv
import re
from fnmatch import fnmatch

import pytest

from tabloc.formats.base import Output, Shape
from tabloc.formats.registry import FORMATS, find_format
from tests.formats.case import CASE_FILES, PSEUDO_LOCALE, all_cases, load_cases
from tests.formats.translating import each_case, new_errors, pseudo_outputs, read_back


def counts(corpus):
    with (corpus / "SOURCES.tsv").open(encoding="utf-8", newline="") as table:
        return {row["file"]: row["units"] for row in csv.DictReader(table, delimiter="\t")}


def covers(case, name):
    return any(fnmatch(name, pattern) for pattern in case.corpus)


def as_announced(case, data, notices):
    """The source in UTF-8, if the user was told that its code page had to give way."""
    change = re.search(r"Saved as UTF-8, because (\S+)", " ".join(notices))
    return case.declare_encoding(data.decode(change[1]), "UTF-8").encode() if change else data


@pytest.fixture
def documents(case, corpus):
    names = [name for name in counts(corpus) if covers(case, name)]
    assert names
    return {
        name: case.read((corpus / name).read_bytes(), name, case.corpus_locales.get(name, "en"))
        for name in names
    }


each_corpus_case = each_case(lambda case: case.corpus)


@pytest.mark.parametrize("name", CASE_FILES)
def test_a_case_loads(name):
    assert load_cases(name)


def test_every_format_has_a_case():
    assert {case.format for case in all_cases()} == FORMATS.keys()


def test_every_corpus_file_has_a_case(corpus):
    assert [name for name in counts(corpus) if not any(covers(c, name) for c in all_cases())] == []


@each_corpus_case
def test_formats_and_counts_agree(case, corpus, documents, subtests):
    assert case.count_differences.keys() <= documents.keys()
    expected = counts(corpus)
    for name, document in documents.items():
        with subtests.test(name):
            assert find_format(name, document.data).id == case.format
            assert len({block.id for block in document.blocks}) == len(document.blocks)
            if expected[name]:
                difference, reason = case.count_differences.get(name, (0, ""))
                assert bool(difference) == bool(reason)
                assert case.count(document) == int(expected[name]) + difference
            else:
                assert document.blocks


@each_corpus_case
def test_pseudo_translation_changes_only_the_text(case, documents, subtests):
    for name, document in documents.items():
        with subtests.test(name):
            outputs = pseudo_outputs(document, PSEUDO_LOCALE)
            data, notices, _ = document.write(PSEUDO_LOCALE, outputs)
            assert case.blank(data) == case.blank(as_announced(case, document.data, notices))
            assert new_errors(case, document.data, data) == []
            found = read_back(case, document, data, PSEUDO_LOCALE)
            for key, output in outputs.items():
                wanted = case.normalise(case.text_of(output.runs))
                assert case.normalise(case.text_of(found.get(key, ()))) == wanted, key


@each_case(lambda case: case.corpus and case.document().shape is not Shape.KEYLESS)
def test_writing_what_a_file_holds_changes_no_byte(case, documents, subtests):
    for name, document in documents.items():
        with subtests.test(name):
            own = document.target_locale or document.source_locale or document.options.source_locale
            locales = [locale for locale in document.found if locale]
            if not locales and document.shape is Shape.MONOLINGUAL:
                locales = [own]
            for locale in locales[:3]:
                found = document.read_translation(document.data, locale)
                held = {key: Output(f.runs, f.draft, f.machine) for key, f in found.items()}
                assert document.write(locale, held, document.data).data == document.data
