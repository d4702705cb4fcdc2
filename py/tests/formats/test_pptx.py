"""python-pptx makes the decks, and reads their translations."""

from io import BytesIO

import openpyxl
import pytest
from lxml import etree
from pptx import Presentation
from pptx.enum.text import MSO_AUTO_SIZE
from pptx.util import Pt

from tabloc.checks.base import Translation, language_of
from tabloc.checks.overflow import overflow
from tabloc.formats.base import HIDDEN_SETTING, Output, ReadOptions
from tabloc.formats.registry import read_document
from tabloc.model.blocks import PLACE
from tabloc.model.runs import spelled
from testkit.decks import add_chart, saved
from tests.formats.cases.pptx import SLIDE, menu
from tests.formats.word import unzipped, zipped

RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def read(deck, **settings):
    data = deck if isinstance(deck, bytes) else saved(deck)
    return read_document(data, ReadOptions("deck.pptx", settings=settings))


def sources(document):
    return [spelled(block.source) for block in document.blocks]


def shouted(document, locale="de"):
    outputs = {
        block.id: Output(tuple(r.upper() if isinstance(r, str) else r for r in block.source))
        for block in document.blocks
    }
    return document.write(locale, outputs).data


def new_slide(deck=None, title="Our plans"):
    is_new, deck = deck is None, deck or Presentation(BytesIO(menu()))
    if is_new:
        deck.part.drop_rel(deck.slides.element[0].rId)
        del deck.slides.element[0]
    slide = deck.slides.add_slide(deck.slide_layouts[0])
    slide.shapes.title.text = title
    return deck, slide


def add_box(shapes, text, left=50, top=200, width=200, height=30):
    box = shapes.add_textbox(Pt(left), Pt(top), Pt(width), Pt(height))
    box.text_frame.text, box.text_frame.word_wrap = text, True
    return box


def test_slides_are_in_the_deck_s_order_and_shapes_in_the_reader_s():
    deck, slide = new_slide()
    add_box(slide.shapes, "Last words", top=500)
    group = slide.shapes.add_group_shape()
    add_box(group.shapes, "Right side", left=400, top=198)
    add_box(group.shapes, "Left side")
    slide.notes_slide.notes_text_frame.text = "Speak slowly"
    new_slide(deck, "Welcome all")
    deck.slides.element.insert(0, deck.slides.element[1])
    document = read(deck)
    texts = ["Welcome all", "Our plans", "Left side", "Right side", "Last words", "Speak slowly"]
    assert sources(document) == texts
    assert [block.properties[PLACE] for block in document.blocks] == ["Slide 1"] + ["Slide 2"] * 5


def test_hidden_slides_and_shapes_are_read_only_when_asked_for():
    deck, slide = new_slide()
    group = slide.shapes.add_group_shape()
    add_box(group.shapes, "Our lowest price")
    group.element.xpath(".//p:cNvPr")[0].set("hidden", "1")
    _, spare = new_slide(deck, "If they refuse")
    spare.element.set("show", "0")
    spare.notes_slide.notes_text_frame.text = "Offer ninety days"
    document = read(deck)
    assert sources(document) == ["Our plans"]
    assert "hidden shapes and hidden slides" in document.notices[0]
    everything = read(deck, **{HIDDEN_SETTING: "true"})
    assert (len(everything.blocks), everything.notices) == (4, [])


def test_the_texts_round_the_slides_are_read_and_prompts_are_not():
    deck, slide = new_slide()
    deck.core_properties.title = "Yearly report"
    slide.shapes.title.element.xpath(".//p:cNvPr")[0].set("descr", "A big heading")
    add_box(slide.shapes, "").element.xpath(".//p:cNvPr")[0].set("descr", r"C:\secret\logo.png")
    deck.slide_master.shapes.element.append(add_box(slide.shapes, "Strictly private").element)
    listed = f'<sldId id="{slide.slide_id}"/>'
    deck.element.append(
        etree.fromstring(f'<ext><section name="First part">{listed}</section></ext>')
    )
    members = unzipped(saved(deck))
    link = f'<Relationship Id="c" Type="{RELATIONSHIPS}/comments" Target="../said.xml"/></Rel'
    rels = "ppt/slides/_rels/slide1.xml.rels"
    members[rels] = members[rels].replace(b"</Rel", link.encode())
    members["ppt/said.xml"] = b"<cmLst><cm><text>Is this true?</text></cm></cmLst>"
    document = read(zipped(members))
    texts = "First part|Our plans|A big heading|Is this true?|Strictly private|Yearly report"
    assert sources(document) == texts.split("|")
    written = shouted(document)
    assert sources(read(written)) == texts.upper().split("|")
    changed = {name for name, content in unzipped(written).items() if content != members[name]}
    assert len(changed - {"_rels/.rels"}) == 5
    assert members.keys() - unzipped(written).keys() == {"docProps/thumbnail.jpeg"}


