import re

import pytest

from tabloc.formats.base import Output
from tabloc.inline.validate import problems
from tests.formats.cases.android import errors
from tests.formats.independent import run_consumer
from tests.formats.test_shared_escaping import AWKWARD
from tests.formats.xml_steps import block, fixture, opened, plural, sources, written


def resources(*entries, root=""):
    return f"<resources{root}>" + "".join(f"\n\t{entry}" for entry in entries) + "\n</resources>"


def string(name, value):
    return f'<string name="{name}">{value}</string>'


@pytest.fixture
def document():
    return fixture("android/strings.xml")


def test_what_is_extracted(document):
    found = sources(document)
    assert (found["quoted"], found["escaped"]) == ("Don't  spill it", 'It\'s "hot"\ntake care')
    assert found["greeting"] == "Hello, <b>dear %1$s</b>!"
    assert not found.keys() & {"channel", "alias", "crema", "sizes[1]"}
    assert (document.blocks[0].max_length, document.blocks[1].note) == (30, "")


@pytest.mark.parametrize("name", ["title", "quoted", "raw"])
def test_android_compiles_the_text_that_was_written(document, name):
    run_consumer(["aapt2", "version"], {})
    entry = re.search(f'<string name="{name}">(.*)</string>', document.data.decode())[1]
    values = {f"s{n:02}": text for n, text in enumerate(AWKWARD.values()) if "\r" not in text}
    source = opened("strings.xml", resources(*(string(key, entry) for key in values)))
    command = "aapt2 compile -o . res/values/s.xml && aapt2 dump apc values_s.arsc.flat"
    files = {"res/values/s.xml": written(source, "de", values).encode()}
    dump = run_consumer(["sh", "-c", command], files).stdout
    # The dump indents the lines of a value.
    for text in values.values():
        assert re.search('"' + r"\n *".join(map(re.escape, text.split("\n"))) + '"', dump), text


def test_a_translation_holds_only_what_was_translated(document):
    text = written(document, "de", {"title": "Titel", "sizes[2]": "Groß"})
    assert re.findall(r'name="(\w+)"', text) == ["title", "sizes"]
    assert re.findall("<item>(.*)</item>", text) == ["Small cup", "@string/title", "Groß"]


def test_new_entries_take_the_files_style_and_declare_their_namespace(document):
    outputs = {"title": "Titel", "cups": Output(block(document, "cups").source)}
    existing = resources("<!-- Salz -->", string("raw", "Salz"))
    count = '<xliff:g id="count">%d</xliff:g>'
    assert written(document, "de", outputs, existing) == resources(
        string("title", "Titel"),
        "<!-- Salz -->",
        string("raw", "Salz"),
        '<plurals name="cups">',
        f'\t<item quantity="one">{count} cup</item>',
        f'\t<item quantity="other">{count} cups</item>',
        "</plurals>",
        root=' xmlns:xliff="urn:oasis:names:tc:xliff:document:1.2"',
    )


def test_an_empty_root_is_a_source_and_can_be_filled(document):
    assert opened("strings.xml", "<resources/>").blocks == []
    text = written(document, "de", {"title": "Titel"}, "<resources />")
    assert text == f"<resources>\n    {string('title', 'Titel')}\n</resources>"


def test_a_translation_may_leave_out_the_xliff_wrappers(document):
    existing = resources(
        string("greeting", "Hallo, <b>%1$s</b>!"), string("brand", "Von Moka Works")
    )
    found = document.read_translation(existing.encode(), "de")
    assert len(found) == 2
    for key, target in found.items():
        assert problems(block(document, key).source, target.runs, "de") == []


def test_plural_items_are_added_in_order_and_removed(document):
    for locale, names in {"pl": ["one", "few", "many", "other"], "ja": ["other"]}.items():
        output = Output(plural(**dict.fromkeys(names, "x")))
        assert re.findall(r'quantity="(\w+)"', written(document, locale, {"cups": output})) == names


def test_a_short_array_is_completed(document):
    existing = resources('<string-array name="sizes"><item>Klein</item></string-array>')
    text = written(document, "de", {"sizes[2]": "Groß"}, existing)
    assert re.findall("<item>(.*?)</item>", text) == ["Klein", "@string/title", "Groß"]


def test_percent_signs_do_not_break_the_build(document):
    text = written(document, "de", {"title": "10% oder 20% mehr"})
    assert '<string name="title" formatted="false">' in text
    assert errors(text.encode()) == []


def test_html_keeps_the_quotes_that_the_source_gave_it(document):
    source = block(document, "link").source
    text = written(document, "de", {"link": Output(("Lies's ", *source[1:]))})
    assert '<![CDATA[Lies\\\'s <a href="https://example.com/terms">' in text


def test_an_entity_is_written_out_where_the_file_does_not_declare_it():
    doctype = '<!DOCTYPE resources [<!ENTITY app "Moka">]>'
    document = opened("strings.xml", doctype + resources(string("a", "About &app;")))
    outputs = {"a": Output(("Über ", document.blocks[0].source[1]))}
    assert "Über &app;" in written(document, "de", outputs)
    text = written(document, "de", outputs, resources())
    assert "Über Moka" in text
    assert document.read_translation(text.encode(), "de")["a"].runs == outputs["a"].runs


def test_a_comment_keeps_its_indentation_below_a_new_entry():
    document = opened("strings.xml", resources(string("a", "A"), string("b", "B")))
    rest = f"\n    <!--Shed-->\n\t{string('b', 'Be')}\n</resources>"
    assert written(document, "de", {"a": "Ah", "b": "Be"}, f"<resources>{rest}").endswith(rest)
