"""A language's code inside its files, rare languages, and overlays beyond JSON."""

import json

import pytest

from tabloc.model.locales import is_rtl, locale_name
from testkit.repository.checkout import Checkout

PO = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\nLanguage: %s\\n"\n\nmsgid "Save it"\nmsgstr "%s"\n'  # noqa: E501
XLIFF = (
    '<xliff version="1.2"><file source-language="en" target-language="%s"><body><trans-unit id="a">'
    "<source>Save it</source><target>%s</target></trans-unit></body></file></xliff>"
)
XLIFF_2 = (
    '<xliff version="2.0" srcLang="en" trgLang="%s"><file id="f"><unit id="a"><segment>'
    "<source>Save it</source><target>%s</target></segment></unit></file></xliff>"
)
QT = (
    '<TS version="2.1" language="%s"><context><name>A</name><message><source>Save it</source>'
    "<translation>%s</translation></message></context></TS>"
)
CATALOG = (
    '{"sourceLanguage": "en", "strings": {"Save it": {"localizations": {"%s": {"stringUnit":'
    ' {"state": "translated", "value": "%s"}}}}}, "version": "1.0"}'
)
LANGUAGES = [("gl", "ga-ES"), ("ast", "bable"), ("pnb", "pnb")]


@pytest.fixture
def repo(tabloc, tmp_path, monkeypatch):
    repo = Checkout(tmp_path / "repo")
    repo.write({"README": ""})
    monkeypatch.chdir(repo.root)
    return repo


def counts(tabloc, name):
    rows = json.loads(tabloc("status", "--json").out)["locales"]
    return {row["locale"]: row[name] for row in rows}


def settings(locale, code):
    table = f'[locale.{locale}]\ncode = "{code}"\n' * (code != locale)
    return f'locales = ["{locale}"]\n{table}[[files]]\n'


@pytest.mark.parametrize(("locale", "code"), LANGUAGES)
@pytest.mark.parametrize(
    ("ending", "frame", "named"),
    [
        ("yml", "%s:\n  a: %s\n", "%s:\n"),
        ("arb", '{"@@locale": "%s", "a": "%s"}', '"@@locale": "%s"'),
        ("po", PO, "Language: %s\\n"),
        ("xlf", XLIFF, 'target-language="%s"'),
        ("xlf", XLIFF_2, 'trgLang="%s"'),
        ("ts", QT, ' language="%s"'),
    ],
)
def test_a_file_names_its_language_by_the_code(
    tabloc, repo, llm, ending, frame, named, locale, code
):
    rule = f'source = "*/en.{ending}"\ntarget = "*/{{locale}}.{ending}"\n'
    spelling = code.replace("-", "_") if ending in ("arb", "ts") else code
    source, theirs = frame % ("en", "Save it"), frame % (spelling, "Gárdao")
    repo.write({"tabloc.toml": settings(locale, code) + rule, f"old/{code}.{ending}": theirs})
    repo.write({f"old/en.{ending}": source, f"new/en.{ending}": source})
    tabloc("init")
    assert counts(tabloc, "person") == counts(tabloc, "missing") == {locale: 1}
    tabloc("translate", *llm)
    assert named % spelling in (repo.root / f"new/{code}.{ending}").read_text()
    kept = (repo.root / f"old/{code}.{ending}").read_text()
    assert named % spelling in kept and "Gárdao" in kept
    assert counts(tabloc, "missing") == {locale: 0}


@pytest.mark.parametrize(("locale", "code"), LANGUAGES)
@pytest.mark.parametrize(
    ("ending", "frame"),
    [
        ("xcstrings", CATALOG),
        ("csv", "key,en,%s\na,Save it,%s\n"),
        ("yml", "en:\n  a: Save it\n%s:\n  a: %s\n"),
    ],
)
def test_a_file_of_all_languages_does_too(tabloc, repo, llm, ending, frame, locale, code):
    theirs = frame % (code, "Gárdao")
    repo.write({"tabloc.toml": settings(locale, code) + f'source = "*.{ending}"\n'})
    repo.write({f"old.{ending}": theirs, f"new.{ending}": frame % ("de", "Sichern")})
    tabloc("init")
    assert counts(tabloc, "person") == counts(tabloc, "missing") == {locale: 1}
    tabloc("translate", *llm)
    assert code in (repo.root / f"new.{ending}").read_text()
    assert (repo.root / f"old.{ending}").read_text() == theirs
    assert counts(tabloc, "missing") == {locale: 0}


def test_languages_that_cldr_has_no_name_for(tabloc, repo, llm):
    repo.write({f"locales/{name}.json": '{"a": "Save it"}' for name in ("en", "de", "pnb", "fax")})
    tabloc("init")
    assert counts(tabloc, "missing").keys() == {"de", "pnb"}
    tabloc("translate", *llm, "--to", "diq")
    assert (repo.root / "locales/diq.json").exists()
    assert locale_name("pnb") == "Western Panjabi"
    assert [is_rtl(code) for code in ("pnb", "arz", "diq")] == [True, True, False]


def android(texts):
    strings = "".join(f'<string name="{key}">{text}</string>' for key, text in texts.items())
    return f"<resources>{strings}</resources>"


def lines(frame, head=""):
    return lambda texts: head + "".join(frame % pair for pair in texts.items())


def xliff(texts):
    units = "".join(
        f'<trans-unit id="{key}"><source>{key} text</source><target>{text}</target></trans-unit>'
        for key, text in texts.items()
    )
    head = '<xliff version="1.2"><file source-language="en" target-language="LOCALE">'
    return f"{head}<body>{units}</body></file></xliff>"


@pytest.mark.parametrize(
    ("pattern", "spellings", "spell", "inherits"),
    [
        ("res/values%s/strings.xml", ("", "-es", "-es-rMX"), android, True),
        ("messages%s.properties", ("", "_es", "_es_MX"), lines("%s=%s\n"), True),
        ("locales/%s.yml", ("en", "es", "es-MX"), lines("  %s: %s\n", "LOCALE:\n"), True),
        ("locale/locale_%s.ini", ("en", "es", "es-MX"), lines("%s = %s\n"), False),
        ("i18n/%s.toml", ("en", "es", "es-MX"), lines('%s = "%s"\n'), False),
        ("lang/%s.php", ("en", "es", "es_MX"), lines("$t['%s'] = '%s';\n", "<?php\n"), False),
        ("locale/messages.%s.xlf", ("en", "es", "es-MX"), xliff, False),
    ],
)
def test_a_sparse_file_inherits_where_its_program_looks_in_the_base(
    tabloc, repo, llm, pattern, spellings, spell, inherits
):
    for spelling, locale, size in zip(spellings, ("en", "es", "es-MX"), (4, 4, 1), strict=True):
        texts = {f"k{n}": f"Text {n} in {locale}" for n in range(size)}
        repo.write({pattern % spelling: spell(texts).replace("LOCALE", locale)})
    sparse = repo.root / (pattern % spellings[2])
    before = sparse.read_text()
    tabloc("init")
    assert counts(tabloc, "missing") == {"es": 0, "es-MX": 0 if inherits else 3}
    tabloc("translate", *llm)
    assert (sparse.read_text() == before) == inherits
