"""The review table as a Word document, written and read."""

import re
from collections.abc import Iterator, Sequence

from tabloc.errors import FormatError
from tabloc.formats.ooxml.package import Package
from tabloc.formats.xml import Element, XmlFile, escape
from tabloc.handoff.tables.cells import ADVICE, CellPiece, ReadRow, ReviewTable, TableLine
from tabloc.handoff.tables.parts import CODE, FAINT, INK, RULE, SHADE, NewPart, packed
from tabloc.model.locales import is_rtl, language
from tabloc.pace import breathe

_W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
_WIDTHS = (900, 5450, 5450, 3038)
_PAGE = (
    '<w:sectPr><w:pgSz w:w="16838" w:h="11906" w:orient="landscape"/><w:pgMar w:top="1000"'
    ' w:right="1000" w:bottom="1000" w:left="1000" w:header="500" w:footer="500" w:gutter="0"/>'
    "</w:sectPr>"
)
_STYLES = (
    f'<w:styles {_W}><w:docDefaults><w:rPrDefault><w:rPr><w:rFonts w:ascii="Calibri"'
    ' w:hAnsi="Calibri" w:cs="Arial"/><w:sz w:val="21"/><w:szCs w:val="22"/></w:rPr></w:rPrDefault>'
    '</w:docDefaults><w:style w:type="paragraph" w:default="1" w:styleId="Normal">'
    '<w:name w:val="Normal"/></w:style><w:style w:type="paragraph" w:styleId="Title">'
    '<w:name w:val="Title"/><w:basedOn w:val="Normal"/><w:pPr><w:spacing w:after="60"/></w:pPr>'
    f'<w:rPr><w:b/><w:color w:val="{INK}"/><w:sz w:val="32"/></w:rPr></w:style></w:styles>'
)
_SETTINGS = (
    f'<w:settings {_W}><w:trackRevisions/><w:compat><w:compatSetting w:name="compatibilityMode"'
    ' w:uri="http://schemas.microsoft.com/office/word" w:val="15"/></w:compat></w:settings>'
)
_SMALL = f'<w:noProof/><w:color w:val="{FAINT}"/><w:sz w:val="18"/><w:szCs w:val="18"/>'
_BREAKS = {"\n": "<w:br/>", "\r": "<w:br/>", "\r\n": "<w:br/>", "\t": "<w:tab/>"}

_CHARACTERS = {"br": "\n", "cr": "\n", "tab": "\t", "noBreakHyphen": "\u2011", "softHyphen": "\xad"}
_GONE = ("del", "moveFrom")
_NOT_TEXT = (*_GONE, "pPr", "drawing", "pict", "AlternateContent", "rt")


async def written(table: ReviewTable) -> bytes:
    white = '<w:b/><w:color w:val="FFFFFF"/>'
    headings = [_paragraph(_run(text, white)) for text in table.headings]
    rows = [_row(headings, [INK] * 4, "<w:cantSplit/><w:tblHeader/>")]
    for line in table.lines:
        rows.append(_row(_cells(line, table.locale), (SHADE, SHADE, "", ""), "<w:cantSplit/>"))
        await breathe()
    sides = ("top", "left", "bottom", "right", "insideH", "insideV")
    borders = "".join(f'<w:{side} w:val="single" w:sz="4" w:color="{RULE}"/>' for side in sides)
    padding = zip(sides, (60, 110, 60, 110), strict=False)
    margins = "".join(f'<w:{side} w:w="{width}" w:type="dxa"/>' for side, width in padding)
    grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in _WIDTHS)
    title = _paragraph(_run(table.title), '<w:pStyle w:val="Title"/>')
    advice = _paragraph(_run(ADVICE, _SMALL), '<w:spacing w:after="200"/>')
    document = (
        f"<w:document {_W}><w:body>{title}{advice}<w:tbl><w:tblPr>"
        f'<w:tblW w:w="{sum(_WIDTHS)}" w:type="dxa"/><w:tblBorders>{borders}</w:tblBorders>'
        f'<w:tblLayout w:type="fixed"/><w:tblCellMar>{margins}</w:tblCellMar></w:tblPr>'
        f"<w:tblGrid>{grid}</w:tblGrid>{''.join(rows)}</w:tbl><w:p/>{_PAGE}</w:body></w:document>"
    )
    main = NewPart(
        "word/document.xml", "wordprocessingml.document.main", "officeDocument", document
    )
    others = {"styles": _STYLES, "settings": _SETTINGS}
    parts = [NewPart(f"word/{n}.xml", f"wordprocessingml.{n}", n, xml) for n, xml in others.items()]
    return packed(table.title, main, parts)


