"""What the rows and the side panel say about a text."""

import asyncio
import json

import lxml.html
import pytest

from tabloc.errors import TablocError
from tabloc.project.editing.rows import count_states
from tabloc.ui.core.project_list import ProjectSummary, told_apart
from tabloc.ui.features.editor import best_matches

TEXTS = {"a": "Open the garden door now", "b": "Open the garden gate now", "c": "Tea"}


async def start(tab, files, locale="de"):
    await tab.add(files)
    await tab.do("languages.add", locales=locale)


async def select(tab, key):
    await tab.do("grid.select", row=(await tab.address(key))["row"])


async def shown(tab, kind):
    rows = await tab.rows()
    return {key: one.text_content() for key, row in rows.items() for one in row.find_class(kind)}


async def test_numbers_outlast_a_filter_and_go_to_clears_one_that_hides_the_text(tab):
    await start(tab, {"en.json": TEXTS})
    await tab.do("texts.set_filter", query="Tea")
    assert await shown(tab, "row-number") == {"c": "3"}

    await tab.do("grid.go_to", number="2.7")
    assert tab.pushed["reveal"] == {"index": 1, "field": 0}
    assert await shown(tab, "row-number") == {"a": "1", "b": "2", "c": "3"}
    for typed, cause in (("4", "No text has the number 4"), ("two", "Type a number")):
        with pytest.raises(TablocError, match=cause):
            await tab.do("grid.go_to", number=typed)


async def test_a_file_is_named_above_its_first_listed_row(tab):
    await start(tab, {"app/en.json": TEXTS, "site/en.json": {"d": "The gate", "e": "A gate"}})
    await tab.do("texts.set_filter", query="gate")
    assert await shown(tab, "file-name") == {"b": "app/en.json", "d": "site/en.json"}


async def test_an_untranslated_row_shows_its_best_match(tab, monkeypatch):
    monkeypatch.setattr(best_matches, "_REST_SECONDS", 0)
    await start(tab, {"en.json": TEXTS})
    await tab.edit("a", "Öffne jetzt die Gartentür")
    await tab.rows()
    await asyncio.wait([tab.app.workspace.state(best_matches.BestMatches)._task])

    marks = {key: row.xpath(".//@data-match") for key, row in (await tab.rows()).items()}
    await select(tab, "b")
    assert marks["a"] == marks["c"] == []
    assert marks["b"][0] in tab.text("matches.panel")


async def test_a_subtitle_shows_its_times_and_reading_speed(tab):
    await start(tab, {"film.srt": "1\n01:02:03,450 --> 01:02:05,450\nGood morning.\n"})
    (times,) = await tab.rows()
    assert times == "1:02:03.4–1:02:05.4"
    assert "Time" in tab.text("grid.view")
    await tab.edit(times, "Guten Morgen, Leute.")
    assert await shown(tab, "speed") == {times: "10 cps"}


async def test_progress_has_confirmed_apart_from_translated(tab):
    await start(tab, {"en.json": {"a": "Tea", "b": "Milk"}, "de.json": {"a": "Tee", "b": "Milch"}})
    assert "100% translated, 0% confirmed" in tab.text("languages.sidebar")
    await tab.do("editing.confirm", **await tab.address("a"))
    await tab.do("frame.navigate", hash=tab.app.route._replace(screen="dashboard").hash)
    assert any("100% translated 50% confirmed" in tab.text(name) for name in tab.regions)
    await tab.do("frame.navigate", hash="")
    assert "100% translated, 50% confirmed" in tab.text("home.screen")


async def test_history_shows_the_changed_form_and_every_version(tab):
    await start(tab, {"en.json": {"p": "{n, plural, one {One cart} other {Many carts}}"}})
    address = await tab.address("p") | {"project": tab.app.route.project}
    for count in range(32):
        await tab.do("editing.save", texts=[["Ein Korb"], [f"Viele x{count} Körbe"]], **address)
    await select(tab, "p")
    assert "Show all 32 versions" in tab.text("history.edits")
    await tab.do("history.show_all", row=address["row"])

    newest, *_, oldest = lxml.html.fromstring(tab.regions["history.edits"]).find_class("panel-item")
    assert newest.xpath(".//del/text() | .//ins/text()") == ["x30", "x31"]
    assert [label.text for label in newest.find_class("form-label")] == ["other"]
    assert "Ein Korb" in oldest.text_content() and "x0" in oldest.text_content()


async def test_a_comment_marks_its_row_and_is_found_by_the_filter(tab):
    await start(tab, {"en.json": TEXTS})
    await tab.do("comments.add", text="Which gate?", author="Ana", **await tab.address("b"))
    assert "Open comments (1)" in tab.text("texts.filters")
    await tab.do("texts.set_filter", finding="commented")
    assert list(await tab.rows()) == list(await shown(tab, "commented")) == ["b"]
    await select(tab, "b")
    await tab.do("comments.ask")
    assert "Comment on 2" in tab.pushed["dialog"] and 'value="Ana"' in tab.pushed["dialog"]


async def test_projects_of_one_name_are_told_apart_wherever_they_are_listed(browser):
    for locale in ("de", "ar", "ar", "fr"):
        tab = await browser.open()
        await start(tab, {"contract.md": "The buyer pays."}, locale)
    titles = [entry.title for entry in await browser.entries()]
    assert titles[0] == "contract.md (German)" and len(set(titles)) == 4

    await tab.do("frame.navigate", hash=tab.app.route._replace(screen="memory").hash)
    assert all(title in tab.text("memory.lenders") for title in titles[:3])
    await tab.do("frame.navigate", hash="")
    assert all(title in tab.text("home.screen") for title in titles)


async def test_the_column_of_keys_is_there_only_for_texts_that_have_them(tab):
    await start(tab, {"contract.md": "# Terms\n\nThe buyer pays."})
    assert "keyed" not in tab.regions["grid.view"]
    await tab.add({"en.json": TEXTS})
    assert "keyed" in tab.regions["grid.view"]


def test_only_what_differs_is_said():
    days = {"a": 86400 * 400, "b": 86400 * 800}
    entries = [
        ProjectSummary(id, "x", 0, {"locales": ["de"], "started": at}) for id, at in days.items()
    ]
    first, second, other = told_apart([*entries, ProjectSummary("c", "y", 0, {})])
    assert first.distinction.startswith("started") and "1971" in first.distinction
    assert "1972" in second.distinction and other.title == "y"


async def test_a_reloaded_page_gets_its_rows_first_and_then_all_the_rest(browser, tab):
    await tab.add({"en.json": '{"open": "Open it"}'})
    await tab.do("languages.add", locales="de")
    reloaded = type(tab)(browser, None)
    await reloaded.do("frame.navigate", hash=tab.app.route.hash, stored={})
    assert "languages.sidebar" not in reloaded.regions
    assert list(await reloaded.rows()) == ["open"]
    async with asyncio.timeout(20):
        while reloaded.regions.keys() != tab.app.painter._shown.keys():
            await asyncio.sleep(0.01)
    assert "German" in reloaded.text("languages.sidebar")


async def test_texts_are_counted_alike_during_a_job(tab):
    await tab.add({"en.json": json.dumps({f"k{n}": f"Text {n}" for n in range(1600)})})
    await tab.do("languages.add", locales="de")
    await tab.edit("k1", "Text eins")
    project = tab.app.workspace.project
    at_rest = await count_states(project, "de")
    with project.database.job():
        assert await count_states(project, "de") == at_rest
    assert sorted(at_rest.values()) == [1, 1599]
