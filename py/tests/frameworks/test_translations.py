"""Tabloc translates an app, and the app's own library shows the result."""

import re
from pathlib import Path

import pytest

from tabloc.inline.plurals import category
from tests.frameworks.libraries import LIBRARIES, NUMBERS
from tests.support import as_bytes

LOCALES = ("ru", "pl", "ar", "ja")
AWKWARD = """l'a ''b'' "c" a@b | 5% x & y # $ \\ z: 1 < 2 = [d] é"""
IN_A_FORM = """Uwaga: l'a "c" a@b # &"""
FITS_ALL = "one wording must fit them all"


def marked(item):
    """A form is marked with the numbers that it was asked for, in one word."""
    hint = item.get("plural_form", "")
    if "Page" in item["text"]:
        return f"{item['text']} {AWKWARD}"
    numbers = "_".join(re.findall(r"[\d.]+", hint))
    return f"{IN_A_FORM} {item['text']} ⟦{numbers}{'*' * (FITS_ALL in hint)}⟧"


def assert_forms_fit(library, locale, lines):
    for n, line in zip(NUMBERS, lines, strict=True):
        found = re.fullmatch(r"(.*) ⟦([\d._]+)(\*?)⟧", line)
        assert found, (locale, n, line)
        words, told, fits_all = found.groups()
        numbers = [int(number) for number in told.split("_") if number.isdigit()]
        assert words.startswith(IN_A_FORM) and words.count(":") == 1, (locale, n, line)
        assert all(
            lines[number].endswith(f"⟦{told}{fits_all}⟧") for number in numbers if number < 126
        )
        assert category(locale, n) in {category(locale, number) for number in numbers}, (n, line)
        assert not (fits_all and library.has_true_plurals), (locale, n, line)
        assert numbers == [n] or f" {n} " in words, (locale, n, line)


@pytest.mark.parametrize("name", LIBRARIES)
def test_the_library_shows_each_form_for_its_numbers_and_every_character(
    name, tabloc, server, monkeypatch
):
    library = LIBRARIES[name]
    rule = f'[[files]]\nsource = "{library.source}"\ntarget = "{library.target}"\n'
    files = {library.source: library.content, "tabloc.toml": f"locales = {list(LOCALES)}\n{rule}"}
    for path, content in [*files.items(), *filter(None, [library.manifest])]:
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_bytes(as_bytes(content))
    monkeypatch.setenv("OPENAI_API_KEY", "key")
    server.answer_item = marked
    provider = ("--provider", "openai", "--model", "m", "--base-url", server.base_url())
    ran = tabloc("translate", *provider)
    assert ran.status == 0, ran.out + ran.err

    paths = {locale: library.target.format(locale=locale) for locale in LOCALES}
    shown = library.shown(("plain", *library.plurals), paths)
    for locale in LOCALES:
        assert shown[locale, "plain"] == [f"Page {n} here {AWKWARD}" for n in NUMBERS]
        for key in library.plurals:
            assert_forms_fit(library, locale, shown[locale, key])
    ran = tabloc("check")
    assert ran.status == 0, ran.out + ran.err
