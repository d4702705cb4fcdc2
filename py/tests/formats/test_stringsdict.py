import plistlib
from dataclasses import replace

import pytest

from tabloc.errors import FormatError
from tabloc.formats.base import Output, ReadOptions
from tabloc.formats.registry import read_document
from tabloc.inline.pseudo import pseudo
from tests.formats.xml_steps import block, fixture, sources

FORMAT = "NSStringLocalizedFormatKey"


@pytest.fixture
def document():
    return fixture("stringsdict/Localizable.stringsdict")


def test_variables_are_choices(document):
    found = sources(document)
    assert found["cups"] == "%2$@ has {cups, plural, =0 {no cups} one {%1$d cup} other {%1$d cups}}"
    assert found["tables"].count("{tables, plural,") == 2


def test_zero_and_the_argument_position_are_kept(document):
    output = Output(pseudo(block(document, "cups").source, "pl"))
    entry = plistlib.loads(document.write("pl", {"cups": output}).data)["cups"]
    assert entry[FORMAT].endswith(" %1$#@cups@")
    assert list(entry["cups"])[2:] == ["zero", "one", "few", "many", "other"]
    assert entry["cups"]["NSStringFormatValueTypeKey"] == "d"


def test_a_shared_variable_is_split_where_its_translations_differ(document):
    (outer,) = block(document, "tables").source
    one, (_, other) = outer.variants
    changed = replace(other[-1], variants=(("one", ("ein Tisch",)), other[-1].variants[1]))
    runs = (replace(outer, variants=(one, ("other", (*other[:-1], changed)))),)
    data = document.write("de", {"tables": Output(runs)}).data
    entry = plistlib.loads(data)["tables"]
    assert entry["guests"]["other"].endswith("%2$#@tables_2@")
    assert (entry["tables"]["one"], entry["tables_2"]["one"]) == ("%2$d table", "ein Tisch")
    assert document.read_translation(data, "de")["tables"].runs == runs


def test_an_entry_with_no_translation_keeps_its_source(document):
    existing = plistlib.dumps({"order": {FORMAT: "Bestellen"}})
    merged = plistlib.loads(document.write("de", {}, existing).data)
    assert list(merged) == list(plistlib.loads(document.data))
    assert (merged["order"][FORMAT], merged["title"][FORMAT]) == ("Bestellen", "Café déjà vu")


def test_a_percent_sign_is_doubled(document):
    data = document.write("de", {"order": Output(("100% da",))}).data
    assert plistlib.loads(data)["order"][FORMAT] == "100%% da"


def test_a_binary_list_is_named_as_such():
    with pytest.raises(FormatError, match="binary"):
        read_document(plistlib.dumps({}, fmt=plistlib.FMT_BINARY), ReadOptions("a.stringsdict"))
