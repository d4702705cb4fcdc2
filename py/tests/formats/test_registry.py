import subprocess
import sys

import pytest

from tabloc.errors import FormatError
from tabloc.formats.base import ReadOptions
from tabloc.formats.registry import FORMATS, find_format, format_by_id, read_document
from tabloc.project.naming import target_path

PROLOGUE = '<?xml version="1.0"?>\n<!-- A <note> -->\n<!DOCTYPE x [<!ENTITY a "b">]>\n'


@pytest.mark.parametrize(
    ("path", "content", "expected"),
    [
        ("EN.JSON", "{}", "json"),
        ("en.json", '{"@@locale": "en"}', "arb"),
        ("strings.xml", "<resources/>", "android"),
        ("export.xml", PROLOGUE + '<x:xliff version="1.2">', "xliff"),
        ("export.xml", PROLOGUE + "<tmx>", "tmx"),
        ("terms.xml", "<TBX>", "tbx"),
        ("messages", 'msgid ""\nmsgstr ""', "po"),
        ("captions.txt", "WEBVTT\n", "vtt"),
        ("page.md", "<html>", "markdown"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_format_is_found_from_name_and_content(path, content, expected, encoding):
    assert find_format(path, content.encode(encoding)).id == expected


@pytest.mark.parametrize("chosen", ["yaml", "YAML", "yml", ".yml"])
def test_a_chosen_format_outranks_both(chosen):
    assert find_format("en.json", b'{"@@locale": "en"}', chosen).id == "yaml"


def test_an_unknown_format_lists_the_known_ones():
    with pytest.raises(FormatError, match=r"photo\.bmp: .*json, arb"):
        find_format("photo.bmp", b"BM", "bitmap")


def test_an_error_names_the_file_and_the_line():
    with pytest.raises(FormatError, match=r"memory\.tmx, line 2: "):
        read_document(b"<tmx>\n<body></tmx>", ReadOptions("memory.tmx"))


def test_no_two_formats_claim_an_extension():
    extensions = [name for entry in FORMATS.values() for name in entry.extensions.split()]
    assert len(extensions) == len(set(extensions))


def test_formats_are_not_loaded_until_they_are_used():
    program = "import sys, tabloc.formats.registry; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    modules = {f"tabloc.formats{entry.module}" for entry in FORMATS.values()}
    assert "tabloc.formats.registry" in loaded
    assert modules.isdisjoint(loaded)


def test_a_guessed_code_page_is_reported():
    """A few accented letters fit several code pages, so the guess may be wrong."""

    def notices(prologue, encoding):
        text = f"{prologue}<tmx><!-- Café déjà vu --><body/></tmx>"
        return read_document(text.encode(encoding), ReadOptions("a.tmx")).notices

    (notice,) = notices("", "cp1252")
    assert "was read as cp1252" in notice
    assert notices('<?xml version="1.0" encoding="windows-1252"?>', "cp1252") == []
    assert notices("", "utf-8") == notices("", "utf-16") == []


def test_a_format_whose_plug_in_is_gone_still_names_its_translations():
    assert format_by_id("cfg").label == "cfg"
    assert target_path("app/texts.cfg", ["en"], "pt-BR", "cfg") == "app/texts.pt-BR.cfg"
