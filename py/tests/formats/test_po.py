import gettext
import re

import pytest

from tabloc.errors import FormatError
from tabloc.formats.base import UNDECLARED, Output
from tabloc.formats.po.plurals import usual_forms
from tabloc.inline.plurals import categories, category
from tabloc.model.locales import common_locales
from tabloc.model.runs import Choice, Code, spelled
from tests.formats.cases.po import CASE, entries, msgfmt_errors
from tests.formats.independent import run_consumer
from tests.formats.translating import pseudo_outputs

FILES = 'msgid "%d file"\nmsgid_plural "%d files"\n'


def po(body, language="", rule="", charset="UTF-8"):
    fields = [f"Content-Type: text/plain; charset={charset}", f"Language: {language}"]
    fields += [f"Plural-Forms: {rule}"] if rule else []
    header = "".join(f'"{field}\\n"\n' for field in fields)
    return f'msgid ""\nmsgstr ""\n{header}\n{body}'.encode(charset)


def read(data, name="messages.po"):
    return CASE.read(data, name)


def plural(**forms):
    variants = tuple((name, (text,)) for name, text in forms.items())
    return (Choice("plural", "", variants, "", "integer"),)


def test_notes_are_the_context_and_the_developers_comments():
    body = '# mine\n#. A button\n#: a.c:1\n#, max-length:9\nmsgctxt "verb"\nmsgid "Go"\nmsgstr ""\n'
    [block] = read(po(body)).blocks
    assert (block.note, block.name, block.max_length) == ("verb\nA button", "", 9)


@pytest.mark.parametrize(
    ("flag", "codes"),
    [
        ("c-format", ["%s"]),
        ("python-brace-format", ["{a}"]),
        ("no-c-format", ["{a}"]),
        ("no-wrap", ["%s", "{a}"]),
    ],
)
def test_flags_choose_the_syntax(flag, codes):
    [block] = read(po(f'#, {flag}\nmsgid "Use %s or {{a}}"\nmsgstr ""\n')).blocks
    assert [run.data for run in block.source if isinstance(run, Code)] == codes


def test_fuzzy_is_a_draft_until_a_finished_text_is_written():
    draft = '#, fuzzy, c-format\n#| msgid "Shut"\nmsgid "Close"\nmsgstr "Zu"\n'
    document = read(po(draft, "de", "nplurals=2; plural=n!=1;"))
    assert document.found["de"]["Close"].draft
    assert document.write("de", {"Close": Output(("Zu",), draft=True)}).data == document.data
    done = document.write("de", {"Close": Output(("Zu",), machine=True)}).data
    assert done.endswith(b'\n\n#, c-format\nmsgid "Close"\nmsgstr "Zu"\n')
    again = document.write("de", {"Close": Output(("Zu",), draft=True)}, done).data
    assert entries(again)[0].flags == ["fuzzy", "c-format"]


@pytest.mark.parametrize("as_existing", [False, True])
def test_nothing_of_another_language_leaks(as_existing):
    spanish = po(
        '#, fuzzy\nmsgid "Open"\nmsgstr "Abrir"\n\nmsgid "Close"\nmsgstr "Cerrar"\n\n'
        f'{FILES}msgstr[0] "%d archivo"\nmsgstr[1] "%d archivos"\n\n'
        '#, fuzzy\n#~ msgid "Old"\n#~ msgstr ""\n#~ "Viejo"\n',
        "es",
        "nplurals=2; plural=(n != 1);",
    )
    document = read(spanish)
    assert document.read_translation(spanish, "pl") == {}
    data = document.write(
        "pl", {"Close": Output(("Zamknij",))}, spanish if as_existing else None
    ).data
    assert not re.search(b"Abrir|Cerrar|archivo|Viejo|fuzzy", data)
    assert entries(data).metadata["Language"] == "pl"
    assert entries(data)[2].msgstr_plural == {0: "", 1: "", 2: ""}
    assert msgfmt_errors(data) == []


def test_the_source_language_gives_its_msgstr_as_the_source():
    document = CASE.document("lingui.po")
    first, _, loaves, _ = document.blocks
    assert (first.source, first.name, first.note) == (("Your basket",), "basket.title", "")
    assert isinstance(dict(loaves.source[0].variants)["other"][0], Code)
    assert document.found == {}
    assert b"Your basket" not in document.write("de", {}).data


def test_texts_of_an_unnamed_language_are_kept_apart():
    assert read(po('msgid "Open"\nmsgstr "Auf"\n')).found.keys() == {UNDECLARED}


@pytest.mark.parametrize("locale", sorted({*common_locales(), "cy", "ga", "lv", "mt", "sl", "gd"}))
def test_the_derived_rule_agrees_with_cldr(locale):
    forms = usual_forms(locale)
    index = gettext.c2py(forms.rule.partition("plural=")[2].rstrip(";"))
    assert forms.categories == categories(locale, "integer")
    assert all(forms.categories[index(n)] == category(locale, n) for n in range(1001))


