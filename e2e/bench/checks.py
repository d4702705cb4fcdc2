"""What the checks add to a native run: `python -m e2e.bench.checks [TEXTS]`.

It counts this thread's processor time against a stand-in provider, so waiting hides nothing.
"""

import asyncio
import json
import sys
import time
from contextlib import aclosing, nullcontext

from e2e.bench.zipf import Language
from tabloc.hosts.native.transport import HttpxTransport
from tabloc.project.configuring import configure
from tabloc.project.importing.adding import Incoming, add_files
from tabloc.project.project import Project
from tabloc.project.quality.checking import paused
from tabloc.project.runs.running import Access, run
from tabloc.providers.base import ProviderSettings
from tabloc.store.findings import rows_with_findings
from tabloc.store.storage import ScratchStorage
from tabloc.tools.steps import DEFAULT_FLOW
from testkit.providers import ProviderServer

_ROUNDS = 3


def source_file(count: int) -> bytes:
    """One text in four has a placeholder."""
    language = Language()
    texts = {
        f"text{n}": language.spelled(language.sentence() + ["{name}"] * (n % 4 == 0))
        for n in range(count)
    }
    return json.dumps(texts).encode()


async def seconds(server: ProviderServer, count: int, *, checked: bool) -> float:
    server.reset()
    project = await Project.open(ScratchStorage())
    flow = tuple(step for step in DEFAULT_FLOW if checked or step.name != "checks")
    provider = ProviderSettings("openai", "m", server.base_url())
    await configure(project, provider=provider, locales=("de",), flow=flow)
    await add_files(project, [Incoming("en.json", source_file(count))])
    async with aclosing(HttpxTransport()) as transport:
        with nullcontext() if checked else paused(project):
            start = time.thread_time()
            progress = await run(project, Access(transport, key="sk-bench"))
            spent = time.thread_time() - start
    assert progress.done == progress.total and not progress.tally.failed
    flagged = len(rows_with_findings(project.database, "de"))
    print(f"checks {'on' if checked else 'off'}: {spent:.2f} s, {flagged:,} texts flagged")
    await project.close()
    return spent


async def main(count: int) -> None:
    with ProviderServer() as server:
        spent = [await seconds(server, count, checked=on) for on in (False, True) * _ROUNDS]
    print(f"ratio of the best rounds: {min(spent[1::2]) / min(spent[::2]):.2f}")


if __name__ == "__main__":
    asyncio.run(main(int(sys.argv[1]) if sys.argv[1:] else 50_000))
