"""Working with others: an XLIFF hand-off, an alignment, and the dashboard that quotes a job."""

from io import BytesIO
from pathlib import Path

import docx
from lxml import etree
from playwright.sync_api import expect

X = "{urn:oasis:names:tc:xliff:document:1.2}"
APP = '{"hello": "Hello, {name}", "save": "Save the file", "quit": "Quit now", "open": "Open it"}'
GUIDE = """# Brewing tea

Boil 500 ml of water.

Let it cool for 3 minutes. Then pour it over the leaves.

Drink it slowly.

See [the shop](https://shop.example/tea) for more.
"""
GERMAN = """# Tee aufbrühen

Koche 500 ml Wasser.

Lass es 3 Minuten abkühlen.

Gieße es dann über die Blätter.

Aus dem Englischen.

Mehr gibt es [im Laden](https://shop.example/tea).
"""


def downloaded(page, button):
    with page.expect_download() as pending:
        button.click()
    return Path(pending.value.path()).read_bytes()


def test_a_job_is_quoted_handed_off_and_taken_back(tab, page):
    tab.add({"en.json": APP, "de.json": '{"open": "Öffne  es"}'})
    tab.screen("Dashboard")
    card = page.locator("#progress-de")
    expect(card).to_contain_text("1 of 4 texts")
    expect(card).to_contain_text("0 errors, 1 warning")
    expect(page.get_by_role("row", name="Total to do").get_by_role("cell").nth(2)).to_have_text("6")
    assert b"Total to do,3,6," in downloaded(page, tab.button("CSV"))
    tab.assert_accessible()
    card.locator(".card-findings button").click()
    expect(tab.rows).to_have_count(1)
    tab.field("Finding").select_option("")

    tab.menu("Hand off for review…")
    expect(tab.dialog).to_be_visible()
    tab.assert_accessible()
    root = etree.fromstring(downloaded(page, tab.button("Export")))
    theirs = {"hello": "Hallo", "save": "Datei speichern", "quit": "Beenden"}
    for unit in root.iter(f"{X}trans-unit"):
        target = unit.find(f"{X}target")
        target.text = theirs.get(unit.get("resname"), target.text)

    tab.add({"en.json": APP.replace("Quit now", "Log out")})
    tab.add({"reviewed.xlf": etree.tostring(root, encoding="utf-16")})
    expect(tab.notices).to_contain_text(
        "1 taken in; 1 not applied because the source has changed; 1 refused as broken; 1 unchanged"
    )
    expect(tab.state("Save the file")).to_have_text("Human")
    expect(tab.rows).to_have_count(4)
    tab.button("Show what was left out").click()
    expect(tab.dialog.get_by_role("row", name="Hallo")).to_contain_text("{name} is missing")
    tab.assert_accessible()
    tab.submit("Close")
    written = tab.download()["de.json"].decode()
    assert "Datei speichern" in written
    assert "Beenden" not in written
    assert "Hallo" not in written

    tab.menu("Hand off for review…")
    tab.dialog.get_by_role("combobox", name="Kind of file").select_option("docx")
    review, saved = docx.Document(BytesIO(downloaded(page, tab.button("Export")))), BytesIO()
    _, source, target, comment = review.tables[0].rows[1].cells
    assert source.text == "Hello, {name}"
    target.text, comment.text = "Guten Tag, {name}", "More formal"
    review.save(saved)
    tab.add({"from-the-client.docx": saved.getvalue()})
    expect(tab.notices).to_contain_text("1 taken in; 3 unchanged; 1 new comment")
    expect(tab.state("Hello,")).to_have_text("Human")


def test_a_translation_is_aligned_by_keyboard(tab, page):
    tab.add({"guide.md": GUIDE, "guide.de.md": GERMAN})
    expect(tab.state("Boil 500")).to_have_text("Missing")
    tab.button("Align…").click()
    chosen = page.get_by_role("listbox", name="Pairs").get_by_role("option", selected=True)
    expect(chosen).to_contain_text("Tee aufbrühen")
    expect(page.get_by_role("listbox", name="Pairs")).to_be_focused()
    tab.assert_accessible()

    page.keyboard.press("n")
    expect(chosen).to_contain_text("abkühlen. Gieße")
    page.keyboard.press("Enter")
    expect(chosen).to_contain_text("Paired")
    page.keyboard.press("ArrowDown")
    expect(chosen).to_contain_text("Drink it slowly.Aus dem Englischen.")
    page.keyboard.press("j")
    expect(chosen).to_contain_text("Blätter. Aus dem")
    page.keyboard.press("z")
    expect(chosen).to_contain_text("Drink it slowly.")
    page.keyboard.press("u")
    expect(chosen).to_contain_text("Left over")

    tab.button("Confirm pairs…").click()
    expect(tab.dialog).to_contain_text("4 pairs")
    tab.assert_accessible()
    tab.submit("Confirm")
    expect(tab.state("Boil 500")).to_have_text("Human")
    expect(tab.state("Drink it")).to_have_text("Missing")
    expect(tab.button("Align…")).to_have_count(0)
    expected = GERMAN.replace("n.\n\nGieße", "n. Gieße").replace(
        "Aus dem Englischen", "Drink it slowly"
    )
    assert tab.download() == {"guide.de.md": expected.encode()}

    tab.menu("Align translations")
    expect(page.get_by_text("1 text left over")).to_be_visible()
    tab.assert_accessible()
    assert downloaded(page, tab.button("Original")) == GERMAN.encode()
