"""List items follow their text, and a key is one key however it is spelled, in every mode."""

import json
import random
import re

import pytest
import yaml

from tests.support import edit
from tests.tracking.modes import InFreshClones

JSON = ("en.json", "{locale}.json")
ANDROID = ("res/values/strings.xml", "res/values-{locale}/strings.xml")
BUY, DIG, SOW, WATER = STEPS = ["Buy the seeds", "Dig the bed", "Sow the seeds", "Water them"]
KAUFEN, GRABEN, SAEEN, GIESSEN = GERMAN = ["Samen kaufen", "Umgraben", "Aussäen", "Gießen"]
RAKE, GENTLY = "Rake the soil", "Dig the bed gently"


def start(mode, source=STEPS, german=GERMAN):
    files = {"en.json": {"steps": source}} | ({"de.json": {"steps": german}} if german else {})
    return mode.start(*JSON, files)


def change(mode, source, **options):
    mode.write({"en.json": {"steps": source}})
    return mode.translate(**options)


def steps(mode):
    return yaml.safe_load(mode.read())["steps"]


def array(*items):
    lines = "".join(f"    <item>{item}</item>\n" for item in items)
    return f'<resources>\n  <string-array name="s">\n{lines}  </string-array>\n</resources>\n'


def items(mode):
    return re.findall("<item>(.*?)</item>", mode.read())


def test_a_persons_removed_item_waits_at_the_end_until_pruned(mode):
    start(mode)
    assert (change(mode, STEPS[1:]), steps(mode)) == ([], [*GERMAN[1:], KAUFEN])
    assert set(mode.states().values()) == {"human"}
    assert change(mode, [*STEPS[1:], RAKE]) == [RAKE]
    assert steps(mode) == [*GERMAN[1:], mode.machine(RAKE), KAUFEN]
    assert (mode.translate(prune=True), steps(mode)) == ([], [*GERMAN[1:], mode.machine(RAKE)])


def test_a_removed_item_that_returns_has_its_text(mode):
    start(mode)
    change(mode, STEPS[1:])
    assert (change(mode, STEPS), steps(mode)) == ([], GERMAN)


def test_a_machines_items_move_free_and_a_removed_one_goes(mode):
    start(mode, german=None)
    assert change(mode, [WATER, RAKE, DIG, SOW]) == [RAKE]
    assert steps(mode) == [mode.machine(text) for text in (WATER, RAKE, DIG, SOW)]
    assert set(mode.states().values()) == {"machine"}


def test_a_reworded_item_awaits_review_and_still_follows(mode):
    start(mode)
    assert (change(mode, [BUY, GENTLY, SOW]), steps(mode)) == ([], GERMAN)
    assert change(mode, [GENTLY, BUY, SOW], prune=True) == []
    assert steps(mode) == [GRABEN, KAUFEN, SAEEN]
    assert mode.states() == {"steps.0": "review", "steps.1": "human", "steps.2": "human"}


def test_the_same_change_may_have_been_made_by_hand(mode):
    start(mode)
    german = ["Tief umgraben", SAEEN, "Harken", GIESSEN]
    mode.write({"de.json": {"steps": german}})
    assert (change(mode, [DIG, SOW, RAKE, WATER]), steps(mode)) == ([], german)
    assert set(mode.states().values()) == {"human"}


def test_an_edit_in_the_old_order_moves_with_its_item(mode):
    start(mode, german=None)
    mode.edit("de.json", mode.machine(SOW), SAEEN)
    assert (change(mode, [SOW, BUY]), steps(mode)) == ([], [SAEEN, mode.machine(BUY)])


def test_a_person_may_mend_the_order_of_their_list(mode):
    start(mode, german=[GRABEN, KAUFEN, SAEEN, GIESSEN])
    mode.write({"de.json": {"steps": GERMAN}})
    assert (mode.translate(), steps(mode)) == ([], GERMAN)


def test_a_file_in_an_older_order_is_put_right(remembering):
    start(remembering, german=None)
    old = remembering.read()
    change(remembering, STEPS[::-1])
    remembering.write({"de.json": old})
    assert remembering.translate() == []
    assert steps(remembering) == [remembering.machine(text) for text in STEPS[::-1]]


def test_objects_and_inner_lists_follow_with_all_that_they_hold(mode):
    def plan(name, price, *features):
        return {"name": name, "price": price, "features": list(features)}

    source = {"steps": [plan("Small plot", 1, BUY), plan("Large plot", 2, DIG, SOW)]}
    german = {"steps": [plan("Klein", 10, KAUFEN), plan("Groß", 20, GRABEN, SAEEN)]}
    mode.start("en.yml", "{locale}.yml", {"en.yml": yaml.dump(source), "de.yml": yaml.dump(german)})
    source = {"steps": [plan("Large plot", 2, SOW, RAKE, DIG), plan("Small plot", 1, BUY)]}
    mode.write({"en.yml": yaml.dump(source)})
    assert mode.translate() == [RAKE]
    assert steps(mode) == [plan("Groß", 20, SAEEN, mode.machine(RAKE), GRABEN), german["steps"][0]]


@pytest.mark.parametrize("is_by_person", [True, False])
def test_an_item_moves_to_another_list_free(mode, is_by_person):
    long = "Water the young plants every evening in summer"
    files = {"en.json": {"a": [long, BUY], "b": [DIG]}}
    if is_by_person:
        files["de.json"] = {"a": [GIESSEN, KAUFEN], "b": [GRABEN]}
    mode.start(*JSON, files)
    before = json.loads(mode.read())
    mode.write({"en.json": {"a": [BUY], "b": [long, DIG]}})
    assert mode.translate(prune=True) == []
    assert json.loads(mode.read()) == {"a": before["a"][1:], "b": [before["a"][0], *before["b"]]}


