"""Languages as repositories have them: overlays, codes, lists for each entry, and syntaxes."""

import json

import pytest

from tabloc.errors import FormatError
from tabloc.repository.config import read_config
from testkit.repository.checkout import Checkout

RULE = '[[files]]\nsource = "locales/en.json"\ntarget = "locales/{locale}.json"\n'
VUE = '{"dependencies": {"vue-i18n": "^11"}}'
JARS = '{"jars": "{n} jar | {n} jars"}'


def texts(word, count):
    return json.dumps({f"k{n}": f"{word} number {n}" for n in range(count)})


@pytest.fixture
def repo(tabloc, tmp_path, monkeypatch):
    repo = Checkout(tmp_path / "repo")
    repo.write({"locales/en.json": texts("Text", 4), "locales/es.json": texts("Texto", 4)})
    monkeypatch.chdir(repo.root)
    return repo


def held(repo, name):
    return json.loads((repo.root / f"locales/{name}.json").read_text())


def config(repo):
    return read_config((repo.root / "tabloc.toml").read_bytes())


def missing(tabloc):
    return {
        row["locale"]: row["missing"]
        for row in json.loads(tabloc("status", "--json").out)["locales"]
    }


@pytest.mark.parametrize("has_config", [False, True])
def test_overlays_stay_sparse_and_languages_full_as_the_source_grows(tabloc, repo, llm, has_config):
    repo.write({"locales/es-MX.json": texts("Escrito", 1), "locales/en-US.json": "{}"})
    repo.write({"locales/es-AR.json": texts("Che", 4), "locales/en-GB.json": texts("Line", 4)})
    if has_config:
        repo.write({"tabloc.toml": f'locales = ["es", "es-MX", "es-AR", "en-US", "en-GB"]\n{RULE}'})
    else:
        tabloc("init")
    repo.write({"locales/en.json": texts("Text", 12)})
    assert missing(tabloc) == {"es": 8, "es-AR": 8, "en-GB": 8, "es-MX": 0, "en-US": 0}
    tabloc("translate", *llm, "--to", "es")
    tabloc("translate", *llm)
    sizes = [len(held(repo, name)) for name in ("es", "es-AR", "en-GB", "es-MX", "en-US")]
    assert sizes == [12, 12, 12, 1, 0]
    assert "up to date" in tabloc("status", "--frozen").out


@pytest.mark.parametrize("empty", [{}, {"locales/es-MX.json": "{}"}])
def test_a_language_that_is_asked_for_is_filled_and_stays_one(tabloc, repo, llm, empty):
    repo.write({"tabloc.toml": f'locales = ["es"]\n{RULE}', **empty})
    tabloc("translate", *llm, "--to", "es-MX")
    assert len(held(repo, "es-MX")) == 4
    repo.write({"tabloc.toml": f'locales = ["es", "es-MX"]\n{RULE}'})
    repo.write({"locales/en.json": texts("Text", 40)})
    assert missing(tabloc)["es-MX"] == 36


@pytest.mark.parametrize(
    ("locale", "extra", "settings", "lacking"),
    [
        ("es-MX", {}, "", 0),
        ("es-MX", {}, "fallback = false", 3),
        ("zh-TW", {}, "", 3),
        ("gl", {}, 'fallback = "es"', 0),
        ("es-MX", {"package.json": '{"dependencies": {"react-intl": "7"}}'}, "", 3),
    ],
)
def test_what_inherits(tabloc, repo, locale, extra, settings, lacking):
    toml = f'locales = ["es", "zh", "{locale}"]\n{RULE}[locale.{locale}]\n{settings}\n'
    repo.write({"tabloc.toml": toml, "locales/zh.json": texts("文本", 4), **extra})
    repo.write({f"locales/{locale}.json": texts("Outro", 1)})
    assert missing(tabloc)[locale] == lacking
    tabloc("translate", "--provider", "pseudo")
    assert len(held(repo, locale)) == 1 + lacking


@pytest.mark.parametrize(
    ("library", "code", "lacking"),
    [("vue-i18n", "es-MX", 0), ("vue-i18n", "es_MX", 3), ("i18next", "es_MX", 0)],
)
def test_vue_i18n_finds_a_base_only_before_a_hyphen(tabloc, repo, library, code, lacking):
    manifest = json.dumps({"dependencies": {library: "^11.0.0"}})
    repo.write({"package.json": manifest, f"locales/{code}.json": texts("Outro", 1)})
    tabloc("init")
    assert missing(tabloc)["es-MX"] == lacking


@pytest.mark.parametrize("flags", [(), ("--prune",)])
def test_an_empty_overlay_stays_empty(tabloc, repo, llm, flags):
    source = '{"a": {"count": "{0}", "size": 3, "site": "https://example.com", "b": "Save it"}}'
    repo.write({"locales/en.json": source, "locales/en-US.json": "{}\n", "locales/pro.json": "{}"})
    assert "pro.json is skipped" in tabloc("init").err
    tabloc("translate", *llm, *flags)
    assert held(repo, "en-US") == held(repo, "pro") == {}


