"""What the command line says of texts, and how it settles them."""

import json
import shutil
from pathlib import Path

import pytest

from tabloc.hosts.native import folder
from tabloc.model.runs import spelled
from tests.support import rows
from tests.tracking.modes import STORE, InRepository, Loose
from tests.tracking.test_scenarios import (
    CATALOG,
    ERASED,
    JSON,
    KEPT,
    PAGE,
    PROSE,
    catalog,
    message,
    messages,
    texts,
)


def undone(mode):
    ran = mode.tabloc("status", "--frozen", "--json")
    status = json.loads(ran.out)
    assert ran.status == (not status["up_to_date"])
    return {text["key"]: text["state"] for text in status["undone"]}


@pytest.mark.parametrize("lock", ["older", "lost"])
@pytest.mark.parametrize(("layout", "source"), [(JSON, json.dumps({"a": KEPT})), (PAGE, KEPT)])
def test_the_database_knows_a_machines_text_when_the_lock_does_not(
    repository, lock, layout, source
):
    repository.start(*layout, {layout[0]: source.replace(KEPT, "Your data is somewhere")})
    older = repository.read("tabloc.lock")
    repository.write({layout[0]: source})
    repository.translate()
    Path("tabloc.lock").unlink()
    repository.write({"tabloc.lock": older} if lock == "older" else {})
    repository.edit(layout[0], KEPT, ERASED)
    assert list(undone(repository).values()) == ["stale"]
    assert repository.translate() == [ERASED]
    assert repository.machine(ERASED) in repository.read() and undone(repository) == {}


def test_a_lock_lost_with_its_database_is_never_reported_as_done(repository):
    repository.start(*JSON, {"en.json": {"a": KEPT}})
    Path("tabloc.lock").unlink()
    shutil.rmtree(STORE.parent)
    repository.edit("en.json", KEPT, ERASED)
    status = repository.tabloc("status", "--frozen")
    assert status.status == 1 and "cannot be known" in status.out and "up to date" not in status.out
    ran = repository.command()
    assert "cannot be known" in ran.err and "done" not in ran.out
    assert undone(repository) == {"a": "review"}
    repository.command("--redo", "review")
    assert (texts(repository), undone(repository)) == ({"a": repository.machine(ERASED)}, {})


def test_a_run_with_no_store_says_what_it_cannot_know(begin):
    loose = begin(Loose)
    loose.start(*JSON, {"en.json": {"a": KEPT}})
    loose.edit("en.json", KEPT, ERASED)
    ran = loose.command("--no-store")
    assert "cannot be known" in ran.err and "1 kept as found" in ran.out and "done" not in ran.out


def test_a_short_text_is_not_taken_from_the_same_key_of_another_file(repository):
    files = {"en/states.json": {"open": "Open"}, "de/states.json": {"open": "Offen"}}
    repository.start("en/*.json", "{locale}/*.json", files)
    repository.write({"en/buttons.json": {"open": "Open"}})
    assert repository.translate() == ["Open"]


class Killed(BaseException):
    pass


@pytest.mark.parametrize("kind", [InRepository, Loose])
@pytest.mark.parametrize(("layout", "source"), [(JSON, json.dumps({"a": KEPT})), (PAGE, KEPT)])
def test_files_and_ledger_agree_after_a_kill(begin, monkeypatch, kind, layout, source):
    mode, replace_file = begin(kind), folder.replace_file
    mode.start(*layout, {layout[0]: source.replace(KEPT, "Your data is somewhere")})
    mode.write({layout[0]: source})

    def dying(path, data):
        replace_file(path, data)
        if path.name == Path(mode.target).name:
            raise Killed

    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(folder, "replace_file", dying)
        mode.translate()
    if kind is InRepository:
        shutil.rmtree(STORE.parent)
    mode.edit(layout[0], KEPT, ERASED)
    assert mode.translate() == [ERASED] and mode.machine(ERASED) in mode.read()


