"""A whole project against a provider that goes wrong in every way."""

import random
from collections import Counter

import pytest

from tabloc.model.runs import spelled
from tabloc.project.configuring import configure
from tabloc.project.runs.running import run
from tabloc.providers.base import ProviderSettings
from testkit.providers import MISCHIEF, translated
from tests.support import add, rows

UNANSWERED = ("429", "500", "no-answer")
SPOILED = [kind for kind in MISCHIEF if kind not in UNANSWERED]
PATTERNS = ("Plain text {n}", "Hello {{name}} in room {n}", "Open <b>file {n}</b> for %s now")
SOURCE = {f"key{n}": PATTERNS[n % 3].format(n=n) for n in range(2000)}


def script(spoiled):
    """Of every ten calls, three get 429, 500 or nothing, and three a spoiled answer."""
    chance = random.Random(4)
    tens = ([*UNANSWERED, *chance.sample(spoiled, 3), *[""] * 4] for _ in range(1000))
    return [name for ten in tens for name in chance.sample(ten, 10)]


@pytest.mark.parametrize(("provider", "model"), [("openai", "m"), ("deepl", "")])
async def test_each_of_2000_texts_is_right_or_reported(project, server, access, provider, model):
    await configure(project, provider=ProviderSettings(provider, model, server.base_url(provider)))
    if provider == "deepl":
        # It cannot be asked to mend, so the failures depend on which call meets which mischief.
        await configure(project, concurrency=1)
    await add(project, {"en.json": SOURCE})
    # Without ids, no client could tell a reordered answer from a right one.
    spoiled = [kind for kind in SPOILED if kind != "reorder" or provider == "openai"]
    server.play(script(spoiled))

    progress = await run(project, access)

    outcomes = Counter(call.outcome for call in server.calls)
    assert set(outcomes) >= {*UNANSWERED, *spoiled}
    assert sum(outcomes[kind] for kind in UNANSWERED) >= 3 * (outcomes.total() // 10)
    assert (progress.halted, server.violations) == (None, [])
    reported = {failed.id for failed in progress.tally.failed if failed.cause}
    found = await rows(project)
    assert found.keys() == SOURCE.keys()
    for key, row in found.items():
        if key in reported:
            assert (row.state.value, row.target) == ("failed", None)
        else:
            assert spelled(row.target.runs) == expected(key, model)
    assert len(reported) < 200

    server.behave()
    server.reset()
    await run(project, access)
    assert len(server.texts) == len(reported)
    assert {key: spelled(row.target.runs) for key, row in (await rows(project)).items()} == {
        key: expected(key, model) for key in SOURCE
    }


def expected(key, model):
    return translated(SOURCE[key], "de", model)
