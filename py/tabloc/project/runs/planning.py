"""The plan of a run: its texts and estimated cost. It needs no key, network or writer."""

import json
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from tabloc.inline.validate import undecided
from tabloc.memory.exact import Recycler
from tabloc.model.blocks import Block
from tabloc.model.states import Need
from tabloc.model.targets import Target
from tabloc.pace import breathe
from tabloc.project.memory import memory_of
from tabloc.project.project import Project
from tabloc.project.runs.flows import check_installed
from tabloc.project.runs.hinting import briefing_of
from tabloc.project.runs.reusing import reuse_of
from tabloc.project.runs.selection import (
    Selection,
    blocks_at,
    provider_in,
    scope_of,
    selected_rows,
)
from tabloc.project.settings import ProjectSettings, billed_as
from tabloc.providers.base import (
    NO_HINTS,
    Batch,
    HttpProvider,
    Item,
    Provider,
    ProviderError,
    Usage,
)
from tabloc.providers.estimates import expected_usage, least_room
from tabloc.providers.prices import Price, price_of
from tabloc.store.journal import Ask
from tabloc.tools.briefing import Briefing
from tabloc.tools.pseudo_translate import PSEUDO, pseudo_need
from tabloc.tools.scope import Scope, awaits_review
from tabloc.tools.vetting import vet_of
from tabloc.tools.work import Work
from tabloc.translator.answers import as_sent, ask_of
from tabloc.translator.budget import budget_text, smallest_budget, summed
from tabloc.translator.client import ProviderClient
from tabloc.translator.queue import batches_of, oversize
from tabloc.translator.translator import Translator


@dataclass(slots=True)
class LocalePlan:
    locale: str
    provider: Provider
    price: Price | None = None
    done: int = 0
    """Up to date, or a person's."""
    for_review: int = 0
    """Those of `done` that are left to a person."""
    saved: int = 0
    """To be filled from saved results, at no cost."""
    recycled: int = 0
    """To be filled from the translation memory, at no cost."""
    known_sentences: int = 0
    """Those that are not sent, of the paragraphs that are sent in part."""
    refusal: str = ""
    """Why the provider cannot serve this language."""
    refused: int = 0
    """The texts that this rules out."""
    needs: Counter[Need] = field(default_factory=Counter)
    """The texts to be paid for, by cause."""
    batches: list[Batch] = field(default_factory=list)
    """What would be sent. Repeats are in it once."""
    usage: Usage = field(default_factory=Usage)
    cost: float | None = None
    """In US dollars; None if the price is unknown."""


@dataclass(slots=True)
class Plan:
    locales: list[LocalePlan]

    @property
    def provider(self) -> Provider:
        """That of the first language that has anything to send."""
        return self._first.provider

    @property
    def price(self) -> Price | None:
        return self._first.price

    @property
    def _first(self) -> LocalePlan:
        return next((plan for plan in self.locales if plan.needs.total()), self.locales[0])

    @property
    def is_mixed(self) -> bool:
        """Whether its languages differ in provider, address, model or price."""
        return len({(billed_as(one.provider.settings), one.price) for one in self.locales}) > 1

    @property
    def to_send(self) -> int:
        return sum(plan.needs.total() for plan in self.locales)

    @property
    def has_hints(self) -> bool:
        items = (item for plan in self.locales for batch in plan.batches for item in batch.items)
        return any(item.hints != NO_HINTS for item in items)

    @property
    def examples(self) -> int:
        batches = (batch for plan in self.locales for batch in plan.batches)
        return sum(len({e[:2] for i in batch.items for e in i.hints.examples}) for batch in batches)

    @property
    def known_note(self) -> str:
        """What is left out of the paragraphs that are sent in part; "" if none is."""
        count = sum(plan.known_sentences for plan in self.locales)
        are = "sentence in them is" if count == 1 else "sentences in them are"
        return f"{count:,} {are} translated already, and not sent for translation." * bool(count)

    @property
    def to_fill(self) -> int:
        return self.to_send + sum(plan.saved + plan.recycled for plan in self.locales)

    def needing(self, need: Need) -> int:
        return sum(plan.needs[need] for plan in self.locales)

    def budget_warning(self, budget: float | None) -> str:
        """What this budget will do to the run; "" if it covers it."""
        if budget is None or not self.cost:
            return ""
        smallest = margin = 0.0
        for one in self.locales:
            if one.price and one.batches:
                smallest = max(smallest, smallest_budget(one.provider, one.price, one.batches))
                largest = max(one.batches, key=lambda batch: sum(len(i.text) for i in batch.items))
                margin = max(margin, one.price.cost(least_room(one.provider, largest)))
        whole = f"About {budget_text(self.cost + margin)} covers the whole run."
        if budget < smallest:
            return (
                f"A budget of ${budget:g} is too small: a call must have room for the most that"
                f" it can cost. The smallest that works is {budget_text(smallest)}. {whole}"
            )
        if budget < self.cost + smallest:
            verb = "will" if budget < self.cost else "may"
            return (
                f"The run {verb} stop before it spends ${budget:,.{2 if budget >= 1 else 4}f}."
                f" The next one carries on. {whole}"
            )
        return ""

    def at(self, settings: ProjectSettings) -> "Plan":
        """The same work at the prices of these settings."""
        locales = []
        for plan in self.locales:
            price = price_of(plan.provider, settings.price_for(plan.locale))
            locales.append(replace(plan, price=price, cost=_cost(plan, price)))
        return replace(self, locales=locales)

    @property
    def cost(self) -> float | None:
        costs = [plan.cost for plan in self.locales]
        return None if None in costs else sum(cost or 0.0 for cost in costs)