def test_forms_go_by_the_files_own_rule():
    rule = "nplurals=3; plural=(n%10==1 && n%100!=11 ? 0 : n != 0 ? 1 : 2);"
    document = read(po(f'{FILES}msgstr[0] "a"\nmsgstr[1] "b"\nmsgstr[2] "c"\n', "lv", rule))
    assert document.found["lv"]["%d file"].runs == plural(zero="c", one="a", other="b")
    data = document.write("lv", {"%d file": Output(plural(zero="z", one="o", other="x"))}).data
    assert entries(data)[0].msgstr_plural == {0: "o", 1: "x", 2: "z"}
    assert entries(data).metadata["Plural-Forms"] == rule


def test_a_rule_with_too_few_forms_is_reported():
    document = read(po(f'{FILES}msgstr[0] ""\nmsgstr[1] ""\n', "pl", "nplurals=2; plural=n!=1;"))
    written = document.write("pl", {"%d file": Output(plural(one="a", few="b", many="c"))})
    assert "no form for few" in written.notices[0]


def test_a_template_becomes_a_file_that_msgfmt_has_no_word_against():
    template = CASE.fixture().replace(b"=UTF-8", b"=CHARSET")
    template = template.replace(b"2; plural=(n != 1)", b"INTEGER; plural=EXPRESSION")
    document = read(template, "shop.pot")
    data = document.write("ar", pseudo_outputs(document, "ar")).data
    result = run_consumer(["msgfmt", "-c", "--statistics", "in.po"], {"in.po": data})
    assert result.stderr == "6 translated messages.\n"


@pytest.mark.parametrize("existing", [None, b'msgid "Other"\nmsgstr "x"'])
def test_a_missing_header_is_added(existing):
    document = read(b'#. note\nmsgid "Open"\nmsgstr ""\n')
    data = document.write("pt-BR", {"Open": Output(("Abrir já",))}, existing).data
    assert msgfmt_errors(data) == []
    assert entries(data).metadata["Language"] == "pt_BR"
    assert entries(data).find("Open").msgstr == "Abrir já"


def test_a_wrapped_header_field_is_replaced_whole():
    russian = po("", "ru", 'nplurals=3; plural=(n==1 ? 0 : "\n"n==2 ? 1 : 2);')
    assert read(russian).write("ja", {}).data == po("", "ja", "nplurals=1; plural=0;")


def test_edge_newlines_follow_the_msgid():
    document = read(po('msgid "\\nA\\n"\nmsgstr ""\n\nmsgid "B"\nmsgstr ""\n'))
    data = document.write("de", {"\nA\n": Output(("a",)), "B": Output(("\nb\n",))}).data
    assert [entry.msgstr for entry in entries(data)] == ["\na\n", "b"]


def test_the_declared_charset_is_used_and_corrected():
    document = read(po('msgid "Open"\nmsgstr "Открыть \\344\\xc1"\n', "ru", charset="KOI8-R"))
    assert document.found["ru"]["Open"].runs == ("Открыть Да",)
    assert entries(document.write("ja", {"Open": Output(("開く",))}).data)[0].msgstr == "開く"


def test_new_entries_go_beside_their_neighbours():
    document = read(po("".join(f'#: a.c\nmsgid "{key}"\nmsgstr ""\n\n' for key in "ABCD")))
    existing = po('msgid "X"\nmsgstr "x"\n\nmsgid "B"\nmsgstr "b"\n\n#~ msgid "D"\n#~ msgstr "d"\n')
    assert document.read_translation(existing, "de").keys() == {"B", "D"}
    outputs = {key: Output((key.lower(),)) for key in "ACD"}
    data = document.write("de", outputs, existing).data
    assert [(e.msgid, e.obsolete) for e in entries(data)] == [(key, False) for key in "AXBCD"]
    pruned = document.write("de", outputs, existing, prune=True).data
    assert [entry.msgid for entry in entries(pruned) if not entry.obsolete] == list("ABCD")
    assert msgfmt_errors(data) == msgfmt_errors(pruned) == []


def test_an_entry_that_became_plural_is_rewritten():
    document = read(po(f'{FILES}msgstr[0] ""\nmsgstr[1] ""\n'))
    existing = po('msgid "%d file"\nmsgstr "%d Datei"\n', "de")
    assert spelled(document.read_translation(existing, "de")["%d file"].source) == "%d file"
    data = document.write("de", {"%d file": Output(plural(one="a", other="b"))}, existing).data
    assert entries(data)[0].msgstr_plural == {0: "a", 1: "b"}


@pytest.mark.parametrize(
    ("body", "line", "cause"),
    [
        ('msgid "A"\nmsgstr "open\n', 2, "closing quote"),
        ('msgid "A"\n\nmsgid "B"\nmsgstr ""\n', 1, "msgstr"),
        ('msgid "A"\nmsgstr ""\n<<<<<<< HEAD\n', 3, "<<<<<<<"),
        ('msgid "A"\nmsgid_plural "B"\nmsgstr ""\n', 1, r"msgstr\[0\]"),
    ],
)
def test_errors_name_the_line_and_the_cause(body, line, cause):
    with pytest.raises(FormatError, match=cause) as caught:
        read(body.encode())
    assert caught.value.line == line
