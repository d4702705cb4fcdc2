"""What the tab asks and says before a repository or a dropped file could lose a text."""

import json
import time

import pytest

from tabloc.repository.archive import zip_of
from tabloc.repository.config import read_config
from tests.support import rows
from tests.ui.features.test_folder import FILES, RULE, TabWithoutHandles

GERMAN = "locales/de.json"
OTHER = FILES | {"locales/en.json": '{"play": "Play a song", "stop": "Stop the song"}'}


@pytest.fixture
async def tab(browser):
    tab = TabWithoutHandles(browser, None)
    await tab.do("frame.navigate", hash="")
    return tab


def reports(tab):
    return " ".join(tab.app.workspace.reports.values())


async def test_a_second_zip_needs_the_files_again(tab):
    await tab.upload(FILES)
    await tab.edit("open", "Öffnen")
    disk = FILES | await tab.changes()
    disk[GERMAN] = disk[GERMAN].replace("Öffnen", "Aufmachen")
    await tab.edit("save", "Sichern")
    await tab.do("folder_writing.show")
    assert "folder again" in tab.pushed["dialog"]
    await tab.upload(disk)
    assert "Changes to trips" in tab.pushed["dialog"]
    await tab.do("folder.again")
    await tab.upload(disk)
    assert tab.pushed["dialog"] == ""
    await tab.do("languages.add", locales="fr")
    assert "Öffnen" not in (await tab.changes()).get(GERMAN, "")


async def test_the_first_zip_keeps_what_was_edited_on_disk_after_the_upload(tab):
    await tab.upload(FILES | {GERMAN: '{"open": "Öffnen"}'})
    await tab.edit("save", "<b>Das</b> sichern")
    await tab.do("folder_writing.begin")
    assert "folder again" in tab.pushed["dialog"]
    await tab.upload(FILES | {GERMAN: '{"open": "Aufmachen"}'})
    written = (await tab.changes())[GERMAN]
    assert "Aufmachen" in written and "sichern" in written


async def test_a_dialog_that_was_left_open_gives_no_zip(tab, monkeypatch):
    await tab.upload(FILES)
    await tab.do("folder_writing.show")
    later = time.time() + 3600
    monkeypatch.setattr(time, "time", lambda: later)
    await tab.do("folder_writing.write")
    assert "folder again" in tab.pushed["dialog"] and "download" not in tab.pushed


async def test_an_old_upload_is_not_written_from(tab, monkeypatch):
    await tab.upload(FILES)
    later = time.time() + 3600
    monkeypatch.setattr(time, "time", lambda: later)
    await tab.do("folder_writing.show")
    assert "folder again" in tab.pushed["dialog"]


@pytest.mark.parametrize(
    ("on_disk", "merged"), [('"de", "it"', ("de", "it", "fr")), ('"it"', ("it", "fr"))]
)
async def test_languages_and_rules_of_both_sides_are_merged(tab, on_disk, merged):
    files = FILES | {"a/en.json": '{"a": "An apple"}', "b/en.json": '{"b": "A bean"}'}
    await tab.upload(files)
    await tab.do("folder.correct")
    rows = {"use0": True, "source0": "locales/en.json", "target0": "locales/{locale}.json"}
    rows |= {"use1": True, "source1": "a/en.json", "target1": "a/{locale}.json"}
    await tab.do("folder.settle", **rows, source="en", locales="de, fr")
    theirs = FILES["tabloc.toml"].replace('"de"', on_disk) + RULE.replace("locales/", "b/")
    await tab.upload(files | {"tabloc.toml": theirs})
    config = read_config((await tab.changes())["tabloc.toml"].encode())
    assert config.locales == merged
    assert [rule.source for rule in config.files] == ["locales/en.json", "b/en.json", "a/en.json"]


@pytest.mark.parametrize("is_listed_by_version_1", [False, True])
async def test_a_repository_is_offered_its_project(tab, browser, is_listed_by_version_1):
    await tab.upload(FILES)
    await tab.edit("open", "Öffnen")
    project = tab.app.route.project
    await tab.do("frame.navigate", hash="")
    if is_listed_by_version_1:
        del browser.listed[project].summary["repository_sources"]
    await tab.upload(FILES, "trips-main.zip")
    assert "has a project" in tab.pushed["dialog"] and project in tab.pushed["dialog"]
    await tab.do("folder.use_project", project=project)
    assert (await tab.states())["open"] == "Human" and len(browser.listed) == 1
    await tab.do("frame.navigate", hash="")
    await tab.upload(OTHER)
    assert len(browser.listed) == 2


async def test_another_repository_with_the_same_paths_is_asked_about(tab, browser):
    await tab.upload(FILES)
    await tab.upload(OTHER)
    assert "different repository" in tab.pushed["dialog"]
    assert list(await tab.states()) == ["save", "open"]
    await tab.do("folder.new_project")
    assert list(await tab.states()) == ["play", "stop"] and len(browser.listed) == 2


async def test_a_repository_takes_no_file_that_it_would_not_write(tab):
    await tab.upload(FILES)
    await tab.add({"extra.json": '{"x": "An extra text"}'})
    assert "Add it to the folder" in tab.pushed["dialog"]
    assert list(await tab.states()) == ["save", "open"]