def test_each_language_of_one_file_follows(repository):
    def all_of(**lists):
        return {"all.yml": yaml.dump({code: {"steps": each} for code, each in lists.items()})}

    config = 'locales = ["de", "fr"]\n[[files]]\nsource = "all.yml"\n'
    french = ["Acheter", "Bêcher", "Semer", "Arroser"]
    repository.write({"tabloc.toml": config} | all_of(en=STEPS, de=GERMAN, fr=french))
    assert repository.translate() == []
    repository.write(all_of(en=STEPS[::-1], de=GERMAN, fr=french))
    assert repository.translate() == []
    wanted = all_of(en=STEPS[::-1], de=GERMAN[::-1], fr=french[::-1])
    assert {"all.yml": repository.read("all.yml")} == wanted
    assert repository.tabloc("status", "--frozen").status == 0


def test_an_android_array_follows_and_its_texts_stay_done(mode):
    files = {ANDROID[0]: array("@string/a", "@string/b", *STEPS)}
    mode.start(
        *ANDROID, files | {"res/values-de/strings.xml": array("@string/a", "@string/b", *GERMAN)}
    )
    mode.write({ANDROID[0]: array("@string/b", DIG, SOW, RAKE, WATER)})
    assert mode.translate() == [RAKE]
    assert items(mode) == ["@string/b", GRABEN, SAEEN, mode.machine(RAKE), GIESSEN, KAUFEN]
    mode.edit(mode.target, GRABEN, "Graben")
    assert mode.translate() == []
    assert sorted(mode.states().values()) == ["human", "human", "human", "machine"]


def test_an_unknown_android_array_of_another_length_is_adopted_as_drafts(mode):
    files = {ANDROID[0]: array(BUY, DIG), "res/values-de/strings.xml": array(KAUFEN)}
    assert mode.start(*ANDROID, files) == [DIG]
    assert mode.translate() == []
    assert mode.states() == {"s[0]": "draft", "s[1]": "machine"}


def test_an_untranslated_item_holds_its_place_and_is_still_missing(cli):
    start(cli)
    cli.write({"en.json": {"steps": [BUY, RAKE, *STEPS[1:]]}})
    cli.command("--ignore", "steps.1")
    assert steps(cli) == [KAUFEN, RAKE, *GERMAN[1:]]
    assert cli.translate() == [RAKE]
    assert steps(cli) == [KAUFEN, cli.machine(RAKE), *GERMAN[1:]]


def test_frozen_fails_until_the_items_have_moved(repository):
    start(repository)
    repository.write({"en.json": {"steps": STEPS[::-1]}})
    for _ in range(2):
        status = repository.tabloc("status", "--frozen")
        assert (status.status, "de.json is out of step" in status.out) == (1, True)
    assert (repository.translate(), steps(repository)) == ([], GERMAN[::-1])
    assert repository.tabloc("status", "--frozen").status == 0


def test_a_language_that_is_not_written_follows_later(begin):
    mode = begin(InFreshClones)
    start(mode)
    mode.edit("tabloc.toml", '["de"]', '["de", "fr"]')
    mode.write({"en.json": {"steps": [RAKE, *STEPS[:0:-1]]}})
    mode.command("--to", "fr")
    assert steps(mode) == GERMAN
    assert mode.translate(prune=True) == [RAKE]
    assert steps(mode) == [mode.machine(RAKE), *GERMAN[:0:-1]]


def test_history_and_an_unwritten_edit_follow_their_item(remembering):
    start(remembering, german=None)
    remembering.in_project(lambda project: edit(project, "steps.2", SAEEN))
    assert change(remembering, [SOW, DIG]) == []
    assert steps(remembering) == [SAEEN, remembering.machine(DIG)]

    async def history(project):
        row = project.blocks.of_file(project.files.at("en.json").id)[0].row
        return {entry.target.runs for entry in project.store.history(row, "de")}

    assert remembering.in_project(history) == {(SAEEN,), (remembering.machine(SOW),)}


def test_items_stay_with_their_source_over_random_weeks(mode):
    rng, source = random.Random(7), list(STEPS)
    start(mode, german=GERMAN[:2])
    german = {BUY: KAUFEN, DIG: GRABEN}
    for week in range(6):
        added = [f"Task of week {week}"] * (week % 2)
        source = rng.sample(source, len(source) - 1 + week % 2) + added
        rng.shuffle(source)
        assert change(mode, source) == added
        assert steps(mode)[: len(source)] == [german.get(s) or mode.machine(s) for s in source]
        assert set(steps(mode)[len(source) :]) == {t for s, t in german.items() if s not in source}


@pytest.mark.parametrize("is_source_flat", [True, False])
def test_a_flat_and_a_nested_key_are_one(mode, is_source_flat):
    def spelled(is_flat, **texts):
        return {f"nav.{key}": text for key, text in texts.items()} if is_flat else {"nav": texts}

    source = spelled(is_source_flat, home="Home page", back="Go back")
    files = {"en.json": source, "de.json": spelled(not is_source_flat, home="Startseite")}
    assert mode.start(*JSON, files) == ["Go back"]
    assert mode.translate(prune=True) == []
    wanted = spelled(not is_source_flat, home="Startseite", back=mode.machine("Go back"))
    assert json.loads(mode.read()) == wanted


def test_a_machines_second_spelling_gives_way_to_a_persons(mode):
    mode.start(*JSON, {"en.json": {"nav": {"home": "Home page"}}})
    mode.write({"de.json": {"nav.home": "Startseite", **json.loads(mode.read())}})
    assert mode.translate(prune=True) == []
    assert json.loads(mode.read()) == {"nav.home": "Startseite"}
    assert mode.states() == {"nav.home": "human"}
