"""Two projects pass a contract back and forth."""

import re
import sqlite3
from contextlib import closing

import pytest
from lxml import etree

from tabloc.formats.base import ReadOptions
from tabloc.formats.docx.version_1 import FirstReading
from tabloc.formats.ooxml.package import Package
from tabloc.formats.xliff import read
from tabloc.handoff.detection import is_zipped
from tabloc.handoff.sending import HandoffKind
from tabloc.handoff.units import FlatForms, SentUnit, UnitStage, key_stamp, source_stamp
from tabloc.model.runs import plain_text, spelled
from tabloc.project.configuring import configure
from tabloc.project.editing.cutting import join_sentences
from tabloc.project.editing.edits import save_edit
from tabloc.project.project import Project
from tabloc.project.runs.running import run
from tabloc.project.runs.selection import Selection
from testkit.released import unpack_released
from tests.handoff.desk import Desk
from tests.support import SharedDisk, add, downloads, edit, rows, states

X = "{urn:oasis:names:tc:xliff:document:1.2}"
versions = pytest.mark.parametrize("kind", [HandoffKind.XLIFF_1, HandoffKind.XLIFF_2])


@versions
async def test_three_rounds(ours, theirs, kind):
    await ours.write("The", "Der Käufer zahlt vorab.", confirm=True)
    await ours.write("Prices", "Preise sind brutto.")
    await ours.say("Returns", "Is this still true?", "Ana")
    await add(theirs.project, {"job.de.xlf": await ours.send(kind)})
    assert await theirs.standing() == await ours.standing()
    assert list((await states(theirs.project)).values()).count("machine") == 4
    assert await theirs.comments() == await ours.comments()
    assert await ours.take(await theirs.download()) == {}

    await theirs.write("Terms")
    await theirs.write("Prices")
    await theirs.write("The", "Der Käufer zahlt im Voraus.", confirm=True)
    await theirs.write("Returns", "Retouren sind frei.")
    await theirs.say("Returns", "Yes & <always>", "Ben")
    first = await theirs.download()
    assert await ours.take(first) == {"applied": 2, "signed_off": 2}
    assert await ours.standing() == await theirs.standing()

    await theirs.write("Returns", "Retouren sind kostenlos.")
    await theirs.write("Terms", "Verkaufsbedingungen")
    await ours.write("Offers", "Angebote enden im Mai.")
    assert await ours.take(await theirs.download()) == {"applied": 2}
    assert await ours.take(first) == {}

    await ours.write("Terms", "AGB")
    await add(theirs.project, {"job.de.xlf": await ours.send(kind)})
    assert await theirs.texts() == await ours.texts()
    assert await theirs.standing() == await ours.standing()
    await theirs.write("Goods")
    await theirs.write("Returns", "Rückgaben sind kostenlos.", confirm=True)
    await theirs.say("Terms", "Too short?")
    assert await ours.take(await theirs.download()) == {"applied": 1, "signed_off": 1}
    assert list((await states(ours.project)).values()) == ["human", "confirmed", "human"]
    assert "review" not in (await states(theirs.project)).values()
    assert await theirs.comments() == await ours.comments()
    assert await ours.comments() == [
        ("Returns", "Ana", "Is this still true?"),
        ("Returns", "Ben", "Yes & <always>"),
        ("Terms", "", "Too short?"),
    ]


@versions
async def test_only_the_same_sentence_conflicts(blank, theirs, kind):
    await add(theirs.project, {"job.de.xlf": await blank.send(kind)})
    await theirs.write("Offers", "Angebote enden im Mai.")
    await theirs.write("The", "Ihre Fassung.")
    await theirs.say("Goods", "Which goods?")
    await blank.write("Prices", "Preise sind brutto.")
    await blank.write("The", "Meine Fassung.")
    assert await blank.take(await theirs.download()) == {"applied": 1, "conflict": 1}
    _, first, second = (row.target for row in (await rows(blank.project)).values())
    assert (first.runs, first.alternative) == (("Ihre Fassung.",), ("Meine Fassung.",))
    assert (second.runs, second.review) == (("Preise sind brutto. Angebote enden im Mai.",), None)
    assert await blank.comments() == [("Goods", "", "Which goods?")]


