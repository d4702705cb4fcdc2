"""The Remote screen, against the stand-in for a v1 cluster and a real worker."""

import asyncio
from dataclasses import replace

import pytest

from tabloc.hosts.substrate.link import link_through
from testkit.substrate import ATESPACE, TEMPLATE
from testkit.substrate.in_process import InProcessTransport

KEY = "sk-secret-0123456789"


class Linker:
    site = "http://127.0.0.1"

    async def link(self, proxy):
        return link_through(proxy)


async def open_tab(browser, cluster, fragment=""):
    tab = await browser.open(transport=InProcessTransport(cluster))
    tab.app.host = replace(tab.app.host, substrate=Linker())
    await tab.do("frame.navigate", hash=fragment)
    return tab


def page(tab):
    return " ".join(tab.text(name) for name, html in tab.regions.items() if html)


async def shows(tab, words):
    async with asyncio.timeout(30):
        while words not in page(tab):
            await asyncio.sleep(0.05)
            await tab.do("frame.refresh")


@pytest.fixture(autouse=True)
def quick_polls(monkeypatch):
    monkeypatch.setattr("tabloc.ui.features.remote.screen._POLL_SECONDS", 0.05)


async def test_a_refused_key_a_second_tab_a_crash_and_the_notices(browser, new_cluster, server):
    cluster, server.key = new_cluster("v1"), KEY
    tab = await open_tab(browser, cluster)
    await tab.add({"en.json": {"a": "Open the door", "b": "Close the window"}})
    await tab.do("languages.add", locales="de")
    url, texts = cluster.provider_url(server), tab.app.route.hash
    form = {"provider": "openai", "model": "m", "base_url": url, f"plain http {url}": True}
    await tab.do("provider.save", **form, key="sk-wrong-012345")
    await tab.do("cluster.save", proxy=Linker.site, atespace=ATESPACE, template=TEMPLATE)
    remote = tab.app.route.hash
    await tab.do("remote.offer")
    await tab.do("remote.submit")
    await tab.finish()
    await shows(tab, "Stopped")
    (name,) = cluster.actors

    await tab.do("remote.resume", job=name)
    assert "API key" in str(tab.pushed["dialog"]) and len(server.calls) == 1
    server.hold(after=0)
    await tab.do("remote.resume", job=name, asked=True, key=KEY)
    await tab.finish()
    await asyncio.to_thread(server.wait_for, held=1)

    cluster.control.crash(name)
    await shows(tab, "Resume it to translate the rest")
    assert "remote.resume" in "".join(tab.regions.values())
    await tab.do("remote.resume", job=name)
    await tab.finish()
    await tab.do("frame.navigate", hash=texts)
    assert "would pay again" in page(tab)

    server.release()
    second = await open_tab(browser, cluster, remote)
    await shows(second, "Finished")
    assert "2 of 2 texts" in page(second) and not second.app.workspace.project.database.active
    await second.do("frame.navigate", hash=texts)

    await tab.do("remote.pull_all")
    await tab.finish()
    assert "Every result is pulled" in page(tab) and "would pay again" not in page(tab)