def test_each_entry_keeps_its_languages_and_a_new_one_is_for_all(tabloc, repo, llm):
    repo.write({"locales/staff.en.json": texts("Rota", 2), "locales/staff.tr.json": "{}"})
    tabloc("init")
    tabloc("init", "--to", "es,tr,fi")
    tabloc("translate", *llm)
    names = {path.stem for path in (repo.root / "locales").iterdir()}
    assert names == {"en", "es", "fi", "staff.en", "staff.tr", "staff.fi"}
    assert "up to date" in tabloc("status", "--frozen").out


def test_codes_and_skipped_files(tabloc, repo, llm):
    repo.write(
        {f"locales/{name}.json": texts("X", 1) for name in ("crh", "kab-KAB", "qqq", "en-IN")}
    )
    repo.write({"locales/_todo_en_IN.json": texts("Do", 1), "locales/_todo_es.json": "{}"})
    repo.write({"locales/fr.json": "{broken", "bad/en.json": "{", "bad/es.json": "{}"})
    said = tabloc("init").err
    for path in ("qqq.json", "_todo_en_IN.json", "fr.json", "bad/en.json"):
        assert path in said
    assert json.loads(tabloc("status", "--json").out)["errors"] == []
    tabloc("translate", *llm)
    assert len(held(repo, "kab-KAB")) == len(held(repo, "crh")) == 4
    assert not (repo.root / "locales/kab.json").exists()


def test_countries_that_stand_for_languages(tabloc, repo):
    repo.write({f"locales/{name}.json": texts("文本", 4) for name in ("cn", "tw")})
    tabloc("init")
    assert config(repo).locales_by_code == {"cn": "zh-CN", "tw": "zh-TW"}
    assert missing(tabloc) == {"es": 0, "zh-CN": 0, "zh-TW": 0}


def test_a_code_may_be_that_of_another_language(tabloc, repo, llm):
    toml = (
        f'locales = ["gl", "ast"]\n{RULE}[locale.gl]\ncode = "ga-ES"\n[locale.ast]\ncode = "bable"'
    )
    repo.write({"tabloc.toml": toml, "locales/ga-ES.json": texts("Galego", 1)})
    assert missing(tabloc) == {"gl": 3, "ast": 4}
    tabloc("translate", *llm)
    assert len(held(repo, "ga-ES")) == len(held(repo, "bable")) == 4


def test_an_unlisted_language_is_named_and_then_added(tabloc, repo):
    repo.write({"tabloc.toml": f'locales = ["es"]\n{RULE}# mine\n', "locales/sv.json": "{}"})
    assert "locales/sv.json" in tabloc("status").err
    assert "locales/sv.json" in tabloc("check").err
    tabloc("init")
    assert config(repo).locales == ("es", "sv")
    assert "# mine" in (repo.root / "tabloc.toml").read_text()
    assert "sv.json" not in tabloc("status").err


def test_syntax_and_plural_forms(tabloc, repo, llm):
    repo.write({"package.json": VUE, "locales/en.json": JARS, "locales/es.json": "{}"})
    tabloc("init", "--to", "pl")
    assert config(repo).files[0].syntax == "vue-i18n"
    with (repo.root / "tabloc.toml").open("a") as file:
        file.write('[locale.pl]\nplural_forms = ["zero", "one", "few", "many"]\n')
    tabloc("translate", *llm)
    assert held(repo, "pl")["jars"].count("|") == 3


def test_loose_files_take_the_manifests_above_them(tabloc, repo):
    repo.write({"locales/en.json": '{"a": "One jar|Many jars"}'})
    plain = tabloc("extract", "locales/en.json").out
    chosen = tabloc("extract", "locales/en.json", "--syntax", "vue-i18n").out
    repo.write({"package.json": VUE})
    assert plain != chosen == tabloc("extract", "locales/en.json").out


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ('[locale.de]\nplural_forms = ["one", "few"]', "no plural form 'few'"),
        ('[locale.de]\nplural_forms = ["one", "one"]', "twice"),
        ('[locale.de]\nfallback = "fr"\n[locale.fr]\nfallback = "de"', "circle"),
        ("[locale.de]\nfallback = true", "or false"),
        ('[locale.de]\ncode = "../x"', "only letters"),
        ('[locale.de]\nfalback = "fr"', "did you mean fallback"),
        ('[locale.zzz]\ncode = "z"', "not a known language"),
    ],
)
def test_a_bad_table_is_refused(table, cause):
    with pytest.raises(FormatError, match=cause):
        read_config((RULE + table).encode())
