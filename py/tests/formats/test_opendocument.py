"""What is particular to ODT, ODP and ODS."""

import re

import pytest

from tabloc.errors import FormatError
from tabloc.formats.base import (
    HIDDEN_SETTING,
    SHEETS_SETTING,
    TEXT_COLUMNS_SETTING,
    Output,
    ReadOptions,
)
from tabloc.formats.registry import find_format, read_document
from tabloc.model.runs import MARKUP, Code, spelled
from testkit.opendocument import KINDS, build
from tests.formats.cases.opendocument import errors, texts
from tests.formats.translating import with_text
from tests.formats.word import unzipped, zipped


def read(extension, body=None, **settings):
    return read_document(build(extension, body), ReadOptions(f"a.{extension}", settings=settings))


def sources(document):
    """Without those of the page and the title, which every file has."""
    found = (spelled(block.source) for block in document.blocks)
    return [text for text in found if not text.endswith("menu")]


def shouted(document, locale="de"):
    outputs = {block.id: Output(with_text(block.source, str.upper)) for block in document.blocks}
    return document.write(locale, outputs).data


def part(data, name="content.xml"):
    return unzipped(data)[name].decode()


def cell(text, more=""):
    start = f'<table:table-cell office:value-type="string" {more}>'
    return f"{start}<text:p>{text}</text:p></table:table-cell>"


def sheet(*rows, after=""):
    lines = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    return f'<table:table table:name="S">{lines}{after}</table:table>'


def test_a_text_is_read_as_it_looks():
    assert sources(read("odt")) == [
        "Café déjà vu",
        "We open every morning.",
        "Try the <b>fresh bread</b> or <link>order ahead</link> today.",
        "Soup<tab/>changes daily<note/> at noon.",
        "Ask about allergies.",
        "Dogs are welcome in the garden.",
        "Is this still true?",
        "Green tea",
        "A chart of sales",
        "Cups in a day",
        "Cups sold",
        "Black coffee",
    ]
    assert read("odt").proofing_locale == "en-GB"


def test_a_slide_starts_with_its_title_and_has_its_notes():
    found = [(block.kind, spelled(block.source)) for block in read("odp").blocks]
    assert found[0] == ("heading", "Café déjà vu")
    assert ("notes", "Greet the guests first.") in found


@pytest.mark.parametrize("extension", KINDS)
def test_odfpy_finds_every_text_translated(extension):
    document = read(extension, **{HIDDEN_SETTING: "true"})
    written = shouted(document)
    left = {text for text in texts(written) if re.search("[a-z]", text.replace("Reviewer", ""))}
    assert left == (
        {"Sold out", "Cups in a day", "Cups sold", "Black coffee"} if extension == "ods" else set()
    )
    assert "<dc:title>THE SUMMER MENU</dc:title><dc:language>de<" in part(written, "meta.xml")
    assert find_format("unnamed", written).id == extension


@pytest.mark.parametrize(
    ("extension", "named"),
    [
        ("odt", "hidden text and hidden sections"),
        ("odp", "hidden slides"),
        ("ods", "hidden columns, hidden rows and hidden sheets"),
    ],
)
def test_hidden_content_is_named_and_kept_but_not_read(extension, named):
    document = read(extension)
    assert "Secret" not in "".join(sources(document))
    assert named in "".join(document.notices)
    assert part(shouted(document)).count("Secret") == part(document.data).count("Secret")


def test_white_space_is_collapsed_and_spelled():
    document = read(
        "odt", '<text:p>\n  One \n<text:span> two</text:span><text:s text:c="2"/>three</text:p>'
    )
    assert sources(document) == ["One two  three"]
    written = document.write("de", {document.blocks[0].id: Output(("a   b\n c",))}).data
    assert 'a <text:s text:c="2"/>b<text:line-break/><text:s/>c' in part(written)


