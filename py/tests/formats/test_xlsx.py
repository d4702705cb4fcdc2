"""openpyxl writes most of these workbooks, and judges the translations."""

import re

import pytest

from tabloc.errors import FormatError
from tabloc.formats.base import Output, ReadOptions, Shape
from tabloc.formats.registry import read_document
from tabloc.model.blocks import PLACE
from tabloc.model.runs import spelled
from testkit.workbooks import orders_workbook, saved, workbook_of
from tests.formats import word
from tests.formats.cases.xlsx import SHEET, opened

ORDERS = orders_workbook()
MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"


def read(data, **settings):
    return read_document(data, ReadOptions("book.xlsx", "en", settings))


def sources(document):
    return [spelled(block.source) for block in document.blocks]


def shouted(document, locale="de", existing=None, **instead):
    """In capitals, but for the texts that start with a word in `instead`."""
    outputs = {}
    for block in document.blocks:
        runs = tuple(run.upper() if isinstance(run, str) else run for run in block.source)
        own = instead.get(spelled(block.source).split()[0])
        outputs[block.id] = Output((own,) if own else runs)
    return document.write(locale, outputs, existing)


def values(data, sheet=0):
    return [list(row) for row in opened(data).worksheets[sheet].iter_rows(values_only=True)]


def changed(data, edits=(), **parts):
    members = word.unzipped(data)
    for name, old, new in edits:
        assert old.encode() in members[name]
        members[name] = members[name].replace(old.encode(), new.encode(), 1)
    return word.zipped(members | {f"xl/{name}.xml": xml.encode() for name, xml in parts.items()})


def related(name, kind, target):
    link = f'<Relationship Id="x{kind}" Type="a/{kind}" Target="/xl/{target}.xml"/>'
    return name, "</Relationships>", link + "</Relationships>"


def with_strings(items, cells):
    row = "".join(f'<c t="s"><v>{index}</v></c>' for index in cells)
    strings = "".join(f"<si>{item}</si>" for item in items)
    link = related("xl/_rels/workbook.xml.rels", "sharedStrings", "sharedStrings")
    kind = "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
    entry = f'<Override PartName="/xl/sharedStrings.xml" ContentType="{kind}"/></Types>'
    edits = [link, ("[Content_Types].xml", "</Types>", entry)]
    members = word.unzipped(changed(saved(workbook_of(Words=[["a"]])), edits))
    members["xl/sharedStrings.xml"] = f'<sst xmlns="{MAIN}">{strings}</sst>'.encode()
    columns = '<cols><col min="3" max="3" hidden="1"/></cols>'
    sheet = (
        f'<worksheet xmlns="{MAIN}">{columns}<sheetData><row>{row}</row></sheetData></worksheet>'
    )
    return word.zipped(members | {SHEET: sheet.encode()})


def test_labels_are_translated_and_what_formulas_look_for_is_left_and_reported():
    document = read(ORDERS)
    data = shouted(document).data
    assert values(data)[:7] == [
        ["PRODUCT", "STATE", "Amount", "REMARK"],
        ["CAFÉ DÉJÀ VU", "Paid", 12, "DELIVER BEFORE NOON"],
        ["GREEN TEA", "Open", 30, "PAID"],
        ["Secret blend", "Paid", 5, "Green tea"],
        [None] * 4,
        ["ALL ORDERS", None, "=SUM(A1:C4)", None],
        ["ORDERS PAID", None, '=SUMIF(B2:B4,"Paid",C2:C4)', None],
    ]
    assert values(data, 1) == [["Cup", 3], ["LARGE POT", 8]]
    assert "“Amount” in Orders!C1 (the formula in Orders!C8)" in document.notices[0]
    assert "“Orders”, “Prices”" in document.notices[1]
    assert document.blocks[0].properties[PLACE] == "Orders!A1"
    sheet = opened(data)["Orders"]
    assert sheet.tables["Sales"].column_names == values(data)[0]
    assert sheet["A2"].comment.text == "ASK ABOUT THE ROAST"
    assert sheet.data_validations.dataValidation[0].prompt == "CHOOSE A STATE"
    assert sheet.oddFooter.center.text == "PAGE &P OF &N"
    assert not sheet.sheet_view.rightToLeft
    assert b"AMOUNTS BY PRODUCT" in word.unzipped(data)["xl/charts/chart1.xml"]


def test_hidden_and_unchosen_cells_are_not_read():
    hidden = {"Secret blend", "We would accept ninety days"}
    assert not hidden & set(sources(read(ORDERS)))
    assert hidden <= set(sources(read(ORDERS, include_hidden="true")))
    assert sources(read(ORDERS, sheets="prices")) == ["Large pot"]
    for column in ("remark", "D", "4", "D:F"):
        chosen = read(ORDERS, text_column=column)
        assert sources(chosen) == ["Remark", "Deliver before noon", "Paid"]
    with pytest.raises(FormatError, match=r"no sheet “Costs”.*“Orders”"):
        read(ORDERS, sheets="Orders, Costs")
    with pytest.raises(FormatError, match="a column “Remarks”"):
        read(ORDERS, text_column="Remarks")


