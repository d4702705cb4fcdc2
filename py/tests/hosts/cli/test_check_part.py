"""A repository's named files get the findings of a whole check, from the least reading."""

import json

import pytest

from tabloc.hosts.native.folder import DiskFolder
from tests.hosts.cli.test_check import write

LOCALES = ("de", "fr", "es", "it")
CONFIG = f"""source_locale = "en"
locales = {json.dumps(LOCALES)}
[[files]]
source = "en/*.json"
target = "{{locale}}/*.json"
"""
NAMED = "de/a.json"


def everywhere(name, texts):
    return {f"{locale}/{name}.json": texts for locale in LOCALES}


CASES = {
    "alone": ({"en/a.json": {"k": "Hi {name}"}, NAMED: {"k": "Hallo {Name}"}}, ["placeholders"]),
    "address": (
        {
            "en/a.json": {"k": "You can go"},
            NAMED: {"k": "Du kannst gehen"},
            "en/b.json": {f"k{n}": f"Open your file {n}" for n in range(6)},
            "de/b.json": {f"k{n}": f"Öffnen Sie Ihre Datei {n}" for n in range(6)},
        },
        ["address"],
    ),
    "link": (
        {"en/a.json": {"k": "Hi {{name}} there"}, NAMED: {"k": "Hallo {{name}} $t(other)"}},
        [],
    ),
    "witnesses": (
        {"en/a.json": {"g": {"j": "Hi {name}", "k": "Welcome back"}}}
        | everywhere("a", {"g": {"j": "Hallo {name}", "k": "Willkommen {name}"}}),
        ["markup"],
    ),
}


@pytest.fixture
def read(monkeypatch):
    paths, original = set(), DiskFolder.read

    async def noted(self, path):
        paths.add(path)
        return await original(self, path)

    monkeypatch.setattr(DiskFolder, "read", noted)
    return paths


@pytest.mark.parametrize(
    ("case", "also_read"),
    [
        ("alone", set()),
        ("address", {"en/b.json", "de/b.json"}),
        ("link", {"en/b.json", "de/b.json"}),
        ("witnesses", {"fr/a.json", "es/a.json", "it/a.json"}),
    ],
)
def test_a_named_file_needs_only_what_decides_its_findings(tabloc, read, case, also_read):
    files, checks = CASES[case]
    others = {"en/b.json": {"other": "Close"}} | everywhere("b", {"other": "Zu"})
    write({"tabloc.toml": CONFIG} | others | files)
    found = json.loads(tabloc("check", NAMED, "--json").out)["findings"]
    assert {path for path in read if path[:2] in ("en", *LOCALES) and path[3:4] in "ab"} == {
        "en/a.json",
        NAMED,
        *also_read,
    }
    whole = json.loads(tabloc("check", "--json").out)["findings"]
    assert found == [finding for finding in whole if finding["file"] == NAMED]
    assert [finding["check"] for finding in found] == checks


@pytest.mark.parametrize(
    "named", ["app_zh-LZH.arb app_de.arb app_en.arb", "app_zh-LZH.arb app_de.arb"]
)
def test_a_made_up_region_is_no_source(tabloc, named):
    texts = {"en": "Hello {name}", "de": "Hallo {name}", "zh-LZH": "幸會 {nom}"}
    write({f"app_{c}.arb": {"@@locale": c.replace("-", "_"), "k": t} for c, t in texts.items()})
    report = json.loads(tabloc("check", *named.split(), "--json").out)
    assert [(f["file"], f["check"]) for f in report["findings"]] == [
        ("app_zh-LZH.arb", "placeholders")
    ]
    assert (report["texts"], report["unreadable"]) == (2, [])


@pytest.mark.parametrize("named", ["app_xx.arb app_de.arb", "app_xx.arb app_de.arb app_en.arb"])
def test_an_unknown_code_is_no_source(tabloc, named):
    texts = {"en": "Hello {name}", "de": "Hallo {name}", "xx": "Ahoy {nom}"}
    write({f"app_{c}.arb": {"@@locale": c, "k": text} for c, text in texts.items()})
    report = json.loads(tabloc("check", *named.split(), "--json").out)
    assert (report["texts"], report["findings"]) == (1, [])
    assert [error["file"] for error in report["unreadable"]] == ["app_xx.arb"]
