import json
import re
from dataclasses import replace
from pathlib import Path

import lxml.html
import pytest

import tabloc.ui
from tabloc.errors import StorageFullError, TablocError
from tabloc.formats.registry import format_by_name
from tabloc.providers.registry import PROVIDERS
from tabloc.ui.core import registry
from tabloc.ui.core.handlers import HandlerKind, find
from tabloc.ui.core.words import typed_locales
from tabloc.ui.features.editor import grid, texts
from tests.support import rows

ENGLISH = {"open": "Open the door", "hotel": "Grand hotel", "taxi": "Yellow taxi"}
GERMAN = {"open": "Tür auf", "hotel": "Grand hotel", "taxi": "Yellow taxi"}
FILES = {"en.json": ENGLISH, "de.json": GERMAN}


def test_every_name_in_a_view_or_script_leads_to_a_handler():
    package = Path(tabloc.ui.__file__).parent
    scripts = (package.parents[2] / "static" / "js").rglob("*.js")
    name = re.compile(rf'"((?:{"|".join(registry.FEATURES)})\.\w+)"')
    sources = [path.read_text(encoding="utf-8") for path in (*package.rglob("*.py"), *scripts)]
    names = {found for source in sources for found in name.findall(source)}
    names |= {f"{screen.name}.screen" for screen in registry.SCREENS}
    assert len(names) > 40
    for found in names:
        if not format_by_name(found):  # "terms.csv" is a file
            find(found, *HandlerKind)


@pytest.mark.parametrize("name", ["home.erase", "home.screen", "home.h", "os.system", ""])
async def test_only_actions_can_be_called(tab, name):
    with pytest.raises(TablocError, match="nothing called"):
        await tab.do(name)


@pytest.mark.parametrize(
    ("typed", "locales"),
    [
        ("de", ["de"]),
        (" pt_br; German ,français,", ["pt-BR", "de", "fr"]),
        ("de fr ja", ["de", "fr", "ja"]),
        ("Chinese (Traditional, Taiwan), Brazilian Portuguese", ["zh-Hant-TW", "pt-BR"]),
    ],
)
def test_typed_languages(typed, locales):
    assert typed_locales(typed) == locales


async def test_an_unknown_project_leads_home(tab, browser):
    with pytest.raises(TablocError, match="not in this browser"):
        await tab.do("frame.navigate", hash="#/project/nope/texts")
    assert (tab.pushed["route"], browser.listed) == ("#/", {})


async def test_a_key_is_bound_to_its_base_url_and_remembered_only_if_asked(tab, browser):
    await tab.add(FILES)
    first, second = "https://one.example/v1", "https://two.example/v1"
    await tab.do("provider.save", provider="openai", base_url=first, key="sk-secret")
    await tab.do("provider.show")
    assert "sk-secret" not in tab.pushed["dialog"] + json.dumps(browser.preferences)

    await tab.do("provider.save", provider="openai", base_url=second, remember=True)
    assert (await tab.app.keys.get(first), await tab.app.keys.get(second)) == ("sk-secret", "")

    other = await browser.open()
    assert await other.app.keys.get(first) == ""
    await tab.do("provider.save", provider="openai", base_url=first, remember=True)
    assert await other.app.keys.get(first) == "sk-secret"
    await tab.do("provider.forget_key")
    assert await other.app.keys.get(first) == await tab.app.keys.get(first) == ""


async def test_saved_is_not_claimed_when_storage_is_full(tab, browser):
    await tab.add(FILES)
    disk = browser.disks[tab.app.route.project]
    disk.failure = StorageFullError("No room.")
    with pytest.raises(StorageFullError):
        await tab.edit("open", "Mach auf")

    await tab.do("download.everything")
    assert json.loads(tab.pushed["download"])["open"] == "Mach auf"
    assert 'state="failed"' in tab.regions["frame.header"]
    assert "No room." in tab.text("frame.notices")

    disk.failure = None
    await tab.do("frame.refresh")
    assert 'state="saved"' in tab.regions["frame.header"]


@pytest.mark.parametrize(
    ("action", "state"), [("accept_copied", "Confirmed"), ("translate_copied", "Pseudo")]
)
async def test_copied_texts_are_decided_in_bulk(tab, action, state):
    await tab.add(FILES)
    assert "2 German texts are the same" in tab.text("texts.copied")
    await tab.do("provider.choose", provider="pseudo")
    await tab.do(f"bulk.{action}")
    await tab.finish()
    assert await tab.states() == {"open": "Human", "hotel": state, "taxi": state}


async def test_a_conflict_shows_both_texts_and_either_can_win(tab):
    await tab.add(FILES)
    await tab.edit("open", "Hier geändert")
    await tab.add({"de.json": GERMAN | {"open": "Dort geändert"}})

    row = (await tab.rows())["open"]
    assert "Hier geändert" in row.find_class("alternative")[0].text_content()
    assert "Dort geändert" in row.find(".//tl-editor").get("forms")
    await tab.do("editing.use_alternative", **await tab.address("open"))
    await tab.do("download.everything")
    assert json.loads(tab.pushed["download"])["open"] == "Hier geändert"


