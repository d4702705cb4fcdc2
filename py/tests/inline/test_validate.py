import pytest

from tabloc.inline.strings import GENERAL, Tokens, detect, parse
from tabloc.inline.validate import Problem, problems
from tabloc.model.blocks import FileSyntax
from tabloc.model.runs import MARKUP, Choice, Code

FILES = "{n, plural, one {# file} other {# files}}"
GENDER = "{g, select, f {her} m {him} other {them}}"


def kinds(source, target, locale="de"):
    syntax = detect(source, GENERAL | Tokens.PIPES | Tokens.JAVA)
    rules = FileSyntax("symfony" if "%count%" in source else "")
    return {p.kind for p in problems(parse(source, syntax), parse(target, syntax), locale, rules)}


@pytest.mark.parametrize(
    ("source", "target", "locale"),
    [
        ("%s has %d", "%2$d hat %1$s", "de"),
        ("%d percent", "%d %", "de"),
        ("Hi {{x}}", "Hallo {{ x }}", "de"),
        ("Hi {name}", "{name}, hallo {name}", "de"),
        ("Usage: run <file>", "Aufruf: run <Datei>", "de"),
        ("by {author}", "{author}", "ja"),
        ("must be even", "%{attribute} muss gerade sein", "de"),
        ("{n, plural, other {# km}}", "{n, plural, other {# km}}", "de"),
        ("{} with -exec%s", "-exec%s と {}", "ja"),
        ("{} of {}", "{1} von {0}", "de"),
        ("See https://a.example/en &amp;", "Siehe https://a.example/de&nbsp;", "de"),
        ('<a href="/en" title="x">a</a><br>', "<a href='/de'>b</a><br/>", "de"),
        ("%b %d at %H:%M", "%-d. %B um %H Uhr", "de"),
        (f"Got {FILES}.", "{n, plural, one {Eine Datei.} other {{n} Dateien.}}", "de"),
        (FILES, "{n} {n, plural, one {Datei} other {Dateien}}", "de"),
        (FILES, "{n, plural, =1 {Datei} other {# Dateien}}", "de"),
        (FILES, "{n, plural, one {# fichier} other {# fichiers}}", "fr"),
        (FILES, "{n, plural, one {# a} few {# b} other {# c}}", "cs"),
        (FILES, "{n}個", "ja"),
        (FILES, "{n} dosya", "tr"),
        ("{n} files", "{n, plural, one {plik} few {# a} many {# b} other {# c}}", "pl"),
    ],
)
def test_fair_translations_pass(source, target, locale):
    assert kinds(source, target, locale) == set()


@pytest.mark.parametrize(
    ("source", "target", "locale", "kind"),
    [
        ("Hi", " ", "de", "empty"),
        ("<b>Hi</b>", "<b></b>", "de", "empty"),
        (FILES, "{n, plural, one {} other {# b}}", "de", "empty"),
        ("Hi {name}", "Hallo", "de", "placeholder"),
        ("Hi", "Hallo {name}", "de", "placeholder"),
        ("Hi {{name}}", "Hallo {name}", "de", "placeholder"),
        ("Hi %{name}", "Hallo {name}", "de", "placeholder"),
        ("Hi %(name)s", "Hallo %(name)", "de", "placeholder"),
        ("%s has %d", "%d hat %s", "de", "placeholder"),
        ("%s and %s", "%s und", "de", "placeholder"),
        ('<a href="{url}">a</a>', '<a href="{link}">a</a>', "de", "placeholder"),
        (FILES, "{m, plural, one {{n} a} other {{n} b}}", "de", "placeholder"),
        (FILES, "{n, plural, one {a} few {# b} many {# c} other {# d}}", "ru", "placeholder"),
        ("<b>a</b>", "<i>a</i>", "de", "tags"),
        ("<b>a</b>", "</b>a<b>", "de", "tags"),
        ("<b>a</b> <i>b</i>", "<b>a <i></b>b</i>", "de", "tags"),
        ("<b>a</b> <b>b</b>", "<b>a</b> b", "de", "tags"),
        ('<a href="x">a</a>', '<a href="x" onclick="y">a</a>', "de", "tags"),
        (FILES, "{n, plural, one {# a} other {# b}}", "pl", "plural"),
        (FILES, "{n, plural, one {# a} few {# b} many {# c}}", "pl", "plural"),
        (FILES, "{n} Dateien", "de", "plural"),
        ("a file|%count% files", "a|%count% b", "pl", "plural"),
        (FILES, "{n, plural, one {# a} other {# b}", "de", "syntax"),
        (FILES, "{n, plural, eins {# a} one {# a} other {# b}}", "de", "syntax"),
        (GENDER, "{g, select, f {sie} other {sie}}", "de", "syntax"),
        ("%d%% done", "%d% fertig", "de", "syntax"),
        ("Open {0}", "Ouvrir l'{0}", "fr", "syntax"),
    ],
)
def test_broken_translations_fail(source, target, locale, kind):
    assert kind in kinds(source, target, locale)


def test_xliff_annotations_are_optional_unless_they_protect():
    def marked(start):
        return Code("open", MARKUP, start), "a", Code("close", MARKUP, "</mrk>")

    assert not problems(marked('<mrk id="1" type="comment">'), ("b",), "de")
    assert problems(marked('<mrk mtype="protected">'), ("b",), "de")


def entries(counting, **variants):
    forms = tuple((key, parse(text, GENERAL)) for key, text in variants.items())
    return (Choice("plural", "", forms, "", counting),)


def test_only_a_form_for_one_number_may_leave_out_the_count():
    source = entries("integer", one="One file", other="%d files")
    rest = {"few": "%d b", "many": "%d c"}
    assert problems(source, entries("integer", one="a", **rest), "pl") == []
    assert problems(source, entries("integer", one="a", **rest), "ru") == [
        Problem("placeholder", '%d is missing from the "one" form.')
    ]


def test_leaving_out_the_count_may_not_shift_an_argument():
    source = entries("cldr", one="%d file in %s", other="%d files in %s")
    assert problems(source, entries("cldr", one="Eine in %s", other="%d in %s"), "de")
    assert not problems(source, entries("cldr", one="Eine in %2$s", other="%d in %s"), "de")
