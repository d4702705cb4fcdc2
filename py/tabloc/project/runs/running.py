"""Runs a project's translation flow."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

from tabloc.errors import StorageError, TablocError
from tabloc.flow.executor import run_flow
from tabloc.flow.tool import Tool
from tabloc.memory.exact import Recycler
from tabloc.plugins.kinds import ToolContext
from tabloc.project.memory import memory_of
from tabloc.project.project import Project
from tabloc.project.quality.checking import catch_up, checks_of, count_warned, overflowing
from tabloc.project.runs.flows import checks_come_last, tools_of
from tabloc.project.runs.hinting import briefing_of
from tabloc.project.runs.progress import UNDER_WAY, Progress
from tabloc.project.runs.reusing import reuse_of
from tabloc.project.runs.savings import add_savings
from tabloc.project.runs.selection import (
    Selection,
    blocks_at,
    providers_of,
    scope_of,
    selected_rows,
)
from tabloc.providers.base import Engine, Provider
from tabloc.providers.prices import Price, price_of
from tabloc.tools.briefing import Briefing
from tabloc.tools.commit_targets import CommitTargets
from tabloc.tools.pseudo_translate import PSEUDO, PseudoTranslate
from tabloc.tools.recycle import Recycle
from tabloc.tools.scope import Scope, Tally
from tabloc.tools.term_lookup import TermLookup
from tabloc.tools.translate import Translate
from tabloc.translator.budget import BudgetError, check_priced
from tabloc.translator.client import ProviderClient
from tabloc.translator.dispatcher import StoppedError
from tabloc.translator.translator import Translator
from tabloc.translator.transport import Transport


@dataclass(frozen=True, slots=True)
class Access:
    """The host's transport, on-device engine and API key, for reaching a provider."""

    transport: Transport | None = None
    engine: Engine | None = None
    key: str = field(default="", repr=False)
    may_expose_key: bool = False
    """The user has agreed that it goes to another machine over plain HTTP."""


def client_for(project: Project, provider: Provider, access: Access) -> ProviderClient:
    return ProviderClient(
        provider,
        access.transport,
        access.engine,
        access.key,
        lambda: project.settings.local_only,
        access.may_expose_key,
    )


def translator_for(
    project: Project,
    provider: Provider,
    access: Access,
    locale: str = "",
    *,
    price: Price | None = None,
) -> Translator:
    """The project's translator for this provider, reset for a new run at this language's price."""
    client = client_for(project, provider, access)
    project.translators[:] = [pair for pair in project.translators if pair[1].dispatcher.working]
    alike = (t for known, t in project.translators if known == provider.settings)
    translator = next((t for t in alike if t.provider.recipe() == provider.recipe()), None)
    if translator is None:
        translator = Translator(client, project.journal, project.retry_policy)
        project.translators.append((provider.settings, translator))
    settings = project.settings
    price = price or price_of(provider, settings.price_for(locale))
    translator.begin(client, price=price, budget=settings.budget, concurrency=settings.concurrency)
    return translator


async def run(
    project: Project,
    access: Access | Mapping[str, Access],
    selection: Selection | None = None,
    progress: Progress | None = None,
) -> Progress:
    """`Progress.stop` ends it gently. If it is cancelled, calls in flight are still journalled.

    `access` is by locale, or else that of the project's provider. Providers take turns, and one
    that stops does not stop the next.
    """
    selection = selection or Selection()
    progress = progress or Progress()
    async with project.writing():
        groups = providers_of(project, selection)
        scope = scope_of(project, selection)
        rows = selected_rows(project, selection)
        progress.total = len(rows) * len(scope.locales)
        settings = project.settings
        for provider, locales in groups:  # Before any of them is paid.
            check_priced(
                provider, price_of(provider, settings.price_for(locales[0])), settings.budget
            )
        progress.begin(project.database)
        try:
            for provider, locales in groups:
                if not progress.is_stopped:
                    own = _access_of(project, access, provider, locales[0])
                    part = replace(scope, locales=locales)
                    await _run_with(project, provider, own, part, rows, progress)
        finally:
            progress.end()
            with suppress(StorageError):  # The run has said so already.
                project.database.set_setting(UNDER_WAY, None)
    return progress


