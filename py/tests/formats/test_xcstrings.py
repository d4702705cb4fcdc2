import json

import pytest

from tabloc.formats.base import Output
from tabloc.inline.validate import problems
from tests.formats.case import FIXTURES
from tests.formats.keyed_steps import pseudo_targets, read, sources, write

CATALOG = (FIXTURES / "xcstrings" / "Localizable.xcstrings").read_text(encoding="utf-8")


@pytest.fixture
def document():
    return read("Localizable.xcstrings", CATALOG)


def localization(text, key, locale):
    return json.loads(text)["strings"][key]["localizations"][locale]


def test_the_source_is_the_source_languages_value_or_else_the_key(document):
    texts = sources(document)
    assert (texts["farewell"], texts["Open the menu"]) == ("See you soon", "Open the menu")
    assert not {"Old dish", "Tabloc"} & texts.keys()
    assert document.blocks[1].note == "Above the menu"


def test_states_are_read_and_written(document):
    assert {key: f.draft for key, f in document.found["fr"].items()} == {
        "farewell": True,
        "Hello, %@": False,
    }
    outputs = {
        "farewell": Output(("À bientôt",)),
        "Open the menu": Output(("Ouvrir",), machine=True),
    }
    text = document.write("fr", outputs).data
    assert localization(text, "farewell", "fr")["stringUnit"]["state"] == "translated"
    assert localization(text, "Open the menu", "fr")["stringUnit"]["state"] == "needs_review"


def test_several_languages_are_written_as_xcode_would(document):
    text = None
    for locale in ("pl", "ar", "zh-Hans"):
        text = write(document, pseudo_targets(document, locale), text, locale)
    catalog = json.loads(text)
    for key, entry in catalog["strings"].items():
        catalog["strings"][key] = json.loads(json.dumps(entry, sort_keys=True))
    assert text == json.dumps(catalog, indent=2, separators=(",", " : "), ensure_ascii=False) + "\n"
    assert read("Localizable.xcstrings", text).found.keys() == {"ar", "fr", "pl", "zh-Hans"}


def test_substitutions_and_devices_keep_their_structure(document):
    text = write(document, pseudo_targets(document, "pl"), locale="pl")
    order = localization(text, "order", "pl")
    cups = order["substitutions"]["cups"]
    assert "%#@cups@" in order["stringUnit"]["value"]
    assert (cups["argNum"], cups["formatSpecifier"]) == (2, "lld")
    forms = cups["variations"]["plural"]
    assert list(forms) == ["few", "many", "one", "other"]
    assert all("%arg" in form["stringUnit"]["value"] for form in forms.values())
    assert list(localization(text, "pay", "pl")["variations"]["device"]) == ["mac", "other"]


def test_a_target_may_vary_where_its_source_does_not():
    def unit(value):
        return {"stringUnit": {"state": "translated", "value": value}}

    forms = {"plural": {"one": unit("%arg Tasse"), "other": unit("%arg Tassen")}}
    substitution = {"argNum": 1, "formatSpecifier": "lld", "variations": forms}
    held = {
        "de": unit("Nur %#@cups@") | {"substitutions": {"cups": substitution}},
        "ja": {"variations": {"device": {"mac": unit("%lld 杯"), "other": unit("%lld 個")}}},
    }
    catalog = {"sourceLanguage": "en", "strings": {"Only %lld cups": {"localizations": held}}}
    document = read("a.xcstrings", json.dumps(catalog))
    (block,) = document.blocks
    for locale in held:
        assert problems(block.source, document.found[locale][block.id].runs, locale) == []


def test_a_string_that_another_copy_lacks_is_added_to_it(document):
    existing = '{"sourceLanguage" : "en", "strings" : {"Theirs" : {}}}'
    text = write(document, {"farewell": "Bis bald"}, existing)
    strings = json.loads(text)["strings"]
    assert strings.keys() == {"Theirs", "farewell"}
    assert list(strings["farewell"]["localizations"]) == ["de", "en", "fr"]


def with_substitutions(*names, numbers=(1, 2)):
    def substitution(name, number):
        forms = {key: {"stringUnit": {"value": f"%arg {name}"}} for key in ("one", "other")}
        numbered = {"argNum": number} if number else {}
        return {**numbered, "formatSpecifier": "lld", "variations": {"plural": forms}}

    return {
        "stringUnit": {"state": "translated", "value": " in ".join(f"%#@{n}@" for n in names)},
        "substitutions": {n: substitution(n, at) for n, at in zip(names, numbers, strict=True)},
    }


@pytest.mark.parametrize(
    "theirs",
    [
        with_substitutions("seeds", "pots", numbers=(None, None)),
        with_substitutions("potten", "zaden", numbers=(2, 1)),
    ],
)
def test_a_substitution_is_known_by_its_argument(theirs):
    localizations = {"en": with_substitutions("seeds", "pots"), "nl": theirs}
    text = json.dumps({"sourceLanguage": "en", "strings": {"a": {"localizations": localizations}}})
    document = read("Localizable.xcstrings", text)
    runs = document.found["nl"]["a"].runs
    assert problems(document.blocks[0].source, runs, "nl") == []
    assert document.write("nl", {"a": Output(runs)}).data.decode() == text
    edited = document.write("nl", {"a": Output(runs[::-1])}).data
    assert document.read_translation(edited, "nl")["a"].runs == runs[::-1]
    numbers = {n: s["argNum"] for n, s in localization(edited, "a", "nl")["substitutions"].items()}
    assert numbers == {"seeds": 1, "pots": 2}
