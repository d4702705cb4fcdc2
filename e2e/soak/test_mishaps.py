"""Storage that aborts, a network that drops and a tab that freezes, as the page shows them."""

import json
import random

from playwright.sync_api import expect

from e2e.app.tab import Tab
from e2e.soak.texts import MODEL, Bill, Texts

ABORT_WRITES = """() => {
    const { put } = IDBObjectStore.prototype;
    self.mend = () => { IDBObjectStore.prototype.put = put; };
    IDBObjectStore.prototype.put = function (...args) {
        const request = put.apply(this, args);
        request.addEventListener("success", () => this.transaction.abort());
        return request;
    };
}"""


def test_each_mishap_is_named_and_loses_nothing(page, chromium, server):
    tab, texts = Tab(page), Texts(random.Random(0), 120)
    tab.add({"en.json": texts.file()})
    tab.add_languages("de")
    tab.use(server, "ollama", MODEL)

    def type_in(tab, key):
        texts.by_hand[key] = f"Von Hand, {key}."
        tab.target(f"sentence {key} ").fill(texts.by_hand[key])
        tab.target(f"sentence {key} ").blur()

    (worker,) = page.workers
    worker.evaluate(ABORT_WRITES)
    type_in(tab, "k0")
    expect(tab.saved).to_have_text("Not saved")
    expect(tab.notices).to_contain_text("could not save")
    worker.evaluate("mend()")
    tab.button("Try again").click()
    tab.wait_until_saved()

    server.hold(after=4)
    tab.start()
    server.wait_for(held=2)
    server.fail("no-answer", times=None)
    server.release()
    expect(tab.notices).to_contain_text("Stopped.", timeout=60_000)
    expect(tab.notices).to_contain_text("48 translated")
    server.calls[:] = [call for call in server.calls if call.outcome == "ok"]
    bill = Bill(server)
    bill.settle()
    server.behave()
    tab.translate()
    bill.settle()

    second = Tab(chromium.open(page.url))
    worker.evaluate("setTimeout(() => { for (;;); })")
    type_in(second, "k1")
    expect(second.toasts).to_contain_text("does not answer")
    expect(second.saved).not_to_have_text("Saved")
    page.close()
    second.button("Take over").click()
    second.wait_until_saved()
    assert json.loads(second.download()["de.json"]) == texts.expected()
