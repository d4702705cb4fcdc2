"""`tabloc translate` for the files that tabloc.toml lists."""

import os
from dataclasses import replace
from pathlib import Path

from tabloc.errors import TablocError
from tabloc.hosts.cli.repository import Repository
from tabloc.hosts.cli.terminal import Exit
from tabloc.hosts.cli.translate import report
from tabloc.hosts.cli.translate.job import TranslateJob, dry_run, exit_status, run_with_progress
from tabloc.hosts.native.folder import DiskFolder
from tabloc.project.runs.selection import Selection
from tabloc.repository.config import Config
from tabloc.repository.folder import CONFIG
from tabloc.repository.layout import source_files
from tabloc.repository.status import confirm_reviewed
from tabloc.tracking.keyless import NOT_OURS


async def sources_named(job: TranslateJob, root: Path, config: Config) -> set[str] | None:
    """The config's sources that the job is about; None if it is about other files."""
    is_custom = job.choices.output or job.choices.format or job.choices.settings
    if is_custom and not job.files:
        raise TablocError(f"-o, --format and --column need a FILE. Otherwise {CONFIG} says these.")
    if is_custom:
        return None
    files, _ = await source_files(DiskFolder(root), config)
    owners = {path: file.path for file in files for path in (*file.targets.values(), file.path)}
    named = [Path(os.path.relpath(file, root)).as_posix() for file in job.files]
    strangers = [path for path in named if path not in owners]
    if strangers and len(strangers) < len(named):
        raise TablocError(f"{CONFIG} does not list {strangers[0]}. Translate it apart, or list it.")
    return None if strangers else {owners[path] for path in named or owners}


async def repository_job(
    root: Path, config: Config, wanted: set[tuple[str, str]], job: TranslateJob
) -> Exit:
    async with job.project(root, config) as project:
        repository = await Repository.read(project, root, config, prune=job.prune)
        return await _work(repository, wanted, job)


async def _work(repository: Repository, wanted: set[tuple[str, str]], job: TranslateJob) -> Exit:
    project, reading = repository.project, repository.reading
    if reading.errors and not reading.translations:
        return Exit.BAD_INPUT
    if job.confirm:
        await confirm_reviewed(project, reading, wanted, job.confirm)
    locales = [code for code in project.settings.locales if any(code == w for _, w in wanted)]
    selection = Selection(locales, pairs=wanted & reading.pairs, keep_machine=job.keep_machine)
    chosen = [t for t in reading.translations if (t.source.record.path, t.locale) in wanted]
    outputs = list(dict.fromkeys(translation.path for translation in chosen))
    account = report.Account(outputs, reading.errors, reading.adopted, reading.changes)
    if job.dry_run:
        problems = {translation.path: translation.problem for translation in chosen}
        return await dry_run(project, selection, account, problems, job)

    progress = await run_with_progress(project, selection, job)
    waited = bool(progress.tally.translated or progress.tally.failed or progress.halted)
    update = await repository.write(prune=job.prune, only=wanted, reread=waited)
    files = [(file.export, file.is_changed) for file in update.files]
    account = replace(account, others=update.others_written)
    report.print_result(progress, files, account, as_json=job.as_json)
    # A translation that has always been somebody else's is no reason to fail every week.
    is_held_up = any(export.problem not in ("", NOT_OURS) for export, _ in files)
    return exit_status(progress, account, is_held_up=is_held_up)
