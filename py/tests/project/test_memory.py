import asyncio

import lxml.etree
import pytest

from tabloc.errors import TablocError
from tabloc.formats.registry import read_document
from tabloc.memory import imports, tmx_reading
from tabloc.memory.entries import imports_of
from tabloc.memory.paragraphs import sentence_pairs_of
from tabloc.model.runs import spelled
from tabloc.project.configuring import configure
from tabloc.project.editing.edits import clear_rows, confirm_rows, confirm_sentence, save_edit
from tabloc.project.editing.replacing import Replacement, find_hits, replace_hits
from tabloc.project.editing.undo import undo
from tabloc.project.memory import export_tmx, import_tmx, opened_memory, remove_import
from tabloc.project.project import Project
from tabloc.project.runs.planning import make_plan
from tabloc.project.runs.running import Access, run
from tabloc.project.terms import change_terms
from tabloc.terms.glossary import Rule, Term
from tests.support import SharedDisk, add, downloads, edit, rows, states

SAVED, GESPEICHERT = "All your changes have been saved.", "Alle Änderungen wurden gespeichert."


def tmx(*units, source="en-US", target="de-DE"):
    body = "".join(
        f'<tu tuid="{number}"><tuv xml:lang="{source}"><seg>{one}</seg></tuv>'
        f'<tuv xml:lang="{target}" {"".join(attributes)}><seg>{other}</seg></tuv></tu>'
        for number, (one, other, *attributes) in enumerate(units)
    )
    return f'<tmx version="1.4"><header srclang="{source}"/><body>{body}</body></tmx>'.encode()


async def matches(project, text, source="en", locale="de", **options):
    async with opened_memory(project) as memory:
        found = await memory.matches((text,), source, locale, **options)
    return [(match.score, spelled(match.runs)) for match in found]


async def texts(project, locale="de"):
    found = await rows(project, locale)
    return {name: row.target and spelled(row.target.runs) for name, row in found.items()}


async def test_an_exact_match_is_planned_and_filled_for_free(project, translate, server):
    old, new = "Send <b>{file}</b> to all of them", "Send <i>{name}</i> to all of them"
    await add(project, {"en.json": {"a": old, "b": new}, "de.json": {"a": "<b>{file}</b> senden"}})
    plan = await make_plan(project)
    assert (plan.locales[0].recycled, plan.to_send, plan.to_fill, plan.cost) == (1, 0, 1, 0)

    progress = await run(project, Access())
    assert (progress.halted, progress.tally.recycled["de"], progress.done) == (None, 1, 2)
    assert await states(project) == {"a": "human", "b": "memory"}
    assert '"b": "<i>{name}</i> senden"' in (await downloads(project))["de.json"]
    assert server.texts == []


async def test_a_recycled_text_is_left_until_its_source_changes(project, translate, llm):
    await add(project, {"en.json": {"a": SAVED, "b": SAVED}, "de.json": {"a": GESPEICHERT}})
    await translate()
    await configure(project, provider=llm("another"))
    await clear_rows(project, "de", [(await rows(project))["a"].id])
    assert await matches(project, SAVED) == [], "recycled text fed the memory"
    assert await translate(rows=[(await rows(project))["b"].id]) == []
    await add(project, {"en.json": {"b": "Nothing at all has been saved."}})
    assert await translate() == ["Nothing at all has been saved."]


async def test_retranslate_passes_the_memory_by(project, translate):
    await add(project, {"en.json": {"a": SAVED, "b": SAVED}, "de.json": {"a": GESPEICHERT}})
    assert await translate(again=True) == [SAVED]


async def test_only_finished_current_work_of_people_is_remembered(project, translate):
    sources = {
        "machine": "The printer is out of paper.",
        "draft": "Please sign in again, {name}.",
        "stale": "Your order has been shipped.",
        "copied": "Tabloc Workbench Pro Edition",
    }
    theirs = {"stale": "Versandt.", "copied": sources["copied"]}
    await add(project, {"en.json": sources, "de.json": theirs})
    assert await matches(project, sources["stale"]) == [(100, "Versandt.")]
    await add(project, {"en.json": sources | {"stale": "Your order has been shipped!"}})
    await edit(project, "draft", "Ohne Namen")
    await translate()
    assert [await matches(project, text) for text in sources.values()] == [[]] * 4

    await confirm_rows(project, "de", [(await rows(project))["machine"].id])
    assert [score for score, _ in await matches(project, sources["machine"])] == [100]
    await edit(project, "machine", "Kein Papier.")
    assert await matches(project, sources["machine"]) == [(100, "Kein Papier.")]
    assert await matches(project, sources["machine"], row=(await rows(project))["machine"].id) == []


