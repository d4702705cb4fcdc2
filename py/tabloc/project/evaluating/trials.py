"""Has models translate a hidden sample, and scores them. Nothing is saved.

There is no journal: a saved result may have been made with the hidden translation in view, and
would be the same with hints and without.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from tabloc.errors import TablocError
from tabloc.inline.validate import problems
from tabloc.memory.lookup import Memory
from tabloc.model.runs import Runs, spelled
from tabloc.project.evaluating.chrf import chrf
from tabloc.project.evaluating.coverage import Coverage, coverage_of
from tabloc.project.evaluating.sampling import HumanText, Sample, sample_of
from tabloc.project.memory import memory_of, source_locales_of
from tabloc.project.project import Project
from tabloc.project.runs.hinting import briefing_of
from tabloc.project.runs.running import Access, client_for
from tabloc.project.settings import billed_as
from tabloc.providers.base import Batch, Provider, ProviderSettings
from tabloc.providers.estimates import expected_usage
from tabloc.providers.prices import Price, price_of
from tabloc.providers.registry import PROVIDERS, make_provider
from tabloc.tools.briefing import Brief
from tabloc.tools.pseudo_translate import PSEUDO
from tabloc.translator.answers import Answer, Failure, Result, as_sent
from tabloc.translator.budget import CostMeter, check_priced
from tabloc.translator.queue import batches_of
from tabloc.translator.translator import Translator

USUAL_SAMPLE = 60
LARGEST_SAMPLE = 1000


class Attempt(NamedTuple):
    runs: Runs
    cause: str = ""
    """Why there is no translation."""


@dataclass(slots=True)
class Trial:
    """One model on one language's sample."""

    provider: Provider
    price: Price | None
    sample: Sample
    briefs: list[Brief]
    batches: list[Batch]
    attempts: list[Attempt] = field(default_factory=list)
    """Empty until it has run."""
    cost: float | None = None

    @property
    def name(self) -> str:
        return self.provider.settings.model or self.provider.label

    @property
    def estimate(self) -> float | None:
        usages = (expected_usage(self.provider, batch) for batch in self.batches)
        return sum(map(self.price.cost, usages)) if self.price else None

    @property
    def _pairs(self) -> list[tuple[str, str]]:
        pairs = zip(self.attempts, self.sample.hidden, strict=True)
        return [(spelled(attempt.runs), spelled(text.target)) for attempt, text in pairs]

    @property
    def chrf(self) -> float:
        """A text that failed counts as empty."""
        return chrf(self._pairs)

    @property
    def identical(self) -> float:
        return sum(ours == theirs for ours, theirs in self._pairs) / len(self.attempts)

    @property
    def failed(self) -> int:
        return sum(bool(attempt.cause) for attempt in self.attempts)


class LanguageTrials(NamedTuple):
    sample: Sample
    coverage: Coverage
    trials: list[Trial]


@dataclass(slots=True)
class Evaluation:
    languages: list[LanguageTrials]
    halted: list[TablocError] = field(default_factory=list)
    """Why some trials have no result."""

    @property
    def trials(self) -> list[Trial]:
        return [trial for language in self.languages for trial in language.trials]

    @property
    def estimate(self) -> float | None:
        estimates = [trial.estimate for trial in self.trials]
        return None if None in estimates else sum(one or 0.0 for one in estimates)


async def prepare_evaluation(
    project: Project,
    locales: Sequence[str] = (),
    models: Sequence[str] = (),
    size: int = USUAL_SAMPLE,
    seed: int = 0,
    prices: Mapping[str, Price] | None = None,
    hints: bool | None = None,
) -> Evaluation:
    """Sends nothing. A model is the language's provider's, unless it is written PROVIDER:MODEL."""
    if not 1 <= size <= LARGEST_SAMPLE:
        raise TablocError(f"The sample must have between 1 and {LARGEST_SAMPLE:,} texts.")
    languages = []
    async with project.reading(), memory_of(project) as memory:
        settings = project.settings
        for locale in locales or settings.locales:
            sample = await sample_of(project, source_locales_of(project)[0], locale, size, seed)
            if not sample.hidden:
                continue
            usual, trials = settings.provider_for(locale), []
            for model in dict.fromkeys(models) or ([""] if usual else []):
                provider = make_provider(_settings_named(model, usual))
                is_usual = billed_as(provider.settings) == billed_as(usual)
                given = (prices or {}).get(model) or (
                    settings.price_for(locale) if is_usual else None
                )
                if provider.id != PSEUDO:
                    trial = await _trial(project, memory, provider, sample, hints)
                    trials.append(replace(trial, price=price_of(provider, given)))
            languages.append(
                LanguageTrials(sample, await _coverage(project, memory, sample), trials)
            )
    if not languages:
        raise TablocError(
            "There is nothing to compare with: people have translated no text into these languages."
        )
    return Evaluation(languages)


