import asyncio

from tabloc import pace
from tabloc.pace import stand_aside, urgent


async def test_other_work_waits_for_what_is_urgent_which_waits_for_nothing(monkeypatch):
    monkeypatch.setattr(pace, "_MOMENT_SECONDS", 60)
    order, begun = [], asyncio.Event()

    async def work():
        await begun.wait()
        await stand_aside()
        order.append("work")

    working = asyncio.create_task(work())
    with urgent(60):
        begun.set()
        await asyncio.sleep(0.03)
        await stand_aside()
        order.append("answer")
    await working
    assert order == ["answer", "work"]


async def test_work_goes_on_beside_an_answer_that_takes_long():
    working = asyncio.create_task(stand_aside())
    with urgent(600):
        await asyncio.wait_for(working, 20)
    assert working.done()
