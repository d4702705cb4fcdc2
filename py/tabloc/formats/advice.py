"""What to tell someone whose file is of a kind that Tabloc cannot read."""

import re
import zlib
from contextlib import suppress
from io import BytesIO


def _saved_as(what: str, program: str, extension: str) -> str:
    return (
        f"this is {what}, which Tabloc cannot read. Open it in {program} or LibreOffice,"
        f" save it as .{extension}, and translate that"
    )


def _exported(app: str, program: str) -> str:
    return (
        f"this is {app} file, which Tabloc cannot read."
        f" In that app choose File > Export To > {program}, and translate the result"
    )


_ADVICE = {
    "pdf": "this is a PDF, which Tabloc cannot read. Translate the file that it was made from, or"
    " open it in Word and save it as .docx. A scan needs text recognition (OCR) first",
    "rtf": _saved_as("an RTF document", "Word", "docx"),
    "doc dot": _saved_as("an old Word document (.doc)", "Word", "docx"),
    "ppt pps": _saved_as("an old PowerPoint presentation (.ppt)", "PowerPoint", "pptx"),
    "xls xlt": _saved_as("an old Excel workbook (.xls)", "Excel", "xlsx"),
    "xlsb": _saved_as("a binary Excel workbook (.xlsb)", "Excel", "xlsx"),
    "pages": _exported("a Pages", "Word"),
    "key": _exported("a Keynote", "PowerPoint"),
    "numbers": _exported("a Numbers", "Excel"),
    "png jpg jpeg gif webp tif tiff heic bmp": "this is a picture, and Tabloc reads only text."
    " Translate the file that it was made from, or get its text with text recognition (OCR)",
}
_BY_EXTENSION = {one: advice for names, advice in _ADVICE.items() for one in names.split()}
_IWORK = _exported("a Pages, Keynote or Numbers", "Word, PowerPoint or Excel")
_PASSWORD = (
    "this Office file is protected with a password or a sensitivity label. Open it, remove the"
    " protection under File > Info, save a copy, and translate that"
)

_STARTS = {
    "pdf": re.compile(rb"\s*%PDF-\d"),
    "rtf": re.compile(rb"\s*\{\\rtf\d"),
    "png": re.compile(
        rb"(?s)\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|....ftyphei"
    ),
}
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_STREAMS = {
    "EncryptedPackage": _PASSWORD,
    "PowerPoint Document": _BY_EXTENSION["ppt"],
    "WordDocument": _BY_EXTENSION["doc"],
    "Workbook": _BY_EXTENSION["xls"],
}
_MAIN_PARTS = {
    "word/document.xml": "docx",
    "ppt/presentation.xml": "pptx",
    "xl/workbook.xml": "xlsx",
    "xl/workbook.bin": "xlsb",
    "Index/Document.iwa": "iwork",
    "Index.zip": "iwork",
}
_OPEN_DOCUMENT = re.compile(rb"mimetypeapplication/vnd\.oasis\.opendocument\.(text|pres|spre)")
_OPEN_DOCUMENTS = {b"text": "odt", b"pres": "odp", b"spre": "ods"}


def zipped_kind(data: bytes) -> str:
    """The usual extension of an office file that is a zip archive, or ""."""
    if not data.startswith(b"PK\x03\x04"):
        return ""
    if declared := _OPEN_DOCUMENT.match(data, 30):
        return _OPEN_DOCUMENTS[declared[1]]
    from zipfile import BadZipFile, ZipFile  # The first screen does without it.

    with suppress(BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OSError):
        names = set(ZipFile(BytesIO(data)).namelist())
        return next((kind for part, kind in _MAIN_PARTS.items() if part in names), "")
    return ""


def advice_by_name(extension: str) -> str:
    """A `.key` that is no Keynote file by its content is more likely a secret."""
    return "" if extension == "key" else _BY_EXTENSION.get(extension, "")


def advice_by_content(data: bytes, extension: str, zipped: str) -> str:
    """`zipped` is its `zipped_kind`."""
    if zipped == "iwork":
        return _BY_EXTENSION[extension] if extension in ("pages", "key", "numbers") else _IWORK
    if data.startswith(_COMPOUND_FILE):
        held = [a for name, a in _STREAMS.items() if f"{name}\0".encode("utf-16-le") in data]
        # It may hold an object from another program, so its name decides between those.
        return advice_by_name(extension) if advice_by_name(extension) in held else "".join(held[:1])
    kind = next((kind for kind, start in _STARTS.items() if start.match(data)), zipped)
    return _BY_EXTENSION.get(kind, "")
