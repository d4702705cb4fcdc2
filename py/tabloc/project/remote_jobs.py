"""What a project knows of its remote jobs, without the code that runs them."""

from typing import Any

from tabloc.store.database import Database

JOBS = "device remote jobs"
"""The setting that lists them. `remote.records` writes it."""


def sending_jobs(database: Database) -> list[str]:
    """The names of those that were running, and not asked to stop, when last heard from."""
    return [
        job["name"]
        for job in database.setting(JOBS) or ()
        if (report := job.get("report", {})).get("phase") == "running"
        and not report.get("is_pausing")
    ]


def unpulled_jobs(stored: list[dict[str, Any]] | None) -> int:
    """How many of the jobs in that setting may have results that the project lacks."""
    reports = [(job.get("report", {}), job.get("pulled", 0)) for job in stored or ()]
    return sum(
        report.get("phase") == "running" or pulled < report.get("last", 0)
        for report, pulled in reports
    )
