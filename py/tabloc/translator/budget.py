"""The cost of a run so far, and the budget that stops it."""

import math
from collections.abc import Iterable

from tabloc.errors import TablocError
from tabloc.providers.base import NO_HINTS, Batch, Provider, ProviderError, Reply, Usage
from tabloc.providers.estimates import expected_usage, least_room, most_usage
from tabloc.providers.prices import FREE, Price
from tabloc.translator.client import UnreachedError
from tabloc.translator.transport import Unreached


class BudgetError(TablocError):
    """The run stopped because the next call could have cost more than was left."""


def summed(first: Usage, second: Usage) -> Usage:
    return Usage(
        first.input_tokens + second.input_tokens,
        first.output_tokens + second.output_tokens,
        first.characters + second.characters,
    )


def without_hints(batch: Batch) -> Batch:
    """What was wrong with the last answer stays, or the same answer would come."""
    bare = [i._replace(hints=NO_HINTS._replace(refused=i.hints.refused)) for i in batch.items]
    return batch._replace(items=bare)


def smallest_budget(provider: Provider, price: Price, batches: Iterable[Batch]) -> float:
    """What it takes to send the largest of these texts alone."""
    alone = (batch._replace(items=[item]) for batch in batches for item in batch.items)
    largest = max(alone, key=lambda one: len(repr(one.items[0][:-1]).encode()), default=None)
    return price.cost(least_room(provider, without_hints(largest))) if largest else 0.0


def budget_text(dollars: float) -> str:
    """Rounded up, so that it is enough."""
    return f"${math.ceil(dollars * 10_000) / 10_000:,.4f}"


def check_priced(provider: Provider, price: Price | None, budget: float | None) -> None:
    if budget is not None and price is None:
        raise BudgetError(
            f"A budget needs a price. {provider.label} has no known one, so set the price."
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
        self.first_uses = 0
        """The saved results that came too late for their own run, and so spared nothing."""
        self.usage = Usage()
        self._unpriced = False
        self._maybe_billed = 0.0
        self._held: list[float] = []
        self._last_loss = ""

    @property
    def cost(self) -> float | None:
        """What the run has cost so far; None if a call's price is unknown."""
        return None if self._unpriced else self.spent

    def follow(self, earlier: "CostMeter") -> None:
        """Count on from the run's last provider, whose calls have ended. They share a budget."""
        self.spent, self.usage = earlier.spent, earlier.usage
        self._unpriced, self._maybe_billed = earlier._unpriced, earlier._maybe_billed

    @property
    def _left(self) -> float:
        if self.budget is None:
            return math.inf
        return self.budget - self.spent - self._maybe_billed - sum(self._held)

    def _most(self, batch: Batch) -> float:
        return self.price.cost(most_usage(self._provider, batch)) if self.price else 0.0

    def should_wait(self, batch: Batch) -> bool:
        """Whether calls in flight hold what this one needs."""
        return bool(self._held) and self.budget is not None and self._most(batch) > self._left

    def fitted(self, batch: Batch) -> Batch | None:
        """The batch within what is left: with a lower output limit, and one text without hints."""
        if self.price is None:
            return batch if self.budget is None else None
        if self.budget is None or self._most(batch) <= self._left:
            return batch
        for option in (batch, without_hints(batch)) if len(batch.items) == 1 else (batch,):
            least = least_room(self._provider, option)
            if (spare := self._left - self.price.cost(least)) >= 0:
                more = int(spare * 1e6 / self.price.output) if self.price.output else 0
                return option._replace(output_cap=least.output_tokens + more)
        return None

    def hold(self, batch: Batch) -> float:
        """Set aside the most that a call can cost. A budget may be set while it is out."""
        self._held.append(self._most(batch))
        return self._held[-1]

    def settle(
        self, batch: Batch, held: float, reply: Reply | ProviderError | None
    ) -> float | None:
        """Swap what was set aside for what the call cost, and return that; None if it is unknown.

        `reply` is None for a call that was never made.
        """
        self._held.remove(held)
        if (
            isinstance(reply, UnreachedError)
            and reply.was_sent
            and reply.reason is not Unreached.REDIRECT
        ):
            self._maybe_billed += held
            self._last_loss = str(reply)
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

    def exhausted(self, batch: Batch) -> BudgetError:
        """For a batch that does not fit."""
        if self.price is None:
            return BudgetError("A budget was set, but the price is unknown. Set the price.")
        needed = budget_text(smallest_budget(self._provider, self.price, [batch]))
        lost = (
            f"{self._last_loss} Calls that got no answer may have cost"
            f" ${self._maybe_billed:.4f} more. "
        )
        return BudgetError(
            f"{lost if self._maybe_billed else ''}Stopped at ${self.spent:.4f}, before the budget"
            f" of ${self.budget:g} could be exceeded. What is done is saved, and the next run"
            f" carries on, with a budget of at least {needed}."
        )
