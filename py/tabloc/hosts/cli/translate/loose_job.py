"""`tabloc translate` for files that tabloc.toml does not list."""

from dataclasses import replace
from pathlib import Path

from tabloc.errors import FormatError
from tabloc.hosts.cli.loose_files import LooseFiles
from tabloc.hosts.cli.terminal import Exit, complain, warn
from tabloc.hosts.cli.translate import report
from tabloc.hosts.cli.translate.job import (
    TranslateJob,
    dry_run,
    exit_status,
    has_gone_well,
    run_with_progress,
)
from tabloc.hosts.native.folder import DiskFolder
from tabloc.project.exporting.files import Export
from tabloc.project.project import Project
from tabloc.project.runs.selection import Selection
from tabloc.repository.config import Config


async def loose_job(root: Path, config: Config, job: TranslateJob) -> Exit:
    async with job.project(root, config) as project:
        if config.files:
            from tabloc.repository.glossary import take_glossary  # Slow to import.

            await take_glossary(project, DiskFolder(root), config)
        return await _work(project, root, job)


async def _work(project: Project, root: Path, job: TranslateJob) -> Exit:
    files = LooseFiles(project, root, job.choices)
    async with project.writing():
        files.read(job.files)
    for notice in files.notices:
        warn(notice)
    for error in files.errors:
        complain(str(error))
    if not files.destinations and files.errors:
        return Exit.BAD_INPUT
    wanted = {(d.source.path, c) for d in files.destinations for c in d.locales if not d.problem}
    selection = Selection(pairs=wanted, keep_machine=job.keep_machine)
    account = report.Account([d.path for d in files.destinations], files.errors, files.adopted)
    if job.dry_run:
        problems = {destination.path: destination.problem for destination in files.destinations}
        return await dry_run(project, selection, account, problems, job)

    progress = await run_with_progress(project, selection, job)
    written: list[tuple[Export, bool]] = []
    async with project.writing():
        for destination in files.destinations:
            try:
                went_well = has_gone_well(progress)
                written.append(files.write(destination, even_if_empty=went_well, prune=job.prune))
            except FormatError as error:
                files.errors.append(error)
                complain(str(error))
    account = replace(account, adopted=files.adopted)
    report.print_result(progress, written, account, as_json=job.as_json)
    return exit_status(progress, account, is_held_up=any(export.problem for export, _ in written))
