"""Every HTTP provider from the tab, under the browser's own CORS, and where keys end up."""

import json
import re
from pathlib import Path

from playwright.sync_api import expect

from e2e.app.tab import Tab
from tabloc.providers.registry import PROVIDERS
from testkit.providers import FAILURES

KEY = "sk-test-Zq7-0123456789abcdef"
SOURCE = {"greeting": "Hello {name}, open <b>your</b> trips"}
# The tab hands DeepL's address to the relay, which here knows the stand-in alone.
DEEPL = "https://api.deepl.com/deepl"
EVERYTHING_STORED = """async () => {
    const done = request => new Promise(ok => request.onsuccess = () => ok(request.result));
    const asText = value => ArrayBuffer.isView(value) || value instanceof ArrayBuffer
        ? new TextDecoder().decode(value) : JSON.stringify(value);
    const found = [JSON.stringify({ ...localStorage }), document.cookie];
    for (const { name } of await indexedDB.databases()) {
        const database = await done(indexedDB.open(name));
        for (const storeName of database.objectStoreNames) {
            const store = () => database.transaction(storeName).objectStore(storeName);
            found.push(...(await done(store().getAllKeys())).map(asText));
            found.push((await done(store().getAll())).map(asText).join(""));
        }
        database.close();
    }
    return found.join("\\n");
}"""


def choose(tab, provider, base_url, key=KEY):
    tab.field("Provider").select_option(provider)
    tab.field("Base URL").fill(base_url)
    tab.field("API key").fill(key)
    if PROVIDERS[provider].takes_model:
        tab.field("Model").fill("model-a")
    tab.submit()


def run(tab, ending):
    """The report of the run before is dismissed first, so that it is not taken for this one's."""
    report = tab.notices.locator(".notice", has_text=re.compile(r"Finished\.|Stopped\."))
    if report.count():
        report.get_by_role("button", name="Dismiss").click()
        expect(report).to_have_count(0)
    tab.start()
    expect(report).to_contain_text(ending, timeout=60_000)
    return report.inner_text()


def downloaded(tab, button):
    with tab.page.expect_download() as pending:
        tab.button(button).click()
    return Path(pending.value.path()).read_bytes()


def test_each_provider_works_from_the_tab_and_its_key_is_kept_nowhere(server, serve_site, chromium):
    assert set(FAILURES) == {name for name, info in PROVIDERS.items() if not info.on_device}
    site = serve_site(upstreams={"deepl": server.origin})
    tab = Tab(chromium.open(site.url))
    seen = []
    chromium.context.on("console", lambda message: seen.extend([message.text, message.location]))
    (worker,) = tab.page.workers
    worker.on("console", lambda message: seen.append(message.text))
    worker.evaluate("console.log('The console is heard')")
    server.key = KEY
    tab.add({"en.json": json.dumps(SOURCE)})
    tab.add_languages("de")

    for provider in FAILURES:
        choose(tab, provider, DEEPL if provider == "deepl" else server.base_url(provider))
        if provider == "lmstudio":
            seen.append(run(tab, 'Turn on "Enable CORS"'))
            server.cors = True
        server.reset()
        server.translate = lambda text, *_, name=provider: f"{name} {text}"
        server.fail("bad-request")  # It quotes the key, and the text is tried again.
        run(tab, "1 translated")
        server.cors = None

        expect(tab.target("Hello")).to_contain_text(f"{provider} Hello")
        assert [call.outcome for call in server.calls] == ["bad-request", "ok"]
        origin = None if provider == "deepl" else site.url.rstrip("/")
        assert {call.headers.get("origin") for call in server.calls} == {origin}
    files = tab.download()
    assert json.loads(files["de.json"]) == {"greeting": f"azure {SOURCE['greeting']}"}

    tab.add_languages("fr")
    server.fail("bad-key")
    seen.append(run(tab, "did not accept the API key"))
    server.translate = lambda text, *_: f"{text} {KEY}"
    seen.append(run(tab, "1 failed"))

    tab.screen("Journal")
    expect(tab.page.locator(".journal")).to_contain_text("Invalid request from [key]")
    table, records = downloaded(tab, "Export CSV"), downloaded(tab, "Export JSON Lines")
    stored = tab.page.evaluate(EVERYTHING_STORED)
    for place in (table, records, stored.encode()):
        assert b"Invalid request from [key]" in place
    assert "The console is heard" in seen
    tab.menu("Export project…")
    backup = downloaded(tab, "Export")
    assert b"Invalid request from [key]" in backup
    places = [table, records, stored, backup, files, seen, tab.page.content()]
    assert KEY not in repr([*places, chromium.errors, chromium.requests])
    assert chromium.hosts == {f"127.0.0.1:{site.port}", f"127.0.0.1:{server.port}"}


def test_each_obstacle_is_named_with_its_fix(server, serve_static, site_folder, chromium):
    host = serve_static(site_folder)
    tab = Tab(chromium.open(host.url))
    tab.page.get_by_role("switch", name="Nothing leaves this device").check()
    tab.add({"en.json": json.dumps(SOURCE)})
    tab.add_languages("de")

    choose(tab, "deepl", DEEPL)
    tab.button("Translate").click()
    expect(tab.toasts).to_contain_text(
        '"Nothing leaves this device", and DeepL is at api.deepl.com'
    )
    tab.menu("Project settings…")
    tab.dialog.get_by_role("switch", name="Nothing leaves this device").uncheck()
    tab.assert_accessible()
    tab.submit()
    run(tab, "needs the relay in `tabloc serve`")
    chromium.context.set_offline(True)
    run(tab, "You are offline")
    chromium.context.set_offline(False)

    choose(tab, "ollama", server.base_url("ollama"))
    server.cors = False
    run(tab, "Set OLLAMA_ORIGINS")
    server.cors, server.key = None, "another key"
    run(tab, "did not accept the API key (HTTP 401). Check the key")
    server.stop()
    run(tab, "Could not connect to 127.0.0.1")
    assert {method for method, _, _ in host.requests} == {"GET"}
    assert KEY not in repr(host.requests)
