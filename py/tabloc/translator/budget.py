"""The cost of a run so far, and the budget that stops it."""

import asyncio

from tabloc.errors import TablocError
from tabloc.providers.base import Batch, Provider, ProviderError, Reply, Usage
from tabloc.providers.prices import FREE, Price, expected_usage, most_usage
from tabloc.translator.client import UnreachedError
from tabloc.translator.transport import Unreached

_MAYBE_RECEIVED = (Unreached.TIMEOUT, Unreached.NO_CONNECTION)


class BudgetError(TablocError):
    """The run stopped because the next call could have cost more than was left."""


def summed(first: Usage, second: Usage) -> Usage:
    return Usage(
        first.input_tokens + second.input_tokens,
        first.output_tokens + second.output_tokens,
        first.characters + second.characters,
    )


def check_priced(provider: Provider, price: Price | None, budget: float | None) -> None:
    if budget is not None and price is None:
        raise BudgetError(
            f"A budget needs a price, and that of {provider.label} is unknown. Set the price."
        )


class CostMeter:
    """Adds up a run's cost. Calls in flight count at the most that they can cost."""

    def __init__(self, provider: Provider, price: Price | None, budget: float | None) -> None:
        check_priced(provider, price, budget)
        self._provider = provider
        self.price = price
        self.budget = budget
        self.spent = 0.0
        self.saved = 0.0
        """What the results that were reused would have cost."""
        self.usage = Usage()
        self._unpriced = False
        self._maybe_billed = 0.0
        self._held: list[float] = []
        self._released = asyncio.Event()

    @property
    def cost(self) -> float | None:
        """What the run has cost so far; None if a call's price is unknown."""
        return None if self._unpriced else self.spent

    def follow(self, earlier: "CostMeter") -> None:
        """Count on from the run's last provider, whose calls have ended. They share a budget."""
        self.spent, self.usage = earlier.spent, earlier.usage
        self._unpriced, self._maybe_billed = earlier._unpriced, earlier._maybe_billed

    async def hold(self, batch: Batch) -> float | None:
        """Set aside the most that a call can cost. None if the budget cannot cover it."""
        if self.budget is None or self.price is None:
            return 0.0
        most = self.price.cost(most_usage(self._provider, batch))
        while self.spent + self._maybe_billed + sum(self._held) + most > self.budget:
            if not self._held:
                return None
            self._released.clear()
            await self._released.wait()
        self._held.append(most)
        return most

    def settle(
        self, batch: Batch, held: float, reply: Reply | ProviderError | None
    ) -> float | None:
        """Swap what was set aside for what the call cost, and return that; None if it is unknown.

        `reply` is None for a call that was never made.
        """
        is_lost = isinstance(reply, UnreachedError) and reply.reason in _MAYBE_RECEIVED
        if self.budget is not None:
            self._held.remove(held)
            self._maybe_billed += held * is_lost
            self._released.set()
        if is_lost:
            return 0.0 if self.price == FREE else None
        if reply is None or (isinstance(reply, ProviderError) and not reply.billed):
            return 0.0
        self.usage = summed(self.usage, reply.usage)
        usage = expected_usage(self._provider, batch) if reply.usage == Usage() else reply.usage
        cost = self.price.cost(usage) if self.price else usage.cost
        self.spent += cost or 0.0
        self._unpriced |= cost is None
        return cost

    def credit(self, reused: Batch) -> None:
        if self.price and reused.items:
            self.saved += self.price.cost(expected_usage(self._provider, reused))

    def exhausted(self) -> BudgetError:
        lost = f" Calls that got no answer may have cost ${self._maybe_billed:.4f} more."
        return BudgetError(
            f"Stopped at ${self.spent:.4f}, before the budget of ${self.budget:g} could be"
            f" exceeded.{lost if self._maybe_billed else ''} What is done is saved, and the next"
            " run carries on."
        )
