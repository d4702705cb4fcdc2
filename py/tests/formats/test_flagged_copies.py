"""An entry flagged new or unfinished that only copies the source is no translation."""

import json

import pytest

from tabloc.formats.base import Output, ReadOptions
from tabloc.formats.registry import read_document
from tabloc.tracking.ledger import LedgerEntry
from tabloc.tracking.texts import identified

PO = 'msgid ""\nmsgstr "Language: ru\\n"\n\n#, fuzzy\n'
QT = '<TS language="ru"><context><name>A</name><message%s</translation></message></context></TS>'
XLIFF = (
    '<xliff version="1.2"><file source-language="en" target-language="ru"><body><trans-unit id="a">'
    '<source>OK</source><target state="%s">OK</target></trans-unit></body></file></xliff>'
)
NEW = {"stringUnit": {"state": "new", "value": "OK"}}
FORMS = ("one", "few", "many", "other")


def catalog(english, russian):
    entry = {"localizations": {"en": english, "ru": russian}}
    return json.dumps({"sourceLanguage": "en", "strings": {"a": entry}})


DONE = {"stringUnit": {"state": "translated", "value": "OK"}}
FILES = [
    ("a.po", PO + 'msgid "OK"\nmsgstr "OK"\n', "fuzzy"),
    (
        "a.po",
        PO
        + 'msgid "Cat"\nmsgid_plural "Cats"\nmsgstr[0] "Cat"\nmsgstr[1] "Cats"\nmsgstr[2] "Cats"',
        "fuzzy",
    ),
    ("a.ts", QT % '><source>OK</source><translation type="unfinished">OK', "unfinished"),
    (
        "a.ts",
        QT
        % (
            ' numerus="yes"><source>%n OK</source><translation type="unfinished">'
            + "<numerusform>%n OK</numerusform>" * 3
        ),
        "unfinished",
    ),
    ("a.xlf", XLIFF % "new", '"new"'),
    ("a.xlf", XLIFF % "needs-translation", "needs-translation"),
    (
        "a.xlf",
        '<xliff version="2.0" srcLang="en" trgLang="ru"><file id="f"><unit id="a"><segment'
        ' state="initial"><source>OK</source><target>OK</target></segment></unit></file></xliff>',
        "initial",
    ),
    ("a.xcstrings", catalog(DONE, NEW), '"new"'),
    (
        "a.xcstrings",
        catalog(
            {"variations": {"plural": {"one": DONE, "other": DONE}}},
            {"variations": {"plural": dict.fromkeys(FORMS, NEW)}},
        ),
        '"new"',
    ),
]


@pytest.mark.parametrize(("name", "text", "flag"), FILES)
@pytest.mark.parametrize("machine", [False, True])
def test_it_is_missing_until_a_translation_clears_its_flag(name, text, flag, machine):
    data = text.encode()
    document = read_document(data, ReadOptions(name))
    (block,) = document.blocks
    for held in (document.read_translation(data, "ru"), document.found.get("ru", {})):
        assert all(identified(block, found, "", ()).entry.is_fallback for found in held.values())

    # The hardest case: the translation is the same as the source, too.
    written = document.write("ru", {block.id: Output(block.source, machine=machine)}, data).data
    assert flag not in written.decode()
    assert block.id in document.read_translation(written, "ru")


def test_a_machines_own_flagged_copy_is_not_missing_for_ever():
    document = read_document(catalog(DONE, NEW).encode(), ReadOptions("a.xcstrings"))
    (block,) = document.blocks
    written = document.write("ru", {"a": Output(block.source, machine=True)}).data
    entry = LedgerEntry("a", block.hash, "stamp", "recipe", "machine:openai:m")
    found = document.read_translation(written, "ru")["a"]
    assert identified(block, found, "stamp", [entry]).entry == entry