def test_contents_and_references_follow_their_heading():
    document = read(
        "odt",
        '<text:table-of-content><text:index-body><text:p><text:a xlink:href="#h">1.2 Fees due'
        "<text:tab/>4</text:a></text:p></text:index-body></text:table-of-content>"
        '<text:h><text:bookmark-start text:name="h"/>Fees due<text:bookmark-end text:name="h"/>'
        '</text:h><text:p>See <text:bookmark-ref text:ref-name="h">Fees due</text:bookmark-ref>'
        " now</text:p>",
    )
    assert sources(document) == ["Fees due", "See <field/> now"]
    assert {"1.2 FEES DUE\t4", "SEE FEES DUE NOW"} <= set(texts(shouted(document)))


def test_a_list_label_may_put_its_number_first():
    level = (
        '<text:list-style style:name="L"><text:list-level-style-number text:level="1" '
        'style:num-prefix="Article " loext:num-list-format="Article %1%"/></text:list-style>'
    )
    styles = part(build("odt"), "styles.xml").replace(
        "</office:styles>", level + "</office:styles>"
    )
    document = read_document(build("odt", "", {"styles.xml": styles}), ReadOptions("a.odt"))
    (label,) = (block for block in document.blocks if block.source[0] == "Article ")
    written = document.write("hu", {label.id: Output((label.source[1], ". cikk"))}).data
    expected = 'level="1" loext:num-list-format="%1%. cikk" style:num-suffix=". cikk"/>'
    assert expected in part(written, "styles.xml")


def test_deleted_text_stays_and_inserted_text_keeps_its_marks():
    document = read(
        "odt",
        '<text:tracked-changes><text:changed-region text:id="d"><text:deletion><text:p>Gone'
        "</text:p></text:deletion></text:changed-region></text:tracked-changes>"
        '<text:p>Pay <text:change text:change-id="d"/><text:change-start text:change-id="i"/>soon'
        '<text:change-end text:change-id="i"/> please</text:p>',
    )
    assert sources(document) == ["Pay <mark/>soon<mark/> please"]
    assert "tracked changes" in document.notices[0]
    assert re.search("Gone.*change-start[^>]*>SOON<text:change-end", part(shouted(document)))


def test_added_emphasis_gets_a_style():
    document = read(
        "odt", '<text:p><text:span text:style-name="Red">Some words</text:span></text:p>'
    )
    runs = (Code("open", MARKUP, "<b>"), "Fett", Code("close", MARKUP, "</b>"), " und so")
    written = document.write("de", {document.blocks[0].id: Output(runs)}).data
    assert read_document(written, ReadOptions("a.odt")).blocks[0].source == runs
    assert re.search('"Red_b"[^/]*"#c00000" fo:font-weight="bold"', part(written))


def test_arabic_runs_from_the_right_and_keeps_its_looks():
    written = shouted(read("odt"), "ar")
    styles = part(written, "styles.xml")
    assert 'style:language-complex="ar"' in styles
    assert 'style:font-weight-complex="bold" style:font-size-complex="18pt"' in styles
    assert styles.count('style:writing-mode="rl-tb"') == 4
    assert styles.count('fo:text-align="right"') == 2
    assert "lr-tb" not in part(written)


def test_a_word_that_a_formula_counts_is_left_and_named():
    document = read("ods")
    assert "Sold out" not in sources(document)
    assert "“Sold out” in Menu!C2 (the formula in Menu!C4)" in document.notices[0]


def test_a_translation_that_a_formula_would_count_is_not_written():
    formula = '<table:table-cell table:formula="of:=COUNTIF([.B1];&quot;Gift&quot;)"/>'
    document = read("ods", sheet(cell("Poison", 'table:number-columns-repeated="2"') + formula))
    written = document.write("de", {document.blocks[0].id: Output(("Gift",))})
    assert "Poison" in texts(written.data)
    assert "S!C1" in written.notices[0]