def _row(cells: Sequence[str], fills: Sequence[str], properties: str) -> str:
    shades = [fill and f'<w:shd w:val="clear" w:color="auto" w:fill="{fill}"/>' for fill in fills]
    spelled = "".join(
        f'<w:tc><w:tcPr><w:tcW w:w="{width}" w:type="dxa"/>{shade}</w:tcPr>{cell}</w:tc>'
        for cell, width, shade in zip(cells, _WIDTHS, shades, strict=True)
    )
    return f"<w:tr><w:trPr>{properties}</w:trPr>{spelled}</w:tr>"


def _cells(line: TableLine, locale: str) -> list[str]:
    context = [_paragraph(_run(text, _SMALL)) for text in line.context]
    comments = [_paragraph(_run(text)) for text in line.comments]
    return [
        _paragraph(_run(line.number, _SMALL) + _run(f" {line.id}", "<w:noProof/><w:vanish/>")),
        _in_language(line.source, line.source_locale),
        _in_language(line.target, locale),
        "".join([*context, *comments]) or "<w:p/>",
    ]


def _in_language(pieces: Sequence[CellPiece], locale: str) -> str:
    """So that Word checks the right spelling, also of what is typed into an empty cell."""
    own = f'<w:lang w:val="{locale}"/>'
    if is_rtl(locale):
        own = f'<w:rtl/><w:lang w:bidi="{locale}"/>'
    elif language(locale) in ("zh", "ja", "ko"):
        own = f'<w:lang w:eastAsia="{locale}"/>'
    code = f'<w:noProof/><w:color w:val="{CODE}"/>'
    runs = "".join(_run(piece.text, code if piece.is_code else own) for piece in pieces)
    return _paragraph(runs, f"{'<w:bidi/>' * is_rtl(locale)}<w:rPr>{own}</w:rPr>")


def _paragraph(runs: str, properties: str = "") -> str:
    return f"<w:p><w:pPr>{properties}</w:pPr>{runs}</w:p>"


def _run(text: str, properties: str = "") -> str:
    content = "".join(
        _BREAKS.get(piece) or f'<w:t xml:space="preserve">{escape(piece)}</w:t>'
        for piece in re.split(r"(\r\n|[\r\n\t])", text)
        if piece
    )
    return f"<w:r><w:rPr>{properties}</w:rPr>{content}</w:r>"


def tables(package: Package, main: str) -> Iterator[list[ReadRow]]:
    """As they read with every tracked change accepted."""
    if not main:
        raise FormatError("this is neither a Word document nor an Excel workbook")
    notes = {
        _value(comment, "id"): (_value(comment, "author"), _text(xml, comment))
        for part, kind in package.related(main).items()
        if kind == "comments"
        for xml in [package.xml(part)]
        for comment in xml.root.find_all("comment")
    }
    xml = package.xml(main)
    for table in _within(xml.root, "tbl"):
        rows = []
        for row in _within(table, "tr"):
            marks = row.descendants("commentRangeStart", "commentReference")
            said = [notes.pop(key) for mark in marks if (key := _value(mark, "id")) in notes]
            if not _is_gone(row.find("trPr")):
                texts = enumerate(_text(xml, cell) for cell in _within(row, "tc"))
                rows.append(ReadRow({n: text for n, text in texts if text.strip()}, said))
        yield rows


def _value(element: Element, name: str) -> str:
    return element.attributes.get(element.prefix + name, "")


def _within(parent: Element, name: str) -> Iterator[Element]:
    """Also inside content controls, but not inside one another."""
    for child in parent.children:
        if child.name == name:
            yield child
        elif child.name not in _NOT_TEXT:
            yield from _within(child, name)


def _is_gone(properties: Element | None) -> bool:
    return properties is not None and any(properties.descendants(*_GONE))


def _text(xml: XmlFile, parent: Element) -> str:
    pieces = []
    for paragraph in _within(parent, "p"):
        for run in filter(_stands, _within(paragraph, "r")):
            pieces += [
                xml.text_of(child) if child.name == "t" else _CHARACTERS.get(child.name, "")
                for child in run.children
            ]
        pieces.append("" if _is_gone(paragraph.find("pPr")) else "\n")
    # LibreOffice saves an underscore so, where it could be taken for the start of an escape.
    return re.sub(r"_x005F(?=_x[0-9a-fA-F]{4}_)", "", "".join(pieces)).strip()


def _stands(run: Element) -> bool:
    """Some reviewers strike words out instead of tracking their deletion."""
    properties = run.find("rPr")
    marks = (c for c in properties.children if c.name.endswith("strike")) if properties else ()
    return all(_value(mark, "val") in ("0", "false", "off") for mark in marks)
