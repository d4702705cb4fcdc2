from contextlib import aclosing

import pytest

from tabloc.errors import TablocError
from tabloc.hosts.native.transport import HttpxTransport
from tabloc.project.configuring import configure
from tabloc.project.runs.planning import make_plan
from tabloc.providers.base import ProviderSettings
from testkit.providers import ProviderServer
from tests.support import until

SAVED, SECRET = "All your changes have been saved.", "Alles geheim gespeichert."


async def shown(tab, key):
    """The Memory panel's text for a row."""
    tab.app.workspace.selected = (await tab.address(key))["row"]
    await tab.do("frame.refresh")
    await until(lambda: "Searching" not in tab.text("matches.panel"))
    return tab.text("matches.panel")


async def test_another_projects_memory_is_opt_in_and_never_copied(browser):
    lender, borrower, third = [await browser.open() for _ in range(3)]
    await lender.add({"en.json": {"a": SAVED}, "de.json": {"a": SECRET}})
    for tab in (borrower, third):
        await tab.add({"en.json": {"b": SAVED, "c": "Yes"}, "de.json": {"c": "Ja"}})
    project, lent = borrower.app.workspace.project, lender.app.route.project
    await configure(project, provider=ProviderSettings("openai", "m"))
    assert SECRET not in await shown(borrower, "b")
    flushes = browser.disks[lent].flushes

    await borrower.do("memory.borrow", project=lent, used=True)
    assert SECRET in await shown(borrower, "b")
    assert (await make_plan(project)).locales[0].recycled == 1
    await borrower.do("memory.export")
    assert SECRET not in borrower.pushed["download"].decode()
    assert SECRET not in "".join(browser.disks[borrower.app.route.project].saved.iterdump())
    assert (browser.disks[lent].flushes, lender.app.workspace.project.database.active) == (
        flushes,
        True,
    )

    await third.do("memory.borrow", project=borrower.app.route.project, used=True)
    assert SECRET not in await shown(third, "b")

    await lender.edit("a", "Neu gespeichert.")
    await shown(borrower, "c")
    assert "Neu gespeichert." in await shown(borrower, "b")
    await borrower.do("memory.borrow", project=lent, used=False)
    assert "gespeichert" not in await shown(borrower, "b")

    await borrower.do("memory.borrow", project=lent, used=True)
    await browser.erase(lent)
    assert (await make_plan(project)).locales[0].recycled == 0


async def test_a_suggestion_is_asked_for_once_and_replaces_nothing(browser):
    with ProviderServer() as server:
        async with aclosing(HttpxTransport()) as transport:
            tab = await browser.open(transport=transport)
            await tab.add({"en.json": {"a": "Save it"}, "de.json": {"a": "Sichern"}})
            settings = ProviderSettings("openai", "m", server.base_url())
            await configure(tab.app.workspace.project, provider=settings)
            assert "suggestion" not in await shown(tab, "a")
            await tab.add({"en.json": {"a": "Save all of it"}})
            assert "Ask for a machine suggestion" in await shown(tab, "a")

            address = await tab.address("a")
            await tab.do("matches.ask", **address)
            host = server.base_url().split("/")[2]
            assert (host in tab.pushed["dialog"], server.texts) == (True, [])
            await tab.do("matches.ask", host=host, **address)
            await tab.do("matches.ask", **address)
    assert server.texts == ["Save all of it"]
    assert "Machine suggestion" in await shown(tab, "a")
    await tab.do("download.everything")
    assert b"Sichern" in tab.pushed["download"]


async def test_a_file_over_the_limit_is_refused_unread(tab):
    await tab.add({"en.json": {"a": SAVED}})
    with pytest.raises(TablocError, match=r"big\.tmx.*limit"):
        await tab.do("memory.import_file", name="big.tmx", size=2**30)
