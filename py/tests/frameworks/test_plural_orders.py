"""For every language, each position stands for the numbers for which its library picks it."""

import json

import pytest

from tabloc.inline.plurals import category
from tabloc.inline.positions import numbers_of, order
from tabloc.model.blocks import FileSyntax
from tabloc.model.locales import cldr
from tests.frameworks.libraries import LIBRARIES, NUMBERS, output

BEYOND_CLDR = ("bh", "gun", "nah", "oc", "pt-BR", "sh", "tl")
REGIONAL = ("sr-RS", "bs-Latn-BA", "bs-Cyrl-BA", "sl-SL", "hi-IN")
JOINERS = {"vue-i18n": "|", "polyglot": "||||", "banana": "|", "symfony": "|", "laravel": "|"}
# The library gives these numbers the form of another category, which no wording can mend.
UNGRAMMATICAL = {
    ("polyglot", "ro"): {101},
    **{(name, "mk"): {11, 111} for name in ("symfony", "laravel")},
    **{(name, "mt"): {102} for name in ("symfony", "laravel")},
}
ENGINE_RULES = """JSON.stringify(Object.fromEntries(
    Intl.PluralRules.supportedLocalesOf(process.argv.slice(1)).map((locale) => {
        const rules = new Intl.PluralRules(locale);
        return [locale, Array.from({ length: 126 }, (_, n) => rules.select(n))];
    })))"""


def locales_of(name):
    locales = sorted({*filter(None, cldr()["plurals"]), *BEYOND_CLDR} - {"root", "und"})
    if name == "banana":
        # It goes by the CLDR of the engine that runs it, which may be of another year.
        rules = json.loads(output("node", "-p", ENGINE_RULES, *locales))
        return [code for code in rules if rules[code] == [category(code, n) for n in NUMBERS]]
    return [*locales, *(REGIONAL if name == "polyglot" else ())]


@pytest.mark.parametrize("name", [name for name in JOINERS if name in LIBRARIES])
def test_every_language(name, tmp_path):
    syntax = FileSyntax("banana-i18n" if name == "banana" else name)
    orders = {locale: order(syntax, locale, 2) for locale in locales_of(name)}
    paths = {locale: tmp_path / f"{locale}.json" for locale in orders}
    for locale, keys in orders.items():
        # Spare forms show if the library wants more.
        count = len(keys) if name in ("vue-i18n", "banana") else 6
        forms = JOINERS[name].join(f"f{place}" for place in range(count))
        message = f"{{{{PLURAL:$1|{forms}}}}}" if name == "banana" else forms
        paths[locale].write_text(json.dumps({"files": message}))
    shown = LIBRARIES[name].shown(("files",), paths)
    wrong = {}
    for locale, keys in orders.items():
        meant = {n: f"f{i}" for i, key in enumerate(keys) for n in numbers_of(key, keys, locale)}
        if numbers := {n for n, form in enumerate(shown[locale, "files"]) if meant[n] != form}:
            wrong[name, locale] = numbers
    assert len(orders) > 150
    assert wrong == {pair: ns for pair, ns in UNGRAMMATICAL.items() if pair[0] == name}
