"""The translator's rules, against a real local server."""

import asyncio

import pytest

from tabloc.errors import InactiveError, StorageFullError, TablocError
from tabloc.providers.base import Item, ProviderSettings
from tabloc.providers.prices import Price
from tabloc.providers.registry import make_provider
from tabloc.store.journal import OUTCOME, REQUEST, RESULT
from tabloc.translator.answers import Failure, Result
from tabloc.translator.budget import BudgetError
from tabloc.translator.client import ConfidentialError, MissingKeyError, ProviderClient
from testkit.providers import translated
from tests.support import until
from tests.translator.bench import KEY, items, right


async def test_a_saved_result_needs_no_writer_key_or_network(bench):
    (first,) = await bench.translator().translate("en", "de", [Item("Hello")])
    bench.disk = bench.disk.crash()
    await bench.open(activate=False)
    offline = bench.translator(client={"transport": None, "key": ""})
    assert await offline.translate("en", "de", [Item("Hello")]) == [Result(first.text, reused=True)]
    assert bench.disk.flushes == 0
    with pytest.raises(InactiveError):
        await bench.translator().translate("en", "de", [Item("Hello"), Item("New")])
    assert bench.server.texts == ["Hello"]


async def test_retranslating_asks_again_and_the_newest_result_then_serves(bench):
    translator = bench.translator()
    await translator.translate("en", "de", [Item("Hello")])
    bench.server.translate = lambda *_: "Servus"
    await translator.translate("en", "de", [Item("Hello")], again=True)
    assert translator.look_up("en", "de", [Item("Hello")]) == [Result("Servus", reused=True)]
    assert len(bench.records(RESULT)) == 2


async def test_a_request_is_durable_before_it_is_sent_and_a_result_before_it_is_seen(bench):
    bench.server.hold()
    seen = []
    translator = bench.translator()
    translator.order("en", "de", items(20), lambda *_: seen.append(bench.durable("results")))
    await until(lambda: bench.server.held)
    assert (bench.durable("requests"), bench.disk.flushes) == (20, 2)
    bench.server.release()
    await translator.dispatcher.drain()
    assert seen == [20] * 20


async def test_no_result_stands_in_for_another_identity(bench):
    hello = Item("Hello")
    await bench.translator().translate("en", "de", [hello])
    others = [
        (bench.translator(), "en", "fr", hello),
        (bench.translator(), "it", "de", hello),
        (bench.translator(), "en", "de", Item("hello")),
        (bench.translator(), "en", "de", hello._replace(note="A greeting")),
        (bench.translator(), "en", "de", hello._replace(key="greeting")),
        (bench.translator(), "en", "de", hello._replace(max_length=9)),
        (bench.translator(), "en", "de", hello._replace(plural="one: 1")),
        (bench.translator(), "en", "de", hello._replace(terms=(("required", "Hello", "Hi"),))),
        (bench.translator(model="other"), "en", "de", hello),
        (bench.translator(tone="formal"), "en", "de", hello),
        (bench.translator(instructions="Be brief"), "en", "de", hello),
        (bench.translator(base_url="http://127.0.0.1:9/v1"), "en", "de", hello),
        (bench.translator("ollama"), "en", "de", hello),
    ]
    for translator, source, target, item in others:
        assert translator.look_up(source, target, [item]) == [None]
    assert bench.translator().look_up("EN", "de", [hello]) != [None]


async def test_what_a_provider_is_never_told_is_no_part_of_its_identity(bench):
    translator = bench.translator("libretranslate")
    await translator.translate("en", "de", [Item("Open", key="a"), Item("Open", note="b")])
    assert bench.server.texts == ["Open"]


