from tabloc.formats.base import Output
from tabloc.inline.validate import problems
from tabloc.model.runs import plain_text
from tests.formats.cases.tmx import CASE
from tests.formats.translating import pseudo_outputs, with_text


def memory(*units, header=""):
    return f"<tmx><header {header}/><body>{''.join(units)}</body></tmx>".encode()


def unit(key="", attribute="xml:lang", **texts):
    variants = (
        f'<tuv {attribute}="{code}"><seg>{text}</seg></tuv>' for code, text in texts.items()
    )
    return f'<tu tuid="{key}">{"".join(variants)}</tu>'


def test_units_become_blocks_with_notes_and_translations():
    document = CASE.document()
    welcome, soup, _, _ = document.blocks
    assert (welcome.id, welcome.note) == ("welcome", "Shown on the door")
    assert soup.source == ("Soup & bread",)
    assert document.source_locale == "en-US"
    assert [found.machine for found in document.found["fr-FR"].values()] == [False, True, False]
    assert "no text in English" in document.notices[0]


def test_the_source_is_the_wanted_language_or_else_the_declared_one():
    data = memory(unit(fr="Oui", de="Ja"), header='srclang="DE"')
    assert CASE.read(data).blocks[0].source == ("Ja",)
    assert CASE.read(data, locale="fr").blocks[0].source == ("Oui",)


def test_a_translation_shares_its_sources_codes_however_it_spells_them():
    document = CASE.document()
    target = document.found["fr-FR"]["codes"].runs
    assert plain_text(target) == "Goûtez notre thé"
    assert problems(document.blocks[2].source, target, "fr") == []
    data = document.write("fr", {"codes": Output(with_text(target, str.upper))}).data
    assert b"NOTRE" in data and b"<sub>Une tasse</sub>" in data
    assert CASE.errors(data) == []


def test_codes_without_numbers_are_matched_by_content_and_then_by_order():
    source = "A <ph>one</ph> b <ph>two</ph> c <ut>en</ut>"
    document = CASE.read(memory(unit("a", en=source, de="<ut>de</ut><ph>two</ph> x <ph>one</ph>")))
    _, one, _, two, _, last = document.blocks[0].source
    assert document.found["de"]["a"].runs == (last, two, " x ", one)


def test_machine_text_is_marked_until_a_person_takes_it_over():
    document = CASE.document()
    data = document.write("de", {"welcome": Output(("Willkommen",), machine=True)}).data
    assert (
        b'<tuv xml:lang="de" creationid="MT!">\n        <seg>Willkommen</seg>\n      </tuv>' in data
    )
    assert document.read_translation(data, "de")["welcome"].machine
    data = document.write("de", {"welcome": Output(("Willkommen",))}, data).data
    assert not document.read_translation(data, "de")["welcome"].machine


def test_a_language_means_its_only_region_but_a_region_never_means_another():
    document = CASE.read(memory(unit("a", en="Street", de_DE="Straße", fr="Rue")))
    assert document.read_translation(document.data, "de")["a"].runs == ("Straße",)
    assert document.write("de", {"a": Output(("Straße",))}).data == document.data
    for locale in ("de-CH", "fr-CA", "en-GB"):
        again = CASE.read(document.write(locale, {"a": Output(("Other",))}).data)
        assert again.blocks[0].source == ("Street",)
        assert again.found == document.found | {locale: again.found[locale]}


def test_the_source_is_never_overwritten():
    document = CASE.document()
    assert document.write("en", pseudo_outputs(document, "en")).data == document.data


def test_version_1_1_names_languages_its_own_way():
    document = CASE.read(memory(unit("a", "lang", EN="Yes")))
    assert b'<tuv lang="de"><seg>Ja' in document.write("de", {"a": Output(("Ja",))}).data


def test_repeated_units_have_their_own_ids():
    document = CASE.read(memory(unit(en="Yes"), unit(en="Yes"), *[unit("a", en="No")] * 2))
    assert len({block.id for block in document.blocks}) == 4


def test_an_older_copy_gains_new_units_and_loses_old_ones_only_when_pruned():
    document = CASE.read(memory(unit("a", en="One"), unit("b", en="Two"), unit("c", en="Three")))
    older = memory(unit("gone", en="Old"), unit("b", en="Too", de="Auch"))
    assert document.read_translation(older, "de")["b"].source == ("Too",)
    outputs = {"a": Output(("Eins",)), "b": Output(("Zwei",)), "c": Output(("Drei",))}
    kept = CASE.read(document.write("de", outputs, older).data)
    assert [block.id for block in kept.blocks] == ["a", "gone", "b", "c"]
    assert document.write("de", outputs, older, prune=True) == document.write("de", outputs)
