import pytest

from tabloc.project import naming
from tabloc.project.importing.adding import Incoming, add_files, correct_file, remove_file
from tabloc.project.naming import safe_path, target_path
from tabloc.store.files import Role
from tabloc.tracking.matching import align
from tests.support import add, downloads, edit, states

ENGLISH = {"a": "Apple", "b": "Banana"}
GERMAN = {"a": "Apfel"}
TEMPLATE = 'msgid "Apple"\nmsgstr ""\n'
CATALOG = 'msgid ""\nmsgstr "Language: fr\\n"\n\nmsgid "Apple"\nmsgstr "Pomme"\n'


def roles(project):
    return {
        record.path: (record.locale, (source := project.files.get(record.source)) and source.path)
        for record in project.files.all()
    }


@pytest.mark.parametrize(
    ("source", "translation"),
    [
        ("en.json", "de.json"),
        ("EN.JSON", "DE.JSON"),
        ("app.json", "app.de.json"),
        ("locales/en/app.json", "locales/de/app.json"),
        ("en/app.json", "de/app.json"),
        ("strings_en.json", "strings_de.json"),
        ("messages.json", "de.json"),
    ],
)
@pytest.mark.parametrize("order", ["together", "source first", "translation first"])
async def test_a_translation_finds_its_source_in_any_order(project, source, translation, order):
    drops = [{source: ENGLISH}, {translation: GERMAN}]
    if order != "source first":
        drops.reverse()
    for drop in [drops[0] | drops[1]] if order == "together" else drops:
        await add(project, drop)
    assert roles(project) == {source: ("en", None), translation: ("de", source)}
    assert await states(project) == {"a": "human", "b": "missing"}
    assert list(await downloads(project)) == [translation]


async def test_a_catalog_goes_with_its_template_and_sets_the_pattern_for_others(project):
    await add(project, {"po/fr.po": CATALOG, "po/app.pot": TEMPLATE})
    assert roles(project)["po/fr.po"] == ("fr", "po/app.pot")
    assert list(await downloads(project)) == ["po/de.po", "po/fr.po"]


async def test_a_word_that_is_also_a_language_code_is_not_taken_for_one(project):
    await add(project, {"how-to.md": "Read this.\n", "src/it/notes.md": "And this.\n"})
    assert set(roles(project).values()) == {("en", None)}


async def test_a_bad_file_is_named_and_costs_nothing_else(project):
    await add(project, {"en.json": ENGLISH, "de.json": GERMAN})
    broken = b'{\n  "a": "x"\n  "b": "y"\n}'
    files = [Incoming(path, broken) for path in ("en.json", "de.json", "new.json", "what.xyz")]
    added = await add_files(project, [*files, Incoming("ok.md", b"Fine.\n")])
    assert sorted((error.path, error.line) for error in added.errors) == [
        ("de.json", 3),
        ("en.json", 3),
        ("new.json", 3),
        ("what.xyz", None),
    ]
    assert list((await states(project)).values()) == ["human", "missing", "missing"]


async def test_a_wrong_guess_can_be_corrected(project):
    await add(project, {"en.json": ENGLISH, "other.json": GERMAN})
    english, other = project.files.at("en.json"), project.files.at("other.json")
    await correct_file(project, other.id, role=Role.TRANSLATION, locale="fr", source=english.id)
    assert (await states(project, "fr"))["a"] == "human"
    await correct_file(project, project.files.at("other.json").id, locale="de")
    assert ((await states(project, "fr"))["a"], (await states(project))["a"]) == (
        "missing",
        "human",
    )


async def test_removing_a_translation_keeps_the_edits_made_here(project):
    await add(project, {"en.json": ENGLISH, "de.json": GERMAN})
    await edit(project, "b", "Banane")
    await remove_file(project, project.files.at("de.json").id)
    assert await states(project) == {"a": "missing", "b": "human"}


async def test_reading_again_reports_what_changed_and_a_text_can_come_back(project):
    await add(project, {"en.json": ENGLISH | {"c": "Cherry"}, "de.json": {"c": "Kirsche"}})
    added = await add(project, {"en.json": {"a": "Apples", "z": "Banana", "d": "Date"}})
    changes = {kind: [text.key for text in texts] for kind, texts in added.changes.kinds().items()}
    assert changes == {"changed": ["a"], "moved": ["z"], "new": ["d"], "removed": ["c"]}
    await add(project, {"en.json": {"c": "Cherry"}})
    assert await states(project) == {"c": "human"}


