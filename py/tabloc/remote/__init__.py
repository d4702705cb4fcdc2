"""Remote jobs on agent-substrate. Nothing here knows its wire format, or does I/O of its own."""

from typing import Any

JOBS = "device remote jobs"
"""The project's setting that lists them. It is here so that it can be read with no other import."""


def unpulled_jobs(stored: list[dict[str, Any]] | None) -> int:
    """How many of the jobs in that setting may have results that the project lacks."""
    reports = [(job.get("report", {}), job.get("pulled", 0)) for job in stored or ()]
    return sum(
        report.get("phase") == "running" or pulled < report.get("last", 0)
        for report, pulled in reports
    )
