import re
from xml.etree.ElementTree import fromstring

import pytest

from tabloc.errors import FormatError
from tabloc.formats.base import ReadOptions
from tabloc.formats.registry import read_document
from tabloc.model.blocks import RECEIVED_AS, TRACKED_CHANGES
from tabloc.model.runs import Code
from tabloc.project.editing.comments import add_comment, comments_on, delete_comment, new_comment
from tabloc.project.editing.edits import clear_rows, confirm_rows, set_excluded
from tabloc.project.editing.replacing import Replacement, find_hits
from tabloc.project.exporting.files import export_files
from tabloc.project.memory import export_tmx
from tabloc.ui.components.runs import chip_of
from testkit.agency import sample, trados_package, unzipped, zipped
from tests.support import add, downloads, edit, rows, states

REVIEW = sample("review.sdlxliff")


def unit(text, key):
    return re.search(rf'<trans-unit id="{key}".*?</trans-unit>', text)[0]


async def download(project):
    (text,) = (await downloads(project)).values()
    assert fromstring(text).tag.endswith("xliff")
    return text


async def test_memoq_statuses_are_read_and_go_back_as_what_they_are(project, translate):
    original = sample("statuses.mqxliff")
    await add(project, {"job.mqxliff": original})
    found = list((await states(project)).values())
    assert found == ["missing", "draft", "draft", "locked", "locked"]
    assert await download(project) == original
    assert await translate() == ["Open the valve slowly."]
    assert 'mq:status="MachineTranslated"' in unit(await download(project), 1)

    await edit(project, "1", "Öffnen Sie das Ventil langsam.", confirm=True)
    await edit(project, "3", "Schließen Sie das Ventil.")
    text = await download(project)
    assert 'mq:status="ManuallyConfirmed"' in unit(text, 1)
    assert 'mq:status="PartiallyEdited"' in unit(text, 3) and "das Ventil." in unit(text, 3)
    assert [unit(text, n) for n in (2, 4, 5)] == [unit(original, n) for n in (2, 4, 5)]
    assert await download(project) == text
    assert (await states(project))["3"] == "human"
    memory = (await export_tmx(project)).decode()
    assert "das Ventil." in memory and "Abdeckung" not in memory


def test_memoq_tags_are_named_even_where_they_overlap():
    data = sample("tags.mqxliff").encode()
    nested, overlapping, limited = read_document(data, ReadOptions("a.mqxliff")).blocks

    def labels(block):
        return [chip_of(run, block).label for run in block.source if isinstance(run, Code)]

    assert labels(nested) == ["bold", "/bold", "italic", "/italic"]
    assert labels(overlapping) == ["bold", "italic", "/bold", "/italic"]
    assert limited.max_length == 10


async def test_a_trados_review_is_shown_and_survives_edits(project):
    await add(project, {"job.sdlxliff": REVIEW})
    shown = await rows(project)
    found = [row.state.value for row in shown.values()]
    assert found == ["draft", "draft", "locked", "confirmed", "missing", "confirmed"]
    said = {key: row.block.properties.get(RECEIVED_AS + "de-DE") for key, row in shown.items()}
    assert (said["u1"], said["u2"]) == ("Rejected", "Draft · 82% match · Client TM")
    assert '["del", "Kran"]' in shown["u4"].block.properties[TRACKED_CHANGES + "de-DE"]
    ((comment,),) = comments_on(project, list(shown.values())).values()
    assert (comment.author, comment.read_only) == ("PM", True)
    assert await download(project) == REVIEW

    await edit(project, "u1", "Öffnen Sie das Ventil langsam!", confirm=True)
    await confirm_rows(project, "de", [shown["u2"].id])
    await edit(project, "u5", "Leeren Sie den Tank.")
    await edit(project, "u6", "Tragen Sie Handschuhe.", confirm=True)
    text = await download(project)
    assert unit(text, "u1") == (
        unit(REVIEW, "u1")
        .replace("langsam.", "langsam!")
        .replace("RejectedTranslation", "Translated")
    )
    assert unit(text, "u2") == unit(REVIEW, "u2").replace("Draft", "Translated")
    assert 'conf="Draft" origin="interactive"' in unit(text, "u5")
    assert '<sdl:prev-origin origin="tm" origin-system="Client TM" percent="100"/>' in text
    assert [unit(text, n) for n in ("u3", "u4")] == [unit(REVIEW, n) for n in ("u3", "u4")]

    await edit(project, "u1", "Öffnen Sie das Absperrventil langsam.")
    assert 'sdl:cid="c1">Öffnen Sie das Absperrventil langsam.</mrk>' in await download(project)


