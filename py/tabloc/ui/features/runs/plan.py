"""The plan dialog, which asks before a run that costs money or goes to a new host."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field, replace
from operator import attrgetter

import htpy as h

from tabloc.errors import TablocError
from tabloc.model.states import Need
from tabloc.pace import breathe
from tabloc.project.configuring import configure
from tabloc.project.remote_jobs import JOBS, unpulled_jobs
from tabloc.project.runs.planning import Plan, make_plan, request_preview
from tabloc.project.runs.running import Access, client_for
from tabloc.project.runs.selection import Selection, providers_of, scope_of
from tabloc.project.settings import ProjectSettings, billed_as
from tabloc.providers.base import Provider
from tabloc.providers.registry import PROVIDERS, make_provider
from tabloc.tools.pseudo_translate import PSEUDO
from tabloc.translator.client import MissingKeyError, ProviderClient
from tabloc.ui.components import dialog
from tabloc.ui.components.money import BUDGET_NEEDS_PRICE, money_fields, typed_price
from tabloc.ui.core.amounts import amount_field, typed_amount
from tabloc.ui.core.app import App
from tabloc.ui.core.handlers import FormData, action
from tabloc.ui.features.models import downloads
from tabloc.ui.features.runs import plan_views, run
from tabloc.ui.features.runs import provider as provider_settings


@dataclass(slots=True)
class RunProposal:
    """What the open dialog is about. Nothing in it is saved before Start."""

    selection: Selection
    plan: Plan
    clients: dict[str, ProviderClient]
    """By locale."""
    opened_with: ProjectSettings
    settings: ProjectSettings
    """With what has been typed."""
    call: int = 0
    """The index of the call on view."""
    has_remote_jobs: bool = False

    @property
    def sending(self) -> dict[str, ProviderClient]:
        lines = self.plan.locales
        return {one.locale: self.clients[one.locale] for one in lines if one.needs.total()}

    @property
    def new_hosts(self) -> list[str]:
        hosts = dict.fromkeys(client.host for client in self.sending.values())
        return list(filter(self.opened_with.is_new_host, hosts))

    @property
    def lacks_price(self) -> bool:
        is_unpriced = any(one.price is None for one in self.plan.locales)
        return is_unpriced and self.settings.budget is not None

    @property
    def usual(self) -> Provider | None:
        """The project's provider, which the dialog's fields are about."""
        chosen = self.settings.provider
        is_there = chosen and chosen.provider in PROVIDERS
        return make_provider(chosen, need_model=False) if chosen and is_there else None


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
    for locale in selection.locales or project.settings.locales:
        if (chosen := project.settings.provider_for(locale)) and chosen.provider not in PROVIDERS:
            return await provider_settings.show(app, FormData({"locale": locale}))
    async with project.reading():
        scope_of(project, selection)
        groups = providers_of(project, selection)
    if await downloads.ask_for_missing_models(app, groups, selection):
        return None
    providers = {locale: provider for provider, locales in groups for locale in locales}
    access = await _access_by_locale(app, providers)
    is_pseudo = all(provider.id == PSEUDO for provider in providers.values())
    if is_pseudo and not ask:
        return run.start(app, workspace, access, selection)

    plan, settings = await make_plan(project, selection), project.settings
    clients = {code: client_for(project, providers[code], access[code]) for code in providers}
    proposal = RunProposal(selection, plan, clients, settings, settings)
    async with project.reading():
        proposal.has_remote_jobs = bool(unpulled_jobs(project.database.setting(JOBS)))
    obstacles = _obstacles(proposal)
    if not ask and obstacles and obstacles.keys() == proposal.sending.keys():
        if plan.to_fill > plan.to_send:
            # Saved results need no key, and the translator refuses to send the rest.
            return run.start(app, workspace, access, selection)
        locale, obstacle = next(iter(obstacles.items()))
        if isinstance(obstacle, MissingKeyError):
            await provider_settings.show(app, FormData({"locale": locale}))
        raise obstacle
    if not ask and not obstacles and not _needs_consent(proposal):
        return run.start(app, workspace, access, selection)
    workspace.state(PlanDialogState).proposal = proposal
    usual = proposal.usual
    body = [
        _summary(proposal),
        _money_fields(proposal),
        plan_views.style_fields(usual) if usual else None,
        not is_pseudo and h.details[h.summary["What will be sent"], _request(proposal)],
    ]
    return app.show(
        dialog("Before sending", body, action="plan.approve", submit="Start", wide=True)
    )


async def _access_by_locale(app: App, providers: dict[str, Provider]) -> dict[str, Access]:
    return {code: await provider_settings.access_for(app, one) for code, one in providers.items()}


def _priced_here(proposal: RunProposal) -> Provider | None:
    """The project's provider, if any language is billed at its price."""
    usual, settings = proposal.usual, proposal.settings
    is_used = any(
        billed_as(settings.provider_for(one.locale)) == billed_as(settings.provider)
        for one in proposal.plan.locales
    )
    return usual if usual and usual.base_url and is_used else None


