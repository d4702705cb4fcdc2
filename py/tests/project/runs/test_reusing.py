"""The sentence as the unit of reuse: in the quote, the plan, the run and the download."""

import asyncio
import json

import pytest

from tabloc.memory.adapting import adapted, outline
from tabloc.memory.paragraphs import segments_of
from tabloc.model.runs import MARKUP, Code, spelled
from tabloc.project.configuring import configure
from tabloc.project.editing.edits import clear_rows, confirm_rows, save_edit
from tabloc.project.editing.repeats import fill_repeats, repeats_to_fill
from tabloc.project.editing.undo import undo
from tabloc.project.exporting.files import export_files
from tabloc.project.exporting.quoting import Band, quote
from tabloc.project.memory import export_tmx, import_tmx, read_memory, removed_by
from tabloc.project.runs.planning import make_plan, request_preview
from tabloc.project.runs.running import run
from tabloc.store.overlays import FINDINGS
from tests.project.test_memory import tmx
from tests.support import add, downloads, rows, until

DELIVER, LIEFERT = "The supplier shall deliver the goods.", "Der Lieferant liefert die Ware."
PAY, ZAHLT = "The buyer shall pay within 30 days.", "Der Käufer zahlt binnen 30 Tagen."
TITLE, EIGENTUM = "Title passes when the price is paid.", "Das Eigentum geht mit Zahlung über."
PAY_SOON = "The buyer shall pay within 30 working days."
CLIENT = tmx((DELIVER, LIEFERT), (PAY, ZAHLT), (TITLE, EIGENTUM))


async def document(project, *paragraphs):
    await add(project, {"contract.md": "\n\n".join(paragraphs) + "\n"})
    return await all_rows(project)


async def all_rows(project):
    return list((await rows(project)).values())


async def stored(project):
    return [(row.target, row.sentences) for row in await all_rows(project)]


async def makers(project):
    return [[pair.maker for pair in segments_of(row)] for row in await all_rows(project)]


async def type_in(project, row, *texts, **options):
    await save_edit(project, "de", row.id, [(text,) if text else () for text in texts], **options)


async def test_the_quote_the_plan_and_the_run_agree(project, translate):
    await import_tmx(project, "client.tmx", CLIENT)
    new = "Nobody has seen this. Nor has anybody seen that."
    await document(project, f"{DELIVER} {PAY_SOON} {TITLE}", new, PAY.replace("30", "45"))
    *_, counted = [one async for one in quote(project, "de")]
    (plan,) = (await make_plan(project)).locales
    (batch,) = plan.batches
    assert request_preview(plan.provider, batch).count(f"{PAY_SOON} {TITLE}")
    assert batch.items[0].hints.paragraph == f"{DELIVER} {PAY_SOON} {TITLE}"
    assert batch.items[0].hints.similar == (PAY, ZAHLT)

    sent = await translate()
    assert sent == sorted(item.text for item in batch.items) == [new, PAY_SOON]
    assert counted.bands[Band.EXACT].segments == plan.known_sentences == 2
    free = counted.bands[Band.EXACT].words + len(PAY.split())
    assert sum(one.words for one in counted.bands.values()) - free == len(" ".join(sent).split())
    assert await makers(project) == [["memory", "machine", "memory"], ["machine"] * 2, ["memory"]]
    last = (await all_rows(project))[-1]
    assert (last.state, segments_of(last)[0].adapted) == ("review", True)
    (written,) = (await downloads(project)).values()
    assert written.startswith(LIEFERT)
    assert written.endswith("Der Käufer zahlt binnen 45 Tagen.\n")
    assert (await make_plan(project)).to_fill == 0


async def test_a_paragraph_that_was_paid_for_whole_stays_free(project, translate):
    (row,) = await document(project, f"{DELIVER} {PAY_SOON}")
    await translate()
    await import_tmx(project, "client.tmx", CLIENT)
    assert (await make_plan(project)).to_fill == 0
    found = project.store.begin().get_overlay(FINDINGS, row.block.key)["findings"]
    assert [LIEFERT in one["message"] for one in found if one["check"] == "unlike-memory"] == [True]

    await clear_rows(project, "de", [row.id])
    assert (await make_plan(project)).locales[0].saved == 1
    assert await translate() == []
    assert await makers(project) == [["memory", "machine"]]
    found = (project.store.begin().get_overlay(FINDINGS, row.block.key) or {}).get("findings", [])
    assert "unlike-memory" not in [one["check"] for one in found]