@pytest.mark.parametrize(
    ("path", "format_id", "locale", "expected"),
    [
        ("i18n/en.json", "json", "pt-BR", "i18n/pt-BR.json"),
        ("en_US.json", "json", "pt-BR", "pt_BR.json"),
        ("locales/en/it.json", "json", "de", "locales/de/it.json"),
        ("_locales/en/messages.json", "json", "pt-BR", "_locales/pt_BR/messages.json"),
        ("README.md", "markdown", "de", "README.de.md"),
        ("docs/en/how-to.md", "markdown", "de", "docs/de/how-to.md"),
        ("app.pot", "po", "pt-BR", "app.pt_BR.po"),
        ("en/LC_MESSAGES/app.po", "po", "sr-Latn", "sr@latin/LC_MESSAGES/app.po"),
        ("res/values/strings.xml", "android", "pt-BR", "res/values-pt-rBR/strings.xml"),
        ("res/values/strings.xml", "android", "sr-Latn", "res/values-b+sr+Latn/strings.xml"),
        ("res/values-en/strings.xml", "android", "pt-BR", "res/values-pt-rBR/strings.xml"),
        ("Base.lproj/Main.strings", "strings", "zh-Hans", "zh-Hans.lproj/Main.strings"),
        ("app_en.arb", "arb", "pt-BR", "app_pt_BR.arb"),
        ("messages.properties", "properties", "de", "messages_de.properties"),
        ("Resources.resx", "resx", "pt-BR", "Resources.pt-BR.resx"),
    ],
)
def test_a_translation_is_named_as_its_platform_expects(path, format_id, locale, expected):
    assert target_path(path, ["en"], locale, format_id) == expected


def test_a_path_from_outside_cannot_climb():
    assert safe_path("/../a\\..\\b\x1f.json") == "a/b_.json"


@pytest.mark.parametrize(
    ("old", "new", "pairs"),
    [
        (["One", "Two", "Three"], ["Three", "One", "Two"], [2, 0, 1]),
        (["A", "Note", "B", "Note"], ["Note", "A", "Note", "B", "Note"], [None, 0, 1, 2, 3]),
        (["A", "Keep it dry", "B"], ["A", "Brand new", "Keep it very dry", "B"], [0, None, 1, 2]),
        (["A", "Keep it dry", "B"], ["A", "Something else", "B"], [0, None, 2]),
        (["Keep it dry", "A", "B"], ["A", "B", "Keep it very dry"], [1, 2, None]),
    ],
)
def test_keyless_texts_are_paired_by_equality_then_by_likeness_in_place(old, new, pairs):
    assert align(old, new) == pairs


@pytest.mark.parametrize("translated", ["de/page{}.json", "others/texts{}.de.json"])
async def test_the_work_of_adding_files_grows_with_their_number(project, monkeypatch, translated):
    """Each translation finds its source, by path or by keys, without a look at every other."""
    looks = []
    for owner, name in ((naming, "_candidates"), (project.blocks, "of_file")):
        real = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda one, real=real: looks.append(one) or real(one))
    count = 60
    files = {f"en/page{n}.json": {f"key{n}": "Good morning"} for n in range(count)}
    files |= {translated.format(n): {f"key{n}": "Guten Morgen"} for n in range(count)}
    await add(project, files)
    assert len(looks) < 20 * count
    for n in range(count):
        (record,) = project.files.translations(project.files.at(f"en/page{n}.json"))
        assert record.path == translated.format(n)


def xliff(source, target, translation=""):
    return (
        f'<xliff version="1.2"><file source-language="{source}" target-language="{target}"><body>'
        f'<trans-unit id="a"><source>Apple</source>{translation}</trans-unit></body></file></xliff>'
    )


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("app.xlf", xliff("ena", "de")),
        ("app.xlf", xliff("en", "ena")),
        (
            "app.ts",
            '<TS language="ena"><context><name>A</name><message><source>Apple</source>'
            '<translation type="unfinished"/></message></context></TS>',
        ),
        (
            "app.tmx",
            '<tmx version="1.4"><header srclang="en"/><body><tu><tuv xml:lang="en"><seg>Apple</seg>'
            '</tuv><tuv xml:lang="ena"><seg>Elppa</seg></tuv></tu></body></tmx>',
        ),
    ],
    ids=["xliff source", "xliff target", "qt", "tmx"],
)
async def test_an_unknown_language_in_a_file_stops_no_run(project, translate, path, content):
    await add(project, {path: content})
    assert '"ena"' in " ".join(project.files.at(path).notices)
    assert project.settings.locales == ("de",)
    assert await translate() == ["Apple"]


async def test_translations_in_an_unknown_language_are_refused(project):
    data = xliff("en", "dex", "<target>Apfel</target>").encode()
    (error,) = (await add_files(project, [Incoming("app.de.xlf", data)])).errors
    assert error.path == "app.de.xlf" and '"dex", is not a known code' in error.cause
    assert not project.files.all()
