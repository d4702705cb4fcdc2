"""A Trados package, from the drop to its return package."""

from playwright.sync_api import expect

from e2e.app.tab import Tab
from testkit.agency import trados_package, unzipped, zipped


def test_a_package_is_reviewed_and_returned(page):
    tab = Tab(page)
    tab.add({"Job.sdlppx": zipped(trados_package())})
    expect(tab.state("a locked context match")).to_have_text("Locked")
    expect(tab.row("a locked context match")).to_contain_text("gesperrter")
    expect(tab.target("a locked context match")).to_have_count(0)
    expect(tab.row("Close the tap").locator("del")).to_have_text("Kran")
    tab.target("Open the valve").click()
    expect(page.locator("#panel")).to_contain_text("The client insists")

    expect(tab.row("Never open")).to_contain_text("82% match")
    tab.target("Never open").click()
    page.keyboard.press("Enter")
    expect(tab.target("Close the tap")).to_be_focused()
    tab.edit("Drain the tank", "Leeren Sie den Tank.")
    returned = unzipped(tab.download()["Job.sdlrpx"])
    assert "Leeren Sie den Tank." in returned["de-DE/Manuals/Pumps/b.docx.sdlxliff"]