async def make_plan(
    project: Project, selection: Selection | None = None, instead: Provider | None = None
) -> Plan:
    """`instead` is the project's provider with settings that are not saved yet."""
    selection = selection or Selection()
    async with project.reading(), memory_of(project) as memory:
        settings = project.settings
        settings = replace(settings, provider=instead.settings) if instead else settings
        scope = scope_of(project, selection)
        check_installed(project.settings.flow)
        recycler = Recycler(memory.collections, scope.glossary)
        planners = [
            _Planner(project, briefing, scope, recycler, locale)
            for locale in scope.locales
            for briefing in [briefing_of(project, provider_in(settings, locale), memory)]
        ]
        blocks = blocks_at(project, selected_rows(project, selection))
        while chunk := list(islice(blocks, 200)):
            for planner in planners:
                await planner.add(chunk)
                await breathe()
        return Plan([await planner.finish() for planner in planners]).at(settings)


def request_preview(provider: Provider, batch: Batch, key: str = "") -> str:
    """Exactly what a call would carry, less the headers. The key is not shown."""
    if not isinstance(provider, HttpProvider):
        return "\n".join(item.text for item in batch.items)
    request = provider.request(batch, "YOUR-KEY" if key or provider.needs_key else "")
    url = request.url.replace(provider.endpoint(), provider.endpoint(key), 1)
    body = json.dumps(json.loads(request.body or b"null"), ensure_ascii=False, indent=2)
    return f"{request.method} {url}\n{body}"


class _Planner:
    def __init__(
        self, project: Project, briefing: Briefing, scope: Scope, recycler: Recycler, locale: str
    ) -> None:
        self._steps = {step.name for step in project.settings.flow}
        self._reuse = reuse_of(project, scope, briefing, recycler)
        self._project = project
        self._provider = provider = briefing.provider
        self._scope = scope
        self._briefing = briefing
        self._translator = Translator(ProviderClient(provider), project.journal)
        self._plan = LocalePlan(locale, provider)
        self._misses: dict[str, dict[Ask, Item]] = defaultdict(dict)

    async def add(self, chunk: Sequence[Block]) -> None:
        plan, scope = self._plan, self._scope
        blocks = [block for block in chunk if scope.covers(block, plan.locale)]
        stored = self._project.store.targets(plan.locale, [block.key for block in blocks])
        targets = {block: stored.get(block.key) for block in blocks}
        if self._provider.id == PSEUDO:
            return self._add_pseudo(targets)
        decisions = await self._reuse.decide(self._project.store.begin(), plan.locale, targets)
        works: dict[str, list[Work]] = defaultdict(list)
        for block, target in targets.items():
            if not (decision := decisions.get(block)):
                plan.done += 1
                plan.for_review += awaits_review(block, target)
            elif decision.is_recycled and self._reuse.has_memory(block, plan.locale):
                plan.recycled += 1
            elif cause := undecided(block.source, plan.locale, block.syntax):
                plan.refusal = cause
                plan.refused += 1
            elif "translate" in self._steps:
                work = Work(decision, scope, self._briefing, self._translator)
                works[scope.source_locale(block)].append(work)
        for source_locale, some in works.items():
            await self._look_up(source_locale, some)
        return None

    def _add_pseudo(self, targets: Mapping[Block, Target | None]) -> None:
        plan = self._plan
        for block, target in targets.items():
            if not self._scope.inherits(block, plan.locale) and (
                need := pseudo_need(block, target)
            ):
                plan.needs[need] += "translate" in self._steps
            else:
                plan.done += 1
                plan.for_review += awaits_review(block, target)

    async def _look_up(self, source_locale: str, works: list[Work]) -> None:
        everything = [item for work in works for item in work.items]
        vet = vet_of([vetting for work in works for vetting in work.vettings])
        results = iter(self._translator.look_up(source_locale, self._plan.locale, everything, vet))
        refusal = self._refusal(source_locale)
        for work in works:
            need = work.decision.need
            again = self._scope.asks_again(need, work.decision.paragraph.target)
            misses = [n for n in range(len(work.items)) if not next(results) or again]
            causes = (refusal or oversize(self._provider, work.items[n]) for n in misses)
            if cause := next(filter(None, causes), ""):
                self._plan.refusal = cause
                self._plan.refused += 1
            elif misses:
                self._plan.needs[need] += 1
                self._plan.known_sentences += sum(bool(pair.target) for pair in work.pairs)
                items = await work.hinted_items()
                for item in (as_sent(self._provider, items[n]) for n in misses):
                    self._misses[source_locale].setdefault(ask_of(item), item)
            else:
                self._plan.saved += 1

    def _refusal(self, source_locale: str) -> str:
        try:
            if isinstance(self._provider, HttpProvider):
                self._provider.check_languages(source_locale, self._plan.locale)
        except ProviderError as error:
            return str(error)
        return ""

    async def finish(self) -> LocalePlan:
        plan = self._plan
        for source_locale, items in self._misses.items():
            whole = Batch(source_locale, plan.locale, list(items.values()))
            for batch in batches_of(whole, self._provider.limits):
                plan.batches.append(batch)
                plan.usage = summed(plan.usage, expected_usage(self._provider, batch))
                await breathe()
        return plan


def _cost(plan: LocalePlan, price: Price | None) -> float | None:
    if not plan.batches:
        return 0.0
    return price.cost(plan.usage) if price else None
