"""A job of `tabloc translate`, and its run, whichever files it is about."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from tabloc.errors import TablocError
from tabloc.hosts.cli import consent
from tabloc.hosts.cli.file_choices import FileChoices
from tabloc.hosts.cli.memos import Memos
from tabloc.hosts.cli.opening import (
    project_at,
    settings_of,
)
from tabloc.hosts.cli.progress import progress_bar
from tabloc.hosts.cli.terminal import Exit, warn
from tabloc.hosts.cli.translate import report, resting
from tabloc.hosts.cli.translate.overrides import Overrides
from tabloc.hosts.cli.working_files import WorkingFiles
from tabloc.hosts.native.transport import HttpxTransport
from tabloc.model.figures import ReadAs
from tabloc.model.states import State
from tabloc.project.configuring import configure
from tabloc.project.editing.figures import respell_figures
from tabloc.project.editing.rows import find_rows
from tabloc.project.project import Project
from tabloc.project.remote_jobs import JOBS, unpulled_jobs
from tabloc.project.runs.planning import make_plan
from tabloc.project.runs.progress import UNDER_WAY, WAS_CUT, Progress
from tabloc.project.runs.running import Access, run
from tabloc.project.runs.selection import Selection, providers_of
from tabloc.providers.base import Provider
from tabloc.providers.hosts import receiving_host
from tabloc.providers.prices import Price
from tabloc.providers.registry import PROVIDERS
from tabloc.providers.urls import is_unencrypted
from tabloc.repository.config import Config
from tabloc.repository.pages import confirm_pages, give_up_pages, named_pages
from tabloc.repository.reading import Reading
from tabloc.repository.settling import accept_named, confirm_named, texts_to_redo
from tabloc.store.grid import RowFilter
from tabloc.tools.pseudo_translate import PSEUDO
from tabloc.tracking.keyless import NOT_OURS
from tabloc.translator.client import ConfidentialError, MissingKeyError


@dataclass(frozen=True, slots=True)
class TranslateJob:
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
    accept: Sequence[str] = ()
    redo: Sequence[str] = ()
    memory: Sequence[Path] = ()
    figures: bool = False
    read_as: frozenset[ReadAs] = frozenset()
    dry_run: bool = False
    show_requests: bool = False
    as_json: bool = False

    @property
    def is_routine(self) -> bool:
        """Whether it only brings the whole repository up to date, with its own database."""
        settings = ("price", "concurrency", "keep_machine", "as_json")
        usual = TranslateJob((), FileChoices(), self.flags)
        return self == replace(usual, **{name: getattr(self, name) for name in settings})

    @asynccontextmanager
    async def project(self, root: Path, config: Config) -> AsyncIterator[Project]:
        opening = project_at(root, self.store, scratch=self.dry_run, stateless=self.stateless)
        async with opening as project:
            settings = settings_of(config)
            await configure(project, **settings, price=self.price, concurrency=self.concurrency)
            yield project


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


async def do_job(
    job: TranslateJob, files: WorkingFiles, wanted: set[tuple[str, str]], memos: Memos | None = None
) -> Exit:
    """`wanted` are the sources, each with a locale, that it is about."""
    project, reading = files.project, files.reading
    if reading.errors and not (reading.translations or reading.left):
        return Exit.BAD_INPUT
    if job.confirm:
        await confirm_pages(project, named_pages(reading, wanted, job.confirm))
        await confirm_named(project, reading, wanted, job.confirm)
    if job.accept:
        await accept_named(project, reading, wanted, job.accept)
    replaced = named_pages(reading, wanted, job.redo)
    pairs = wanted & reading.pairs | {(page.source.record.path, page.locale) for page in replaced}
    chosen = [t for t in reading.translations if (t.source.record.path, t.locale) in wanted]
    redo = await texts_to_redo(project, reading, pairs, job.redo) if job.redo else []
    if job.redo and not (redo or replaced):
        warn(f"No translation is named by --redo {' '.join(job.redo)}.")
    selection = Selection(
        [code for code in project.settings.locales if any(code == w for _, w in wanted)],
        pairs=pairs,
        keep_machine=job.keep_machine,
        redo={(text.block.key, text.locale) for text in redo},
        resting={(t.source.record.path, t.locale): t.resting for t in chosen},
    )
    paths, at_rest = [page.path for page in replaced], resting.obsolete_at_rest(reading)
    account = report.Account(reading, chosen, redo, job.prune, paths, at_rest)
    if job.dry_run:
        plan = await make_plan(project, selection)
        report.print_plan(plan, account, as_json=job.as_json, with_requests=job.show_requests)
        if warning := plan.budget_warning(project.settings.budget):
            warn(warning)
        return Exit.BAD_INPUT if reading.errors else Exit.OK

    progress = await run_with_progress(project, selection, job)
    tally, went_well = progress.tally, not (progress.halted or progress.tally.failed)
    is_real = any(provider.id != PSEUDO for provider, _ in providers_of(project, selection))
    has_waited = is_real and (tally.translated or not went_well)

    async def settle(latest: Reading) -> None:
        if job.figures:
            await _respell_figures(project, wanted, job.read_as)
        await confirm_pages(project, named_pages(latest, wanted, job.confirm))
        if went_well:  # A person's page never gives way to half a translation.
            await give_up_pages(project, named_pages(latest, wanted, job.redo))

    update = await files.write(
        settle=settle if job.confirm or job.redo or job.figures else None,
        prune=job.prune,
        only=wanted,
        reread=bool(has_waited),
        even_if_empty=went_well and reading.lock is None,
    )
    resting.count_resting(reading, tally)
    written = await resting.all_exports(project, update)
    report.print_result(progress, update, written, account, as_json=job.as_json)
    if memos and reading.contents == update.reading.contents:
        is_cut_short = reading.errors or progress.halted or tally.unsent.total()
        unsettled = wanted if is_cut_short else {(text.path, text.locale) for text in tally.failed}
        await resting.keep_resting(
            memos, job.flags, job.keep_machine, project, update, unsettled, account.obsolete
        )
    if reading.errors or isinstance(progress.halted, MissingKeyError | ConfidentialError):
        return Exit.BAD_INPUT
    # A repository's page that has always been somebody else's is no reason to fail every week.
    harmless = ("",) if reading.lock is None else ("", NOT_OURS)
    is_held_up = any(file.export.problem not in harmless for file in update.files)
    return Exit.OK if went_well and not is_held_up else Exit.FAILED


async def _respell_figures(
    project: Project, wanted: set[tuple[str, str]], read_as: frozenset[ReadAs]
) -> None:
    for path, locale in sorted(wanted):
        if source := project.files.at(path):
            rows = await find_rows(project, RowFilter(locale, source.id, frozenset({State.FIGURE})))
            await respell_figures(project, locale, rows, read_as)


async def run_with_progress(project: Project, selection: Selection, job: TranslateJob) -> Progress:
    if unpulled_jobs(project.database.setting(JOBS)):
        warn(
            "There are remote jobs, whose results are paid for again unless they are pulled first."
        )

    if project.database.setting(UNDER_WAY):
        warn(WAS_CUT)

    async def sends(locales: list[str]) -> bool:
        return bool((await make_plan(project, replace(selection, locales=locales))).to_send)

    progress = Progress()
    async with aclosing(HttpxTransport()) as transport:
        access = await access_by_locale(project, selection, job, transport, sends)
        work = asyncio.create_task(run(project, access, selection, progress))
        try:
            async with progress_bar(progress):
                await asyncio.shield(work)
        except asyncio.CancelledError:
            warn("Saving the answers that are on their way. Press Ctrl+C again to lose them.")
            if not progress.stop():
                work.cancel()
            await asyncio.wait([work])
            warn(f"{progress.tally.translated.total():,} translated. {report.cost_line(progress)}")
            raise
        finally:
            await project.drain()
    return progress


async def access_by_locale(
    project: Project,
    selection: Selection,
    job: TranslateJob,
    transport: HttpxTransport,
    sends: Callable[[list[str]], Awaitable[bool]],
) -> dict[str, Access]:
    """Every address is agreed to before anything goes to any of them."""
    settings, allowed = project.settings, []
    access: dict[str, Access] = {}
    typed = job.flags.base_url and settings.provider and settings.provider.base_url
    for provider, locales in providers_of(project, selection):
        variable = consent.key_variable(settings, provider, locales[0] if locales else "")
        may_send = provider.base_url == typed or not consent.needs_consent(provider, variable)
        if not may_send and await sends(locales):
            consent.get_consent(provider, variable)
            may_send = True
        key = consent.environment_key(provider, variable) if may_send else ""
        if may_send:
            allowed.append((provider, key))
        if provider.needs_key and not key and variable != PROVIDERS[provider.id].key_variable:
            warn(f"A key serves one address. Put that for {provider.base_url} in {variable}.")
        is_exposed = key and is_unencrypted(provider.base_url) and not settings.local_only
        agreed = is_exposed and await sends(locales) and consent.agree_to_exposure(provider, key)
        own = Access(transport if may_send else None, key=key, may_expose_key=bool(agreed))
        access |= dict.fromkeys(locales, own)
    for provider, key in allowed:
        await _name_the_host(project, provider, key)
    return access


async def _name_the_host(project: Project, provider: Provider, key: str) -> None:
    host, settings = receiving_host(provider, key), project.settings
    if settings.is_new_host(host) and not settings.local_only:
        warn(f"Text that needs translating goes to {host}.")
        await configure(project, approved_hosts=settings.hosts_with(host))
