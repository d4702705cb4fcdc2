import json
from dataclasses import replace

import pytest

from tabloc.alignment.aligning import confirm_alignment, open_alignment
from tabloc.model.targets import Maker, Review
from tabloc.project.editing.edits import persons_edit
from tabloc.project.editing.undo import change_rows
from tabloc.project.runs.running import run
from tabloc.repository.folder import ChangedOnDiskError
from tabloc.repository.settling import confirm_named
from tabloc.repository.writing import prepare, write_update
from tabloc.tracking import keyless
from tabloc.tracking.keyless import HOMELESS
from testkit.providers import translated

EN, DE = "locales/en/a.json", "locales/de/a.json"
TEXTS = '{\n  "save": "Save it",\n  "open": "Open it"\n}\n'
PAGE, SEITE = "docs/en/a.md", "docs/de/a.md"
PROSE = """# Trips

Plan a trip with your friends, and share what it costs.

    trips new

Read [how to start](#start) before you invite anybody.

## Start

Press the green button to make your very first trip.
"""
PLAN = "Plan a trip with your friends, and share what it costs."
PRESS = "Press the green button to make your very first trip."


def de(text):
    return translated(text, "de", "m")


async def type_in(repo, key, text):
    row, _ = repo.stored(key)
    await change_rows(repo.project, "de", [row], lambda r: persons_edit(repo.project, r, (text,)))


def german(repo, path=DE):
    return json.loads(repo.read(path))


async def test_a_text_that_moves_to_another_file_keeps_its_translation(repo, next_week):
    await repo.start({EN: TEXTS, "locales/en/b.json": '{"x": "Other text"}'})
    repo.edit(DE, de("Save it"), "Sichern")
    repo.write(
        {EN: '{"open": "Open it"}', "locales/en/b.json": '{"x": "Other text", "y": "Save it"}'}
    )
    await next_week()
    assert await repo.update() == []
    assert german(repo, "locales/de/b.json")["y"] == "Sichern"
    assert repo.stored("y")[1].by_person
    assert repo.reading.changes.summary == "1 moved"


async def test_history_follows_a_renamed_key_a_moved_text_and_a_moved_file(repo):
    await repo.start({EN: TEXTS, "locales/en/b.json": '{"x": "Other text"}'})
    await type_in(repo, "save", "Sichern")
    row, _ = repo.stored("save")
    repo.edit(EN, '"save"', '"store"')
    await repo.look()
    repo.write(
        {EN: '{"open": "Open it"}', "locales/en/b.json": '{"x": "Other text", "y": "Save it"}'}
    )
    await repo.look()
    (repo.root / "locales/en/b.json").rename(repo.root / "locales/en/c.json")
    assert await repo.update() == []
    assert repo.stored("y")[0] == row
    makers = [entry.origin.maker for entry in repo.project.store.history(row, "de")]
    assert makers == [Maker.PERSON, Maker.MACHINE]
    assert german(repo, "locales/de/c.json") == {"x": de("Other text"), "y": "Sichern"}


async def test_a_key_renamed_in_every_file_is_still_a_machines(repo, next_week):
    await repo.start({EN: TEXTS})
    for path in (EN, DE):
        repo.edit(path, '"save"', '"store"')
    await next_week()
    assert await repo.update() == [] and repo.written == ["tabloc.lock"]
    repo.edit(EN, "Save it", "Store it")
    await next_week()
    assert await repo.update() == ["Store it"]


async def test_a_key_renamed_back_takes_the_fix_made_meanwhile(repo, next_week):
    await repo.start({EN: TEXTS})
    repo.edit(EN, '"save"', '"store"')
    await repo.update()
    repo.edit(DE, f'"store": "{de("Save it")}"', '"store": "Sichern"')
    repo.edit(EN, '"store"', '"save"')
    await next_week()
    assert await repo.update() == []
    assert german(repo)["save"] == "Sichern"


async def test_a_renamed_plural_keeps_the_forms_of_its_language(repo, next_week):
    await repo.start({EN: '{"n_one": "{{count}} cat", "n_other": "{{count}} cats"}'})
    repo.config = replace(repo.config, locales=("pl",))
    await repo.update()
    repo.write({EN: repo.read(EN).replace('"n_', '"cats_')})
    await next_week()
    assert await repo.update(prune=True) == []
    forms = ["cats_one", "cats_few", "cats_many", "cats_other"]
    assert list(german(repo, "locales/pl/a.json")) == forms


