"""Prepares a remote job: its texts, its provider and its budget."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import count

from tabloc.errors import TablocError
from tabloc.pace import breathe
from tabloc.project.project import Project
from tabloc.project.runs.planning import Plan, make_plan
from tabloc.project.runs.selection import Selection, providers_of
from tabloc.providers.base import Batch, HttpProvider, Provider
from tabloc.providers.estimates import expected_usage
from tabloc.providers.prices import price_of
from tabloc.providers.registry import make_provider
from tabloc.remote.control import check_egress
from tabloc.remote.messages import Assignment, TextBatch, digest_of
from tabloc.remote.records import RemoteJob, held_by, jobs_of
from tabloc.translator.answers import ask_of, channel_of
from tabloc.translator.budget import CostMeter
from tabloc.translator.client import ConfidentialError, ProviderClient

# Well under the size of a request that the proxy takes, even with every character escaped.
_CHARACTERS_A_REQUEST = 300_000
# As many digests as fit in one request.
MOST_TEXTS = 400_000


@dataclass(frozen=True, slots=True)
class JobProposal:
    """What a new job would be sent."""

    assignment: Assignment
    batches: Sequence[Batch]
    keep_machine: bool
    elsewhere: int
    """The texts that are left out because another job has them."""
    cost: float | None

    def count(self, locale: str = "") -> int:
        return sum(len(b.items) for b in self.batches if locale in ("", b.target_locale))


async def propose_job(project: Project, selection: Selection) -> JobProposal:
    """Plan a new job. It needs no key, network or writer."""
    async with project.reading():
        check_may_leave(project)
        groups = providers_of(project, selection)
        if len(groups) > 1:
            choices = " and then ".join(",".join(locales) for _, locales in groups)
            raise TablocError(
                "A remote job has one provider and one voice, and these languages differ. Submit"
                f" a job for each, with --to {choices}."
            )
        ((provider, chosen),) = groups
        assignment_for(project, provider, chosen)
    plan = await make_plan(project, selection)
    async with project.reading():
        assignment = assignment_for(project, plan.provider, chosen)._replace(locales=())
        batches = await _unclaimed(project, plan, assignment)
    planned = sum(len(batch.items) for one in plan.locales for batch in one.batches)
    offered = sum(len(batch.items) for batch in batches)
    if not planned:
        raise TablocError("There is no text that needs sending to the provider.")
    if not offered:
        raise TablocError(
            "The texts that need sending are all assigned to other remote jobs. Pull their results,"
            " resume one that has stopped or crashed, or delete it to free its texts."
        )
    if offered > MOST_TEXTS:
        raise TablocError(f"A job holds {MOST_TEXTS:,} texts at most. Choose fewer languages.")
    cost = None
    if price := assignment.price:
        cost = 0.0
        for batch in batches:
            cost += price.cost(expected_usage(plan.provider, batch))
            await breathe()
    locales = tuple(dict.fromkeys(batch.target_locale for batch in batches))
    assignment = assignment._replace(locales=locales)
    return JobProposal(assignment, batches, selection.keep_machine, planned - offered, cost)


async def _unclaimed(project: Project, plan: Plan, assignment: Assignment) -> list[Batch]:
    jobs = [(job, held_by(project, job)) for job in jobs_of(project)]
    batches = []
    for one in plan.locales:
        claims = [held[one.locale] for job, held in jobs if job.covers(assignment, one.locale)]
        claimed = set().union(*claims)
        for batch in one.batches:
            items = [
                item
                for item in batch.items
                if digest_of(batch.source_locale, one.locale, ask_of(item)) not in claimed
            ]
            if items:
                batches.append(batch._replace(items=items))
            await breathe()
    return batches


async def digests_of(offer: JobProposal) -> dict[str, set[str]]:
    held: dict[str, set[str]] = defaultdict(set)
    for source, target, items, _ in offer.batches:
        held[target].update(digest_of(source, target, ask_of(item)) for item in items)
        await breathe()
    return held


def check_unclaimed(project: Project, assignment: Assignment, held: Mapping[str, set[str]]) -> None:
    """Another tab may have submitted the same texts since the offer was made."""
    for job in jobs_of(project):
        theirs = held_by(project, job)
        if any(job.covers(assignment, code) and theirs[code] & held[code] for code in held):
            raise TablocError(f"{job.name} has some of these texts by now. Start again.")


def joined_batches(batches: Sequence[Batch]) -> list[TextBatch]:
    """The batches, joined into as few requests as their size allows."""
    joined: list[TextBatch] = []
    numbers, size = count(), 0
    for source, target, items, _ in batches:
        added = len(repr(items))
        last = joined[-1] if joined else None
        is_alike = last and (last.source_locale, last.target_locale) == (source, target)
        if last and is_alike and size + added <= _CHARACTERS_A_REQUEST:
            joined[-1] = last._replace(items=(*last.items, *items))
            size += added
        else:
            joined.append(TextBatch(next(numbers), source, target, tuple(items)))
            size = added
    return joined


def assignment_for(project: Project, provider: Provider, locales: Sequence[str]) -> Assignment:
    if not isinstance(provider, HttpProvider):
        raise TablocError(f"{provider.label} runs on this device. Choose another provider.")
    check_egress(provider.endpoint(""))
    settings = project.settings
    # The user's own price is for the language's model.
    locale = locales[0] if locales else ""
    is_chosen = settings.provider_for(locale) == provider.settings
    price = price_of(provider, settings.price_for(locale) if is_chosen else None)
    recipe = channel_of(provider, "", "").recipe
    return Assignment(provider.settings, recipe, tuple(locales), price, None, settings.concurrency)


def check_may_leave(project: Project) -> None:
    if project.settings.local_only:
        raise ConfidentialError(
            'This project is set to "Nothing leaves this device", so it cannot run remotely.'
        )


def check_may_run(
    project: Project, assignment: Assignment, key: str, *, needs_key: bool = False
) -> None:
    """Refuse here, before an actor is made or woken, what a worker would refuse."""
    check_may_leave(project)
    provider = make_provider(assignment.provider)
    provider.needs_key |= needs_key
    ProviderClient(provider, key=key, may_expose_key=True).check()  # Asked with the key.
    CostMeter(provider, assignment.price, project.settings.budget)


def known_here(project: Project, job: RemoteJob) -> tuple[str, ...]:
    """Those of its texts that the project has results for, however it came by them."""
    assignment, held = job.assignment, held_by(project, job)
    answered = project.journal.answered(assignment.provider.provider, assignment.recipe)
    return tuple(
        digest
        for channel, ask in answered
        if (locale := channel.target_locale) in assignment.locales
        and (digest := digest_of(channel.source_locale, locale, ask)) in held[locale]
    )