async def test_a_run_completes_a_persons_paragraph(project, translate, llm):
    row, _ = await document(project, f"{DELIVER} {PAY}", f"{TITLE} {DELIVER}")
    await type_in(project, row, LIEFERT, "")
    assert await translate() == [PAY, TITLE]
    assert await makers(project) == [["person", "machine"], ["machine", "memory"]]
    assert (await export_tmx(project)).decode().count("<tu>") == 1
    await configure(project, provider=llm("another"))
    assert await translate() == [TITLE]


@pytest.mark.parametrize("first", [LIEFERT, ""])
async def test_an_edit_during_the_run_wins(project, access, server, first):
    await import_tmx(project, "client.tmx", tmx((TITLE, EIGENTUM)))
    (row,) = await document(project, f"{DELIVER} {PAY} {TITLE}")
    await type_in(project, row, first, "", "")
    server.hold()
    running = asyncio.create_task(run(project, access))
    await until(lambda: server.texts)
    await type_in(project, row, first, ZAHLT, "", confirm=True, sentence=1)
    server.release()
    await running
    (row,) = await all_rows(project)
    assert [pair[1:4:2] for pair in segments_of(row)][1:] == [((ZAHLT,), True), ((), False)]


async def test_a_confirmed_sentence_fills_its_repeats(project, translate):
    found = await document(
        project, f"{PAY} {DELIVER}", f"{TITLE} {DELIVER}", DELIVER, f"{DELIVER} Go."
    )
    await type_in(project, found[3], "Meine eigenen Worte stehen hier.", "")
    await type_in(project, found[0], "", LIEFERT, confirm=True, sentence=1)
    assert await repeats_to_fill(project, "de", found[0].id) == [found[1].id, found[2].id]
    before = await stored(project)
    assert await fill_repeats(project, "de", found[0].id) == 2
    assert [row.state for row in await all_rows(project)] == [
        "draft",
        "draft",
        "confirmed",
        "draft",
    ]
    await undo(project)
    assert await stored(project) == before
    await undo(project, redo=True)
    assert await translate() == ["Go.", PAY, TITLE]


@pytest.mark.parametrize("by_person", [True, False])
@pytest.mark.parametrize("changed", [PAY_SOON, f"{PAY_SOON} Cash is not accepted."])
async def test_one_changed_sentence_costs_one_sentence(project, translate, by_person, changed):
    (row,) = await document(project, f"{DELIVER} {PAY} {TITLE}")
    if by_person:
        await type_in(project, row, LIEFERT, ZAHLT, EIGENTUM, confirm=True)
    await translate()
    first, _, last = (spelled(pair.target) for pair in segments_of((await all_rows(project))[0]))
    await document(project, f"{DELIVER} {changed} {TITLE}")
    for _ in range(2):
        (export,) = await export_files(project)
        assert export.data.decode() == f"{first} {changed} {last}\n"
        assert export.summary.split()[0] == str(changed.count("."))
        assert export.summary.endswith("left in the source language")

    stale = await stored(project)
    await add(project, {export.path: export.data.decode()})
    assert await stored(project) == stale, "the download was taken for a person's work"
    if by_person:
        assert (await translate(), await stored(project)) == ([], stale)
        return
    assert " ".join((await translate())[::-1]) == changed
    (row,) = await all_rows(project)
    (done,) = await export_files(project)
    assert (done.summary, done.data.decode().startswith(first)) == ("", True)
    await add(project, {export.path: export.data.decode()})
    assert (await all_rows(project))[0].target.runs == row.target.runs


async def test_a_sentence_added_to_a_persons_paragraph_is_sent_alone(project, translate):
    (row,) = await document(project, f"{DELIVER} {TITLE}")
    await type_in(project, row, LIEFERT, EIGENTUM, confirm=True)
    await document(project, f"{DELIVER} {PAY} {TITLE}")
    assert await translate() == [PAY]
    (row,) = await all_rows(project)
    assert spelled(row.target.alternative) == f"{LIEFERT} {EIGENTUM}"
    assert [pair.confirmed for pair in segments_of(row)] == [True, False, True]


