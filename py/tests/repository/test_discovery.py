from dataclasses import replace

import pytest

from tabloc.errors import FormatError
from tabloc.hosts.native.folder import DiskFolder
from tabloc.inline.syntaxes import named_in
from tabloc.model.locales import common_locales
from tabloc.repository.archive import ZipFolder, zip_of
from tabloc.repository.discovery import discover
from tabloc.repository.layout import source_files
from testkit.repository.checkout import Checkout

CONTENTS = {
    "xml": '<resources><string name="a">Hello there</string></resources>',
    "ts": '<TS version="2.1"><context><name>A</name><message><source>Hello there</source>'
    "<translation/></message></context></TS>",
    "xcstrings": '{"sourceLanguage": "en", "strings": {"Hello there": {}}, "version": "1.0"}',
}


def folder_of(paths, **others):
    files = {path: CONTENTS.get(path.rpartition(".")[2], "") for path in paths.split()} | others
    return ZipFolder("a.zip", zip_of({f"top/{p}": text.encode() for p, text in files.items()}))


async def layout(folder, locales=("pt-BR",)):
    config = (await discover(folder)).config
    files, _ = await source_files(folder, replace(config, locales=locales))
    return config, {file.path: " ".join(file.targets.values()) for file in files}


@pytest.mark.parametrize(
    ("source", "german", "brazilian"),
    [
        ("locales/en/app.json", "locales/de/app.json", "locales/pt-BR/app.json"),
        ("src/i18n/en.json", "src/i18n/de.json", "src/i18n/pt-BR.json"),
        ("en.json", "de.json", "pt-BR.json"),
        ("_locales/en/messages.json", "_locales/de/messages.json", "_locales/pt_BR/messages.json"),
        ("res/values/strings.xml", "res/values-de/strings.xml", "res/values-pt-rBR/strings.xml"),
        ("A/en.lproj/Main.strings", "A/de.lproj/Main.strings", "A/pt-BR.lproj/Main.strings"),
        ("A/Base.lproj/Main.strings", "A/de.lproj/Main.strings", "A/pt-BR.lproj/Main.strings"),
        ("locale/app.pot", "locale/de/LC_MESSAGES/app.po", "locale/pt_BR/LC_MESSAGES/app.po"),
        ("l/en/LC_MESSAGES/app.po", "l/de/LC_MESSAGES/app.po", "l/pt_BR/LC_MESSAGES/app.po"),
        ("l/templates/LC_MESSAGES/a.pot", "l/de/LC_MESSAGES/a.po", "l/pt_BR/LC_MESSAGES/a.po"),
        ("po/app.pot", "po/de.po", "po/pt_BR.po"),
        ("lib/l10n/app_en.arb", "lib/l10n/app_de.arb", "lib/l10n/app_pt_BR.arb"),
        ("r/messages.properties", "r/messages_de.properties", "r/messages_pt_BR.properties"),
        ("Resources.resx", "Resources.de.resx", "Resources.pt-BR.resx"),
        ("config/locales/en.yml", "config/locales/de.yml", "config/locales/pt-BR.yml"),
        ("config/locales/a.en.yml", "config/locales/a.de.yml", "config/locales/a.pt-BR.yml"),
        ("docs/en/api/a.md", "docs/de/api/a.md", "docs/pt-BR/api/a.md"),
        ("i18n/app_en.ts", "i18n/app_de.ts", "i18n/app_pt_BR.ts"),
        ("src/messages.xlf", "src/messages.de.xlf", "src/messages.pt-BR.xlf"),
    ],
)
@pytest.mark.parametrize("is_translated", [True, False])
async def test_a_usual_layout(source, german, brazilian, is_translated):
    config, found = await layout(folder_of(f"{source} {german if is_translated else ''}"))
    assert found == {source: brazilian}
    assert config.locales == (("de",) if is_translated else ())


@pytest.mark.parametrize(
    ("paths", "expected"),
    [
        (
            "docs/a.md docs/api/b.md docs/de/a.md docs/de/gone.md",
            {"docs/a.md": "docs/pt-BR/a.md", "docs/api/b.md": "docs/pt-BR/api/b.md"},
        ),
        ("README.md README.de.md CHANGES.md", {"README.md": "README.pt-BR.md"}),
        (
            "l/de/LC_MESSAGES/a.po l/fr/LC_MESSAGES/a.po",
            {"l/de/LC_MESSAGES/a.po": "l/pt_BR/LC_MESSAGES/a.po"},
        ),
        ("tr/app_de.ts tr/app_fr.ts", {"tr/app_de.ts": "tr/app_pt_BR.ts"}),
        ("Localizable.xcstrings", {"Localizable.xcstrings": ""}),
        ("lang/en-US.json lang/de-DE.json", {"lang/en-US.json": "lang/pt-BR.json"}),
        ("lang/en.json lang/zh_CN.json", {"lang/en.json": "lang/pt_BR.json"}),
        ("lang/en.json lang/zh-cn.json", {"lang/en.json": "lang/pt-br.json"}),
        ("lang/en.json lang/pt_br.json lang/zh-CN.json", {"lang/en.json": "lang/pt_br.json"}),
        ("how.md how-to.md src/a.json src/it/a.json tsconfig.json app.properties a/id.json", {}),
    ],
)
async def test_a_less_plain_layout(paths, expected):
    assert (await layout(folder_of(paths)))[1] == expected


