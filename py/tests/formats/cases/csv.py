import csv
import io
import re

from tests.formats.case import PSEUDO_LOCALE, FormatCase
from tests.formats.independent import decoded


def separator(text):
    return "\t" if "\t" in text.partition("\n")[0] else ","


def rows(data):
    text = decoded(data)
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator(text))
    return [row for row in reader if any(row)]


def errors(data):
    try:
        widths = {len(row) for row in rows(data)}
    except csv.Error as error:
        return [str(error)]
    return ["rows differ in width"] if len(widths) > 1 else []


def blank(data):
    """A translation goes in the last column: a new one, or else the one that was there."""
    text, header = decoded(data), rows(data)[0]
    if {"en", "en_US"} & set(header) and header[-1] != PSEUDO_LOCALE:
        return text
    sign = separator(text)
    cell = rf'(?:"(?:[^"]|""|"(?![{sign}\r\n]|\Z))*"|[^{sign}\r\n]*)'
    return re.sub(rf"({cell}(?:{sign}{cell}){{{len(header) - 2}}}){sign}{cell}", r"\1", text)


def unguarded(cell):
    return cell[1:] if re.match(r"'+\s*[=+@-]", cell) else cell


HEADER = (-1, "the header is not a text")

CASE = FormatCase(
    format="csv",
    fixtures=("shop.csv", "bilingual.tsv", "headerless.csv"),
    errors=errors,
    blank=blank,
    texts=lambda data: [unguarded(cell) for row in rows(data) for cell in row],
    corpus=("csv/*",),
    count_differences={
        "csv/godot-demo.csv": HEADER,
        "csv/easy-localization.csv": HEADER,
        "csv/neokapi-table.tsv": HEADER,
        "csv/okapi-multiline.csv": (-2, "the header, and a row with no content"),
        "csv/godot-menus.csv": (-6, "the header, and five section titles with no source"),
    },
)
