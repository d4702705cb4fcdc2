"""The ways in which people's editors save a text file."""

from typing import NamedTuple

from tests.formats.case import FormatCase


class SavedForm(NamedTuple):
    codec: str = "utf-8"
    declared: str = "UTF-8"
    bom: str = ""
    newline: str = "\n"
    final_newline: bool = True

    def save(self, case: FormatCase, clean: bytes) -> bytes:
        text = clean.decode()
        if self.codec != "utf-8":
            text = case.declare_encoding(text, self.declared)
        if not self.final_newline:
            text = text.rstrip("\n")
        return (self.bom + text.replace("\n", self.newline)).encode(self.codec, "replace")


FORMS = {
    "bom": SavedForm(bom="\ufeff"),
    "utf-16-le": SavedForm("utf-16-le", "UTF-16", "\ufeff"),
    "utf-16-be": SavedForm("utf-16-be", "UTF-16", "\ufeff"),
    "crlf": SavedForm(newline="\r\n"),
    "code-page": SavedForm("cp1252", "windows-1252"),
    "no-final-newline": SavedForm(final_newline=False),
}
