"""What a person types in the editor is an error, or else passes the platform's own compiler."""

import pytest

from tabloc.project.configuring import configure
from tabloc.project.editing.edits import save_edit
from tabloc.project.editing.rows import row_layout
from tests.formats.cases.android import errors as aapt2_errors
from tests.formats.independent import run_consumer
from tests.support import add, downloads, rows

TEMPLATE = """msgid ""
msgstr "Content-Type: text/plain; charset=UTF-8\\n"

#, {}-format
msgid "{}"
msgid_plural "{}"
msgstr[0] ""
msgstr[1] ""
"""
FILES = {
    "c": ("a.pot", TEMPLATE.format("c", "%d file was deleted", "%d files were deleted"), "%d"),
    "python": ("a.pot", TEMPLATE.format("python", "%(n)d file", "%(n)d files"), "%(n)d"),
    "android": (
        "res/values/strings.xml",
        '<resources><plurals name="a"><item quantity="one">One file</item>'
        '<item quantity="other">%d files</item></plurals></resources>',
        "%d",
    ),
}


async def typed(project, kind, first):
    """The errors for a Polish plural whose form for 1 is `first`, and the download."""
    path, content, count = FILES[kind]
    await configure(project, locales=("pl",))
    await add(project, {path: content})
    (row,) = (await rows(project, "pl")).values()
    texts = [(first,), *[(f"{count} plików",) for _ in row_layout(row).segments[1:]]]
    errors = await save_edit(project, "pl", row.id, texts, confirm=True)
    return errors, "".join((await downloads(project)).values())


@pytest.mark.parametrize(
    ("kind", "first"),
    [
        *[(kind, text) for kind in ("c", "android") for text in ("%s", "%f", "%.1f", "%d %d")],
        *[(kind, text) for kind in ("c", "android") for text in ("%2$d", "%d {cuont}", "%x")],
        ("python", "%(cuont)d"),
        ("python", "%(n)d %d"),
        ("python", "%(n)s %(cuont)s"),
    ],
)
async def test_a_wrong_placeholder_is_an_error_and_is_not_written(project, kind, first):
    errors, written = await typed(project, kind, f"Usunięto {first} plik")
    assert errors
    assert "Usunięto" not in written


@pytest.mark.parametrize("kind", FILES)
@pytest.mark.parametrize("first", ["plik", "{} plik", '{} plik, 100% d\'un "a" \\ @ & <', "5% d"])
async def test_other_text_compiles(project, kind, first):
    errors, written = await typed(project, kind, f"Usunięto {first}".format(FILES[kind][2]))
    assert errors == []
    assert "Usunięto" in written
    if kind == "android":
        assert aapt2_errors(written.encode()) == []
    else:
        ran = run_consumer(["msgfmt", "-c", "a.po"], {"a.po": written.encode()})
        assert ran.returncode == 0, ran.stderr
