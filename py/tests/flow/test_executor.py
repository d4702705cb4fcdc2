import asyncio

import pytest

from tabloc import (
    Block,
    Maker,
    MemoryStore,
    Origin,
    SessionTool,
    SetTarget,
    Target,
    run_flow,
    write_as,
)
from tabloc.tools.commit_targets import CommitTargets
from tests.support import until


def blocks(count):
    return (Block(str(number), (f"Text {number}",)) for number in range(count))


class Shout:
    async def process(self, parts):
        async for block in parts:
            target = Target((block.source[0].upper(),), Origin(Maker.MACHINE), block.hash)
            write_as(block, "shout", SetTarget("de", target))
            yield block


class Mark(SessionTool):
    """Marks each block, and does `then` after the third."""

    def __init__(self, then=None):
        self.then = then
        self.marked = 0
        self.closed = False

    async def session_process(self, session, parts):
        try:
            async for block in parts:
                session.put_overlay("marks", block.key, True)
                self.marked += 1
                if block.id == "2" and self.then:
                    await self.then(session)
                yield block
        finally:
            self.closed = True


async def test_a_plain_tools_edits_are_recorded_and_saved_by_the_last_step():
    store, seen = MemoryStore(), []
    await run_flow([Shout(), Mark(), CommitTargets()], blocks(3), store, on_part=seen.append)
    assert [block.id for block in seen] == ["0", "1", "2"]
    assert [(edit.type, edit.producer) for edit in seen[0].history] == [("content.edit", "shout")]
    assert store.begin().get_overlay("targets/de", "2")["text"] == "TEXT 2"
    assert len(store.begin().list_overlays("marks")) == 3


async def test_a_machines_edit_of_a_persons_text_is_refused_and_leaves_no_trace():
    (block,) = blocks(1)
    write_as(block, "editor", SetTarget("de", Target(("Meins",), Origin(Maker.PERSON))))
    await run_flow([Shout()], [block])
    assert block.targets["de"].runs == ("Meins",)
    assert [edit.producer for edit in block.history] == ["editor"]


async def test_parts_are_pulled_only_as_they_are_wanted_and_stop_keeps_the_work():
    store, source = MemoryStore(), blocks(100)
    tool = Mark(lambda _: asyncio.Event().wait())
    task = asyncio.create_task(run_flow([tool], source, store))
    await until(lambda: tool.marked == 3)
    task.cancel()
    await asyncio.wait([task])
    assert tool.closed
    assert next(source).id == "3"
    assert list(store.begin().list_overlays("marks")) == ["0", "1", "2"]


async def test_an_error_goes_back_to_the_last_checkpoint():
    store = MemoryStore()

    async def fail_after_a_checkpoint(session):
        await until(lambda: not session.has_writes)
        session.put_overlay("marks", "late", True)
        raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        await run_flow([Mark(fail_after_a_checkpoint)], blocks(9), store)
    assert list(store.begin().list_overlays("marks")) == ["0", "1", "2"]
