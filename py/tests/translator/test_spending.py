"""What each kind of call is recorded as costing, and what a budget makes of it."""

import asyncio

import pytest

from tabloc.providers.base import Item
from tabloc.providers.prices import Price
from tabloc.store.journal import OUTCOME
from tabloc.translator.budget import BudgetError
from tabloc.translator.transport import TransportError, Unreached
from testkit.providers import translated
from testkit.providers.failures import FAILURES
from testkit.providers.wire import Answer
from tests.support import until
from tests.translator.bench import items

DOLLAR_A_CHARACTER = Price(characters=1e6)


def costs(bench):
    return [outcome["cost"] for outcome in bench.records(OUTCOME)]


@pytest.mark.parametrize(
    ("price", "expected"), [(DOLLAR_A_CHARACTER, [0, None, 5]), (None, [0, None, None])]
)
async def test_a_refusal_is_free_and_a_lost_answer_is_of_unknown_cost(bench, price, expected):
    bench.server.fail("rate-limit")
    bench.server.fail("no-answer")
    translator = bench.translator("libretranslate")
    translator.begin(price=price)
    await translator.translate("en", "de", [Item("Hello")])
    assert costs(bench) == expected


async def test_a_cut_off_answer_that_reports_no_usage_is_not_free(bench, monkeypatch):
    silent = Answer(200, {"choices": [{"message": {"content": "{"}, "finish_reason": "length"}]})
    monkeypatch.setitem(FAILURES["openai"], "only-thought", silent)
    bench.server.fail("only-thought")
    translator = bench.translator()
    translator.begin(price=Price(1, 1))
    await translator.translate("en", "de", items(1))
    assert [cost > 0 for cost in costs(bench)] == [True, True]


async def test_lost_answers_count_against_the_budget(bench):
    bench.server.fail("no-answer", times=None)
    translator = bench.translator("libretranslate")
    translator.begin(price=DOLLAR_A_CHARACTER, budget=12)
    await translator.translate("en", "de", [Item("Hello")])
    assert len(bench.server.calls) == 2
    assert "may have cost $10.0000 more" in str(translator.dispatcher.halted)


async def test_a_cors_refusal_is_not_mistaken_for_a_spent_budget(bench):
    class Refusing:
        async def send(self, *_):
            raise TransportError(Unreached.CORS)

    translator = bench.translator("libretranslate", client={"transport": Refusing()})
    translator.begin(price=DOLLAR_A_CHARACTER, budget=5)
    await translator.translate("en", "de", [Item("Hello")])
    assert "CORS" in str(translator.dispatcher.halted)


async def test_batches_left_from_a_stopped_run_obey_the_next_budget(bench):
    asked = items(6, "Text {:05}")
    bench.server.hold()
    translator = bench.translator("libretranslate", items=1)
    translator.begin(price=DOLLAR_A_CHARACTER)
    order = translator.order("en", "de", asked, lambda *_: None)
    await until(lambda: bench.server.held == 3)
    order.cancel()

    translator.begin(price=DOLLAR_A_CHARACTER, budget=10)
    second = asyncio.create_task(translator.translate("en", "de", asked))
    await asyncio.sleep(0)
    bench.server.release()
    await second
    assert len(bench.server.texts) == 3 + 1
    assert isinstance(translator.dispatcher.halted, BudgetError)


async def test_an_echo_after_another_mishap_still_gets_its_repair(bench):
    bench.server.translate = lambda text, *rest: text if "Save" in text else translated(text, *rest)
    bench.server.fail("refusal")
    asked = Item("Save all of your changes")
    (answer,) = await bench.translator().translate("en", "de", [asked])
    assert answer.answer == asked.text
    assert len(bench.server.calls) == 3
