import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tabloc.inline.strings import GENERAL, Tokens, balanced, detect, parse, render
from tabloc.model.runs import MARKUP, Choice, Code, plain_text, walk

EVERYTHING = ~Tokens.NO_QUOTING
ICU = Tokens.ICU | Tokens.TAGS


def codes(text, allowed=GENERAL):
    return [run.data for run in walk(parse(text, detect(text, allowed))) if isinstance(run, Code)]


SPELLINGS = {
    GENERAL: (
        "%s %d %1$s %.2f %(name)s %@ %1$@ %#@files@ %lld %% %02x %-10s %,d %zu %S %n %count% "
        "{name} {0} {0:N2} {} ${name} {user.name} {0,-8} {{name}} {{n,number}} {{{raw}}} "
        "%{name} %<n>d <br/> <br> &nbsp; &#39; $t(a.b) @:a.b @.lower:key "
        "https://example.com/a%20b?c=1&d=2 me@example.com"
    ),
    Tokens.DOLLAR: "$NAME$ $1",
    Tokens.QT: "%1 %L1 %n %Ln",
    Tokens.SYMFONY: "%name%",
    Tokens.JAVA: "{0} {1,number,#.##} '{0}'",
}


@pytest.mark.parametrize(
    ("allowed", "code"), [(key, code) for key, value in SPELLINGS.items() for code in value.split()]
)
def test_a_code_is_found_and_written_back(allowed, code):
    text = f"See {code}, please."
    assert codes(text, allowed) == [code]
    assert render(parse(text, detect(text, allowed)), detect(text, allowed)) == text


@pytest.mark.parametrize(
    "text",
    [
        "100% sure",
        "50% off",
        "50%off",
        "100%ig sicher",
        "20%-os",
        "%50'si",
        "a%20b%2Fc%C3%A9",
        "a < b > c",
        "<not set>",
        "<none>",
        "Q&A; R&D",
        "$5 or 5$",
        "Mention @someone",
        "Settings | Tabloc",
        "Don't",
    ],
)
def test_prose_has_no_codes(text):
    syntax = detect(text, GENERAL | Tokens.PIPES | Tokens.JAVA)
    assert parse(text, syntax) == (text,)
    assert render((text,), syntax) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("%dx%d", ["%d", "%d"]),
        ("%s_%s.%s", ["%s", "%s", "%s"]),
        ("%lld%% of %dpx", ["%lld", "%d"]),
        ("{{ limit }} and {{- raw}}", ["{{ limit }}", "{{- raw}}"]),
        ("%link%A guide%end%", ["%link%", "%end%"]),
        ("%B %d at %H:%M", ["%B", "%d", "%H", "%M"]),
        ("(https://a.example/b).", ["https://a.example/b"]),
        ("https://a.example/{id}", ["https://a.example/", "{id}"]),
        ('$t(a, {"count": {{n}} }) left', ['$t(a, {"count": {{n}} })']),
    ],
)
def test_neighbouring_codes(text, expected):
    assert codes(text) == expected


def test_a_percent_sign_is_doubled_only_beside_printf_codes():
    number = parse("%d", GENERAL)
    assert parse("%d%% done", GENERAL) == (*number, "% done")
    assert render(("%", *number), GENERAL) == "%%%d"
    assert render(("5% ", *parse("{n}", GENERAL)), GENERAL) == "5% {n}"
    assert render(parse("%s is 50% off", GENERAL), GENERAL) == "%s is 50% off"


@pytest.mark.parametrize(
    ("code", "written"),
    [("{n}", "%{n}"), ("{{n}}", "%{{n}}"), ("%{n}", "%%%{n}"), ("%count%", "%%count%")],
)
def test_a_percent_sign_before_a_placeholder_does_not_change_it(code, written):
    syntax = detect(code)
    (placeholder,) = parse(code, syntax)
    assert render(("%", placeholder), syntax) == written
    assert parse(written, syntax)[-1] == placeholder


