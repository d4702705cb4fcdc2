import random

import pytest

from tabloc.alignment import aligning
from tabloc.alignment.sheet import CORRECTIONS, AlignedRow, TranslatedPiece
from tabloc.errors import TablocError
from tabloc.formats.base import ReadOptions
from tabloc.formats.registry import read_document
from tabloc.inline.validate import problems
from tabloc.model.runs import plain_text, spelled
from tabloc.project.configuring import configure
from tabloc.project.editing.edits import confirm_rows, save_edit
from tests.support import add, downloads, edit, rows

GUIDE = """# Brewing tea

Boil 500 ml of water.

Let it cool for 3 minutes. Then pour it over the leaves.

See [the shop](https://shop.example/tea) for more.
"""
GERMAN = """# Tee aufbrühen

> Anmerkung des Übersetzers: Dieser Text wurde für die deutsche Ausgabe gekürzt und neu geordnet.

Koche 500 ml Wasser.

Lass es 3 Minuten abkühlen.

Gieße es dann über die Blätter.

Mehr gibt es [im Laden](https://shop.example/tea).
"""


async def opened(project, files):
    await add(project, files)
    (record,) = aligning.awaiting_alignment(project.files.all())
    return await aligning.open_alignment(project, record.id)


async def from_corpus(project, corpus, *names):
    await configure(project, locales=())
    return await opened(project, {n.split("/")[1]: (corpus / n).read_bytes() for n in names})


def by_source(alignment):
    lines = [line for line in alignment.lines if line.source is not None]
    return [plain_text(line.runs) for line in lines]


async def test_nothing_is_adopted_or_written_until_it_is_confirmed(project):
    alignment = await opened(project, {"guide.md": GUIDE, "guide.de.md": GERMAN})
    assert not any(row.target for row in (await rows(project)).values())
    assert await downloads(project) == {}

    assert await aligning.confirm_alignment(project, alignment, trust_doubtful=True) == 4
    note = GERMAN.split("\n\n")[1]
    expected = GERMAN.replace(f"{note}\n\n", "").replace("abkühlen.\n\n", "abkühlen. ")
    assert await downloads(project) == {"guide.de.md": expected}
    assert aligning.awaiting_alignment(project.files.all()) == []
    assert [texts for _, texts in aligning.aligned_files(project)] == [[note[2:]]]
    assert aligning.original_of(project, alignment.record.id) == ("guide.de.md", GERMAN.encode())


async def test_a_pair_in_doubt_is_only_a_draft(project):
    alignment = await opened(project, {"guide.md": GUIDE, "guide.de.md": GERMAN})
    await aligning.confirm_alignment(project, alignment)
    found = [row.state for row in (await rows(project)).values()]
    assert found == ["human", "human", "draft", "human"]


async def test_a_file_that_changed_meanwhile_stops_it(project):
    alignment = await opened(project, {"guide.md": GUIDE, "guide.de.md": GERMAN})
    await add(project, {"guide.md": GUIDE.replace("Boil", "Heat")})
    with pytest.raises(TablocError, match="changed meanwhile"):
        await aligning.confirm_alignment(project, alignment)


@pytest.mark.parametrize(
    ("source", "theirs"), [("```\ncode\n```\n", GERMAN), (GUIDE, "```\ncode\n```\n")]
)
async def test_a_file_without_texts_gives_no_pairs(project, source, theirs):
    alignment = await opened(project, {"guide.md": source, "guide.de.md": theirs})
    assert alignment.lines
    assert await aligning.confirm_alignment(project, alignment) == 0


def sheet(*pairs):
    return [
        AlignedRow(source, (TranslatedPiece(place, (text,)),) if text else ())
        for place, (source, text) in enumerate(pairs)
    ]


