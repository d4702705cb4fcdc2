import random
import re
import struct
from io import BytesIO

import docx
import pytest
from lxml import etree

from tabloc.errors import FormatError
from tabloc.formats.base import MAX_UNPACKED_BYTES, Output
from tabloc.model.runs import Code, joined, spelled
from tests.formats.cases.docx import CASE, with_main_part
from tests.formats.independent import xml_root
from tests.formats.translating import pseudo_outputs
from tests.formats.word import W, build, local, paragraph_texts, part, run, unzipped


def read(content, others=None):
    return CASE.read(build(f"<w:p>{content}</w:p>", others))


def sources(document):
    return [spelled(block.source) for block in document.blocks]


def output(block, text):
    codes = {code.data: code for code in block.source if isinstance(code, Code)}
    pieces = re.split(r"(<[^>]*>)", text)
    return {block.id: Output(joined(codes.get(piece, piece) for piece in pieces))}


def main_part(data):
    return xml_root(unzipped(data)["word/document.xml"])


def field_edge(kind):
    return f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>'


def test_all_the_text_is_found_with_few_codes():
    assert [(block.kind, spelled(block.source)) for block in CASE.document().blocks] == [
        ("heading", "Café déjà vu"),
        ("paragraph", "We open daily."),
        (
            "paragraph",
            "Book a <b>window table</b><note/> on <link>our site</link> before you come.",
        ),
        ("cell", "Soup<tab/>hot<br/>or cold"),
        ("cell", "Bread"),
        ("paragraph", "See page <field/> or <link>the map</link>"),
        ("paragraph", "Read the <image/> first."),
        ("alt", "A chalk board"),
        ("text box", "Dish of the day"),
        ("header", "Our menu"),
        ("footer", "Page <field/>"),
        ("footnote", "Two at least."),
        ("endnote", "Prices may change."),
    ]


def test_a_paragraph_keeps_its_id_when_word_divides_it_anew():
    one = read(run("Very ") + run("good", "<w:i/>") + run(" soup today"))
    other = read(run("Ve") + run("ry ") + run("good", "<w:i/><w:noProof/>") + run(" soup today"))
    assert one.blocks[0].id == other.blocks[0].id


def test_styles_and_links_follow_their_words():
    document = CASE.document()
    target = "Auf <link>unserer Seite</link> einen <b>Fenstertisch</b><note/> buchen."
    data = document.write("de", output(document.blocks[2], target)).data
    paragraph = docx.Document(BytesIO(data)).paragraphs[2]
    assert paragraph.text == "Auf unserer Seite einen Fenstertisch buchen."
    assert [r.text for r in paragraph.runs if r.bold] == ["Fenstertisch"]
    (link,) = paragraph.hyperlinks
    assert (link.text, link.url) == ("unserer Seite", "https://example.com/")
    assert link.runs[0]._r.style == "Hyperlink"


def test_both_copies_of_a_text_box_are_translated_inside_a_translated_paragraph():
    document = CASE.document()
    outputs = output(document.blocks[6], "<image/> zuerst lesen.")
    outputs |= output(document.blocks[8], "Tagesgericht") | output(
        document.blocks[7], 'Die "Tafel"'
    )
    data = document.write("de", outputs).data
    assert paragraph_texts(data)[7:10] == [" zuerst lesen.", "Tagesgericht", "Tagesgericht"]
    assert main_part(data).find(".//{*}docPr").get("descr") == 'Die "Tafel"'


def test_words_own_bookmark_stays_where_moving_it_would_reverse_it():
    start, end = '<w:bookmarkStart w:id="1" w:name="_Hlk1"/>', '<w:bookmarkEnd w:id="1"/>'
    link = f'<w:hyperlink r:id="link">{run("our menu")}{end}</w:hyperlink>'
    document = read(run("See ") + start + link)
    data = document.write("de", pseudo_outputs(document, "de")).data
    assert CASE.blank(data) == CASE.blank(document.data)


def test_a_table_of_contents_spans_paragraphs():
    opening = field_edge("begin") + "<w:r><w:instrText>TOC \\o</w:instrText></w:r>"
    entry = '<w:hyperlink w:anchor="a">{}<w:r><w:tab/></w:r>' + run("3") + "</w:hyperlink>"
    first = opening + field_edge("separate") + entry.format(run("Starters"))
    document = read(f"{first}</w:p><w:p>{entry.format(run('Mains'))}{field_edge('end')}")
    assert sources(document) == ["Starters<tab/>3", "Mains<tab/>3"]
    data = document.write("de", pseudo_outputs(document, "de")).data
    assert CASE.blank(data) == CASE.blank(document.data)


def test_addresses_and_template_fields_are_not_text():
    link = f'<w:hyperlink r:id="link">{run("https://example.com/")}</w:hyperlink>'
    (block,) = read(run("Dear {{na") + run("me}}, see ") + link).blocks
    assert [piece for piece in block.source if isinstance(piece, str)] == ["Dear ", ", see "]


def test_a_content_control_keeps_its_settings():
    control = (
        '<w:sdt><w:sdtPr><w:alias w:val="Dish"/></w:sdtPr><w:sdtContent>{}</w:sdtContent></w:sdt>'
    )
    document = read(run("Order ") + control.format(run("the soup")))
    assert sources(document) == ["Order <control>the soup</control>"]
    data = document.write("de", output(document.blocks[0], "<control>Suppe</control> bitte")).data
    assert CASE.blank(data) == CASE.blank(document.data)
    assert paragraph_texts(data) == ["Suppe bitte"]


