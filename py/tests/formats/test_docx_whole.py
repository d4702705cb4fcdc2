"""All that a reader sees is translated, and nothing that is hidden."""

import re

import pytest

from tabloc.formats.base import HIDDEN_SETTING, Output, ReadOptions
from tabloc.formats.docx import read
from tabloc.preview.word import WordPage
from tabloc.ui.components.runs import chip_of
from tests.formats.test_docx import sources
from tests.formats.whole_word import (
    HIDDEN,
    STYLES,
    TAB,
    agreement,
    begin,
    edge,
    entry,
    heading,
    paragraphs,
    titled,
)
from tests.formats.word import build, note, paragraph_texts, part, run, unzipped

ASKED = ReadOptions(settings={HIDDEN_SETTING: "true"})
OTHERS = {"styles": part("styles", STYLES), "footnotes": note("footnote", "secret")}
BOX = f"<w:pict><w:txbxContent>{paragraphs(run('secret'))}</w:txbxContent></w:pict>"


def shouted(document):
    return {
        block.id: Output(tuple(r.upper() if isinstance(r, str) else r for r in block.source))
        for block in document.blocks
    }


def translated(data, locale="de", source="en"):
    document = read(data, ReadOptions(source_locale=source))
    return document.write(locale, shouted(document)).data


def test_every_visible_text_is_read_once():
    assert sources(read(agreement(), ReadOptions())) == [
        "Change orders",
        "The rules in <field/> apply.",
        "The client pays in thirty days at most.",
        "<font>Prices are </font>fixed for now.",
        "Is this fair?",
        "Not for signature",
        "Article %1",
        "Supply agreement",
    ]
    parts = unzipped(translated(agreement()))
    assert b'"NOT FOR SIGNATURE"' in parts["word/header.xml"]
    assert re.findall(b'lvlText w:val="(.*?)"', parts["word/numbering.xml"]) == [
        b"ARTICLE %1",
        b"Unused %2",
    ]
    assert b"<title>SUPPLY AGREEMENT</title><creator>Ann<" in parts["docProps/core.xml"]


@pytest.mark.parametrize(
    "content",
    [
        run("secret", HIDDEN + '<w:lang w:val="en-GB"/>'),
        run("secret", '<w:rStyle w:val="Secret"/>'),
        f'<w:hyperlink w:anchor="a">{run("secret", HIDDEN)}</w:hyperlink>',
        begin("DOCPROPERTY a") + run("secret", HIDDEN) + edge("end"),
        f"<w:r><w:rPr>{HIDDEN}</w:rPr>{BOX}</w:r>",
        f'<w:r><w:rPr>{HIDDEN}</w:rPr><w:footnoteReference w:id="2"/></w:r>',
        "<w:del><w:r><w:delText>secret</w:delText></w:r></w:del>",
        f"<w:del><w:r>{BOX}</w:r></w:del>",
        f"</w:p><w:tbl><w:tr><w:trPr><w:hidden/></w:trPr><w:tc>{paragraphs(run('secret'))}</w:tc></w:tr></w:tbl><w:p>",
    ],
)
def test_hidden_text_is_read_only_when_asked_for(content):
    others = OTHERS if "footnote" in content else {"styles": OTHERS["styles"]}
    data = build(paragraphs(run("Pay ") + content + run("today")), others)
    document = read(data, ReadOptions())
    assert "secret" not in repr([(b.source, dict(b.properties)) for b in document.blocks])
    assert "secret" not in "".join(WordPage(document, {}).pieces())
    assert "--include-hidden" in " ".join(document.notices)
    written = unzipped(translated(data))
    assert b"secret" in b"".join(written.values())
    assert "<w:lang" not in content or content.encode() in written["word/document.xml"]

    document = read(data, ASKED)
    written = b"".join(unzipped(document.write("de", shouted(document)).data).values())
    assert (b"SECRET" in written) != ("DOCPROPERTY" in content)
    assert (b"SECRET</w:delText>" in written) == ("delText" in content)


def test_contents_and_cross_references_follow_their_heading():
    document = read(agreement(), ReadOptions())
    outputs = shouted(document) | {document.blocks[0].id: Output(("Nachträge",))}
    data = document.write("de", outputs).data
    assert paragraph_texts(data)[:4] == [
        "ARTICLE 1\tNachträge\t1",
        "",
        "Nachträge",
        "THE RULES IN Nachträge APPLY.",
    ]
    assert len(read(data, ReadOptions()).blocks) == len(document.blocks)
    assert "".join(WordPage(document, outputs).pieces()).count("Nachträge") == 3


