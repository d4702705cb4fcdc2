import pytest

from tabloc.errors import FormatError
from tabloc.terms import table, tbx
from tabloc.terms.files import read_terms
from tabloc.terms.glossary import Glossary, Rule, Term

TERMS = [
    Term(Rule.REQUIRED, "folder", "Ordner", "de", 'A "place", for files'),
    Term(Rule.FORBIDDEN, "folder", "Mappe", "de", 'A "place", for files'),
    Term(Rule.REQUIRED, "=SUM & <co>", "+フォルダー", "ja"),
    Term(Rule.FORBIDDEN, "", "bitte", "de"),
    Term(Rule.KEEP, "Acme Cloud"),
]
FOLDER = Term(Rule.REQUIRED, "folder", "Ordner", "de")


@pytest.mark.parametrize(
    ("term", "text", "found"),
    [
        ("file", "File a profile, or a file.", ["File", "file"]),
        ("sign in", "Sign\u00a0in", ["Sign\u00a0in"]),
        ("IT", "Is it IT?", ["IT"]),
        ("C++", "C and C++", ["C++"]),
        ("café", "cafe\u0301", ["cafe\u0301"]),
        ("文件", "打开文件夹", ["文件"]),
        ("ファイル", "このファイルを開く", ["ファイル"]),
        ("파일", "파일을 열기", ["파일"]),
        ("ไฟล์", "เปิดไฟล์นี้", ["ไฟล์"]),
        ("Acme", "Acmeにログイン", ["Acme"]),
        ("कम", "कमी", []),
    ],
)
def test_where_a_term_occurs(term, text, found):
    hits = Glossary([Term(Rule.REQUIRED, term, "x", "de")]).hits(text, "de")
    assert [text[hit.start : hit.end] for hit in hits] == found


def test_the_longer_term_governs():
    system = Term(Rule.REQUIRED, "folder tree", "Baum", "de")
    assert Glossary([FOLDER, system]).terms_in(("The folder tree",), "de") == [system]


def test_a_translation_is_judged_by_the_terms_of_its_source():
    glossary, source = Glossary(TERMS), ("Open the folder",)
    assert glossary.missing_from(source, ("Unterordners öffnen",), "de") == []
    assert glossary.missing_from(source, ("Mappe öffnen",), "de") == [TERMS[0]]
    assert glossary.forbidden_in(source, ("Bitte Mappe öffnen",), "de") == [TERMS[3], TERMS[1]]
    assert glossary.forbidden_in(("Open it",), ("Mappe öffnen",), "de") == []


@pytest.mark.parametrize(
    ("path", "data"), [("a.csv", table.write(TERMS)), ("a.tbx", tbx.write(TERMS, "en"))]
)
def test_an_export_is_read_back_whole(path, data):
    assert sorted(read_terms(data, path, "en")) == sorted(TERMS)


def test_a_spreadsheet_gets_no_formula():
    assert b'"=' not in table.write(TERMS)


@pytest.mark.parametrize(
    "data",
    [
        b"en,de\nfolder,Ordner\n",
        b"German;English\r\n\r\n Ordner ;folder\r\n",
        b"Our glossary\n\nSOURCE\tTARGET\tLANGUAGE\nfolder\tOrdner\tGerman\n",
        b"folder,Ordner\n",
        "en,de\nfolder,Ordner\n".encode("utf-16"),
    ],
)
def test_a_table_as_people_save_it(data):
    assert read_terms(data, "a.csv", "en", ["de"]) == [FOLDER]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"source,target\nfolder,Ordner\n", "which language"),
        (b"source,target,language,rule\nfolder,Ordner,de,maybe\n", "2.*“maybe”"),
        (b"fr,de\ndossier,Ordner\n", "no column is headed English"),
    ],
)
def test_an_unclear_table_is_refused(data, cause):
    with pytest.raises(FormatError, match=cause):
        read_terms(data, "a.csv", "en", ["de", "pl"])
