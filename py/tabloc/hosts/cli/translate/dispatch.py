"""`tabloc translate`: settling which files the job is about."""

import os
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeAlias

from tabloc.errors import TablocError
from tabloc.formats.decoding import SETTING
from tabloc.hosts.cli import consent
from tabloc.hosts.cli.loose_files import LooseFiles
from tabloc.hosts.cli.memos import Memos
from tabloc.hosts.cli.opening import NO_CONFIG, find_root, load_config
from tabloc.hosts.cli.terminal import Exit
from tabloc.hosts.cli.translate.job import TranslateJob, do_job
from tabloc.hosts.cli.translate.resting import recall_resting
from tabloc.hosts.cli.working_files import WorkingFiles
from tabloc.hosts.native.disk import read_file
from tabloc.hosts.native.folder import DiskFolder
from tabloc.project.memory import follow_files
from tabloc.providers.registry import PROVIDERS, make_provider
from tabloc.repository.config import Config
from tabloc.repository.folder import CONFIG
from tabloc.repository.glossary import take_glossary
from tabloc.repository.layout import source_files
from tabloc.repository.memories import take_memories
from tabloc.repository.reading import read_repository
from tabloc.repository.style_guides import take_style_guides

_OPTION = "--memory"
_Work: TypeAlias = Callable[[TranslateJob, WorkingFiles, set[tuple[str, str]]], Awaitable[Exit]]


async def run_job(job: TranslateJob, work: _Work | None = None) -> Exit:
    """`work` is what to do with the files in place of translating them."""
    root = find_root()
    if work or not (root and job.is_routine):
        return await _run(job, root, work or do_job)
    memos = Memos(root, "translate")
    return await memos.answer(
        partial(_run, job, root, partial(do_job, memos=memos), memos),
        lambda: (job, consent.circumstances(), memos.database()),
        lasting=[Exit.OK],  # A failure is worth another try.
    )


async def _run(
    job: TranslateJob, root: Path | None, work: _Work, memos: Memos | None = None
) -> Exit:
    if not (root or job.files):
        raise TablocError(f"{NO_CONFIG}, or name the files to translate.")
    written = await load_config(root) if root else Config()
    config = job.flags.over(written)
    config = config.in_encoding(job.choices.settings.get(SETTING, ""))
    _check(config)
    memories = {path.as_posix(): read_file(path) for path in job.memory}
    # Reading every language, whatever --to says, keeps the whole lock in step with the files.
    rules = written.in_encoding(job.choices.settings.get(SETTING, "")).files
    everything = replace(config, files=rules, locales=written.locales)
    everything = everything.with_locales(written.all_locales + config.all_locales)
    if root and (sources := await _sources_named(job, root, everything)) is not None:
        async with job.project(root, everything) as project:
            folder = memos.folder if memos else DiskFolder(root)
            memo = recall_resting(memos, job.flags, job.keep_machine) if memos else None
            reader = partial(
                read_repository, project, folder, everything, prune=job.prune, memo=memo
            )
            wanted = {(source, locale) for source in sources for locale in config.all_locales}
            files = await WorkingFiles.read(project, folder, reader)
            await follow_files(project, _OPTION, memories)
            return await work(job, files, wanted)
    async with job.project(root or Path.cwd(), config) as project:
        if root:
            await take_glossary(project, DiskFolder(root), config)
            await take_style_guides(project, DiskFolder(root), config)
        loose = LooseFiles(project, root or Path.cwd(), job.choices)
        reader = partial(loose.read, job.files, prune=job.prune)
        files = await WorkingFiles.read(project, loose.folder, reader)
        if root:
            await take_memories(project, DiskFolder(root), config)
        await follow_files(project, _OPTION, memories)
        wanted = {(one.source.record.path, one.locale) for one in files.reading.translations}
        return await work(job, files, wanted)


async def _sources_named(job: TranslateJob, root: Path, config: Config) -> set[str] | None:
    """The config's sources that the job is about; None if it is about other files."""
    is_custom = job.choices.output or job.choices.format or job.choices.settings.keys() - {SETTING}
    if is_custom and not job.files:
        raise TablocError(
            f"-o, --format, --syntax and --column need a FILE. Otherwise {CONFIG} says these."
        )
    if is_custom:
        return None
    files, _ = await source_files(DiskFolder(root), config)
    owners = {path: file.path for file in files for path in (*file.targets.values(), file.path)}
    named = [Path(os.path.relpath(file, root)).as_posix() for file in job.files]
    strangers = [path for path in named if path not in owners]
    if strangers and len(strangers) < len(named):
        raise TablocError(f"{CONFIG} does not list {strangers[0]}. Translate it apart, or list it.")
    return None if strangers else {owners[path] for path in named or owners}


def _check(config: Config) -> None:
    for locale in config.all_locales or ("",):
        if chosen := config.of(locale).service(config.provider):
            provider = make_provider(chosen)
            if unknown := chosen.options.keys() - PROVIDERS[provider.id].options.keys():
                raise TablocError(f"{provider.label} has no option {unknown.pop()!r}.")
    if not config.all_locales:
        raise TablocError(f"Name at least one language, with --to or as locales in {CONFIG}.")
