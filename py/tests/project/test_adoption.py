"""Whose a text is, and what an export does with it."""

import json

import pytest

from tabloc.errors import StorageFullError
from tabloc.project.configuring import configure
from tabloc.project.editing.edits import clear_rows, confirm_rows
from tabloc.project.exporting.files import export_files
from tabloc.project.importing.adding import remove_file
from tabloc.tracking import keyless
from tests.support import add, downloads, edit, rows, states

SOURCE = {"a": "Apple", "b": "Banana", "c": "Cherry for {name}"}
PAGE = "# Garden tools\n\nKeep the spade clean.\n\n```\ncode\n```\n\nOil the shears in spring.\n"
CATALOG = """msgid ""
msgstr "Language: de\\nContent-Type: text/plain; charset=UTF-8\\n"

#, fuzzy
msgid "Apple"
msgstr "Apfel?"

msgid "Banana"
msgstr ""
"""


async def german(project):
    return json.loads((await downloads(project))["de.json"])


async def test_each_kind_of_text_in_a_file_becomes_what_it_should(project, translate):
    source = SOURCE | {"d": "Date", "e": "<b>Elder</b>", "f": "{x} {y}"}
    found = {"a": "Apfel", "b": "Banana", "d": "", "e": "<b></b>", "f": "{y}, {x}", "old": "Alt"}
    await add(project, {"en.json": source, "de.json": found})
    assert await states(project) == {
        "a": "human",
        "b": "copied",
        **dict.fromkeys("cde", "missing"),
        "f": "human",
    }
    assert await translate() == ["<1>Elder</1>", "Cherry for <1/>", "Date"]
    kept = {key: found[key] for key in ("a", "b", "f", "old")}
    assert (await german(project)).items() >= kept.items()


async def test_copies_can_be_translated_or_accepted(project, translate):
    await add(project, {"en.json": SOURCE, "de.json": SOURCE})
    found = await rows(project)
    await clear_rows(project, "de", [found["a"].id])
    await confirm_rows(project, "de", [found["b"].id])
    assert await translate() == ["Apple"]
    assert await states(project) == {"a": "machine", "b": "confirmed", "c": "copied"}


async def test_a_download_that_comes_back_keeps_its_origins_but_for_hand_edits(project, translate):
    await add(project, {"en.json": SOURCE})
    await translate()
    returned = await german(project) | {"b": "Banane"}
    await add(project, {"en.json": SOURCE | {"a": "Apples", "b": "Bananas"}, "de.json": returned})
    assert await states(project) == {"a": "stale", "b": "human", "c": "machine"}
    assert await translate() == ["Apples"]


async def test_a_text_edited_in_both_places_keeps_both(project):
    await add(project, {"en.json": SOURCE, "de.json": {"a": "Apfel", "b": "Banane"}})
    await edit(project, "a", "Hier")
    await edit(project, "b", "Nur hier")
    await add(project, {"de.json": {"a": "Dort", "b": "Banane"}})
    row = (await rows(project))["a"]
    assert (row.state, row.target.runs, row.target.alternative) == ("review", ("Dort",), ("Hier",))
    assert await german(project) == {"a": "Dort", "b": "Nur hier"}


async def test_a_key_that_the_source_gains_later_is_adopted(project):
    await add(project, {"en.json": {"a": "Apple"}, "de.json": {"a": "Apfel", "b": "Banane"}})
    await add(project, {"en.json": SOURCE})
    assert (await states(project))["b"] == "human"


async def leave_and_return(project, meanwhile=None):
    await add(project, {"en.json": {"a": SOURCE["a"]}})
    await add(project, meanwhile or {})
    await add(project, {"en.json": SOURCE})
    return (await rows(project))["b"].target


async def test_a_key_that_returns_keeps_an_edit_that_is_newer_than_the_file(project):
    await add(project, {"en.json": SOURCE, "de.json": {"b": "Banane"}})
    await edit(project, "b", "Kochbanane")
    target = await leave_and_return(project)
    assert (target.runs, target.review) == (("Kochbanane",), None)


async def test_a_key_that_returns_does_not_make_an_old_machine_text_a_persons(
    project, translate, llm
):
    await add(project, {"en.json": SOURCE})
    await translate()
    await add(project, await downloads(project))
    await configure(project, provider=llm("other"))
    await translate()
    newer = (await rows(project))["b"].target
    assert await leave_and_return(project) == newer


async def test_a_key_that_returns_takes_what_was_typed_in_the_file_meanwhile(project):
    await add(project, {"en.json": SOURCE, "de.json": {"b": "Banane"}})
    await edit(project, "b", "Kochbanane")
    target = await leave_and_return(project, {"de.json": {"b": "Obstbanane"}})
    assert (target.runs, target.alternative) == (("Obstbanane",), ("Kochbanane",))


async def test_a_key_that_returns_prefers_a_persons_old_text_to_a_machines(project, translate):
    await add(project, {"en.json": SOURCE, "de.json": {"b": "Banane"}})
    await remove_file(project, project.files.at("de.json").id)
    await translate()
    target = await leave_and_return(project, {"de.json": {"b": "Banane"}})
    assert (target.runs, target.by_person) == (("Banane",), True)