async def test_only_the_sentences_that_were_read_enter_the_memory(project, translate):
    source = "The tea is green. It grows on high hills. We pick it by hand."
    await add(project, {"guide.md": source + "\n"})
    await translate()
    (row,) = (await rows(project)).values()
    typed = [piece.target for piece in sentence_pairs_of(row)]

    await confirm_sentence(project, "de", row.id, 0)
    assert await matches(project, source) == await matches(project, "We pick it by hand.") == []
    typed[1] = ("Er wächst auf Hügeln.",)
    await save_edit(project, "de", row.id, typed)
    assert await matches(project, source) == []
    exported = (await export_tmx(project)).decode()
    assert ("Hügeln" in exported, "by hand" in exported) == (True, False)

    typed[2] = ("Wir pflücken ihn.",)
    await save_edit(project, "de", row.id, typed)
    assert await matches(project, "We pick it by hand.") == [(100, "Wir pflücken ihn.")]
    await undo(project)
    assert await matches(project, source) == []
    await confirm_rows(project, "de", [row.id])
    assert [score for score, _ in await matches(project, source)] == [100]


async def test_replacing_a_word_brings_no_machine_text_into_the_memory(project, translate):
    other = "Nobody is at home."
    await add(project, {"en.json": {"a": SAVED, "b": other}, "de.json": {"b": "Niemand da."}})
    await translate()
    ids = [row.id for row in (await rows(project)).values()]
    for replacement in (Replacement("e", "i"), Replacement("i", "o")):
        hits = await find_hits(project, "de", ids, replacement)
        assert await replace_hits(project, "de", hits) == 2
        assert await matches(project, SAVED) == []
    assert await matches(project, other) == [(100, "Noomand da.")]
    await confirm_rows(project, "de", ids)
    assert len(await matches(project, SAVED)) == 1


async def test_conflicting_matches_are_only_suggested(project, translate):
    theirs = {"a": GESPEICHERT, "b": "Gesichert."}
    await add(project, {"en.json": dict.fromkeys("abc", SAVED), "de.json": theirs})
    assert set(await matches(project, SAVED)) == {(100, GESPEICHERT), (100, "Gesichert.")}
    assert await translate() == [SAVED]


@pytest.mark.parametrize(
    ("added", "state"),
    [
        ({"verb": "Open"}, "memory"),
        ({"status": "Open"}, "machine"),
        ({"verb": "Open", "@verb": {"description": "Not closed"}}, "machine"),
    ],
)
async def test_a_short_text_needs_the_same_key_and_note(project, translate, added, state):
    await add(project, {"a/en.json": {"verb": "Open"}, "a/de.json": {"verb": "Öffnen"}})
    await add(project, {"b/app_en.arb": added})
    await translate()
    assert list((await states(project)).values())[-1] == state


async def test_a_match_that_breaks_a_term_is_not_filled(project, translate):
    await import_tmx(project, "old.tmx", tmx((SAVED, GESPEICHERT)))
    await change_terms(project, [Term(Rule.REQUIRED, "saved", "gesichert", "de")])
    await add(project, {"en.json": {"a": SAVED}})
    assert await translate() == [SAVED]


async def test_a_match_that_an_export_would_hold_back_for_its_length_is_not_filled(
    project, translate
):
    await import_tmx(project, "a.tmx", tmx((SAVED, "Alle Änderungen wurden\nsicher gespeichert.")))
    await add(project, {"texts.csv": f"key,en,max length\na,{SAVED},40\n"})
    assert (await rows(project))["a"].block.max_length == 40
    assert await translate() == [SAVED]


async def test_a_regional_variant_is_only_suggested(project, translate):
    await configure(project, locales=("de", "de-CH"))
    await add(project, {"en.json": {"a": SAVED}, "de.json": {"a": GESPEICHERT}})
    assert await matches(project, SAVED, locale="de-CH") == [(100, GESPEICHERT)]
    assert await translate() == [SAVED]


async def test_a_plural_is_recycled_whole(project, translate):
    def entry(context, *forms):
        targets = "".join(f'msgstr[{n}] "{form}"\n' for n, form in enumerate(forms))
        return (
            f'\n#, c-format\nmsgctxt "{context}"\nmsgid "%d file could not be read"\n'
            f'msgid_plural "%d files could not be read"\n{targets}'
        )

    head = 'msgid ""\nmsgstr "Language: de\\nPlural-Forms: nplurals=2; plural=n != 1;\\n"\n'
    done = ("%d Datei fehlt", "%d Dateien fehlen")
    await add(project, {"de.po": head + entry("a", *done) + entry("b", "", "")})
    assert await translate() == []
    assert entry("b", *done) in (await downloads(project))["de.po"]
    segments = lxml.etree.fromstring(await export_tmx(project)).xpath("//seg/text()")
    assert segments[1::2] == list(done)


