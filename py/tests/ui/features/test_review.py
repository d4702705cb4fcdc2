import re

import pytest

from tabloc.errors import TablocError
from tabloc.project.configuring import configure
from tabloc.providers.prices import Price


@pytest.fixture
async def tab(browser, transport, llm):
    tab = await browser.open(transport=transport)
    await tab.add({"en.json": {"a": "Save it", "b": "Close it"}, "de.json": {"a": "Sichern"}})
    await configure(tab.app.workspace.project, provider=llm())
    return tab


async def test_only_the_plan_that_was_shown_is_started(tab, server):
    await tab.do("review.show")
    assert f"has not sent any text to 127.0.0.1:{server.port}" in tab.pushed["dialog"]
    other = {"scope": "de", "reviewer": "anthropic", "model": "x", "key": "sk-ant-0123456789"}
    other["base_url"] = server.base_url("anthropic")
    with pytest.raises(TablocError, match="plan has changed"):
        await tab.do("review.start", **other)
    assert server.calls == []
    await tab.do("review.start", **other)
    await tab.finish()
    assert [(call.provider, call.texts) for call in server.calls] == [("anthropic", ["Save it"])]
    assert "Reviewed 1 text: no findings" in tab.text("frame.notices")


async def test_alternatives_name_a_new_host_first(tab, server):
    address = await tab.address("b")
    tab.app.workspace.selected = address["row"]
    await tab.do("alternatives.ask", **address)
    assert ("has not sent any text" in tab.pushed["dialog"], server.calls) == (True, [])
    await tab.do("alternatives.ask", host=f"127.0.0.1:{server.port}", **address)
    assert tab.text("alternatives.panel").count("CLOSE IT") == 3


async def test_alternatives_show_their_price_first(tab, server):
    address, costs = await tab.address("b"), []
    for price in (None, Price(1000, 1000), Price(2000, 2000)):
        await configure(tab.app.workspace.project, price=price)
        await tab.do("alternatives.show", **address)
        costs += re.findall(r"Estimated cost: <strong>\$?(.+?)<", tab.pushed["dialog"])
    assert costs[0] == "unknown" and server.calls == []
    assert float(costs[2]) == pytest.approx(2 * float(costs[1]), abs=0.02) and float(costs[1]) > 0.1