async def test_a_removed_key_that_comes_back_is_still_a_machines(repo, next_week):
    await repo.start({EN: TEXTS})
    repo.write({EN: '{"open": "Open it"}'})
    await next_week()
    assert await repo.update() == [] and repo.written == ["tabloc.lock"]
    assert repo.reading.changes.summary == "1 removed"
    repo.write({EN: TEXTS.replace("Save it", "Save all")})
    await next_week()
    assert await repo.update() == ["Save all"]


async def test_a_persons_text_for_an_older_source_awaits_review(repo, next_week):
    await repo.start({EN: TEXTS, DE: '{"save": "Sichern"}'})
    repo.edit(EN, "Save it", "Save all")
    for _ in range(2):
        await next_week()
        assert await repo.update() == [] and repo.written == []
        assert await repo.undone() == {"save": "review"}
    repo.edit(DE, "Sichern", "Alles sichern")
    assert await repo.undone() == {}


async def test_deleting_a_persons_text_asks_for_a_machines(repo, next_week):
    await repo.start({EN: TEXTS, DE: '{"save": "Sichern"}'})
    repo.write({DE: json.dumps({"open": de("Open it")})})
    await next_week()
    assert await repo.update() == ["Save it"]


async def test_the_lock_overrules_the_database(repo):
    await repo.start({EN: TEXTS})
    machines = {path: repo.read(path) for path in (DE, "tabloc.lock")}
    await type_in(repo, "save", "Sichern")
    await repo.update()
    repo.write(machines)  # As after switching to another branch.
    assert await repo.update() == [] and repo.written == []
    assert repo.stored("save")[1].origin.maker is Maker.MACHINE

    repo.write({"tabloc.lock": machines["tabloc.lock"].replace("machine:openai:m", "person")})
    repo.edit(EN, "Open it", "Open all")
    assert await repo.update() == []


async def test_of_duplicate_lines_the_one_that_matches_the_file_wins(repo, next_week):
    await repo.start({EN: TEXTS})
    before = {path: repo.read(path) for path in (DE, "tabloc.lock")}
    repo.edit(DE, de("Save it"), "Sichern")
    await repo.update()
    repo.write(before | {"tabloc.lock": repo.read("tabloc.lock") + before["tabloc.lock"]})
    await next_week()
    assert await repo.update() == []
    assert repo.read("tabloc.lock") == before["tabloc.lock"]


async def test_an_edit_that_is_not_written_yet_survives_reading(repo):
    await repo.start({EN: TEXTS})
    await type_in(repo, "save", "Hier")
    await type_in(repo, "open", "Auf")
    repo.edit(DE, de("Save it"), "Dort")
    await repo.update()
    target = repo.stored("save")[1]
    assert (target.runs, target.alternative, target.review) == (
        ("Dort",),
        ("Hier",),
        Review.CONFLICT,
    )
    assert german(repo) == {"save": "Dort", "open": "Auf"}
    repo.edit(DE, "Auf", "Öffnen")
    await repo.look()
    assert repo.stored("open")[1].review is None


@pytest.mark.parametrize("path", [DE, "tabloc.lock"])
async def test_nothing_is_written_over_a_file_that_changed_since_it_was_read(repo, path):
    await repo.start({EN: TEXTS})
    await type_in(repo, "save", "Sichern")
    update = await prepare(repo.project, await repo.look())
    repo.write({path: repo.read(path) + "\n"})
    on_disk = repo.read(DE), repo.read("tabloc.lock")
    with pytest.raises(ChangedOnDiskError, match=path):
        await write_update(repo.project, repo.folder, update)
    assert (repo.read(DE), repo.read("tabloc.lock")) == on_disk


async def test_a_broken_file_keeps_its_lines_and_stops_no_other(repo):
    await repo.start({EN: TEXTS, "locales/en/b.json": '{"x": "Other text"}'})
    lock = repo.read("tabloc.lock")
    for path in (EN, DE):
        whole = repo.read(path)
        repo.write({path: "<<<<<<< HEAD"})
        reading = await repo.look()
        assert [error.path for error in reading.errors] == [path]
        assert reading.pairs == {("locales/en/b.json", "de")}
        await write_update(repo.project, repo.folder, await prepare(repo.project, reading))
        assert repo.read("tabloc.lock") == lock
        repo.write({path: whole})


