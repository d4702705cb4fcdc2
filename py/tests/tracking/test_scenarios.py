"""One table of weekly scenarios, each run in a repository, on loose files and in the tab."""

import json
import shutil
import subprocess

import polib
import pytest

from tests.support import edit, rows

JSON = ("en.json", "{locale}.json")
PAGE = ("docs/en/a.md", "docs/{locale}/a.md")
CATALOG = ("app.pot", "{locale}.po")
KEPT, ERASED = "Your data is kept", "Your data is erased"
PLAN = "Plan a trip with your friends, and share what it costs."
PROSE = f"# Trips\n\n{PLAN}\n\n## Start\n\nPress the green button.\n"


def texts(mode):
    return json.loads(mode.read())


def catalog(*entries, language=""):
    header = f'msgid ""\nmsgstr "Language: {language}\\nContent-Type: text/plain; charset=UTF-8\\n"'
    return "\n\n".join([header, *entries]) + "\n"


def message(source, target="", before=""):
    return f'{before}msgid "{source}"\nmsgstr "{target}"'


def messages(mode):
    live = (entry for entry in polib.pofile(mode.read()) if not entry.obsolete)
    return {entry.msgid: (entry.msgstr, entry.fuzzy) for entry in live}


def test_a_quiet_week_sends_and_changes_nothing(mode):
    files = {"en.json": {"a": "Apple", "b": "Banana"}, "de.json": {"a": "Apfel"}}
    assert mode.start(*JSON, files) == ["Banana"]
    before = mode.read()
    assert (mode.translate(), mode.read()) == ([], before)
    assert mode.states() == {"a": "human", "b": "machine"}


def test_a_reworded_source_replaces_a_machines_text_and_flags_a_persons(mode):
    mode.start(*JSON, {"en.json": {"a": "Apple", "b": "Banana"}, "de.json": {"a": "Apfel"}})
    mode.write({"en.json": {"a": "Apples", "b": "Bananas"}})
    assert mode.translate() == ["Bananas"]
    assert mode.translate() == []
    assert texts(mode) == {"a": "Apfel", "b": mode.machine("Bananas")}
    assert mode.states() == {"a": "review", "b": "machine"}


def test_a_hand_edit_is_a_persons_from_then_on(mode):
    mode.start(*JSON, {"en.json": {"a": "Apple"}})
    mode.write({"de.json": {"a": "Apfel"}})
    assert mode.translate(model="other") == []
    assert (texts(mode), mode.states()) == ({"a": "Apfel"}, {"a": "human"})


def test_a_deleted_translation_is_filled_again(mode):
    mode.start(
        *JSON, {"en.json": {"a": "Apple", "b": "Pear"}, "de.json": {"a": "Ei", "b": "Birne"}}
    )
    mode.write({"de.json": {"b": "Birne"}})
    assert mode.translate() == ["Apple"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ({"open": "Open"}, {"unlock": "Open"}),
        ({"door": {"open": "Open", "x": "Other"}}, {"door": {"x": "Other", "unlock": "Open"}}),
        ({"door": {"open": "Open"}}, {"gate": {"open": "Open"}}),
    ],
)
def test_a_renamed_key_is_free(mode, old, new):
    def german(source):
        return json.loads(json.dumps(source).replace("Open", "Offen").replace("Other", "Anders"))

    mode.start(*JSON, {"en.json": old, "de.json": german(old)})
    mode.write({"en.json": new})
    assert mode.translate(prune=True) == []
    assert texts(mode) == german(new)


@pytest.mark.parametrize("weeks_apart", [True, False])
def test_a_new_key_does_not_inherit_an_unrelated_short_text(mode, weeks_apart):
    states = {"open": "Open", "shut": "Closed"}
    german = {"state": {"open": "Offen", "shut": "Zu"}}
    mode.start(*JSON, {"en.json": {"state": states}, "de.json": german})
    rest = {"state": {"shut": "Closed"}}
    if weeks_apart:
        mode.write({"en.json": rest})
        mode.translate()
    new = {"button": "Open"} if weeks_apart else {"button": {"open": "Open"}}
    mode.write({"en.json": rest | new})
    assert mode.translate() == ["Open"]
    assert "Offen" not in str(texts(mode)["button"]) and texts(mode)["state"] == german["state"]


def test_a_long_text_is_known_under_a_new_key_weeks_later(mode):
    mode.start(*JSON, {"en.json": {"a": PLAN, "x": "Other"}, "de.json": {"a": "Plant zusammen."}})
    mode.write({"en.json": {"x": "Other"}})
    mode.translate()
    mode.write({"en.json": {"x": "Other", "b": PLAN}})
    assert (mode.translate(), texts(mode)["b"]) == ([], "Plant zusammen.")


