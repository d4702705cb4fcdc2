"""What a person may change without an error, and what stays one."""

import json

import pytest

from tabloc.checks.base import Translation, language_of
from tabloc.checks.runner import findings_of
from tabloc.formats.base import Output, ReadOptions
from tabloc.formats.registry import read_document
from tabloc.inline.liberties import breakages


def found(source, target, syntax="general", locale="de"):
    options = ReadOptions("en.json", settings={"syntax": syntax})
    document = read_document(json.dumps({"k": source}).encode(), options)
    runs = document.read_translation(json.dumps({"k": target}).encode(), locale)["k"].runs
    text = Translation(document.blocks[0], runs, language_of("en"), language_of(locale))
    return {f"{each.severity} {each.check}" for each in findings_of(text)}


LINK = 'Read <a href="%{url}">the guide</a>'
FILES = {"one": "%{count} file", "other": "%{count} files"}
PLIKI = {"one": "%{count} plik", "few": "%{count} pliki", "many": "%{count} plików"}
QT = "Pictures (*.png *.jpg);;Audio (*.ogg)"
NET = "Text files (*.txt)|*.txt|All files (*.*)|*.*"


@pytest.mark.parametrize(
    ("source", "target", "syntax", "expected"),
    [
        ("Add <b>mulch</b>", "Gib Mulch dazu", "rails", {"warning markup"}),
        ("Add mulch", "Gib <em>Mulch</em> dazu", "rails", {"warning markup"}),
        ("Add <b>mulch</b>", "Gib <b>Mulch dazu", "rails", {"error tags"}),
        ("Add mulch", "Gib <b>Mulch dazu", "rails", {"error tags"}),
        ("Add <b>mulch</b>", "Gib Mulch dazu", "icu", {"warning markup"}),
        ("Add mulch", "Gib <b>Mulch</b> dazu", "icu", {"error tags"}),
        ("<p>Dig.<p>Add mulch.</p>", "<p>Grabe.<p>Gib Mulch dazu.", "qt", {"warning markup"}),
        ("<p>Add mulch.</p>", "<p>Gib Mulch dazu.", "qt", {"error tags"}),
        ("Add <1>mulch</1>", "Gib Mulch dazu", "i18next", {"warning markup"}),
        ("Add <a>mulch</a>", "Gib Mulch dazu", "i18next", {"warning markup"}),
        ("Add <b>%{amount}</b>", "Gib etwas dazu", "rails", {"error placeholders"}),
        (LINK, "Lies die Anleitung", "rails", {"warning markup"}),
        (LINK, 'Lies <a href="%{uri}">die Anleitung</a>', "rails", {"error placeholders"}),
        ('See <a href="%s">this</a> by %s', "Siehe das von %s", "general", {"error placeholders"}),
        ("{0} cat | {0} cats", "{n} Katze | {n} Katzen", "vue-i18n", {"warning markup"}),
        ("{0} cat | {0} cats", "{m} Katze | {m} Katzen", "vue-i18n", {"error placeholders"}),
        ("Run `npm install`", "Starte `npm installieren`", "general", {"warning notation"}),
        ("Read [terms](/terms)", "Lies [AGB](/agb)", "general", {"warning notation"}),
        ("See :func:`open`", "Siehe :funk:`open`", "rails", {"warning notation"}),
        ("Use --long here", "Nimm hier --lang", "general", {"warning notation"}),
        ("Read [terms](/terms)", "Lies [AGB](/terms)", "general", set()),
        (QT, "Bilder (*.png *.jpg);;Ton (*.ogg)", "general", set()),
        (QT, "Bilder (*.png *.jpg); Ton (*.ogg)", "general", {"error file-filter"}),
        (QT, "Bilder （*.png *.jpg）;;Ton (*.ogg)", "general", {"error file-filter"}),
        (NET, "Texte (*.txt)|*.txt, Alle Dateien (*.*)|*.*", "dotnet", {"error file-filter"}),
        (NET, "Textdateien|*.txt|Alle Dateien|*.*", "dotnet", {"warning notation"}),
    ],
)
def test_only_what_breaks_is_an_error(source, target, syntax, expected):
    assert found(source, target, syntax) == expected


