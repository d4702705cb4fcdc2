"""Memories and glossaries that are added like files to translate."""

import pytest

from tabloc.errors import TablocError
from tabloc.project.importing.references import reference_kind
from tabloc.project.terms import list_terms
from testkit.workbooks import saved, workbook_of

TMX = (
    '<tmx version="1.4"><header srclang="en"/><body><tu><tuv xml:lang="en"><seg>Save it</seg></tuv>'
    '<tuv xml:lang="de"><seg>Speichern</seg></tuv></tu></body></tmx>'
)
TBX = (
    '<martif><text><body><termEntry><langSet xml:lang="en"><tig><term>folder</term></tig></langSet>'
    '<langSet xml:lang="de"><tig><term>Ordner</term></tig></langSet></termEntry>'
    "</body></text></martif>"
)


@pytest.mark.parametrize(
    ("path", "rows", "expected"),
    [
        ("a", "source,target,language,rule|folder,Ordner,de,required", True),
        ("a", "Acme|Source term,German|folder,Ordner", True),
        ("a", "Term,German,French|folder,Ordner,dossier", True),
        ("Client Glossary", "English,German|folder,Ordner", True),
        ("glossary", "English,German|folder,", False),
        ("glossary", "Term,Definition|folder,Holds files", False),
        ("glossary/texts", "English,German|folder,Ordner", False),
        ("a", "term,en,de|menu.open,Open,Öffnen", False),
        ("a", "key,source,target,do not translate|a,Open,Öffnen,no", False),
        ("a", "source,target,status|Our terms,Unsere Bedingungen,approved", False),
    ],
)
def test_a_table_is_a_glossary_only_where_it_plainly_is_one(path, rows, expected):
    book = saved(workbook_of(Words=[row.split(",") for row in rows.split("|")]))
    text = rows.replace("|", "\r\n").replace(",", ";")
    for extension, data in (("csv", text.encode()), ("csv", text.encode("utf-16")), ("xlsx", book)):
        assert bool(reference_kind(f"{path}.{extension}", data, "en")) == expected


async def test_they_wait_to_be_imported_and_are_no_sources(tab):
    await tab.add({"en.json": {"save": "Save it"}, "client.tmx": TMX, "words.tbx": TBX})
    assert [file.path for file in tab.app.workspace.files] == ["en.json"]
    assert "client.tmx is a translation memory" in tab.text("references.view")
    for path in ("client.tmx", "words.tbx"):
        await tab.do("adding.import_reference", path=path)
    assert not tab.text("references.view")
    assert [term.target for term in await list_terms(tab.app.workspace.project)] == ["Ordner"]
    await tab.do("frame.navigate", hash=tab.app.route._replace(screen="memory").hash)
    assert "client.tmx" in tab.text("memory.sources")


async def test_on_the_first_screen_a_project_is_made_only_for_an_answer(browser, tab):
    await tab.add({"bad.tmx": "<tmx>", "client.tmx": TMX, "words.tbx": TBX})
    with pytest.raises(TablocError, match=r"bad\.tmx"):
        await tab.do("adding.import_reference", path="bad.tmx")
    assert not await browser.entries()
    await tab.do("adding.import_reference", path="client.tmx")
    assert "client.tmx" in tab.text("memory.sources")

    await tab.do("adding.translate_reference", path="words.tbx")
    await tab.add({"words.tbx": TBX})
    assert [file.path for file in tab.app.workspace.files] == ["words.tbx"]
    assert "words.tbx" not in tab.text("references.view")
