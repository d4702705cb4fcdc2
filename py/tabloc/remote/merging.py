"""Validates a worker's results, and merges them into the journal and the targets."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from tabloc.errors import TablocError
from tabloc.flow.executor import run_flow
from tabloc.inline.wire import tidy_reply
from tabloc.model.blocks import Block
from tabloc.model.targets import Maker, Review
from tabloc.project.project import Project
from tabloc.project.runs.progress import Progress
from tabloc.project.runs.running import run_steps
from tabloc.project.runs.selection import Selection, scope_of, selected_rows
from tabloc.providers.base import Item
from tabloc.providers.registry import make_provider
from tabloc.remote.messages import (
    LONGEST_CAUSE,
    LONGEST_REFUSED,
    RemoteCall,
    ResultPage,
    digest_of,
    item_of,
)
from tabloc.remote.records import RemoteJob, save_jobs
from tabloc.remote.worker import WorkerError
from tabloc.store.journal import Ask, CallEnding, Channel, SavedResult
from tabloc.tools.scope import Tally
from tabloc.tools.translate import Translate
from tabloc.translator.answers import Answer, Failure, Vet, as_sent, ask_of, channel_of
from tabloc.translator.client import ProviderClient
from tabloc.translator.queue import Order
from tabloc.translator.translator import Translator
from tabloc.translator.validation import refusal

_MACHINE_FLAGS = (None, Review.ECHO, Review.PIECEWISE, Review.LOSSY)
_REFUSALS = "device remote refusals"
"""By job, the refused answers that are pulled and not yet shown in their rows."""

_Refusals = dict[str, tuple[str, str]]
"""The cause and the answer, by a text's digest."""


class _PulledAnswers(Translator):
    """Sends nothing. A text whose answer was refused fails, as it would in a run here."""

    def __init__(self, project: Project, job: RemoteJob, refusals: _Refusals) -> None:
        super().__init__(ProviderClient(make_provider(job.assignment.provider)), project.journal)
        self.dispatcher.halt(TablocError("Nothing is sent while results are merged."))
        self._refusals = refusals
        self._pulled = project.journal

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
        channel = channel_of(self.provider, source, target)

        def explained(index: int, answer: Answer) -> None:
            if isinstance(answer, Failure):
                item = as_sent(self.provider, items[index])
                (saved,) = self._pulled.look_up(channel, [ask_of(item)])
                if refused := self._refusals.get(digest_of(source, target, ask_of(item))):
                    answer = Failure(refused[0], answer=refused[1])
                # Only here is all of a text known, so an answer may have passed the worker.
                elif saved and (cause := refusal(channel, item, saved.text, vet, index)):
                    answer = Failure(cause, answer=saved.text)
            deliver(index, answer)

        return super().order(source, target, items, explained, again=again, vet=vet)


class PullResult(NamedTuple):
    current: int = 0
    stale: int = 0
    """Made from a source that has changed since."""
    remarks: tuple[str, ...] = ()
    """What plug-ins' steps have to say."""


def record_page(
    project: Project, job: RemoteJob, page: ResultPage, held: Mapping[str, set[str]]
) -> RemoteJob:
    """The calls and the place to go on from are saved together, so none is recorded twice."""
    with project.database.transaction():
        refusals = project.database.setting(_REFUSALS) or {}
        own = refusals.setdefault(job.name, {})
        refused = sum(_record_call(project, job, call, held, own) for call in page.calls)
        project.database.set_setting(_REFUSALS, refusals)
        job = job._replace(pulled=page.through, refused=job.refused + refused)
        save_jobs(project, job)
    return job


