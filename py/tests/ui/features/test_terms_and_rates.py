"""Linked glossaries, a quote's price, and Replace's ticks."""

from contextlib import aclosing

import lxml.html
import pytest

from tabloc.errors import TablocError
from tabloc.hosts.native.transport import HttpxTransport
from tabloc.project.configuring import configure
from tabloc.project.guidance import glossary_of
from tabloc.project.terms import change_terms
from tabloc.providers.base import ProviderSettings
from tabloc.terms.glossary import Rule, Term
from testkit.providers import ProviderServer
from tests.support import until

CART = Term(Rule.REQUIRED, "cart", "Geheimkorb", "de")


async def go(tab, screen):
    await tab.do("frame.navigate", hash=f"#/project/{tab.app.route.project}/{screen}")
    await tab.do("frame.refresh")


async def linked(browser, transport=None):
    lender, borrower = await browser.open(), await browser.open(transport=transport)
    for tab in (lender, borrower):
        await tab.add({"en.json": {"a": "Your cart", "b": "Empty cart"}, "de.json": {"a": "Korb"}})
    await change_terms(lender.app.workspace.project, [CART])
    await borrower.do("terms.borrow", project=lender.app.route.project, used=True)
    return lender, borrower


async def test_a_linked_glossary_governs_follows_its_lender_and_is_never_copied(browser):
    lender, borrower = await linked(browser)
    project = borrower.app.workspace.project
    assert (await borrower.states())["a"] == "To review"
    assert "Geheimkorb" in (await borrower.rows())["a"].xpath(
        "string(.//*[contains(@title, 'Geheim')]/@title)"
    )
    with pytest.raises(TablocError, match="empty"):
        await borrower.do("terms.export")

    await change_terms(lender.app.workspace.project, [Term(Rule.KEEP, "Acme")])
    await go(borrower, "terms")
    assert "Acme" in borrower.text("terms.screen")
    await change_terms(project, [own := CART._replace(target="Korb")])
    assert glossary_of(project).terms == (own, Term(Rule.KEEP, "Acme"))
    await borrower.do("terms.borrow", project=lender.app.route.project, used=False)
    assert glossary_of(project).terms == (own,)


@pytest.mark.parametrize("is_confidential", [False, True])
async def test_a_confidential_glossary_never_reaches_a_provider(browser, is_confidential):
    with ProviderServer() as server:
        async with aclosing(HttpxTransport()) as transport:
            lender, borrower = await linked(browser, transport)
            await configure(lender.app.workspace.project, local_only=is_confidential)
            settings = ProviderSettings("openai", "m", server.base_url())
            await configure(borrower.app.workspace.project, provider=settings)
            await borrower.add({"en.json": {"a": "Your whole cart"}})
            address, host = await borrower.address("a"), server.base_url().split("/")[2]
            await borrower.do("matches.ask", host=host, **address)
            await until(lambda: server.texts)
            assert ("Geheimkorb" in repr(server.calls)) != is_confidential
    await go(borrower, "terms")
    assert ("Only such projects" in borrower.text("terms.screen")) == is_confidential


async def test_a_quote_is_priced_by_remembered_rates(browser):
    first, second = await browser.open(), await browser.open()
    texts = {"a": "One two three four five", "b": "One two three four five", "c": "Yes"}
    for tab in (first, second):
        await tab.add({"en.json": texts, "de.json": {"c": "Ja"}})
    await first.do("prices.show")
    fields = dict(lxml.html.fromstring(first.pushed["dialog"]).fields) | {"currency": "eur"}
    for bad in ("-1", "=1+1", "NaN", "1,250"):
        with pytest.raises(TablocError, match="rate for German"):
            await first.do("prices.save", **fields | {"rate-de": bad})
    await first.do("prices.save", **fields | {"rate-de": "0,125", "REPEAT": "25 %"})

    await go(second, "dashboard")
    await until(lambda: "0.79 EUR" in second.text("dashboard.words"))
    await second.do("dashboard.download")
    lines = second.pushed["download"].decode().splitlines()
    assert lines[0].endswith("Weight (%),Weighted words,Rate (EUR),Price (EUR)")
    assert next(line for line in lines if "Repeats" in line).endswith(",25,1.25,0.125,0.16")
    assert lines[-1].endswith(",6.25,,0.79")


async def test_an_unticked_hit_stays_out_when_the_replacement_changes(tab):
    await tab.add({"en.json": {"a": "A", "b": "B"}, "de.json": {"a": "Datei", "b": "Die Datei"}})
    box = f"row-{(await tab.address('a'))['row']}"
    await tab.do("replace.show")
    await tab.do("replace.preview", find="Datei", put="Ak")
    await tab.do("replace.preview", find="Dateix", put="Ak", **{box: False})
    await tab.do("replace.preview", find="Datei", put="Akte")
    await tab.do("replace.apply", find="Datei", put="Akte")
    shown = {key: lxml.html.tostring(row).decode() for key, row in (await tab.rows()).items()}
    assert ("Akte" in shown["a"], "Akte" in shown["b"]) == (False, True)
