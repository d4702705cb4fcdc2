import asyncio
import json

import pytest

from tabloc.errors import TablocError
from tabloc.model.runs import spelled
from tabloc.project.configuring import configure
from tabloc.project.editing.edits import save_edit, set_excluded
from tabloc.project.editing.rows import find_rows, rows_at
from tabloc.project.importing.adding import Incoming, add_files
from tabloc.project.quality.checking import ExportGate
from tabloc.project.quality.findings import findings_at, fix_finding, version_of, waive_finding
from tabloc.project.quality.reviewing import ReviewRequest, Whose, cost_of, plan_review, review
from tabloc.project.runs.planning import make_plan
from tabloc.project.runs.selection import Selection
from tabloc.project.runs.suggesting import alternatives
from tabloc.providers.base import ProviderSettings
from tabloc.providers.prices import Price
from tabloc.store.findings import open_findings
from tabloc.store.grid import WORST_FIRST, RowFilter
from tabloc.translator.budget import BudgetError
from tabloc.translator.client import ConfidentialError

EN = {"a": "Hello {name}", "b": "Do not delete the file", "c": "Open the door", "d": "Close it"}
DE = {"a": "Tschüss {name}", "b": "Die Datei löschen", "c": "Die Tür öffnen"}


def error(span="", severity="major", fix="", category="meaning", reason="Wrong."):
    return {"category": category, "span": span, "reason": reason, "severity": severity, "fix": fix}


async def add(project, english=EN, german=DE):
    files = {"en.json": english, "de.json": german}
    await add_files(project, [Incoming(p, json.dumps(t).encode()) for p, t in files.items()])


def row_of(project, key):
    stored = project.blocks.of_file(project.files.sources()[0].id)
    return rows_at(project, "de", [one.row for one in stored if one.block.id == key])[0]


def opinions(project, key):
    return [found for found in findings_at(project, row_of(project, key)) if found.grade]


@pytest.fixture
def reviewed(project, server, access):
    async def run(errors=None, **request):
        server.reset()
        server.review = lambda item: (errors or {}).get(item["text"], [])
        return await review(project, {"de": access}, ReviewRequest(**request))

    return run


async def test_errors_become_findings_that_change_and_hold_back_nothing(project, server, reviewed):
    await add(project)
    await reviewed(
        {
            "Hello <1/>": [error("Tschüss <1/>", "minor", "Hallo <1/>")],
            EN["b"]: [error("löschen", "critical", "Die Datei nicht löschen")],
        }
    )
    (call,) = server.calls
    assert call.items[0]["translation"] == "Tschüss <1/>"
    assert call.items[0]["codes"], "the translator's hints"
    assert '{"translations"' not in call.system, "one form of answer is asked for"
    (found,) = opinions(project, "a")
    assert (found.message, spelled(found.fix)) == ("“Tschüss {name}”: Wrong.", "Hallo {name}")
    a, b = row_of(project, "a"), row_of(project, "b")
    assert spelled(b.target.runs) == DE["b"]
    assert not ExportGate(project, "de").has_errors(b.block, b.target)
    assert await find_rows(project, RowFilter("de", finding=WORST_FIRST)) == [b.id, a.id]
    assert await find_rows(project, RowFilter("de", finding="minor")) == [a.id]

    await fix_finding(project, "de", a.id, version_of(a), found.check)
    fixed = row_of(project, "a").target
    assert (spelled(fixed.runs), fixed.by_person) == ("Hallo {name}", True)
    await add_files(project, [Incoming("en.json", json.dumps(EN | {"b": "Delete it"}).encode())])
    assert not [f for fs in open_findings(project.database, "de").values() for f in fs if f.grade]


async def test_a_text_is_no_example_in_the_call_that_reviews_it(project, server, reviewed):
    await add(project)
    await reviewed()
    assert "examples" not in json.loads(server.calls[0].body["messages"][1]["content"])
    await save_edit(project, "de", row_of(project, "c").id, [("Die Datei öffnen",)])
    await reviewed()
    assert json.loads(server.calls[0].body["messages"][1]["content"])["examples"]


