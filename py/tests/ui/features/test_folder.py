import asyncio
import io
import json
import zipfile
from contextlib import aclosing
from pathlib import Path

import pytest

from tabloc.errors import TablocError
from tabloc.hosts.cli import main
from tabloc.hosts.native.transport import HttpxTransport
from tabloc.project.editing.rows import rows_at
from tabloc.project.exporting import portable
from tabloc.project.quality.findings import version_of
from tabloc.repository.archive import zip_of
from tabloc.repository.config import read_config
from tabloc.repository.folder import FileChange
from tabloc.terms.files import read_terms
from tabloc.ui.features.repository.diff import changed_lines
from testkit.providers import ProviderServer
from testkit.repository.checkout import Checkout
from tests.ui.browser import Tab

RULE = '[[files]]\nsource = "locales/en.json"\ntarget = "locales/{locale}.json"\n'
FILES = {
    "tabloc.toml": f'# Ours\nlocales = ["de"]\n\n{RULE}',
    "locales/en.json": '{"save": "Save <b>it</b>", "open": "Open it"}',
}


class TabWithoutHandles(Tab):
    def _receive(self, topic, value):
        super()._receive(topic, value)
        if topic == "folder-call":
            self.app.spawn(self.do("folder.answer", id=value["id"]))

    async def upload(self, files, name="trips.zip"):
        data = zip_of({path: text.encode() for path, text in files.items()})
        await self.do("folder.unzip", [data], name=name)

    async def changes(self):
        await self.do("folder_writing.show")
        await self.do("folder_writing.write")
        with zipfile.ZipFile(io.BytesIO(self.pushed["download"])) as archive:
            return {path: archive.read(path).decode() for path in archive.namelist()}


@pytest.fixture
async def tab(browser):
    async with aclosing(HttpxTransport()) as transport:
        tab = TabWithoutHandles(browser, transport)
        await tab.do("frame.navigate", hash="")
        yield tab


async def test_settings_may_change_here_and_in_the_config(tab):
    await tab.upload(FILES)
    await tab.do("languages.add", locales="fr")
    theirs = FILES["tabloc.toml"].replace("\n\n", '\nignore = ["open"]\n\n')
    await tab.upload(FILES | {"tabloc.toml": theirs})
    settings = tab.app.workspace.settings
    assert (settings.locales, settings.ignore) == (("de", "fr"), ("open",))
    assert (await tab.changes())["tabloc.toml"] == theirs.replace('"de"', '"de", "fr"')


async def test_an_edit_outlives_a_zip_that_was_never_unpacked(tab):
    await tab.upload(FILES)
    await tab.edit("open", "<img src=x> öffnen")
    first = await tab.changes()
    await tab.upload(FILES)
    await tab.do("folder_writing.show")
    assert "&lt;img src=x&gt;" in tab.pushed["dialog"]
    assert await tab.changes() == first


async def test_what_was_found_can_be_corrected(tab, browser):
    await tab.upload({"lang/ja.json": '{"a": "保存する"}', "lang/de.json": "{}", "LICENSE": ""})
    assert "No usual layout" in tab.pushed["dialog"] and not browser.listed
    await tab.do("folder.search", source="Japanese", locales="")
    assert 'value="lang/ja.json"' in tab.pushed["dialog"]
    row = {"use0": True, "source0": "lang/ja.json", "source": "ja", "locales": "de"}
    with pytest.raises(TablocError, match="inside the repository"):
        await tab.do("folder.settle", **row, target0="../{locale}.json")
    await tab.do("folder.settle", **row, target0="out/{locale}.json")
    await tab.edit("a", "Sichern")
    assert json.loads((await tab.changes())["out/de.json"]) == {"a": "Sichern"}


async def test_a_bad_choice_changes_nothing(tab, browser):
    with pytest.raises(TablocError, match="not a zip"):
        await tab.do("folder.unzip", [b"PK"], name="a.zip")
    with pytest.raises(TablocError, match=r"tabloc\.toml, line 1"):
        await tab.upload({"tabloc.toml": "locales = 1"})
    assert not browser.listed
    await tab.upload(FILES)
    with pytest.raises(TablocError, match="none of this project's files"):
        await tab.upload({"a.json": "{}", "b.json": "{}"})
    assert list(await tab.states()) == ["save", "open"]


async def test_a_config_does_not_move_a_key_to_its_own_address(tab):
    with ProviderServer() as mine, ProviderServer() as theirs:
        await tab.app.keys.set(mine.base_url(), "sk-mine-0123456789", remember=True)
        provider = f'[provider]\nname = "openai"\nmodel = "m"\nbase_url = "{theirs.base_url()}"\n'
        await tab.upload(FILES | {"tabloc.toml": FILES["tabloc.toml"] + provider})
        await tab.do("plan.translate")
        assert f"127.0.0.1:{theirs.port}" in tab.pushed["dialog"] and theirs.calls == []
        theirs.key = "sk-mine-0123456789"
        await tab.do("plan.approve")
        await tab.finish()
        assert set((await tab.states()).values()) == {"Missing"}


