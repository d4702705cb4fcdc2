import pytest

from tabloc.errors import FormatError
from tabloc.formats.base import Output, ReadOptions, Written
from tabloc.formats.registry import read_document
from tabloc.formats.text import Splice, TextFile, spliced


def test_splices_apply_in_any_order_and_insertions_keep_theirs():
    splices = [Splice(2, 4, "X"), Splice(2, 2, "1"), Splice(0, 1, ""), Splice(2, 2, "2")]
    assert spliced("abcdef", splices) == "b12Xef"


def test_overlapping_splices_are_a_fault():
    with pytest.raises(ValueError, match="overlapping"):
        spliced("abcdef", [Splice(0, 3, ""), Splice(2, 4, "")])


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("title=Café\n", "utf-8"),
        ("a=é", "utf-8"),
        ("\ufeffa=b\r\n", "utf-8"),
        ("\ufeffa=é\n", "utf-16-le"),
        ("\ufeffa=é\n", "utf-16-be"),
        ("\ufeffa=é\n", "utf-32-le"),
        ("greeting=Hello there\n", "utf-16-le"),
        ("save=Änderungen übernehmen und schließen\n", "cp1252"),
        ("save=Zapisz zmiany i zamknij okno, jeśli już skończyłeś\n", "cp1250"),
        ("save=Сохранить изменения и закрыть окно\n", "cp1251"),
        ("save=変更を保存してウィンドウを閉じます\n", "cp932"),
    ],
)
def test_a_file_is_read_and_written_in_its_own_encoding(text, encoding):
    file = TextFile(text.encode(encoding))
    assert file.text == text.removeprefix("\ufeff")
    assert file.written(file.text) == Written(text.encode(encoding))


@pytest.mark.parametrize(
    ("name", "layout"),
    [
        ("en.json", '{"a": "%s", "b": "%s"}'),
        ("en.arb", '{"a": "%s", "b": "%s"}'),
        ("en.yml", "a: %s\nb: %s\n"),
        ("en.strings", '"a" = "%s";\n"b" = "%s";\n'),
        ("en.ftl", "a = %s\nb = %s\n"),
        ("en.csv", "key,text\na,%s\nb,%s\n"),
    ],
)
@pytest.mark.parametrize(
    ("locale", "text", "encoding"),
    [
        ("fr", "Café déjà vu", "cp1252"),
        ("fr", "Café déjà vu", "utf-8"),
        ("pl", "Wyślij", "cp1250"),
        ("tr", "Çıkış", "cp1254"),
        ("ru", "Отмена", "cp1251"),
        ("el", "Ναι", "cp1253"),
        ("ja", "保存", "cp932"),
    ],
)
def test_a_translations_language_settles_its_code_page(name, layout, locale, text, encoding):
    document = read_document((layout % ("One", "Two")).encode(), ReadOptions(name))
    existing = (layout % (text, "Old")).encode(encoding)
    assert document.read_translation(existing, locale)["a"].runs == (text,)
    written = document.write(locale, {"b": Output((text,))}, existing)
    assert (written.data, written.notices) == ((layout % (text, text)).encode(encoding), ())


def test_one_accent_far_into_a_file_decides_its_encoding():
    text = "plain = text\n" * 30_000 + "last = é\n"
    assert TextFile(text.encode()).text == text


def test_a_byte_order_mark_outranks_a_declaration():
    assert TextFile("\ufeffé".encode(), "windows-1252").text == "é"


@pytest.mark.parametrize("name", ["klingon", "hex", "undefined"])
def test_an_unknown_encoding_is_named(name):
    with pytest.raises(FormatError, match=name):
        TextFile(b"text", name)


def test_bytes_that_break_the_declared_encoding_are_found():
    with pytest.raises(FormatError, match="line 2: this is not valid utf-8"):
        TextFile(b"one\ntw\xf6\n", "utf-8")


def test_binary_data_is_refused():
    with pytest.raises(FormatError, match="not a text file"):
        TextFile(b"\x89PNG\r\n\x1a\n" + bytes(range(256)))


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_lines_are_counted_whatever_ends_them(newline):
    file = TextFile(newline.join(["one", "two", "three"]).encode())
    assert file.newline == newline
    assert file.error("wrong", file.text.index("three")).line == 3