@pytest.mark.parametrize("by_person", [True, False])
def test_a_changed_note_fails_frozen_until_it_is_settled(repository, by_person):
    german = catalog(message(KEPT, "Daten bleiben" * by_person), language="de")
    source = catalog(message(KEPT, before="#. On the device\n"))
    repository.start(*CATALOG, {"app.pot": source, "de.po": german})
    assert undone(repository) == {}
    repository.edit("app.pot", "On the device", "In the cloud")
    assert undone(repository) == {KEPT: "review" if by_person else "stale"}
    assert repository.translate() == [KEPT] * (not by_person)
    if by_person:
        assert undone(repository) == {KEPT: "review"}
        repository.command("--confirm", "*")
    assert undone(repository) == {}


def test_a_tighter_limit_fails_frozen_while_its_answer_is_held_back(repository):
    repository.start(*CATALOG, {"app.pot": catalog(message(KEPT))})
    repository.write({"app.pot": catalog(message(KEPT, before="#, max-length:5\n"))})
    repository.server.translate = lambda *_: "Deine Daten bleiben erhalten"
    repository.translate()
    assert "Deine" not in repository.read() and undone(repository) == {KEPT: "stale"}


def test_an_unfinished_plural_fails_frozen(repository):
    repository.write({"en.json": {"n_one": "{{count}} cat", "n_other": "{{count}} cats"}})
    repository.write({"de.json": {"n_one": "{{count}} Katze"}})
    assert repository.tabloc("init").status == 0
    assert undone(repository) == {"n": "missing"}


def test_a_page_that_is_held_back_fails_frozen(repository):
    repository.start(*PAGE, {PAGE[0]: PROSE})
    repository.write({repository.target: repository.read() + "\n<!-- Offen -->\n"})
    assert repository.tabloc("status", "--frozen").status == 1


def test_pseudo_text_is_not_done(repository):
    repository.write({"locales/en.json": {"a": KEPT}})
    repository.tabloc("init", "--to", "de", "--provider", "pseudo")
    assert repository.tabloc("translate").status == 0
    assert undone(repository) == {"a": "missing"}


def test_what_pruning_removes_is_counted_and_listed_with_peoples_texts_apart(cli):
    source = {"a": "Apple", "b": "Pear", "c": "Cherry"}
    cli.start(*JSON, {"en.json": source, "de.json": {"a": "Apfel", "old": "Alt"}})
    cli.write({"en.json": {"c": "Cherry"}})
    before, expected = cli.read(), {"a": True, "old": True, "b": False}
    if isinstance(cli, InRepository):
        listed = json.loads(cli.tabloc("status", "--json").out)["obsolete"]
        assert {text["key"]: text["by_person"] for text in listed} == expected
        assert "3 texts that the source no longer has, 2 of" in cli.tabloc("status").out
    listed = json.loads(cli.command("--dry-run", "--json", prune=True).out)["pruned"]
    assert {text["key"]: text["by_person"] for text in listed} == expected
    assert "de.json: a = Apfel" in cli.command("--dry-run", prune=True).out
    assert cli.read() == before
    assert "Pruned 3 texts" in cli.command(prune=True).out and list(texts(cli)) == ["c"]
    assert "Pruned" not in cli.command(prune=True).out


def test_a_text_that_awaits_review_is_not_counted_as_done(cli):
    cli.start(*JSON, {"en.json": {"a": "Apple", "b": "Pear"}, "de.json": {"a": "Apfel"}})
    cli.edit("en.json", "Apple", "Apples")
    assert "1 already done, 1 for a person to review." in cli.command().out


def test_held_back_is_not_said_of_a_text_that_stays_in_its_file(cli):
    cli.start(*JSON, {"en.json": {"hi": "Hi {name}", "a": "Apple"}, "de.json": {"hi": "Hallo"}})
    assert "1 existing text has errors" in cli.ran.out and "held back" not in cli.ran.out


SOURCES = {
    "copy": "Grand hotel",
    "draft": "Tall tree",
    "old": "Old tower",
    "bad": "Hi %s",
    "ok": "Fine",
}


