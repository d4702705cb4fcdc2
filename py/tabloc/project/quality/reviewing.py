"""A second opinion: a language model reads translations, and its errors become findings."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import partial

from tabloc.checks.opinions import Opinion, set_opinions
from tabloc.checks.waivers import waived_checks
from tabloc.errors import TablocError
from tabloc.inline.liberties import breakages
from tabloc.memory.lookup import Memory
from tabloc.model.blocks import Block
from tabloc.model.runs import Runs
from tabloc.model.targets import Maker, Status, Target
from tabloc.pace import breathe, pages
from tabloc.project.memory import memory_of
from tabloc.project.project import Project
from tabloc.project.quality.checking import checks_of
from tabloc.project.runs.hinting import briefing_of
from tabloc.project.runs.running import Access, translator_for, wait_for_same_recipe
from tabloc.project.runs.selection import Selection, chosen_provider, scope_of, selected_rows
from tabloc.project.settings import billed_as
from tabloc.providers.base import Batch, Item, Provider, ProviderSettings, Usage
from tabloc.providers.estimates import expected_usage
from tabloc.providers.llm import LanguageModel
from tabloc.providers.opinions import ReviewTask, for_task
from tabloc.providers.prices import Price, price_of
from tabloc.providers.prompt import with_affordable_hints
from tabloc.providers.registry import make_provider
from tabloc.providers.task import Task
from tabloc.store.blocks import Skip
from tabloc.store.journal import Ask
from tabloc.store.session import Session
from tabloc.tools.briefing import Brief, Briefing
from tabloc.tools.reviewing import ShownForm, opinions_from, shown_forms
from tabloc.tools.vetting import Vetting
from tabloc.translator.answers import Answer, Failure, Result, ask_of
from tabloc.translator.budget import CostMeter, check_priced, summed
from tabloc.translator.client import ProviderClient
from tabloc.translator.queue import Order, packed
from tabloc.translator.translator import Translator

_ROWS_AT_ONCE = 100
_MOST_WAITING = 2000
"""Enough texts to keep every call full, and few enough to keep a large project out of memory."""


class Whose(StrEnum):
    ALL = "all"
    MACHINE = "machine"
    PEOPLE = "people"


@dataclass(frozen=True, slots=True)
class ReviewRequest:
    selection: Selection = field(default_factory=Selection)
    whose: Whose = Whose.ALL
    reviewer: ProviderSettings | None = None
    """In place of each language's own provider. It is told the language's voice all the same."""
    price: Price | None = None
    """In place of the price that is known."""


@dataclass(slots=True)
class LocaleReview:
    """What a review would do in one language."""

    locale: str
    provider: Provider
    price: Price | None
    saved: int = 0
    """Reviewed before, and so free."""
    to_send: int = 0
    batches: list[Batch] = field(default_factory=list)
    usage: Usage = field(default_factory=Usage)

    @property
    def cost(self) -> float | None:
        if not self.batches:
            return 0.0
        return self.price.cost(self.usage) if self.price else None


def cost_of(plan: Sequence[LocaleReview]) -> float | None:
    costs = [line.cost for line in plan]
    return None if None in costs else sum(cost or 0.0 for cost in costs)


@dataclass(slots=True, eq=False)
class ReviewedText:
    row: int
    block: Block
    source_locale: str
    locale: str
    target: Target
    brief: Brief
    forms: list[ShownForm]
    unsaved: list[int] = field(default_factory=list)
    """The forms that have no saved result."""
    answers: dict[int, Answer] = field(default_factory=dict)
    opinions: list[Opinion] = field(default_factory=list)
    failure: str = ""

    @property
    def items(self) -> list[Item]:
        items = self.brief.items
        return [items[form.item]._replace(translation=form.translation) for form in self.forms]


@dataclass(slots=True)
class ReviewProgress:
    total: int = 0
    """Texts times languages, whether or not they have a translation."""
    done: int = 0
    reviewed: int = 0
    reused: int = 0
    """Those of `reviewed` that cost nothing."""
    unsent: int = 0
    flagged: list[ReviewedText] = field(default_factory=list)
    """With the opinions that nobody has dismissed."""
    dismissed: int = 0
    failed: list[ReviewedText] = field(default_factory=list)
    meter: CostMeter | None = None
    halted: TablocError | None = None

    @property
    def grades(self) -> Counter[str]:
        return Counter(opinion.grade for text in self.flagged for opinion in text.opinions)


def reviewer_for(project: Project, request: ReviewRequest, locale: str) -> LocaleReview:
    settings, other = project.settings, request.reviewer
    usual = settings.provider_for(locale)
    if other is None:
        provider = chosen_provider(project, locale)
    else:
        tone = usual.tone if usual else settings.of(locale).tone
        voiced = replace(other, tone=tone, instructions=settings.instructions_for(locale))
        provider = make_provider(voiced)
    if not isinstance(provider, LanguageModel):
        raise TablocError(f"{provider.label} only translates. Choose a language model to review.")
    is_usual = other is None or billed_as(provider.settings) == billed_as(usual)
    given = request.price or (settings.price_for(locale) if is_usual else None)
    return LocaleReview(locale, for_task(provider, ReviewTask()), price_of(provider, given))


async def plan_review(project: Project, request: ReviewRequest) -> list[LocaleReview]:
    """Needs no key, network or writer."""
    async with project.reading(), memory_of(project) as memory:
        plan = _reviewers(project, request)
        for line in plan:
            translator = Translator(ProviderClient(line.provider), project.journal)
            misses: dict[str, dict[Ask, Item]] = defaultdict(dict)
            briefing = _briefing(project, line, memory)
            async for _, texts in _texts(project, request, translator, briefing, line.locale):
                for text in texts:
                    line.saved += not text.unsaved
                    line.to_send += bool(text.unsaved)
                    items = text.items
                    for item in (items[index] for index in text.unsaved):
                        misses[text.source_locale].setdefault(ask_of(item), item)
            for source, by_identity in misses.items():
                for items in packed(by_identity.values(), lambda item: item, line.provider.limits):
                    batch = Batch(source, line.locale, items)
                    batch = with_affordable_hints(batch, line.provider.limits)
                    line.batches.append(batch)
                    line.usage = summed(line.usage, expected_usage(line.provider, batch))
                    await breathe()
    return plan


async def review(
    project: Project,
    access: Mapping[str, Access],
    request: ReviewRequest,
    progress: ReviewProgress | None = None,
) -> ReviewProgress:
    """`access` is by locale. To stop it, cancel it: calls in flight are still saved."""
    progress = progress or ReviewProgress()
    async with project.writing(), memory_of(project) as memory:
        if project.database.jobs:
            raise TablocError("A job is running. Review when it has finished.")
        lines = _reviewers(project, request)
        for line in lines:  # Before any of them is paid.
            check_priced(line.provider, line.price, project.settings.budget)
        progress.total = len(lines) * len(selected_rows(project, request.selection))
        with project.database.job():
            for line in lines:
                await wait_for_same_recipe(project, line.provider)
                translator = translator_for(
                    project, line.provider, access[line.locale], line.locale, price=line.price
                )
                dispatcher = translator.dispatcher
                if progress.meter:
                    dispatcher.meter.follow(progress.meter)
                progress.meter = dispatcher.meter
                reviewing = _Reviewing(project, translator, request, line.locale, progress)
                await reviewing.run(_briefing(project, line, memory))
                await dispatcher.drain()
                if isinstance(dispatcher.halted, TablocError):
                    progress.halted = progress.halted or dispatcher.halted
                elif dispatcher.halted:
                    raise dispatcher.halted
    return progress


def _reviewers(project: Project, request: ReviewRequest) -> list[LocaleReview]:
    locales = dict.fromkeys(scope_of(project, request.selection).locales)
    return [reviewer_for(project, request, locale) for locale in locales]


def _briefing(project: Project, line: LocaleReview, memory: Memory) -> Briefing:
    """The one that this model would translate with, so that the hints are the same."""
    return briefing_of(project, for_task(line.provider, Task()), memory)


def _is_wanted(block: Block, target: Target, whose: Whose) -> bool:
    """Not a draft, pseudo text, or a machine's text that the next run replaces."""
    if target.origin.maker is Maker.PSEUDO or target.status is Status.DRAFT:
        return False
    if target.by_person:
        return whose is not Whose.MACHINE
    return whose is not Whose.PEOPLE and target.source == block.hash


