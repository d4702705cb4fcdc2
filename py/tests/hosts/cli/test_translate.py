import json
import os
import signal
import sqlite3
import subprocess
import sys
import threading
from pathlib import Path

import pytest

import tabloc as package
from testkit.providers import translated

PSEUDO = ("--provider", "pseudo")
SOURCE = {"open": "Open", "bye": "Goodbye for now, dear {name}"}


def save(path, content):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(content if isinstance(content, str) else json.dumps(content, indent=2))


def load(path):
    return json.loads(Path(path).read_text())


def tree():
    return {str(path): path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def test_it_merges_into_the_existing_file_and_then_has_nothing_to_do(tabloc, llm, server):
    save("en.json", SOURCE)
    save("de.json", '{\n\t"old": "Alt",\n\t"open": "Öffnen"\n}')
    Path("de.json").chmod(0o640)
    assert tabloc("translate", "en.json", "--to", "de,pt_br", *llm).status == 0
    bye = translated("Goodbye for now, dear <1/>", "de", "m").replace("<1/>", "{name}")
    assert (
        Path("de.json").read_text()
        == f'{{\n\t"old": "Alt",\n\t"open": "Öffnen",\n\t"bye": "{bye}"\n}}'
    )
    assert Path("de.json").stat().st_mode & 0o777 == 0o640
    assert load("pt-BR.json").keys() == SOURCE.keys()
    assert Path(".tabloc/.gitignore").read_text() == "*\n"

    server.reset()
    before, stamp = tree(), Path("de.json").stat().st_mtime_ns
    result = json.loads(tabloc("translate", "en.json", "--to", "de,pt-BR", *llm, "--json").out)
    assert (server.texts, tree(), Path("de.json").stat().st_mtime_ns) == ([], before, stamp)
    assert (result["kept"], [file["changed"] for file in result["files"]]) == (4, [False, False])
    assert not any(b"sk-secret" in data for data in before.values())


def test_a_translation_in_a_legacy_code_page_is_kept_and_the_guess_is_named(tabloc, llm):
    save("en.json", SOURCE)
    Path("fr.json").write_bytes('{"open": "Café déjà vu"}'.encode("cp1252"))
    ran = tabloc("translate", "en.json", "--to", "fr", *llm)
    assert "fr.json: This file does not name its encoding, and was read as cp1252." in ran.err
    assert json.loads(Path("fr.json").read_text("cp1252")).keys() == SOURCE.keys()


def test_a_hand_edit_on_disk_survives_even_if_it_is_made_during_the_run(tabloc, llm, server):
    save("en.json", SOURCE)
    server.hold()

    def edit_meanwhile():
        server.wait_for(held=1)
        save("de.json", {"open": "Mach auf"})
        server.release()

    threading.Thread(target=edit_meanwhile).start()
    tabloc("translate", "en.json", "--to", "de", *llm)
    tabloc("translate", "en.json", "--to", "de", *llm, "--tone", "formal")
    assert load("de.json")["open"] == "Mach auf"
    assert "bye" in load("de.json")


def test_a_deleted_output_comes_back_at_no_cost(tabloc, llm, server):
    save("page.md", "# Title here\n\nSome text.\n")
    tabloc("translate", "page.md", "--to", "de", *llm)
    written = Path("page.de.md").read_text()
    Path("page.de.md").unlink()
    server.reset()
    assert tabloc("translate", "page.md", "--to", "de", *llm).status == 0
    assert (Path("page.de.md").read_text(), server.texts) == (written, [])


def test_someone_elses_document_is_left_untouched_and_reported(tabloc, llm, server):
    save("page.md", "Some text.\n\nAnd more.\n")
    save("page.de.md", "Etwas anderes.\n")
    ran = tabloc("translate", "page.md", "--to", "de", *llm)
    assert (ran.status, server.texts) == (1, [])
    assert "page.de.md: it has too few texts to tell" in ran.out
    assert Path("page.de.md").read_text() == "Etwas anderes.\n"


def test_a_dry_run_needs_no_key_and_creates_nothing(tabloc):
    save("en.json", SOURCE)
    save("de.json", {"open": "Öffnen"})
    before = tree()
    command = ("translate", "en.json", "--to", "de", "--provider", "openai")
    plan = json.loads(tabloc(*command, "--dry-run", "--json").out)
    assert [(line["done"], line["missing"]) for line in plan["locales"]] == [(1, 1)]
    assert plan["cost"] > 0
    assert "Price: unknown" in tabloc(*command, "--model", "unheard-of", "--dry-run").out
    assert "dear <1/>" in tabloc(*command, "--show-requests").out
    assert tree() == before


def test_no_store_remembers_nothing(tabloc):
    save("en.json", SOURCE)
    tabloc("translate", "en.json", "--to", "de", *PSEUDO, "--no-store")
    assert sorted(tree()) == ["de.json", "en.json"]


@pytest.mark.parametrize(
    ("output", "written"),
    [
        ("out/{locale}.json", "out/de.json"),
        ("out/", "out/app.de.json"),
        ("out/{locale}/", "out/de/app.json"),
        ("x.json", "x.json"),
    ],
)
def test_output_paths(tabloc, output, written):
    save("app.json", SOURCE)
    tabloc("translate", "app.json", "--to", "de", *PSEUDO, "-o", output, "--no-store")
    assert sorted(tree()) == ["app.json", written]


def test_a_glob_that_takes_in_the_translations_translates_only_the_source(tabloc):
    save("en.json", SOURCE)
    save("de.json", {"open": "Öffnen"})
    save("fr.json", {"open": "Ouvrir"})
    assert tabloc("translate", "de.json", "en.json", "fr.json", "--to", "de", *PSEUDO).status == 0
    assert (load("de.json").keys(), load("fr.json")) == (SOURCE.keys(), {"open": "Ouvrir"})


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--to", "de,fr", *PSEUDO, "-o", "x.json"), "{locale}"),
        (("--to", "de", *PSEUDO, "-o", "en.json"), "overwritten"),
        (("--to", "deutschland", *PSEUDO), "deutschland"),
        (("--to", "de", "--provider", "nobody"), "nobody"),
        (("--to", "de", "--provider", "openai"), "OPENAI_API_KEY"),
        (("--to", "de", "--provider", "deepl", "--local-only"), "Nothing leaves"),
        (("--to", "de", *PSEUDO, "--format", "nope"), "nope"),
        (("--to", "de", *PSEUDO, "--store", "en.json"), "not a Tabloc project"),
        (("--to", "de", "--provider", "deepl", "--budget", "1"), "price"),
    ],
)
def test_bad_usage_exits_2_and_writes_nothing(tabloc, arguments, message):
    save("en.json", SOURCE)
    ran = tabloc("translate", "en.json", *arguments)
    assert ran.status == 2
    assert message in ran.err
    assert (load("en.json"), list(Path().glob("*.json"))) == (SOURCE, [Path("en.json")])