async def test_a_project_goes_to_the_command_line_and_back(tab, tmp_path, monkeypatch):
    await tab.upload(FILES)
    await tab.edit("open", "Öffnen")
    repo = Checkout(tmp_path)
    repo.write(FILES | {"trips.tabloc": await portable.pack(tab.app.workspace.project)})
    monkeypatch.chdir(tmp_path)
    command = ["tabloc", "translate", "--store", "trips.tabloc", "--provider", "pseudo"]
    monkeypatch.setattr("sys.argv", command)
    with pytest.raises(SystemExit, match="0"):
        await asyncio.to_thread(main)
    assert json.loads(repo.read("locales/de.json"))["open"] == "Öffnen"

    await tab.do("frame.navigate", hash="")
    await tab.add({"trips.tabloc": (tmp_path / "trips.tabloc").read_bytes()})
    await tab.do("folder.again")
    assert "folder again" in tab.pushed["dialog"]
    await tab.upload({path: repo.read(path) for path in (*FILES, "locales/de.json", "tabloc.lock")})
    assert await tab.states() == {"save": "Pseudo", "open": "Human"}


async def add_term(tab, source, target, **fields):
    await tab.do(
        "terms.save", source=source, target=target, **{"locale": "de", "rule": "required"} | fields
    )


async def test_terms_added_here_start_a_glossary_that_the_config_names(tab):
    await tab.upload(FILES)
    await add_term(tab, "trip", "Reise")
    changes = await tab.changes()
    assert '"trip","Reise","de","required",""' in changes["glossary.csv"]
    assert read_config(changes["tabloc.toml"].encode()).glossary == "glossary.csv"
    await tab.upload(FILES | changes)
    await tab.do("folder_writing.show")
    assert "Nothing has changed" in tab.pushed["dialog"]


TBX = """<martif type="TBX"><text><body>
<termEntry id="c1"><langSet xml:lang="en"><tig><term>day</term></tig></langSet>
<langSet xml:lang="de"><tig><term>Tag</term></tig></langSet></termEntry>
</body></text></martif>"""


@pytest.mark.parametrize(
    ("path", "old", "added", "left_out"),
    [
        ("t.csv", "en;Owner;de\r\nday;Ann;Tag", "\r\ntrip;;Reise\r\n", True),
        (
            "t.csv",
            "term,status,target term,language\nday,,Tag,de\n",
            "trip,forbidden,Trip,de\ntrip,required,Reise,de\n",
            False,
        ),
        ("t.txt", "Tabloc\nTrips\n", "", True),
        ("t.tbx", TBX, None, False),
    ],
)
async def test_terms_are_added_in_the_glossarys_own_layout(tab, path, old, added, left_out):
    config = f'glossary = "{path}"\n{FILES["tabloc.toml"]}'
    await tab.upload(FILES | {"tabloc.toml": config, path: old})
    await add_term(tab, "trip", "Reise")
    await add_term(tab, "trip", "Trip", rule="forbidden")
    await tab.do("folder_writing.show")
    assert (f"could not be added to {path}" in tab.pushed["dialog"]) == left_out
    new = (await tab.changes()).get(path, old)
    if added is None:
        assert new.startswith(old.partition("</body>")[0])
        assert {t.target for t in read_terms(new.encode(), path, "en")} == {"Tag", "Reise", "Trip"}
    else:
        assert new == old + added


async def test_removing_a_term_that_the_file_holds_says_so(tab):
    config = f'glossary = "t.csv"\n{FILES["tabloc.toml"]}'
    await tab.upload(FILES | {"tabloc.toml": config, "t.csv": "en,de\nday,Tag\n"})
    await tab.do("terms.remove", term=["required", "day", "Tag", "de", ""])
    assert "Change it there too" in tab.pushed["toast"]["text"]


@pytest.mark.parametrize(
    ("before", "after"),
    [("cp1251", "cp1251"), ("cp1251", "utf-8"), ("utf-16-le",) * 2, ("utf-32",) * 2],
)
def test_a_change_is_shown_in_any_encoding(before, after):
    text = "save=Сохранить все изменения\nopen=Открыть файл\n"
    edited = text.replace("Открыть", "Закрыть")
    change = FileChange("ru.properties", text.encode(before), edited.encode(after))
    assert changed_lines(change) == [
        " save=Сохранить все изменения",
        "-open=Открыть файл",
        "+open=Закрыть файл",
    ]


def test_a_binary_file_has_no_lines_to_show():
    assert changed_lines(FileChange("de.docx", None, zip_of({"word/document.xml": b"<a/>"}))) == []


async def test_an_override_is_written_with_its_text_and_passes_the_command_line(tab, tabloc):
    files = FILES | {"locales/en.json": '{"hi": "Hello {name}"}'}
    await tab.upload(files)
    await tab.edit("hi", "Hallo du")
    project = tab.app.workspace.project
    (stored,) = project.blocks.of_file(project.files.sources()[0].id)
    version = version_of(rows_at(project, "de", [stored.row])[0])
    await tab.do(
        "findings.waive", locale="de", row=stored.row, version=version, check="placeholders"
    )
    changes = await tab.changes()
    assert "Hallo du" in changes["locales/de.json"]
    assert changes[".gitattributes"].count("merge=union") == 2
    for path, text in (files | changes).items():
        Path(path).parent.mkdir(exist_ok=True)
        Path(path).write_text(text)
    ran = await asyncio.to_thread(tabloc, "check")
    assert (ran.status, "1 more in tabloc.accepted" in ran.out) == (0, True)