@pytest.mark.parametrize("keeps_the_first", [True, False])
def test_a_message_does_not_inherit_from_another_context(mode, keeps_the_first):
    state, button = (f'msgctxt "{context}"\n' for context in ("state", "button"))
    others = [message("Closed", before=state), *[message("Open", before=state)] * keeps_the_first]
    german = catalog(message("Open", "Offen", state), message("Closed", "Zu", state), language="de")
    source = catalog(message("Open", before=state), message("Closed", before=state))
    mode.start(*CATALOG, {"app.pot": source, "de.po": german})
    mode.write({"app.pot": catalog(message("Open", before=button), *others)})
    assert mode.translate() == ["Open"]
    (entry,) = (entry for entry in polib.pofile(mode.read()) if entry.msgctxt == "button")
    assert (entry.msgstr, entry.fuzzy) == (mode.machine("Open"), False)


def test_an_edit_that_no_file_holds_becomes_the_draft_of_a_reworded_msgid(remembering):
    mode = remembering
    mode.start(*CATALOG, {"app.pot": catalog(message("Save the trip"), message(KEPT))})
    mode.in_project(lambda project: edit(project, "Save the trip", "Reise sichern"))
    mode.edit("app.pot", "the trip", "this trip")
    assert mode.translate() == []
    assert messages(mode)["Save this trip"] == ("Reise sichern", True)


def test_an_edit_that_no_file_holds_survives_a_rewrite_of_its_paragraph(remembering):
    mode = remembering
    mode.start(*PAGE, {PAGE[0]: PROSE})
    key = list(mode.in_project(rows))[1]
    mode.in_project(lambda project: edit(project, key, "Plant zusammen."))
    mode.edit(PAGE[0], PLAN, "Everyone can now see where money goes.")
    assert mode.translate() == []
    row = mode.in_project(rows)[key]
    assert (row.state, row.target.runs) == ("review", ("Plant zusammen.",))


def test_a_machines_text_is_known_again_in_an_older_file(remembering):
    mode = remembering
    mode.start(*JSON, {"en.json": {"a": KEPT}})
    older = mode.read()
    mode.write({"en.json": {"a": ERASED}})
    mode.translate()
    mode.write({"de.json": older})
    assert mode.translate() == []
    assert (texts(mode), mode.states()) == ({"a": mode.machine(ERASED)}, {"a": "machine"})


def test_a_machines_paragraph_is_known_again_in_an_older_page(remembering):
    mode = remembering
    mode.start(*PAGE, {PAGE[0]: PROSE})
    older = mode.read()
    mode.edit(PAGE[0], "green", "large red")
    mode.translate()
    newer = mode.read()
    mode.write({mode.target: older})
    assert (mode.translate(), mode.read()) == ([], newer)
    assert set(mode.states().values()) == {"machine"}


@pytest.mark.skipif(not shutil.which("msgmerge"), reason="gettext is not installed")
@pytest.mark.parametrize("by_person", [True, False])
def test_a_guess_by_msgmerge_is_its_makers(mode, by_person):
    old, new = "Lock the garden shed", "Unlock the garden shed"
    german = catalog(message(old, "Schuppen zu" * by_person), language="de")
    mode.start(*CATALOG, {"app.pot": catalog(message(old)), "de.po": german})
    mode.write({"app.pot": catalog(message(new))})
    subprocess.run(["msgmerge", "-q", "--previous", "-U", "de.po", "app.pot"], check=True)
    assert messages(mode)[new][1], "msgmerge made no guess"
    assert mode.translate() == ([] if by_person else [new])
    assert messages(mode) == {
        new: ("Schuppen zu", True) if by_person else (mode.machine(new), False)
    }


def test_a_fuzzy_mark_on_a_machines_own_text_is_a_persons_doubt(mode):
    mode.start(*CATALOG, {"app.pot": catalog(message(KEPT))})
    mode.edit("de.po", f'msgid "{KEPT}"', f'#, fuzzy\nmsgid "{KEPT}"')
    assert (mode.translate(), mode.states()) == ([], {KEPT: "draft"})


def test_a_reworded_msgid_keeps_a_persons_text_as_a_draft(mode):
    german = catalog(message("Save the trip", "Reise sichern"), language="de")
    mode.start(*CATALOG, {"app.pot": catalog(message("Save the trip")), "de.po": german})
    mode.edit("app.pot", "the trip", "this trip")
    for _ in range(2):
        assert mode.translate() == []
        assert messages(mode)["Save this trip"] == ("Reise sichern", True)
        assert mode.states() == {"Save this trip": "draft"}


