from datetime import UTC, datetime

import pytest
from genai_prices.data import providers

from tabloc.errors import TablocError
from tabloc.providers import prices
from tabloc.providers.base import Batch, Item, ProviderSettings, Usage
from tabloc.providers.estimates import most_usage
from tabloc.providers.prices import Price, price_of
from tabloc.providers.registry import PROVIDERS, make_provider
from tooling.prices import OUR_NAMES


def make(name, model="", url=""):
    return make_provider(ProviderSettings(name, model, url))


@pytest.fixture
def on_day(monkeypatch):
    def travel(day):
        class Clock(datetime):
            @classmethod
            def now(cls, tz=None):
                return datetime.fromisoformat(day)

        monkeypatch.setattr(prices, "datetime", Clock)

    return travel


def test_cost():
    price = Price(input=2, output=10, characters=20)
    assert price.cost(Usage(500_000, 100_000, 50_000)) == 3
    assert price.cost(Usage(500_000, cost=0.25)) == 0.25


@pytest.mark.parametrize("name", [name for name, info in PROVIDERS.items() if info.default_model])
def test_each_default_model_has_a_dated_price(name):
    price = price_of(make(name))
    assert price.source == "list" and 0 < price.input < price.output
    assert datetime.fromisoformat(price.date).year >= 2026


def test_every_listed_price_is_the_package_s_dearest_of_the_day(on_day):
    day = datetime.fromisoformat(price_of(make("openai")).date).replace(tzinfo=UTC)
    on_day(day.isoformat())
    compared = 0
    for theirs in (one for one in providers if one.id in OUR_NAMES):
        for name in [model.id for model in theirs.models][:: 10 if len(theirs.models) > 200 else 1]:
            if price := price_of(make(OUR_NAMES[theirs.id], name.upper())):
                model = theirs.find_model(name)
                rates = [model.get_prices(day.replace(hour=h)).output_mtok for h in range(24)]
                assert price.output == float(max(getattr(rate, "base", rate) for rate in rates))
                compared += 1
    assert compared > 200


def test_an_announced_change_starts_on_its_day(on_day):
    provider = make("gemini", "models/gemini-3.8-flash")
    on_day("2026-12-31")
    assert price_of(provider)[:2] == (0.75, 3.75)
    on_day("2027-01-01")
    assert price_of(provider)[:2] == (1.5, 7.5)


@pytest.mark.parametrize(
    "settings",
    [
        ("openai", "no-such-model"),
        ("openai", "whisper-1"),
        ("openai", "", "http://127.0.0.1:1/v1"),
        ("anthropic", "", "https://gateway.example"),
        ("ollama", "m", "https://ollama.example/v1"),
        ("ollama", "m:cloud"),
        ("deepl",),
    ],
)
def test_unknown_is_not_zero_and_the_user_may_say(settings):
    assert price_of(make(*settings)) is None
    assert price_of(make(*settings), Price(1, 2, 3)) == Price(1, 2, 3, source="user")


@pytest.mark.parametrize(("name", "price"), [("deepl", Price(1, 2)), ("openai", Price(0, 0, 20))])
def test_a_price_in_the_wrong_unit_is_refused_and_not_taken_for_free(name, price):
    with pytest.raises(TablocError, match="needs a price for"):
        price_of(make(name), price)
    assert price_of(make(name), Price()).cost(Usage(9, 9, 9)) == 0


@pytest.mark.parametrize("name", ["pseudo", "ollama", "llamacpp", "lmstudio", "libretranslate"])
def test_what_runs_on_this_device_is_free(name):
    price = price_of(make(name, "m"))
    assert (price.source, price.cost(Usage(9, 9, 9))) == ("free", 0)


def test_the_output_limit_grows_with_the_batch():
    def limit(count):
        batch = Batch("en", "de", [Item("A sentence of an ordinary length.")] * count)
        return most_usage(make("openai"), batch).output_tokens

    assert 2048 < limit(1) < 2200 < limit(10) < limit(40) < 6000