def test_a_word_under_its_reading_is_text():
    word = f"<w:rt>{run('かんじ')}</w:rt><w:rubyBase>{run('漢字')}</w:rubyBase>"
    ruby = f"<w:r><w:ruby>{word}</w:ruby></w:r>"
    assert sources(read(ruby + run("を読む"))) == ["漢字を読む"]


def test_tracked_changes_get_a_warning_and_survive():
    deleted = '<w:del w:id="1"><w:r><w:delText>cold</w:delText></w:r></w:del>'
    document = read(
        run("Serve ") + deleted + f'<w:ins w:id="2">{run("hot")}</w:ins>' + run(" soup")
    )
    assert sources(document) == ["Serve <inserted>hot</inserted> soup"]
    assert "tracked changes" in document.notices[0]
    assert CASE.document().notices == []
    data = document.write("de", pseudo_outputs(document, "de")).data
    assert deleted.encode() in unzipped(data)["word/document.xml"]


def test_text_that_is_not_read_is_reported():
    (notice,) = read(run("Fresh"), {"image": "", "oleObject": ""}).notices
    assert "pictures and embedded objects" in notice
    cited = f'<w:fldSimple w:instr="CITATION a">{run("Smith and others")}</w:fldSimple>'
    assert "citations" in read(cited).notices[0]
    assert read(run("Fresh"), {"comments": part("comments", "")}).notices == []


def test_a_target_that_would_lose_a_footnote_is_not_written():
    document = CASE.document()
    written = document.write("de", {document.blocks[2].id: Output(("Nur Text",))})
    assert paragraph_texts(written.data) == paragraph_texts(document.data)
    assert "Book a" in written.notices[0]


@pytest.mark.parametrize(
    ("locale", "attribute", "tag"),
    [("pt-BR", "val", "pt-BR"), ("zh-Hant", "eastAsia", "zh-TW"), ("he", "bidi", "he")],
)
def test_the_proofing_language_is_set(locale, attribute, tag):
    document = CASE.document()
    members = unzipped(document.write(locale, pseudo_outputs(document, locale)).data)
    for name in ("document", "styles", "header", "footnotes"):
        languages = xml_root(members[f"word/{name}.xml"]).iter(f"{W}lang")
        assert {language.get(W + attribute) for language in languages} == {tag}


def test_right_to_left_is_set_and_taken_off_again():
    document = CASE.document()
    data = document.write("ar", output(document.blocks[0], "مقهى Deja Vu الجديد")).data
    body = main_part(data)
    assert all(p.find(f"{W}pPr/{W}bidi") is not None for p in body.iter(f"{W}p"))
    assert [local(e) for e in body.find(f".//{W}pPr")] == ["pStyle", "bidi", "jc"]
    assert [local(e) for e in body.find(f".//{W}tblPr")] == ["tblStyle", "bidiVisual", "tblW"]
    assert [local(e) for e in body.find(f".//{W}rPr")] == ["b", "bCs", "rtl", "lang"]
    runs = docx.Document(BytesIO(data)).paragraphs[0].runs
    assert [r.text for r in runs if not r.font.rtl] == ["Deja Vu"]

    arabic = CASE.read(data, locale="ar")
    assert sources(arabic)[0] == "مقهى Deja Vu الجديد"
    body = main_part(arabic.write("en", output(arabic.blocks[0], "The new café")).data)
    assert {flag.get(f"{W}val") for flag in body.iter(f"{W}bidi", f"{W}bidiVisual")} == {"0"}
    assert body.find(f".//{W}rtl") is None


def letter_styles(data):
    unseen = ("lang", "noProof", "bCs", "iCs", "szCs", "rFonts")
    return [
        sorted(
            (local(e), e.get(f"{W}val"))
            for e in text.iterfind("../{*}rPr/*")
            if local(e) not in unseen
        )
        for text in main_part(data).iter("{*}t")
        for letter in text.text or ""
        if not letter.isspace()
    ]


def test_each_letter_of_a_real_document_keeps_its_style(corpus):
    paths = sorted(corpus.glob("docx/*"))
    assert paths
    for path in paths:
        document = CASE.read(path.read_bytes())
        data = document.write("de", pseudo_outputs(document, "de")).data
        assert paragraph_texts(data) != paragraph_texts(document.data)
        assert letter_styles(data) == letter_styles(document.data), path.name


def test_the_unpacked_size_is_refused_from_the_directory_alone():
    data = bytearray(CASE.fixture())
    struct.pack_into("<I", data, data.rindex(b"PK\x01\x02") + 24, MAX_UNPACKED_BYTES + 1)
    with pytest.raises(FormatError, match="250 MB"):
        CASE.read(bytes(data))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "password"),
        (b"Plain text", "not an Office document"),
        (with_main_part("<workbook/>"), "not a Word document"),
        (with_main_part("<document>\n<p></document>"), "line 2: in word/document.xml"),
    ],
    ids=["encrypted", "text", "spreadsheet", "malformed"],
)
def test_other_files_are_refused_with_the_cause(data, cause):
    with pytest.raises(FormatError, match=cause):
        CASE.read(data)


def test_any_arrangement_of_elements_is_written_well_formed():
    rng = random.Random(1)
    for _ in range(150):
        root = main_part(CASE.fixture())
        for _ in range(6):
            one, other = rng.sample(list(root[0].iter())[1:], 2)
            if one not in other.iterancestors():
                other.insert(rng.randint(0, len(other)), one)
        document = CASE.read(with_main_part(etree.tostring(root)))
        assert main_part(document.write("ar", pseudo_outputs(document, "ar")).data) is not None
