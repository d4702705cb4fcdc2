"""Fills in targets from a provider, through the translator."""

import asyncio
from collections import defaultdict, deque
from collections.abc import AsyncGenerator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from tabloc.errors import ReadOnlyError
from tabloc.flow.tool import Parts, SessionTool, chunks
from tabloc.inline.liberties import breakages
from tabloc.inline.validate import problems, undecided
from tabloc.inline.wire import reply_problem
from tabloc.model.blocks import Block, Part, RemoveTarget, SetTarget
from tabloc.model.runs import Runs, dump_runs, spelled
from tabloc.model.targets import FROM_EDITOR, UNREAD, Maker, Origin, Status, Target
from tabloc.pace import breathe
from tabloc.store.overlays import FAILURES
from tabloc.store.session import COMPLETION, Session
from tabloc.tools.briefing import Briefing
from tabloc.tools.recycle import was_recycled
from tabloc.tools.reusing import Reuse
from tabloc.tools.scope import (
    Failed,
    Scope,
    Tally,
    awaits_review,
    load_targets,
    prose_blocks,
)
from tabloc.tools.vetting import vet_of
from tabloc.tools.work import Work
from tabloc.translator.answers import Answer, Failure, Result
from tabloc.translator.dispatcher import StoppedError
from tabloc.translator.queue import Order
from tabloc.translator.translator import Translator

_CHUNK = 100
_MOST_PARTS_HELD = 20_000
_LONGEST_SHOWN = 2000


@dataclass(slots=True, eq=False)
class _Job:
    """One block into one locale."""

    block: Block
    locale: str
    work: Work
    failed_before: bool
    answers: dict[int, Answer] = field(default_factory=dict)


class Translate(SessionTool):
    """Saves each target as its answers arrive, and lets parts leave in the order they came."""

    def __init__(
        self,
        translator: Translator,
        scope: Scope,
        tally: Tally | None = None,
        briefing: Briefing | None = None,
        reuse: Reuse | None = None,
    ) -> None:
        self.translator = translator
        self.scope = scope
        self.briefing = briefing or Briefing(translator.provider, scope.glossary)
        self.reuse = reuse or Reuse(scope, self.briefing)
        self.tally = tally or Tally()

    async def session_process(self, session: Session, parts: Parts) -> AsyncGenerator[Part, None]:
        work = _OpenJobs(self, session)
        held: deque[Part] = deque()
        incoming = chunks(parts, _CHUNK)
        more = True
        try:
            while more or held:
                work.finish_answered()
                while held and not work.awaits(held[0]):
                    yield held.popleft()
                if more and isinstance(self.translator.dispatcher.halted, StoppedError):
                    more = False
                elif more and work.has_room and len(held) < _MOST_PARTS_HELD:
                    chunk: list[Part] = await anext(incoming, [])
                    more = bool(chunk)
                    held += chunk
                    self.translator.expect_more(more)
                    for locale in self.scope.locales:
                        await work.start(chunk, locale)
                        await breathe()
                elif held:
                    self.translator.expect_more(False)
                    await work.next_answer()
        finally:
            work.cancel()
            self.translator.expect_more(False)


