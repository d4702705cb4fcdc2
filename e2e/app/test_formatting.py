"""A person's own emphasis and link addresses, Replace's ticks, and a quote's price."""

from playwright.sync_api import expect

from e2e.app.tab import Tab

SOURCE = "# Tea\n\nBoil the water\n\nSee [the shop](/en/shop) for water\n"
GERMAN = "# Tee\n\nKoche das Wasser\n\nWasser gibt es [im Laden](/en/shop)\n"


def test_formatting_replacing_and_pricing(page):
    tab, keys = Tab(page), page.keyboard
    tab.add({"tea.md": SOURCE, "tea.de.md": GERMAN, "more.md": "Pour it over the green leaves\n"})
    tab.target("Boil the water").click()
    keys.press("End")
    keys.press("Control+Shift+ArrowLeft")
    page.wait_for_function("getSelection().toString() === 'Wasser'")
    marks = tab.target("Boil the water").locator("[contenteditable=false]")
    for key, count in (("b", 2), ("i", 4), ("i", 2)):
        keys.press(f"Control+{key}")
        expect(marks).to_have_count(count)
    keys.press("Enter")
    expect(tab.target("the shop")).to_be_focused()
    keys.press("Control+k")
    tab.field("im Laden").fill("/de/laden")
    tab.submit()

    tab.target("Boil the water").click()
    keys.press("Control+h")
    tab.field("Find").fill("Wasser")
    tab.dialog.locator(".hits input").last.uncheck()
    tab.field("Replace with").fill("Regenwasser")
    expect(tab.dialog.locator(".hits")).to_contain_text("Regenwasser")
    expect(tab.dialog).to_contain_text("1 text will change")
    tab.submit("Replace")
    written = GERMAN.replace("das Wasser", "das **Regenwasser**").replace("/en/shop", "/de/laden")
    assert tab.download()["tea.de.md"] == written.encode()

    tab.screen("Dashboard")
    tab.button("Rates…").click()
    tab.field("Currency").fill("EUR")
    tab.dialog.get_by_label("German").fill("0,15")
    tab.submit()
    expect(page.get_by_role("table").last).to_contain_text("0.90 EUR")
    tab.assert_accessible()
    tab.screen("Terms")
