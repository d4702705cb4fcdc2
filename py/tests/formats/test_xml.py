import pytest

from tabloc.errors import FormatError
from tabloc.formats.xml import XmlFile, cdata, escape
from tabloc.formats.xml.marked import marked, rendered
from tabloc.inline.strings import GENERAL
from tabloc.model.runs import MARKUP, Code
from tests.formats.independent import xml_root


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_offsets_are_exact_after_wide_characters(encoding):
    xml = XmlFile('<a>😀é<b k="😀/>" />日<c>x/></c ><d></d></a>'.encode(encoding))
    assert [(e.outer, e.inner) for e in xml.root.children] == [
        ('<b k="😀/>" />', ""),
        ("<c>x/></c >", "x/>"),
        ("<d></d>", ""),
    ]


def test_an_error_names_its_line_and_element():
    with pytest.raises(FormatError, match=r"line 3: .*mismatched tag, inside <b>"):
        XmlFile(b"<a>\n<b>\n</a>")


@pytest.mark.parametrize(("text", "cause"), [("x & y", "must be escaped"), ("x\x1by", "x1b")])
def test_an_error_names_the_character(text, cause):
    with pytest.raises(FormatError, match=cause):
        XmlFile(f'<?xml version="1.0" encoding="UTF-8"?><a>{text}</a>'.encode())


def test_utf8_that_claims_to_be_utf16_is_read():
    xml = XmlFile('<?xml version="1.0" encoding="utf-16"?><a>Grüße aus Köln</a>'.encode())
    assert xml.text_of(xml.root) == "Grüße aus Köln"


def test_an_external_entity_is_not_fetched(tmp_path):
    (tmp_path / "other.txt").write_text("fetched")
    doctype = f'<!DOCTYPE a [<!ENTITY e SYSTEM "{(tmp_path / "other.txt").as_uri()}">]>'
    xml = XmlFile(f"{doctype}<a>&e;</a>".encode())
    assert xml.text_of(xml.root) == "&e;"


@pytest.mark.parametrize(
    ("entities", "body"),
    [
        (f'<!ENTITY e "{"x" * 10_000}">', f'<a k="{"&e;" * 10_000}"/>'),
        ('<!ENTITY e "&f;"><!ENTITY f "&e;">', "<a>&e;</a>"),
    ],
    ids=["repeated", "circular"],
)
def test_entities_that_blow_up_are_refused(entities, body):
    with pytest.raises(FormatError, match="entities"):
        XmlFile(f"<!DOCTYPE a [{entities}]>{body}".encode())


@pytest.mark.parametrize("spell", [escape, cdata])
def test_escaped_text_comes_back(spell):
    markup = spell("a ]]> <b> &amp; \r\n\x01z", "\r\n")
    assert xml_root(f"<a>{markup}</a>".encode()).text == "a ]]> <b> &amp; \r\nz"


def test_edits_keep_to_the_layout():
    xml = XmlFile(b"<a>\r\n\t<b k='1' /> <!-- b -->\r\n\t<c/>\r\n</a>")
    b, c = xml.root.children
    attributes = xml.set_attributes(b, {"k": "it's", "n": "2"})
    edits = [*attributes, xml.fill(b, "x"), xml.insert_after(b, "<n/>"), xml.remove(c)]
    assert xml.written(edits).data == (
        b"<a>\r\n\t<b k='it&apos;s' n='2'>x</b> <!-- b -->\r\n\t<n/>\r\n</a>"
    )


def test_an_address_does_not_swallow_the_tag_after_it():
    start, end = Code("open", MARKUP, "<b>"), Code("close", MARKUP, "</b>")
    runs = marked([start, "See https://example.com/a", end, "now"]).runs(GENERAL)
    assert (runs[0], runs[-2], runs[-1]) == (start, end, "now")
    assert rendered(runs, GENERAL).expanded(escape) == "<b>See https://example.com/a</b>now"


def test_escaped_tags_that_cross_an_element_are_not_a_pair():
    start, end = Code("open", MARKUP, "<b>"), Code("close", MARKUP, "</b>")
    runs = marked([start, "one <i>two", end, " three</i>"]).runs(GENERAL)
    roles = [run.role for run in runs if isinstance(run, Code)]
    assert roles == ["open", "placeholder", "close", "placeholder"]