async def test_identical_calls_share_a_request_even_if_one_is_cancelled(bench):
    bench.server.hold()
    translator = bench.translator()
    first, second = (
        asyncio.create_task(translator.translate("en", "de", [Item("Same")])) for _ in range(2)
    )
    distinct = asyncio.create_task(translator.translate("en", "fr", [Item("Same")]))
    await until(lambda: bench.server.held == 2)
    first.cancel()
    bench.server.release()
    assert (await second)[0].text == right(Item("Same"))
    assert (await distinct)[0].text == right(Item("Same"), "fr")
    assert bench.server.texts == ["Same", "Same"]


async def test_cancelling_drops_what_is_queued_and_saves_what_was_sent(bench):
    bench.server.hold()
    translator = bench.translator(items=5)
    task = asyncio.create_task(translator.translate("en", "de", items(100)))
    await until(lambda: bench.server.held == 3)
    task.cancel()
    await asyncio.wait([task])
    bench.server.release()
    await translator.dispatcher.drain()
    assert len(bench.server.texts) == bench.durable("results") == 15
    assert bench.durable("open_calls") == bench.journal.database.jobs == 0


async def test_a_crash_costs_only_the_batches_in_flight(bench):
    bench.server.hold(after=7)
    doomed = bench.translator(items=5)
    order = doomed.order("en", "de", items(100), lambda *_: None)
    await until(lambda: bench.server.held == 3 and bench.durable("results") == 35)
    bench.disk = bench.disk.crash()
    order.cancel()
    bench.server.release()
    await doomed.dispatcher.drain()
    bench.server.reset()

    await bench.open()
    interrupted = [o for o in bench.records(OUTCOME) if o["ended"] == "interrupted"]
    assert 3 <= len(interrupted) <= 2 * 3
    await bench.translator().translate("en", "de", items(100))
    assert len(bench.server.texts) == 65


async def test_a_cut_off_batch_is_halved_and_stays_in_the_journal(bench):
    bench.server.fail("cut-off")
    answers = await bench.translator().translate("en", "de", items(8))
    assert [answer.text for answer in answers] == [right(item) for item in items(8)]
    assert [len(call.texts) for call in bench.server.calls] == [8, 4, 4]
    assert [outcome["ended"] for outcome in bench.records(OUTCOME)] == ["cut off", "done", "done"]


@pytest.mark.parametrize("broken", ["Ohne", "Mit <1/> <2/>", "Mit <1/> {extra}", ""])
async def test_a_broken_item_is_retried_alone_then_fails_while_the_rest_goes_on(bench, broken):
    bench.server.translate = lambda text, *rest: broken if "3" in text else translated(text, *rest)
    translator = bench.translator()
    answers = await translator.translate("en", "de", items(6))
    assert [isinstance(answer, Failure) for answer in answers] == [n == 3 for n in range(6)]
    assert [len(call.texts) for call in bench.server.calls] == [6, 1]
    assert translator.look_up("en", "de", items(6))[3] is None


async def test_an_echoed_sentence_is_asked_for_once_more_and_never_saved(bench):
    bench.server.translate = lambda text, *_: text
    asked = [Item("Save all of your changes"), Item("Pizza")]
    for _ in range(2):
        answers = await bench.translator().translate("en", "de", asked)
        assert [type(answer) for answer in answers] == [Failure, Result]
    assert bench.server.texts == [asked[0].text, "Pizza", *[asked[0].text] * 3]


@pytest.mark.parametrize("failure", ["rate-limit", "server-error", "no-answer"])
async def test_passing_trouble_is_waited_out(bench, failure):
    bench.server.fail(failure, times=3)
    translator = bench.translator()
    assert await translator.translate("en", "de", [Item("Hi")]) == [Result(right(Item("Hi")))]
    assert len(bench.server.calls) == len(bench.records(REQUEST)) == 4


async def test_rate_limits_narrow_the_concurrency_and_good_calls_widen_it(bench):
    translator = bench.translator(items=1)
    bench.server.fail("rate-limit", times=1)
    bench.server.hold(after=1)
    task = asyncio.create_task(translator.translate("en", "de", items(30)))
    await until(lambda: translator.dispatcher.throttle.width == 1)
    bench.server.release()
    await task
    assert translator.dispatcher.throttle.width == 3