async def test_each_text_is_paid_for_once_even_if_it_is_clean(project, server, reviewed, llm):
    await add(project)
    await configure(project, price=Price(1, 2))
    assert cost_of(await plan_review(project, ReviewRequest())) > 0
    assert (await reviewed()).reviewed == 3
    (line,) = await plan_review(project, ReviewRequest())
    assert (line.saved, line.to_send, line.cost) == (3, 0, 0)
    assert ((await reviewed()).reused, server.calls) == (3, [])
    await save_edit(project, "de", row_of(project, "c").id, [("Öffne die Tür",)])
    await reviewed()
    assert server.texts == [EN["c"]]
    assert (await make_plan(project)).locales[0].saved == 0, "a review is no translation"

    assert cost_of(await plan_review(project, ReviewRequest(reviewer=llm("other")))) is None
    await reviewed(reviewer=llm("other"))
    assert [(call.model, len(call.items)) for call in server.calls] == [("other", 3)]
    assert project.settings.provider.model == "m"


async def test_only_the_chosen_texts_are_sent(project, server, reviewed, translate):
    await add(project)
    await translate()
    await set_excluded(project, [row_of(project, "b").id], excluded=True)
    await reviewed(whose=Whose.MACHINE)
    assert server.texts == [EN["d"]]
    await reviewed(whose=Whose.PEOPLE)
    assert server.texts == ["Hello <1/>", EN["c"]]
    assert "Datei" not in json.dumps(server.calls[0].body)


async def test_each_finding_is_dismissed_alone_and_stays_so(project, reviewed):
    await add(project)
    errors = {EN["b"]: [error("Datei"), error("löschen")]}
    await reviewed(errors)
    row = row_of(project, "b")
    await waive_finding(project, "de", row.id, version_of(row), opinions(project, "b")[0].check)
    progress = await reviewed(errors)
    assert (progress.dismissed, [o.span for o in progress.flagged[0].opinions]) == (1, ["löschen"])
    assert len(open_findings(project.database, "de")[row.id]) == 1


@pytest.mark.parametrize(
    "fix",
    [
        "Hallo",
        "Hallo <1/> <2/>",
        'Hallo <1/> <img/src=""/onerror="x()">',
        "Hallo <1/> https://example.com/x",
        "Hallo <1/> \ud800",
        "Hallo <1/> " + "und so weiter " * 50,
        "Tschüss <1/>",
        7,
    ],
    ids=range(8),
)
async def test_an_unsound_fix_is_not_offered(project, reviewed, fix):
    await add(project)
    await reviewed({"Hello <1/>": [error("Tschüss", fix=fix)]})
    assert [found.fix for found in opinions(project, "a")] == [None]


async def test_a_reply_is_not_believed(project, server, reviewed):
    await add(project)
    progress = await reviewed(
        {
            "Hello <1/>": [error("not there", "awful", "Hi <1/>", "?", "a\x1b[2J\u202e\nb" * 99)],
            EN["b"]: [error("DIE  datei", "Major", category="Accuracy/Mistranslation"), "junk"],
            EN["c"]: [{"severity": "major"}],
        }
    )
    (astray,), (loose,) = opinions(project, "a"), opinions(project, "b")
    assert (astray.grade, astray.fix, astray.message[:8]) == ("minor", None, "a [2J ba")
    assert len(astray.message) < 310
    assert (loose.kind, loose.grade, loose.message) == (
        "review-meaning",
        "major",
        "“Die Datei”: Wrong.",
    )
    assert [text.block.id for text in progress.failed] == ["c"]
    await reviewed()
    assert server.texts == [EN["c"]], "an unreadable review must not pass for a clean one"