async def test_android_spells_a_script_its_own_way_and_only_strings_count():
    colours = '<resources><color name="a">#fff</color></resources>'
    others = {"res/values/colors.xml": colours, "res/values-de/colors.xml": colours}
    folder = folder_of("res/values/strings.xml res/values-night/strings.xml", **others)
    assert (await layout(folder, ("sr-Latn",)))[1] == {
        "res/values/strings.xml": "res/values-b+sr+Latn/strings.xml"
    }


async def test_typescript_is_not_qt():
    files = {"i18n/en.ts": "export default {}", "i18n/de.ts": "export default {}"}
    assert (await layout(folder_of("", **files)))[1] == {}


async def test_what_git_ignores_is_passed_over(tmp_path):
    paths = ["node_modules/a", "dist", "web/out", "web/kept", "out", ".cache", "other"]
    files = {f"{path}/locales/en.json": "{}" for path in paths}
    files |= {".gitignore": "/dist\nkept/\n!\n", "web/.gitignore": "out/\r\n!kept/\r\n"}
    Checkout(tmp_path).write(files | {"other/.git": "gitdir: elsewhere"})
    (tmp_path / "loop").symlink_to(tmp_path)
    assert list((await layout(DiskFolder(tmp_path)))[1]) == [
        "out/locales/en.json",
        "web/kept/locales/en.json",
    ]


async def test_a_zip_unpacks_up_to_its_limit_and_a_file_read_again_counts_once(monkeypatch):
    monkeypatch.setattr("tabloc.repository.archive.MAX_UNPACKED_BYTES", 10)
    folder = folder_of("", a="12345", b="67890", c="!")
    assert [await folder.read(path) for path in "aba"] == [b"12345", b"67890", b"12345"]
    with pytest.raises(FormatError, match="unpacks to over the limit"):
        await folder.read("c")


async def test_an_unknown_language_in_a_catalog_is_not_offered():
    unit = '{"stringUnit": {"state": "translated", "value": "Hallo"}}'
    entry = f'{{"localizations": {{"de": {unit}, "Base": {unit}}}}}'
    catalog = f'{{"sourceLanguage": "en", "strings": {{"Hello there": {entry}}}}}'
    found = await discover(folder_of("", **{"Localizable.xcstrings": catalog}))
    assert found.config.locales == ("de",)


MESSAGES = {
    "php": "<?php return ['a' => 'Hello there'];",
    "ts": "export default { a: 'Hello there' }",
    "js": "module.exports = { a: 'Hello there' }",
    "toml": 'a = "Hello there"',
    "ini": 'a = "Hello there"',
}


def programs(*paths, **others):
    return folder_of("", **{path: MESSAGES[path.rpartition(".")[2]] for path in paths}, **others)


@pytest.mark.parametrize(
    ("pattern", "english"),
    [
        ("lang/@/auth.php", "en"),
        ("src/locales/@.ts", "en"),
        ("locales/@/index.js", "en"),
        ("locales/@/index.ts", "en"),
        ("i18n/@.toml", "en"),
        ("active.@.toml", "en"),
        ("options/locale/locale_@.ini", "en-US"),
        ("language/@/@.site.ini", "en-GB"),
    ],
)
async def test_messages_are_found_among_programs_and_settings(pattern, english):
    source, german = pattern.replace("@", english), pattern.replace("@", "de-DE")
    others = "locales/index.ts src/it.js config/app.php config/_default/languages.en.toml php.ini"
    code = {"i18n/en.js": "export default function () { return 'Hello there' }"}
    _, targets = await layout(programs(source, german, *others.split(), **code), ("de-DE",))
    assert targets == {source: german}


async def test_a_format_that_cannot_be_read_is_named():
    (notice,) = (await discover(folder_of("locales/en.lua locales/de.lua"))).skipped
    assert notice == "locales/en.lua is skipped: Tabloc cannot read .lua files."


async def test_data_for_tests_is_no_source():
    folder = folder_of("tests/fixtures/bio.en.json ui/__mocks__/en.json docs/en/fixtures/a.md")
    found = await discover(folder)
    assert [rule.source for rule in found.config.files] == ["docs/en/**/*.md"]
    assert len(found.skipped) == 2