@pytest.mark.parametrize("failure", ["bad-key", "quota"])
async def test_a_bad_key_or_spent_quota_stops_at_once(bench, failure):
    bench.server.fail(failure, times=None)
    translator = bench.translator(items=2)
    answers = await translator.translate("en", "de", items(100))
    await translator.dispatcher.drain()
    assert {answer.attempted for answer in answers} == {False}
    assert len(bench.server.calls) <= 3
    assert KEY not in str(translator.dispatcher.halted)
    assert KEY.encode() not in bench.disk.saved.serialize()


async def test_a_provider_that_is_down_stops_the_run_without_trying_every_text(bench):
    bench.server.fail("server-error", times=None)
    translator = bench.translator(items=1)
    await translator.translate("en", "de", items(200))
    assert translator.dispatcher.halted
    assert len(set(bench.server.texts)) <= 6


async def test_nothing_more_is_paid_for_once_saving_fails(bench):
    bench.disk.failure = StorageFullError("full")
    translator = bench.translator()
    (answer,) = await translator.translate("en", "de", items(1))
    assert (answer, bench.server.calls) == (Failure("full", attempted=False), [])


async def test_a_budget_is_never_exceeded_and_the_next_run_carries_on(bench):
    bench.server.delay = 0.01
    price = Price(characters=1e6)  # A dollar a character.
    asked = items(60, "Text {:05}")
    translator = bench.translator("libretranslate", items=7)
    translator.begin(price=price, budget=255)
    answers = await translator.translate("en", "de", asked)
    assert isinstance(translator.dispatcher.halted, BudgetError)
    assert len(bench.server.texts) == sum(isinstance(a, Result) for a in answers) == 25
    translator.begin(price=price, budget=1000)
    await translator.translate("en", "de", asked)
    assert sorted(bench.server.texts) == [item.text for item in asked]
    assert sum(outcome["cost"] or 0 for outcome in bench.records(OUTCOME)) == 600


async def test_a_budget_needs_a_price(bench):
    with pytest.raises(BudgetError, match="has no known one"):
        bench.translator().begin(price=None, budget=1)


@pytest.mark.parametrize(
    ("client", "error"),
    [({"is_local_only": lambda: True}, ConfidentialError), ({"key": ""}, MissingKeyError)],
)
async def test_a_forbidden_or_keyless_call_never_reaches_the_transport(bench, client, error):
    class Untouchable:
        async def send(self, *_):
            raise AssertionError("a request was made")

    translator = bench.translator(base_url="", client={"transport": Untouchable(), **client})
    await translator.translate("en", "de", items(3))
    assert isinstance(translator.dispatcher.halted, error)
    assert bench.records(REQUEST) == []


async def test_a_confidential_project_may_use_loopback(bench):
    (answer,) = await bench.translator(client={"is_local_only": lambda: True}).translate(
        "en", "de", items(1)
    )
    assert isinstance(answer, Result)


async def test_an_unknown_language_is_refused(bench):
    with pytest.raises(TablocError, match="klingonese"):
        await bench.translator().translate("en", "klingonese", items(1))


async def test_without_a_journal_it_works_and_remembers_nothing(bench):
    bench.journal = None
    translator = bench.translator()
    for _ in range(2):
        assert await translator.translate("en", "de", [Item("Hi")]) == [Result(right(Item("Hi")))]
    assert bench.server.texts == ["Hi", "Hi"]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("llamacpp", "llama.cpp needs an API key (LLAMA_API_KEY on the command line)."),
        ("ollama", "Ollama needs an API key."),
    ],
)
def test_a_missing_key_names_its_variable_only_if_it_has_one(name, message):
    provider = make_provider(ProviderSettings(name, "small"))
    provider.needs_key = True  # As for a remote job that was started with one.
    with pytest.raises(MissingKeyError) as raised:
        ProviderClient(provider).check()
    assert str(raised.value) == message