def _money_fields(proposal: RunProposal) -> h.Node:
    if usual := _priced_here(proposal):
        return money_fields(usual, proposal.settings)
    return any(one.provider.base_url for one in proposal.plan.locales) and amount_field(
        "Budget for a run, $",
        "budget",
        proposal.settings.budget,
        placeholder="No limit",
        data_input="plan.revise",
    )


def _obstacles(proposal: RunProposal) -> dict[str, TablocError]:
    """By locale, why its texts cannot be sent."""
    found = {}
    for locale, client in proposal.sending.items():
        try:
            client.check()
        except TablocError as error:
            found[locale] = error
    return found


def _needs_consent(proposal: RunProposal) -> bool:
    plan = proposal.plan
    if proposal.lacks_price:
        return True
    # Even a free run may replace what a better model made.
    replaces = plan.needing(Need.RECIPE_CHANGED) > 0
    return plan.to_send > 0 and (plan.cost != 0 or bool(proposal.new_hosts) or replaces)


def _summary(proposal: RunProposal) -> h.Element:
    plan, budget = proposal.plan, proposal.settings.budget
    obstacles = _obstacles(proposal)
    blocked = bool(obstacles) and obstacles.keys() == proposal.sending.keys()
    warnings = list(dict.fromkeys(map(str, obstacles.values())))
    if proposal.new_hosts and not blocked:
        hosts = " or ".join(proposal.new_hosts)
        warnings.append(f"This project has not sent any text to {hosts} before.")
    if plan.to_send and proposal.has_remote_jobs:
        warnings.append("Remote jobs may have these texts. Pull first, or they are paid for twice.")
    if budget is not None and plan.cost is None:
        warnings.append(BUDGET_NEEDS_PRICE)
    elif warning := plan.budget_warning(budget):
        warnings.append(warning)
    return plan_views.summary(
        plan,
        {locale: client.host for locale, client in proposal.clients.items()},
        warnings,
        keep_machine=proposal.selection.keep_machine,
        blocked=blocked,
    )


def _request(proposal: RunProposal) -> h.Element:
    keys = {locale: client.key for locale, client in proposal.clients.items()}
    return plan_views.request(proposal.plan, proposal.call, keys)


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
    proposal.plan = proposal.plan.at(proposal.settings)
    app.patch(_summary(proposal))
    app.patch(_request(proposal))


async def _take_recipe(app: App, proposal: RunProposal, form: FormData) -> None:
    provider, settings = proposal.usual, proposal.settings
    if provider:
        old = provider.settings
        tone = form.values.get("tone", old.tone)
        instructions = form.values.get("instructions", old.instructions)
        typed = replace(old, tone=tone, instructions=instructions)
        provider = make_provider(typed, need_model=False)
        settings = replace(settings, provider=provider.settings)
    keeps = bool(form.values.get("keep_machine", proposal.selection.keep_machine))
    if (settings, keeps) != (proposal.settings, proposal.selection.keep_machine):
        selection = replace(proposal.selection, keep_machine=keeps)
        proposal.plan = await make_plan(app.workspace.project, selection, provider)
        proposal.selection, proposal.settings, proposal.call = selection, settings, 0


def _take_amounts(proposal: RunProposal, form: FormData) -> None:
    if "budget" in form.values:
        budget = typed_amount(form.text("budget"), "The budget")
        proposal.settings = replace(proposal.settings, budget=budget)
        if usual := _priced_here(proposal):
            proposal.settings = replace(proposal.settings, price=typed_price(usual, form))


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
                key = proposal.clients[one.locale].key
                previews.append(request_preview(one.provider, batch, key))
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
            if proposal.lacks_price:
                raise TablocError(BUDGET_NEEDS_PRICE)
            await _start(app, proposal)
            planning.proposal = None
    app.close_dialog()


async def _start(app: App, proposal: RunProposal) -> None:
    workspace = app.workspace
    project, typed = workspace.project, proposal.settings
    await project.database.activate()
    async with project.reading():
        now, then = project.settings, proposal.opened_with
    recipe = attrgetter("provider", "locales", "locale_settings", "style_guide", "guides")
    if recipe(now) != recipe(then):
        raise TablocError("The project was changed in another tab. Press Translate again.")
    if workspace.state(run.RunState).progress and typed.budget != now.budget:
        await configure(project, budget=typed.budget)
        app.toast("The new budget applies to the run that is under way.")
        return
    workspace.require_idle()
    proposal.opened_with = await configure(
        project,
        provider=typed.provider,
        price=typed.price,
        budget=typed.budget,
        approved_hosts=(*now.approved_hosts, *filter(now.is_new_host, proposal.new_hosts)),
    )
    access = await _access_by_locale(
        app, {one.locale: one.provider for one in proposal.plan.locales}
    )
    run.start(app, workspace, access, proposal.selection)