def _access_of(
    project: Project, access: Access | Mapping[str, Access], provider: Provider, locale: str
) -> Access:
    if not isinstance(access, Access):
        return access[locale]
    usual = project.settings.provider
    return access if usual and usual.base_url == provider.base_url else replace(access, key="")


async def _run_with(
    project: Project,
    provider: Provider,
    access: Access,
    scope: Scope,
    rows: list[int],
    progress: Progress,
) -> None:
    if provider.id == PSEUDO:
        return await run_steps(project, scope, rows, None, progress)
    await wait_for_same_recipe(project, provider)
    if earlier := progress.dispatcher:
        await earlier.drain()
    if progress.is_stopped:
        return None
    meter = earlier.meter if earlier else None
    translator = translator_for(project, provider, access, scope.locales[0])
    progress.dispatcher = translator.dispatcher
    translator.dispatcher.before_call = partial(project.database.set_setting, UNDER_WAY, True)
    if meter:
        translator.dispatcher.meter.follow(meter)
    await run_steps(project, scope, rows, translator, progress)
    halted = translator.dispatcher.halted
    if isinstance(halted, StoppedError):
        return None
    if halted is not None and not isinstance(halted, TablocError):
        raise halted
    if halted and progress.halted and not isinstance(progress.halted, BudgetError):
        if str(halted) not in (str(progress.halted), *progress.remarks):
            progress.remarks.append(str(halted))
    elif halted:
        progress.halted, progress.halted_in = halted, scope.locales[0]
    return None


async def run_steps(
    project: Project,
    scope: Scope,
    rows: list[int],
    translator: Translator | None,
    progress: Progress,
) -> None:
    """The project's flow, inside `writing`. Without a translator, it pseudo-translates."""
    async with memory_of(project) as memory:
        checks = checks_of(project)
        recycler = Recycler(memory.collections, scope.glossary)
        flow = project.settings.flow
        context = ToolContext(
            locales=scope.locales, source_locale=scope.source_locale, say=progress.remarks.append
        )
        briefing = briefing_of(project, translator.provider, memory) if translator else None
        built_in = _built_in(project, scope, progress.tally, translator, recycler, briefing)
        steps = tools_of(flow, built_in | {"checks": checks}, context)
        if not checks_come_last(flow):
            checks = checks_of(project)
        try:
            await _as_job(project, steps, rows, progress)
        except asyncio.CancelledError:
            # The last targets were saved, but had not yet reached the checks.
            await catch_up(project, checks)
            await project.database.flush()
            raise
        await catch_up(project, checks)
        progress.tally.warned += count_warned(project, checks)
        progress.tally.overflowing += overflowing(project, checks)


async def wait_for_same_recipe(project: Project, provider: Provider) -> None:
    """Other settings may make the same recipe, whose calls in flight must not be paid for again."""
    for settings, translator in list(project.translators):
        if settings != provider.settings and translator.provider.recipe() == provider.recipe():
            translator.dispatcher.lose_patience()
            await translator.dispatcher.drain()


async def _as_job(project: Project, steps: list[Tool], rows: list[int], progress: Progress) -> None:
    reused_before = progress.tally.reused.total()
    try:
        with project.database.job():
            await run_flow(steps, blocks_at(project, rows), project.store)
    finally:
        meter = progress.dispatcher.meter if progress.dispatcher else None
        add_savings(project, meter, progress.tally.reused.total() - reused_before)


def _built_in(
    project: Project,
    scope: Scope,
    tally: Tally,
    translator: Translator | None,
    recycler: Recycler,
    briefing: Briefing | None,
) -> dict[str, Tool]:
    if translator is None or briefing is None:
        return {"translate": PseudoTranslate(scope, tally), "commit-targets": CommitTargets()}
    reuse = reuse_of(project, scope, briefing, recycler)
    return {
        "recycle": Recycle(reuse, scope, briefing, tally),
        "term-lookup": TermLookup(scope.glossary, scope.locales),
        "translate": Translate(translator, scope, tally, briefing, reuse),
        "commit-targets": CommitTargets(),
    }
