"""What `tabloc review` prints: the plan of a dry run, or the findings of a real one."""

from collections.abc import Mapping, Sequence

from tabloc.checks.opinions import Opinion
from tabloc.hosts.cli.terminal import complain, print_json, print_table, say
from tabloc.model.runs import spelled
from tabloc.project.quality.reviewing import LocaleReview, ReviewedText, ReviewProgress, cost_of
from tabloc.project.runs.planning import request_preview
from tabloc.providers.hosts import receiving_host
from tabloc.providers.opinions import GRADES
from tabloc.ui.core.words import counted, estimated_money, small_money

_MOST_FAILURES = 20
_LONGEST_NAME = 60


def print_plan(
    plan: Sequence[LocaleReview], errors: list[str], *, as_json: bool, with_requests: bool
) -> None:
    requests = [
        request_preview(line.provider, batch)
        for line in (plan if with_requests else ())
        for batch in line.batches
    ]
    to_send, cost = sum(line.to_send for line in plan), cost_of(plan)
    if as_json:
        summary = {"locales": list(map(_plan_line, plan)), "to_send": to_send, "cost": cost}
        print_json(summary | {"errors": errors} | ({"requests": requests} if with_requests else {}))
        return
    for request in requests:
        say(request)
    rows = [
        (
            line.locale,
            line.provider.settings.model,
            *(f"{number:,}" for number in (line.saved, line.to_send, sum(line.usage[:2]))),
            small_money(line.cost),
        )
        for line in plan
    ]
    print_table(["Language", "Model", "Saved", "To review", "Tokens", "Price"], rows)
    hosts = ", ".join(dict.fromkeys(receiving_host(line.provider) for line in plan))
    say(f"{counted(to_send, 'text')} to review at {hosts}.")
    if cost is None:
        say("Price: unknown. Give it with --price.")
    else:
        say(f"Price: {estimated_money(cost)}.")


def _plan_line(line: LocaleReview) -> dict[str, object]:
    return {
        "locale": line.locale,
        "provider": line.provider.id,
        "model": line.provider.settings.model,
        "host": receiving_host(line.provider),
        "saved": line.saved,
        "to_send": line.to_send,
        "input_tokens": line.usage.input_tokens,
        "output_tokens": line.usage.output_tokens,
        "cost": line.cost,
    }


def print_result(
    progress: ReviewProgress,
    paths: Mapping[tuple[str, str], str],
    errors: list[str],
    *,
    as_json: bool,
) -> None:
    """`paths` has each translation's, by its source and locale."""

    def place(text: ReviewedText) -> dict[str, str]:
        path = paths[text.block.path, text.locale]
        return {"file": path, "locale": text.locale, "key": text.block.name or text.block.id}

    found = [(text, opinion) for text in progress.flagged for opinion in text.opinions]
    found.sort(key=lambda pair: (GRADES.index(pair[1].grade), pair[0].locale, pair[0].row))
    cost = progress.meter.cost if progress.meter else 0.0
    for text in progress.failed[:_MOST_FAILURES]:
        complain(f"{place(text)['file']}: {_name(text)} ({text.locale}): {text.failure}")
    if len(progress.failed) > _MOST_FAILURES:
        complain(f"and {len(progress.failed) - _MOST_FAILURES} more; --json lists them all.")
    if progress.halted:
        complain(str(progress.halted))
    if as_json:
        print_json(
            {
                "reviewed": progress.reviewed,
                "reused": progress.reused,
                "unsent": progress.unsent,
                "dismissed": progress.dismissed,
                "findings": [place(text) | _as_json(text, opinion) for text, opinion in found],
                "failed": [place(text) | {"cause": text.failure} for text in progress.failed],
                "cost": cost,
                "stopped": str(progress.halted) if progress.halted else None,
                "errors": errors,
            }
        )
        return
    for text, opinion in found:
        said = f"{opinion.grade}: {opinion.finding().message} [{opinion.category}]"
        _say_line(f"{place(text)['file']}: {said} ({text.locale}: {_name(text)})")
        _say_line(f"  source: {spelled(text.block.source)}")
        _say_line(f"  now:    {spelled(text.target.runs)}")
        if opinion.fix:
            _say_line(f"  fix:    {spelled(opinion.fix)}")
    grades = ", ".join(f"{n:,} {grade}" for grade in GRADES if (n := progress.grades[grade]))
    numbers = {
        "from saved results": progress.reused,
        "dismissed": progress.dismissed,
        "failed": len(progress.failed),
        "not sent": progress.unsent,
    }
    facts = ", ".join(f"{count:,} {name}" for name, count in numbers.items() if count)
    say(
        f"Reviewed {counted(progress.reviewed, 'text')}: {grades or 'no findings'}."
        f"{f' {facts}.' if facts else ''} Cost: {small_money(cost)}."
    )


def _say_line(line: str) -> None:
    say(" ".join(line.splitlines()))


def _name(text: ReviewedText) -> str:
    name = " ".join((text.block.name or spelled(text.block.source)).split())
    return name if len(name) <= _LONGEST_NAME else f"{name[:_LONGEST_NAME]}…"


def _as_json(text: ReviewedText, opinion: Opinion) -> dict[str, object]:
    return {
        "category": opinion.category,
        "severity": opinion.grade,
        "span": opinion.span,
        "form": opinion.form,
        "reason": opinion.reason,
        "source": spelled(text.block.source),
        "translation": spelled(text.target.runs),
        "fix": spelled(opinion.fix) or None,
        "by_person": text.target.by_person,
    }
