"""A confidential project: its switch, and erasing as IndexedDB holds it."""

import json

from playwright.sync_api import expect

IS_STORED = """async (word) => {
  const answer = (request) =>
    new Promise((done) => { request.onsuccess = () => done(request.result) });
  for (const { name } of await indexedDB.databases()) {
    const database = await answer(indexedDB.open(name));
    if (!database.objectStoreNames.contains("chunks")) continue;
    const chunks = await answer(database.transaction("chunks").objectStore("chunks").getAll());
    database.close();
    return (await new Blob(chunks).text()).toLowerCase().includes(word);
  }
}"""


def test_a_removed_file_is_erased_from_the_browser(tab, server):
    page = tab.page
    page.get_by_label("Nothing leaves this device").check()
    secret = {f"k{n}": f"We buy zebra number {n} on Monday." for n in range(300)}
    tab.add({"app/en.json": '{"a": "Close the window"}', "deal/en.json": json.dumps(secret)})
    tab.add_languages("de")
    tab.use(server, "ollama")
    tab.translate()
    tab.row("Close the window").locator("tl-editor").click()
    assert page.evaluate("document.activeElement.isContentEditable")
    assert page.evaluate("document.activeElement.spellcheck") is False
    assert page.evaluate(IS_STORED, "zebra") is True

    page.get_by_role("button", name="Correct deal/en.json").click()
    tab.button("Remove…").click()
    tab.dialog.get_by_label("Erase for good").check()
    tab.submit("Remove")
    tab.wait_until_saved()

    assert page.evaluate(IS_STORED, "zebra") is False
    page.reload()
    expect(tab.row("Close the window")).to_contain_text("Machine")
