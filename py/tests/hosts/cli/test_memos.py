"""A memo saves time, and never changes an answer."""

import json
import random
import shutil
from pathlib import Path

import pytest

from tabloc.hosts.cli import memos
from tabloc.project.exporting.merging import TargetMerge
from tabloc.tracking.deciding import Tracker

PARTS = ("a", "b", "c")
WORDS = {
    "en": "Open the {} folder now",
    "de": "Öffnen Sie jetzt den Ordner {}",
    "pl": "Otwórz teraz folder {}",
}
NAMES = ("red", "green", "blue", "black", "white", "brown", "pink", "grey", "gold", "teal", "lime")
CONFIG = """source_locale = "en"
locales = ["de", "pl"]
glossary = "terms.csv"
[provider]
name = "openai"
model = "m"
base_url = "{url}"
[[files]]
source = "en/*.json"
target = "{{locale}}/*.json"
"""
COMMANDS = [("status", "--frozen", "--json"), ("check", "--json"), ("translate", "--json")]


def edit(path, change):
    texts = json.loads(Path(path).read_bytes()) if Path(path).exists() else {}
    change(texts)
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text(json.dumps(texts, ensure_ascii=False, indent=2) + "\n")


def put(path, **texts):
    edit(path, lambda old: old.update(texts))


def swap(path, old, new):
    Path(path).write_text(Path(path).read_text().replace(old, new))


def files():
    found = (path for path in Path().rglob("*") if ".tabloc" not in path.parts)
    return {path: path.read_bytes() for path in found if path.is_file()}


@pytest.fixture
def team(tabloc, server, tmp_path, monkeypatch):
    """A repository in which each command has been run."""
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret-0123456789")
    monkeypatch.setenv("TABLOC_TRUSTED_URLS", server.base_url())
    (tmp_path / "with").mkdir()
    monkeypatch.chdir(tmp_path / "with")
    Path("tabloc.toml").write_text(CONFIG.format(url=server.base_url()))
    Path("terms.csv").write_text("en,de\ncheese,Käse\n")
    for locale, text in WORDS.items():
        for part in PARTS:
            put(f"{locale}/{part}.json", **{part + n: text.format(f"{part}{n}") for n in NAMES})
    put("de/c.json", cred="Öffne jetzt deinen Ordner cred")
    for command in reversed(COMMANDS):
        assert tabloc(*command).status == 0


@pytest.fixture
def compared(tabloc, team, tmp_path, monkeypatch):
    """Runs a command, and also in a copy that has no memos."""

    def run(*command):
        shutil.rmtree(tmp_path / "without", ignore_errors=True)
        ignored = shutil.ignore_patterns("*.memo")
        shutil.copytree(tmp_path / "with", tmp_path / "without", ignore=ignored)
        outcomes = []
        for name in ("without", "with"):
            monkeypatch.chdir(tmp_path / name)
            outcomes.append((tabloc(*command), files()))
        assert outcomes[1] == outcomes[0]
        return outcomes[1][0]

    return run


@pytest.fixture
def read(monkeypatch):
    """The translations that are read."""
    paths, identify = set(), Tracker.identify

    def noting(tracker, translation):
        paths.add(translation.path)
        return identify(tracker, translation)

    monkeypatch.setattr(Tracker, "identify", noting)
    return paths


def test_only_what_has_changed_is_read(tabloc, team, read):
    for command in COMMANDS * 2:
        assert tabloc(*command).status == 0
    assert read == set()
    put("de/b.json", bred="Öffnen Sie bitte den Ordner bred")
    for command in COMMANDS:
        tabloc(*command)
        assert read == {"de/b.json"}
        read.clear()


def test_a_language_with_gaps_and_leftovers_is_spared_as_a_whole(tabloc, compared, read):
    edit("pl/a.json", lambda texts: texts.pop("ared"))
    put("pl/b.json", stray="Nikt")
    for command in COMMANDS:  # The run comes last, and writes pl/a.json.
        compared(*command)
    for command in COMMANDS[:2]:
        compared(*command)
    put("de/b.json", bred="Öffnen Sie bitte den Ordner bred")
    for command in COMMANDS:
        read.clear()
        tabloc(*command)
        assert read == {"de/b.json"}
    assert json.loads(compared("status", "--json").out)["obsolete"][0]["key"] == "stray"


