import re
import tempfile
from pathlib import Path

import polib

from tests.formats.case import FormatCase
from tests.formats.independent import decoded, run_consumer

STRINGS = r'(?:(?:\s|#~)*"(?:[^"\\\n]|\\.)*")+'
LANGUAGE_FIELDS = "Language|Language-Team|Plural-Forms"
PLACEHOLDER_FIELDS = "Project-Id-Version|PO-Revision-Date|Last-Translator|Content-Type"


def msgfmt_errors(data):
    result = run_consumer(["msgfmt", "-c", "-o", "out.mo", "in.po"], {"in.po": data})
    lines = re.sub(r"(?m)^in\.po(:\d+)*: ", "", result.stderr).splitlines()
    return lines if result.returncode else []


def entries(data):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "in.po")
        path.write_bytes(data)
        return polib.pofile(str(path))


def texts(data):
    return [text for e in entries(data) for text in (e.msgstr, *e.msgstr_plural.values())]


def blank(data):
    text = decoded(data)
    text = re.sub(rf'(?m)\r?\n"(?:{LANGUAGE_FIELDS}|{PLACEHOLDER_FIELDS}):.*"', "", text)
    header_end = re.search(rf"msgstr{STRINGS}", text).end()
    form = rf"msgstr(?:\[\d+\])?{STRINGS}"
    text = text[:header_end] + re.sub(rf"{form}(?:\s*{form})*", "msgstr", text[header_end:])
    return re.sub(r"(?m)^#, fuzzy\r?\n|^#\|.*\n|, fuzzy", "", text)


CASE = FormatCase(
    format="po",
    fixtures=("shop.pot", "lingui.po"),
    errors=msgfmt_errors,
    blank=blank,
    texts=texts,
    # gettext makes a translation start and end with a newline only where its source does.
    normalise=lambda text: text.strip("\n"),
    plurals="shop.pot",
    corpus=("po/*",),
    declare_encoding=lambda text, encoding: text.replace("charset=UTF-8", f"charset={encoding}"),
)