async def test_a_fuzzy_text_is_a_protected_draft_until_it_is_confirmed(project, translate):
    await add(project, {"de.po": CATALOG})
    assert await translate() == ["Banana"]
    assert '#, fuzzy\nmsgid "Apple"\nmsgstr "Apfel?"' in (await downloads(project))["de.po"]
    draft = next(row for row in (await rows(project)).values() if row.state == "draft")
    await confirm_rows(project, "de", [draft.id])
    assert "fuzzy" not in (await downloads(project))["de.po"]


async def test_a_broken_edit_is_kept_as_a_draft_and_not_exported(project):
    await add(project, {"en.json": SOURCE})
    assert [problem.kind for problem in await edit(project, "c", "Kirsche")] == ["placeholder"]
    (export,) = await export_files(project)
    assert (json.loads(export.data), export.counts.invalid, export.counts.missing) == ({}, 1, 2)
    assert await edit(project, "c", "Kirsche für {name}") == []
    assert await german(project) == {"c": "Kirsche für {name}"}


async def test_only_a_persons_stale_text_stays_in_a_file_that_is_made_afresh(project, translate):
    await add(project, {"en.json": SOURCE})
    await translate()
    await edit(project, "a", "Apfel")
    await german(project)
    await add(project, {"en.json": {"a": "Apples", "b": "Bananas"}})
    assert await german(project) == {"a": "Apfel"}


async def test_changed_instructions_flag_a_persons_text_until_they_change_back(project, llm):
    await add(project, {"en.json": SOURCE, "de.json": {"a": "Apfel"}})
    await configure(project, provider=llm(instructions="Use Austrian words."))
    assert (await states(project))["a"] == "review"
    await configure(project, provider=llm())
    assert (await states(project))["a"] == "human"


async def test_export_works_when_nothing_can_be_saved(project, disk):
    await add(project, {"en.json": SOURCE, "de.json": {"a": "Apfel"}})
    await edit(project, "b", "Banane")
    disk.failure = StorageFullError("full")
    assert await german(project) == {"a": "Apfel", "b": "Banane"}


async def test_a_paragraph_keeps_its_translation_when_the_page_changes(project, translate):
    await add(project, {"page.md": PAGE})
    await translate()
    _, spade, _ = await rows(project)
    await edit(project, spade, "Halte den Spaten sauber.")
    await downloads(project)
    await add(
        project, {"page.md": "Welcome.\n\n" + PAGE.replace("spade clean", "spade very clean")}
    )
    assert await translate() == ["Welcome."]
    assert (await states(project))[spade] == "review"
    assert "Halte den Spaten sauber." in (await downloads(project))["page.de.md"]


async def test_a_hand_edit_in_a_page_that_the_project_wrote_is_adopted(project, translate):
    await add(project, {"page.md": PAGE})
    await translate()
    lines = (await downloads(project))["page.de.md"].split("\n")
    lines[2] = "Halte den Spaten sauber."
    await add(project, {"page.de.md": "\n".join(lines), "page.md": PAGE + "\nThe end is here.\n"})
    assert await translate() == ["The end is here."]
    assert list((await states(project)).values()) == ["machine", "human", "machine", "machine"]
    assert (await downloads(project))["page.de.md"].startswith("\n".join(lines))


@pytest.mark.parametrize("change", [("code", "Kode"), ("```\n\n", "```\n\nNur bei uns.\n\n")])
async def test_a_page_is_not_rewritten_over_other_hand_changes(project, translate, change):
    await add(project, {"page.md": PAGE})
    await translate()
    await add(project, {"page.de.md": (await downloads(project))["page.de.md"].replace(*change)})
    assert [export.problem for export in await export_files(project)] == [keyless.RESHAPED]


async def test_someone_elses_page_is_never_paired_by_position(project, translate):
    theirs = "# Geräte\n\nÖle die Schere.\n\nHalte den Spaten sauber.\n\n```\ncode\n```\n"
    await add(project, {"page.md": PAGE, "page.de.md": theirs})
    assert await translate() == []
    assert set((await states(project)).values()) == {"missing"}
    assert [export.problem for export in await export_files(project)] == [keyless.NOT_OURS]


@pytest.mark.parametrize(
    "pair",
    [
        ("srt/hf-pipeline.en.srt", "srt/hf-pipeline.fr.srt"),
        ("srt/hf-pipeline.en.srt", "srt/hf-pipeline.zh-CN.srt"),
        ("markdown/hf-course.en.mdx", "markdown/hf-course.fr.mdx"),
    ],
)
async def test_real_documents_that_do_not_line_up_are_not_paired(project, corpus, pair):
    added = await add(project, {path: (corpus / path).read_bytes() for path in pair})
    assert ([file.problem for file in added.files], added.adopted) == (["", keyless.NOT_OURS], 0)


async def test_a_table_has_all_its_languages_adopted_and_written_at_once(project, translate):
    await add(project, {"t.csv": "key,en,de,fr\na,Apple,Apfel,\nb,Banana,,Banane\n"})
    assert await translate() == ["Apple", "Banana"]
    ((path, text),) = (await downloads(project)).items()
    cells = [line.split(",") for line in text.splitlines()]
    assert (path, cells[1][2], cells[2][3]) == ("t.csv", "Apfel", "Banane")
    assert all(all(line) for line in cells)
    await add(project, {"t.csv": text})
    assert sorted((await states(project, "fr")).values()) == ["human", "machine"]