def test_a_text_is_judged_by_what_other_languages_have_now(tabloc, compared):
    """Three other translators who use an argument show that the app supplies it."""
    others = ("fr", "es", "it")
    swap("tabloc.toml", '"de", "pl"]', '"de", "pl", "fr", "es", "it"]')
    for part in "bc":
        Path(f"en/{part}.json").unlink()
    put("en/a.json", menu={"hi": "Hello {name}", "bye": "Goodbye", "ok": "Fine"})
    for locale in ("de", *others):
        put(f"{locale}/a.json", menu={"hi": "Ho {name}", "bye": "Ade {name}", "ok": "Gut"})

    def errors():
        findings = json.loads(compared("check", "--json").out)["findings"]
        found = {f["id"] for f in findings if (f["locale"], f["severity"]) == ("de", "error")}
        files = json.loads(compared("translate", "--json").out)["files"]
        assert [file["faulty"] for file in files if file["locales"] == ["de"]] == [len(found)]
        assert compared("check", "de/a.json").status == bool(found)
        return found

    tabloc("translate")
    assert errors() == set()
    swap("de/a.json", "Ho ", "Hallo ")
    assert errors() == set()
    swap("fr/a.json", "Ade {name}", "Ade")
    assert errors() == {"menu.bye"}
    for locale in (*others, "de"):
        swap(f"{locale}/a.json", "Gut", "Gut {name}")
        tabloc("check")
    assert errors() == {"menu.bye"}


def test_a_run_looks_only_at_the_source_texts_that_changed(tabloc, compared, monkeypatch):
    put("pl/a.json", stray="Nikt", agold="Otwórz {broken}")
    tabloc("translate")
    put("en/a.json", new="Paint the red door", ablue="Close the blue window")
    looked_at, output = [], TargetMerge._output

    def noting(merge, block, *others):
        looked_at.append((Path.cwd().name, merge.locale, block.id))
        return output(merge, block, *others)

    monkeypatch.setattr(TargetMerge, "_output", noting)
    result = json.loads(compared("translate", "--json").out)
    assert (result["translated"], result["for_review"], len(result["obsolete"])) == (2, 2, 1)
    assert {f"{locale} {key}" for side, locale, key in looked_at if side == "with"} == {
        *("de new", "de ablue"),
        *("pl new", "pl ablue", "pl agold"),
    }
    put("en/a.json", stray="Nobody")
    assert json.loads(compared("translate", "--json").out)["obsolete"] == []


def test_a_possible_overlay_is_read_with_its_base(tabloc, compared, read):
    swap("tabloc.toml", '"de", "pl"]', '"de", "de-AT", "pl"]')
    put("de-AT/a.json", ared="Öffnen Sie jetzt die Mappe ared")
    for command in reversed(COMMANDS):
        tabloc(*command)
    put("de/b.json", bred="Öffnen Sie bitte den Ordner bred")
    tabloc("translate")
    assert json.loads(compared("status", "--json").out)["locales"][1]["inherited"] == 32
    read.clear()
    put("de/b.json", bred="Öffnen Sie nun den Ordner bred")
    tabloc("translate")
    assert {path.partition("/")[0] for path in read} == {"de", "de-AT"}


def test_an_answer_is_repeated_without_opening_a_project(tabloc, team, monkeypatch):
    commands = [("translate",), ("status",), ("check",)]
    answers = [tabloc(*command) for command in commands]
    monkeypatch.delattr("tabloc.project.project.Project.open")
    assert [tabloc(*command) for command in commands] == answers


@pytest.mark.parametrize("cause", ["damage", "code", "plug-in"])
def test_a_memo_that_cannot_be_trusted_is_not_used(tabloc, team, read, monkeypatch, cause):
    if cause == "damage":
        for path in Path(".tabloc").glob("check-*.memo"):
            swap(path, "de/c.json", "de/x.json")
    elif cause == "code":
        monkeypatch.setattr(memos, "_program", lambda: "another")
    else:
        monkeypatch.setattr(memos, "installed_plugins", lambda: ["some"])
    assert json.loads(tabloc("check", "--json").out)["findings"][0]["file"] == "de/c.json"
    assert len(read) == 6