class _OpenJobs:
    """The jobs of one run that are under way."""

    def __init__(self, tool: Translate, session: Session) -> None:
        self._tool = tool
        self._session = session
        self._open_jobs: dict[Part, int] = defaultdict(int)
        self._unanswered = 0
        self._answered: deque[_Job] = deque()
        self._arrival = asyncio.Event()
        self._orders: list[Order] = []

    @property
    def has_room(self) -> bool:
        """Enough is kept queued for every language's next batches to be full."""
        translator = self._tool.translator
        batches = 3 * translator.dispatcher.throttle.most + len(self._tool.scope.locales)
        return self._unanswered < batches * translator.provider.limits.items

    def awaits(self, part: Part) -> bool:
        return isinstance(part, Block) and part in self._open_jobs

    async def next_answer(self) -> None:
        if not self._answered:
            self._arrival.clear()
            await self._arrival.wait()

    def cancel(self) -> None:
        for order in self._orders:
            order.cancel()

    async def start(self, chunk: Sequence[Part], locale: str) -> None:
        tool, scope = self._tool, self._tool.scope
        blocks = [block for block in prose_blocks(chunk) if scope.covers(block, locale)]
        load_targets(self._session, blocks, locale)
        failed = self._session.list_overlays(FAILURES + locale, [block.key for block in blocks])
        slots: dict[tuple[str, bool], list[tuple[_Job, int]]] = defaultdict(list)
        targets = {block: block.targets.get(locale) for block in blocks}
        decisions = await tool.reuse.decide(self._session, locale, targets)
        for block, target in targets.items():
            if not (decision := decisions.get(block)):
                tool.tally.kept[locale] += not (tool.tally.recycled and was_recycled(block, locale))
                tool.tally.for_review[locale] += awaits_review(block, target)
                continue
            if cause := undecided(block.source, locale, block.syntax):
                self._note_failure(block, locale, cause)
                continue
            work = Work(decision, scope, tool.briefing, tool.translator)
            work.items = await work.hinted_items()
            job = _Job(block, locale, work, block.key in failed)
            self._open_jobs[block] += 1
            again = scope.asks_again(decision.need, target) or "again" in failed.get(block.key, ())
            slots[scope.source_locale(block), again] += (
                (job, n) for n in range(len(job.work.items))
            )
            if not job.work.items:
                self._answered.append(job)
        for (source_locale, again), group in slots.items():
            items = [job.work.items[index] for job, index in group]
            self._unanswered += len(items)
            deliver = partial(self._receive, group)
            vet = vet_of([one for job, index in group if not index for one in job.work.vettings])
            self._orders.append(
                tool.translator.order(source_locale, locale, items, deliver, again=again, vet=vet)
            )

    def _receive(self, slots: list[tuple[_Job, int]], position: int, answer: Answer) -> None:
        job, index = slots[position]
        job.answers[index] = answer
        self._unanswered -= 1
        if len(job.answers) == len(job.work.items):
            self._answered.append(job)
        self._arrival.set()

    def finish_answered(self) -> None:
        while self._answered:
            job = self._answered.popleft()
            self._finish(job)
            self._open_jobs[job.block] -= 1
            if not self._open_jobs[job.block]:
                del self._open_jobs[job.block]

    def _finish(self, job: _Job) -> None:
        tool, block, locale = self._tool, job.block, job.locale
        answers = [_vetted(job, index) for index in range(len(job.answers))]
        results = [answer for answer in answers if isinstance(answer, Result)]
        if len(results) < len(answers):
            if failures := [a for a in answers if isinstance(a, Failure) and a.attempted]:
                runs = _as_answered(job, answers)
                said = spelled(runs) or failures[0].answer
                self._note_failure(
                    block, locale, failures[0].cause, said, () if job.work.begun else runs
                )
            else:
                tool.tally.unsent[locale] += 1
            return
        texts = [result.text for result in results]
        runs = job.work.assemble(texts)
        if cause := _cause_in_whole(job, runs):
            self._note_failure(block, locale, cause, spelled(runs), runs, again=not job.work.pairs)
            return
        provider = tool.translator.provider
        target = Target(
            runs,
            Origin(Maker.MACHINE, provider.settings.model, tool.briefing.context(block, locale)),
            block.hash,
            provider=provider.id,
            config=tool.briefing.config(block, locale),
            review=next((result.review for result in results if result.review), None),
        )
        if job.work.pairs:
            job.work.decision.write(self._session, "translate", target, job.work.answered(texts))
        elif job.work.begun:
            whole = job.work.begun._replace(runs=runs, status=Status.TRANSLATED, config=UNREAD)
            self._session.write(block, COMPLETION, SetTarget(locale, whole))
        else:
            if (
                block.key,
                locale,
            ) in tool.scope.redo:  # Only now that there is a text to replace it.
                self._session.write(
                    block, "redo", RemoveTarget(locale, Origin(Maker.PERSON, FROM_EDITOR))
                )
            self._session.write(block, "translate", SetTarget(locale, target))
        if job.failed_before:
            with suppress(ReadOnlyError):
                self._session.delete_overlay(FAILURES + locale, block.key)
        is_reused = all(result.reused for result in results)
        (tool.tally.reused if is_reused else tool.tally.translated)[locale] += 1

    def _note_failure(
        self,
        block: Block,
        locale: str,
        cause: str,
        said: str = "",
        runs: Runs = (),
        *,
        again: bool = False,
    ) -> None:
        """`said` is a refused answer, and `runs` the text that it makes. `again` is for forms
        that each passed, and are saved, but make no valid whole.
        """
        if len(said) > (longest := _LONGEST_SHOWN + 4 * len(spelled(block.source))):
            said, runs = f"{said[:longest]}…", ()
        said = said.encode(errors="replace").decode()  # A lone surrogate cannot be stored.
        if runs and problems(block.source, runs, locale, block.syntax):
            runs = ()
        self._tool.tally.failed.append(
            Failed(block.path, block.id, locale, cause, said, bool(runs))
        )
        more = {"answer": said, "runs": runs and dump_runs(runs), "again": again}
        failure = {"source": block.hash, "cause": cause} | {k: v for k, v in more.items() if v}
        with suppress(ReadOnlyError):
            self._session.put_overlay(FAILURES + locale, block.key, failure)


def _vetted(job: _Job, index: int) -> Answer:
    """An answer that was shared with another text may have passed only that one's limits."""
    answer = job.answers[index]
    if isinstance(answer, Result) and (cause := job.work.vet(index, answer.text)):
        return Failure(cause, answer=answer.text)
    return answer


def _as_answered(job: _Job, answers: Sequence[Answer]) -> Runs:
    """The text that the answers make, refused or not; () if one is missing or broken."""
    texts = [a.text if isinstance(a, Result) else a.answer for a in answers]
    for item, text in zip(job.work.items, texts, strict=True):
        if reply_problem(item.text, text, item.optional, item.ordered):
            return ()
    return job.work.assemble(texts)


def _cause_in_whole(job: _Job, runs: Runs) -> str | None:
    if job.work.pairs:  # Each answer has passed, and the other sentences are not a machine's.
        found = breakages(job.block, runs, job.locale)
        return found[0].message if found else None
    (vetting,) = job.work.vettings
    if vetting.is_whole and job.answers:
        return None
    if job.work.begun or not job.answers:  # The words are not a machine's to answer for.
        found = problems(job.block.source, runs, job.locale, job.block.syntax)
        return found[0].message if found else None
    return vetting.of_text(runs)