@pytest.mark.parametrize(
    ("how", "at", "expected"),
    [
        ("down", 0, [(0, ""), (1, "Aa. Bb."), (2, "Cc.")]),
        ("up", 1, [(None, "Aa. Bb."), (0, "Cc."), (1, ""), (2, "")]),
        ("join", 1, [(0, "Aa. Bb. Cc."), (1, ""), (2, "")]),
        ("split", 0, [(0, "Aa."), (1, "Bb. Cc."), (2, "")]),
        ("unpair", 1, [(0, "Aa. Bb."), (1, ""), (None, "Cc."), (2, "")]),
    ],
)
def test_corrections(how, at, expected):
    lines, _ = CORRECTIONS[how](sheet((0, "Aa. Bb."), (1, "Cc."), (2, "")), at)
    assert [(line.source, plain_text(line.runs)) for line in lines] == expected


def test_no_run_of_corrections_loses_a_word_or_a_source():
    chance = random.Random(5)
    for _ in range(200):
        lines = sheet((0, "Aa bb. Cc."), (None, "Dd ee"), (1, ""), (2, "Ff."), (3, "Gg. Hh."))
        for _ in range(12):
            correct = chance.choice(list(CORRECTIONS.values()))
            lines, _ = correct(lines, chance.randrange(len(lines)))
        assert [line.source for line in lines if line.source is not None] == [0, 1, 2, 3]
        words = " ".join(plain_text(line.runs) for line in lines).split()
        assert sorted(words) == ["Aa", "Cc.", "Dd", "Ff.", "Gg.", "Hh.", "bb.", "ee"]


async def test_a_long_stretch_that_one_file_lacks_does_not_shift_the_rest(project):
    chance = random.Random(1)
    lengths = [chance.randrange(3, 40) for _ in range(300)]
    kept = [n for n in range(300) if not 100 <= n < 160]
    source = "\n\n".join(f"Step {n + 10}: {'word ' * lengths[n]}" for n in range(300))
    german = "\n\n".join(f"Schritt {n + 10}: {'Vokabel ' * lengths[n]}" for n in kept)
    await add(project, {"a.md": source, "a.de.md": german})
    alignment = await aligning.open_alignment(project, project.files.at("a.de.md").id)
    pairs = [(line.source, line.pieces[0].place) for line in alignment.lines if line.is_pair]
    assert pairs == [(n, place) for place, n in enumerate(kept)]


async def test_equal_times_outweigh_words_that_only_look_alike(project):
    chance = random.Random(2)
    words = ["".join(chance.choices("abcdefghijklmnop", k=6)) for _ in range(900)]

    def clock(seconds):
        return f"00:{seconds // 60:02}:{seconds % 60:02},000"

    def cues():
        return "".join(
            f"{n + 1}\n{clock(3 * n)} --> {clock(3 * n + 2)}"
            f"\n{' '.join(chance.choices(words, k=6)).capitalize()}.\n\n"
            for n in range(200)
        )

    alignment = await opened(project, {"a.en.srt": cues(), "a.de.srt": cues()})
    pairs = [(line.source, line.pieces[0].place) for line in alignment.lines if line.is_pair]
    assert pairs == [(n, n) for n in range(200)]


async def test_real_subtitles_that_are_cut_otherwise(project, corpus):
    alignment = await from_corpus(
        project, corpus, "srt/hf-pipeline.en.srt", "srt/hf-pipeline.fr.srt"
    )
    # The first word of each source text's translation, model-labelled.
    starts = (
        "- - - La La Elle Le Prenons Ce Ici, Vous La Ici, Le Ici, Le Pour La Jusqu'à En Le Revenons"
        " C'est Lorsque Générer le Dans Une La Ici, L'argument Une En Obtenir Enfin, Ici, Voici"
        " Essayez - -"
    )
    assert [(text or "-").split()[0] for text in by_source(alignment)] == starts.split()
    assert alignment.unpaired == []


async def test_real_subtitles_in_two_languages_pair_the_translation(project, corpus):
    alignment = await from_corpus(
        project, corpus, "srt/hf-pipeline.en.srt", "srt/hf-pipeline.zh-CN.srt"
    )
    assert not any(text.isascii() for text in by_source(alignment))
    for line in (line for line in alignment.lines if line.is_pair):
        theirs = alignment.theirs[line.pieces[0].place]
        assert theirs.properties["start"] == alignment.source[line.source].properties["start"]


