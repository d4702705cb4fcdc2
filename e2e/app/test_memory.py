import re
from pathlib import Path

from playwright.sync_api import expect

from e2e.app.tab import Tab

TMX = """<tmx version="1.4"><header srclang="en-US"/><body>
<tu><tuv xml:lang="en-US"><seg>Your changes to {file} have been saved.</seg></tuv>
<tuv xml:lang="de-DE"><seg>Deine Änderungen an {file} wurden gespeichert.</seg></tuv></tu>
<tu><tuv xml:lang="en-US"><seg>This folder cannot be shared.</seg></tuv>
<tuv xml:lang="de-DE"><seg>Dieser Ordner kann nicht geteilt werden.</seg></tuv></tu>
</body></tmx>"""
SOURCE = """{
  "saved": "Your changes to {name} have been saved.",
  "moved": "This folder cannot be moved.",
  "sync": "Sync the folder with Acme"
}"""


def upload(tab, label, name, text):
    file = {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
    tab.field(label).set_input_files(file)


def exported(tab, label):
    with tab.page.expect_download() as pending:
        tab.button(label).click()
    return Path(pending.value.path()).read_text(encoding="utf-8-sig")


def keep_terms(tab):
    tab.screen("Terms")
    upload(tab, "Import terms", "terms.csv", "fr;de\ndossier;Ordner\n")
    expect(tab.toasts).to_contain_text("no column is headed English")
    upload(tab, "Import terms", "terms.csv", "English;German;Note\nfolder;Ordner;On disk\n")
    expect(tab.toasts).to_contain_text("Imported 1 term.")
    tab.button("Add a term").click()
    tab.field("Term").fill("Acme")
    tab.assert_accessible()
    tab.dialog.get_by_role("combobox", name="Rule").select_option("Do not translate")
    expect(tab.field("Translation")).to_be_hidden()
    tab.submit()
    expect(tab.button("Edit Acme")).to_be_visible()
    tab.button("Edit folder").click()
    tab.field("Note").fill("Not a binder")
    tab.submit()
    expect(tab.page.get_by_role("row", name=re.compile("Not a binder"))).to_be_visible()
    tab.assert_accessible()
    assert exported(tab, "Export CSV").splitlines()[1:] == [
        '"Acme","","","do-not-translate",""',
        '"folder","Ordner","de","required","Not a binder"',
    ]
    assert "<term>Ordner</term>" in exported(tab, "Export TBX")


def import_memory(tab):
    tab.screen("Memory")
    upload(tab, "Import TMX", "client.tmx", TMX)
    expect(tab.toasts).to_contain_text("Imported 2 translations.")
    tab.field("Word or phrase").fill("ORDNER kann")
    expect(tab.page.locator("mark")).to_have_text("Ordner kann")
    tab.assert_accessible()


def translate_by_keyboard(tab):
    keyboard, panel = tab.page.keyboard, tab.page.locator(".panel")
    tab.screen("Texts")
    tab.target("cannot be moved").click()
    expect(panel.locator("del")).to_have_text("shared")
    expect(panel).to_contain_text("86% client.tmx")
    tab.assert_accessible()
    keyboard.press("Alt+m")
    expect(tab.target("cannot be moved")).to_have_text("Dieser Ordner kann nicht geteilt werden.")
    keyboard.press("Enter")
    expect(panel).to_contain_text("Do not translate")
    keyboard.press("Alt+t")
    keyboard.type(" mit Acme abgleichen")
    keyboard.press("Enter")
    tab.button("Search the memory").click()
    tab.field("Word or phrase").fill("abgleichen")
    expect(tab.dialog).to_contain_text("Ordner mit Acme abgleichen")
    tab.assert_accessible()
    tab.submit("Close")


def test_terms_and_memories_serve_a_translator(tab, server, chromium, site):
    tab.add({"en.json": SOURCE})
    tab.add_languages("de")
    keep_terms(tab)
    import_memory(tab)
    translate_by_keyboard(tab)
    tab.use(server)
    tab.translate("1 from memory")
    assert "an {name} wurden gespeichert" in tab.download()["de.json"].decode()

    other = Tab(chromium.open(site.url))
    other.add({"en.json": '{"again": "Sync the folder with Acme"}'})
    other.add_languages("de")
    other.target("Sync").click()
    expect(other.page.locator(".panel")).to_contain_text("No similar text.")
    other.screen("Memory")
    other.page.locator(".lenders").get_by_role("checkbox").check()
    other.wait_until_saved()
    other.screen("Texts")
    other.target("Sync").click()
    expect(other.page.locator(".panel")).to_contain_text("Ordner mit Acme abgleichen")

    tab.screen("Memory")
    assert exported(tab, "Export TMX").count("<tu ") == 2
    tab.button("Remove client.tmx").click()
    tab.assert_accessible()
    tab.submit("Remove")
    assert "shared" not in exported(tab, "Export TMX")
    assert server.texts == []


def test_a_document_reuses_its_sentences(tab, server):
    gloves, pay = "Always wear gloves when you do this.", "The buyer shall pay within %d days."
    unit = '<tu><tuv xml:lang="en"><seg>%s</seg></tuv><tuv xml:lang="de"><seg>%s</seg></tuv></tu>'

    def import_tmx(*texts):
        tmx = f'<tmx version="1.4"><header srclang="en"/><body>{unit % texts}</body></tmx>'
        file = {"name": "client.tmx", "mimeType": "text/xml", "buffer": tmx.encode()}
        tab.field("Import TMX").set_input_files(file)

    tab.add({"guide.md": f"{gloves} Open the lid.\n\nClean the filter. {gloves}\n\n{pay % 45}\n"})
    tab.add_languages("de")
    tab.screen("Memory")
    import_tmx("Nothing like it.", "Nichts dergleichen.")
    expect(tab.button("Remove client.tmx")).to_be_visible()
    import_tmx(pay % 30, "Der Käufer zahlt binnen 30 Tagen.")
    expect(tab.dialog).to_contain_text("removes 1 translation")
    tab.submit("Replace")

    tab.screen("Texts")
    first = tab.target("Open the lid.").first
    first.fill("Tragen Sie dabei immer Handschuhe.")
    first.press("Control+Enter")
    tab.button("Fill 1 repeat").click()
    expect(tab.row("Clean the filter.")).to_contain_text("Handschuhe")
    tab.use(server)
    tab.translate()
    expect(tab.row("Clean the filter.")).to_contain_text("CLEAN THE FILTER.")
    expect(tab.row("The buyer")).to_contain_text("adapted")
    assert sorted(server.texts) == ["Clean the filter.", "Open the lid."]
    (written,) = tab.download().values()
    assert (written.count(b"Handschuhe"), written.count(b"binnen 45 Tagen")) == (2, 1)
