import pytest

from tabloc.errors import FormatError
from tabloc.formats.registry import find_format
from tests.formats.word import zipped


def compound(*streams):
    return b"\xd0\xcf\x11\xe0" + "".join(f"{name}\0" for name in streams).encode("utf-16-le")


@pytest.mark.parametrize(
    ("name", "data", "advice"),
    [
        ("a.PDF", b"%PDF-1.7", "a PDF.*save it as .docx"),
        ("a.docx", b"%PDF-1.7", "a PDF"),
        ("a.doc", rb"{\rtf1\ansi", "an RTF.*save it as .docx"),
        ("a.doc", compound("WordDocument", "PowerPoint Document"), "old Word"),
        ("a.pptx", compound("PowerPoint Document", "Workbook"), "save it as .pptx"),
        ("a.csv", compound("Workbook"), "save it as .xlsx"),
        ("a.xls", compound("Book"), "save it as .xlsx"),
        ("a.pptx", compound("EncryptionInfo", "EncryptedPackage"), "remove the protection"),
        ("a.xlsx", zipped({"xl/workbook.bin": b""}), "binary Excel"),
        ("a.key", zipped({"Index/Document.iwa": b""}), "Keynote.*Export To > PowerPoint"),
        ("a.docx", zipped({"Index/Document.iwa": b""}), "Pages, Keynote or Numbers"),
        ("a.docx", zipped({"ppt/presentation.xml": b""}), "rename it to end in .pptx"),
        ("scan", b"\xff\xd8\xff\xe0", "a picture"),
        ("server.key", b"-----BEGIN", "not recognised"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_says_what_to_do(name, data, advice):
    with pytest.raises(FormatError, match=advice) as refusal:
        find_format(name, data)
    assert str(refusal.value).startswith(name) and "json" not in str(refusal.value)


def test_content_that_can_be_read_outweighs_a_name_that_cannot():
    assert find_format("a.ppt", zipped({"ppt/presentation.xml": b""})).id == "pptx"
    assert find_format("a.doc", b"<html><p>Saved by a web app").id == "html"
