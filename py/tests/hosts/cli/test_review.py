import json
from pathlib import Path

import pytest

from tabloc.checks.answers import signs
from tabloc.hosts.cli import memos
from tabloc.hosts.native.transport import HttpxTransport
from tabloc.translator.transport import TransportError, Unreached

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


@pytest.mark.parametrize("command", [("review",), ("evaluate", "--model", "m")])
def test_a_language_has_its_own_key_and_consent(tabloc, server, monkeypatch, command):
    own = f'[locale.de]\nbase_url = "{server.base_url()}"\n'
    Path("tabloc.toml").write_text(CONFIG % "http://127.0.0.1:9/v1" + own)
    monkeypatch.setenv("OPENAI_API_KEY", "sk-the-projects-0123456789")
    monkeypatch.setenv("TABLOC_KEY_DE", server_key := "sk-german-0123456789")
    server.key = server_key
    ran = tabloc(*command, "--to", "de")
    assert (ran.status, "TABLOC_KEY_DE to" in ran.err, server.calls) == (2, True, [])
    monkeypatch.setenv("TABLOC_TRUSTED_URLS", server.base_url())
    assert tabloc(*command, "--to", "de", "--local-only").status == 0
    assert server.calls


@pytest.mark.parametrize("command", ["translate", "review", "evaluate"])
def test_no_key_crosses_a_network_unencrypted_unless_agreed(tabloc, monkeypatch, command):
    url, sent = "http://models.test/v1", []

    async def send(self, request, timeout):
        sent.append(request.url)
        raise TransportError(Unreached.OFFLINE)

    monkeypatch.setattr(HttpxTransport, "send", send)
    Path("tabloc.toml").write_text(CONFIG % url)
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret-0123456789")
    monkeypatch.setenv("TABLOC_TRUSTED_URLS", url)
    arguments = (command, "--to", "de", "--base-url", url, "--model", "m")
    ran = tabloc(*arguments)
    assert (ran.status, "unencrypted" in ran.err, sent) == (2, True, [])
    monkeypatch.setenv("TABLOC_PLAIN_HTTP_URLS", url)
    tabloc(*arguments)
    assert sent
    sent.clear()
    assert "Nothing leaves" in tabloc(*arguments, "--local-only").err
    assert not sent


def test_status_and_check_fail_on_a_machines_junk_in_a_file(tabloc, server, monkeypatch):
    Path("tabloc.toml").write_text(CONFIG % server.base_url())
    junk = "I'm sorry, but I can't assist with that."
    server.answer_item = lambda _: junk
    with monkeypatch.context() as before_the_gate:
        before_the_gate.setattr(signs, "sign_of_junk", lambda *_: None)
        before_the_gate.setattr(memos, "_program", lambda: "an earlier release")
        assert tabloc("translate").status == 0
    assert junk in Path("de.json").read_text("utf-8")

    status, check = tabloc("status", "--frozen"), tabloc("check")
    assert (status.status, check.status) == (1, 1)
    assert "refused  de.json (de): b" in status.out
    assert "no-translation" in check.out
    server.answer_item = None
    assert tabloc("translate").status == 0
    assert tabloc("check").status == tabloc("status", "--frozen").status == 0
