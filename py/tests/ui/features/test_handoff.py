from tests.support import until

APP = {"save": "Save the file", "quit": "Quit now"}


async def handed_off(tab):
    await tab.add({"en.json": APP, "de.json": {"quit": "Beenden"}})
    await tab.do("handoff.send", locale="de", file="")
    return tab.pushed["download"].replace(b"></target>", b">Speichern</target>")


def paths(tab):
    return [record.path for record in tab.app.workspace.files]


async def test_a_returned_file_is_taken_back_beside_ordinary_ones(tab):
    await tab.add({"renamed.xml": await handed_off(tab), "notes.md": "Some notes."})
    assert "1 taken in" in tab.text("frame.notices")
    assert paths(tab) == ["en.json", "de.json", "notes.md"]


async def test_a_damaged_return_is_not_added_as_a_source(tab):
    await tab.add({"back.xlf": (await handed_off(tab))[:-40]})
    assert "Nothing was taken in. back.xlf" in tab.text("frame.notices")
    assert paths(tab) == ["en.json", "de.json"]


async def test_the_colleague_gets_a_project_of_it(browser, tab):
    colleague = await browser.open()
    await colleague.add({"job.xlf": await handed_off(tab)})
    assert paths(colleague) == ["job.xlf"]
    assert "handed off by another project" in colleague.text("frame.notices")


async def test_a_long_alignment_shows_a_page_and_keeps_its_corrections(tab):
    source, german = (
        "\n\n".join(f"{word} {n} {n * 7}." for n in range(250)) for word in ("Step", "Schritt")
    )
    await tab.add({"a.md": source, "a.de.md": f"# {german}"})  # Its outline differs.
    assert "a.de.md is left untouched" in tab.text("aligning.waiting")
    file = tab.app.workspace.files[1].id
    await tab.do("aligning.start", file=file)
    await tab.do("aligning.move", by=10**9)
    await tab.do("aligning.correct", how="unpair")
    await tab.do("texts.set_filter", query="")
    await tab.do("aligning.start", file=file)
    assert "249 pairs" in tab.text("aligning.screen")
    assert tab.regions["aligning.screen"].count('role="option"') == 51


async def test_the_dashboard_counts_again_after_an_edit(tab):
    await tab.add({"en.json": APP, "de.json": {"quit": "Beenden"}})
    dashboard = tab.app.route._replace(screen="dashboard").hash
    await tab.do("frame.navigate", hash=dashboard)
    await until(lambda: 'aria-busy="false"' in tab.regions["dashboard.words"])
    assert "Total to do13110" in tab.text("dashboard.words")
    await tab.edit("save", "Speichern")
    await until(lambda: "Done by a person25" in tab.text("dashboard.words"))
    assert "Total to do0000" in tab.text("dashboard.words")
    assert "2 of 2 texts" in tab.text("dashboard.languages")


async def test_corrections_to_an_alignment_outlast_a_reload(browser, tab):
    await tab.add(
        {"a.md": "One 1.\n\nTwo 2.\n\nThree 3.", "a.de.md": "# Eins 1. Ja.\n\nZwei 2.\n\nDrei 3."}
    )
    file = tab.app.workspace.files[1].id
    await tab.do("aligning.start", file=file)
    proposed = tab.text("aligning.screen")
    for how in ("split", "unpair", "down"):
        await tab.do("aligning.correct", how=how)
    await tab.do("aligning.undo")
    corrected = tab.text("aligning.screen")
    assert corrected != proposed and "Ja. Zwei 2." in corrected
    await tab.finish()
    await tab.app.workspace.project.close()

    again = await browser.open(tab.app.route.hash)
    assert "Not confirmed" in again.text("aligning.screen")
    await again.do("aligning.start", file=file)
    assert again.text("aligning.screen") == corrected
    await again.do("aligning.start_again")
    assert again.text("aligning.screen") == proposed
    await again.do("aligning.undo")
    await again.add({"a.de.md": "# Nur 1."})
    await again.do("aligning.start", file=file)
    assert "Zwei" not in again.text("aligning.screen")