@pytest.mark.parametrize(
    ("word_", "text", "cell", "cause"),
    [
        ("Large", "cup", ("Prices", "A2", "Large pot"), "looks for “cup”"),
        ("Remark", "Amount", ("Orders", "D1", "Remark"), "headings must differ"),
        ("All", "x" * 40_000, ("Orders", "A6", "All orders"), "32,767"),
        ("Payment", "x" * 33, ("Orders", "A6", "ALL ORDERS"), "32 characters"),
    ],
    ids=range(4),
)
def test_a_translation_that_would_break_the_workbook_is_not_written(word_, text, cell, cause):
    written = shouted(read(ORDERS), **{word_: text})
    assert opened(written.data)[cell[0]][cell[1]].value == cell[2]
    assert [cause in notice for notice in written.notices] == [True]


def test_a_translation_is_never_a_formula_nor_a_footers_code():
    data = shouted(read(ORDERS), "ar", All="=1+1", Tea="2 A&B").data
    sheet = opened(data)["Orders"]
    assert (sheet["A6"].value, sheet["A6"].data_type) == ("=1+1", "s")
    assert b"&amp;9 2 A&amp;&amp;B" in word.unzipped(data)[SHEET]
    assert sheet.sheet_view.rightToLeft


def test_a_shared_string_changes_only_for_the_cells_that_were_read():
    guide = '<t>Tea</t><rPh sb="0" eb="3"><t>ti</t></rPh><phoneticPr fontId="0"/>'
    runs = "<r><t>Very </t></r><r><rPr><b/><sz val='11'/></rPr><t>hot</t></r>"
    document = read(with_strings(["<t>Milk</t>", guide, runs], [0, 1, 0, 2]))
    assert sources(document) == ["Milk", "Tea", "Very <b>hot</b>"]
    data = shouted(document).data
    assert values(data) == [["MILK", "TEA", "Milk", "VERY HOT"]]
    strings = word.unzipped(data)["xl/sharedStrings.xml"].decode()
    assert "<rPh" not in strings
    assert re.search("<b/><sz val='11'/></rPr><t[^>]*>HOT<", strings)


def test_a_charts_copy_of_its_labels_follows_the_cells():
    points = '<pt idx="0"><v>Green tea</v></pt><pt idx="1"><v>Secret blend</v></pt>'
    cache = f"<strRef><f>Orders!$A$3:$A$4</f><strCache>{points}</strCache></strRef>"
    data = changed(ORDERS, [("xl/charts/chart1.xml", "<cat>", f"<cat>{cache}")])
    document = read(data)
    assert "Secret blend" not in sources(document)
    chart = word.unzipped(shouted(document).data)["xl/charts/chart1.xml"]
    assert re.findall(b"<v>(.*?)</v>", chart) == [b"GREEN TEA", b"Secret blend"]


def test_a_thread_keeps_its_mentions_and_its_note_for_older_programs():
    mention = '<mentions><mention startIndex="4" length="4"/></mentions>'
    thread = f'<a><threadedComment ref="A2"><text>Ask @Sam</text>{mention}</threadedComment></a>'
    edits = [
        related("xl/worksheets/_rels/sheet1.xml.rels", "threadedComment", "thread"),
        ("xl/comments/comment1.xml", "Ask about the roast", "Comment:\n Ask @Sam"),
    ]
    document = read(changed(ORDERS, edits, thread=thread))
    assert [text for text in sources(document) if "@Sam" in text] == ["Ask @Sam"]
    data = shouted(document, Ask="Bitte frag @Sam").data
    assert b'startIndex="11"' in word.unzipped(data)["xl/thread.xml"]
    assert opened(data)["Orders"]["A2"].comment.text == "Comment:\n Bitte frag @Sam"
    assert "mentions" in shouted(document).notices[0]


def test_pivots_filters_and_filled_formulas_hold_their_cells():
    book = workbook_of(
        Data=[["Town", "Kind", "Word"], ["Rome", "Old", "One"], ["Oslo", "New", "Two"]]
    )
    book["Data"].auto_filter.ref = "B1:B3"
    book["Data"].auto_filter.add_filter_column(0, ["New"])
    book["Data"]["D2"] = "=LEN(C2)"
    edits = [
        (SHEET, "<f>", '<f t="shared" ref="D2:D3" si="0">'),
        related("xl/_rels/workbook.xml.rels", "pivotCacheDefinition", "pivot"),
    ]
    pivot = '<a><worksheetSource ref="A1:A3" sheet="Data"/></a>'
    assert sources(read(changed(saved(book), edits, pivot=pivot))) == ["Kind", "Word", "Old"]


