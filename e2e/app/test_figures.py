"""A document's figures are not done until they have the target's spelling."""

from playwright.sync_api import expect

CELLS = ("1,250", "$1,499.50", "2.5%", "03/04/2026", "1.2", "2026")
PAGE = "| Amount |\n|---|\n" + "".join(f"| {cell} |\n" for cell in CELLS)


def test_figures_are_offered_chosen_and_undone(tab, server):
    tab.add({"prices.md": PAGE})
    tab.add_languages("de")
    tab.use(server)
    tab.translate()
    expect(tab.notices).to_contain_text("5 left to respell")
    expect(tab.state("1,250")).to_contain_text("To respell")
    tab.button("If the month is first: 04.03.2026").click()
    expect(tab.state("03/04/2026")).to_contain_text("Confirmed")

    tab.button("Respell all…").click()
    expect(tab.dialog).to_contain_text("4 texts")
    tab.submit("Respell")
    expect(tab.target("1,250")).to_have_text("1.250")
    (text,) = tab.download().values()
    assert "| 1.250 |" in text.decode() and "| 1.2 |" in text.decode()
    expect(tab.notices).to_contain_text("1 figure or date left in the source's spelling")

    tab.button("Actions").click()
    tab.button("Undo").click()
    expect(tab.state("1,250")).to_contain_text("To respell")
    tab.row("1,250").get_by_role("button", name="Keep as it is").click()
    expect(tab.target("1,250")).to_have_text("1,250")
    tab.assert_accessible()