def test_apostrophes_are_doubled_only_where_they_would_quote():
    runs = ("l'", *parse("{name}", ICU), " n'est")
    assert render(runs, detect("Open {name}")) == "l'{name} n'est"
    assert render(runs, detect("Open {name}", ICU)) == "l''{name} n'est"
    assert render(runs, ICU | Tokens.NO_QUOTING) == "l'{name} n'est"
    assert render(("l'", *parse("{0}", Tokens.JAVA), " n'est"), Tokens.JAVA) == "l''{0} n''est"


def test_a_target_may_be_icu_where_its_source_is_not():
    target = "{n, plural, one {# plik} other {# pliku}}"
    syntax = detect("{n} files")
    assert isinstance(parse(target, syntax)[0], Choice)
    assert render(parse(target, syntax), syntax) == target


@pytest.mark.parametrize(
    "text",
    [
        "{n, plural, one {a} other {b}",
        "{n, plural, one {a} other {b}}}",
        "{n, plural, one a other b}",
        "{n, plural one {a} other {b}}",
        "{n plural, one {a} other {b}}",
        "{n plural one {a} other {b}}",
        "{n, plurl, one {a} other {b}}",
        "{n, plural, one {a} one {b} other {c}}",
        "{n, select}",
        "{n, select, other {a}}" * 51,
        "{n, select, other {" * 201 + "a" + "}}" * 201,
    ],
)
def test_broken_icu_is_kept_and_none_of_it_is_text(text):
    runs = parse(text, detect(text))
    assert plain_text(runs) == ""
    assert render(runs, detect(text)) == text


def test_java_choice():
    text = "{0,choice,0#it''s empty|1#one file|1<{0} files, it''''s '#'1}"
    (choice,) = parse(text, Tokens.JAVA)
    assert [key for key, _ in choice.variants] == ["0#", "1#", "1<"]
    assert plain_text((choice,)) == "it's empty\none file\n files, it's #1"
    assert render((choice,), Tokens.JAVA) == text


@given(st.text("{}'#|< a", min_size=1))
def test_literal_text_survives_in_a_java_choice(text):
    branches = (("0#", (text,)), ("1<", (text, *parse("{0}", Tokens.JAVA), text)))
    runs = (Choice("select", "0", branches, "java"),)
    assert parse(render(runs, Tokens.JAVA), Tokens.JAVA) == runs


def test_a_lone_apostrophe_rules_out_java_quoting():
    assert Tokens.JAVA in detect("Can''t open {0}", GENERAL | Tokens.JAVA)
    assert Tokens.JAVA not in detect("Can't open {0}", GENERAL | Tokens.JAVA)


@pytest.mark.parametrize(
    "text", ["One apple|%count% apples", "{0} None|{1} One|]1,Inf] a||b", "car | cars"]
)
def test_pipes(text):
    syntax = detect(text, GENERAL | Tokens.PIPES)
    assert isinstance(parse(text, syntax)[0], Choice)
    assert render(parse(text, syntax), syntax) == text


def test_tags_without_partners_are_placeholders():
    roles = [run.role for run in parse("<b><i></b></i><0></0>", GENERAL)]
    assert roles == ["open", "placeholder", "close", "placeholder", "open", "close"]
    assert balanced(["a", "", "b", Code("close", MARKUP, "*")]) == (
        "ab",
        Code("placeholder", MARKUP, "*"),
    )


PIECES = [*"{}'#<>%$|&@ a,", "{n, plural, other {", "{0,choice,0#", "{0}", "%s", "<b>", "</b>"]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES)).map("".join), st.sampled_from([EVERYTHING, ICU]))
def test_any_text_parses_into_joined_runs(text, allowed):
    runs = parse(text, detect(text, allowed))
    assert runs == balanced(runs)
    assert bool(render(runs, detect(text, allowed))) == bool(runs)


@settings(max_examples=300)
@given(st.text("{}'#|% a\n", min_size=1), st.sampled_from([ICU, Tokens.JAVA]))
def test_literal_text_survives_quoting(text, syntax):
    assert parse(render((text,), syntax), syntax) == (text,)
