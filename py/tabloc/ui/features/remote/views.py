"""A remote job's card, and the dialogs about jobs. What a worker says is only ever text here."""

import htpy as h

from tabloc.model.locales import locale_name
from tabloc.providers.hosts import receiving_host, stays_on_device
from tabloc.providers.registry import PROVIDERS, make_provider
from tabloc.remote.assigning import JobProposal
from tabloc.remote.control import ActorState
from tabloc.remote.proxy import Cluster
from tabloc.remote.records import RemoteJob
from tabloc.remote.status import JobStage, JobStatus
from tabloc.ui.components import (
    badge,
    button,
    checkbox,
    dialog,
    field,
    icon_button,
    notice,
    progress_bar,
    table,
    text_input,
)
from tabloc.ui.components.money import estimate
from tabloc.ui.core.words import counted, money, provider_label

_TONES = {
    JobStage.RUNNING: "accent",
    JobStage.FINISHED: "success",
    JobStage.WAITING: "warning",
    JobStage.OVER_BUDGET: "warning",
    JobStage.STOPPED: "danger",
    JobStage.CRASHED: "danger",
    JobStage.GONE: "danger",
    JobStage.NOT_SET_UP: "danger",
}


def card(
    job: RemoteJob, status: JobStatus | None, error: str, *, is_nested: bool, busy: bool
) -> h.Element:
    """Without a status, the job is shown as it was last saved."""
    if status:
        label, tone = status.stage.capitalize(), _TONES.get(status.stage, "")
    else:
        label, tone = ("Unreachable", "danger") if error else ("Checking…", "")
    languages = ", ".join(map(locale_name, job.assignment.locales)) or "Parent job"
    provider = job.assignment.provider
    about = [provider_label(provider.provider), provider.model]
    remark = error or (status.remark if status else "")
    return h.li(id=f"job-{job.name}", class_=["job", {"fork": is_nested}])[
        h.div(".job-head")[h.h3[languages], badge(label, tone)],
        h.div(".actions")[_actions(job, status, busy=busy)],
        h.p(".hint")[
            " · ".join(filter(None, about)),
            " · ",
            h.code[job.name],
            job.parent and [" · fork of ", h.code[job.parent]],
        ],
        job.total > 0 and progress_bar(job.done, job.total, f"Progress of {job.name}"),
        h.p(".job-facts")[_facts(job)],
        remark and h.p(".warning-text")[remark],
    ]


def _facts(job: RemoteJob) -> str:
    facts = [
        f"{job.done:,} of {counted(job.total, 'text')}"
        if job.total
        else "Its languages have gone to its forks",
        job.report.failed and f"{job.report.failed:,} failed",
        job.refused and f"{job.refused:,} refused as broken",
        job.cost and f"{money(job.cost)} spent",
    ]
    return " · ".join(fact for fact in facts if fact)


def _actions(job: RemoteJob, status: JobStatus | None, *, busy: bool) -> h.Node:
    args = {"job": job.name}

    def act(label: str, name: str) -> h.Element:
        return button(label, f"remote.{name}", args, kind="small", disabled=busy)

    usable = status if status and status.is_usable else None
    return [
        status and status.is_recoverable and act("Resume", "resume"),
        usable
        and [
            act("Pull results", "pull"),
            not usable.is_sending and job.done < job.total and act("Resume", "resume"),
            usable.state is not ActorState.SUSPENDED and act("Suspend", "suspend"),
            act("Fork…", "ask_to_fork"),
        ],
        icon_button("trash", f"Delete {job.name}", "remote.ask_to_delete", args, disabled=busy),
    ]


def offer_dialog(offer: JobProposal, cluster: Cluster, key: str, budget: float | None) -> h.Element:
    provider = make_provider(offer.assignment.provider)
    rows = [(locale_name(code), f"{offer.count(code):,}") for code in offer.assignment.locales]
    body = [
        h.p[
            f"{counted(offer.count(), 'text')} will go to the atespace ",
            h.strong[cluster.atespace],
            f" through {cluster.proxy}, and from there to ",
            estimate(receiving_host(provider, key), provider, offer.cost),
            "." if budget is None else f", within a budget of {money(budget)}.",
        ],
        stays_on_device(provider)
        and notice("To a worker, this address is its own container, not this computer."),
        table("Plan", ("Language", "To send"), rows, numbers_from=1),
        offer.elsewhere > 0
        and h.p(".hint")[f"Left out, as they are assigned to other jobs: {offer.elsewhere:,}."],
        _key_field(needed=False) if provider.needs_key and not key else None,
        key and h.p(".hint")["Your API key goes too. The worker holds it in memory only."],
        checkbox("prepare", "Only prepare it, to fork it before it starts"),
    ]
    return dialog("Run remotely", body, action="remote.submit", submit="Start")


def resume_dialog(job: RemoteJob, *, lacks_key: bool, problem: str) -> h.Element:
    body = [problem and notice(problem, tone="warning"), _key_field(needed=lacks_key)]
    args = {"job": job.name, "asked": True}
    return dialog("Resume", body, action="remote.resume", args=args, submit="Resume")


def fork_dialog(job: RemoteJob, *, lacks_key: bool, problem: str) -> h.Element:
    provider = job.assignment.provider
    boxes = [
        checkbox(f"locale {code}", locale_name(code), checked=code in job.assignment.locales)
        for code in job.texts
    ]
    body = [
        h.p["Each language gets a clone with a worker of its own, which carries on from here."],
        h.fieldset(".job-languages")[h.legend(".field-label")["Languages"], boxes],
        provider.provider in PROVIDERS
        and PROVIDERS[provider.provider].takes_model
        and field(
            "Model",
            text_input("model", provider.model),
            "Another model translates all the texts again, and is paid for. Its results fill only"
            " the gaps, until you choose that model for the project.",
        ),
        problem and notice(problem, tone="warning"),
        bool(lacks_key or problem) and _key_field(needed=lacks_key),
    ]
    return dialog("Fork", body, action="remote.fork", args={"job": job.name}, submit="Fork")


def delete_dialog(job: RemoteJob, *, is_broken: bool, is_unreachable: bool) -> h.Element:
    args = {"job": job.name}
    body: h.Node = [
        h.p[
            "The results of ",
            h.code[job.name],
            " are pulled first. Then its actor is deleted, with its copy of your texts.",
        ],
        checkbox("discard", "Delete it even if its results cannot be pulled"),
    ]
    if is_broken:
        body = h.p["What is left of ", h.code[job.name], " is deleted. What you pulled stays."]
    forget = is_unreachable and button("Only remove from this list", "remote.forget", args)
    return dialog(
        "Delete job?",
        body,
        action="remote.delete",
        args=args,
        submit="Delete",
        kind="danger",
        extra=forget,
    )


def _key_field(*, needed: bool) -> h.Element:
    return field(
        "API key",
        text_input("key", type="password", required=needed),
        "A worker holds the key in memory only, so it is sent again for each run."
        + ("" if needed else " Leave this empty to send the one that you gave before, if any."),
    )
