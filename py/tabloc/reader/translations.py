"""A conversation's translations: those that are saved, and those that were asked for.

What is shown is always looked up by its text, under the provider and languages of the moment. No
reply is ever put in a place, so a late one cannot land in the wrong one.
"""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from tabloc.errors import InactiveError, StorageError, TablocError
from tabloc.hints.places import in_sequence
from tabloc.pace import breathe
from tabloc.project.project import Project
from tabloc.project.runs.running import Access, client_for, translator_for, wait_for_same_recipe
from tabloc.project.runs.selection import chosen_provider
from tabloc.providers.base import Batch, Item, Provider
from tabloc.providers.estimates import expected_usage
from tabloc.providers.prices import price_of
from tabloc.reader.languages import ForeignTexts
from tabloc.reader.paragraphs import MessagePart, paragraphs_of
from tabloc.store.calls import totals
from tabloc.translator.answers import Answer, Failure
from tabloc.translator.budget import BudgetError
from tabloc.translator.client import ProviderClient
from tabloc.translator.queue import Order, batches_of
from tabloc.translator.translator import Translator

_LOOK_UPS_AT_ONCE = 200
_OVER_BUDGET = "The next call could cost more than is left of this conversation's budget."


@dataclass(slots=True, eq=False)
class ReaderJob:
    """One press of Translate, or one unfolding."""

    is_starting: bool = True
    is_dropped: bool = False
    is_halted: bool = False
    """By a bad key, the budget or the like, so that ordering more would be no use."""
    waiting: set[str] = field(default_factory=set)
    failures: dict[str, str] = field(default_factory=dict)
    """The cause, by text."""
    refusal: str = ""
    """Why nothing was sent."""
    orders: list[Order] = field(default_factory=list)

    @property
    def is_working(self) -> bool:
        return self.is_starting or bool(self.waiting)


