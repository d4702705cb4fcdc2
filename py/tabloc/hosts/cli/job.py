"""`tabloc translate`: its work, from opening the store to writing the files."""

import asyncio
import os
from collections.abc import Sequence
from contextlib import aclosing
from dataclasses import dataclass, replace
from pathlib import Path

from tabloc.errors import FormatError, TablocError
from tabloc.hosts.cli import consent, report
from tabloc.hosts.cli.files import FileChoices, LooseFiles
from tabloc.hosts.cli.overrides import Overrides
from tabloc.hosts.cli.progress import progress_bar
from tabloc.hosts.cli.repository import (
    NO_CONFIG,
    Repository,
    find_root,
    load_config,
    project_at,
    settings_of,
)
from tabloc.hosts.cli.terminal import Exit, complain, warn
from tabloc.hosts.native.folder import DiskFolder
from tabloc.hosts.native.transport import HttpxTransport
from tabloc.project.configuring import configure
from tabloc.project.exporting import Export
from tabloc.project.keyless import NOT_OURS
from tabloc.project.planning import make_plan
from tabloc.project.project import Project
from tabloc.project.repository.config import Config
from tabloc.project.repository.folder import CONFIG
from tabloc.project.repository.glossary import take_glossary
from tabloc.project.repository.layout import source_files
from tabloc.project.repository.status import confirm_reviewed
from tabloc.project.running import Access, Progress, run
from tabloc.project.selection import Selection, chosen_provider
from tabloc.providers.base import Provider
from tabloc.providers.hosts import receiving_host
from tabloc.providers.prices import Price
from tabloc.providers.registry import PROVIDERS, make_provider
from tabloc.remote import JOBS
from tabloc.translator.line import ConfidentialError, MissingKeyError


@dataclass(frozen=True, slots=True)
class Job:
    files: Sequence[Path]
    choices: FileChoices
    flags: Overrides
    price: Price | None = None
    concurrency: int | None = None
    store: Path | None = None
    stateless: bool = False
    keep_machine: bool = False
    prune: bool = False
    confirm: Sequence[str] = ()
    dry_run: bool = False
    show_requests: bool = False
    as_json: bool = False


def parse_price(text: str) -> Price:
    try:
        match [float(part) for part in text.split(",")]:
            case [characters]:
                return Price(characters=characters)
            case [tokens_in, tokens_out]:
                return Price(tokens_in, tokens_out)
    except ValueError:
        pass
    raise TablocError(f"--price takes INPUT,OUTPUT or CHARACTERS as numbers, not {text!r}.")


async def run_job(job: Job) -> Exit:
    root = find_root()
    if not (root or job.files):
        raise TablocError(f"{NO_CONFIG}, or name the files to translate.")
    written = await load_config(root) if root else Config()
    config = job.flags.over(written)
    _check(config)
    # Reading every language, whatever --to says, keeps the whole lock in step with the files.
    everything = replace(config, locales=tuple(dict.fromkeys(written.locales + config.locales)))
    sources = await _sources_named(job, root, everything) if root else None
    if sources is None and job.confirm:
        raise TablocError(f"--confirm is for the files that {CONFIG} lists.")
    root = root or Path.cwd()
    async with project_at(root, job.store, scratch=job.dry_run, stateless=job.stateless) as project:
        settings = settings_of(config if sources is None else everything)
        await configure(project, **settings, price=job.price, concurrency=job.concurrency)
        if sources is None:
            if config.files:
                await take_glossary(project, DiskFolder(root), config)
            return await _loose_job(project, root, job)
        repository = await Repository.read(project, root, everything, prune=job.prune)
        wanted = {(source, locale) for source in sources for locale in config.locales}
        return await _repository_job(repository, wanted, job)


def _check(config: Config) -> None:
    assert config.provider
    provider = make_provider(config.provider)
    if unknown := config.provider.options.keys() - PROVIDERS[provider.id].options.keys():
        raise TablocError(f"{provider.label} has no option {unknown.pop()!r}.")
    if not config.locales:
        raise TablocError(f"Name at least one language, with --to or as locales in {CONFIG}.")


async def _sources_named(job: Job, root: Path, config: Config) -> set[str] | None:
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


async def _repository_job(repository: Repository, wanted: set[tuple[str, str]], job: Job) -> Exit:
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
        return await _dry_run(project, selection, account, problems, job)

    progress = await _translate(project, selection, job)
    waited = bool(progress.tally.translated or progress.tally.failed or progress.halted)
    update = await repository.write(prune=job.prune, only=wanted, reread=waited)
    files = [(file.export, file.is_changed) for file in update.files]
    account = replace(account, others=update.others_written)
    report.print_result(progress, files, account, as_json=job.as_json)
    # A translation that has always been somebody else's is no reason to fail every week.
    is_held_up = any(export.problem not in ("", NOT_OURS) for export, _ in files)
    return _exit(progress, account, is_held_up=is_held_up)


async def _loose_job(project: Project, root: Path, job: Job) -> Exit:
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
        return await _dry_run(project, selection, account, problems, job)

    progress = await _translate(project, selection, job)
    written: list[tuple[Export, bool]] = []
    async with project.writing():
        for destination in files.destinations:
            try:
                went_well = _went_well(progress)
                written.append(files.write(destination, even_if_empty=went_well, prune=job.prune))
            except FormatError as error:
                files.errors.append(error)
                complain(str(error))
    account = replace(account, adopted=files.adopted)
    report.print_result(progress, written, account, as_json=job.as_json)
    return _exit(progress, account, is_held_up=any(export.problem for export, _ in written))


async def _dry_run(
    project: Project,
    selection: Selection,
    account: report.Account,
    problems: dict[str, str],
    job: Job,
) -> Exit:
    plan = await make_plan(project, selection)
    for path, problem in problems.items():
        if problem:
            warn(f"{path}: {problem}")
    report.print_plan(plan, account, as_json=job.as_json, with_requests=job.show_requests)
    return Exit.BAD_INPUT if account.errors else Exit.OK


async def _translate(project: Project, selection: Selection, job: Job) -> Progress:
    provider = chosen_provider(project)
    if project.database.setting(JOBS):
        warn(
            "There are remote jobs, whose results are paid for again unless they are pulled first."
        )
    may_send = bool(job.flags.base_url) or not consent.needs_consent(provider)
    if not may_send and (await make_plan(project, selection)).to_send:
        consent.get_consent(provider)
        may_send = True
    key = consent.environment_key(provider) if may_send else ""
    if may_send:
        await _name_the_host(project, provider, key)
    progress = Progress()
    async with aclosing(HttpxTransport()) as transport:
        access = Access(transport if may_send else None, key=key)
        try:
            async with progress_bar(progress):
                await run(project, access, selection, progress)
        except asyncio.CancelledError:
            warn("Saving the answers that are on their way. Press Ctrl+C again to lose them.")
            raise
        finally:
            await project.drain()
    return progress


def _went_well(progress: Progress) -> bool:
    return not (progress.halted or progress.tally.failed)


def _exit(progress: Progress, account: report.Account, *, is_held_up: bool) -> Exit:
    if account.errors or isinstance(progress.halted, MissingKeyError | ConfidentialError):
        return Exit.BAD_INPUT
    return Exit.OK if _went_well(progress) and not is_held_up else Exit.FAILED


async def _name_the_host(project: Project, provider: Provider, key: str) -> None:
    host, known = receiving_host(provider, key), project.settings.approved_hosts
    if host and host not in known and not project.settings.local_only:
        warn(f"Text that needs translating goes to {host}.")
        await configure(project, approved_hosts=(*known, host))