def test_sheets_with_language_columns_work_as_a_csv_does():
    book = workbook_of(
        Menu=[
            ["Our strings"],
            ["Key", "English", "German", "Note", "Max length"],
            ["save", "Save", "Sichern", "A verb", 12],
            ["open", "Open", None],
            ["quit", "Quit", "=B5"],
        ],
        Help=[["English", "Key"], ["Read me", "help"]],
        About=[["Ask the team"]],
    )
    document = read(saved(book))
    first = document.blocks[0]
    assert document.shape is Shape.MULTILINGUAL
    assert [block.id for block in document.blocks] == ["save", "open", "quit", "help"]
    assert (first.note, first.max_length) == ("A verb", 12)
    assert document.found["de"]["save"].runs == ("Sichern",)
    assert "nothing in “About”" in document.notices[0]
    german = document.write("de", {"open": Output(("=Auf",)), "quit": Output(("Ende",))})
    assert german.notices == ("Menu!C5 was not filled in, because it holds a formula.",)
    data = shouted(document, "fr", german.data).data
    assert values(data)[1:] == [
        ["Key", "English", "German", "Note", "Max length", "French"],
        ["save", "Save", "Sichern", "A verb", 12, "SAVE"],
        ["open", "Open", "=Auf", None, None, "OPEN"],
        ["quit", "Quit", "=B5", None, None, "QUIT"],
    ]
    assert opened(data)["Menu"]["C4"].data_type == "s"
    assert values(data, 1) == [["English", "Key", "French"], ["Read me", "help", "READ ME"]]


def test_a_bilingual_translation_gains_and_loses_rows():
    header = ["id", "source", "target"]
    document = read(saved(workbook_of(A=[header, ["new", "New"], ["save", "Save"]])))
    old = saved(workbook_of(A=[header, ["save", "Save", "Sichern"], ["gone", "Gone", "Weg"]]))
    data = document.write("de", {"new": Output(("Neu",))}, old, prune=True).data
    assert values(data)[1:] == [["save", "Save", "Sichern"], [None] * 3, ["new", "New", "Neu"]]


@pytest.mark.parametrize(
    "rows",
    [
        [["Product", "DE", "FR", "EN"], ["Green tea", 1, 2, 3]],
        [["ID", "English", "French"], ["Sam", "A", "B+"]],
        [["Source", "Target"], ["Web shop", "Young people"]],
        [["ID", "Text", "Comment"], [1, "Order more tea", "By Monday"]],
    ],
)
def test_other_tables_are_translated_where_they_stand(rows):
    assert read(saved(workbook_of(Data=rows))).shape is Shape.KEYLESS


def test_a_phonetic_guide_stays_wherever_its_text_is_unchanged():
    guide = '<rPh sb="0" eb="2"><t>{}</t></rPh><phoneticPr fontId="0"/>'.format
    plain = [f"<t>{text}</t>{guide(text.lower())}" for text in ("Tea", "NASA", "Rice")]
    rich = f"<r><t>Very </t></r><r><rPr><b/><sz val='11'/></rPr><t>hot</t></r>{guide('beri')}"
    document = read(with_strings([*plain, rich], [0, 1, 0, 2, 3]))
    tea, same, _, restyled = document.blocks
    _, bold, _, end = restyled.source
    new = {tea: ("Tee",), same: same.source, restyled: (bold, "Very", end, " hot")}
    data = document.write("de", {block.id: Output(runs) for block, runs in new.items()}).data
    items = re.findall("<si>(.*?)</si>", word.unzipped(data)["xl/sharedStrings.xml"].decode())
    assert items[:3] == plain  # The hidden column still says "Tea".
    assert items[3] != rich and items[3].endswith(guide("beri"))
    assert "Tee" in items[4] and "rPh" not in items[4]


def test_a_translation_has_no_thumbnail_of_its_source():
    name, kind = "docProps/thumbnail.jpeg", "http://a.example/metadata/thumbnail"
    link = f'<Relationship Id="t" Type="{kind}" Target="{name}"/></Relationships>'
    entry = f'<Override PartName="/{name}" ContentType="image/jpeg"/></Types>'
    edits = [("_rels/.rels", "</Relationships>", link), ("[Content_Types].xml", "</Types>", entry)]
    document = read(word.zipped(word.unzipped(changed(ORDERS, edits)) | {name: b"picture"}))
    assert word.unzipped(shouted(document).data) == word.unzipped(shouted(read(ORDERS)).data)
    assert document.write("de", {}).data == document.data


def test_a_hidden_columns_text_points_away_from_a_sheet_that_is_turned():
    document = read(with_strings(["<t>Milk</t>", "<t>Secret</t>"], [0, 0, 1]))
    for locale, expected in (("ar", [None, None, "right"]), ("de", [None] * 3)):
        (row,) = opened(shouted(document, locale).data).worksheets[0].rows
        assert [cell.alignment.horizontal for cell in row] == expected
