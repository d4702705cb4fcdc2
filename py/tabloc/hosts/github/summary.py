"""The Markdown for a job's summary and the pull request. Users' text is always in a code span."""

import re
from collections.abc import Sequence
from typing import Any

from tabloc.hosts.cli.terminal import printable
from tabloc.hosts.github.branch import Spent
from tabloc.hosts.github.runner import CommandResult
from tabloc.ui.core.words import counted, known_sum

# These keep the whole below the 65,536 characters that a pull request's text may have.
_MOST_LISTED = 20
_LONGEST = 160
_COUNTS = {
    "translated": "Translated",
    "reused": "From saved results",
    "from_memory": "From memory",
    "for_review": "For a person to review",
    "unsent": "Left for the next run",
}


def of_run(run: CommandResult, total: Spent) -> str:
    report = run.report
    cost = known_sum(total.cost, total.unpriced_calls)
    lines = ["## Translations", ""]
    lines += [f"This branch: {counted(total.texts, 'text')} translated. Cost: {cost}.", ""]
    lines += ["| Latest run | |", "|---|---:|"]
    lines += [f"| {name} | {report[key]:,} |" for key, name in _COUNTS.items() if report[key]]
    lines.append(f"| Cost | {known_sum(report['cost'] or 0, report['unpriced_calls'])} |")
    problems: list[Sequence[str]] = [
        (cause,) for cause in (report["stopped"], *report["errors"]) if cause
    ]
    problems += [(file["path"], file["problem"]) for file in report["files"] if file["problem"]]
    failed = [(f["path"], f"{f['locale']}: {f['id']}", f["cause"]) for f in report["failed"]]
    return "\n".join([*lines, *_section("Failed", failed), *_section("Held back", problems)])


def of_check(check: CommandResult) -> str:
    if not (report := check.report):
        return of_failure(check)
    found = f"{counted(report['errors'], 'error')}, {counted(report['warnings'], 'warning')}"
    findings = [(f["severity"], _place(f), f["source"], f["message"]) for f in worst_first(report)]
    unreadable = [(_place(error), error["cause"]) for error in report["unreadable"]]
    lines = ["## Checks", "", f"Checked {counted(report['texts'], 'text')}: {found}."]
    return "\n".join([*lines, *_section("Findings", findings), *_section("Unreadable", unreadable)])


def of_status(status: CommandResult) -> str:
    texts = [(t["state"], t["path"], t["key"]) for t in status.report.get("undone", ())]
    heading = "## Not up to date\n\n`tabloc status --frozen` fails. Run `tabloc translate`."
    return "\n".join([heading, *_section("Texts", texts)])


def of_failure(outcome: CommandResult) -> str:
    return "\n".join(_section("Tabloc stopped", [(line,) for line in outcome.messages.split("\n")]))


def worst_first(report: dict[str, Any]) -> list[dict[str, Any]]:
    return sorted(report.get("findings", ()), key=lambda finding: finding["severity"] != "error")


def one_line(text: str) -> str:
    text = " ".join(printable(text).split())
    return text if len(text) <= _LONGEST else f"{text[:_LONGEST]}…"


def _place(entry: dict[str, Any]) -> str:
    return f"{entry['file']}:{entry['line']}" if entry["line"] else str(entry["file"])


def _section(title: str, rows: Sequence[Sequence[str]]) -> list[str]:
    lines = [f"- {' '.join(map(_code, row))}" for row in rows[:_MOST_LISTED]]
    if len(rows) > _MOST_LISTED:
        lines.append(f"- and {len(rows) - _MOST_LISTED:,} more")
    return ["", f"### {title}", "", *lines] if rows else []


def _code(text: str) -> str:
    """There it is no markup, mentions nobody, and closes no issue."""
    text = re.sub("`{4,}", "```…", one_line(text))
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}"
