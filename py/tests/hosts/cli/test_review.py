import json
from pathlib import Path

import pytest

ERROR = {
    "category": "meaning",
    "span": "löschen",
    "reason": "The \x1b[31mnegation is lost.",
    "severity": "critical",
    "fix": "Nicht löschen",
}
CONFIG = """locales = ["de", "fr"]
[[files]]
source = "en.json"
target = "{locale}.json"
[provider]
name = "openai"
model = "m"
base_url = "%s"
"""


@pytest.fixture(autouse=True)
def files(tabloc, server):
    server.review = lambda item: [ERROR] if "löschen" in item["translation"] else []
    Path("en.json").write_text('{"a": "Do not delete", "b": "Close it"}')
    Path("de.json").write_text('{"a": "Bitte löschen"}', "utf-8")
    Path("fr.json").write_text('{"a": "Ne pas supprimer"}')


def contents():
    return {path: path.read_bytes() for path in Path().iterdir() if path.is_file()}


def test_loose_files_are_priced_reviewed_once_and_not_changed(tabloc, server, llm):
    before = contents()
    plan = json.loads(
        tabloc("review", "de.json", *llm, "--price", "1,2", "--dry-run", "--json").out
    )
    assert (plan["to_send"], plan["cost"] > 0, server.calls) == (1, True, [])
    ran = tabloc("review", "en.json", "--to", "de", *llm)
    assert ran.status == 0
    assert "de.json: critical: “löschen”: The [31mnegation is lost. [meaning] (de: a)" in ran.out
    (found,) = json.loads(tabloc("review", "en.json", "de.json", *llm, "--json").out)["findings"]
    assert (found["key"], found["severity"], found["fix"]) == ("a", "critical", "Nicht löschen")
    assert (len(server.calls), contents()) == (1, before)


def test_a_bilingual_file_names_its_own_language(tabloc, llm):
    header = 'msgid ""\nmsgstr "Language: de\\nContent-Type: text/plain; charset=UTF-8\\n"\n\n'
    Path("app.po").write_text(header + 'msgid "Do not delete"\nmsgstr "Bitte löschen"\n', "utf-8")
    assert "app.po: critical" in tabloc("review", "app.po", *llm).out


def test_a_repository_is_reviewed_by_another_model(tabloc, server, monkeypatch):
    Path("tabloc.toml").write_text(CONFIG % server.base_url())
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret-0123456789")
    ran = tabloc("review")
    assert (ran.status, "not agreed" in ran.err, server.calls) == (2, True, [])
    monkeypatch.setenv("TABLOC_TRUSTED_URLS", server.base_url())
    assert tabloc("translate").status == 0
    before = contents()
    server.reset()
    tabloc("review", "--model", "other", "--texts", "machine", "--to", "fr")
    assert [(c.model, c.target, c.texts) for c in server.calls] == [("other", "fr", ["Close it"])]
    assert json.loads(tabloc("review", "de.json", "--json").out)["reviewed"] == 2
    assert contents() == before
    assert json.loads(tabloc("translate", "--dry-run", "--json").out)["to_send"] == 0
    assert tabloc("check").status == tabloc("status", "--frozen").status == 0


def test_what_cannot_be_reviewed_is_said(tabloc, server, llm):
    assert "no translation" in tabloc("review", "en.json", "--to", "pl", *llm).err
    assert "only translates" in tabloc("review", "de.json", "--provider", "pseudo").err
    server.review = lambda _: "none"
    assert tabloc("review", "de.json", *llm).status == 1
