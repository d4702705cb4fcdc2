"""`tabloc translate`: its work, from opening the store to writing the files."""

import asyncio
import gc
import os
from collections.abc import Sequence
from contextlib import aclosing
from dataclasses import dataclass
from pathlib import Path

from tabloc.errors import FormatError, TablocError
from tabloc.hosts.cli import report
from tabloc.hosts.cli.files import FileChoices, LooseFiles
from tabloc.hosts.cli.progress import progress_bar
from tabloc.hosts.cli.terminal import Exit, complain, warn
from tabloc.hosts.native.storage import STORE_FOLDER, FileStorage, scratch_copy
from tabloc.hosts.native.transport import HttpxTransport
from tabloc.project.configuring import configure
from tabloc.project.exporting import Export
from tabloc.project.planning import make_plan
from tabloc.project.project import Project
from tabloc.project.running import Access, Progress, run
from tabloc.project.selection import Selection
from tabloc.providers.base import Provider, ProviderSettings
from tabloc.providers.hosts import receiving_host
from tabloc.providers.prices import Price
from tabloc.providers.registry import PROVIDERS, make_provider
from tabloc.store.storage import ScratchStorage, Storage
from tabloc.translator.line import ConfidentialError, MissingKeyError


@dataclass(frozen=True, slots=True)
class Job:
    files: Sequence[Path]
    choices: FileChoices
    provider: ProviderSettings
    settings: dict[str, object]
    """Fields of the project's settings."""
    store: Path | None = None
    stateless: bool = False
    keep_machine: bool = False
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
    provider = make_provider(job.provider)
    if unknown := job.provider.options.keys() - PROVIDERS[provider.id].options.keys():
        raise TablocError(f"{provider.label} has no option {unknown.pop()!r}.")
    if not job.settings["locales"]:
        raise TablocError("--to needs at least one language.")
    # A job makes millions of long-lived objects and few cycles; collecting often only slows it.
    gc.set_threshold(200_000, 20, 20)
    root = Path.cwd()
    project = await Project.open(_storage(job, root))
    try:
        await configure(project, provider=job.provider, **job.settings)
        files = LooseFiles(project, root, job.choices)
        async with project.writing():
            files.read(job.files)
        for notice in files.notices:
            warn(notice)
        for error in files.errors:
            complain(str(error))
        if not files.destinations and files.errors:
            return Exit.BAD_INPUT
        selection = _selection(files, job)
        if job.dry_run:
            plan = await make_plan(project, selection)
            for destination in files.destinations:
                if destination.problem:
                    warn(f"{destination.path}: {destination.problem}")
            report.print_plan(plan, files, as_json=job.as_json, with_requests=job.show_requests)
            return Exit.BAD_INPUT if files.errors else Exit.OK
        return await _translate(project, provider, files, selection, job)
    finally:
        await project.close()


def _storage(job: Job, root: Path) -> Storage:
    if job.stateless:
        return ScratchStorage()
    path = job.store or root / STORE_FOLDER / "store.db"
    return scratch_copy(path) if job.dry_run else FileStorage(path)


def _selection(files: LooseFiles, job: Job) -> Selection:
    wanted = {
        (destination.source.path, locale)
        for destination in files.destinations
        for locale in destination.locales
        if not destination.problem
    }
    return Selection(pairs=wanted, keep_machine=job.keep_machine)


async def _translate(
    project: Project, provider: Provider, files: LooseFiles, selection: Selection, job: Job
) -> Exit:
    key = os.environ.get(PROVIDERS[provider.id].key_variable, "").strip()
    await _name_the_host(project, provider, key)
    progress = Progress()
    async with aclosing(HttpxTransport()) as transport:
        try:
            async with progress_bar(progress):
                await run(project, Access(transport, key=key), selection, progress)
        except asyncio.CancelledError:
            warn("Saving the answers that are on their way. Press Ctrl+C again to lose them.")
            raise
        finally:
            await project.drain()

    went_well = not (progress.halted or progress.tally.failed)
    written: list[tuple[Export, bool]] = []
    async with project.writing():
        for destination in files.destinations:
            try:
                written.append(files.write(destination, even_if_empty=went_well))
            except FormatError as error:
                files.errors.append(error)
                complain(str(error))
    report.print_result(progress, written, files, as_json=job.as_json)

    if files.errors or isinstance(progress.halted, MissingKeyError | ConfidentialError):
        return Exit.BAD_INPUT
    return Exit.OK if went_well and not any(e.problem for e, _ in written) else Exit.FAILED


async def _name_the_host(project: Project, provider: Provider, key: str) -> None:
    host, known = receiving_host(provider, key), project.settings.approved_hosts
    if host and host not in known and not project.settings.local_only:
        warn(f"Text that needs translating goes to {host}.")
        await configure(project, approved_hosts=(*known, host))
