"""A voice and a provider for each language, against real local servers."""

import json
from pathlib import Path

import pytest

from testkit.providers import ProviderServer

ENGLISH = {f"k{n}": f"Your jar number {n} is ready" for n in range(8)}
FILES = '[[files]]\nsource = "en.json"\ntarget = "{locale}.json"\n'


@pytest.fixture
def second():
    with ProviderServer() as server:
        yield server


@pytest.fixture
def config(tabloc, server, second, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-first")
    monkeypatch.setenv("DEEPL_AUTH_KEY", "second")
    urls = (server.base_url(), second.base_url("deepl"), second.base_url())
    monkeypatch.setenv("TABLOC_TRUSTED_URLS", " ".join(urls))
    Path("en.json").write_text(json.dumps(ENGLISH))

    def write(tables="", top=""):
        usual = f'[provider]\nname = "openai"\nmodel = "m"\nbase_url = "{urls[0]}"\n'
        Path("tabloc.toml").write_text(f'locales = ["fr", "de"]\n{top}\n{usual}{FILES}{tables}')

    return write


@pytest.fixture
def deepl(second):
    return f'[locale.de]\nprovider = "deepl"\nbase_url = "{second.base_url("deepl")}"\n'


def plan(tabloc, *flags):
    lines = json.loads(tabloc("translate", "--dry-run", "--json", *flags).out)["locales"]
    return {line["locale"]: line for line in lines}


def sent(server):
    return {(call.target.lower(), call.headers.get("authorization")) for call in server.calls}


def test_each_language_and_key_goes_only_to_its_provider(tabloc, config, server, second, deepl):
    config(deepl + "price = 20\n")
    lines = plan(tabloc)
    assert (lines["de"]["provider"], lines["de"]["host"]) == ("deepl", f"127.0.0.1:{second.port}")
    assert lines["de"]["cost"] > 0
    assert lines["fr"]["cost"] is None
    assert "16 translated" in tabloc("translate").out
    assert sent(server) == {("fr", "Bearer sk-first")}
    assert sent(second) == {("de", "DeepL-Auth-Key second")}


def test_a_failure_falls_back_to_nobody_and_stops_no_other(tabloc, config, server, second, deepl):
    config(deepl)
    server.key = "another"
    assert tabloc("translate").status == 1
    assert sent(second) == {("de", "DeepL-Auth-Key second")}
    assert len(json.loads(Path("de.json").read_text())) == 8


def test_there_is_one_budget(tabloc, config, server, second, deepl):
    french = f'[locale.fr]\nprovider = "deepl"\nbase_url = "{server.base_url("deepl")}"\n'
    config(f"{deepl}price = 1000\n{french}price = 1000\n")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TABLOC_KEY_FR", "third")
        patch.setenv(
            "TABLOC_TRUSTED_URLS", f"{server.base_url('deepl')} {second.base_url('deepl')}"
        )
        result = json.loads(tabloc("translate", "--budget", "0.3", "--json").out)
    billed = sum(map(len, server.texts + second.texts)) / 1000
    assert 0.25 < billed <= 0.3
    assert result["cost"] == pytest.approx(billed)
    assert sent(server) == {("fr", "DeepL-Auth-Key third")}


def test_an_unknown_price_or_address_stops_all(tabloc, config, server, second, deepl, monkeypatch):
    config(deepl)
    assert "needs a price" in tabloc("translate", "--budget", "1", "--price", "1,1").err
    monkeypatch.setenv("TABLOC_TRUSTED_URLS", server.base_url())
    assert "not agreed" in tabloc("translate", "--base-url", server.base_url()).err
    assert server.calls == second.calls == []


def test_one_key_does_not_serve_two_addresses(tabloc, config, second):
    config(f'[locale.de]\nbase_url = "{second.base_url()}"\n')
    tabloc("translate")
    assert "sk-first" not in repr(second.calls)


def test_nothing_leaves_the_device_for_any_language(tabloc, config, monkeypatch):
    monkeypatch.delenv("DEEPL_AUTH_KEY")
    config('[locale.de]\nprovider = "deepl"\n', "local_only = true")
    assert "leaves this device" in tabloc("translate").err


def test_flags_hold_for_every_language(tabloc, config, deepl):
    config(deepl + '[locale.fr]\nmodel = "big"\n')

    def models(*flags):
        return [(line["provider"], line["model"]) for line in plan(tabloc, *flags).values()]

    assert models() == [("openai", "big"), ("deepl", "")]
    assert models("--model", "x") == [("openai", "x"), ("deepl", "")]
    assert models("--provider", "openai") == [("openai", "big"), ("openai", "m")]
    assert models("--provider", "pseudo") == [("pseudo", "")] * 2


def test_a_style_guide_concerns_only_its_language(tabloc, config, server):
    Path("all.md").write_text("# Be brief")
    Path("de.md").write_bytes(b"Keine Anglizismen\nNie")
    for locale in ("de", "fr"):
        Path(f"{locale}.json").write_text('{"k0": "Glas 0"}')
    config('[locale.de]\ntone = "formal"\nstyle_guide = "de.md"\n', 'style_guide = "all.md"')
    tabloc("translate")
    told = {call.target: call.system for call in server.calls}
    assert "Be brief\n\nKeine Anglizismen" in told["de"]
    assert "Be brief" in told["fr"]
    assert "Anglizismen" not in told["fr"]
    assert "Tone:" not in told["fr"]

    def outdated():
        return [line["changed_recipe"] for line in plan(tabloc).values()]

    Path("de.md").write_bytes(b"\xef\xbb\xbfKeine Anglizismen\r\nNie\r\n")
    assert outdated() == [0, 0]
    Path("de.md").write_text("Anglizismen sind gut")
    assert outdated() == [0, 7]
    Path("de.md").write_text("x" * 20_001)
    assert "20,000 characters at most" in tabloc("translate").err


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('style_guide = ".env"', "Markdown file"),
        ('style_guide = "../a.md"', "inside the repository"),
        ('style_guide = "lost.md"', "no such file"),
        ('provider = "nobody"', "no provider called"),
        ('price = "cheap"', "price must be"),
    ],
)
def test_a_bad_setting_is_named(tabloc, config, line, cause):
    config(f"[locale.de]\n{line}\n")
    assert cause in tabloc("translate").err


