import pytest

from tabloc.errors import TablocError
from tabloc.memory.paragraphs import assembled, lined_up, paired, sentence_pairs_of
from tabloc.model.runs import Code, spelled
from tabloc.project.configuring import configure
from tabloc.project.editing.edits import confirm_rows, confirm_sentence, save_edit, set_joined
from tabloc.project.editing.replacing import Replacement, find_hits, replace_hits
from tabloc.project.editing.sentences import count_sentences
from tabloc.project.editing.undo import undo
from tabloc.project.quality.findings import version_of, waive_finding
from tests.support import add, downloads, rows

SOURCE = "The tea is green. It grows on high hills. We pick it by hand.\n"
GERMAN = ["Der Tee ist grün.", "Er wächst auf Hügeln.", "Wir pflücken ihn."]


async def paragraph(project, locale="de"):
    (row,) = (await rows(project, locale)).values()
    return row


async def type_in(project, texts, locale="de", **options):
    row = await paragraph(project, locale)
    await save_edit(project, locale, row.id, [(t,) if t else () for t in texts], **options)
    return await paragraph(project, locale)


def shown(row):
    return [(spelled(piece.target), piece.confirmed) for piece in sentence_pairs_of(row)]


@pytest.fixture(autouse=True)
async def guide(project):
    await add(project, {"guide.md": SOURCE})


async def test_an_unfinished_paragraph_keeps_its_gaps_and_is_never_exported(project):
    row = await type_in(project, ["", "", GERMAN[2]], confirm=True, sentence=2)
    assert (row.state, shown(row)) == ("draft", [("", False), ("", False), (GERMAN[2], True)])
    assert await confirm_rows(project, "de", [row.id]) == 0

    hits = await find_hits(project, "de", [row.id], Replacement("Wir", "Sie"))
    await replace_hits(project, "de", hits)
    row = await paragraph(project)
    assert (row.state, shown(row)[2]) == ("draft", ("Sie pflücken ihn.", False))
    assert "pflücken" not in "".join((await downloads(project)).values())

    await type_in(project, GERMAN)
    assert (await downloads(project))["guide.de.md"] == " ".join(GERMAN) + "\n"


async def test_sentences_are_confirmed_and_counted_one_by_one(project, translate):
    await translate()
    machine = await paragraph(project)
    await confirm_sentence(project, "de", machine.id, 1)
    assert await count_sentences(project, "de", None) == (1, 3)
    assert await translate(again=True) == []

    for index in (0, 2):
        await confirm_sentence(project, "de", machine.id, index)
    row = await paragraph(project)
    assert (row.state, row.target.runs) == ("confirmed", machine.target.runs)

    row = await type_in(project, [GERMAN[0], *(text for text, _ in shown(row)[1:])])
    assert (row.state, [confirmed for _, confirmed in shown(row)]) == ("human", [False, True, True])
    await undo(project)
    assert await count_sentences(project, "de", None) == (3, 3)


async def test_a_sentence_may_become_two(project):
    texts = ["Der Tee? Grün.", *GERMAN[1:]]
    assert [text for text, _ in shown(await type_in(project, texts))] == texts


async def test_a_changed_source_asks_again_for_the_changed_sentence_alone(project):
    await confirm_rows(project, "de", [(await type_in(project, GERMAN)).id])
    await add(project, {"guide.md": SOURCE.replace("by hand", "by machine")})
    row = await paragraph(project)
    assert [confirmed for _, confirmed in shown(row)] == [True, True, False]

    row = await type_in(project, ["Der Tee ist so grün.", *GERMAN[1:]], confirm=True, sentence=0)
    assert row.state == "review"
    await confirm_sentence(project, "de", row.id, 2)
    assert (await paragraph(project)).state == "confirmed"


async def test_a_paragraph_can_be_edited_whole(project):
    row = await paragraph(project)
    await set_joined(project, "de", row.id, joined=True)
    assert shown(await paragraph(project)) == []
    row = await type_in(project, ["Der grüne Tee wächst auf Hügeln. Wir pflücken ihn."])
    assert row.state == "human"
    with pytest.raises(TablocError, match="do not line up"):
        await set_joined(project, "de", row.id, joined=False)


async def test_typing_by_sentence_outlasts_a_text_that_arrives_meanwhile(project):
    assert shown(await type_in(project, ["Alles in einem Satz."])) == []
    assert [text for text, _ in shown(await type_in(project, GERMAN))] == GERMAN


async def test_japanese_sentences_take_no_space(project):
    await configure(project, locales=("ja",))
    row = await type_in(project, ["緑です。", "丘で育ちます。", "手で摘みます。"], "ja")
    assert row.target.runs == ("緑です。丘で育ちます。手で摘みます。",)


def test_equal_numbers_of_sentences_are_not_enough():
    long = "This one goes on and on about many things, and then about a good many more. "
    sources = [("Short one. ",), ("Another. ",), (long,)]
    assert lined_up(sources, (f"Kurz. Noch einer. {long}",))
    assert not lined_up(sources, (f"Kurz, noch einer. {long}Und mehr.",))


async def test_a_programs_message_is_not_cut(project):
    await add(project, {"en.json": {"a": SOURCE}})
    assert sentence_pairs_of((await rows(project))["a"]) == []
    assert await count_sentences(project, "de", None) == (0, 3)


def test_a_space_inside_a_closing_tag_is_not_doubled():
    texts = [(Code("open", "tag", "<b>"), "One. ", Code("close", "tag", "</b>")), ("Two.",)]
    assert spelled(assembled(paired(texts, texts, "de"))) == "<b>One. </b>Two."


async def test_overriding_an_error_does_not_finish_a_paragraph(project):
    await add(project, {"guide.md": SOURCE.replace("by hand", "by <x-tool>hand</x-tool>")})
    row = await type_in(project, [GERMAN[0], "", ""])
    await waive_finding(project, "de", row.id, version_of(row), "tags")
    assert (await paragraph(project)).state == "draft"