def test_a_malformed_file_is_named_and_the_others_go_on(tabloc):
    save("en.json", SOURCE)
    save("fr.json", '{\n"open" "x"}')
    save("bad.json", '{\n\n"a": }')
    ran = tabloc("translate", "bad.json", "absent.json", "en.json", "--to", "de,fr", *PSEUDO)
    assert ran.status == 2
    assert all(place in ran.err for place in ("bad.json, line 3", "fr.json, line 2", "absent.json"))
    assert Path("de.json").exists()
    assert Path("fr.json").read_text() == '{\n"open" "x"}'


def test_a_failed_text_exits_1_and_the_rest_is_written(tabloc, llm, server):
    save("en.json", SOURCE)
    server.translate = lambda *_: "Ohne"
    ran = tabloc("translate", "en.json", "--to", "de", *llm)
    assert (ran.status, load("de.json")) == (1, {"open": "Ohne"})
    assert "bye (de)" in ran.err


def test_a_bad_key_is_said_plainly_and_not_repeated(tabloc, llm, server):
    save("en.json", SOURCE)
    server.key = "another"
    ran = tabloc("translate", "en.json", "--to", "de", *llm)
    assert (ran.status, len(server.calls), Path("de.json").exists()) == (1, 1, False)
    assert "key" in ran.err
    assert "sk-secret" not in ran.err + ran.out


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT, signal.SIGTERM])
def test_after_a_kill_only_the_batches_in_flight_are_sent_again(tabloc, llm, server, how):
    save("en.json", {f"k{n}": f"Text {n}" for n in range(1500)})
    command = ("translate", "en.json", "--to", "de", *llm, "--concurrency", "2")
    server.hold(after=10)
    process = subprocess.Popen(
        [sys.executable, "-m", "tabloc", *command],
        env=os.environ | {"PYTHONPATH": str(Path(package.__file__).parents[1])},
        stderr=subprocess.PIPE,
    )
    server.wait_for(calls=12, held=2)
    process.send_signal(how)
    server.release()
    assert b"Traceback" not in process.communicate(timeout=30)[1]
    assert sqlite3.connect(".tabloc/store.db").execute("PRAGMA integrity_check").fetchone() == (
        "ok",
    )
    assert tabloc(*command).status == 0
    allowed = 2 * 2 * len(server.calls[0].texts) if how == signal.SIGKILL else 0
    assert len(server.texts) - 1500 <= allowed
    assert len(load("de.json")) == 1500


def test_extract_prints_a_line_for_each_block(tabloc):
    save("de.po", 'msgid ""\nmsgstr "Language: de\\n"\n\n#. A verb\nmsgid "Open"\nmsgstr "Auf"\n')
    (line,) = map(json.loads, tabloc("extract", "de.po").out.splitlines())
    assert line == {
        "id": "Open",
        "source": "Open",
        "target": "Auf",
        "note": "A verb",
        "prose": True,
    }