async def _texts(
    project: Project,
    request: ReviewRequest,
    translator: Translator,
    briefing: Briefing,
    locale: str,
) -> AsyncIterator[tuple[int, list[ReviewedText]]]:
    """Each page of rows as its size, and its texts that are to be reviewed."""
    scope = scope_of(project, request.selection)
    for page in pages(selected_rows(project, request.selection), _ROWS_AT_ONCE):
        targets = project.store.targets_at(locale, page)
        wanted = [
            (row, block, target)
            for row, skip, block in project.blocks.at_rows(page)
            if skip is Skip.NO and scope.covers(block, locale)
            if (target := targets.get(row)) and _is_wanted(block, target, request.whose)
        ]
        texts = []
        for row, block, target in wanted:
            brief, source = (
                briefing.brief(block, locale, like=target.runs),
                scope.source_locale(block),
            )
            shown = shown_forms(brief, target.runs, scope.glossary, locale)
            if forms := [form for form in shown if form.translation]:
                text = ReviewedText(row, block, source, locale, target, brief, forms)
                saved = translator.look_up(source, locale, text.items)
                text.unsaved = [index for index, result in enumerate(saved) if not result]
                if text.unsaved:
                    text.brief = await briefing.hinted(block, locale, brief)
                texts.append(text)
        yield len(page), texts
        await breathe()