async def test_nothing_changes_a_locked_segment(project, translate):
    await add(project, {"job.sdlxliff": REVIEW})
    locked = (await rows(project))["u3"]
    assert await clear_rows(project, "de", [locked.id]) == 0
    assert await confirm_rows(project, "de", [locked.id]) == 0
    assert not await find_hits(project, "de", [locked.id], Replacement("Dies", "Das"))
    await set_excluded(project, [locked.id], excluded=True)
    assert await translate(rows=[locked.id], again=True) == []
    now = (await rows(project))["u3"]
    assert (now.target, now.skip) == (locked.target, locked.skip)


@pytest.mark.parametrize("original", [REVIEW, re.sub("<doc-info.*</doc-info>\n", "", REVIEW)])
async def test_comments_made_here_go_back_as_trados_comments(project, original):
    await add(project, {"job.sdlxliff": original})
    shown = await rows(project)
    made = {key: new_comment(f"Is <{key}> right?", "Ana") for key in ("u1", "u3", "u5")}
    for key, comment in made.items():
        await add_comment(project, "de", shown[key].id, comment)
    text = await download(project)
    read = read_document(text.encode(), ReadOptions("a.sdlxliff")).comments
    assert all(comment in read[key] for key, comment in made.items())
    assert await download(project) == text

    for key, comment in made.items():
        await delete_comment(project, "de", shown[key].id, comment.id)
    text = await download(project)
    assert "Ana" not in text and text.endswith(original[original.index("<file ") :])


@pytest.mark.parametrize("source", ["1,250", "https://example.com/a", '<x id="1"/>', " "])
async def test_a_segment_with_nothing_to_translate_gets_its_source(project, source):
    await add(project, {"job.sdlxliff": sample("figures.sdlxliff").replace("1,250", source)})
    await edit(project, "u1", "Bestellte Einheiten")
    assert f'<target><mrk mtype="seg" mid="2">{source}</mrk>' in await download(project)


async def test_a_trados_package_goes_back_as_a_return_package(project, translate):
    members = trados_package()
    await add(project, {"Job.sdlppx": zipped(members)})
    assert "Tm/Client.sdltm" in project.files.at("Job.sdlppx").notices[0]
    assert await translate(locales=["fr-FR"]) == []
    assert await translate() == ["Drain the tank.", "Units ordered"]
    await add_comment(project, "de", (await rows(project))["a.docx/u1"].id, new_comment("Why?"))
    for _ in range(2):
        (export,) = await export_files(project)
        returned = unzipped(export.data)
        assert export.path == "Job.sdlrpx" and list(returned) == list(members)
        assert 'PackageType="ReturnPackage"' in returned["Job.sdlproj"]
        assert 'origin="mt"' in unit(returned["de-DE/Manuals/Pumps/b.docx.sdlxliff"], "u5")
        assert "Why?" in returned["de-DE/a.docx.sdlxliff"]
        french = "fr-FR/a.docx.sdlxliff"
        assert unit(returned[french], "u1") == unit(members[french], "u1")
        assert returned["en-US/a.docx.sdlxliff"] == members["en-US/a.docx.sdlxliff"]
    assert await translate() == []

    before = await states(project)
    await add(project, {"Job.sdlrpx": export.data, "Job.sdlppx": zipped(members)})
    assert await states(project) == before
    assert [unzipped(again.data) for again in await export_files(project)] == [returned]