def _settings_named(model: str, usual: ProviderSettings | None) -> ProviderSettings:
    name, _, rest = model.partition(":")
    if name not in PROVIDERS:
        if usual is None:
            raise TablocError(f"Choose a provider first, or name one, as in openai:{model}.")
        return replace(usual, model=model or usual.model)
    if usual is None:
        return ProviderSettings(name, rest)
    if usual.provider == name:
        return replace(usual, model=rest or usual.model)
    return ProviderSettings(name, rest, tone=usual.tone, instructions=usual.instructions)


async def _trial(
    project: Project, memory: Memory, provider: Provider, sample: Sample, with_hints: bool | None
) -> Trial:
    locale = sample.locale
    briefing = briefing_of(project, provider, memory, {locale: sample.sources}, hints=with_hints)
    briefs = [
        await briefing.hinted(text.block, locale, briefing.brief(text.block, locale))
        for text in sample.hidden
    ]
    items = [as_sent(provider, item) for brief in briefs for item in brief.items]
    batches = batches_of(Batch(sample.source_locale, locale, items), provider.limits)
    return Trial(provider, None, sample, briefs, list(batches))


async def _coverage(project: Project, memory: Memory, sample: Sample) -> Coverage:
    """With the room that a hosted language model has, whichever provider is chosen."""
    model = make_provider(ProviderSettings("openai"), need_model=False)
    trial = await _trial(project, memory, model, sample, True)
    numbers = (number for number, brief in enumerate(trial.briefs) for _ in brief.items)
    calls = [[(next(numbers), item) for item in batch.items] for batch in trial.batches]
    return await coverage_of(sample, calls)


async def run_evaluation(
    project: Project, evaluation: Evaluation, access_for: Callable[[Trial], Access]
) -> None:
    """The trials share the project's budget. One that stops has no score, and the next goes on."""
    budget = project.settings.budget
    for trial in evaluation.trials:  # Before any of them is paid.
        check_priced(trial.provider, trial.price, budget)
        client_for(project, trial.provider, access_for(trial)).check()
    meter: CostMeter | None = None
    for trial in evaluation.trials:
        client = client_for(project, trial.provider, access_for(trial))
        translator = Translator(client, None, project.retry_policy)
        translator.begin(price=trial.price, budget=budget, concurrency=project.settings.concurrency)
        if meter:
            translator.dispatcher.meter.follow(meter)
        meter = translator.dispatcher.meter
        spent, sample = meter.spent, trial.sample
        items = [item for brief in trial.briefs for item in brief.items]
        answers = iter(await translator.translate(sample.source_locale, sample.locale, items))
        trial.cost = None if meter.cost is None and not trial.price else meter.spent - spent
        if isinstance(halted := translator.dispatcher.halted, TablocError):
            evaluation.halted.append(halted)
        elif halted:
            raise halted
        else:
            trial.attempts = [
                _attempt(text, sample.locale, brief, [next(answers) for _ in brief.items])
                for text, brief in zip(sample.hidden, trial.briefs, strict=True)
            ]


def _attempt(text: HumanText, locale: str, brief: Brief, answers: Sequence[Answer]) -> Attempt:
    if failures := [answer for answer in answers if isinstance(answer, Failure)]:
        return Attempt((), failures[0].cause)
    runs = brief.assemble([answer.text for answer in answers if isinstance(answer, Result)])
    found = problems(text.block.source, runs, locale, text.block.syntax)
    return Attempt((), found[0].message) if found else Attempt(runs)