def test_a_form_that_only_fractions_take_is_a_warning():
    assert found(FILES, PLIKI, "rails", "pl") == {"warning spare-plurals"}
    assert found(FILES, {"one": PLIKI["one"], "many": PLIKI["many"]}, "rails", "pl") == {
        "error plurals"
    }
    icu = "{n, plural, one {# plik} few {# pliki} many {# plików}}"
    assert "error plurals" in found("{n, plural, one {# file} other {# files}}", icu, "icu", "pl")


def test_forms_that_mirror_a_source_with_zero_first_are_no_error():
    source = "today | yesterday | {n} days ago"
    document = read_document(
        json.dumps({"k": source}).encode(), ReadOptions("en.json", settings={"syntax": "vue-i18n"})
    )
    block = document.blocks[0]
    block.syntax = block.syntax._replace(plural_forms={"pl": ("one", "few", "many")})

    def wrong(text):
        runs = document.read_translation(json.dumps({"k": text}).encode(), "pl")["k"].runs
        return breakages(block, runs, "pl")

    assert not wrong("dziś | wczoraj | {n} dni temu")
    assert wrong("dziś | wczoraj | dawno")


def test_other_may_stand_in_where_it_is_the_right_form():
    def fails(forms, locale, syntax="rails"):
        return "error plurals" in found(FILES, forms, syntax, locale)

    polish = {"one": PLIKI["one"], "few": PLIKI["few"], "other": PLIKI["many"]}
    assert not fails(polish, "pl") and fails(polish, "pl", "i18next")
    assert not fails({"other": "%{count} dosya"}, "tr")
    assert fails({"other": "%{count} Dateien"}, "de")
    for other in ("Nowe pliki: %{count}", "Nowe pliki (%{count})"):
        assert not fails({"one": "%{count} nowy plik", "other": other}, "pl")
    assert fails({"one": "%{count} nowy plik", "other": "Nowe: %{count} pliki"}, "pl")


def test_a_template_s_count_may_be_left_out_of_the_form_for_one():
    source = {"one": "In <%= count %> bed", "other": "In <%= count %> beds"}
    german = {"one": "In einem Beet", "other": "In <%= count %> Beeten"}
    assert found(source, german) == set()
    assert found(source, german | {"other": "In vielen Beeten"}) == {"error placeholders"}


def test_android_s_font_is_emphasis_however_it_is_quoted():
    xml = '<resources><string name="k">{} <font fgcolor={q}#0f0{q}>x</font></string></resources>'
    document = read_document(xml.format("Dig", q='"').encode(), ReadOptions("values/strings.xml"))
    runs = document.read_translation(xml.format("Grabe", q="'").encode(), "de")["k"].runs
    assert not breakages(document.blocks[0], runs, "de")


def test_a_date_format_may_use_other_fields():
    assert not any("error" in each for each in found("%B %d", "%m月%d日", "rails", "ja"))
    assert found("%d files", "%m個", "rails", "ja") == {"error placeholders"}


def test_the_form_for_none_may_name_nobody():
    source = dict.fromkeys(("zero", "one", "other"), "%{who} wrote %{what}")
    german = dict.fromkeys(source, "%{who} schrieb %{what}")
    assert found(source, german | {"zero": "Niemand schrieb %{what}"}, "rails") == {
        "warning spare-plurals"
    }
    assert found(source, german | {"other": "Alle schrieben %{what}"}, "rails") == {
        "error placeholders"
    }


def test_a_form_for_several_numbers_must_show_its_count():
    source, french = FILES | {"one": "A file"}, {"one": "Un fichier", "other": "%{count} fichiers"}
    assert found(source, french, "rails", "fr") == {"error placeholders"}  # It is for 0 too.
    assert found(FILES, french, "rails", "fr") == {"error placeholders"}
    assert found(source, PLIKI | {"one": "Файл"}, "rails", "ru") >= {"error placeholders"}


def test_a_plural_that_shows_no_count_may_make_do_with_two_forms():
    source = {"one": "Our author", "other": "Our authors"}
    target = {"one": "Nasz autor", "other": "Nasi autorzy"}
    assert found(source, target, "rails", "pl") == {"warning spare-plurals"}
    counted = {"one": PLIKI["one"], "other": PLIKI["many"]}
    assert found(FILES, counted, "rails", "pl") == {"error plurals"}


