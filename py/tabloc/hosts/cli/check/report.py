"""The findings of `tabloc check`, for a terminal, a program or GitHub Actions."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from tabloc.checks.base import Severity
from tabloc.checks.registry import CHECKS, title_of
from tabloc.errors import FormatError
from tabloc.hosts.cli.annotations import annotation
from tabloc.hosts.cli.options import ReportStyle
from tabloc.hosts.cli.terminal import print_json, say
from tabloc.model.blocks import Block
from tabloc.model.runs import Runs, spelled
from tabloc.project.quality.auditing import Asked, LocatedFinding
from tabloc.repository.accepted import ACCEPTED
from tabloc.store.files import FileRecord
from tabloc.ui.core.words import counted

_QUOTED = 60


@dataclass(slots=True)
class CheckResult:
    texts: int = 0
    flagged: list[LocatedFinding] = field(default_factory=list)
    unreadable: list[FormatError] = field(default_factory=list)
    accepted: int = 0
    """Findings that are left out of `flagged`, because the committed file has them."""
    checked: list[tuple[FileRecord, str, Block, Runs]] = field(default_factory=list)
    sources: dict[str, str] = field(default_factory=dict)
    """By its path in the project, each one's path from the current folder."""
    asked: Asked = field(default_factory=Asked)

    @property
    def counts(self) -> Counter[Severity]:
        return Counter(each.finding.severity for each in self.flagged)


def print_result(result: CheckResult, style: ReportStyle) -> None:
    errors, warnings = (result.counts[severity] for severity in Severity)
    if style is ReportStyle.JSON:
        unreadable = [
            {"file": error.path, "line": error.line, "cause": error.cause}
            for error in result.unreadable
        ]
        totals = {"texts": result.texts, "errors": errors, "warnings": warnings}
        totals["accepted"] = result.accepted
        print_json(
            {**totals, "findings": list(map(_as_json, result.flagged)), "unreadable": unreadable}
        )
        return
    for each in result.flagged:
        say(_as_annotation(each) if style is ReportStyle.GITHUB else _as_line(each))
    for error in result.unreadable if style is ReportStyle.GITHUB else ():
        say(annotation("error", error.cause, error.path, error.line))
    found = f"{counted(errors, 'error')}, {counted(warnings, 'warning')}"
    if result.accepted:
        found += f", and {result.accepted:,} more in {ACCEPTED}"
    say(f"Checked {counted(result.texts, 'text')}: {found}.")


def _name(each: LocatedFinding) -> str:
    name = " ".join((each.block.name or spelled(each.block.source)).split())
    return name if len(name) <= _QUOTED else f"{name[:_QUOTED]}…"


def _as_line(each: LocatedFinding) -> str:
    place = f"{each.path}:{each.line}" if each.line else each.path
    check, severity, message, *_ = each.finding
    line = f"{place}: {severity}: {message} [{check}] ({each.locale}: {_name(each)})"
    return " ".join(line.splitlines())


def _as_json(each: LocatedFinding) -> dict[str, object]:
    finding = each.finding
    return {
        "file": each.path,
        "line": each.line,
        "locale": each.locale,
        "id": each.block.id,
        "check": finding.check,
        "severity": str(finding.severity),
        "message": finding.message,
        "source": spelled(each.block.source),
        "target": spelled(each.target),
        "fix": finding.fix and spelled(finding.fix),
    }


def _as_annotation(each: LocatedFinding) -> str:
    check, severity, message, *_ = each.finding
    message = f"{message} ({each.locale}: {_name(each)})"
    return annotation(severity, message, each.path, each.line, f"{title_of(check)} [{check}]")


def print_checks(style: ReportStyle) -> None:
    rows: Sequence[dict[str, str]] = [
        {"id": check.id, "severity": str(check.severity), "title": check.title}
        for check in CHECKS.values()
    ]
    if style is ReportStyle.JSON:
        print_json(rows)
        return
    for row in rows:
        say("{id:20} {severity:8} {title}".format(**row))
