"""What `tabloc translate` prints: the plan of a dry run, or the result of a real one."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field

from tabloc.errors import FormatError
from tabloc.hosts.cli.terminal import complain, print_json, print_table, say, warn
from tabloc.project.exporting.files import Export
from tabloc.project.runs.planning import LocalePlan, Plan, request_preview
from tabloc.project.runs.running import Progress
from tabloc.providers.hosts import receiving_host
from tabloc.tools.scope import Need
from tabloc.tracking.changes import TextChanges
from tabloc.ui.core.words import counted, small_money

_FAILURES_LISTED = 20


@dataclass(frozen=True, slots=True)
class Account:
    """What reading and writing the files came to."""

    outputs: Sequence[str]
    errors: Sequence[FormatError]
    adopted: int
    changes: TextChanges | None = None
    """Only of a repository."""
    others: Sequence[str] = field(default_factory=list)
    """What was written besides translations."""


def changes_json(changes: TextChanges | None) -> dict[str, object]:
    if changes is None:
        return {}
    kinds = changes.kinds().items()
    return {"changes": {kind: [text._asdict() for text in texts] for kind, texts in kinds}}


def print_changes(changes: TextChanges | None) -> None:
    if changes and changes.summary:
        say(f"Source texts: {changes.summary}.")
    if changes and changes.removed:
        say("Removed texts stay in the translations until `tabloc translate --prune`.")


def _plan_line(plan: LocalePlan) -> dict[str, object]:
    return {
        "locale": plan.locale,
        "done": plan.done,
        "saved": plan.saved,
        "from_memory": plan.recycled,
        "missing": plan.needs[Need.MISSING],
        "changed_source": plan.needs[Need.SOURCE_CHANGED],
        "changed_recipe": plan.needs[Need.RECIPE_CHANGED],
        "input_tokens": plan.usage.input_tokens,
        "output_tokens": plan.usage.output_tokens,
        "characters": plan.usage.characters,
        "cost": plan.cost,
    }


def print_plan(plan: Plan, files: Account, *, as_json: bool, with_requests: bool) -> None:
    host = receiving_host(plan.provider)
    batches = [batch for line in plan.locales for batch in line.batches] if with_requests else []
    requests = [request_preview(plan.provider, batch) for batch in batches]
    if as_json:
        summary = {
            "provider": plan.provider.id,
            "model": plan.provider.settings.model,
            "host": host,
            "locales": [_plan_line(line) for line in plan.locales],
            "to_send": plan.to_send,
            "cost": plan.cost,
            "price": plan.price._asdict() if plan.price else None,
            "outputs": list(files.outputs),
            "errors": [str(error) for error in files.errors],
            **changes_json(files.changes),
        }
        print_json(summary | ({"requests": requests} if with_requests else {}))
        return
    for request in requests:
        say(request)
    print_changes(files.changes)
    _print_table(plan)
    place = f"at {host}" if host else "on this device"
    say(f"{counted(plan.to_send, 'text')} to translate {place}.")
    if plan.cost is None:
        say("Price: unknown. Give it with --price.")
    elif plan.price and plan.price.source == "list":
        say(f"Price: about {small_money(plan.cost)}, at list prices of {plan.price.date}.")
    else:
        say(f"Price: {'about ' * bool(plan.cost)}{small_money(plan.cost)}.")


def _print_table(plan: Plan) -> None:
    by_tokens = any(line.usage.input_tokens for line in plan.locales)
    headings = ["Done", "Saved", "From\nmemory", "Missing", "Changed\nsource", "Changed\nrecipe"]
    headings += ["Tokens" if by_tokens else "Characters", "Price"]
    rows = []
    for line in plan.locales:
        causes = (Need.MISSING, Need.SOURCE_CHANGED, Need.RECIPE_CHANGED)
        size = sum(line.usage[:2]) if by_tokens else line.usage.characters
        numbers = (line.done, line.saved, line.recycled, *(line.needs[c] for c in causes), size)
        rows.append((line.locale, *(f"{number:,}" for number in numbers), small_money(line.cost)))
    print_table(["Language", *headings], rows)


def print_result(
    progress: Progress, written: Sequence[tuple[Export, bool]], files: Account, *, as_json: bool
) -> None:
    tally, meter = progress.tally, progress.meter
    cost = meter.cost if meter else 0.0
    for export, _ in written:
        for notice in filter(None, (*export.notices, export.problem)):
            warn(f"{export.path}: {notice}")
    for failed in tally.failed[:_FAILURES_LISTED]:
        complain(f"{failed.path}: {failed.id} ({failed.locale}): {failed.cause}")
    if len(tally.failed) > _FAILURES_LISTED:
        complain(f"and {len(tally.failed) - _FAILURES_LISTED} more; --json lists them all.")
    for remark in progress.remarks:
        warn(str(remark))
    if progress.halted:
        complain(str(progress.halted))

    if as_json:
        print_json(
            {
                "translated": tally.translated.total(),
                "reused": tally.reused.total(),
                "from_memory": tally.recycled.total(),
                "kept": tally.kept.total(),
                "adopted": files.adopted,
                "unsent": tally.unsent.total(),
                "failed": [failed._asdict() for failed in tally.failed],
                "cost": cost,
                "stopped": str(progress.halted) if progress.halted else None,
                "files": [_file_line(export, changed) for export, changed in written],
                "errors": [str(error) for error in files.errors],
                **changes_json(files.changes),
            }
        )
        return
    print_changes(files.changes)
    for export, changed in written:
        rest = f" ({export.summary})" if export.summary and not export.problem else ""
        if changed or rest or files.changes is None:
            say(f"{'Wrote' if changed else 'No change to'} {export.path}{rest}")
    for path in files.others:
        say(f"Wrote {path}")
    numbers = {
        "translated": tally.translated.total(),
        "from saved results": tally.reused.total(),
        "from memory": tally.recycled.total(),
        "already done": tally.kept.total(),
        "failed": len(tally.failed),
        "not sent": tally.unsent.total(),
    }
    facts = ", ".join(f"{count:,} {name}" for name, count in numbers.items() if count)
    say(f"{facts or 'Nothing to translate'}. Cost: {small_money(cost)}.")


def _file_line(export: Export, changed: bool) -> dict[str, object]:
    return {
        "path": export.path,
        "source": export.source.path,
        "locales": export.locales,
        "changed": changed,
        **asdict(export.counts),
        "notices": export.notices,
        "problem": export.problem or None,
    }