def test_an_unfinished_copy_of_the_source_is_missing(mode):
    german = catalog(message(KEPT, KEPT, "#, fuzzy\n"), language="de")
    assert mode.start(*CATALOG, {"app.pot": catalog(message(KEPT)), "de.po": german}) == [KEPT]
    assert messages(mode) == {KEPT: (mode.machine(KEPT), False)}


def test_a_plural_gets_the_forms_that_a_person_left_out(mode):
    source = {"items_one": "{{count}} item", "items_other": "{{count}} items"}
    files = {"en.json": source, "de.json": {"items_one": "{{count}} Ding"}}
    assert mode.start(*JSON, files) == ["<1/> items"]
    completed = texts(mode)
    assert completed["items_one"] == "{{count}} Ding" and "ITEMS" in completed["items_other"]
    assert (mode.translate(model="other"), texts(mode)) == ([], completed)
    assert mode.states() == {"items": "machine"}, "nobody has read the forms that were added"


def test_a_catalogues_plural_gets_the_forms_that_a_person_left_out(mode):
    plural = 'msgid "%d file"\nmsgid_plural "%d files"\nmsgstr[0] "{}"\nmsgstr[1] "{}"'
    rule = "nplurals=3; plural=n==1 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2;"
    polish = plural.format("%d plik", "%d pliki") + '\nmsgstr[2] ""'
    files = {
        "app.pot": catalog(plural.format("", "")),
        "pl.po": catalog(polish, language=f"pl\\nPlural-Forms: {rule}"),
    }
    assert mode.start(*CATALOG, files, "pl") == ["<1/> files"]
    one, few, many = polib.pofile(mode.read())[0].msgstr_plural.values()
    assert (one, few) == ("%d plik", "%d pliki") and "%d FILES" in many
    assert mode.translate() == []


def test_a_message_gets_the_branches_that_a_person_left_out(mode):
    source = {"n": "{n, plural, one {# file} other {# files}}"}
    files = {
        "en.json": source,
        "pl.json": {"n": "{n, plural, =0 {Nic} one {# plik} other {# pliku}}"},
    }
    assert mode.start(*JSON, files, "pl") == ["<1/> files"] * 2
    written = texts(mode)["n"]
    assert all(form in written for form in ("=0 {Nic}", "one {# plik}", "few {", "other {# pliku}"))


def test_a_hand_edited_paragraph_survives_a_complete_rewrite_of_its_source(mode):
    mode.start(*PAGE, {PAGE[0]: PROSE})
    mode.edit(mode.target, mode.machine(PLAN), "Plant zusammen.")
    mode.translate()
    rewritten = "Everyone can now see where money goes."
    mode.edit(PAGE[0], PLAN, rewritten)
    for _ in range(2):
        assert mode.translate() == []
        assert "Plant zusammen." in mode.read() and mode.states()[rewritten] == "review"


def test_a_persons_paragraph_leaves_only_when_pruned(mode):
    mode.start(*PAGE, {PAGE[0]: PROSE})
    mode.edit(mode.target, mode.machine(PLAN), "Plant zusammen.")
    mode.edit(PAGE[0], PLAN + "\n\n", "")
    for _ in range(2):
        assert mode.translate() == [] and "Plant zusammen." in mode.read()
    assert mode.translate(prune=True) == [] and "Plant zusammen." not in mode.read()


def test_a_removed_key_stays_until_pruned(mode):
    mode.start(*JSON, {"en.json": {"a": "Apple", "b": "Pear"}, "de.json": {"a": "Apfel"}})
    mode.write({"en.json": {"b": "Pear"}})
    assert (mode.translate(), list(texts(mode))) == ([], ["a", "b"])
    assert (mode.translate(prune=True), list(texts(mode))) == ([], ["b"])


def test_line_breaks_that_were_moved_in_a_subtitle_file_stay(mode):
    cues = (
        "1\n00:00:01,000 --> 00:00:03,000\nWe go now.\n\n2\n00:00:07,000 --> 00:00:09,000\nBye.\n"
    )
    mode.start("en.srt", "{locale}.srt", {"en.srt": cues})
    broken = mode.machine("We go now.").replace(" ", "\n", 1)
    mode.edit("de.srt", mode.machine("We go now."), broken)
    mode.edit("en.srt", "Bye.", "Good night.")
    assert mode.translate() == ["Good night."]
    assert broken in mode.read() and mode.machine("Good night.") in mode.read()
