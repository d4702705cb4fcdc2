"""The texts that wait to be sent, and the batches that they are sent in."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import TypeVar

from tabloc.providers.base import Batch, HttpProvider, Item, Limits, Provider, estimate_tokens
from tabloc.providers.prompt import with_affordable_hints
from tabloc.store.journal import Ask, Channel
from tabloc.translator.answers import Answer, Result, Vet

_Entry = TypeVar("_Entry")
MAX_TEXT_BYTES = 30_000
"""What every service takes in one call, and a language model can give back in one answer."""


def oversize(provider: Provider, item: Item) -> str:
    """Why no call can carry this text, or "". On-device models go sentence by sentence."""
    size = len(item.text.encode(errors="replace"))
    if size <= MAX_TEXT_BYTES or not isinstance(provider, HttpProvider):
        return ""
    return (
        f"A text of more than {MAX_TEXT_BYTES:,} bytes does not fit in one call, and is not sent."
        " Divide it in the source, or translate it by hand."
    )


class Order:
    """The texts that one caller waits for. Each answer goes to `deliver`."""

    def __init__(
        self,
        deliver: Callable[[int, Answer], None],
        on_cancel: Callable[[], None],
        vet: Vet | None = None,
    ) -> None:
        self.deliver = deliver
        self.vet = vet
        self.cancelled = False
        self._on_cancel = on_cancel

    def cancel(self) -> None:
        """Drops what is queued for this caller alone. What was sent is still saved."""
        self.cancelled = True
        self._on_cancel()


@dataclass(slots=True, eq=False)
class PendingText:
    """A text with no answer yet, and everyone who waits for it."""

    channel: Channel
    ask: Ask
    item: Item
    waiters: list[tuple[Order, int]] = field(default_factory=list)
    retried: bool = False
    stray: tuple[str, str] | None = None
    """An answer that only its call showed to be in another language, with the cause."""

    @property
    def wanted(self) -> bool:
        return any(not order.cancelled for order, _ in self.waiters)


def batch_of(texts: list[PendingText], limits: Limits) -> Batch:
    channel = texts[0].channel
    batch = Batch(channel.source_locale, channel.target_locale, [text.item for text in texts])
    return with_affordable_hints(batch, limits)


def packed(
    entries: Iterable[_Entry], item_of: Callable[[_Entry], Item], limits: Limits
) -> Iterator[list[_Entry]]:
    """Batches within the limits. A text that is over them goes alone."""
    batch: list[_Entry] = []
    tokens = 0
    for entry in entries:
        item = item_of(entry)
        size = estimate_tokens(item.text + item.key + item.note + item.plural + item.translation)
        if batch and (len(batch) >= limits.items or tokens + size > limits.tokens):
            yield batch
            batch, tokens = [], 0
        batch.append(entry)
        tokens += size
    if batch:
        yield batch


def batches_of(whole: Batch, limits: Limits) -> Iterator[Batch]:
    """The calls in which these items would go."""
    for items in packed(whole.items, lambda item: item, limits):
        yield with_affordable_hints(whole._replace(items=items), limits)


class SendQueue:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._open: dict[tuple[Channel, Ask], PendingText] = {}
        self._lanes: dict[Channel, deque[PendingText]] = {}
        self._again: deque[list[PendingText]] = deque()
        self.expects_more = False
        """While it does, a batch waits until it is full."""

    def __bool__(self) -> bool:
        return bool(self._again or self._ready())

    def _ready(self) -> Channel | None:
        for channel, lane in self._lanes.items():
            if not self.expects_more or len(lane) >= self._limits.items:
                return channel
            if len(self._next_in(lane)) < len(lane):
                return channel
        return None

    def _next_in(self, lane: deque[PendingText]) -> list[PendingText]:
        return next(packed(lane, lambda text: text.item, self._limits))

    def add(self, channel: Channel, ask: Ask, item: Item, order: Order, index: int) -> None:
        """Identical texts wait for one answer, whether it is queued or already on its way."""
        text = self._open.get((channel, ask))
        if text is None:
            text = self._open[channel, ask] = PendingText(channel, ask, item)
            self._lanes.setdefault(channel, deque()).append(text)
        text.waiters.append((order, index))

    def is_open(self, channel: Channel, ask: Ask) -> bool:
        return (channel, ask) in self._open

    def put_back(self, batches: Iterable[list[PendingText]]) -> None:
        self._again.extendleft(reversed([batch for batch in batches if batch]))

    def take(self) -> list[PendingText]:
        """The next batch. Languages take turns, unless changing between them is slow."""
        if self._again:
            return self._again.popleft()
        channel = self._ready()
        assert channel
        lane = self._lanes[channel]
        batch = self._next_in(lane)
        for _ in batch:
            lane.popleft()
        if not lane:
            del self._lanes[channel]
        elif self._limits.languages_take_turns:
            self._lanes[channel] = self._lanes.pop(channel)
        return batch

    def still_wanted(self, texts: list[PendingText]) -> list[PendingText]:
        wanted = []
        for text in texts:
            if text.wanted:
                wanted.append(text)
            else:
                del self._open[text.channel, text.ask]
        return wanted

    def settle(self, text: PendingText, answer: Answer) -> None:
        if self._open.get((text.channel, text.ask)) is text:
            del self._open[text.channel, text.ask]
            for order, index in text.waiters:
                if not order.cancelled:
                    order.deliver(index, answer)
                    if isinstance(answer, Result):  # It was paid for once.
                        answer = answer._replace(reused=True)