async def test_translations_in_another_folder_are_known_by_their_keys():
    texts = '{"open": "Open it", "save": "Save it", "quit": "Quit now"}'
    files = dict.fromkeys(("ui/i18n/en.json", "res/i18n/de.json", "res/i18n/ru.json"), texts)
    others = {f"countries/{code}.json": '{"fr": "France"}' for code in ("de", "ru", "pl")}
    config, targets = await layout(folder_of("", **files, **others))
    assert config.locales == ("de", "ru")
    assert targets == {"ui/i18n/en.json": "res/i18n/pt-BR.json"}
    _, targets = await layout(folder_of("", **{"ui/i18n/en.json": texts}, **others))
    assert targets == {"ui/i18n/en.json": "ui/i18n/pt-BR.json"}


async def test_a_variant_after_a_script_is_a_language():
    found = await discover(folder_of("i18n/en_US.json i18n/de_DE.json i18n/nan_Latn_pehoeji.json"))
    assert found.config.locales == ("de-DE", "nan-Latn-pehoeji")


async def test_crowdins_two_serbians_are_told_apart():
    found = await discover(folder_of("i18n/en.json i18n/de.json i18n/sr-CS.json i18n/sr-SP.json"))
    assert found.config.locales == ("de", "sr", "sr-Latn")


@pytest.mark.parametrize(
    ("manifest", "package", "syntax"),
    [
        ("composer.json", "symfony/framework-bundle", "symfony"),
        ("package.json", "@umijs/max", "icu"),
    ],
)
def test_a_framework_names_the_library_that_it_brings(manifest, package, syntax):
    assert named_in(manifest, f'{{"{package}": "*"}}') == [syntax]


async def test_among_many_languages_a_word_is_one_too():
    codes = [code for code in common_locales() if "-" not in code] + ["war", "sr-el", "qqq"]
    found = await discover(folder_of(" ".join(f"i18n/{code}.json" for code in codes)))
    assert {"war", "sr-Latn"} <= set(found.config.locales)
    found = await discover(folder_of("i18n/en.json i18n/de.json i18n/war.json"))
    assert found.config.locales == ("de",)


async def test_a_native_shell_that_holds_only_the_app_s_name_is_skipped():
    shell, name = "android/res/values/strings.xml", '<string name="app_name">Beds</string>'
    web = "locales/en.json locales/de.json"
    found = await discover(folder_of(web, **{shell: f"<resources>{name}</resources>"}))
    assert [rule.source for rule in found.config.files] == ["locales/en.json"]
    assert found.skipped == [f"{shell} is skipped: it holds only the app's name."]
    assert len((await discover(folder_of(f"{web} {shell}"))).config.files) == 2


@pytest.mark.parametrize(
    ("folder", "is_own"),
    [
        ("public/pdfjs-5.2.133/locale", False),
        ("third_party/viewer/locale", False),
        ("versioned/version-5.2.1/locale", True),
        ("apps/v2/locale", True),
    ],
)
async def test_a_copied_library_is_skipped(folder, is_own):
    found = await discover(folder_of(f"i18n/en.json i18n/de.json {folder}/en.ftl {folder}/cy.ftl"))
    assert found.config.locales == (("cy", "de") if is_own else ("de",))
    assert len(found.skipped) == (not is_own)


async def test_a_store_listing_in_one_language_is_skipped():
    listing, app = "fastlane/metadata/android/en-US/title.txt", "i18n/en.json i18n/de.json"
    found = await discover(folder_of(f"{app} {listing}"))
    assert [rule.source for rule in found.config.files] == ["i18n/en.json"]
    assert len(found.skipped) == 1
    translated = await discover(folder_of(f"{app} {listing} {listing.replace('en-US', 'ru')}"))
    assert len(translated.config.files) == 2


@pytest.mark.parametrize("ending", [".en.md", ".md"])
async def test_pages_that_name_their_language_share_a_rule(ending):
    pages = ("content/_index", "content/a/_index", "content/a/b/start")
    paths = [page + end for page in pages for end in (ending, ".de.md")]
    config, targets = await layout(
        folder_of(" ".join([*paths, "content/a/_index.fr.md", f"content/new{ending}"])), ("de",)
    )
    assert [rule.source for rule in config.files] == [f"content/**/*{ending}"]
    assert config.locales == ("de", "fr")
    assert targets == {page + ending: f"{page}.de.md" for page in (*pages, "content/new")}


@pytest.mark.parametrize(("name", "others"), [("README", 0), ("guide", 4)])
async def test_a_few_translated_pages_do_not_bring_in_the_rest(name, others):
    paths = [f"packages/{n}/{name}{end}" for n in "abc" for end in (".md", ".de.md")]
    paths += [f"packages/a/note{n}.md" for n in range(others + 1)]
    _, targets = await layout(folder_of(" ".join(paths)))
    assert list(targets) == [f"packages/{n}/{name}.md" for n in "abc"]