class _Reviewing:
    """Orders the reviews of one language, and stores each as its answers come."""

    def __init__(
        self,
        project: Project,
        translator: Translator,
        request: ReviewRequest,
        locale: str,
        progress: ReviewProgress,
    ) -> None:
        self._project = project
        self._translator = translator
        self._request = request
        self._scope = scope_of(project, request.selection)
        self._locale = locale
        self._progress = progress
        self._orders: dict[ReviewedText, Order] = {}
        self._answered: list[ReviewedText] = []
        self._news = asyncio.Event()

    async def run(self, briefing: Briefing) -> None:
        translator, locale = self._translator, self._locale
        try:
            async for size, texts in _texts(
                self._project, self._request, translator, briefing, locale
            ):
                translator.expect_more(True)
                self._progress.done += size - len(texts)
                for text in texts:
                    deliver = partial(self._deliver, text)
                    order = translator.order(text.source_locale, locale, text.items, deliver)
                    self._orders[text] = order
                await self._wait_until(_MOST_WAITING)
            await self._wait_until(0)
        finally:
            for order in self._orders.values():
                order.cancel()
            translator.expect_more(False)
            await self._store()
            await self._project.database.flush()

    def _deliver(self, text: ReviewedText, index: int, answer: Answer) -> None:
        text.answers[index] = answer
        if len(text.answers) == len(text.forms):
            self._answered.append(text)
            self._news.set()

    async def _wait_until(self, most_waiting: int) -> None:
        await self._store()
        while len(self._orders) > most_waiting:
            self._translator.expect_more(False)  # Repeats may all wait for one small batch.
            await self._news.wait()
            self._news.clear()
            await self._store()

    async def _store(self) -> None:
        project, locale, progress = self._project, self._locale, self._progress
        while texts := self._answered[:_ROWS_AT_ONCE]:
            del self._answered[:_ROWS_AT_ONCE]
            progress.done += len(texts)
            session, rows = project.store.begin(), []
            for text in texts:
                self._orders.pop(text, None)
                if self._is_reviewed(text):
                    self._record(session, text)
                    rows.append(text.row)
            # Together, so that a stop cannot leave an opinion without its finding.
            now = project.store.targets_at(locale, rows)
            current = [(block, now.get(row)) for row, _, block in project.blocks.at_rows(rows)]
            checks = checks_of(project)
            checks.check(session, locale, current)
            while checks.compare_some(session):
                pass
            session.apply()
            await breathe()

    def _is_reviewed(self, text: ReviewedText) -> bool:
        failures = [answer for answer in text.answers.values() if isinstance(answer, Failure)]
        if attempted := [failure for failure in failures if failure.attempted]:
            text.failure = attempted[0].cause
            self._progress.failed.append(text)
        elif failures:
            self._progress.unsent += 1
        return not failures

    def _record(self, session: Session, text: ReviewedText) -> None:
        progress, block, runs = self._progress, text.block, text.target.runs
        results = {n: answer for n, answer in text.answers.items() if isinstance(answer, Result)}
        progress.reviewed += 1
        progress.reused += all(result.reused for result in results.values())
        answers = [(form, results[n].text) for n, form in enumerate(text.forms)]

        def is_sound(fix: Runs, item: int, answer: str) -> bool:
            # The forms that it leaves alone keep the liberties that a person may take.
            vetting = Vetting(self._scope, block, text.locale, text.brief)
            return not (vetting.of_answer(item, answer) or breakages(block, fix, text.locale))

        opinions = opinions_from(text.brief, runs, answers, is_sound)
        set_opinions(session, text.locale, block, runs, opinions)
        waived = waived_checks(session, text.locale, block, runs) if opinions else ()
        text.opinions = [opinion for opinion in opinions if opinion.check not in waived]
        progress.dismissed += len(opinions) - len(text.opinions)
        if text.opinions:
            progress.flagged.append(text)
