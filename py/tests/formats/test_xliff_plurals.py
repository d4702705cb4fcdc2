"""Plurals that have a unit for each form."""

import re

import pytest

from tabloc.project.configuring import configure
from tests.formats.xml_steps import opened, sources, written
from tests.support import add, downloads

XLIFF = """<xliff version="1.2">
  <file original="a" source-language="en" target-language="{}">
    <body>{}
    </body>
  </file>
</xliff>
"""


def units(one, other, count="%lld"):
    return "".join(
        f'\n      <trans-unit id="{key}"><source>{text}</source></trans-unit>'
        for key, text in ((one, "One song"), (other, f"{count} songs"))
    )


CATALOG = units("songs|==|plural.one", "songs|==|plural.other")
DICTIONARY = units("/songs:dict/n:dict/one:dict/:string", "/songs:dict/n:dict/other:dict/:string")
GETTEXT = f'<group restype="x-gettext-plurals">{units("1[0]", "1[1]", "%d")}</group>'


@pytest.mark.parametrize(
    ("body", "forms"),
    [
        (CATALOG, ["one", "other", "few", "many"]),
        (DICTIONARY, ["one", "other", "few", "many"]),
        (GETTEXT, ["one", "few", "many"]),
    ],
)
async def test_each_of_the_target_s_forms_is_asked_for(project, server, translate, body, forms):
    server.answer_item = lambda item: f"{item['text']} {item['plural_form'].partition(':')[0]}"
    await configure(project, locales=("ru",))
    await add(project, {"app.xliff": XLIFF.format("ru", body)})
    assert len(await translate()) == len(forms)
    (text,) = (await downloads(project)).values()
    assert re.findall(r">%l*d songs (\w+)</target>", text) == forms
    assert "<source>One song</source>" in text
    assert await translate() == []


def test_a_form_for_1_alone_keeps_its_own_source():
    assert (
        sources(opened("a.xliff", XLIFF.format("pl", CATALOG)))["songs|==|plural.one"] == "One song"
    )


@pytest.mark.parametrize("is_in_place", [False, True])
def test_a_unit_is_added_only_with_its_translation(is_in_place):
    text = XLIFF.format("ru", CATALOG)
    document, existing = opened("a.xliff", text), text if is_in_place else None
    assert written(document, "ru", {}, existing) == text
    result = written(document, "ru", {"songs|==|plural.few": "песни"}, existing)
    assert re.findall(r"plural\.(\w+)", result) == ["one", "other", "few"]
