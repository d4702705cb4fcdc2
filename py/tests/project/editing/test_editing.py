import json

import pytest

from tabloc.model.runs import Code, spelled
from tabloc.project.editing.edits import confirm_rows, save_edit, set_excluded
from tabloc.project.editing.repeats import fill_repeats
from tabloc.project.editing.replacing import Replacement, find_hits, replace_hits
from tabloc.project.editing.typed import with_source_roles
from tabloc.project.editing.undo import undo
from tabloc.project.exporting.quoting import Band, quote
from tests.support import add, downloads, edit, rows, states

NAME = Code("placeholder", "brace", "{name}")


async def texts(project):
    return {k: row.target and spelled(row.target.runs) for k, row in (await rows(project)).items()}


async def hits_of(project, *replacement):
    ids = [row.id for row in (await rows(project)).values()]
    return await find_hits(project, "de", ids, Replacement(*replacement))


@pytest.mark.parametrize(
    ("replacement", "old", "new"),
    [
        (Replacement("name", "Titel"), ("name: ", NAME), ("Titel: ", NAME)),
        (Replacement("a{name}", "x"), ("a", NAME), ("a", NAME)),
        (Replacement("korb", "wagen"), ("Korb KORB korb",), ("Wagen WAGEN wagen",)),
        (Replacement("Datei", "Akte"), ("DATEI Bilddatei Datei",), ("AKTE Bildakte Akte",)),
        (Replacement("datei", "Akte"), ("Bilddatei datei",), ("Bildakte Akte",)),
        (Replacement("URL", "URI"), ("URL Url url",), ("URI Uri uri",)),
        (Replacement("Datei", "PDF"), ("datei",), ("PDF",)),
        (Replacement("Github", "GitHub"), ("github Github",), ("GitHub GitHub",)),
        (Replacement("ad", "isim", locale="tr"), ("Ad AD",), ("İsim İSİM",)),
        (Replacement("Korb", "Wagen", match_case=True), ("Korb korb",), ("Wagen korb",)),
        (Replacement("ein", "1", whole_words=True), ("ein kein eins ein",), ("1 kein eins 1",)),
        (Replacement("कम", "x", whole_words=True), ("कमी कम",), ("कमी x",)),
        (Replacement(".*", r"\1"), ("a.*b",), (r"a\1b",)),
        (Replacement("", "x"), ("ab",), ("ab",)),
    ],
)
def test_what_a_replacement_matches(replacement, old, new):
    assert replacement.applied(old) == new


async def test_replacing_reaches_plural_forms_and_never_breaks_or_overwrites(project):
    plural = "{n, plural, one {# Korb} other {# Korb-Sets}}"
    await add(
        project,
        {
            "en.json": {
                "p": "{n, plural, one {# cart} other {# carts}}",
                "a": "Cart",
                "b": "A cart",
            },
            "de.json": {"p": plural, "a": "Korb", "b": "Ein Korb"},
        },
    )
    assert [hit.key for hit in await hits_of(project, "Korb", "") if hit.refusal] == ["a"]

    assert [hit.key for hit in await hits_of(project, "Korb", "{Wagen}") if hit.refusal] == ["p"]

    hits = await hits_of(project, "Korb", "{mein Wagen}")
    await edit(project, "b", "Mein Korb")
    assert await replace_hits(project, "de", hits) == 2
    written = json.loads((await downloads(project))["de.json"])
    assert written["b"] == "Mein Korb"
    assert written["p"].count("'{'mein Wagen'}'") == 2


async def test_replacing_is_no_review(project, translate):
    await add(project, {"en.json": {"a": "Red cart", "b": "Blue cart", "c": "Old cart"}})
    await translate()
    await confirm_rows(project, "de", [(await rows(project))["b"].id])
    await add(project, {"en.json": {"a": "Red cart", "b": "Blue cart", "c": "New cart"}})
    await replace_hits(project, "de", await hits_of(project, "CART", "Korb"))
    assert await states(project) == {"a": "machine", "b": "confirmed", "c": "review"}
    *_, counted = [each async for each in quote(project, "de")]
    assert counted.bands[Band.DONE].segments == 1
    await translate()
    assert "Korb" in (await texts(project))["a"], "no run takes the change back"


async def test_undo_gives_a_text_back_to_its_maker(project, translate):
    await add(project, {"en.json": {"a": "Red cart", "b": "Blue cart"}})
    await translate()
    before = await rows(project)
    await confirm_rows(project, "de", [row.id for row in before.values()])
    await edit(project, "a", "Roter Korb")

    await undo(project)
    await undo(project)
    assert [row.target for row in (await rows(project)).values()] == [
        row.target for row in before.values()
    ]
    assert await undo(project) is None
    assert await translate() == []

    await undo(project, redo=True)
    await undo(project, redo=True)
    assert await states(project) == {"a": "human", "b": "confirmed"}


async def test_undo_leaves_a_text_that_changed_since(project):
    await add(project, {"en.json": {"a": "Red cart"}})
    await edit(project, "a", "Roter Korb")
    await add(project, {"de.json": {"a": "Roter Wagen"}})
    assert await undo(project) == ("de", [])
    assert await texts(project) == {"a": "Roter Wagen"}


async def test_repeats_are_filled_where_no_person_has_decided(project, translate):
    await add(project, {"en.json": dict.fromkeys("abcd", "Open the file") | {"e": "Other"}})
    await set_excluded(project, [(await rows(project))["d"].id], excluded=True)
    await translate()
    await edit(project, "c", "Datei aufmachen")
    await edit(project, "a", "Datei öffnen", confirm=True)

    assert await fill_repeats(project, "de", (await rows(project))["a"].id) == 1
    filled = await texts(project)
    assert [filled[key] for key in "bcd"] == ["Datei öffnen", "Datei aufmachen", None]


async def test_a_pair_of_tags_can_be_completed_after_half_was_saved(project):
    await add(project, {"guide.md": "It is **very** good\n"})
    (row,) = (await rows(project)).values()
    opening, closing = (run for run in row.block.source if isinstance(run, Code))
    assert await save_edit(project, "de", row.id, [("Es ist ", opening, "sehr")])

    (row,) = (await rows(project)).values()
    shown = with_source_roles(row.target.runs, row.block.source)
    assert await save_edit(project, "de", row.id, [(*shown, closing, " gut")]) == []
    assert (await downloads(project))["guide.de.md"] == "Es ist **sehr** gut\n"


@pytest.mark.parametrize("spelling", ["{{%s}}", "{%s}", "%%{%s}"])
async def test_a_placeholder_that_the_source_lacks_is_neither_typed_nor_replaced_in(
    project, spelling
):
    name, slip = spelling % "name", spelling % "nmae"
    await add(project, {"en.json": {"a": f"Hi {name}, friend"}})
    assert await edit(project, "a", f"Hallo {name}, {slip}")
    assert await states(project) == {"a": "draft"}

    assert not await edit(project, "a", f"Hallo {name}, 100% Freund")
    for put in (slip, "{nmae"):
        hits = await hits_of(project, "Freund", put)
        assert (len(hits), await replace_hits(project, "de", hits)) == (1, 0)
