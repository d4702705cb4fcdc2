"""What comes between pressing Translate and a run: a question, if money or a new host is in it."""

from dataclasses import dataclass, field, replace

import htpy as h

from tabloc.errors import TablocError
from tabloc.model.locales import locale_name
from tabloc.project.configuring import configure
from tabloc.project.planning import Plan, make_plan
from tabloc.project.running import line_to
from tabloc.project.selection import Selection, chosen_provider, scope_of
from tabloc.providers.base import ProviderSettings
from tabloc.providers.prices import FREE, price_of
from tabloc.tools.scope import Need
from tabloc.translator.line import MissingKeyError
from tabloc.ui.app import App
from tabloc.ui.components import checkbox, dialog, notice, table
from tabloc.ui.features import models, run
from tabloc.ui.features import provider as provider_settings
from tabloc.ui.handlers import Form, action
from tabloc.ui.words import counted, money


@dataclass(slots=True)
class Proposal:
    """What the open dialog is about."""

    selection: Selection = field(default_factory=Selection)
    provider: ProviderSettings | None = None
    host: str = ""


@action
async def translate(app: App, form: Form) -> None:
    await propose(app, Selection())


async def propose(app: App, selection: Selection, *, ask: bool = False) -> None:
    """The one way to start a run."""
    workspace = app.workspace
    project = workspace.project
    async with project.reading():
        scope_of(project, selection)
        provider = chosen_provider(project)
    if await models.holds_up(app, provider, selection):
        return None
    access = await provider_settings.access_for(app, provider)
    line = line_to(project, provider, access)
    is_new_host = bool(line.host) and line.host not in project.settings.approved_hosts
    is_free = price_of(provider, project.settings.price) == FREE
    if is_free and not is_new_host and not ask:
        return run.start(app, workspace, access, selection)

    plan = await make_plan(project, selection)
    if not plan.to_send and not ask:
        return run.start(app, workspace, access, selection)
    try:
        line.check()
    except TablocError as error:
        if plan.to_fill > plan.to_send:
            # Saved results need no key, and the translator refuses to send the rest.
            return run.start(app, workspace, access, selection)
        if isinstance(error, MissingKeyError):
            await provider_settings.show(app, Form({}))
        raise
    proposal = workspace.state(Proposal)
    proposal.selection, proposal.host = selection, line.host
    proposal.provider = project.settings.provider
    return app.show(_dialog(plan, proposal, is_new_host=is_new_host))


def _dialog(plan: Plan, proposal: Proposal, *, is_new_host: bool) -> h.Element:
    model = plan.provider.settings.model
    rows = [
        (
            locale_name(one.locale),
            f"{one.done:,}",
            f"{one.saved:,}",
            f"{one.needs.total():,}",
            money(one.cost),
        )
        for one in plan.locales
    ]
    redone = sum(one.needs[Need.RECIPE_CHANGED] for one in plan.locales)
    keeps = proposal.selection.keep_machine
    body = [
        h.p[
            f"{counted(plan.to_send, 'text')} will go to ",
            h.strong[proposal.host or plan.provider.label],
            f" ({model})." if model else ".",
            " Estimated cost: ",
            h.strong[money(plan.cost)],
            ".",
        ],
        is_new_host and notice("This project has not sent any text to this host before."),
        table("Plan", ("Language", "Done", "Reused", "To send", "Cost"), rows, numbers_from=1),
        (redone > 0 or keeps)
        and checkbox(
            "keep_machine",
            "Keep machine translations made with other settings",
            checked=keeps,
            data_change="plan.revise",
        ),
    ]
    return dialog("Before sending", body, action="plan.approve", submit="Start")


@action
async def revise(app: App, form: Form) -> None:
    selection = app.workspace.state(Proposal).selection
    await propose(app, replace(selection, keep_machine=form.flag("keep_machine")), ask=True)


@action
async def approve(app: App, form: Form) -> None:
    workspace = app.workspace
    project, proposal = workspace.project, workspace.state(Proposal)
    await project.database.activate()
    async with project.reading():
        if project.settings.provider != proposal.provider:
            raise TablocError("The provider was changed in another tab. Press Translate again.")
        provider = chosen_provider(project)
    hosts = dict.fromkeys(filter(None, (*project.settings.approved_hosts, proposal.host)))
    await configure(project, approved_hosts=tuple(hosts))
    access = await provider_settings.access_for(app, provider)
    run.start(app, workspace, access, proposal.selection)
    app.close_dialog()