@pytest.mark.parametrize(
    ("line", "title", "expected"),
    [
        (entry("_Toc1", run("2.2 Fees")), run("Fees"), "2.2 FEES\t1"),
        (entry("_Toc1", run("2") + TAB + run("Old fees")), run("Fees"), "2\tFEES\t1"),
        (run("2 Fees") + TAB + run("7"), run("Fees"), "2 FEES\t7"),
        (
            entry("_Toc1", run("Figure 3: Fees")),
            run("Figure ") + begin("SEQ Figure") + run("3") + edge("end") + run(": Fees"),
            "FIGURE 3: FEES\t1",
        ),
    ],
)
def test_an_entry_keeps_its_number_and_page(line, title, expected):
    data = build(paragraphs(begin("TOC") + line, edge("end"), heading("_Toc1", title)))
    assert len(read(data, ReadOptions()).blocks) == 1
    assert paragraph_texts(translated(data))[0] == expected


def test_controls_are_translated_with_what_word_fills_them_from():
    def control(properties, text):
        content = f"<w:sdtContent>{run(text)}</w:sdtContent>"
        return f"<w:sdt><w:sdtPr>{properties}</w:sdtPr>{content}</w:sdt>"

    prompt = '<w:placeholder><w:docPart w:val="P"/></w:placeholder><w:showingPlcHdr/>'
    choices = '<w:dropDownList><w:listItem w:displayText="Monthly" w:value="m"/></w:dropDownList>'
    bound = control('<w:dataBinding w:xpath="/a:core[1]/b:title[1]"/>', "Supply agreement")
    name = '<w:docPartPr><w:name w:val="P"/></w:docPartPr>'
    stored = f"<w:docPart>{name}{paragraphs(run('Choose'))}</w:docPart>"
    others = {"glossaryDocument": part("glossaryDocument", stored)}
    data = titled(build(paragraphs(bound, control(prompt + choices, "Choose")), others))
    assert sources(read(data, ReadOptions())) == ["Supply agreement", "Choose", "Monthly"]
    parts = unzipped(translated(data))
    assert b'w:displayText="MONTHLY" w:value="m"' in parts["word/document.xml"]
    assert b"CHOOSE" in parts["word/glossaryDocument.xml"]
    assert b"SUPPLY AGREEMENT" in parts["docProps/core.xml"]


def test_arabic_keeps_the_looks_that_styles_give():
    parts = unzipped(translated(agreement(), "ar"))
    assert (
        b'<w:b/><w:bCs/><w:i/><w:iCs/><w:sz w:val="40"/><w:szCs w:val="40"/>'
        in parts["word/styles.xml"]
    )
    assert (
        b'<w:sz w:val="22"/><w:szCs w:val="22"/></w:rPr></w:rPrDefault>' in parts["word/styles.xml"]
    )
    assert b"<w:bidi/><w:docGrid/>" in parts["word/document.xml"]


def test_english_keeps_the_looks_of_arabic():
    style = (
        '<w:style><w:rPr><w:bCs/><w:sz w:val="22"/><w:szCs w:val="40"/><w:rtl/></w:rPr></w:style>'
    )
    body = paragraphs(run("يدفع ", "<w:rtl/>") + run("العميل", "<w:iCs/><w:rtl/>"))
    data = build(body + "<w:sectPr><w:bidi/></w:sectPr>", {"styles": part("styles", style)})
    assert sources(read(data, ReadOptions())) == ["يدفع <i>العميل</i>"]
    document = read(data, ReadOptions(source_locale="ar"))
    words = iter(["Pays ", "the client"])
    runs = tuple(next(words) if isinstance(r, str) else r for r in document.blocks[0].source)
    parts = unzipped(document.write("en", {document.blocks[0].id: Output(runs)}).data)
    assert (
        b'<w:b/><w:bCs/><w:sz w:val="40"/><w:szCs w:val="40"/><w:rtl w:val="0"/>'
        in parts["word/styles.xml"]
    )
    assert b"<w:i/><w:iCs/>" in parts["word/document.xml"]
    assert b'<w:bidi w:val="0"/></w:sectPr>' in parts["word/document.xml"]


def test_a_run_shows_all_its_emphasis():
    (block,) = read(
        build(paragraphs(run("Pay ") + run("now", "<w:b/><w:i/>"))), ReadOptions()
    ).blocks
    assert chip_of(block.source[1], block).style == "bold italic"


def test_a_link_s_tip_is_translated():
    link = f'<w:hyperlink w:anchor="a" w:tooltip="Our terms">{run("here")}</w:hyperlink>'
    data = translated(build(paragraphs(run("See ") + link)))
    assert b'w:tooltip="OUR TERMS"' in unzipped(data)["word/document.xml"]
    assert paragraph_texts(data) == ["SEE HERE"]
