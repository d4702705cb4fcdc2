from tabloc.project.configuring import configure
from tabloc.project.runs.planning import make_plan
from tabloc.providers.base import ProviderSettings
from tests.support import downloads

SOURCE = {"a": "Delete the playlist", "b": "Share the playlist"}
GERMAN = {"a": "Wiedergabeliste löschen", "b": "Wiedergabeliste teilen"}


async def test_the_price_comes_first_and_no_text_changes(browser, transport, server, llm):
    tab = await browser.open(transport=transport)
    await tab.add({"en.json": SOURCE, "de.json": GERMAN})
    await configure(tab.app.workspace.project, provider=llm())
    before = await downloads(tab.app.workspace.project)
    await tab.do("evaluate.show")
    await tab.do("evaluate.prepare", locale="de", models="one, two", size="5", seed="0", hints=True)
    assert "1 text will go to" in tab.text("evaluate.screen") and not server.calls
    await tab.do("evaluate.start")
    await tab.finish()
    assert [call.model for call in server.calls] == ["one", "two"]
    assert "0%" in tab.text("evaluate.screen") and "will go to" not in tab.text("evaluate.screen")
    assert await downloads(tab.app.workspace.project) == before


async def test_examples_come_only_from_a_linked_project_that_may_leave(browser):
    lender, borrower = await browser.open(), await browser.open()
    await lender.add({"en.json": SOURCE, "de.json": GERMAN})
    await borrower.add({"en.json": {"c": "Rename my playlist"}})
    project = borrower.app.workspace.project
    await configure(project, provider=ProviderSettings("openai", "m"), locales=("de",))
    assert (await make_plan(project)).examples == 0
    await borrower.do("memory.borrow", project=lender.app.route.project, used=True)
    assert (await make_plan(project)).examples == 2
    await configure(lender.app.workspace.project, ignore=("a",))
    assert (await make_plan(project)).examples == 1
    await configure(lender.app.workspace.project, local_only=True)
    assert (await make_plan(project)).examples == 0
