"""What is left out of a person's text is an error where something shows that it does harm."""

import json

import pytest

from tabloc.checks.base import Translation, language_of
from tabloc.checks.runner import findings_of
from tabloc.formats.base import ReadOptions
from tabloc.formats.registry import read_document
from tabloc.inline.evidence import NOTHING_SUPPLIED
from tabloc.inline.liberties import breakages
from tests.checks.test_liberties import FILES, errors

LIMIT = "A bed takes {{max}} plants"
FULL = "Sorry, this bed is full. A bed takes up to {{max}} plants."
ONE_FILE = FILES | {"one": "1 file"}


def beside(others, source, target, syntax, locale="de"):
    options = ReadOptions("en.json", settings={"syntax": syntax})
    document = read_document(json.dumps({"k": source}).encode(), options)

    def read(text, code):
        return document.read_translation(json.dumps({"k": text}).encode(), code)["k"].runs

    theirs = [("it", read(text, "it")) for text in others]
    supplied = NOTHING_SUPPLIED._replace(in_other_languages=lambda *_: theirs)
    languages = language_of("en"), language_of(locale)
    text = Translation(document.blocks[0], read(target, locale), *languages, supplied=supplied)
    return {f"{each.severity} {each.check}" for each in findings_of(text)}


@pytest.mark.parametrize(
    ("target", "italian", "expected"),
    [
        ("Ein Beet fasst nicht mehr", "Un'aiuola non ne tiene di più", "warning outdated"),
        ("Ein Beet fasst nicht mehr", "Un'aiuola tiene {{max}} piante", "error placeholders"),
        ("Ein Beet fasst nicht mehr", "Un'aiuola tiene {{massimo}} piante", "error placeholders"),
        ("Ein Beet fasst nicht mehr", "Un'aiuola tiene  piante", "error placeholders"),
        ("Ein Beet fasst  Pflanzen", "Un'aiuola non ne tiene di più", "error placeholders"),
        ("Ein Beet fasst {{mxa}}", "Un'aiuola non ne tiene di più", "error placeholders"),
    ],
)
def test_a_value_that_two_languages_cleanly_lack_is_newer_than_they(target, italian, expected):
    found = beside([italian], LIMIT, target, "i18next")
    assert found & {"warning outdated", "warning markup", "error placeholders"} == {expected}


@pytest.mark.parametrize(
    ("source", "syntax", "is_error"),
    [
        ("Sown in %1$s", "android", False),
        ("Sown in %s", "general", False),
        ("Sown in %s", "go-lists", True),
        ("Sown in %1", "qt", True),
        ("Sown in {bed}", "gettext", True),
    ],
)
def test_no_witness_helps_where_the_program_minds(source, syntax, is_error):
    assert "error placeholders" in beside(["Seminato"], source, "Gesät", syntax)
    found = beside(["Seminato", "Semé"], source, "Gesät", syntax)
    assert ("error placeholders" in found) == is_error


@pytest.mark.parametrize(
    ("source", "target", "syntax", "is_error"),
    [
        (FULL, "Dieses Beet ist leider voll.", "general", False),
        (FULL, "Dieses Beet ist leider voll. Es fasst Pflanzen.", "general", True),
        ("Seeds for the bed ({0})", "Samen für das Beet", "general", False),
        ("Seeds for the bed ({0})", "Samen für das Beet ()", "general", True),
        ("Sowing the bed failed: {0}", "Das Säen ist fehlgeschlagen", "general", False),
        ("Sowing the bed failed: {0}", "Das Säen ist fehlgeschlagen:", "general", True),
        ('Really clear the bed "{0}"?', "Das Beet wirklich räumen?", "general", False),
        ("Show the bed {{- label}}", "Das Beet zeigen", "i18next", False),
        ("%d weeks %s", "%[2]s %[1]d Wochen", "general", False),
        ("%d weeks %s", "%[1]s %[2]d Wochen", "general", True),
        ("%d weeks %s", "%[2]s %[1]d Wochen", "android", True),
        ("Water the bed", "Gieße <0>das Beet</0>", "i18next", False),
        ("Water the bed", "Gieße <0>das Beet", "i18next", True),
        ("Water the bed", "Gieße <0>das Beet</0>", "icu", True),
        ("<0>Dig</0> or <0>sow</0>", "<0>Grabe</0> oder säe", "i18next", False),
        ("Water it", '<span class="drop"></span> Gieße es', "laravel", False),
        ("Tips:<blockquote>Dig</blockquote>", "<p>Tipps:<center>Grabe</center>", "chrome", False),
        ("by", " ", "general", False),
        ("Dig", " ", "general", True),
        (
            "{n, plural, =1 {{a}} other {# beds}}",
            "{n, plural, one {} =1 {{a}} other {# x}}",
            "icu",
            False,
        ),
        ("garden.welcome", "Willkommen, %name%", "symfony", False),
    ],
)
def test_a_text_on_its_own(source, target, syntax, is_error):
    assert bool(errors(source, target, syntax)) == is_error


@pytest.mark.parametrize(
    ("locale", "one", "other", "is_error"),
    [
        ("sr", "%{count} dan", "%{count} dana", False),
        ("sr", "%{count} poruka", "%{count} poruka", True),
        ("pl", "%{count} wiadomość", "%{count} wiadomości", False),
        ("pl", "około %{count} roku", "około %{count} lat", False),
        ("pl", "%{count} rok", "%{count} lat", True),
        ("cs", "před %{count} dnem", "před %{count} dny", False),
        ("cs", "%{count} zařízení", "%{count} zařízení", False),
        ("ru", "%{count} товар", "%{count} товар(а/ов)", False),
        ("ru", "из %{count} файла", "из %{count} файлов", False),
        ("ru", "%{count} новый файл", "%{count} новых файлов", True),
    ],
)
def test_other_does_for_few_where_the_words_would_be_the_same(locale, one, other, is_error):
    assert bool(errors(FILES, {"one": one, "other": other}, "rails", locale)) == is_error


