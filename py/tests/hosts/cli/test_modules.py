"""A new language's JavaScript modules, as Node.js loads them."""

import json

import pytest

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