async def test_a_paragraph_written_as_one_text_is_left_to_its_person(project, translate):
    (row,) = await document(project, f"{DELIVER} {PAY}")
    await type_in(project, row, f"{LIEFERT} {ZAHLT}")
    await document(project, f"{DELIVER} {PAY_SOON}")
    assert await translate() == []


async def test_tmx_is_exported_by_sentence(project):
    (row,) = await document(project, f"{DELIVER} {PAY}")
    await type_in(project, row, LIEFERT, ZAHLT)
    await confirm_rows(project, "de", [row.id])
    read = await read_memory(project, "out.tmx", await export_tmx(project))
    assert [(s[0], t["de"]) for s, t in read.units] == [(DELIVER, LIEFERT), (PAY, ZAHLT)]


async def test_a_unit_may_be_marked_as_a_machines(project):
    marked = CLIENT.replace(b'tuid="0"', b'creationid="MT!"')
    marked = marked.replace(b'tuid="1"', b'creationid="MT!" changeid="ann"')
    await import_tmx(project, "client.tmx", CLIENT)
    read = await read_memory(project, "client.tmx", marked)
    assert (read.machine, await removed_by(project, read)) == (1, [(DELIVER,)])


def tagged(text):
    codes = {"[": Code("open", MARKUP, "<b>"), "]": Code("close", MARKUP, "</b>")}
    codes["^"] = Code("placeholder", MARKUP, "<note/>")
    return tuple(codes.get(piece, piece) for piece in text.split("|") if piece)


@pytest.mark.parametrize(
    ("old", "target", "new", "locale", "expected"),
    [
        ("Pay 1,500.50.", "Zahle 1.500,50.", "Pay 22,000.10.", "de", "Zahle 22.000,10."),
        ("From 2 to 3.", "Von 2 bis 3.", "From 3 to 2.", "de", "Von 3 bis 2."),
        ("In 21 days.", "Через 21 день.", "In 25 days.", "ru", ""),
        ("In 12 days.", "In zwölf Tagen.", "In 14 days.", "de", ""),
        ("From 5 to 5.", "Von 5 bis 5.", "From 5 to 6.", "de", ""),
        ("Pay 1,500.", "Payez 1 500.", "Pay 2,500.", "fr", ""),
        ("Pay |[|now|]|.", "Zahle |[|jetzt|]|.", "Pay now.", "de", "Zahle jetzt."),
        ("Pay now.", "Zahle jetzt.", "[|Pay now.|]|^", "de", "[|Zahle jetzt.|]|^"),
        ("Ask Acme.", "Frag Acme.", "Ask |[|Acme|]|.", "de", "Frag |[|Acme|]|."),
        ("Pay now.", "Zahle jetzt.", "Pay |[|now|]|.", "de", ""),
    ],
)  # fmt: skip
def test_numbers_and_tags_are_adapted_only_where_that_is_certain(
    old, target, new, locale, expected
):
    assert outline(tagged(old)) == outline(tagged(new))
    assert adapted(tagged(old), tagged(target), tagged(new), locale) == tagged(expected)


def test_the_command_line_takes_memories(tabloc, tmp_path):
    (tmp_path / "en.md").write_text(f"{DELIVER} {PAY_SOON} {TITLE}\n")
    (tmp_path / "a.tmx").write_bytes(tmx((DELIVER, LIEFERT)))
    (tmp_path / "b.tmx").write_bytes(tmx((TITLE, EIGENTUM)))

    def known(*options):
        ran = tabloc("translate", "--provider", "openai", "--dry-run", "--json", *options)
        return json.loads(ran.out)["locales"][0]["known_sentences"]

    assert known("en.md", "--to", "de", "--memory", "a.tmx", "--memory", "b.tmx") == 2
    config = 'locales = ["de"]\nmemory = ["a.tmx"]\n'
    config += '[[files]]\nsource = "en.md"\ntarget = "{locale}.md"\n'
    (tmp_path / "tabloc.toml").write_text(config)
    assert (known(), known("--memory", "b.tmx")) == (1, 2)
    (tmp_path / "a.tmx").unlink()
    assert "correct the memory's path" in tabloc("translate", "--provider", "pseudo").err
