"""A translation's field: formatting, selections, and a person's own sentences."""

from playwright.sync_api import expect

PAGE = "If it **rains**, we stay [in](a.md). The tea is green.\n"
XLIFF = """<xliff version="1.2"><file source-language="en" original="a"><body><trans-unit id="1">
<source>Open <x id="1" equiv-text="{file}"/> <g id="2" ctype="italic">now</g></source>
</trans-unit></body></file></xliff>"""


def test_formatting_selections_and_cuts(tab):
    tab.add({"page.md": PAGE, "app.xlf": XLIFF})
    tab.add_languages("de")
    keys, field = tab.page.keyboard, tab.target("Open")
    field.click()
    keys.type("{file}")
    expect(field.locator(".chip")).to_have_text(["{file}"])
    for key in ("Delete", "Backspace", "Control+x", "x"):
        keys.press("Alt+c")
        keys.press("Home")
        keys.press("Alt+1")
        expect(field.locator(".as-italic")).to_have_text("now")
        expect(field.locator(".mark")).to_have_count(2)
        keys.press("Control+a")
        keys.press(key)
        expect(field).to_have_text("x" * (key == "x"))
        expect(field.locator(".chip")).to_have_count(0)
    keys.press("Control+a")
    keys.press("Control+v")
    expect(field.locator(".chip")).to_have_count(4)

    fields = tab.target("If it")
    expect(tab.row("If it").locator(".as-bold")).to_have_css("font-weight", "700")
    fields.first.click()
    keys.press("Alt+c")
    for _ in "we stay [in].":
        keys.press("ArrowLeft")
    keys.press("Alt+s")
    expect(tab.dialog.locator("label:has(:checked)")).to_have_text(["rains,", "rains,"])
    expect(tab.dialog.locator(":checked").first).to_be_focused()
    tab.assert_accessible()
    keys.press("Enter")
    expect(fields).to_have_text(["If it rains,", "we stay in.", ""])
    expect(fields.first).to_be_focused()
    keys.press("ArrowDown")
    tab.page.locator("#editor-tools").get_by_text("Join").click()
    expect(tab.row("If it").locator(".cell-source .sentence").last).to_have_text(
        "we stay in. The tea is green."
    )
    keys.press("Control+z")
    expect(fields).to_have_count(3)
    fields.first.click()
    keys.press("Alt+Shift+j")
    expect(fields).to_have_text(["If it rains, we stay in.", ""])
