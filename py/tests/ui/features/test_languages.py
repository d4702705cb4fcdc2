"""A language's settings and a file's syntax, as the tab shows and writes them."""

import pytest

from tabloc.model.states import State
from tabloc.project.editing.rows import count_states, load_rows
from tabloc.project.exporting.quoting import quote
from tabloc.repository.config import read_config
from tabloc.ui.features.editor.grid_row import RowContext, row_view
from tests.ui.features.test_folder import RULE, TabWithoutHandles

FILES = {
    "package.json": '{"dependencies": {"vue-i18n": "^11"}}',
    "locales/en.json": '{"hue": "Pick a color", "jars": "{n} jar | {n} jars"}',
    "locales/es.json": '{"hue": "Elige un color", "jars": "{n} bote | {n} botes"}',
    "locales/es-MX.json": '{"hue": "Escoge un color"}',
    "locales/pl.json": "{}",
}


@pytest.fixture
async def tab(browser):
    tab = TabWithoutHandles(browser, None)
    await tab.do("frame.navigate", hash="")
    return tab


async def test_a_drop_has_a_syntax_an_overlay_and_plural_forms(tab):
    await tab.do("adding.add", paths=list(FILES), blobs=[text.encode() for text in FILES.values()])
    project = tab.app.workspace.project
    (source,) = tab.app.workspace.sources
    assert (source.path, source.syntax) == ("locales/en.json", "vue-i18n")
    assert await count_states(project, "es-MX") == {State.HUMAN: 1, State.INHERITED: 1}
    *_, last = [each async for each in quote(project, "es-MX")]
    assert sum(amount.segments for amount in last.bands.values()) == 1

    await tab.do("languages.show", locale="es-MX")
    assert "inherited from Spanish" in tab.pushed["dialog"]
    await tab.do("languages.save", locale="es-MX", fallback="own")
    assert await count_states(project, "es-MX") == {State.HUMAN: 1, State.MISSING: 1}
    await tab.do("languages.save", locale="pl", forms="zero, one, few, many")
    block = project.blocks.of_file(source.id)[1].block
    assert block.syntax.plural_forms["pl"] == ["zero", "one", "few", "many"]


async def test_a_new_config_says_what_was_found(tab):
    await tab.upload(FILES)
    row = {"use0": True, "source0": "locales/en.json", "target0": "locales/{locale}.json"}
    await tab.do("folder.settle", **row, source="en", locales="es, es-MX, pl")
    config = read_config((await tab.changes())["tabloc.toml"].encode())
    assert (config.files[0].syntax, config.of("es-MX").fallback) == ("vue-i18n", "es")


async def test_settings_of_both_sides_are_merged_and_comments_kept(tab):
    toml = f'locales = ["es", "es-MX"]\n{RULE}# web\n[locale.es_MX]\nfallback = "es" # why\n'
    await tab.upload(FILES | {"tabloc.toml": toml})
    await tab.do("languages.save", locale="es-MX", fallback="own")
    (source,) = tab.app.workspace.sources
    same = {"role": "source", "locale": "en", "format": "json"}
    await tab.do("files.correct", file=source.id, **same, syntax="vue-i18n-8")
    await tab.upload(FILES | {"tabloc.toml": toml + 'code = "es-MX"\n'})
    written = (await tab.changes())["tabloc.toml"]
    config = read_config(written.encode())
    assert (config.of("es-MX").fallback, config.of("es-MX").code) == (False, "es-MX")
    assert config.files[0].syntax == "vue-i18n-8"
    assert "# why" in written and "# web" in written


async def test_a_new_config_leaves_out_what_cannot_be_read(tab):
    good = '{"hue": "Pick a color"}'
    files = {"en/a.json": good, "en/b.json": "{", "es/a.json": good, "fr/a.json": "{broken"}
    await tab.upload({f"locales/{path}": text for path, text in files.items()} | {"README": ""})
    row = {"use0": True, "source0": "locales/en/*.json", "target0": "locales/{locale}/*.json"}
    await tab.do("folder.settle", **row, source="en", locales="es, fr")
    config = read_config((await tab.changes())["tabloc.toml"].encode())
    assert (config.all_locales, config.exclude) == (("es",), ("/locales/en/b.json",))
    assert [source.path for source in tab.app.workspace.sources] == ["locales/en/a.json"]


async def test_an_inherited_row_shows_the_base_languages_text(tab):
    await tab.do("adding.add", paths=list(FILES), blobs=[text.encode() for text in FILES.values()])
    workspace = tab.app.workspace
    rows = await load_rows(workspace.project, "es-MX", await workspace.rows())
    own, inherited = (str(row_view(row, RowContext("", "en", False))) for row in rows)
    assert "From Spanish" in inherited and "botes" in inherited
    assert "From Spanish" not in own
