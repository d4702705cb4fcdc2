"""A whole project against a provider that goes wrong in every way."""

from collections import Counter

import pytest

from e2e.servers import MISCHIEF, translated
from tabloc.model.runs import spelled
from tabloc.project.configuring import configure
from tabloc.project.running import run
from tabloc.providers.base import ProviderSettings
from tests.support import add, rows

UNANSWERED = ("429", "500", "no-answer")
SPOILED = [kind for kind in MISCHIEF if kind not in UNANSWERED]
PATTERNS = ("Plain text {n}", "Hello {{name}} in room {n}", "Open <b>file {n}</b> for %s now")
SOURCE = {f"key{n}": PATTERNS[n % 3].format(n=n) for n in range(2000)}


@pytest.mark.parametrize(("provider", "model"), [("openai", "m"), ("deepl", "")])
async def test_each_of_2000_texts_is_right_or_reported(project, server, access, provider, model):
    await configure(project, provider=ProviderSettings(provider, model, server.base_url(provider)))
    await add(project, {"en.json": SOURCE})
    # About 30% of calls get no usable response, and as many again a spoiled one.
    server.misbehave(seed=4, rate=0.65, kinds=[*UNANSWERED * 5, *SPOILED * 3])

    progress = await run(project, access)

    outcomes = Counter(call.outcome for call in server.calls)
    assert set(outcomes) >= set(MISCHIEF) - ({"reorder"} if provider == "deepl" else set())
    assert sum(outcomes[kind] for kind in UNANSWERED) / outcomes.total() > 0.25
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