async def test_pseudo_text_is_warned_of_until_it_is_there(tab):
    files = FILES | {"tabloc.toml": FILES["tabloc.toml"] + '[provider]\nname = "pseudo"\n'}
    await tab.upload(files)
    await tab.do("plan.translate")
    await tab.finish()
    await tab.do("folder_writing.show")
    assert "2 pseudo texts" in tab.pushed["dialog"]
    await tab.upload(files | await tab.changes())
    await tab.edit("open", "Öffnen")
    await tab.do("folder_writing.show")
    assert "pseudo text" not in tab.pushed["dialog"]


async def test_the_write_dialog_lists_what_pruning_removes(tab):
    await tab.upload(FILES | {GERMAN: '{"open": "Öffnen", "gone": "Längst fort"}'})
    assert "whose maker is not recorded" in reports(tab)
    await tab.do("folder_writing.show")
    assert "1 text that the source no longer has (1 by people)" in tab.pushed["dialog"]
    assert "Längst fort" in tab.pushed["dialog"]


async def test_a_lost_lock_is_reported(tab):
    attributes = {".gitattributes": "tabloc.lock merge=union\n"}
    await tab.upload(FILES | attributes | {GERMAN: '{"open": "Öffnen"}'})
    assert "cannot be known who made 1 text" in reports(tab)


async def test_a_download_offers_pruning(tab):
    await tab.add({"en.json": '{"a": "An apple"}', "de.json": '{"a": "Apfel", "b": "Bohne"}'})
    await tab.do("download.everything")
    assert "b" in json.loads(tab.pushed["download"]) and "Kept 1 text" in reports(tab)
    await tab.do("download.choose")
    assert "Bohne" in tab.pushed["dialog"]
    await tab.do("download.some", locale="de", prune=True)
    assert json.loads(tab.pushed["download"]) == {"a": "Apfel"} and not reports(tab)


async def test_a_file_that_is_out_of_step_is_reported(tab):
    english, german = ["An apple", "A bean", "A cherry"], ["Apfel", "Bohne", "Kirsche"]
    await tab.add({"en.json": json.dumps({"a": english}), "de.json": json.dumps({"a": german})})
    await tab.add({"en.json": json.dumps({"a": english[::-1]})})
    assert "de.json is out of step" in reports(tab)


@pytest.mark.parametrize("together", [False, True])
async def test_a_second_file_for_a_language_waits_for_an_answer(tab, together):
    first = {"en.json": '{"a": "An apple", "b": "A bean", "c": "A cherry"}'}
    first["de.json"] = '{"a": "Apfel", "b": "Bohne"}'
    second = {"new/de.json": '{"b": "Eine Bohne", "c": "Kirsche"}'}
    for files in [first | second] if together else [first, second]:
        await tab.add(files)
    assert "Replace a translation file?" in tab.pushed["dialog"]
    assert await tab.states() == {"a": "Human", "b": "Human", "c": "Missing"}
    await tab.do("adding.displace")
    assert await tab.states() == {"a": "Human", "b": "To review", "c": "Human"}
    assert "in place of de.json" in reports(tab)
    await tab.do("download.everything")
    assert json.loads(tab.pushed["download"])["a"] == "Apfel"


async def test_a_correction_asks_before_it_displaces(tab):
    await tab.add({"en.json": '{"a": "Apple"}', "de.json": '{"a": "Apfel"}', "fr.json": "{}"})
    ids = {record.path: record.id for record in tab.app.workspace.files}
    fields = {"role": "translation", "locale": "de", "source": ids["en.json"], "format": "json"}
    await tab.do("files.correct", file=ids["fr.json"], **fields)
    assert "Replace a translation file?" in tab.pushed["dialog"]
    await tab.do("files.correct", file=ids["fr.json"], displace=True, **fields)
    assert await tab.states() == {"a": "Human"}


async def test_an_unsure_encoding_of_a_dropped_file_can_be_chosen(tab):
    await tab.add({"en.json": '{"a": "Send it"}', "pl.json": '{"a": "Wyślij"}'.encode("iso8859-2")})
    assert "Choose its encoding" in tab.text("refusals.view")
    await tab.do("adding.ask_how", path="pl.json")
    assert "Wyślij" in tab.pushed["dialog"]
    await tab.do("adding.retry", path="pl.json", format="json", encoding="iso8859-2")
    assert (await rows(tab.app.workspace.project, "pl"))["a"].target.runs == ("Wyślij",)


async def test_an_unsure_encoding_in_a_repository_can_be_chosen(tab):
    files = {path: text.replace('"de"', '"pl"').encode() for path, text in FILES.items()}
    files["locales/pl.json"] = '{"open": "Wyślij"}'.encode("iso8859-2")
    await tab.do("folder.unzip", [zip_of(files)], name="trips.zip")
    assert "Choose its encoding" in reports(tab)
    await tab.do("folder_encoding.choose", path="locales/pl.json", encoding="iso8859-2")
    assert (await rows(tab.app.workspace.project, "pl"))["open"].target.runs == ("Wyślij",)
    assert 'encoding = "pl=iso8859-2"' in (await tab.changes())["tabloc.toml"]


async def test_a_repository_is_known_after_its_source_has_moved(tab):
    await tab.upload(FILES)
    moved = {
        p.replace("locales/", "i18n/"): t.replace("locales/", "i18n/") for p, t in FILES.items()
    }
    await tab.upload(moved, "clone.zip")
    assert tab.pushed["dialog"] == "" and "i18n/en.json" in tab.text("files.sidebar")