@pytest.mark.parametrize(
    "body",
    [
        '<table:content-validations><table:content-validation table:name="v" table:condition='
        '"of:cell-content-is-in-list(&quot;Open&quot;;&quot;Shut&quot;)"/>'
        "</table:content-validations>"
        + sheet(cell("Open", 'table:content-validation-name="v"') + cell("Free")),
        sheet(
            cell("Open") + cell("Free"),
            after="<calcext:conditional-formats><calcext:conditional-format "
            'calcext:target-range-address="S.A1:S.B9"><calcext:condition calcext:value='
            '"=&quot;Open&quot;"/></calcext:conditional-format></calcext:conditional-formats>',
        ),
        sheet(cell("Open") + cell("Free") + '<table:table-cell table:formula="of:=LEN(State)"/>')
        + '<table:named-expressions><table:named-range table:name="State" '
        'table:cell-range-address="$S.$A$1"/></table:named-expressions>',
        sheet(cell("Open") + cell("Free"))
        + "<table:data-pilot-tables><table:data-pilot-table><table:source-cell-range table:cell-"
        'range-address="S.A1:S.A9"/></table:data-pilot-table></table:data-pilot-tables>',
    ],
    ids=["list", "format", "name", "pivot"],
)
def test_rules_hold_their_words(body):
    assert sources(read("ods", body)) == ["Free"]


def test_a_text_repeated_over_a_whole_sheet_is_one_text():
    body = sheet(cell("Again", 'table:number-columns-repeated="16384"'))
    body = body.replace("-row>", '-row table:number-rows-repeated="1048576">', 1)
    assert sources(read("ods", body)) == ["Again"]


def test_sheets_and_columns_can_be_chosen():
    body = sheet(cell("Key") + cell("Label"), cell("first") + cell("Some words"))
    assert sources(read("ods", body, **{TEXT_COLUMNS_SETTING: "B"})) == ["Label", "Some words"]
    chosen = {SHEETS_SETTING: "Costs", HIDDEN_SETTING: "true"}
    assert sources(read("ods", **chosen)) == ["Secret sheet"]


def test_the_media_type_is_put_first():
    careless = zipped(dict(reversed(unzipped(build("odt")).items())))
    assert errors(careless)
    assert not errors(shouted(read_document(careless, ReadOptions("a.ott"))))


def test_a_password_is_named():
    manifest = (
        '<m:manifest xmlns:m="m"><m:file-entry><m:encryption-data/></m:file-entry></m:manifest>'
    )
    with pytest.raises(FormatError, match="password"):
        read_document(build("odt", "", {"META-INF/manifest.xml": manifest}), ReadOptions("a.odt"))


def test_a_translation_has_no_thumbnail_of_its_source():
    members, manifest = unzipped(build("odt")), "META-INF/manifest.xml"
    names = ("Thumbnails/", "Thumbnails/thumbnail.png")
    entries = "".join(f'<manifest:file-entry manifest:full-path="{name}"/>' for name in names)
    members[manifest] = members[manifest].replace(
        b"</manifest:m", entries.encode() + b"</manifest:m"
    )
    document = read_document(zipped(members | {names[1]: b"picture"}), ReadOptions("a.odt"))
    assert unzipped(shouted(document)) == unzipped(shouted(read("odt")))


def test_a_hidden_columns_text_points_away_from_a_sheet_that_is_turned():
    content = part(shouted(read("ods"), "ar"))
    (name,) = re.findall(r'table:style-name="([^"]+)"[^>]*><text:p>Secret column', content)
    assert 'fo:text-align="end"' in re.search(f'style:name="{name}".*?</style:style>', content)[0]
    assert f'"{name}"' not in part(shouted(read("ods")))


def test_a_cells_alignment_changes_sides_in_the_spelling_that_calc_reads():
    members, end = unzipped(build("ods")), b"</office:automatic-styles>"
    style = (
        b'<style:style style:name="ce" style:family="table-cell">'
        b'<style:paragraph-properties fo:text-align="%s"/></style:style>'
    )
    members["content.xml"] = members["content.xml"].replace(end, style % b"end" + end)
    document = read_document(zipped(members), ReadOptions("a.ods"))
    assert (style % b"start").decode() in part(shouted(document, "ar"))