@versions
async def test_their_machine_is_neither_paid_again_nor_a_person(
    ours, theirs, kind, llm, access, server
):
    await add(theirs.project, {"job.de.xlf": await ours.send(kind)})
    await configure(theirs.project, provider=llm())
    server.reset()
    await run(theirs.project, access, Selection())
    assert not server.texts

    document = read(await ours.send(kind), ReadOptions("job.xlf"))
    title = document.blocks[0].id
    retranslated = document.found["de"][title].as_output._replace(runs=("Bedingungen",))
    await ours.take(document.write("de", {title: retranslated}, document.data).data)
    assert next(iter((await states(ours.project)).values())) == "draft"


async def test_two_colleagues_do_conflict(ours):
    def corrected(**texts):
        root = etree.fromstring(sent)
        marks = root.findall(f".//{X}target/{X}mrk")
        for index, text in texts.items():
            marks[int(index[1])].text = text
        return etree.tostring(root)

    sent = await ours.send(HandoffKind.XLIFF_1)
    assert await ours.take(corrected(s0="Er zahlt vorab.", s3="Alles brutto.")) == {"applied": 2}
    assert await ours.take(corrected(s0="Sie zahlt vorab.")) == {"conflict": 1}


async def test_another_tool_drops_what_it_does_not_know_and_adds_notes(ours):
    await ours.write("The", "Der Käufer zahlt vorab.", confirm=True)
    await ours.say("Returns", "Still true?", "Ana")
    root = etree.fromstring(await ours.send(HandoffKind.XLIFF_1))
    etree.strip_attributes(root, "{urn:tabloc:hand-off}*")
    title, first, second = root.iter(f"{X}trans-unit")
    etree.SubElement(title, f"{X}note", {"from": "Cem"}).text = "Fine"
    first.findall(f"{X}target/{X}mrk")[2].text = "Retouren sind frei."
    second.find(f"{X}target").set("state", "signed-off")
    etree.SubElement(second.findall(f"{X}target/{X}mrk")[1], f"{X}mrk", comment="Which year?")
    assert await ours.take(etree.tostring(root)) == {"applied": 1, "signed_off": 2}
    assert await ours.take(etree.tostring(root)) == {}
    assert list((await ours.standing()).values()) == [
        *("machine", "confirmed", "machine", "person", "confirmed", "confirmed")
    ]
    assert await ours.comments() == [
        ("Offers", "", "Which year?"),
        ("Returns", "Ana", "Still true?"),
        ("Terms", "Cem", "Fine"),
    ]


def xliff(unit, target, unit_id="a", source="Pay now"):
    return (
        '<xliff version="1.2" xmlns:mq="MQXliff" xmlns:m="urn:m">'
        '<file original="terms.md" source-language="en" target-language="de"><body>'
        f'<trans-unit id="{unit_id}" {unit}><source>{source}</source><target {target}'
        "</target></trans-unit></body></file></xliff>"
    )


async def test_a_paragraph_that_was_sent_whole_comes_back(ours):
    row = (await ours.segments())["Prices"][0]
    stamps = key_stamp(row.block), source_stamp(row.block)
    sent = SentUnit(
        "de", *stamps, UnitStage.REVIEW, FlatForms(row.block, "de", row.target.runs).stamp
    )
    data = xliff("", 'state="translated">Alles ist brutto. Es gilt bis Mai.', sent.unit_id(0))
    assert await ours.take(data.encode()) == {"applied": 1}
    assert (await ours.texts())["Offers"] == "Es gilt bis Mai."