async def test_excluded_and_ignored_texts_are_left_alone(tab):
    await tab.add({"en.json": ENGLISH})
    await tab.do("languages.add", locales="fr")
    await tab.do("editing.exclude", **await tab.address("taxi"))
    await tab.do("settings.save", source_locale="English", ignore="hot*\n")
    await tab.do("provider.choose", provider="pseudo")
    await tab.do("plan.translate")
    await tab.finish()
    assert await tab.states() == {"open": "Pseudo", "hotel": "Excluded", "taxi": "Excluded"}


async def test_a_wrong_guess_is_corrected(tab):
    await tab.add({"en.json": ENGLISH, "de.json": {"open": "Ouvrez"}})
    wrong = next(record for record in tab.app.workspace.files if record.path == "de.json")
    await tab.do("files.correct", file=wrong.id, role="translation", locale="French", format="json")
    await tab.do("languages.remove", locale="de")
    assert "Translation · French" in tab.text("files.sidebar")
    assert (await tab.states())["open"] == "Human"


async def test_a_filter_keeps_the_selected_row_but_not_a_removed_one(tab):
    await tab.add({"en.json": ENGLISH})
    await tab.do("languages.add", locales="fr")
    await tab.do("texts.set_filter", state="missing")
    await tab.edit("open", "Ouvrez")
    await tab.edit("taxi", "Taxi jaune")
    await tab.do("grid.select", **await tab.address("taxi"))
    assert list(await tab.rows()) == ["open", "hotel", "taxi"]

    await tab.add({"en.json": ENGLISH | {"new": "Something new"}})
    assert list(await tab.rows()) == ["hotel", "taxi", "new"]
    await tab.add({"en.json": {"new": "Something new"}})
    assert list(await tab.rows()) == ["new"]


async def test_a_list_too_tall_for_a_browser_comes_in_pages(tab, monkeypatch):
    for module in (grid, texts):
        monkeypatch.setattr(module, "PAGE_ROWS", 2)
    await tab.add(FILES)
    assert "3–3" in tab.text("texts.filters")
    await tab.do("texts.set_filter", page="1")
    assert list(await tab.rows()) == ["taxi"]


async def test_a_project_deleted_in_another_tab_closes(tab, browser):
    await tab.add(FILES)
    other = await browser.open()
    await other.do("home.delete", project=tab.app.route.project)
    await tab.do("frame.refresh")
    assert (tab.pushed["route"], browser.listed) == ("#/", {})


async def test_a_project_outlives_the_plugin_that_its_provider_came_from(tab, monkeypatch):
    await tab.add(FILES)
    with monkeypatch.context() as installed:
        installed.setitem(PROVIDERS, "house", replace(PROVIDERS["pseudo"], id="house"))
        await tab.do("provider.choose", provider="house")
    await tab.do("languages.add", locales="fr")
    assert tab.app.workspace.settings.locales == ("de", "fr")
    assert "selected>house (not available)" in tab.regions["toolbar.view"]
    for action in ("provider.show", "plan.translate"):
        tab.pushed["dialog"] = ""
        await tab.do(action)
        assert "plug-in that is switched off" in tab.pushed["dialog"]
    await tab.do("provider.choose", provider="pseudo")
    assert "house" not in tab.regions["toolbar.view"]


async def test_a_download_leads_to_the_texts_that_a_check_held_back(tab):
    await tab.add({"en.json": ENGLISH})
    await tab.do("languages.add", locales="fr, de")
    await tab.do("terms.save", rule="forbidden", target="Pforte", locale="de")
    await tab.do("languages.view", locale="de")
    await tab.edit("open", "Pforte auf")
    await tab.do("languages.view", locale="fr")
    await tab.do("download.everything")
    assert "1 held back by a failed check: open" in tab.text("frame.notices")
    notices = lxml.html.fromstring(tab.regions["frame.notices"])
    (link,) = notices.xpath("//button[. = 'Show errors']")
    await tab.do(link.get("data-action"), **json.loads(link.get("data-args")))
    assert list(await tab.rows()) == ["open"]


async def test_an_unsure_translation_is_read_in_the_chosen_encoding(tab):
    await tab.add({"en.json": ENGLISH, "pl.json": '{"open": "Wyślij"}'.encode("iso8859-2")})
    assert tab.app.workspace.settings.locales == ()
    await tab.do("adding.retry", path="pl.json", format="json", encoding="iso8859-2")
    assert (await rows(tab.app.workspace.project, "pl"))["open"].target.runs == ("Wyślij",)


async def test_a_dropped_translations_language_settles_its_encoding(tab):
    await tab.add({"en.json": ENGLISH, "pl.json": '{"open": "Wyślij"}'.encode("cp1250")})
    assert (await rows(tab.app.workspace.project, "pl"))["open"].target.runs == ("Wyślij",)