@pytest.mark.parametrize(
    ("name", "source", "target"),
    [
        ("a.md", "Read [the guide](/en) first.\n", "Lies [die Anleitung](/de) zuerst.\n"),
        ("a.md", "Read [the guide](/en) first.\n", "Lies **die** Anleitung `zuerst`.\n"),
        ("a.md", "Add some mulch.\n", "Gib etwas *Mulch* dazu.\n"),
        ("a.html", '<p>Read <a href="/en">it</a>.</p>', '<p>Lies <a href="/de">es</a>.</p>'),
        ("a.html", "<h2>Purpose</h2>", '<h2>Zweck<a id="zweck" class="permalink">¶</a></h2>'),
        ("a.html", "<p>Read <b>it</b> now.</p>", "<p>Lies es <em>jetzt</em>.</p>"),
        (
            "a.srt",
            *(f"1\n00:00:01,000 --> 00:00:04,000\n{t}\n" for t in ("Hi you", "<i>Du</i> da")),
        ),
    ],
)
def test_a_liberty_in_prose_is_written_as_it_is(name, source, target):
    ours, theirs = (read_document(text.encode(), ReadOptions(name)) for text in (source, target))
    block, runs = ours.blocks[0], theirs.blocks[0].source
    assert breakages(block, runs, "de") == []
    assert ours.write("de", {block.id: Output(runs)}, None).data.decode() == target


def errors(*arguments):
    return {each for each in found(*arguments) if each.startswith("error")}


def test_the_given_count_does_in_a_language_with_one_form():
    assert not errors("{0} cat | {0} cats", "{n} 只猫", "vue-i18n", "zh")
    assert errors("{0} cat | {0} cats", "{m} 只猫", "vue-i18n", "zh") == {"error placeholders"}


@pytest.mark.parametrize("rest", ["", " left"])
def test_a_form_that_is_never_shown_may_be_empty(rest):
    source = "{n, plural, =1 {# file} other {# files}}" + rest
    target = "{n, plural, one {} =1 {# archivo} other {# archivos}}" + rest
    assert not errors(source, target, "icu", "es")
    assert errors(source, target, "icu", "pt-BR")  # There, 0 takes `one`.


def test_a_copy_or_an_abbreviation_needs_no_more_forms_where_other_stands_in():
    source = "{n, plural, one {# file} other {# files}}"
    assert not errors(source, source, "icu", "ru")
    minutes = {"one": "1 min", "other": "{{ .Count }} min"}
    assert not errors(
        minutes, minutes | {"one": "1 min.", "other": "{{ .Count }} min."}, "go-i18n", "pl"
    )
    same = "{n, plural, one {# plików} other {# plików}}"
    assert errors(source, same, "icu", "pl") == {"error plurals"}


@pytest.mark.parametrize(
    ("locale", "suffixes", "is_whole"),
    [
        ("mt", ["_0", "_1", "_2", "_3"], True),
        ("cy", ["_0", "_1", "_2", "_3"], True),
        ("fa", ["_0"], True),
        ("vi", ["_0"], True),
        ("vi", [""], True),
        ("ja", [""], True),
        ("mt", ["_0", "_1"], False),
    ],
)
def test_older_i18next_needs_only_the_forms_that_it_has(locale, suffixes, is_whole):
    source = json.dumps({"k": "{{count}} cup", "k_plural": "{{count}} cups"}).encode()
    document = read_document(source, ReadOptions("en.json", settings={"syntax": "i18next"}))
    target = json.dumps({f"k{suffix}": "{{count}} x" for suffix in suffixes}).encode()
    runs = document.read_translation(target, locale)["k"].runs
    assert (not breakages(document.blocks[0], runs, locale)) == is_whole


def test_a_bare_text_does_for_plural_keys_where_no_noun_must_agree():
    assert not errors(FILES, "%{count} fayl", "rails", "az")
    assert not errors({"one": "User", "other": "Users"}, "Użytkownik", "rails", "pl")
    assert errors(FILES, "%{count} plik", "rails", "pl") == {"error plurals"}


def test_the_form_for_none_may_leave_out_a_templates_count():
    source = {"one": "In <%= count %> list", "other": "In <%= count %> lists"}
    target = {"zero": "Ninguna", "one": "En <%= count %> lista", "other": "En <%= count %> listas"}
    assert not errors(source, target, "general", "es")