async def test_a_real_document_with_extra_and_merged_paragraphs(project, corpus):
    alignment = await from_corpus(
        project, corpus, "markdown/hf-course.en.mdx", "markdown/hf-course.fr.mdx"
    )
    places = [line.pieces[0].place for line in alignment.lines if line.source is not None]
    # Model-labelled: four paragraphs are the translation's own, and one stands for three.
    assert places == sorted([*(n for n in range(58) if n not in (1, 20, 24, 45)), 41, 41])


@pytest.mark.parametrize(
    ("name", "source", "theirs"),
    [
        ("a.md", "Map each token to [an id](/ids).\n", "Jedes *Token* wird [eine Id](/de/ids).\n"),
        ("a.md", "Call `run` with the token.\n", "Rufe `lauf` mit dem <i>Token</i> **auf**.\n"),
        (
            "a.html",
            '<p>See <a href="/a">it</a>.</p>',
            '<p>Sieh <a href="/de">es</a> <b>an</b>.</p>',
        ),
    ],
)
async def test_a_translators_own_markup_is_written_back(project, name, source, theirs):
    translation = name.replace(".", ".de.")
    is_adopted = name == "a.md"  # One paragraph with the same outline is paired when it is added.
    if is_adopted:
        await add(project, {name: source, translation: theirs})
    else:
        alignment = await opened(project, {name: source, translation: theirs})
        await aligning.confirm_alignment(project, alignment, trust_doubtful=True)
    (row,) = (await rows(project)).values()
    assert row.state == "human"
    assert await downloads(project) == {translation: theirs}


async def test_a_paragraph_with_its_own_link_or_italics_is_confirmed_and_edited(project, corpus):
    alignment = await from_corpus(
        project, corpus, "markdown/hf-course.en.mdx", "markdown/hf-course.fr.mdx"
    )
    await aligning.confirm_alignment(project, alignment, trust_doubtful=True)
    found = (await rows(project, "fr")).values()
    free = [r for r in found if r.target and problems(r.block.source, r.target.runs, "fr")]
    assert len(free) >= 19
    assert {row.state for row in free} == {"human"}
    assert await confirm_rows(project, "fr", [row.id for row in free]) == len(free)
    for row in free:
        await save_edit(project, "fr", row.id, [(*row.target.runs, " Relu.")])
    (written,) = (await downloads(project)).values()
    assert written.count(" Relu.") == len(free)


async def test_no_paired_text_of_a_real_document_leaves_the_download(project, corpus):
    alignment = await from_corpus(
        project, corpus, "markdown/hf-course.en.mdx", "markdown/hf-course.fr.mdx"
    )
    await aligning.confirm_alignment(project, alignment)
    (written,) = (await downloads(project)).values()
    blocks = read_document(written.encode(), ReadOptions(), "mdx").blocks
    wanted = [" ".join(spelled(line.runs).split()) for line in alignment.lines if line.is_pair]
    assert [" ".join(spelled(block.source).split()) for block in blocks] == wanted


async def test_subtitles_keep_their_line_breaks_until_a_person_changes_them(project):
    cues = "1\n00:00:01,000 --> 00:00:03,000\n{}\n\n2\n00:00:03,000 --> 00:00:06,000\n{}\n"
    german = cues.format("Wir\ngehen, wenn um 5 die", "Flut kommt.")
    files = {"a.en.srt": cues.format("We go", "when the tide comes at 5."), "a.de.srt": german}
    await aligning.confirm_alignment(project, await opened(project, files), trust_doubtful=True)
    assert await downloads(project) == {"a.de.srt": german}

    (key,) = await rows(project)
    for text, expected in (
        ("Wir gehen,\nwenn\n\num 5 die Flut kommt.", ("Wir gehen,\nwenn", "um 5 die Flut kommt.")),
        ("Wir gehen, wenn um 5 die Flut kommt.", ("Wir gehen,", "wenn um 5 die Flut kommt.")),
    ):
        await edit(project, key, text)
        assert await downloads(project) == {"a.de.srt": cues.format(*expected)}
