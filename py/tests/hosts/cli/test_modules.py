"""A language's JavaScript modules, as Node.js loads them."""

import json

import pytest

from testkit.providers import translated
from testkit.repository.checkout import Checkout
from tests.formats.independent import run_consumer

GATHERS = """\
import menu from './%(code)s/menu.mjs';
import { %(name)s } from './%(code)s/pages.mjs';
import shared from '../shared.mjs';
export default { ...menu, ...%(name)s, ...shared };
"""


@pytest.fixture
def repo(tabloc, tmp_path, monkeypatch):
    repo = Checkout(tmp_path / "repo")
    repo.write({"shared.mjs": "export default { brand: 'Jam' };"})
    monkeypatch.chdir(repo.root)
    return repo


def de(text):
    return translated(text, "de", "m")


def loaded(repo, path):
    files = {str(p.relative_to(repo.root)): p.read_bytes() for p in repo.root.rglob("*.mjs")}
    program = f"import('./{path}').then((all) => console.log(JSON.stringify(all)))"
    done = run_consumer(["node", "-e", program], files)
    assert not done.returncode, done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize("ignored", ["", "home"])
def test_a_module_that_gathers_others_imports_its_own_language(tabloc, repo, llm, ignored):
    for code, name in (("en-US", "pagesEnUS"), ("pt-BR", "pagesPtBR")):
        repo.write(
            {
                f"locales/{code}.mjs": GATHERS % {"code": code, "name": name},
                f"locales/{code}/menu.mjs": "export default { save: 'Save it' };",
                f"locales/{code}/pages.mjs": f"export const {name} = {{ home: 'Go home' }};",
            }
        )
    tabloc("init", "--to", "de-DE")
    config = repo.root / "tabloc.toml"
    config.write_text(f'ignore = ["{ignored}"]\n' * bool(ignored) + config.read_text())
    tabloc("translate", *llm)
    menu, pages = (loaded(repo, f"locales/de-DE/{name}.mjs") for name in ("menu", "pages"))
    texts = loaded(repo, "locales/de-DE.mjs")["default"]
    assert texts == menu["default"] | pages["pagesDeDE"] | {"brand": "Jam"}
    assert texts["save"] != "Save it" and ("home" in texts) != bool(ignored)
    assert "up to date" in tabloc("status", "--frozen").out


@pytest.mark.parametrize(
    ("source", "other", "new"),
    [
        ("en", "ptBR", "deAT"),
        ("en", "pt_br", "de_at"),
        ("enUS", "ptBR", "deAT"),
        ("enTexts", "ptBrTexts", "deAtTexts"),
        ("en", "en", "en"),
        ("content", "content", "content"),
    ],
)
def test_the_export_is_named_as_the_others_are(tabloc, repo, llm, source, other, new):
    for code, name in (("en", source), ("pt-BR", other)):
        text = f"export const {name} = {{ en: 'Save it' }};\nexport default {name};\n"
        repo.write({f"locales/{code}.mjs": text})
    tabloc("init", "--to", "pt-BR,de-AT")
    tabloc("translate", *llm)
    module = loaded(repo, "locales/de-AT.mjs")
    assert module.keys() == {new, "default"} and module[new].keys() == {"en"}


def translated_twice(tabloc, repo, llm, before, after):
    """A week passes, in which the source changes. The next run has nothing to do."""
    repo.write(before)
    tabloc("init")
    tabloc("translate", *llm)
    repo.write(after)
    tabloc("translate", *llm)
    module = repo.read("locales/de.mjs")
    tabloc("translate", *llm)
    assert repo.read("locales/de.mjs") == module
    assert "up to date" in tabloc("status", "--frozen").out
    return loaded(repo, "locales/de.mjs")


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ("export const menu = { save: 'Save it' }\nexport const errors = %s\n", "errors"),
        ("export const errors = %s;\nexport const menu = { save: 'Save it' };\n", "errors"),
        ("const menu = { save: 'Save it' }, x = 1\nconst e = %s\nexport { menu, e as e2 }\n", "e2"),
        ("export const menu = { save: 'Save it' }\nexport default %s\n", "default"),
    ],
)
def test_a_further_export_is_added_and_translated(tabloc, repo, llm, source, name):
    before = {
        "locales/en.mjs": "export const menu = { save: 'Save it' }\n",
        "locales/de.mjs": "// By hand\nexport const menu = { save: 'Sichern' }\n",
    }
    source = "import shared from '../shared.mjs'\n" + source % "{ lost: 'It is lost', shared }"
    source += "export const title = 'Jam today'\nexport const dates = { month: 'short' }\n"
    module = translated_twice(tabloc, repo, llm, before, {"locales/en.mjs": source})
    assert module["menu"] == {"save": "Sichern"}
    assert module[name] == {"lost": de("It is lost"), "shared": {"brand": "Jam"}}
    assert module["title"] == de("Jam today")
    assert module["dates"] == {"month": "short"}


GAINS = """\
import shared, { unused } from '../shared.mjs';
import menu from './en/menu.mjs';
import * as pages from './en/pages.mjs';
const brand = `${shared.brand}!`;
export default {
  save: 'Save it',
  ...menu,
  ...pages.default,
  about: { brand, who: 'Who we are' },
  only: { shared },
  steps: ['Go on', shared.brand, { icon: menu.open, text: 'Stop here' }],
};
export { default as again } from './en/pages.mjs';
"""


def test_a_translation_gains_its_sources_references_and_imports(tabloc, repo, llm):
    start = "import %s from './%s/menu.mjs';\n\nexport default {\n  save: '%s',\n  ...%s,\n};\n"
    before = {
        "shared.mjs": "export default { brand: 'Jam' }; export const unused = 1;",
        "locales/en.mjs": start % ("menu", "en", "Save it", "menu"),
        "locales/de.mjs": start % ("leiste", "de", "Sichern", "leiste"),
        "locales/en/menu.mjs": "export default { open: 'Open it' };",
        "locales/de/menu.mjs": "export default { open: 'Öffnen' };",
    }
    pages = "export default { home: 'Go home', save: 'Keep it' };"
    after = {"locales/en.mjs": GAINS, "locales/en/pages.mjs": pages}
    assert translated_twice(tabloc, repo, llm, before, after)["default"]["home"] == "Go home"
    rule = '[[files]]\nsource = "locales/en/pages.mjs"\ntarget = "locales/{locale}/pages.mjs"\n'
    repo.write({"tabloc.toml": repo.read("tabloc.toml") + rule})
    tabloc("translate", *llm)
    module = loaded(repo, "locales/de.mjs")
    assert module["default"] == {
        "save": "Sichern",
        "open": "Öffnen",
        "home": de("Go home"),
        "about": {"brand": "Jam!", "who": de("Who we are")},
        "only": {"shared": {"brand": "Jam"}},
        "steps": [de("Go on"), "Jam", {"icon": "Öffnen", "text": de("Stop here")}],
    }
    assert module["again"]["home"] == de("Go home")
    assert repo.read("locales/de.mjs").count("menu.mjs") == 1
    assert "unused" not in repo.read("locales/de.mjs")