def test_a_language_whose_rules_are_not_known_needs_only_other():
    source, target = "{n, plural, one {# file} other {# files}}", "{n, plural, other {# x}}"
    assert not errors(source, target, "icu", "ain")
    assert errors(source, target, "icu", "de") == {"error plurals"}


def test_a_gender_without_forms_is_no_error():
    assert not errors("$1 {{GENDER:$2|thanked}} us", "$1 {{GENDER:$2}} dankte uns", "mediawiki")


def test_i18next_gives_every_plural_its_count():
    def cups(name):
        return {"one": f"{{{{{name}}}}} cup", "other": f"{{{{{name}}}}} cups"}

    assert not errors(cups("formattedCount"), cups("count"), "i18next", "de")
    assert errors(cups("formattedCount"), cups("cuont"), "i18next", "de") == {"error placeholders"}


def test_a_form_that_no_rule_picks_is_no_error():
    assert not errors(FILES, {"many": "ຫຼາຍໄຟລ໌", "other": "%{count} ໄຟລ໌"}, "rails", "lo")
    assert errors(FILES, PLIKI | {"many": "Dużo plików"}, "rails", "pl") == {"error placeholders"}


@pytest.mark.parametrize(
    ("locale", "one", "other", "is_error"),
    [
        ("he", "קובץ %{count}", "%{count} קבצים", False),
        ("ga", "%{count} seoladh", "%{count} seoladh nua", False),
        ("ro", "%{count} fișier", "%{count} fișiere", False),
        ("ro", "%{count} fișier", "%{count} de fișiere", True),
        ("ru", "%{count} файл", "Всего файлов %{count}", False),
        ("ru", "%{count} мин.", "%{count} мин.", False),
        ("ru", "%{count} файл", "%{count} файлов", True),
        ("ar", "%{count} ملف", "%{count} ملفات", True),
    ],
)
def test_a_missing_form_is_an_error_only_if_other_would_be_wrong_there(
    locale, one, other, is_error
):
    forms = {"one": one, "other": other}
    assert ("error plurals" in found(FILES, forms, "rails", locale)) == is_error


def test_french_one_needs_no_count_beside_a_form_for_zero():
    source = "{n, plural, =0 {No cat} one {A cat} other {# cats}}"
    french = "{n, plural, =0 {Aucun chat} one {Un chat} other {# chats}}"
    assert "error placeholders" not in found(source, french, "icu", "fr")
    assert "error placeholders" in found(source, french.replace("=0 {Aucun chat}", ""), "icu", "fr")
    assert "error placeholders" in found(source, french, "icu", "ru")
    forms = {"zero": "Aucun fichier", "one": "Un fichier", "other": "%{count} fichiers"}
    assert "error placeholders" not in found(FILES, forms, "rails", "fr")
    assert "error placeholders" in found(FILES, forms, "go-i18n", "fr")


def test_a_wiki_may_inflect_its_argument():
    assert found("Browse $1", "Selaa {{GRAMMAR:partitive|$1}}", "mediawiki", "fi") == set()


@pytest.mark.parametrize(("flag", "is_broken"), [("c-format", False), ("python-format", True)])
@pytest.mark.parametrize("texts", [("%d cats", "%Id گربه"), ("%s has %d cats", "%s %Id گربه")])
def test_only_c_writes_a_number_in_the_languages_digits(flag, is_broken, texts):
    data = '#, {}\nmsgid "{}"\nmsgstr "{}"\n'.format(flag, *texts).encode()
    document = read_document(data, ReadOptions("fa.po"))
    (block,), (text,) = document.blocks, document.read_translation(data, "fa").values()
    assert bool(breakages(block, text.runs, "fa")) == is_broken


@pytest.mark.parametrize(
    ("locale", "forms", "is_error"),
    [
        ("ar", "=1{يوم} two{يومان} few{{n} أيام} many{{n} يومًا} other{{n} يوم}", False),
        ("ar", "=1{يوم} two{يومان} many{{n} يومًا} other{{n} يوم}", True),
        ("fr", "zero{aucun jour} one{un jour} other{{n} jours}", False),
        ("fr", "one{un jour} other{{n} jours}", True),
    ],
)
def test_flutters_exact_forms_stand_for_their_categories(locale, forms, is_error):
    source = "{n, plural, one{{n} day} other{{n} days}}"
    findings = found(source, f"{{n, plural, {forms}}}", "arb", locale)
    assert any(finding.startswith("error") for finding in findings) == is_error
