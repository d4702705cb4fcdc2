"""Only what can be seen is a code, and the rest is put back."""

import random
import re

import pytest

from tabloc.inline.looks import looks_in
from tests.formats.cases.docx import CASE
from tests.formats.contract import HEADING, NOTE, STYLES, bookmarked, contract, field, spaced
from tests.formats.test_docx import main_part, output, read, sources
from tests.formats.word import W, local, part, run, unzipped

SHEET = {"styles": part("styles", STYLES)}
EDGES = {"bookmarkStart": "[", "bookmarkEnd": "]", "commentRangeStart": "{", "commentRangeEnd": "}"}


def written(content, target):
    document = read(content)
    body = main_part(document.write("de", output(document.blocks[0], target)).data)
    signs = EDGES | {"commentReference": "*"}
    return "".join(e.text if local(e) == "t" else signs.get(local(e), "") for e in body.iter())


def test_a_contract_reads_as_it_looks():
    assert sources(CASE.read(contract()))[:4] == [
        "Terms of payment",
        "The <b>Supplier</b> sends an invoice under clause <field/> every month.",
        "Each party keeps a copy of <i>this agreement</i>.",
        "Interest is due after thirty days. It is added to the next bill.",
    ]


@pytest.mark.parametrize(
    ("paragraph", "properties", "code"),
    [
        ("", '<w:w w:val="99"/><w:kern w:val="2"/><w:webHidden/>', ""),
        ("", '<w:b w:val="0"/><w:u w:val="none"/><w:color w:val="000000"/>', ""),
        ("", '<w:rFonts w:ascii="Arial"/><w:shd w:val="clear" w:fill="FFFFFF"/>', ""),
        ("", '<w:rStyle w:val="Term"/><w:b w:val="false"/>', ""),
        ("", '<w:rFonts w:ascii="Courier"/>', "font"),
        ("", '<w:vertAlign w:val="subscript"/>', "sub"),
        ("", "<w:emboss/>", "style"),
        (HEADING, '<w:b w:val="0"/>', "style"),
        (HEADING, '<w:rStyle w:val="Term"/>', "style"),
    ],
)
def test_formatting_is_a_code_where_it_shows(paragraph, properties, code):
    content = paragraph + run("Pay the ") + run("fee", properties) + run(" today")
    fee = f"<{code}>fee</{code}>" if code else "fee"
    assert sources(read(content, SHEET)) == [f"Pay the {fee} today"]


def test_plain_text_in_a_table_whose_style_is_bold_keeps_its_code():
    style = '<w:style w:styleId="T"><w:tblStylePr><w:rPr><w:b/></w:rPr></w:tblStylePr></w:style>'
    cell = run("Total fee ") + run("net", '<w:b w:val="0"/>')
    table = f'<w:tbl><w:tblPr><w:tblStyle w:val="T"/></w:tblPr><w:tr><w:tc><w:p>{cell}</w:p></w:tc>'
    document = read(f"</w:p>{table}</w:tr></w:tbl><w:p>", {"styles": part("styles", style)})
    assert sources(document) == ["Total fee <style>net</style>"]


def test_bold_is_the_code_even_where_it_is_most_of_the_text():
    assert sources(read(run("Limits of liability", "<w:b/>") + run(": none"))) == [
        "<b>Limits of liability</b>: none"
    ]


def test_a_translation_reads_back_with_its_codes_however_long_they_are():
    document = read(run("The ") + run("fee", "<w:b/>") + run(" is due now"))
    target = "<b>Die vereinbarte</b> ist <b>Vergütung</b>"
    data = document.write("de", output(document.blocks[0], target)).data
    assert sources(CASE.read(data)) == [target]


def test_a_translation_takes_the_usual_spacing_and_the_rest_keep_their_bytes():
    wide = run("A", '<w:spacing w:val="5"/>') + run("greement", '<w:spacing w:val="40"/>')
    other = f"<w:p>{bookmarked('a', spaced('Left as it is'))}</w:p>"
    document = read(f"{wide}</w:p>{other}<w:p>")
    data = document.write("de", output(document.blocks[0], "Vertrag")).data
    assert main_part(data).find(f".//{W}spacing").get(f"{W}val") == "40"
    assert other.encode() in unzipped(data)["word/document.xml"]