async def test_the_glossary_file_governs_only_the_texts_with_its_terms(repo, next_week):
    await repo.start({EN: TEXTS, "terms.csv": "en,de\nsave,sichern\n"})
    repo.config = replace(repo.config, glossary="terms.csv")
    await next_week()
    assert set(await repo.update()) == {"Save it"}
    await next_week()
    assert await repo.update() == []


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("A.xcstrings", '{"sourceLanguage": "en", "strings": {"k": {"localizations": {"en":'
         ' {"stringUnit": {"state": "translated", "value": "Save it"}}}}}, "version": "1.0"}'),
        ("l/de/LC_MESSAGES/a.po", 'msgid ""\nmsgstr "Language: de\\n"\n\n'
         'msgid "Save it"\nmsgstr ""\n'),
        ("en.lproj/A.strings", '"k" = "Save it";\n"u" = "https://example.com";\n'),
        ("config/locales/en.yml", "en:\n  k: Save it\n"),
        ("l10n/app_en.arb", '{"@@locale": "en", "k": "Save it"}'),
        ("messages.properties", "k=Save it\n"),
        ("locales/en/a.ftl", "k = Save it\n"),
        ("docs/en/a.html", "<!doctype html><html lang='en'><p>Save it</p></html>"),
        ("media/en/a.srt", "1\n00:00:01,000 --> 00:00:03,000\nSave it\n"),
        ("messages.xlf", '<xliff version="1.2"><file source-language="en" original="a">'
         '<body><trans-unit id="k"><source>Save it</source></trans-unit></body></file></xliff>'),
    ],
)  # fmt: skip
async def test_other_formats_from_week_to_week(repo, next_week, path, text):
    assert await repo.start({path: text}) == ["Save it"]
    await next_week()
    assert await repo.update() == [] and repo.written == []
    if path.endswith(".po"):
        repo.write({path: text})  # Extracting the messages again drops the old one.
    repo.edit(path, "Save it", "Save it all")
    await next_week()
    assert await repo.update() == ["Save it all"]
    assert await repo.undone() == {}


async def test_prose_that_is_reordered_reworded_and_extended_at_once(repo, next_week):
    await repo.start({PAGE: PROSE})
    repo.edit(SEITE, de(PLAN), "Plant zusammen.")
    repo.edit(SEITE, de(PRESS), "Drück auf Grün.")
    await repo.update()
    reworded = PRESS.replace("green", "large green")
    page = PROSE.replace(PLAN + "\n\n", "").replace(PRESS, f"Nothing to set up.\n\n{reworded}")
    repo.write({PAGE: f"{page}\n{PLAN}\n"})
    await next_week()
    assert await repo.update() == ["Nothing to set up."]
    ending = f"{de('Nothing to set up.')}\n\nDrück auf Grün.\n\nPlant zusammen.\n"
    assert repo.read(SEITE).endswith(ending)
    assert list((await repo.undone()).values()) == ["review"]
    await next_week()
    assert await repo.update() == [] and repo.written == []


async def test_a_link_follows_its_heading_in_a_fresh_clone_too(repo, next_week):
    await repo.start({PAGE: PROSE})
    repo.edit(SEITE, f"## {de('Start')}", "## Los geht es")
    await next_week()
    assert await repo.update() == []
    assert "(#los-geht-es)" in repo.read(SEITE)
    assert await repo.undone() == {}


async def test_prose_that_a_formatter_wrapped_is_left_alone(repo, next_week):
    await repo.start({PAGE: PROSE})
    repo.edit(SEITE, "YOUR FRIENDS", "YOUR\nFRIENDS")
    await next_week()
    assert await repo.update() == [] and repo.written == []
    repo.edit(PAGE, "trips new", "  trips new")
    assert await repo.update() == [] and repo.written == [SEITE]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("trips new", "trips neu"),
        ("\n## ", "\nAnmerkung der Übersetzerin.\n\n## "),
        (f"{de(PLAN)}\n\n    trips new", f"    trips new\n\n{de(PLAN)}\n\n<!-- Offen -->"),
    ],
)
async def test_prose_that_was_reshaped_by_hand_is_not_rewritten(repo, next_week, old, new):
    await repo.start({PAGE: PROSE})
    repo.edit(SEITE, old, new)
    repo.write({PAGE: PROSE + "\nOne more thing.\n"})
    for _ in range(2):
        await next_week()
        assert await repo.update() == [] and repo.written == []
        assert [one.problem for one in repo.reading.translations] == [keyless.RESHAPED]


async def test_a_persons_paragraph_is_dropped_only_on_request(repo, next_week):
    await repo.start({PAGE: PROSE})
    repo.edit(SEITE, de(PLAN), "Plant zusammen.")
    repo.edit(PAGE, PLAN + "\n\n", "")
    await next_week()
    assert await repo.update() == [] and repo.written == []
    assert [one.problem for one in repo.reading.translations] == [HOMELESS]
    await repo.update(prune=True)
    assert "Plant zusammen." not in repo.read(SEITE)


