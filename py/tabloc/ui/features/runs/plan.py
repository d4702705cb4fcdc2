"""The plan dialog, which asks before a run that costs money or goes to a new host."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field, replace

import htpy as h

from tabloc.errors import TablocError
from tabloc.model.states import Need
from tabloc.pace import breathe
from tabloc.project.configuring import configure
from tabloc.project.runs.planning import Plan, make_plan, request_preview
from tabloc.project.runs.running import client_for
from tabloc.project.runs.selection import Selection, chosen_provider, scope_of
from tabloc.project.settings import ProjectSettings
from tabloc.providers.prices import Price, price_of
from tabloc.providers.registry import PROVIDERS, make_provider
from tabloc.remote import JOBS
from tabloc.tools.pseudo_translate import PSEUDO
from tabloc.translator.client import MissingKeyError, ProviderClient
from tabloc.ui.components import dialog
from tabloc.ui.components.money import BUDGET_NEEDS_PRICE, money_fields, typed_price
from tabloc.ui.core.amounts import typed_amount
from tabloc.ui.core.app import App
from tabloc.ui.core.handlers import FormData, action
from tabloc.ui.core.words import small_money
from tabloc.ui.features.models import downloads
from tabloc.ui.features.runs import plan_views, run
from tabloc.ui.features.runs import provider as provider_settings


@dataclass(slots=True)
class RunProposal:
    """What the open dialog is about. Nothing in it is saved before Start."""

    selection: Selection
    plan: Plan
    client: ProviderClient
    opened_with: ProjectSettings
    price: Price | None
    budget: float | None
    call: int = 0
    """The index of the call on view."""
    has_remote_jobs: bool = False


@dataclass(slots=True)
class PlanDialogState:
    proposal: RunProposal | None = None
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    """Leaving a field and pressing Start come as two actions, which must not overlap."""


@action
async def translate(app: App, form: FormData) -> None:
    await propose(app, Selection())


@action
async def show(app: App, form: FormData) -> None:
    await propose(app, Selection(), ask=True)


async def propose(app: App, selection: Selection, *, ask: bool = False) -> None:
    """The one way to start a run. With `ask`, the plan is shown even if nothing is at stake."""
    workspace = app.workspace
    project = workspace.project
    if (chosen := project.settings.provider) and chosen.provider not in PROVIDERS:
        return await provider_settings.show(app, FormData({}))
    async with project.reading():
        scope_of(project, selection)
        provider = chosen_provider(project)
    if await downloads.ask_for_missing_models(app, provider, selection):
        return None
    access = await provider_settings.access_for(app, provider)
    if provider.id == PSEUDO and not ask:
        return run.start(app, workspace, access, selection)

    plan = await make_plan(project, selection)
    settings, client = project.settings, client_for(project, provider, access)
    proposal = RunProposal(selection, plan, client, settings, settings.price, settings.budget)
    async with project.reading():
        proposal.has_remote_jobs = bool(project.database.setting(JOBS))
    if not ask and plan.to_send and (obstacle := _obstacle(client)):
        if plan.to_fill > plan.to_send:
            # Saved results need no key, and the translator refuses to send the rest.
            return run.start(app, workspace, access, selection)
        if isinstance(obstacle, MissingKeyError):
            await provider_settings.show(app, FormData({}))
        raise obstacle
    if not ask and not _needs_consent(proposal):
        return run.start(app, workspace, access, selection)
    workspace.state(PlanDialogState).proposal = proposal
    body = [
        _summary(proposal),
        money_fields(provider, settings),
        plan_views.style_fields(provider),
        provider.id != PSEUDO and h.details[h.summary["What will be sent"], _request(proposal)],
    ]
    return app.show(
        dialog("Before sending", body, action="plan.approve", submit="Start", wide=True)
    )


def _obstacle(client: ProviderClient) -> TablocError | None:
    try:
        client.check()
    except TablocError as error:
        return error
    return None


def _is_new_host(proposal: RunProposal) -> bool:
    return proposal.opened_with.is_new_host(proposal.client.host)


def _needs_consent(proposal: RunProposal) -> bool:
    plan = proposal.plan
    if proposal.budget is not None and plan.price is None:
        return True
    # Even a free run may replace what a better model made.
    replaces = plan.needing(Need.RECIPE_CHANGED) > 0
    return plan.to_send > 0 and (plan.cost != 0 or _is_new_host(proposal) or replaces)


def _summary(proposal: RunProposal) -> h.Element:
    plan, budget = proposal.plan, proposal.budget
    obstacle = _obstacle(proposal.client) if plan.to_send else None
    warnings = []
    if obstacle:
        warnings.append(str(obstacle))
    elif plan.to_send and _is_new_host(proposal):
        warnings.append(f"This project has not sent any text to {proposal.client.host} before.")
    if plan.to_send and proposal.has_remote_jobs:
        warnings.append("Remote jobs may have these texts. Pull first, or they are paid for twice.")
    if budget is not None and plan.cost is None:
        warnings.append(BUDGET_NEEDS_PRICE)
    elif budget is not None and (plan.cost or 0) > budget:
        warnings.append(
            f"The run will stop before it spends {small_money(budget)}. The next one carries on."
        )
    return plan_views.summary(
        plan,
        proposal.client.host,
        warnings,
        keep_machine=proposal.selection.keep_machine,
        blocked=obstacle is not None,
    )


def _request(proposal: RunProposal) -> h.Element:
    return plan_views.request(proposal.plan, proposal.call, proposal.client.key)


@action
async def revise(app: App, form: FormData) -> None:
    planning = app.workspace.state(PlanDialogState)
    async with planning.lock:
        if proposal := planning.proposal:
            await _take_recipe(app, proposal, form)
            with suppress(TablocError):  # Half typed. Start says what is wrong.
                _take_amounts(proposal, form)
            _redraw(app, proposal)


def _redraw(app: App, proposal: RunProposal) -> None:
    proposal.plan = proposal.plan.at(price_of(proposal.plan.provider, proposal.price))
    app.patch(_summary(proposal))
    app.patch(_request(proposal))


async def _take_recipe(app: App, proposal: RunProposal, form: FormData) -> None:
    old = proposal.plan.provider.settings
    tone = form.values.get("tone", old.tone)
    instructions = form.values.get("instructions", old.instructions)
    provider = make_provider(replace(old, tone=tone, instructions=instructions))
    keeps = bool(form.values.get("keep_machine", proposal.selection.keep_machine))
    if (provider.settings, keeps) != (old, proposal.selection.keep_machine):
        selection = replace(proposal.selection, keep_machine=keeps)
        proposal.plan = await make_plan(app.workspace.project, selection, provider)
        proposal.selection, proposal.call = selection, 0


def _take_amounts(proposal: RunProposal, form: FormData) -> None:
    if "budget" in form.values:
        proposal.budget = typed_amount(form.text("budget"), "The budget")
        proposal.price = typed_price(proposal.plan.provider, form)


@action
async def show_call(app: App, form: FormData) -> None:
    if proposal := app.workspace.state(PlanDialogState).proposal:
        proposal.call = int(form["call"])
        app.patch(_request(proposal))


@action
async def save_calls(app: App, form: FormData) -> None:
    if proposal := app.workspace.state(PlanDialogState).proposal:
        plan, previews = proposal.plan, []
        for one in plan.locales:
            for batch in one.batches:
                previews.append(request_preview(plan.provider, batch, proposal.client.key))
                await breathe()
        app.download("requests.txt", "\n\n".join(previews).encode())


@action
async def approve(app: App, form: FormData) -> None:
    planning = app.workspace.state(PlanDialogState)
    async with planning.lock:
        if proposal := planning.proposal:
            await _take_recipe(app, proposal, form)
            _take_amounts(proposal, form)
            _redraw(app, proposal)
            shown = form.number("shown")
            if shown is not None and proposal.plan.to_send > shown:
                raise TablocError("Your change adds texts to the plan. Check it, then press Start.")
            if proposal.budget is not None and proposal.plan.price is None:
                raise TablocError(BUDGET_NEEDS_PRICE)
            await _start(app, proposal)
            planning.proposal = None
    app.close_dialog()


async def _start(app: App, proposal: RunProposal) -> None:
    workspace = app.workspace
    project, provider = workspace.project, proposal.plan.provider
    await project.database.activate()
    async with project.reading():
        now, then = project.settings, proposal.opened_with
    if (now.provider, now.locales) != (then.provider, then.locales):
        raise TablocError("The project was changed in another tab. Press Translate again.")
    proposal.opened_with = await configure(
        project,
        provider=provider.settings,
        price=proposal.price,
        budget=proposal.budget,
        approved_hosts=now.hosts_with(proposal.client.host if proposal.plan.to_send else ""),
    )
    access = await provider_settings.access_for(app, provider)
    run.start(app, workspace, access, proposal.selection)
