"""A placeholder that differs from the source's is a warning only where something speaks for it."""

import json

import pytest

from tabloc.checks.answers.gate import Gate
from tabloc.formats.base import ReadOptions
from tabloc.formats.registry import read_document
from tests.checks.test_liberties import found

WARNING, ERROR = "warning markup", "error placeholders"
HELP = "{url} will be replaced with the shop's URL, {email} with the buyer's email."
LIST = "Available variables: {shop} - its name, {owner} - who runs it"


@pytest.mark.parametrize(
    ("source", "target", "syntax", "expected"),
    [
        ("Bed: %s", "Beet: % s", "go-i18n", WARNING),
        ("Bed: %s", "Beet: % s", "go-lists", WARNING),
        ("Bed: %s", "Beet: % s", "apple", WARNING),
        ("Bed %d of %s", "Beet %d von % s", "go-lists", WARNING),
        ("Bed %d", "Beet % d", "android", WARNING),
        ("Bed: %s", "Beet: % s", "android", ERROR),
        ("Bed: %s", "Beet: % s", "general", ERROR),
        ("Bed: %s", "Beet: % d", "go-lists", ERROR),
        ("Bed: %s", "Beet: %% s", "go-lists", ERROR),
        ("Bed %d of %s", "Beet %d von %% s", "go-lists", ERROR),
        ("Bed %d of %s", "Beet % s von %d", "go-lists", ERROR),
        ("Bed: %s", "Beet: 50 % sicher", "go-lists", ERROR),
        (HELP, "{url} wird durch die Adresse ersetzt.", "icu", WARNING),
        (HELP, "{url} wird durch die Adresse ersetzt, {emial} durch die Mail.", "icu", ERROR),
        (LIST, "Variablen: {shop} - sein Name", "icu", WARNING),
        ("Hi {user}. " + LIST, "Hallo. Variablen: {shop} - Name, {owner} - Chef", "general", ERROR),
        ("{file} will be replaced with the new file.", "Wird ersetzt.", "general", ERROR),
        ('Delete "{name}" or `{path}`?', "Löschen?", "general", ERROR),
        ("Hold <key>Ctrl</key> down", "Halte <em>Strg</em> gedrückt", "gettext", WARNING),
        ("Hold <key>Ctrl</key> down", "Halte <key>Strg gedrückt", "gettext", "error tags"),
        ("Hold <key>Ctrl</key> down", "Halte Strg gedrückt", "i18next", WARNING),
        ("Hold <key>Ctrl</key> down", "Halte <key>Strg gedrückt", "i18next", "error tags"),
        ("Try <button>again</button>", "Versuche es erneut", "i18next", "error tags"),
        ("Rate {app}", "Anwendung bewerten", "easy_localization", WARNING),
        ("Remove the bed %name%", "Beet entfernen", "symfony", WARNING),
        ("Edit %{model}", "Bearbeiten", "rails", WARNING),
        ("Edit %{model}", " bearbeiten", "rails", ERROR),
        ("Edit {bed}", "bed bearbeiten", "icu", ERROR),
        ("Edit {bed}", "{Beet} bearbeiten", "icu", ERROR),
        ("Edit :bed", ":грядка ändern", "laravel", ERROR),
        ('Delete "{bed}" now', 'Jetzt "" löschen', "icu", ERROR),
        ("Failed: {why}", "Fehlgeschlagen", "icu", ERROR),
        ("At most {{maxSize}}", "Zu groß", "i18next", ERROR),
        ("Sow {left} seeds", "Samen säen", "icu", ERROR),
        ("Added in {0}", "Hinzugefügt", "vue-i18n", ERROR),
        ("Dig", '<div dir="ltr">Grabe</div>', "rails", WARNING),
        ("Dig", "<div>Grabe</div>", "rails", "error tags"),
        ("<b>Dig</b>", '<b><span onclick="a()">Grabe</span></b>', "rails", "error tags"),
        ("<b>Dig</b><ul><li>now</li></ul>", "<b>Grabe</b> jetzt", "rails", WARNING),
    ],
)
def test_a_person_is_warned_and_a_machine_refused(source, target, syntax, expected):
    findings = found(source, target, syntax)
    assert expected in findings
    assert expected != WARNING or not any(each.startswith("error") for each in findings)
    options = ReadOptions("en.json", settings={"syntax": syntax})
    document = read_document(json.dumps({"k": source}).encode(), options)
    runs = document.read_translation(json.dumps({"k": target}).encode(), "de")["k"].runs
    assert Gate().text(document.blocks[0], runs, "en", "de")