@pytest.mark.parametrize(
    ("unit", "target", "state"),
    [
        ("", 'state="needs-review-translation" state-qualifier="mt-suggestion"', "draft"),
        ("", 'state="translated" state-qualifier="leveraged-mt"', "draft"),
        ("", 'state="x-machine-translated"', "draft"),
        ('mq:status="MachineTranslated"', "", "machine"),
        ('mq:status="PreTranslated"', "", "draft"),
        ('m:confirmed="0"', "", "draft"),
        ("", 'state-qualifier="fuzzy-match"', "draft"),
        ("", 'state="x-fuzzy"', "draft"),
        ("", 'state="signed-off" state-qualifier="leveraged-mt"', "human"),
        ("", 'state="translated" state-qualifier="fuzzy-match"', "human"),
    ],
)
async def test_a_mark_in_any_xliff_is_believed_until_a_person_edits(
    project, theirs, unit, target, state
):
    await add(project, {"job.de.xlf": xliff(unit, f"{target}>Jetzt zahlen")})
    assert await states(project) == {"a": state}
    await edit(project, "a", "Zahle jetzt")
    await add(theirs.project, await downloads(project))
    # memoQ is told that the edit has not been confirmed.
    assert await states(theirs.project) == {"a": "draft" if "mq:" in unit else "human"}


@versions
async def test_sentences_that_a_person_joined_go_out_and_come_back_as_one(ours, theirs, kind):
    before = len(await ours.texts())
    row, *_ = (await ours.segments())["Prices"]
    await join_sentences(ours.project, "de", row.id, 0)
    await add(theirs.project, {"job.de.xlf": await ours.send(kind)})
    assert len(await theirs.texts()) == before - 1
    await theirs.write("Prices", "Beides in einem Satz.")
    assert await ours.take(await theirs.download()) == {"applied": 1}
    assert await ours.texts() == await theirs.texts()


async def test_word_texts_that_the_release_sent_come_back_with_todays_codes(tmp_path):
    unpack_released("word", tmp_path)
    disk = SharedDisk()
    with closing(sqlite3.connect(tmp_path / ".tabloc/store.db")) as stored:
        stored.backup(disk.saved)
    old = FirstReading((tmp_path / "en.docx").read_bytes(), ReadOptions("en.docx"))
    block = next(b for b in old.blocks if "invoice" in plain_text(b.source))
    block.path = "en.docx"
    desk = Desk(await Project.open(disk.tab()))
    history = desk.project.store.history((await rows(desk.project))[block.id].id, "de")
    then = next(entry.target for entry in history if entry.target.source == block.hash)
    forms = FlatForms(block, "de", then.runs)
    sent = SentUnit("de", key_stamp(block), source_stamp(block), UnitStage.TRANSLATED, forms.stamp)
    markup = re.sub(
        r"<(\d+)(/?)>",
        lambda m: f'<{"x" if m[2] else "g"} id="{m[1]}"{m[2]}>',
        forms.sources[0].text,
    )
    markup = re.sub(r"</\d+>", "</g>", markup).replace("invoice", "Rechnung")

    data = xliff("", f">{markup}", sent.unit_id(0))
    assert await desk.take(data.encode()) == {"applied": 1}
    row = (await rows(desk.project))[block.id]
    assert row.block.hash != block.hash
    assert spelled(row.target.runs) == spelled(row.block.source).replace("invoice", "Rechnung")


@pytest.mark.parametrize("kind", list(HandoffKind))
async def test_a_paragraph_that_no_longer_lines_up_keeps_both_versions(ours, kind):
    await ours.write("Offers", "Angebote enden im Mai.")
    sent = await ours.send(kind)
    row = (await ours.segments())["Offers"][0]
    await save_edit(ours.project, "de", row.id, [("Alles brutto, und nur bis Mai.",)])
    assert await ours.take(sent) == {}
    if is_zipped(sent):
        package = Package(sent)
        name = "word/document.xml" if kind is HandoffKind.WORD else "xl/worksheets/sheet1.xml"
        sent = package.repacked({name: package.xml(name).text.replace("im Mai", "bald").encode()})
    else:
        sent = sent.replace(b"im Mai", b"bald")
    assert await ours.take(sent) == {"conflict": 1}
    target = (await rows(ours.project))[row.block.id].target
    assert plain_text(target.runs).endswith(" Angebote enden bald.")
    assert target.alternative == ("Alles brutto, und nur bis Mai.",)
