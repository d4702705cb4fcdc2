import pytest

from tabloc.errors import FormatError, TablocError
from tabloc.formats.base import Output, ReadOptions
from tabloc.formats.registry import read_document

# As good a word in Latin-2 as in Windows-1250, where it reads "Wy¶lij".
UNSURE = "Wyślij".encode("iso8859-2")


def read(name, data, encoding="", locale="en"):
    return read_document(data, ReadOptions(name, locale, {"encoding": encoding}))


@pytest.mark.parametrize("text", ["Café déjà vu", "It’s “fine”", "© 2020 Acme", "Only £5 a month"])
@pytest.mark.parametrize(
    ("name", "layout"),
    [("a.txt", "%s\n"), ("a.md", "%s\n"), ("a.ftl", "title=%s\n"), ("en.json", '{"a": "%s"}')],
)
def test_a_short_western_source_is_not_taken_for_cyrillic(name, layout, text):
    assert read(name, (layout % text).encode("cp1252")).blocks[0].source == (text,)


def test_a_lone_sign_is_not_taken_for_another_languages_letter():
    with pytest.raises(FormatError, match=r"“5 × 3” \(cp1252\)"):
        read("a.txt", "5 × 3".encode("cp1252"))


def test_a_tables_header_names_its_languages():
    document = read("strings.csv", "key;en;fr\r\nok;Very good;Très bien\r\n".encode("cp1252"))
    written = document.write("ru", {"ok": Output(("Отлично",))}, document.data)
    assert written.data.decode() == "key;en;fr;ru\r\nok;Very good;Très bien;Отлично\r\n"


def test_an_xml_translation_is_read_by_its_language():
    layout = '<resources><string name="a">%s</string></resources>'
    document = read("strings.xml", (layout % "Exit").encode())
    found = document.read_translation((layout % "Çıkış").encode("cp1254"), "tr")
    assert found["a"].runs == ("Çıkış",)


def test_an_unsure_source_is_refused_with_both_readings():
    with pytest.raises(FormatError, match=r"a\.txt, line 2: .*--encoding") as caught:
        read("a.txt", b"Tak\n" + UNSURE, locale="pl")
    assert "“Wyślij” (iso8859-2)" in caught.value.cause
    assert "“Wy¶lij” (cp1250)" in caught.value.cause


@pytest.mark.parametrize("choice", ["latin2", "pl=latin2", "cp1252, pl=latin2"])
def test_an_unsure_translation_is_read_and_written_only_once_its_encoding_is_chosen(choice):
    source, existing = b'{"a": "Send", "b": "Colour"}', b'{"a": "%s"}' % UNSURE
    outputs = {"b": Output(("Żółć",))}
    with pytest.raises(FormatError, match="may read"):
        read("en.json", source).read_translation(existing, "pl")
    with pytest.raises(FormatError, match="may read"):
        read("en.json", source).write("pl", outputs, existing)
    written = read("en.json", source, choice).write("pl", outputs, existing)
    assert written.data.decode("iso8859-2") == '{"a": "Wyślij", "b": "Żółć"}'


def test_a_choice_is_not_for_unicode_nor_for_a_language_that_it_cannot_spell():
    document = read("en.json", '{"a": "Café"}'.encode(), "cp1252")
    assert document.blocks[0].source == ("Café",)
    assert document.read_translation('{"a": "Кафе"}'.encode("cp1251"), "ru")["a"].runs == ("Кафе",)


def test_a_choice_outranks_the_guess_and_javas_custom():
    document = read("a.properties", "a=Отмена".encode("cp1251"), "cp1251")
    assert (document.blocks[0].source, document.notices) == (("Отмена",), [])


@pytest.mark.parametrize("choice", ["klingon", "hex", "ru="])
def test_an_unknown_choice_is_named(choice):
    with pytest.raises(TablocError, match="no encoding"):
        read("a.txt", b"Hello", choice)
