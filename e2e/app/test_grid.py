"""The virtual list and the editor."""

import json

from playwright.sync_api import expect

PASTE = """(field, [text, html]) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    clipboardData.setData("text/html", html);
    field.dispatchEvent(new ClipboardEvent("paste", {clipboardData, cancelable: true}));
}"""
SCROLL = "(grid, share) => { grid.scrollTop = share * grid.scrollHeight }"
GAPS = """rows => rows.map(row => row.getBoundingClientRect())
    .map((box, index, all) => index && Math.abs(box.top - all[index - 1].bottom))
    .filter(gap => gap > 1.5)"""


def test_editing_by_keyboard(tab):
    source = {
        "hello": "Hello, {{name}}!",
        "files_one": "{{count}} file",
        "files_other": "{{count}} files",
        "bye": "See you soon, {{name}}",
        "tea": "Green tea",
    }
    tab.add({"en.json": json.dumps(source)})
    tab.add_languages("pl, Arabic")
    keys = tab.page.keyboard
    hello = tab.target("Hello")

    hello.click()
    keys.type("Cześć, ")
    keys.press("Control+,")
    expect(hello.locator(".chip")).to_have_text("{{name}}")
    keys.press("Backspace")
    expect(hello).to_have_text("Cześć,")
    keys.press("Control+Enter")
    expect(tab.state("Hello")).to_have_text("Draft")
    expect(tab.row("Hello").locator(".remark")).to_contain_text("{{name}}")

    expect(tab.row("files")).to_contain_text("few: 2, 3, 4")
    for word in ("plik", "pliki", "plików", "pliku"):
        keys.press("Alt+1")
        keys.type(f" {word}")
        keys.press("Enter")
    tab.target("See you").evaluate(PASTE, ["Pa, {{name}}", "<h1>Pa, <i>{{name}}</i></h1>"])
    expect(tab.target("See you").locator(".chip, h1, i")).to_have_text(["{{name}}"])
    keys.press("Control+z")
    expect(tab.target("See you")).to_have_text("")
    keys.press("Control+y")
    keys.press("Control+Enter")

    session = tab.page.context.new_cdp_session(tab.page)
    session.send("Input.imeSetComposition", {"text": "cha", "selectionStart": 3, "selectionEnd": 3})
    # The Enter that picks a candidate belongs to the input method.
    enter = {"type": "rawKeyDown", "key": "Enter", "code": "Enter", "windowsVirtualKeyCode": 229}
    session.send("Input.dispatchKeyEvent", enter)
    expect(tab.target("Green tea")).to_have_text("cha")
    expect(tab.state("Green tea")).to_have_text("Missing")
    session.send("Input.insertText", {"text": "茶"})
    keys.press("Shift+Enter")
    keys.type("zielona")
    keys.press("Enter")
    expect(tab.state("Green tea")).to_have_text("Human")
    keys.type(" never mind")
    keys.press("Escape")
    tab.wait_until_saved()

    expect(tab.state("See you")).to_have_text("Confirmed")
    assert json.loads(tab.download()["pl.json"]) == {
        "files_one": "{{count}} plik",
        "files_few": "{{count}} pliki",
        "files_many": "{{count}} plików",
        "files_other": "{{count}} pliku",
        "bye": "Pa, {{name}}",
        "tea": "茶\nzielona",
    }
    expect(tab.notices).to_contain_text("pl.json: 1 held back by a failed check")
    tab.view("ar")
    expect(hello).to_have_css("direction", "rtl")
    expect(hello).to_have_attribute("lang", "ar")
    expect(hello).to_have_js_property("spellcheck", True)

    hello.click()
    keys.press("Alt+c")
    expect(hello).to_have_text("Hello, {{name}}!")
    keys.press("Control+z")
    keys.type("مرحبا ")
    keys.press("Alt+1")
    keys.type("!")
    keys.press("Alt+l")
    expect(hello).to_have_attribute("lang", "pl")
    expect(hello).to_be_focused()
    assert json.loads(tab.download()["ar.json"]) == {"hello": "مرحبا {{name}}!"}

    # A paragraph is joined to merge its sentences, and the memory's match is put in by key.
    tab.add({"notes.md": "It rains. We stay in.\n\nGreen tea!\n"})
    rain = tab.target("It rains")
    rain.last.click()
    keys.type("Zostajemy.")
    keys.press("Alt+j")
    expect(rain).to_have_text(["Zostajemy."])
    keys.type(" Bo pada, i to jak. Trudno.")
    keys.press("Enter")
    expect(tab.state("It rains")).to_have_text("Human")
    expect(tab.page.locator("#panel [data-key=match]").first).to_be_visible()
    keys.press("Alt+m")
    expect(tab.target("Green tea!")).to_contain_text("zielona")


