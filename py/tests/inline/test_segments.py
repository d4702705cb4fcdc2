import pytest

from tabloc.inline.pseudo import pseudo
from tabloc.inline.segments import layout
from tabloc.inline.strings import GENERAL, Tokens, detect, parse, render
from tabloc.inline.validate import problems
from tabloc.model.runs import Choice, spelled


def read(text):
    return parse(text, detect(text, GENERAL | Tokens.PIPES))


def entries(counting="cldr", **variants):
    return (Choice("plural", "", tuple((k, read(v)) for k, v in variants.items()), "", counting),)


def texts(source, locale, like=()):
    return {s.label: spelled(s.runs) for s in layout(source, locale, like).segments}


def optional(source, locale):
    segments = layout(source, locale).segments
    return {s.label: [code.data for code in s.optional] for s in segments if s.optional}


def test_a_form_for_many_numbers_shows_the_count():
    source = entries("integer", one="One file", other="%d files")
    assert texts(source, "ru") == dict.fromkeys(("one", "few", "many"), "%d files")
    assert texts(source, "de") == {"one": "One file", "other": "%d files"}
    assert texts(source, "ja") == {"other": "%d files"}
    assert layout(source, "pl").segments[1].plural == "few: 2, 3, 4, 22"


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("%d files", "%d"),
        ("%s has %d files", "%d"),
        ("%2$s has %1$d files", "%1$d"),
        ("{{name}} has {{count}} files", "{{count}}"),
        ("%d files in %s", None),
        ("%d files at 5%%", None),
        ("Files of {user}", None),
    ],
)
def test_which_count_is_optional(text, count):
    expected = {key: [count] for key in ("zero", "one", "two")} if count else {}
    assert optional(entries(one=text, other=text), "ar") == expected


def test_text_around_one_choice_is_hoisted():
    source = read("You have {n, plural, offset:1 =0 {nothing} one {# file} other {# files}}.")
    assert texts(source, "ja") == {"=0": "You have nothing.", "other": "You have # files."}
    assert pseudo(source, "ja")[0].offset == 1


def test_a_number_sign_never_moves_under_another_selector():
    for kind in ("plural", "select"):
        source = read("{a, plural, other {# in {b, " + kind + ", other {rooms}}}}")
        assert list(texts(source, "ja").values()) == ["# in {b#1}", "rooms"]


def test_siblings_stay_in_a_frame_that_may_reorder_them():
    source = read("{a, plural, other {# cats}} and {g, select, f {her} other {them}}")
    plan = layout(source, "ja")
    first, _, second = plan.segments[0].runs
    written = [(second, "と", first), *(segment.runs for segment in plan.segments[1:])]
    target = plan.assemble(written)
    assert target == (source[2], "と", source[0])
    assert plan.split(target) == written


def test_the_zero_of_rails_survives():
    source = entries(zero="None", one="One", other="%{count} files")
    assert list(texts(source, "de")) == ["zero", "one", "other"]
    assert texts(source, "lv")["zero"] == "%{count} files"


@pytest.mark.parametrize(
    ("source", "locale", "expected"),
    [
        ("1 a|%count% b", "pl", "1 a|%count% b|%count% b"),
        ("1 a|%count% b", "ja", "%count% b"),
        ("{0} z|1 a|%count% b", "pl", "{0} z|1 a|%count% b|%count% b"),
        ("{0} z|]0,Inf] b", "pl", "{0} z|]0,Inf] b"),
        ("1 a | {n} b", "pl", "1 a | {n} b | {n} b"),
        ("z | a | {n} b", "de", "z | a | {n} b"),
    ],
)
def test_pipes(source, locale, expected):
    plan = layout(read(source), locale)
    written = [segment.runs for segment in plan.segments]
    target = plan.assemble(written)
    assert render(target, GENERAL | Tokens.PIPES) == expected
    assert target == read(expected)
    assert plan.split(target) == written
    assert problems(read(source), target, locale) == []


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("{n} files", "{n, plural, one {eine Datei} other {# Dateien}}"),
        ("{n, plural, one {a} other {# b}}", "{n, plural, =0 {z} one {# c} other {# d}}"),
        ("{n} {m}", "{n, plural, one {a} other {#}} und {m, plural, one {b} other {#}}"),
        (
            "{n, plural, one {a} other {# b}} {g}",
            "{g, select, f {{n, plural, one {c} other {# d}}} "
            "other {{n, plural, one {e} other {f}}}}",
        ),
    ],
)
def test_the_editor_keeps_the_structure_of_a_target(source, target):
    plan = layout(read(source), "de", read(target))
    assert plan.assemble(plan.split(read(target))) == read(target)


def test_split_hoists_and_leaves_gaps():
    plan = layout(read("{n, plural, one {# file} other {# files}}"), "pl")
    found = plan.split(read("Masz {n, plural, one {plik} other {pliku}}"))
    assert found == [("Masz plik",), (), (), ("Masz pliku",)]


@pytest.mark.parametrize("kind", ["plural", "select"])
def test_the_deepest_nesting_does_not_blow_up(kind):
    text = "".join(f"a {{n{i}, {kind}, other {{" for i in range(200)) + "b" + "}}" * 200
    source = read(text)
    assert render(source, GENERAL) == text
    assert len(layout(source, "ar").segments) < 2000
    assert isinstance(pseudo(source, "ja")[-1], Choice)
    assert problems(source, pseudo(source, "ja"), "ja") == []
