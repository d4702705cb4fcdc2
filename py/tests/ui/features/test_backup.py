import sqlite3
from contextlib import closing

import pytest

from tabloc.errors import StorageError, StorageFullError
from tests.ui.browser import Browser

FILES = {"en.json": {"a": "Add to cart", "b": "Pay now"}, "de.json": {"a": "In den Korb"}}


async def exported(tab):
    await tab.do("backup.export")
    return {tab.pushed["download-name"]: tab.pushed["download"]}


async def test_a_project_moves_to_another_browser_and_never_over_an_open_one(tab):
    await tab.add(FILES)
    await tab.edit("b", "Jetzt zahlen")
    elsewhere = Browser()
    other = await elsewhere.open()
    await other.add({"notes.md": "Unrelated"})

    await other.add(await exported(tab))

    assert await other.states() == await tab.states() == {"a": "Human", "b": "Human"}
    assert sorted(entry.name for entry in elsewhere.listed.values()) == [
        "en.json and 1 more",
        "notes.md",
    ]


async def test_a_refused_import_leaves_nothing_behind(tab, browser):
    with pytest.raises(StorageError, match=r"old\.tabloc: This is not a Tabloc project"):
        await tab.add({"old.tabloc": b"nonsense"})
    assert not browser.listed


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE blocks SET skip = 'x'",
        "UPDATE blocks SET details = 'xx'",
        "UPDATE targets SET status = 'x'",
        "UPDATE targets SET author = 999",
        "UPDATE history SET maker = 'x'",
        "UPDATE texts SET text = char(1) || '['",
        "INSERT INTO terms VALUES ('x', 'cart', 'Korb', 'de', '')",
    ],
)
async def test_a_project_with_a_damaged_row_is_refused_and_not_kept(tab, damage):
    await tab.add(FILES)
    await tab.edit("a", "In den Wagen")
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as database:
        database.deserialize(*(await exported(tab)).values())
        database.execute(damage)
        data = database.serialize()

    elsewhere = Browser()
    with pytest.raises(StorageError, match=r"old\.tabloc: This project is damaged"):
        await (await elsewhere.open()).add({"old.tabloc": data})
    assert not elsewhere.listed


async def test_what_could_not_be_saved_is_still_exported(tab, browser):
    await tab.add(FILES)
    browser.disks[tab.app.route.project].failure = StorageFullError("No room.")
    with pytest.raises(StorageFullError):
        await tab.edit("b", "Jetzt zahlen")

    other = await Browser().open()
    await other.add(await exported(tab))
    assert (await other.states())["b"] == "Human"


@pytest.mark.parametrize("persistent", [True, False])
async def test_the_reminder_shows_until_a_backup_where_data_may_be_erased(browser, persistent):
    browser.persistent = persistent
    tab = await browser.open()
    await tab.add(FILES)
    assert ("Back up" in tab.regions["backup.reminder"]) is not persistent

    await exported(tab)
    again = await browser.open(tab.app.route.hash)
    assert tab.regions["backup.reminder"] == again.regions["backup.reminder"] == ""
    home = await browser.open()
    assert "12.3 MB of the 2 GB" in home.text("space.view")
    assert ("may erase it" in home.text("space.view")) is not persistent