class Translations:
    def __init__(self, project: Project, on_news: Callable[[], None]) -> None:
        self.saved: dict[str, str] = {}
        """The durable results that have been looked up, by text."""
        self.jobs: dict[str, ReaderJob] = {}
        self._project = project
        self._on_news = on_news
        self._paragraphs: dict[str, list[MessagePart]] = {}
        self._missing: tuple[int, set[str]] = (0, set())
        self._settings = self._current_settings()
        self._begun_with: tuple[object, ...] = ()
        project.database.on_change.append(self._follow_settings)

    def paragraphs(self, markdown: str) -> list[MessagePart]:
        if markdown not in self._paragraphs:
            foreign = ForeignTexts(markdown, *self._languages)
            self._paragraphs[markdown] = paragraphs_of(markdown, foreign.includes)
        return self._paragraphs[markdown]

    def _current_settings(self) -> tuple[object, ...]:
        now = self._project.settings
        return now.provider, now.source_locale, now.locales, now.budget, now.price

    def _follow_settings(self) -> None:
        if self._settings != self._current_settings():
            self._settings = self._current_settings()
            self.saved, self._missing, self._paragraphs = {}, (0, set()), {}
            self.drop_all()

    @property
    def _languages(self) -> tuple[str, str]:
        settings = self._project.settings
        return settings.source_locale, settings.locales[0]

    async def look_up(self, paragraphs: Iterable[MessagePart]) -> None:
        """Brings `saved` up to date for these. It needs no writer, key or network."""
        texts: list[str] = []
        for paragraph in paragraphs:
            texts += paragraph.texts
            await breathe()
        for start in range(0, len(texts) or 1, _LOOK_UPS_AT_ONCE):
            async with self._project.reading():
                await self._look_up(texts[start : start + _LOOK_UPS_AT_ONCE])
            await breathe()

    async def _look_up(self, texts: list[str]) -> None:
        self._follow_settings()
        project, saved = self._project, self.saved
        if self._missing[0] != project.database.revision:
            self._missing = project.database.revision, set()
        missing = self._missing[1]
        texts = [text for text in texts if text not in saved and text not in missing]
        try:
            translator = Translator(ProviderClient(chosen_provider(project)), project.journal)
        except TablocError:
            return  # No provider or model is chosen yet.
        results = translator.look_up(*self._languages, [Item(text) for text in texts])
        found = {text: result.text for text, result in zip(texts, results, strict=True) if result}
        missing.update(text for text in texts if text not in found)
        if found:
            with suppress(StorageError):  # What is not durable is not shown.
                await project.database.flush()
                saved.update(found)

    def misses(self, paragraphs: Iterable[MessagePart]) -> list[list[str]]:
        """By paragraph, as of the last `look_up`. A text that repeats is in it once."""
        seen = set(self.saved)
        groups = []
        for paragraph in paragraphs:
            if group := [text for text in dict.fromkeys(paragraph.texts) if text not in seen]:
                groups.append(group)
                seen.update(group)
        return groups

    def start(self, key: str) -> ReaderJob:
        self._follow_settings()
        self.drop(key)
        job = self.jobs[key] = ReaderJob()
        return job

    def drop(self, key: str) -> None:
        """What is queued is not sent. What was sent is still saved."""
        if job := self.jobs.pop(key, None):
            job.is_dropped = True
            for order in job.orders:
                order.cancel()

    def drop_all(self) -> None:
        for key in list(self.jobs):
            self.drop(key)

    def cost(self, provider: Provider, misses: Sequence[list[str]]) -> float | None:
        """An estimate, in US dollars. None if the price is unknown."""
        price = price_of(provider, self._project.settings.price)
        if price is None:
            return None
        items = self._items(provider, misses)
        groups = ([items[text] for text in group] for group in self._spread(provider, misses))
        return sum(
            price.cost(expected_usage(provider, batch))
            for group in groups
            for batch in batches_of(Batch(*self._languages, group), provider.limits)
        )

    def _items(self, provider: Provider, misses: Sequence[list[str]]) -> dict[str, Item]:
        """Hints come only from what is sent anyway, so no hidden part of a message leaves."""
        texts = [text for group in misses for text in group]
        is_hinted = self._project.settings.hints and provider.takes_hints
        return {item.text: item for item in (in_sequence(texts) if is_hinted else map(Item, texts))}

    def _spread(
        self, provider: Provider, misses: Sequence[list[str]], ordered: int = 0
    ) -> list[list[str]]:
        """The first paragraphs get a call each, to come soon. The rest share calls, to be cheap."""
        places = 2 * (self._project.settings.concurrency or provider.limits.concurrency)
        alone = max(places - ordered, 0)
        rest = [text for group in misses[alone:] for text in group]
        return [*misses[:alone], rest] if rest else list(misses)

    async def send(self, job: ReaderJob, misses: Sequence[list[str]], access: Access) -> None:
        """Returns once they are ordered. In a tab that only reads, this takes the writer."""
        try:
            await self._order(job, misses, access)
        except InactiveError:
            await self._project.database.activate()
            await self._order(job, misses, access)

    async def _order(self, job: ReaderJob, misses: Sequence[list[str]], access: Access) -> None:
        project = self._project
        provider = chosen_provider(project)
        await wait_for_same_recipe(project, provider)
        while project.settings.budget is not None and not self._at_work(provider):
            if not any(translator.dispatcher.working for _, translator in project.translators):
                break
            await project.drain()  # What is left of the budget is known only then.
        async with project.reading():
            self._follow_settings()
            if job.is_dropped or job.is_halted:
                return
            translator = self._translator(provider, access)
            by_text = self._items(provider, misses)
            for texts in self._spread(provider, misses, len(job.orders)):
                deliver = partial(self._receive, job, translator, texts)
                job.waiting.update(texts)
                items = [by_text[text] for text in texts]
                try:
                    job.orders.append(translator.order(*self._languages, items, deliver))
                except TablocError:
                    job.waiting.clear()
                    raise
                translator.dispatcher.pump()

    def _at_work(self, provider: Provider) -> Translator | None:
        """One that can take more texts as it is, and so counts them against the same budget."""
        for settings, translator in self._project.translators:
            dispatcher = translator.dispatcher
            is_able = dispatcher.working and not dispatcher.halted
            if settings == provider.settings and is_able and self._begun_with == self._settings:
                return translator
        return None

    def _translator(self, provider: Provider, access: Access) -> Translator:
        project, settings = self._project, self._project.settings
        if translator := self._at_work(provider):
            translator.dispatcher.client = client_for(project, provider, access)
            return translator
        translator = translator_for(project, provider, access)
        self._begun_with = self._settings
        if settings.budget is not None:
            translator.dispatcher.meter.spent = totals(project.database).cost
        return translator

    def _receive(
        self, job: ReaderJob, translator: Translator, texts: list[str], index: int, answer: Answer
    ) -> None:
        text = texts[index]
        job.waiting.discard(text)
        if isinstance(answer, Failure):
            job.is_halted |= not answer.attempted
            is_spent = isinstance(translator.dispatcher.halted, BudgetError)
            job.failures[text] = _OVER_BUDGET if is_spent and not answer.attempted else answer.cause
        elif not answer.reused:
            self.saved[text] = answer.text
        self._on_news()
