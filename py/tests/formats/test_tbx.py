import pytest

from tabloc.errors import FormatError
from tabloc.formats.base import Found, Output
from tabloc.formats.tbx import Concept, TbxTerm, TermUsage, read_concepts
from tests.formats.cases.tbx import CASE


def test_a_block_is_a_concepts_most_wanted_term():
    bill, coffee = CASE.document().blocks
    assert (bill.source, coffee.source) == (("bill",), ("café au lait",))
    assert bill.note == (
        "Subject: Restaurants\nPart of speech: noun\nDefinition: What a guest is asked to pay"
    )


def test_concepts_list_every_term_with_its_usage():
    assert read_concepts(CASE.fixture())[0] == Concept(
        "bill",
        {
            "en": (
                TbxTerm("bill", TermUsage.PREFERRED, "noun"),
                TbxTerm("check"),
                TbxTerm("tab", TermUsage.DEPRECATED),
            ),
            "fr": (TbxTerm("douloureuse", TermUsage.DEPRECATED),),
        },
        "What a guest is asked to pay",
        "Restaurants",
    )


def test_version_3_may_name_fields_by_element():
    (concept,) = read_concepts(CASE.fixture("version3.tbx"))
    assert concept.subject == "Drinks"
    assert concept.terms["en"] == (
        TbxTerm("soft drink", part_of_speech="noun"),
        TbxTerm("pop", TermUsage.SUPERSEDED),
    )


def test_the_first_tbx_min_is_read_and_written():
    data = (
        b'<TBX dialect="TBX-Min"><body><entry id="a"><langGroup xml:lang="en"><termGroup>'
        b"<term>pop</term><termStatus>notRecommended</termStatus></termGroup>"
        b"<termGroup><term>soda</term></termGroup></langGroup></entry></body></TBX>"
    )
    (concept,) = read_concepts(CASE.read(data).write("de", {"a": Output(("Limo",))}).data)
    assert concept.terms == {
        "en": (TbxTerm("soda"), TbxTerm("pop", TermUsage.DEPRECATED)),
        "de": (TbxTerm("Limo"),),
    }


def test_a_deprecated_term_is_no_translation_and_is_kept_beside_a_new_one():
    document = CASE.document()
    assert "bill" not in document.found["fr"]
    data = document.write("fr", {"bill": Output(("addition",))}).data
    assert read_concepts(data)[0].terms["fr"] == (
        TbxTerm("addition"),
        TbxTerm("douloureuse", TermUsage.DEPRECATED),
    )


def test_confirming_finishes_an_unprocessed_term():
    document = CASE.document()
    assert document.found["fr"]["coffee"] == Found(("café crème",), draft=True)
    data = document.write("fr", {"coffee": Output(("café crème",))}).data
    assert data == document.data.replace(b"unprocessed", b"finalized")


@pytest.mark.parametrize("name", CASE.fixtures)
def test_machine_terms_are_marked_until_a_person_takes_them_over(name):
    document = CASE.document(name)
    by_machine = {block.id: Output(("Wort",), machine=True) for block in document.blocks}
    by_person = {block.id: Output(("Wort",)) for block in document.blocks}
    marked = document.write("de", by_machine).data
    found = document.read_translation(marked, "de")
    assert found == dict.fromkeys(by_machine, Found(("Wort",), machine=True))
    unmarked = document.write("de", by_person, marked).data
    assert unmarked == document.write("de", by_person).data
    assert document.write("de", by_machine, unmarked).data == marked


def test_other_xml_is_refused():
    with pytest.raises(FormatError, match="not a TBX glossary"):
        read_concepts(b"<tmx/>")