def test_looking_leaves_no_trace_in_a_fresh_clone(tabloc, team):
    shutil.rmtree(".tabloc")
    for command in ("status", "check", "translate --dry-run"):
        assert tabloc(*command.split()).status == 0
    assert not Path(".tabloc").exists()


def test_a_finding_follows_the_other_files(compared):
    def found():
        findings = json.loads(compared("check", "--json").out)["findings"]
        return {finding["id"] for finding in findings if finding["file"] == "de/c.json"}

    assert found() == {"cred"}
    assert "cred" in compared("check", "de/c.json").out
    for part in "ab":
        swap(f"de/{part}.json", "Öffnen Sie jetzt den", "Öffne jetzt deinen")
    assert "cred" not in found()


def test_a_run_that_stopped_leaves_its_work_to_the_next(tabloc, team, read):
    command = ("translate", "--json", "--budget", "1", "--price", "900000,900000")
    assert tabloc(*command).status == 0
    put("en/a.json", new="Paint the red door")
    for _ in range(2):
        read.clear()
        assert json.loads(tabloc(*command).out)["unsent"] == 2
        assert read == {"de/a.json", "pl/a.json"}


def test_a_link_follows_the_other_files(tabloc, compared):
    Path("package.json").write_text('{"dependencies": {"i18next": "23"}}')
    put("en/a.json", link="See $t(bred)")
    put("de/a.json", link="Siehe $t(bblue)")
    put("pl/a.json", link="Zobacz $t(bred)")
    tabloc("translate")
    tabloc("check")
    before = compared("check").out
    edit("en/b.json", lambda texts: texts.pop("bblue"))
    assert compared("check").out.count("de/a.json") > before.count("de/a.json")


def edits(chance):
    part, other = chance.sample(PARTS, 2)
    key, locale = part + chance.choice(NAMES), chance.choice(["de", "pl"])
    source, theirs, word = f"en/{part}.json", f"{locale}/{part}.json", chance.choice(NAMES)

    def move():
        if text := json.loads(Path(source).read_bytes()).get(key):
            edit(source, lambda texts: texts.pop(key))
            put(f"en/{other}.json", **{key: text})

    def lose_a_line():
        lines = Path("tabloc.lock").read_text().splitlines(keepends=True)
        Path("tabloc.lock").write_text("".join(n for n in lines if f"\t{key}\t" not in n))

    return [
        lambda: put(source, **{key: f"Close the {word} window"}),
        lambda: put(source, **{f"new{word}": f"Paint the {word} door"}),
        lambda: put(theirs, **{key: f"Hand {word} {{broken}}"}),
        lambda: put(theirs, stray="Niemand"),
        lambda: edit(theirs, lambda texts: texts.pop(key, None)),
        lambda: Path(theirs).unlink(missing_ok=True),
        lambda: Path("terms.csv").write_text(f"en,de\nwindow,Fenster{word}\n"),
        lambda: swap("tabloc.toml", 'model = "m', 'model = "mm'),
        lambda: swap("tabloc.toml", '"de", "pl"]', '"de", "pl", "fr"]'),
        lambda: Path(".tabloc/store.db").unlink(),
        lambda: edit(source, lambda texts: texts.pop(key, None)),
        lambda: edit(source, lambda texts: texts.update({f"{key}2": texts.pop(key, "Gone")})),
        move,
        lose_a_line,
    ]


@pytest.mark.parametrize("seed", [1, 2])
def test_generated_edits_get_the_same_answers_without_memos(tabloc, compared, seed):
    chance = random.Random(seed)
    for kind in chance.sample(range(seed % 2, 14, 2), 7):
        edits(chance)[kind]()
        for command in COMMANDS:
            compared(*command)
        if chance.random() < 0.3:
            tabloc("check", "--accept")
