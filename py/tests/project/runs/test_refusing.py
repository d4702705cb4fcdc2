"""What a run does with an answer that the gate refuses."""

import json
from pathlib import Path

from tabloc.checks.answers import signs
from tabloc.checks.registry import REVISION
from tabloc.model.states import Need
from tabloc.project.configuring import configure
from tabloc.project.quality import checking
from tabloc.project.quality.refused import accept_answers
from tabloc.project.runs.planning import make_plan
from tabloc.project.runs.running import run
from tabloc.providers.base import ProviderSettings
from tests.support import add, downloads, rows, states

TEXT = "The ferry leaves every morning."
GOOD = "Die Fähre legt jeden Morgen ab."
JUNK = f"Here is the translation: {GOOD}"
LIMITED = (
    '<xliff version="1.2"><file source-language="en" original="a" datatype="plaintext"><body>'
    '<trans-unit id="a" maxwidth="6" size-unit="char"><source>Save</source></trans-unit>'
    "</body></file></xliff>"
)


async def test_a_model_is_told_what_was_wrong_and_its_repair_is_saved(project, translate, server):
    told = []

    def answer(item):
        told.append(item.get("correct_your_last_answer"))
        return GOOD if told[-1] else JUNK

    server.answer_item = answer
    await add(project, {"en.json": {"a": TEXT}})
    assert await translate() == [TEXT, TEXT]
    assert told[1]["answer"] == JUNK and "remark" in told[1]["refused_because"]
    assert json.loads((await downloads(project))["de.json"]) == {"a": GOOD}
    assert await translate() == []


async def test_a_long_answer_is_asked_for_on_each_run_until_accepted(project, translate, server):
    server.translate = lambda *_: "Speichern"
    await add(project, {"en.xlf": LIMITED})
    assert await translate() == await translate() == ["Save", "Save"]
    (row,) = (await rows(project)).values()
    assert (row.target, row.refused.text) == (None, "Speichern") and "limit is 6" in row.failure
    assert await accept_answers(project, "de", [row.id]) == 1
    assert "Speichern" in str(await downloads(project))
    assert await translate() == []


async def test_a_service_that_cannot_be_told_is_paid_once(project, translate, server):
    server.translate = lambda *_: JUNK
    await configure(
        project, provider=ProviderSettings("libretranslate", "", server.base_url("libretranslate"))
    )
    await add(project, {"en.json": {"a": TEXT}})
    assert await translate() == [TEXT]
    assert await states(project) == {"a": "failed"}


async def test_junk_that_was_saved_earlier_is_planned_and_never_served(
    project, translate, server, monkeypatch
):
    server.translate = lambda *_: JUNK
    await add(project, {"en.json": {"a": TEXT}})
    with monkeypatch.context() as earlier:
        earlier.setattr(signs, "sign_of_junk", lambda *_: None)
        earlier.setattr(checking, "REVISION", REVISION - 1)
        assert await translate() == [TEXT]
    for _ in ("before the findings are worked out again", "and after"):
        assert (await make_plan(project)).locales[0].needs == {Need.REFUSED: 1}
        assert await translate() == [TEXT, TEXT]
    assert (await rows(project))["a"].refused.text == JUNK
    server.translate = lambda *_: GOOD
    assert await translate() == [TEXT]
    assert json.loads((await downloads(project))["de.json"]) == {"a": GOOD}
    assert (await rows(project))["a"].refused is None


async def test_a_run_counts_its_own_warnings(project, access, server):
    server.translate = lambda text, *_: "Die Fähre  legt ab." if text == TEXT else "Öffnen"
    await add(project, {"en.json": {"a": TEXT, "b": "Open"}})
    assert [(await run(project, access)).tally.warned for _ in range(2)] == [1, 0]


def test_the_command_fails_shows_the_answer_and_can_accept_it(tabloc, server):
    server.translate = lambda *_: JUNK
    Path("en.json").write_text(json.dumps({"a": TEXT}))
    command = ("translate", "en.json", "--to", "de", "--provider", "openai", "--model", "m")
    command += ("--base-url", server.base_url())
    ran = tabloc(*command)
    assert ran.status == 1 and JUNK in ran.err and not Path("de.json").exists()
    assert tabloc(*command, "--accept", "b").status == 2
    assert tabloc(*command, "--accept", "a").status == 0
    assert json.loads(Path("de.json").read_text()) == {"a": JUNK}
    assert len(server.calls) == 2