def test_an_edit_survives_scrolling_and_a_run_that_can_be_stopped(tab, server):
    tab.add({"en.json": json.dumps({f"k{n}": f"Sentence number {n} here." for n in range(300)})})
    tab.add_languages("de")
    tab.use(server, "ollama")
    server.hold()
    tab.start()
    tab.target("number 1 ").click()
    tab.page.keyboard.type("Satz ")

    server.hold(after=2)
    expect(tab.state("number 2 ")).to_have_text("Machine")
    tab.page.locator("tl-grid").evaluate(SCROLL, 1)
    expect(tab.row("number 299 ")).to_be_visible()
    tab.page.keyboard.type("eins")
    tab.page.keyboard.press("Enter")

    expect(tab.target("number 1 ")).to_have_text("Satz eins")
    expect(tab.target("number 2 ")).to_be_focused()
    tab.button("Stop").click()
    expect(tab.notices).to_contain_text("Stopped.")
    tab.wait_until_saved()
    expect(tab.state("number 1 ")).to_have_text("Human")
    expect(tab.state("number 2 ")).to_have_text("Machine")


def test_fifty_thousand_rows_scroll_and_filter_in_a_bounded_page(tab):
    source = {f"k{n}": f"Text {n}." + " More words." * (n % 7 * 3) for n in range(50_000)}
    tab.add({"en.json": json.dumps(source)})
    tab.add_languages("de")
    grid = tab.page.locator("tl-grid")

    grid.evaluate(SCROLL, 0.5)
    expect(tab.rows.first).to_contain_text("Text 2")
    grid.evaluate(SCROLL, 1)
    expect(tab.row("Text 49999.")).to_be_attached()
    assert tab.rows.evaluate_all(GAPS) == []
    assert tab.rows.count() < 60

    tab.target("Text 49999.").click()
    tab.page.keyboard.type("Der  letzte Text.")
    tab.page.keyboard.press("Control+Enter")
    expect(tab.page.locator(".grid-progress")).to_have_text("Confirmed: 1 of 50,000 texts")
    tab.page.keyboard.press("Escape")
    tab.page.keyboard.press("Home")
    expect(tab.row("Text 0.")).to_be_focused()
    tab.page.keyboard.press("F8")
    expect(tab.target("Text 49999.")).to_be_focused()
    expect(tab.target("Text 49999.")).to_be_in_viewport()

    tab.field("State").select_option("missing")
    expect(tab.page.locator(".row-count")).to_have_text("49,999 texts")
    expect(tab.row("Text 0.")).to_be_in_viewport()
    assert tab.page.locator("tl-grid *").count() < 2000

    tab.field("Search").fill("text 4321")
    expect(tab.page.locator(".row-count")).to_have_text("11 texts")
    expect(tab.rows.first).to_contain_text("Text 4321.")
    expect(tab.rows.first).to_be_in_viewport()


def test_twenty_rows_fit_and_a_sentence_is_reached_and_commented_by_keyboard(tab):
    tab.page.set_viewport_size({"width": 1600, "height": 950})
    clauses = [f"The buyer pays for part {n}." for n in range(1, 200)]
    clauses[149] = "The seller ships the goods. The buyer checks them."
    tab.add({"contract.md": "\n\n".join(clauses)})
    tab.add_languages("de")
    expect(tab.rows.first.locator("tl-editor")).to_be_visible()
    expect(tab.rows.nth(19)).to_be_in_viewport(ratio=1)
    keys = tab.page.keyboard

    keys.press("Control+g")
    tab.field("Number").fill("150.2")
    keys.press("Enter")
    second = tab.target("The seller ships").nth(1)
    expect(second).to_be_focused()

    keys.press("Alt+n")
    expect(tab.dialog).to_contain_text("Comment on 150.2")
    keys.type("Within how many days?")
    keys.press("Control+Enter")
    mark = tab.row("The seller ships").get_by_role("img", name="1 open comment")
    expect(mark).to_be_visible()
    expect(second).to_be_focused()
    expect(tab.page.locator("#panel")).to_contain_text("Within how many days?")
    tab.assert_accessible()
    tab.button("Resolve").click()
    expect(mark).to_have_count(0)
