import pytest

from tabloc.formats.spreadsheet.areas import CellPlace, area_of
from tabloc.formats.spreadsheet.dependence import Dependence, NamedTable

ROWS = (("Item", "State", "Remark"), ("Tea", "Open", "Hot"), ("Milk", "Done", "Cold"))
TEXTS = {
    CellPlace("Data", row, column): text
    for row, texts in enumerate(ROWS)
    for column, text in enumerate(texts)
} | {CellPlace("Bob's", 0, 0): "Far"}
ALL = " ".join(TEXTS.values())


def workbook(is_open=False):
    dependence = Dependence(["Data", "Bob's"], TEXTS, is_open=is_open)
    if not is_open:
        dependence.add_table("Stock", NamedTable(area_of("Data", "A1:C3"), ROWS[0]))
        dependence.add_names([("Goods", "Data!$A$2:$A$3", ""), ("Loop", "Loop+1", "")])
    return dependence


def held(dependence):
    return " ".join(text for place, text in TEXTS.items() if dependence.reason(place, text))


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("SUM(A:C)+COUNTA(Goods)+SUBTOTAL(9,A1:C3)+Loop", ""),
        ('IF(A2="","",B2>5)', ""),
        ('COUNTIF(A:C,">5")+SUM(OFFSET(A1,1,1))', ""),
        ('IF(B2="open",1,0)', "Open"),
        ('COUNTIF(B:B,"Done")', "Done"),
        ('SUMIFS(C:C,A:A,"M*",B:B,"<>Open")', "Open Milk"),
        ("COUNTIF(B2:B3,A2)", "Tea Open Done"),
        ("SUM(LEN(A2))", "Tea"),
        ("A2&\" and \"&'Bob''s'!A1", "Tea Far"),
        ("LEN('Data:Bob''s'!A1)", "Item Far"),
        ("LEN([1]Data!A1)", ""),
        ("VLOOKUP(E1,A2:C3,3,FALSE)", "Tea Hot Milk Cold"),
        ('ISNA(VLOOKUP("Tea",A:C,2,0))', "Tea"),
        ("VLOOKUP(E1,IF(E2,A2:B2,A3:B3),2)", "Tea Open Milk Done"),
        ('INDEX(A2:C3,MATCH("Tea",A:A,0),2)', "Tea Open Done"),
        ("LEN(A2:INDEX(B2:B3,1))", "Tea Open Milk Done"),
        ('ISNUMBER(SEARCH("ol",C1:C3))', "Cold"),
        ("_xlfn.TEXTJOIN(1,1,2:2)", "Tea Open Hot"),
        ("MATCH(E1,Goods,0)", "Tea Milk"),
        ("SUM(Stock[State])", "State"),
        ("LEN(Stock[[#This Row],[Remark]])", "Remark Hot Cold"),
        ("OFFSET(A1,1,2)", "Hot"),
        ('INDIRECT("B2")', "Open"),
        ('INDIRECT("B"&E1)', "State Open Done"),
        ('INDIRECT(E1&"!A1")', "Item Far"),
        ("INDIRECT(E1&E2)", ALL),
        ("SUM(INDIRECT(E1&E2))", ""),
        ("LEN(A2))+((", "Tea"),
    ],
)
def test_a_formula_holds_the_texts_that_it_reads(formula, expected):
    dependence = workbook()
    dependence.add_formula(formula, area_of("Data", "F9"))
    assert held(dependence) == expected


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("of:=SUM([.A1:.C3])", ""),
        ("of:=IF([.B2]=\"Open\";LEN([$'Bob''s'.$A$1]);0)", "Open Far"),
        ("of:=VLOOKUP([.E1];[$Data.A2:.C3];2;0)", "Tea Open Milk Done"),
    ],
)
def test_so_does_one_in_open_formula(formula, expected):
    dependence = workbook(is_open=True)
    dependence.add_formula(formula, area_of("Data", "F9"))
    assert held(dependence) == expected


def test_a_filled_formula_moves_only_its_relative_references():
    dependence = workbook()
    dependence.add_formula("LEN(A2)+LEN(C$1)", area_of("Data", "F2:F3"))
    assert held(dependence) == "Remark Tea Milk"


def test_a_translation_may_not_become_what_a_formula_looks_for():
    dependence = workbook()
    dependence.add_formula('COUNTIF(B:B,"Done")', area_of("Data", "F9"))
    assert dependence.reason(CellPlace("Data", 1, 1), "done") == "the formula in Data!F9"


@pytest.mark.parametrize(
    ("source", "expected"), [('"Open,Done"', "Open Done"), ("$B$3", "Done"), ("Goods", "Tea Milk")]
)
def test_a_list_holds_its_entries_and_not_the_heading(source, expected):
    dependence = workbook()
    dependence.add_list(source, area_of("Data", "B:B"), "a list")
    assert held(dependence) == expected
