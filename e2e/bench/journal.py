"""How the Journal's queries and exports grow: `python -m e2e.bench.journal`."""

import asyncio
import time

from tabloc.project.exporting.journal import journal_as_csv, journal_as_json_lines
from tabloc.project.project import Project
from tabloc.store.calls import NEWEST, JournalTotals, calls_before, exchanges, totals
from tabloc.store.journal import Ask, CallEnding, Channel, Outcome, SavedResult
from tabloc.store.storage import ScratchStorage

TEXTS_A_CALL = 10
SIZES = (10_000, 100_000)


async def filled(requests):
    project = await Project.open(ScratchStorage())
    channel = Channel("openai", "en", "de", "{}")
    async with project.writing():
        for call in range(requests // TEXTS_A_CALL):
            asks = [Ask(f"This is sentence {n} of call {call}") for n in range(TEXTS_A_CALL)]
            numbers = project.journal.add_requests(channel, asks)
            results = {number: SavedResult(f"Das ist Satz {number}") for number in numbers}
            project.journal.add_outcome(numbers, Outcome(CallEnding.DONE, cost=0.001), results)
    return project


async def first_totals(project):
    project.database.cache.pop(JournalTotals, None)
    totals(project.database)


async def page(project):
    totals(project.database)
    for call in calls_before(project.database, NEWEST, 50):
        exchanges(project.database, call)


async def no_failures(project):
    calls_before(project.database, NEWEST, 50, failures=True)


async def seconds(work, project):
    started = time.process_time()
    await work(project)
    return time.process_time() - started


async def main():
    projects = [await filled(size) for size in SIZES]
    print(f"{'CPU ms at':24}{SIZES[0]:>10,}{SIZES[1]:>10,}{'ratio':>8}")
    for work in (first_totals, page, no_failures, journal_as_csv, journal_as_json_lines):
        small, large = [min([await seconds(work, one) for _ in range(3)]) for one in projects]
        print(f"{work.__name__:24}{small * 1000:10.1f}{large * 1000:10.1f}{large / small:8.1f}")


if __name__ == "__main__":
    asyncio.run(main())
