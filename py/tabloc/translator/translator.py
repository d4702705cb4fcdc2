"""Translates texts: serves saved results from the journal, and queues the rest for a provider."""

import asyncio
from collections.abc import Callable, Sequence

from tabloc.errors import InactiveError, TablocError
from tabloc.model.locales import checked
from tabloc.providers.base import NO_HINTS, Batch, Item, Provider, ProviderError
from tabloc.providers.prices import Price
from tabloc.store.journal import Ask, Channel, Journal, SavedResult
from tabloc.translator.answers import Answer, Result, Vet, as_sent, ask_of, channel_of
from tabloc.translator.budget import CostMeter
from tabloc.translator.client import ProviderClient
from tabloc.translator.dispatcher import Dispatcher
from tabloc.translator.queue import Order
from tabloc.translator.throttle import RetryPolicy
from tabloc.translator.validation import refusal


class Translator:
    """Without a journal it works the same, and remembers nothing."""

    def __init__(
        self,
        client: ProviderClient,
        journal: Journal | None = None,
        retry_policy: RetryPolicy | None = None,
    ) -> None:
        self.dispatcher = Dispatcher(client, journal, retry_policy or RetryPolicy())
        self._journal = journal

    @property
    def provider(self) -> Provider:
        return self.dispatcher.client.provider

    def begin(
        self,
        client: ProviderClient | None = None,
        *,
        price: Price | None = None,
        budget: float | None = None,
        concurrency: int | None = None,
    ) -> None:
        """Start a run: forget why the last one stopped, and count its spending from zero.

        Calls still in flight from the last run are awaited, not sent again. A new `client` is for
        a changed key or restriction; its provider must have the same settings.
        """
        dispatcher = self.dispatcher
        dispatcher.client = client or dispatcher.client
        dispatcher.lose_patience()
        meter = CostMeter(self.provider, price, budget)
        dispatcher.resume(meter, concurrency or self.provider.limits.concurrency)

    def look_up(
        self, source: str, target: str, items: Sequence[Item], vet: Vet | None = None
    ) -> list[Result | None]:
        """Saved results. Needs no writer, key or network."""
        if not self._journal:
            return [None] * len(items)
        told = [as_sent(self.provider, item) for item in items]
        asks = [ask_of(item) for item in told]
        found = self._saved(self._channel(source, target), asks, told, vet)
        return [saved and Result(*saved, reused=True) for saved in found]

    def _saved(
        self, channel: Channel, asks: Sequence[Ask], items: Sequence[Item], vet: Vet | None
    ) -> list[SavedResult | None]:
        """A result that an earlier release or other limits let through may not pass the gate."""
        found = self._journal.look_up(channel, asks) if self._journal else [None] * len(asks)
        return [
            None if saved and refusal(channel, item, saved.text, vet, index) else saved
            for index, (item, saved) in enumerate(zip(items, found, strict=True))
        ]

    def order(
        self,
        source: str,
        target: str,
        items: Sequence[Item],
        deliver: Callable[[int, Answer], None],
        *,
        again: bool = False,
        vet: Vet | None = None,
    ) -> Order:
        """Have each item's answer delivered once it is durable; saved ones at once.

        `again` skips the look-up. A miss in an inactive project raises `InactiveError`, before
        anything is delivered or sent.
        """
        channel, queue = self._channel(source, target), self.dispatcher.queue
        told = [as_sent(self.provider, item) for item in items]
        asks = [ask_of(item) for item in told]
        journal = self._journal
        saved = [None] * len(asks) if again else self._saved(channel, asks, told, vet)
        if None in saved:
            if journal and not journal.database.active:
                raise InactiveError("This text has no saved translation, and the project is idle.")
            self._check(channel)
        order = Order(deliver, self.dispatcher.wake_sleepers, vet)
        for index, (item, ask, found) in enumerate(zip(told, asks, saved, strict=True)):
            # While a text is open, a result that the journal has for it may not be durable yet.
            if found and not queue.is_open(channel, ask):
                deliver(index, Result(*found, reused=True))
            else:
                queue.add(channel, ask, item, order, index)
        served = [n for n, found in enumerate(saved) if found]
        late = journal.claim(channel, [asks[n] for n in served]) if journal else set()
        self.dispatcher.meter.first_uses += len(late)
        reused = [told[n]._replace(hints=NO_HINTS) for n in served if asks[n] not in late]
        self.dispatcher.meter.credit(Batch(source, target, reused))
        # Not at once, so that orders placed together share batches.
        asyncio.get_running_loop().call_soon(self.dispatcher.pump)
        return order

    def expect_more(self, is_expected: bool) -> None:
        """While more orders are expected, only full batches are sent."""
        self.dispatcher.queue.expects_more = is_expected
        if not is_expected:
            self.dispatcher.pump()

    async def translate(
        self,
        source: str,
        target: str,
        items: Sequence[Item],
        *,
        again: bool = False,
        vet: Vet | None = None,
    ) -> list[Answer]:
        answers: dict[int, Answer] = {}
        complete = asyncio.Event()

        def deliver(index: int, answer: Answer) -> None:
            answers[index] = answer
            if len(answers) == len(items):
                complete.set()

        order = self.order(source, target, items, deliver, again=again, vet=vet)
        try:
            if items:
                await complete.wait()
        finally:
            order.cancel()
        return [answers[index] for index in range(len(items))]

    def _channel(self, source: str, target: str) -> Channel:
        return channel_of(self.provider, checked(source), checked(target))

    def _check(self, channel: Channel) -> None:
        try:
            self.dispatcher.client.check()
        except TablocError as error:
            self.dispatcher.halt(error)
        try:
            self.provider.check_languages(channel.source_locale, channel.target_locale)
        except ProviderError as error:
            self.dispatcher.refused[channel] = str(error)
