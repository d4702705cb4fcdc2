"""What a run has spent, and whether it can afford the next call."""

import asyncio

from tabloc.errors import TablocError
from tabloc.providers.base import Batch, Provider, Usage
from tabloc.providers.prices import Price, expected_usage, most_usage


class BudgetError(TablocError):
    """The run stopped because the next call could have cost more than was left."""


def summed(first: Usage, second: Usage) -> Usage:
    return Usage(
        first.input_tokens + second.input_tokens,
        first.output_tokens + second.output_tokens,
        first.characters + second.characters,
    )


class Meter:
    """Calls in flight count at the most that they can cost."""

    def __init__(self, provider: Provider, price: Price | None, budget: float | None) -> None:
        if budget is not None and price is None:
            raise BudgetError(
                f"A budget needs a price, and that of {provider.label} is unknown. Set the price."
            )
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

    def release(self, held: float, *, maybe_billed: bool = False) -> None:
        if self.budget is not None:
            self._held.remove(held)
            self._maybe_billed += held * maybe_billed
            self._released.set()

    def charge(self, batch: Batch, usage: Usage, *, answered: bool) -> float | None:
        """The call's cost, estimated where the provider answered without reporting its usage."""
        self.usage = summed(self.usage, usage)
        if answered and usage == Usage():
            usage = expected_usage(self._provider, batch)
        cost = self.price.cost(usage) if self.price else usage.cost
        self.spent += cost or 0.0
        self._unpriced |= cost is None and usage != Usage()
        return cost

    def credit(self, reused: Batch) -> None:
        if self.price and reused.items:
            self.saved += self.price.cost(expected_usage(self._provider, reused))

    def exhausted(self) -> BudgetError:
        return BudgetError(
            f"Stopped at ${self.spent:.4f}, before the budget of ${self.budget:g} could be"
            " exceeded. What is done is saved, and the next run carries on."
        )