async def test_fuzzy_matches_come_best_first(project):
    units = [
        (SAVED, "eins"),
        ("Some of your changes have been saved.", "zwei"),
        ("The printer is out of paper.", "drei"),
    ]
    await import_tmx(project, "old.tmx", tmx(*units))
    assert await matches(project, "All your changes have been lost.") == [
        (84, "eins"),
        (67, "zwei"),
    ]
    assert (await matches(project, SAVED.upper()))[0] == (99, "eins")


async def test_short_chinese_texts_match(project):
    await configure(project, source_locale="zh")
    await import_tmx(project, "zh.tmx", tmx(("删除此文件", "Diese Datei löschen"), source="zh-CN"))
    assert await matches(project, "删除该文件", source="zh") == [(80, "Diese Datei löschen")]


async def test_a_sentence_is_found_inside_a_paragraph(project):
    await add(project, {"guide.md": f"Press the button and wait a moment. {SAVED}\n"})
    await configure(project, locales=("de", "ja"))
    (name,) = await rows(project)
    await edit(project, name, f"Drücke den Knopf und warte kurz. {GESPEICHERT}")
    await edit(project, name, "ボタンを押してお待ちください。変更はすべて保存されました。", "ja")
    assert await matches(project, SAVED) == [(100, GESPEICHERT)]
    assert await matches(project, SAVED[:-1], locale="ja") == [(96, "変更はすべて保存されました。")]


async def test_a_paragraph_is_filled_from_a_memory_of_sentences(project, translate):
    bold = '<bpt i="1" x="1">{\\b </bpt>%s<ept i="1">}</ept>'
    press = (f"Press the {bold % 'big'} button now.", f"Drücke den {bold % 'großen'} Knopf.")
    await import_tmx(project, "old.tmx", tmx(press, (SAVED, GESPEICHERT)))
    partly = f"{SAVED} This one is new to us."
    await add(project, {"guide.md": f"Press the **big** button now. {SAVED}\n\n{partly}\n"})
    assert await translate() == ["This one is new to us."]
    (written,) = (await downloads(project)).values()
    assert written.startswith(f"Drücke den **großen** Knopf. {GESPEICHERT}\n")


async def test_concordance_searches_both_sides_whatever_the_case(project):
    await add(project, {"en.json": {"a": "A <b>big</b> street"}, "de.json": {"a": "<b>Straße</b>"}})
    await import_tmx(project, "old.tmx", tmx((SAVED, GESPEICHERT), ("Big streets", "Große Wege")))
    async with opened_memory(project) as memory:
        found = {
            phrase: [entry.place for entry in await memory.concordance(phrase, "en", "de", 10)]
            for phrase in ("BIG  street", "strasse", "änderung", "%")
        }
    assert list(found.values()) == [["en.json", "old.tmx"], ["en.json"], ["old.tmx"], []]


async def test_an_import_is_replaced_and_removed_whole(project, disk):
    machine = ("The printer is out of paper.", "Kein Papier.", 'creationid="MT!"')
    assert (await import_tmx(project, "a.tmx", tmx((SAVED, "alt"), machine))).machine == 1
    assert await matches(project, machine[0]) == []
    await import_tmx(project, "a.tmx", tmx(("Something else entirely", "x"), (SAVED, "neu")))
    assert await matches(project, SAVED) == [(100, "neu")]
    assert await matches(await Project.open(disk.crash().tab()), SAVED) == [(100, "neu")]
    (imported,) = imports_of(project.database)
    await remove_import(project, imported.id)
    assert await matches(project, SAVED) == []
    assert "Something else" not in "".join(disk.saved.iterdump())


def long_tmx(translation="Satz", count=1200):
    units = [
        (f"Sentence {n}<!-- </tu> -->", f"<![CDATA[{translation} {n}]]>") for n in range(count)
    ]
    return tmx(*units).replace(b"<tu ", b"\n<tu ")


@pytest.mark.parametrize("encoding", ["UTF-8", "UTF-16", "windows-1252"])
async def test_a_long_tmx_is_read_in_small_parts(project, monkeypatch, encoding):
    sizes = []

    def read(data, *rest):
        sizes.append(len(data))
        return read_document(data, *rest)

    monkeypatch.setattr(tmx_reading, "read_document", read)
    # The first parts have only another English, which is not the file's usual one.
    text = long_tmx("Größe").decode().replace('"en-US">', '"en-GB">', 300)
    data = f'<?xml version="1.0" encoding="{encoding}"?>\n{text}'.encode(encoding)
    read = await import_tmx(project, "a.tmx", data)
    assert read.source_locale == "en-US"
    assert [(source[0], targets) for source, targets in read.units] == [
        (f"Sentence {n}", {"de-DE": f"Größe {n}"}) for n in range(300, 1200)
    ]
    assert max(sizes) < len(text) / 5