@pytest.mark.parametrize(
    ("word", "redone"),
    [
        ("copies", ["copy"]),
        ("drafts", ["draft"]),
        ("review", ["old"]),
        ("broken", ["bad"]),
        ("copies,broken", ["bad", "copy"]),
        ("o*", ["ok", "old"]),
    ],
)
def test_redo_replaces_just_what_it_names(cli, word, redone):
    def entries(targets):
        fuzzy = "#, fuzzy\n" if targets is not SOURCES else ""
        return [message(key, text, fuzzy * (key == "draft")) for key, text in targets.items()]

    theirs = {"copy": "Grand hotel", "draft": "Baum", "old": "Turm", "bad": "Hallo", "ok": "Gut"}
    files = {
        "en.po": catalog(*entries(SOURCES), language="en").replace(
            'msgid "bad', '#, c-format\nmsgid "bad'
        ),
        "de.po": catalog(*entries(theirs), language="de"),
    }
    assert cli.start("en.po", "{locale}.po", files) == []
    cli.edit("en.po", "Old tower", "Older tower")
    assert cli.translate() == []
    before = cli.read()
    plan = json.loads(cli.command("--redo", word, "--dry-run", "--json").out)
    assert sorted(text["key"] for text in plan["redo"]) == redone
    assert (plan["to_send"], cli.read()) == (len(redone), before)

    assert cli.command("--redo", word).status == 0
    assert sorted(key for key, (text, _) in messages(cli).items() if text != theirs[key]) == redone
    assert {cli.states()[key] for key in redone} == {"machine"}

    async def history(project):
        row = (await rows(project))[redone[0]].id
        return [spelled(e.target.runs) for e in project.store.history(row, "de") if e.target]

    assert theirs[redone[0]] in cli.in_project(history)
    assert cli.translate() == []


def test_a_redo_that_fails_leaves_the_persons_text_theirs(cli):
    cli.start(*JSON, {"en.json": {"a": "Hi {name}"}, "de.json": {"a": "Hallo {name}"}})
    cli.server.translate = lambda *_: "Hallo"
    assert cli.command("--redo", "a").status == 1
    assert (cli.translate(), texts(cli), cli.states()) == (
        [],
        {"a": "Hallo {name}"},
        {"a": "human"},
    )


def test_redoing_a_machines_text_asks_the_provider_again(cli):
    cli.start(*JSON, {"en.json": {"a": "Apple", "b": "Pear"}})
    cli.server.reset()
    cli.server.translate = lambda *_: "Apfel"
    cli.command("--redo", "a")
    assert (cli.server.texts, texts(cli)["a"]) == (["Apple"], "Apfel")


def test_copies_can_be_confirmed(cli):
    cli.start(*JSON, {"en.json": {"a": "Taxi"}, "de.json": {"a": "Taxi"}})
    cli.command("--confirm", "copies")
    assert (cli.translate(), cli.states()) == ([], {"a": "confirmed"})


@pytest.mark.parametrize("code", ["en_pirate", "hye-classical"])
def test_a_private_code_is_named_with_the_cause(repository, code):
    files = {f"l/{name}.json": {"a": f"Dig {name}"} for name in ("en", "de", code)}
    repository.start("l/en.json", "l/{locale}.json", files)
    assert f"l/{code}.json is skipped: {code} is not taken" in repository.tabloc("init").err


def test_status_counts_the_confirmed_texts_among_peoples(repository):
    repository.start(
        *JSON, {"en.json": {"a": KEPT, "b": "Pear"}, "de.json": {"a": "Da", "b": "Birne"}}
    )
    assert "Confirmed" not in repository.tabloc("status").out
    repository.edit("en.json", KEPT, ERASED)
    repository.command("--confirm", "a")
    assert "Confirmed" in repository.tabloc("status").out
    (counts,) = json.loads(repository.tabloc("status", "--json").out)["locales"]
    assert (counts["person"], counts["confirmed"]) == (2, 1)