async def test_a_paragraph_that_moves_to_another_page_is_carried(repo, next_week):
    await repo.start({PAGE: PROSE, "docs/en/b.md": "# Costs\n"})
    repo.edit(SEITE, de(PLAN), "Plant zusammen.")
    await repo.update()
    repo.edit(PAGE, PLAN + "\n\n", "")
    repo.write({"docs/en/b.md": f"# Costs\n\n{PLAN}\n"})
    await next_week()
    assert await repo.update() == []
    assert "Plant zusammen." in repo.read("docs/de/b.md") and "Plant" not in repo.read(SEITE)


async def test_prose_that_somebody_else_wrote_is_never_paired_by_position(repo):
    assert await repo.start({PAGE: "# Trips\n\nPlan one.\n", SEITE: "## Reisen\n\nPlane.\n"}) == []
    assert repo.written == ["tabloc.lock"]
    assert [one.problem for one in repo.reading.translations] == [keyless.NOT_OURS]

    alignment = await open_alignment(repo.project, repo.project.files.at(SEITE).id)
    await confirm_alignment(repo.project, alignment, trust_doubtful=True)
    assert await repo.update() == [] and repo.written == [SEITE, "tabloc.lock"]
    repo.edit(PAGE, "Plan one.", "Go now.\n\nPlan one.")
    await repo.forget()
    assert await repo.update() == ["Go now."]
    assert repo.read(SEITE) == f"# Reisen\n\n{de('Go now.')}\n\nPlane.\n"


async def test_subtitles_that_a_translation_joins_are_not_paid_for_again(repo, server, next_week):
    cue = "{0}\n00:00:0{0},000 --> 00:00:0{0},900\n{1}\n\n".format
    film = "film/en/a.srt"
    server.translate = lambda text, *_: {"Wait.": "Warte,", "Listen.": "hör zu."}.get(text, "Gut.")
    await repo.start({film: cue(1, "Wait.") + cue(2, "Listen.") + cue(3, "Fine.")})
    assert await repo.undone() == {}
    repo.edit(film, "Fine.", "Very well.")
    await next_week()
    assert await repo.update() == ["Very well."]
    assert repo.read("film/de/a.srt") == cue(1, "Warte,") + cue(2, "hör zu.") + cue(3, "Gut.")
    assert "text=" in repo.read("tabloc.lock")

    repo.edit("film/de/a.srt", "hör zu.", "hör mal.")
    await next_week()
    assert await repo.update() == [] and repo.written == []


async def test_a_subtitle_that_a_translation_parts_keeps_both_parts(repo, server):
    cue = "{0}\n00:00:0{0},000 --> 00:00:0{0},900\n{1}\n\n".format
    long = "(Die Stimme aus dem Off): Warum bist du so grausam?"
    server.translate = lambda text, *_: {"Wait.": "Warte,", "Listen.": "hör zu."}.get(text, long)
    await repo.start({"film/en/a.srt": cue(1, "Why?") + cue(2, "Wait.") + cue(3, "Listen.")})
    await repo.forget()
    assert await repo.update() == [] and repo.written == []


async def test_no_run_pays_for_a_translation_that_cannot_be_read(repo, server, access):
    await repo.start({EN: TEXTS})
    repo.write({"locales/fr/a.json": '{"save": "Garder",,}'})
    repo.config = replace(repo.config, locales=("de", "fr"))
    await repo.look()
    server.reset()
    await run(repo.project, access)
    assert server.texts == []
    repo.edit("locales/fr/a.json", ",,", "")
    assert await repo.update() == ["Open it"]


async def test_confirming_the_draft_of_a_reworded_msgid_clears_its_flag(repo, next_week):
    entry = 'msgid ""\nmsgstr ""\n\nmsgid "Save the trip"\nmsgstr "{}"\n'.format
    await repo.start({"po/a.pot": entry(""), "po/de.po": entry("Reise sichern")})
    repo.edit("po/a.pot", "the trip", "this trip")
    await next_week()
    assert await repo.update(prune=True) == []
    assert repo.reading.changes.summary == "1 changed" and "fuzzy" in repo.read("po/de.po")
    await next_week()
    reading = await repo.look()
    await confirm_named(repo.project, reading, reading.pairs, ["Save*"])
    await repo.update()
    assert "fuzzy" not in repo.read("po/de.po") and await repo.undone() == {}