def test_a_strict_file_reads_as_a_transitional_one():
    def strict(content):
        for area in (b"drawingml", b"presentationml", b"officeDocument"):
            old = b"http://schemas.openxmlformats.org/%s/2006/" % area
            content = content.replace(old, b"http://purl.oclc.org/ooxml/%s/" % area)
        return content.replace(b'spcPct val="20000"', b'spcPct val="20%"')

    one, other = read(menu()), read(zipped({n: strict(c) for n, c in unzipped(menu()).items()}))
    assert [(b.id, b.properties) for b in one.blocks] == [
        (b.id, b.properties) for b in other.blocks
    ]
    assert b'rtl="1"' in unzipped(shouted(other, "he"))[SLIDE]


def test_arabic_reads_from_the_right_and_stays_so_in_hebrew():
    arabic = shouted(read(menu()), "ar")
    for data in (arabic, shouted(read(arabic), "he")):
        deck = Presentation(BytesIO(data))
        slide = deck.slides[0].element
        assert set(slide.xpath(".//a:pPr/@rtl | .//a:tblPr/@rtl")) == {"1"}
        assert slide.xpath(".//a:tblPr/@rtl")
        assert deck.slide_master.element.xpath(".//p:bodyStyle/a:lvl1pPr/@algn") == ["r"]


def test_a_paragraph_that_inherits_no_alignment_goes_to_the_right():
    deck, slide = new_slide()
    add_box(slide.shapes, "Some words")
    deck.element.remove(deck.element.find("{*}defaultTextStyle"))
    box = Presentation(BytesIO(shouted(read(deck), "ar"))).slides[0].shapes[-1]
    assert box.element.xpath(".//a:pPr/@algn") == ["r"]


def chart_data(data):
    chart = Presentation(BytesIO(data)).slides[0].shapes[-1].chart
    book = openpyxl.load_workbook(BytesIO(chart.part.chart_workbook.xlsx_part.blob))
    return list(chart.plots[0].categories), list(book.active.values)


def test_a_chart_s_workbook_follows_its_labels():
    deck, slide = new_slide()
    add_chart(slide, ["North", "South"], "Fees")
    assert chart_data(shouted(read(deck)))[1] == [(None, "FEES"), ("NORTH", 1), ("SOUTH", 2)]


def test_a_label_that_a_formula_looks_for_stays_in_the_workbook_and_is_named():
    deck, slide = new_slide()
    embedded = add_chart(slide, ["North", "South"], "Fees").chart.part.chart_workbook
    book = openpyxl.load_workbook(BytesIO(embedded.xlsx_part.blob))
    book.active["B3"] = '=COUNTIF(A2,"North")'
    embedded.update_from_xlsx_blob(saved(book))
    document = read(deck)
    north = next(block for block in document.blocks if block.source == ("North",))
    written = document.write("de", {north.id: Output(("Nord",))})
    labels, rows = chart_data(written.data)
    assert (labels[0], rows[1][0]) == ("Nord", "North")
    assert "come back if the data is edited: “North”" in written.notices[0]


def warning(deck, source, target):
    block = next(block for block in read(deck).blocks if spelled(block.source) == source)
    flaw = overflow(Translation(block, (target,), language_of("en"), language_of("de")))
    return flaw.message if flaw else ""


LONG = "Die Ergebnisse des vergangenen Jahres"
NONE, GROWS = MSO_AUTO_SIZE.NONE, MSO_AUTO_SIZE.SHAPE_TO_FIT_TEXT


@pytest.mark.parametrize(
    ("place", "fit", "wraps", "target", "expected"),
    [
        ({}, NONE, True, "Die Ergebnisse", ""),
        ({}, NONE, True, LONG, "about 2 lines, and the source 1"),
        ({}, NONE, True, "昨年の業績と今年の見通しについて", "about 2 lines"),
        ({"height": 60}, NONE, True, LONG, ""),
        ({"height": 5}, NONE, True, "Ergebnisse", ""),
        ({"height": 200, "width": 100}, NONE, True, "Jahresergebnisse", "break in the middle"),
        ({}, MSO_AUTO_SIZE.TEXT_TO_FIT_SHAPE, True, LONG, "smaller type"),
        ({}, GROWS, True, LONG, ""),
        ({"top": 508}, GROWS, True, LONG, "off the slide"),
        ({}, GROWS, False, LONG, ""),
        ({"left": 500}, GROWS, False, LONG, "too wide"),
    ],
)
def test_overflow_depends_on_the_box(place, fit, wraps, target, expected):
    deck, slide = new_slide()
    frame = add_box(slide.shapes, "The results", **place).text_frame
    frame.auto_size, frame.word_wrap = fit, wraps
    message = warning(deck, "The results", target)
    assert expected in message if expected else not message


def test_a_title_has_its_master_s_size_and_a_table_the_room_below_it():
    assert not warning(menu(), "Café déjà vu", "Das Café von gestern")
    assert "about 3 lines" in warning(menu(), "Café déjà vu", f"{LONG} und {LONG}")
    assert not warning(menu(), "Green tea", "Grüner Tee aus Japan und aus China")
    assert "its table" in warning(menu(), "Green tea", f"{LONG} und {LONG}")