async def test_a_fix_changes_one_form_and_keeps_the_translators_own(project, reviewed):
    german = "{n, plural, =0 {Nichts} one {# Datei} other {# Dateis}}"
    await add(project, {"p": "{n, plural, one {# file} other {# files}}"}, {"p": german})
    await reviewed({"<1/> files": [error("Dateis", fix="<1/> Dateien", category="grammar")]})
    found = next(f for f in opinions(project, "p") if f.message.endswith("(other)"))
    assert spelled(found.fix) == german.replace("Dateis", "Dateien")


async def test_a_plural_that_lacks_a_form_can_still_be_fixed(project, server, access):
    files = {"en.json": "one {# file} other {# files}", "es.json": "one {# dato} other {# datas}"}
    texts = {path: json.dumps({"p": f"{{n, plural, {forms}}}"}) for path, forms in files.items()}
    await add_files(project, [Incoming(path, text.encode()) for path, text in texts.items()])
    server.review = lambda i: [error("datas", fix="<1/> datos")] * ("datas" in i["translation"])
    (text,) = (await review(project, {"es": access}, ReviewRequest(Selection(["es"])))).flagged
    assert [spelled(opinion.fix) for opinion in text.opinions] == [
        "{n, plural, one {# dato} other {# datos}}"
    ]


@pytest.mark.parametrize("name", ["anthropic", "gemini", "deepseek", "ollama"])
async def test_every_protocol_reviews(project, server, reviewed, name):
    await add(project)
    reviewer = ProviderSettings(name, "m", server.base_url(name))
    progress = await reviewed({EN["c"]: [error("Tür")]}, reviewer=reviewer)
    assert (progress.reviewed, progress.grades, server.violations) == (3, {"major": 1}, [])


async def test_the_budget_and_confidentiality_hold(project, server, reviewed):
    await add(project)
    await configure(project, budget=0.0001)
    with pytest.raises(BudgetError, match="needs a price"):
        await reviewed()
    progress = await reviewed(price=Price(100, 100))
    assert (type(progress.halted), progress.unsent, server.calls) == (BudgetError, 3, [])

    await configure(project, budget=None, local_only=True)
    progress = await reviewed(
        reviewer=ProviderSettings("ollama", "m:cloud", server.base_url("ollama"))
    )
    assert (type(progress.halted), server.calls) == (ConfidentialError, [])
    with pytest.raises(TablocError, match="only translates"):
        await reviewed(reviewer=ProviderSettings("deepl", base_url=server.base_url("deepl")))


async def test_a_stopped_review_keeps_what_was_sent(project, server, reviewed):
    await add(project)
    server.hold()
    work = asyncio.create_task(reviewed({EN["c"]: [error("Tür")]}))
    await asyncio.to_thread(server.wait_for, held=1)
    work.cancel()
    await asyncio.wait([work])
    server.release()
    await project.drain()
    assert ((await reviewed()).grades, server.calls) == ({"major": 1}, [])


async def test_alternatives_pass_the_gate_and_are_paid_for_once(project, server, access):
    await add(project)
    answers = ["Hallo {}", "Servus {} https://example.com/", "Tschüss {}"]
    server.answer_item = lambda item: answers[item["alternative"] - 1].format("<1/>")
    row = row_of(project, "a")
    _, texts = await alternatives(project, access, "de", row.id, " shorter ")
    assert list(map(spelled, texts)) == ["Hallo {name}"]
    assert {(i["wish"], i["translation"]) for i in server.calls[0].items} == {
        ("shorter", "Tschüss <1/>")
    }
    server.reset()
    assert (await alternatives(project, access, "de", row.id, "shorter"))[1] == texts
    assert (server.calls, row_of(project, "a").target) == ([], row.target)

    server.answer_item = lambda _: "Hallo"
    with pytest.raises(TablocError, match="loses"):
        await alternatives(project, access, "de", row.id, "")


async def test_a_translation_service_gives_one_alternative(project, server, access):
    await add(project)
    await configure(project, provider=ProviderSettings("deepl", "", server.base_url("deepl")))
    _, texts = await alternatives(project, access, "de", row_of(project, "c").id, "")
    assert (len(texts), server.texts) == (1, [EN["c"]])