@pytest.mark.parametrize(
    ("data", "line"),
    [(long_tmx().replace(b"Sentence 900", b"A & B"), 902), (long_tmx()[:-30], 1201)],
    ids=["ampersand", "cut short"],
)
async def test_an_error_in_a_long_tmx_names_the_files_own_line(project, data, line):
    with pytest.raises(TablocError, match=rf"bad\.tmx, line {line}: "):
        await import_tmx(project, "bad.tmx", data)


async def test_an_interrupted_import_is_never_seen_and_is_swept_away(project, disk, monkeypatch):
    await import_tmx(project, "a.tmx", tmx(("Sentence 7", "alt")))

    async def crash():
        await project.database.flush()
        raise asyncio.CancelledError

    with monkeypatch.context() as patch, pytest.raises(asyncio.CancelledError):
        patch.setattr(imports, "breathe", crash)
        await import_tmx(project, "a.tmx", long_tmx("Unfertig"))
    disk = disk.crash()
    assert "Unfertig" in "".join(disk.saved.iterdump())
    reopened = await Project.open(disk.tab())
    assert await matches(reopened, "Sentence 7") == [(100, "alt")]

    await asyncio.gather(*(import_tmx(reopened, name, long_tmx()) for name in ("a.tmx", "b.tmx")))
    assert [found.counts for found in imports_of(reopened.database)] == [{"de-DE": 1200}] * 2
    assert (await matches(reopened, "Sentence 7"))[0] == (100, "Satz 7")
    assert "Unfertig" not in "".join(disk.saved.iterdump())


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"<html></html>", "a TMX memory"),
        (tmx(("Bonjour", "Hallo"), source="fr"), "no texts in English"),
        (tmx(), "no translations"),
    ],
)
async def test_a_bad_tmx_is_refused_by_name(project, data, cause):
    with pytest.raises(TablocError, match=rf"bad\.tmx.*{cause}"):
        await import_tmx(project, "bad.tmx", data)


async def test_an_exported_memory_fills_the_same_files_elsewhere(project, translate, llm):
    def xliff(target):
        return (
            '<xliff version="1.2"><file original="a" source-language="en" target-language="de">'
            '<body><trans-unit id="1"><source>Put <g id="1">this</g> in <g id="2">that</g> box'
            f'<x id="3"/></source>{target}</trans-unit></body></file></xliff>'
        )

    sources = {"en.json": {"open": "Open", "b": "Tom & <b>{name}</b> say 1 < 2 to you"}}
    theirs = {"open": "Öffnen", "b": "<b>{name}</b> & Tom: 1 < 2"}
    done = '<target><x id="3"/>In <g id="2">jene</g> Box kommt <g id="1">dies</g></target>'
    await add(project, {**sources, "de.json": theirs, "a.xlf": xliff(done)})
    exported = await export_tmx(project)

    for _ in range(2):
        other = await Project.open(SharedDisk().tab())
        await configure(other, provider=llm(), locales=("de",))
        await import_tmx(other, "memory.tmx", exported)
        await add(other, {**sources, "a.xlf": xliff("")})
        await run(other, Access())
        assert await texts(other) == await texts(project)
        assert await export_tmx(other) == exported


async def test_a_formats_own_placeholders_survive_tmx(project):
    await add(project, {"en.ftl": "a = Sent with { -brand }\n", "de.ftl": "a = Mit { -brand }\n"})
    other = await Project.open(SharedDisk().tab())
    await import_tmx(other, "memory.tmx", await export_tmx(project))
    row = (await rows(project))["a"]
    async with opened_memory(other) as memory:
        (match,) = await memory.matches(row.block.source, "en", "de")
    assert (match.score, match.runs) == (100, row.target.runs)


async def test_searching_writes_nothing(project, disk):
    await add(project, {"en.json": {"a": SAVED}, "de.json": {"a": GESPEICHERT}})
    reader = await Project.open(disk.tab())
    assert await matches(reader, SAVED) == [(100, GESPEICHERT)]
    await edit(project, "a", "Gesichert.")
    assert await matches(reader, SAVED) == [(100, "Gesichert.")]
    assert (reader.database.active, reader.database.connection.total_changes) == (False, 0)
