import json

from playwright.sync_api import expect

HOSTILE = '<img src=x onerror="window.hacked=1">'


def test_bad_files_are_named_and_stop_no_other(tab):
    tab.add({"broken.json": '{\n  "a": "One",\n  "b" "Two"\n}'})
    expect(tab.page.get_by_role("alert")).to_contain_text("broken.json, line 3")
    expect(tab.page.locator(".projects")).to_have_count(0)

    table = "alpha,beta,gamma\nx1,Good day,Fine weather\nx2,Good night,Heavy rain\n"
    tab.add({"en.json": '{"a": "Open the door"}', "sheet.csv": table, "LICENSE": "Use it freely."})
    expect(tab.notices).to_contain_text("LICENSE: the format is not recognised")
    tab.add_languages("de")
    tab.edit("Open the door", "Tür auf")
    tab.add({"en.json": '{"a": '})
    expect(tab.notices).to_contain_text("en.json, line 1")
    expect(tab.target("Open the door")).to_have_text("Tür auf")

    refusal = tab.notices.get_by_role("listitem").filter(has_text="sheet.csv")
    refusal.get_by_role("button").click()
    tab.field("Source column").fill("delta")
    tab.button("Read").click()
    expect(tab.dialog.get_by_role("alert")).to_contain_text("no such column")
    tab.field("Source column").fill("3")
    tab.submit("Read")
    expect(tab.row("Heavy rain")).to_be_visible()

    tab.add_languages("Klingonish")
    expect(tab.toasts).to_contain_text("Klingonish")
    expect(tab.field("Target languages")).to_have_value("Klingonish")
    tab.screen("Files")
    tab.wait_until_saved()
    assert "Klingonish" not in tab.toasts.inner_text()  # Without waiting, or it would time out.


def test_markup_stays_text_and_failures_name_their_cause(tab, server, chromium):
    name = "<img src=x onerror=hacked=1>.json"
    tab.add({name: json.dumps({HOSTILE: f"Look {HOSTILE} here", "b": "Plain words"})})
    expect(tab.page.get_by_role("heading", level=1)).to_have_text(name)
    expect(tab.row("Look").locator(".key")).to_have_text(HOSTILE)
    tab.add_languages("de")
    tab.use(server, key="sk-wrong-key")
    server.key = "sk-right-key"
    tab.translate("Stopped.")
    expect(tab.notices).to_contain_text("key")
    expect(tab.page.locator("body")).not_to_contain_text("sk-wrong-key")

    server.translate = lambda text, *_: f"Schau {text}" if "Look" in text else f"Worte {HOSTILE}"
    tab.button("Check settings").click()
    tab.field("API key").fill(server.key)
    tab.button("Test connection").click()
    expect(tab.dialog).to_contain_text("invents <img")
    tab.submit()
    tab.translate()
    expect(tab.state("Look")).to_have_text("Machine")
    expect(tab.notices).to_contain_text("1 failed")
    tab.button("Show failed").click()
    expect(tab.rows).to_have_count(1)
    expect(tab.rows).to_contain_text("invents <img")
    tab.download()
    expect(tab.notices).to_contain_text("1 untranslated")

    expect(tab.page.locator("main img")).to_have_count(0)
    assert not tab.page.evaluate("'hacked' in window")
    assert not any(url.endswith("/x") for url in chromium.requests)
