import json

import pytest

from tabloc.errors import TablocError
from tabloc.project.editing.comments import (
    Comment,
    add_comment,
    comments_on,
    delete_comment,
    new_comment,
    receive_comments,
    resolve_comment,
)
from tabloc.project.editing.rows import find_rows
from tabloc.project.exporting.portable import pack, unpack
from tabloc.project.importing.adding import remove_file
from tabloc.project.project import Project
from tabloc.store.grid import COMMENTED, NOTE, RowFilter
from tabloc.store.numbering import row_numbered, segment_numbers
from tabloc.store.storage import ScratchStorage
from tests.support import add, rows

CLAUSE = "The buyer pays in May. The seller ships the goods in June. Both keep this secret."


async def only_row(project):
    (row,) = (await rows(project)).values()
    return row


async def comments(project):
    row = await only_row(project)
    return comments_on(project, [row]).get(row.id, [])


async def commented(project):
    return await find_rows(project, RowFilter("de", finding=COMMENTED))


async def test_a_comment_follows_its_sentence_is_exported_and_goes_with_its_file(project):
    await add(project, {"deal.md": CLAUSE})
    comment = new_comment("Which zebra?", "Ana", sentence=1)
    await add_comment(project, "de", (await only_row(project)).id, comment)

    await add(project, {"deal.md": f"Mind this. {CLAUSE}"})
    copy = await Project.open(ScratchStorage(await unpack(await pack(project))))
    assert await comments(copy) == [comment._replace(sentence=2)]
    await copy.close()

    await remove_file(project, project.files.at("deal.md").id)
    assert b"zebra" not in await pack(project)


async def test_no_provider_is_sent_a_comment(project, translate, server):
    await add(project, {"deal.md": CLAUSE})
    await add_comment(project, "de", (await only_row(project)).id, new_comment("Which zebra?"))
    await translate()
    sent = json.dumps([call.body for call in server.calls], default=str)
    assert "buyer" in sent and "zebra" not in sent


async def test_what_comes_back_is_neither_doubled_nor_revived(project):
    await add(project, {"deal.md": CLAUSE})
    row = (await only_row(project)).id
    kept, deleted = new_comment("Too formal", "Ana"), new_comment("Never mind", "Ana")
    for comment in (kept, deleted):
        await add_comment(project, "de", row, comment)
    await delete_comment(project, "de", row, deleted.id)
    reply = Comment("r", "Too formal", "Ben")

    back = [kept._replace(resolved=True), deleted, Comment("lost its id", "Too  formal"), reply]
    async with project.writing():
        assert receive_comments(project, "de", {row: back}) == 1
    assert await comments(project) == [kept._replace(resolved=True), reply]
    assert await commented(project) == [row]

    await resolve_comment(project, "de", row, "r")
    assert await commented(project) == []


async def test_a_files_own_comment_cannot_be_changed(project):
    await add(project, {"deal.md": CLAUSE})
    row = (await only_row(project)).id
    await add_comment(project, "de", row, Comment("f", "Checked", read_only=True))
    with pytest.raises(TablocError, match="in the file itself"):
        await delete_comment(project, "de", row, "f")


async def test_a_note_of_the_first_release_is_a_comment(project):
    await add(project, {"deal.md": CLAUSE})
    row = await only_row(project)
    async with project.writing():
        session = project.store.begin()
        session.put_overlay(NOTE, row.block.key, {"text": "Ask the client"})
        session.apply()
    assert await commented(project) == [row.id]

    await resolve_comment(project, "de", row.id, "note")
    assert await comments(project) == [Comment("note", "Ask the client", resolved=True)]
    assert await commented(project) == []
    await delete_comment(project, "de", row.id, "note")
    assert await comments(project) == []


async def test_texts_are_numbered_through_the_files_in_their_present_order(project):
    await add(project, {"a/en.json": {"x": "One", "y": "Two"}, "b/en.json": {"z": "Three"}})
    await add(project, {"a/en.json": {"w": "Nought", "y": "Two"}})
    ids = {key: row.id for key, row in (await rows(project)).items()}
    assert segment_numbers(project.database, [ids["z"], ids["y"]]) == {ids["y"]: 2, ids["z"]: 3}
    found = [row_numbered(project.database, number) for number in (0, 1, 2, 3, 4, 10**30)]
    assert found == [None, ids["w"], ids["y"], ids["z"], None, None]