@pytest.mark.parametrize(
    ("before", "inside", "after", "target", "expected"),
    [
        ("", run("All of it"), "", "Alles davon", "[Alles davon]"),
        ("Ask ", run("Acme Ltd"), " first", "Zuerst frag Acme Ltd", "Zuerst frag [Acme Ltd]"),
        ("The ", run("fee", "<w:b/>"), " is due", "Fällig ist <b>Geld</b>.", "Fällig ist [Geld]."),
        ("", run("Table ") + field("SEQ", "2"), ": Fees", "Tab. <field/>: Geld", "[Tab. 2]: Geld"),
        ("Go. ", run("Pay now."), " End", "Bitte geh los. Zahl. Aus", "Bitte geh los. [Zahl.] Aus"),
        ("One ", run("two"), " three", "Eins zwei drei", "Eins [zwei] drei"),
        ("One ", run("two"), " three", "一二三", "一[二]三"),
    ],
)  # fmt: skip
def test_a_bookmark_encloses_what_it_did(before, inside, after, target, expected):
    assert written(run(before) + bookmarked("a", inside) + run(after), target) == expected


def test_a_comment_keeps_its_range_and_its_reference():
    start, end = (f'<w:commentRange{edge} w:id="1"/>' for edge in ("Start", "End"))
    reference = '<w:r><w:commentReference w:id="1"/></w:r>'
    content = run("Within ") + start + run("30") + end + reference + run(" days")
    assert written(content, "30 Tage lang") == "{30}* Tage lang"


def test_a_bookmark_whose_words_a_field_repeats_is_not_guessed():
    clause = run("The ") + bookmarked("who", run("buyer")) + run(" pays") + "</w:p><w:p>"
    assert sources(read(clause + field("REF who \\h", "1")))[0] == "The <mark/>buyer<mark/> pays"
    assert sources(read(clause + field("REF who \\h \\r", "1")))[0] == "The buyer pays"


def test_index_entries_and_smart_tags_are_left_out_and_put_back():
    tag = f'<w:smartTag w:element="City">{run("Paris")}</w:smartTag>'
    document = read(run("Meet in ") + tag + field("XE Paris", "") + run(" soon"))
    assert sources(document) == ["Meet in Paris soon"]
    body = main_part(document.write("de", output(document.blocks[0], "Bald in Paris")).data)
    assert "".join(body.find(f".//{W}smartTag").itertext()) == "Paris"
    assert body.find(f".//{W}fldSimple").get(f"{W}instr") == "XE Paris"


def test_no_range_is_lost_or_reversed_however_the_words_move():
    rng = random.Random(3)
    link = '<w:hyperlink r:id="link">{}</w:hyperlink>'
    for _ in range(60):
        pieces = [run("aa "), run("bb. ", "<w:b/>"), run("cc dd "), field("PAGE", "1"), run("ee")]
        first, last = sorted(rng.choices(range(6), k=2))
        start, end = bookmarked("a", "|").split("|")
        pieces.insert(last, end)
        pieces.insert(first, start)
        pieces[2:5] = [link.format("".join(pieces[2:5]))]
        (source,) = sources(read("".join(pieces)))
        moved = [m[0] for m in re.finditer(r"<(\w+)>.*?</\1>|<\w+/>", source)] + ["x y. ", "z "]
        rng.shuffle(moved)
        assert re.sub(r"[^][]", "", written("".join(pieces), "".join(moved))) == "[]"


def test_a_note_and_a_field_show_what_they_stand_for_and_may_be_renumbered():
    def clause(earlier, page):
        content = run("See page ") + field("PAGEREF a", page) + NOTE + run(" now")
        return read(f"{earlier}</w:p><w:p>{content}").blocks[-1]

    one, other = clause("", "4"), clause(NOTE.replace("7", "8"), "5")
    assert one.hash == other.hash
    assert list(looks_in(other.source, other.properties).values()) == [
        ("other", "5"),
        ("superscript", "2"),
    ]