def test_the_command_translates_a_memoq_package(tabloc, tmp_path):
    members = {"document.mqxliff": sample("statuses.mqxliff"), "skeleton.xml": "<a/>"}
    (tmp_path / "job.mqxlz").write_bytes(zipped(members))
    tabloc("translate", "job.mqxlz", "--to", "de", "--provider", "pseudo")
    returned = unzipped((tmp_path / "job.de.mqxlz").read_bytes())
    assert returned["skeleton.xml"] == "<a/>"
    assert "MachineTranslated" in unit(returned["document.mqxliff"], 1)


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.sdlppx", b"text", "not a Trados package"),
        ("a.sdlppx", zipped({"a.txt": ""}), "no .sdlproj"),
        ("a.sdlppx", zipped({"a.sdlproj": "<a/>"}), "no .sdlxliff"),
        ("a.sdlppx", zipped(trados_package() | {"de-DE/c.sdlxliff": "<"}), "in de-de/c.sdlxliff"),
        ("a.mqxlz", zipped({"a.txt": ""}), "one .mqxliff"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_package_is_refused(name, data, cause):
    with pytest.raises(FormatError, match=cause):
        read_document(data, ReadOptions(name))


@pytest.mark.parametrize("together", [True, False])
async def test_two_documents_that_number_their_units_alike_are_both_sources(project, together):
    files = {"a.mqxliff": sample("statuses.mqxliff"), "b.mqxliff": sample("tags.mqxliff")}
    for drop in [files] if together else [{name: text} for name, text in files.items()]:
        await add(project, drop)
    assert [source.path for source in project.files.sources()] == list(files)


DELETED = '<mrk mtype="x-sdl-deleted" sdl:revid="r1">Kran</mrk>'
ADDED = '<mrk mtype="x-sdl-added" sdl:revid="r2">{}</mrk>'.format


@pytest.mark.parametrize(
    ("marks", "text", "expected"),
    [
        (DELETED + ADDED("Hahn"), "Drehe den Hahn zu!", f"Drehe den {DELETED}{ADDED('Hahn')} zu!"),
        (DELETED + ADDED("Hahn"), "Schließen Sie den Regler.", "Schließen Sie den Regler."),
        (f"Hahn{ADDED('en')}", "Die Hahnen zu.", f"Die Hahn{ADDED('en')} zu."),
        (f"{DELETED}Hahn", "Schließ den Hahn.", f"Schließ den {DELETED}Hahn."),
        (f"{DELETED}Hahn", "Schließen Sie den KranHahn.", "Schließen Sie den KranHahn."),
        (
            f"{ADDED('alten')} Hahn {ADDED('fest')}",
            "Den neuen Hahn fest.",
            f"Den neuen Hahn {ADDED('fest')}.",
        ),
    ],
)
async def test_an_edit_leaves_the_tracked_changes_that_it_does_not_rewrite(
    project, marks, text, expected
):
    await add(project, {"job.sdlxliff": REVIEW.replace(DELETED + ADDED("Hahn"), marks)})
    await edit(project, "u4", text)
    (export,) = await export_files(project)
    assert f'<mrk mtype="seg" mid="4">{expected}</mrk></target>' in export.data.decode()
    is_lost = expected.count("<mrk") < marks.count("<mrk")
    assert any("tracked change" in notice for notice in export.notices) == is_lost
    read = read_document(export.data, ReadOptions("a.sdlxliff"))
    assert read.found["de-DE"]["u4"].runs == (text,)


@pytest.mark.parametrize(
    "held",
    ["", "<mq:comments/>", '<mq:comments><mq:comment id="1">Why?</mq:comment></mq:comments>'],
)
async def test_comments_made_here_go_back_as_memoq_comments(project, held):
    original = sample("statuses.mqxliff").replace("</trans-unit>", f"{held}</trans-unit>")
    await add(project, {"job.mqxliff": original})
    shown = await rows(project)
    made = {key: new_comment(f"Is <{key}> right?", "Ana") for key in ("1", "4")}
    for key, comment in made.items():
        await add_comment(project, "de", shown[key].id, comment)
    text = await download(project)
    found = fromstring(text).iterfind(".//{*}trans-unit/{MQXliff}comments/{MQXliff}comment[@time]")
    assert [(c.get("creatoruser"), c.text) for c in found] == [
        ("Ana", c.text) for c in made.values()
    ]
    read = read_document(text.encode(), ReadOptions("a.mqxliff")).comments
    assert all(comment in read[key] for key, comment in made.items())

    await add(project, {"job.mqxliff": text})
    assert await download(project) == text
    for key, comment in made.items():
        await delete_comment(project, "de", shown[key].id, comment.id)
    text = await download(project)
    assert "Ana" not in text and text.count("Why?") == original.count("Why?")