def _record_call(
    project: Project,
    job: RemoteJob,
    call: RemoteCall,
    held: Mapping[str, set[str]],
    refusals: _Refusals,
) -> int:
    """Returns how many of its results were broken, and adds to `refusals`."""
    _check_call(job, call, held)
    provider = job.assignment.provider.provider
    channel = Channel(provider, call.source_locale, call.target_locale, call.recipe)
    local = project.journal.look_up(channel, call.asks)
    requests = project.journal.add_requests(channel, call.asks)
    results: dict[int, SavedResult] = {}
    problems = []
    for digest, cause, answer in call.refusals[: len(call.asks)]:
        refusals[digest] = cause[:LONGEST_CAUSE], answer[:LONGEST_REFUSED]
    for number, ask, result, known in zip(requests, call.asks, call.results, local, strict=True):
        if result and (problem := _problem(channel, ask, result)):
            problems.append(problem)
            digest = digest_of(call.source_locale, call.target_locale, ask)
            refusals[digest] = problem, result.text[:LONGEST_REFUSED]
        # The newest result serves, and a local one is to stay unless the gate refuses it.
        elif result and (not known or refusal(channel, item_of(ask), known.text)):
            results[number] = result
    outcome = call.outcome._replace(cause=call.outcome.cause[:LONGEST_CAUSE])
    if problems:
        ended = CallEnding.DONE if results else CallEnding.FAILED
        cause = f"A result from the worker was refused: {problems[0].rstrip('.')}."
        outcome = outcome._replace(ended=ended, cause=cause[:LONGEST_CAUSE])
    project.journal.add_outcome(requests, outcome, results)
    return len(problems)


def _check_call(job: RemoteJob, call: RemoteCall, held: Mapping[str, set[str]]) -> None:
    source, target = call.source_locale, call.target_locale
    given = held.get(target, ())
    if call.recipe != job.assignment.recipe or not all(
        digest_of(source, target, ask) in given for ask in call.asks
    ):
        raise WorkerError(f"{job.name} sent results for something that it was not asked.")
    amounts = (value for value in call.outcome if isinstance(value, int | float))
    if not 0 < len(call.asks) == len(call.results) or any(amount < 0 for amount in amounts):
        raise WorkerError(f"{job.name} sent a record of a call that makes no sense.")


def _problem(channel: Channel, ask: Ask, result: SavedResult) -> str | None:
    item = item_of(ask)
    if result.review not in _MACHINE_FLAGS or result.text != tidy_reply(item.text, result.text):
        return "it is not as Tabloc would have saved it"
    return refusal(channel, item, result.text)


async def fill_targets(project: Project, job: RemoteJob) -> PullResult:
    """Run the project's flow on saved results alone. Call it inside `writing`."""
    own = job.assignment.locales or job.texts
    locales = [locale for locale in own if locale in project.settings.locales]
    if not locales:
        return PullResult()
    refusals = project.database.setting(_REFUSALS) or {}
    translator = _PulledAnswers(project, job, refusals.pop(job.name, {}))
    # A trial of another model fills gaps, and replaces nothing until the project chooses it.
    is_trial = any(job.assignment.provider != project.settings.provider_for(c) for c in locales)
    selection = Selection(locales, keep_machine=job.keep_machine or is_trial)
    scope, rows = scope_of(project, selection), selected_rows(project, selection)
    progress, stale = Progress(), Tally()
    await run_steps(project, scope, rows, translator, progress)
    for locale in locales:
        late = Translate(translator, replace(scope, locales=[locale]), stale)
        await run_flow([late], _as_they_were(project, rows, locale), project.store)
    project.database.set_setting(_REFUSALS, refusals)
    current = progress.tally.reused.total() + progress.tally.recycled.total()
    return PullResult(current, stale.reused.total(), tuple(progress.remarks))


def _as_they_were(project: Project, rows: list[int], locale: str) -> Iterator[Block]:
    """The earlier sources of the blocks that still have no real target."""
    changed = [row for row in rows if project.blocks.past_hashes(row)]
    targets = project.store.targets_at(locale, changed)
    for row, _, block in project.blocks.at_rows(changed):
        if row not in targets or targets[row].origin.maker is Maker.PSEUDO:
            for earlier in project.blocks.past_hashes(row):
                source = project.blocks.past_source(row, earlier)
                if source is not None and earlier != block.hash:
                    yield replace(block, source=source, known_hash=earlier)