@pytest.mark.parametrize(
    ("source", "syntax", "locale", "one", "is_error"),
    [
        (ONE_FILE, "rails", "sr", "1 dan", False),
        (ONE_FILE, "android", "sr", "1 dan", True),
        (ONE_FILE, "rails", "pt-BR", "1 dia", False),
        (ONE_FILE, "go-i18n", "pt-BR", "1 dia", True),
        (FILES | {"one": "File"}, "go-i18n", "pt-BR", "Arquivo", False),
        (FILES, "go-i18n", "pt-BR", "Arquivo", True),
    ],
)
def test_one_needs_its_count_where_another_number_is_known_to_take_it(
    source, syntax, locale, one, is_error
):
    def spelled(forms):
        count = {"rails": "%{count}", "android": "%d", "go-i18n": "{{.Count}}"}[syntax]
        return {key: form.replace("%{count}", count) for key, form in forms.items()}

    found = errors(spelled(source), spelled({"one": one, "other": "%{count} dana"}), syntax, locale)
    assert ("error placeholders" in found) == is_error


@pytest.mark.parametrize(("position", "is_error"), [(0, False), (1, True)])
def test_the_first_of_an_app_s_own_forms_may_spell_out_its_one(position, is_error):
    document = read_document(
        b'{"dayOne": "In %d day", "days": "In %d days"}', ReadOptions("en.json")
    )
    found = document.read_translation(b'{"dayOne": "In einem Tag", "days": "In Tagen"}', "de")
    block = document.blocks[position]
    assert bool(breakages(block, found[block.id].runs, "de")) == is_error


@pytest.mark.parametrize(
    ("source", "target", "syntax"),
    [
        ("<a href='/x' class='go'>Sow</a>", "<a href='/x'class='go'>Siej</a>", "general"),
        ("{{GENDER:$2|You}} sow $1", "{{#FORMAL:{{GENDER:$2|Siejesz}}|Sieje Pan}} $1", "mediawiki"),
        (
            "{n, plural, one {Sow a bed} other {Sow # beds now}}",
            "{n, plural, one {Zasiej grządkę} other {Zasiej # grządki (-ek) teraz}}",
            "icu",
        ),
        ('Sown: $t(bed, {"count": {{n}} })', "Zasiano: {{n}} $t(bed_other)", "i18next"),
        (
            "{0, plural, one {Bed {1} is full} other {Beds {2} are full}}",
            "{0, plural, one {Grządka {1} jest pełna} other {Grządki {2} są pełne}}",
            "icu",
        ),
    ],
)
def test_what_the_program_shows_rightly_is_no_error(source, target, syntax):
    assert not [one for one in beside([], source, target, syntax, "pl") if "error" in one]


def test_a_lone_tag_is_blamed_and_not_the_added_link_round_it():
    document = read_document(b'{"k": "Sow <em>now</em>"}', ReadOptions("en.json"))
    text = "Säe <em>jetzt</em> <a href='/x'></em>hier</a>"
    target = document.read_translation(json.dumps({"k": text}).encode(), "de")["k"].runs
    found = breakages(document.blocks[0], target, "de")
    assert [problem.message for problem in found] == ["</em> has no partner, or is badly nested."]


@pytest.mark.parametrize(
    ("target", "is_error"), [("Säe {seed}", False), ("Säe {#b}{seed}", True), ("Säe", True)]
)
def test_emphasis_in_braces_may_go_whole(target, is_error):
    found = beside([], "Sow {#b}{seed}{/b}", target, "general")
    assert any("error" in one for one in found) == is_error


STRONG = '<x id="{}_TAG_STRONG" ctype="x-strong" equiv-text="&lt;{}strong&gt;"/>'
OPEN, CLOSE = STRONG.format("START", ""), STRONG.format("CLOSE", "/")
SEED = '<x id="INTERPOLATION" equiv-text="{{ seed }}"/>'


@pytest.mark.parametrize(
    ("target", "is_error"),
    [(f"Säe {SEED} und gieße", False), (f"Säe {OPEN}{SEED}", True), ("Säe und gieße", True)],
)
def test_angular_needs_each_value_once_and_no_emphasis(target, is_error):
    data = (
        '<xliff version="1.2"><file source-language="en" target-language="de"><body>'
        f'<trans-unit id="1"><source>Sow {SEED} and {OPEN}water{CLOSE} {SEED}</source>'
        f"<target>{target}</target></trans-unit></body></file></xliff>"
    ).encode()
    document = read_document(data, ReadOptions("de.xlf"))
    (found,) = document.read_translation(data, "de").values()
    assert bool(breakages(document.blocks[0], found.runs, "de")) == is_error


def test_a_code_element_may_change_like_a_code_span():
    ours, theirs = (
        read_document(f"See <code>[Bed](#{anchor})</code> now\n".encode(), ReadOptions("a.mdx"))
        for anchor in ("bed", "beet")
    )
    assert breakages(ours.blocks[0], theirs.blocks[0].source, "de") == []


@pytest.mark.parametrize(("tag", "is_error"), [("<Beds/>", False), ("<Seeds first />", True)])
def test_a_page_may_set_a_component_s_switches_for_its_language(tag, is_error):
    ours, theirs = (
        read_document(f"See {one} now\n".encode(), ReadOptions("a.mdx")).blocks[0]
        for one in ("<Beds first />", tag)
    )
    assert bool(breakages(ours, theirs.source, "de")) == is_error
