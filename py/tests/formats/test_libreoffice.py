"""LibreOffice opens every office file that Tabloc writes. Part of `make test-wide`."""

import re
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tabloc.formats.base import HIDDEN_SETTING, Output, ReadOptions
from tabloc.formats.registry import read_document
from tabloc.inline.prose import is_prose
from testkit import opendocument
from testkit.workbooks import saved, workbook_of
from tests.formats.case import all_cases
from tests.formats.translating import with_text
from tests.frameworks.libraries import IS_WIDE
from tooling.programs import find_libreoffice

pytestmark = pytest.mark.skipif(not IS_WIDE, reason="LibreOffice is run by make test-wide")

FLAT = {"fodt": ("docx", "odt"), "fodp": ("pptx", "odp"), "fods": ("xlsx", "ods")}
WORDS = {"de": "Größe", "ar": "مرحبا"}
SHARED = Path(__file__).resolve().parents[4] / "shared"
OFFICE, TABLE, DRAW = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("office", "table", "drawing")
)
VOLATILE = re.compile(r"\b(NOW|TODAY|RAND\w*|CELL|INFO)\(")
# By default it trusts the results that a file has stored.
ALWAYS_RECALCULATE = (
    '<oor:items xmlns:oor="http://openoffice.org/2001/registry">'
    + "".join(
        '<item oor:path="/org.openoffice.Office.Calc/Formula/Load">'
        f'<prop oor:name="{kind}RecalcMode" oor:op="fuse"><value>0</value></prop></item>'
        for kind in ("OOXML", "ODF")
    )
    + "</oor:items>"
)


def originals(extensions):
    for case in all_cases():
        if case.format in extensions:
            yield from ((name, case.fixture(name)) for name in case.fixtures)
    for folder in ("corpus", "office"):
        for extension in extensions:
            for path in sorted((SHARED / folder).rglob(f"*.{extension}")):
                yield path.name, path.read_bytes()


def translated(name, data, locale):
    """Arabic takes hidden content too. Also says whether the body had anything to translate."""
    settings = {HIDDEN_SETTING: "true"} if locale == "ar" else {}
    document = read_document(data, ReadOptions(name, settings=settings))
    prose = [block for block in document.blocks if is_prose(block.source)]
    outputs = {
        block.id: Output(
            with_text(block.source, lambda text: re.sub(r"[^\W\d]+", WORDS[locale], text))
        )
        for block in prose
    }
    return document.write(locale, outputs).data, any(block.kind != "title" for block in prose)


def convert(paths, kind, folder):
    program = find_libreoffice()
    if not program:
        pytest.skip("soffice is not on PATH")
    (folder / "profile/user").mkdir(parents=True)
    (folder / "profile/user/registrymodifications.xcu").write_text(ALWAYS_RECALCULATE)
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = [program, profile, "--headless", "--convert-to", kind, *paths]
    subprocess.run(command, cwd=folder, check=True, capture_output=True, timeout=500)


def opened(files, flat, folder):
    """Each file as LibreOffice saves it again, or None if it would not."""
    paths = {key: folder / f"{n}{Path(key[0]).suffix}" for n, key in enumerate(files)}
    for key, path in paths.items():
        path.write_bytes(files[key])
    convert(paths.values(), flat, folder)
    made = {key: path.with_suffix(f".{flat}") for key, path in paths.items()}
    return {key: ElementTree.parse(p).getroot() if p.exists() else None for key, p in made.items()}


def slides(root):
    """How many shapes each has."""
    return [sum(e.tag.startswith(DRAW) for e in page) for page in root.iter(f"{DRAW}page")]


def computed(root):
    """Every formula and every value that is not a text, in order."""
    found = []
    for sheet in root.iterfind(f"{OFFICE}body/{OFFICE}spreadsheet/{TABLE}table"):
        charts = {cell for frame in sheet.iter(f"{DRAW}frame") for cell in frame.iter()}
        for cell in sheet.iter(f"{TABLE}table-cell"):
            formula = cell.get(f"{TABLE}formula", "")
            is_text = cell.get(f"{OFFICE}value-type", "string") == "string"
            if (formula or not is_text) and cell not in charts and not VOLATILE.search(formula):
                values = {k: v for k, v in cell.attrib.items() if k.startswith(OFFICE)}
                found.append((formula, values))
    return found


@pytest.mark.parametrize("flat", FLAT)
def test_libreoffice_opens_every_translation(flat, tmp_path, subtests):
    files, has_text = {}, {}
    for number, (name, data) in enumerate(originals(FLAT[flat])):
        if flat != "fodt":
            files[name, number, "en"] = data
        for locale in WORDS:
            key = name, number, locale
            files[key], has_text[key] = translated(name, data, locale)
    assert {Path(name).suffix[1:] for name, _, _ in files} >= set(FLAT[flat])
    roots = opened(files, flat, tmp_path)
    for name, number, locale in has_text:
        with subtests.test(f"{name} in {locale}"):
            root = roots[name, number, locale]
            assert root is not None, "LibreOffice did not open it"
            if has_text[name, number, locale]:
                is_shown = WORDS[locale] in ElementTree.tostring(root, "unicode")
                assert is_shown
            if flat != "fodt":
                original = roots[name, number, "en"]
                assert slides(root) == slides(original)
                assert computed(root) == computed(original)


def test_a_changed_result_would_be_noticed(tmp_path):
    body = opendocument.piece("ods")
    bodies = {"before.ods": body, "after.ods": body.replace(">Sold out<", ">Aus<")}
    files = {(name,): opendocument.build("ods", text) for name, text in bodies.items()}
    before, after = opened(files, "fods", tmp_path).values()
    assert computed(before) != computed(after)


def test_a_hidden_column_is_not_printed_when_its_sheet_is_turned(tmp_path):
    if not shutil.which("pdftotext"):
        pytest.skip("pdftotext is not on PATH")
    book = workbook_of(Menu=[["Tea", None, "Secret column"], ["Milk", "Rice"]])
    book["Menu"].column_dimensions["C"].hidden = True
    for name, data in {"a.ods": opendocument.build("ods"), "b.xlsx": saved(book)}.items():
        (tmp_path / name).write_bytes(read_document(data, ReadOptions(name)).write("ar", {}).data)
    convert(tmp_path.glob("[ab].*"), "pdf", tmp_path)
    for name, shown in (("a.pdf", "coffee"), ("b.pdf", "Milk")):
        printed = subprocess.check_output(["pdftotext", tmp_path / name, "-"], text=True)
        assert shown in printed and "Secret" not in printed
