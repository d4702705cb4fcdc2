import json

import pytest

from tabloc.errors import TablocError
from tabloc.formats.docx.version_1 import Succession
from tabloc.memory.cuts import cuts_of, recut
from tabloc.memory.paragraphs import ParagraphPair, SentencePair, cut, segments_of
from tabloc.model.blocks import Block
from tabloc.model.runs import spelled
from tabloc.model.targets import Maker, Origin, Target
from tabloc.project.editing.cutting import join_sentences, split_sentence, words_of
from tabloc.project.editing.edits import confirm_sentence, set_joined
from tabloc.project.editing.sentences import count_sentences
from tabloc.project.editing.undo import undo
from tabloc.project.exporting.quoting import quote
from tabloc.project.importing.word_upgrade import _sentence_facts
from tabloc.project.memory import export_tmx
from tests.project.editing.test_sentences import paragraph, type_in
from tests.support import add, downloads

SOURCE = "If it rains, we stay in. The tea is green. We pick it by hand.\n"
GERMAN = ["Wenn es regnet, bleiben wir.", "Der Tee ist grün.", "Wir pflücken ihn."]


@pytest.fixture(autouse=True)
async def guide(project):
    await add(project, {"guide.md": SOURCE})


async def shown(project):
    pairs = segments_of(await paragraph(project))
    return [(spelled(pair.source), spelled(pair.target), pair.confirmed) for pair in pairs]


async def split(project, index, words):
    row = await paragraph(project)
    await split_sentence(project, "de", row.id, index, words, segments_of(row)[index].stamp)
    return row


async def test_a_split_keeps_the_text_and_the_confirmations_and_can_be_undone(project):
    await type_in(project, GERMAN, confirm=True, sentence=1)
    before, written = await shown(project), await downloads(project)
    await split(project, 0, (3, 3))
    assert await shown(project) == [
        ("If it rains,", "Wenn es regnet,", False),
        ("we stay in.", "bleiben wir.", False),
        *before[1:],
    ]
    assert await count_sentences(project, "de", None) == (1, 4)
    assert await downloads(project) == written
    await undo(project)
    assert await shown(project) == before


async def test_cuts_outlast_edits_to_either_text(project):
    row = await split(project, 0, (3, 0))
    await type_in(project, ["Bei Regen", "bleiben wir.", *GERMAN[1:]], confirm=True, sentence=1)
    await add(project, {"guide.md": SOURCE.replace("If it", "When it").replace("green", "red")})
    expected = [("When it rains,", "Bei Regen", False), ("we stay in.", "bleiben wir.", True)]
    assert (await shown(project))[:2] == expected
    for joined in (True, False):
        await set_joined(project, "de", row.id, joined=joined)
    assert len(await shown(project)) == 4


async def test_neighbours_are_joined_down_to_one(project):
    row = await type_in(project, GERMAN, confirm=True, sentence=0)
    await join_sentences(project, "de", row.id, 2)
    assert [target for _, target, _ in await shown(project)] == [GERMAN[0], " ".join(GERMAN[1:])]
    await confirm_sentence(project, "de", row.id, 1)
    assert await count_sentences(project, "de", None) == (2, 2)
    await join_sentences(project, "de", row.id, 0)
    assert await shown(project) == [(SOURCE.strip(), " ".join(GERMAN), True)]
    with pytest.raises(TablocError, match="Only two sentences"):
        await join_sentences(project, "de", row.id, 0)


async def test_a_paragraph_that_does_not_line_up_is_split_by_hand(project):
    await type_in(project, ["Bei Regen bleiben wir. Den grünen Tee pflücken wir."])
    await split(project, 0, (6, 4))
    assert (await shown(project))[1][:2] == (
        "The tea is green. We pick it by hand.",
        "Den grünen Tee pflücken wir.",
    )


async def test_a_half_without_a_translation_makes_a_draft(project):
    await type_in(project, GERMAN, confirm=True)
    await split(project, 0, (3, 5))
    assert (await paragraph(project)).state == "draft"
    assert (await shown(project))[1] == ("we stay in.", "", False)


async def test_a_sentence_that_changed_meanwhile_is_not_split(project):
    row = await paragraph(project)
    stamp = segments_of(row)[0].stamp
    await type_in(project, GERMAN)
    with pytest.raises(TablocError, match="changed meanwhile"):
        await split_sentence(project, "de", row.id, 0, (3, 3), stamp)


async def test_a_run_sends_a_person_s_sentences(project, translate):
    await split(project, 0, (3, 0))
    await translate()
    pairs = await shown(project)
    assert len(pairs) == 4
    assert all(target for _, target, _ in pairs)
    assert await translate() == []


async def test_the_memory_the_quote_and_tmx_have_a_person_s_sentences(project, translate):
    await type_in(project, GERMAN, confirm=True)
    await split(project, 0, (3, 3))
    assert b"<seg>bleiben wir.</seg>" in await export_tmx(project)
    await add(project, {"more.md": "we stay in. Nobody has seen this.\n"})
    *_, counted = [one async for one in quote(project, "de")]
    assert sum(amount.segments for amount in counted.bands.values()) == 6
    await translate()
    assert (await downloads(project))["more.de.md"].startswith("bleiben wir. ")


def test_a_sentence_that_repeats_is_cut_in_each_place_as_it_was():
    pieces = [("Go on. Stop. ",), ("Go on. ",), ("Stop. ",), ("Go on. Stop. ",), ("End.",)]
    assert recut(cut(("".join(text for (text,) in pieces),)), cuts_of(pieces)) == pieces


def test_a_script_without_spaces_is_split_between_characters():
    assert words_of(("雨なら、家。",)) == [("雨",), ("な",), ("ら、",), ("家。",)]


@pytest.mark.parametrize("is_recoded", [False, True])
def test_the_release_s_confirmations_keep_the_sentences_that_it_cut(is_recoded):
    source = ("See Section 12. Taxes are extra.", "Pay now.")
    german = ("Siehe Abschnitt 12. Steuern kommen hinzu.", "Zahlen Sie.")
    block = Block("1", (" ".join(source),), kind="paragraph")
    target = Target((" ".join(german),), Origin(Maker.PERSON, "editor"), block.hash)
    stored = json.dumps({"confirmed": [SentencePair(source[:1], german[:1]).stamp]})
    assert len(segments_of(ParagraphPair(block, "de", target))) == 3
    row = ParagraphPair(block, "de", target, stored)
    if is_recoded:  # As a Word file's texts are.
        facts = _sentence_facts(row, row._replace(sentences=""), Succession(block, block))
        row = row._replace(sentences=json.dumps(facts))
    pairs = segments_of(row)
    assert [(*pair.source, pair.confirmed) for pair in pairs] == [
        (source[0], True),
        (source[1], False),
    ]