def test_peoples_form_of_address_is_checked(tabloc, config):
    config()
    german = {f"k{n}": f"Dein Glas Nummer {n} ist fertig" for n in range(7)}
    Path("de.json").write_text(json.dumps(german | {"k7": "Ihr Glas Nummer 7 ist fertig"}))
    assert tabloc("check").out.count("is formal") == 1
    config('[locale.de]\ntone = "formal"\n')
    assert tabloc("check").out.count("is informal") == 7


def test_the_form_of_address_is_a_hint_that_costs_nothing(tabloc, config, server, second, deepl):
    def people_write(name, words):
        known = json.loads(Path(name).read_text()) if Path(name).exists() else {}
        Path(name).write_text(json.dumps(known | {f"k{n}": f"{words} {n}" for n in range(5)}))

    config(deepl)
    people_write("de.json", "Dein Glas")
    people_write("fr.json", "Votre pot")
    tabloc("translate")
    assert [call.body["formality"] for call in second.calls] == ["prefer_less"]
    (call,) = server.calls
    assert json.loads(call.body["messages"][-1]["content"])["address"] == "formal"

    people_write("de.json", "Ihr Glas")
    people_write("fr.json", "Ton pot")
    assert [(line["done"], line["for_review"]) for line in plan(tabloc).values()] == [(8, 0)] * 2
    assert (
        '"formality": "prefer_more"' in tabloc("translate", "--show-requests", "--redo", "k7").out
    )
    config(deepl + 'tone = "playful"\n')
    assert "formality" not in tabloc("translate", "--show-requests", "--redo", "k7").out
