"""DrawingML's paragraphs, and the charts and SmartArt that are made of them."""

import pytest

from tabloc.formats.ooxml.drawing import read_paragraph
from tabloc.formats.xml import XmlFile
from tabloc.model.runs import spelled
from tests.formats.cases.docx import CASE
from tests.formats.contract import CHART, DRAWING, with_related
from tests.formats.independent import xml_root
from tests.formats.test_docx import output, sources
from tests.formats.word import build, local, unzipped


def run(text, attributes="", content=""):
    return f'<a:r><a:rPr lang="en-US" {attributes}>{content}</a:rPr><a:t>{text}</a:t></a:r>'


def shapes(*paragraphs):
    return f"<shapes {DRAWING}>{''.join(f'<a:p>{each}</a:p>' for each in paragraphs)}</shapes>"


def read(**parts):
    return CASE.read(with_related(build(""), **parts))


def translated(content, target, locale="de"):
    document = read(diagramData=shapes(content))
    data = document.write(locale, output(document.blocks[0], target)).data
    return xml_root(unzipped(data)["word/diagramData.xml"])[0]


@pytest.mark.parametrize(
    ("attributes", "content", "code"),
    [
        ('dirty="0" err="1" spc="-5" baseline="0"', '<a:cs typeface="Arial"/>', ""),
        ('b="1"', "", "b"),
        ('u="sng"', "", "u"),
        ('baseline="-25000"', "", "sub"),
        ("", '<a:hlinkClick action="next"/>', "link"),
        ("", '<a:solidFill><a:srgbClr val="FF0000"/></a:solidFill>', "color"),
    ],
)
def test_runs_that_look_alike_are_merged(attributes, content, code):
    paragraph = run("Our ") + run("new", attributes, content) + run(" plan")
    word = f"<{code}>new</{code}>" if code else "new"
    assert sources(read(diagramData=shapes(paragraph))) == [f"Our {word} plan"]


def test_a_run_may_repeat_what_it_inherits():
    xml = XmlFile(shapes(run("Big ") + run("plans", 'b="1"')).encode())
    assert spelled(read_paragraph(xml, xml.root.children[0], {"b": "1"}).source) == "Big plans"


def test_formatting_fields_and_breaks_follow_the_translation():
    number = '<a:fld id="1" type="slidenum"><a:t>3</a:t></a:fld>'
    content = run("Slide ", 'sz="900"') + number + "<a:br/>" + run("new", 'sz="900" b="1"')
    ending = '<a:endParaRPr lang="en-US"/>'
    paragraph = translated(content + ending, "<b>Neu</b><br/><field/> & Folie\nEnde")
    assert [local(e) for e in paragraph] == ["r", "br", "fld", "r", "br", "r", "endParaRPr"]
    assert dict(paragraph[0][0].attrib) == {"lang": "de", "sz": "900", "b": "1"}
    assert "".join(paragraph.itertext()) == "Neu3 & FolieEnde"
    assert paragraph[-1].get("lang") == "de"


@pytest.mark.parametrize(
    ("properties", "locale", "expected"),
    [
        ("", "ar", {"rtl": "1"}),
        ('<a:pPr algn="l"/>', "he", {"rtl": "1", "algn": "r"}),
        ('<a:pPr algn="ctr"/>', "ar", {"rtl": "1", "algn": "ctr"}),
        ('<a:pPr algn="r" rtl="1"/>', "de", {"rtl": "0", "algn": "l"}),
        ('<a:pPr algn="r"/>', "de", {"algn": "r"}),
    ],
)
def test_direction_and_alignment_follow_the_language(properties, locale, expected):
    paragraph = translated(properties + run("Plans"), "Text", locale)
    assert [local(e) for e in paragraph] == ["pPr", "r"]
    assert dict(paragraph[0].attrib) == expected


def test_a_chart_s_categories_are_translated_once_and_its_numbers_never():
    document = read(chart=CHART)
    assert (sources(document), document.notices) == (["Fees by year", "First year"], [])
    data = document.write("de", output(document.blocks[1], "Jahr & Tag")).data
    values = xml_root(unzipped(data)["word/chart.xml"]).iter("{*}v")
    assert [value.text for value in values] == ["Jahr & Tag", "4"] * 2


def test_smartart_s_drawing_follows_its_data():
    document = read(diagramData=shapes(run("Plan")), diagramDrawing=shapes(run("Plan", 'sz="9"')))
    (block,) = document.blocks
    members = unzipped(document.write("de", output(block, "Planen")).data)
    for name in ("word/diagramData.xml", "word/diagramDrawing.xml"):
        assert "".join(xml_root(members[name]).itertext()) == "Planen"
