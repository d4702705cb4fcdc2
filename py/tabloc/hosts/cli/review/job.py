"""A review's run. It reads the files just as `tabloc translate` does, and writes none."""

import asyncio
from collections.abc import Collection
from contextlib import aclosing
from dataclasses import replace
from functools import partial
from pathlib import Path

from tabloc.errors import TablocError, errors_named
from tabloc.formats.base import ReadOptions
from tabloc.formats.registry import find_format, read_document
from tabloc.hosts.cli.opening import find_root
from tabloc.hosts.cli.progress import progress_bar
from tabloc.hosts.cli.review import report
from tabloc.hosts.cli.terminal import Exit, warn
from tabloc.hosts.cli.translate.dispatch import run_job
from tabloc.hosts.cli.translate.job import TranslateJob, access_by_locale
from tabloc.hosts.cli.working_files import WorkingFiles
from tabloc.hosts.native.disk import read_file
from tabloc.hosts.native.transport import HttpxTransport
from tabloc.model.locales import checked, is_known, same_language
from tabloc.project.naming import marks, relocated
from tabloc.project.quality.reviewing import (
    ReviewProgress,
    ReviewRequest,
    Whose,
    plan_review,
    review,
)
from tabloc.project.runs.selection import Selection
from tabloc.repository.reading import Reading
from tabloc.tracking.texts import TranslationFile
from tabloc.translator.client import ConfidentialError, MissingKeyError


async def run_review(job: TranslateJob, whose: Whose) -> Exit:
    named = {file.resolve() for file in job.files}
    return await run_job(job if find_root() else _by_sources(job), partial(_review, whose, named))


def _by_sources(job: TranslateJob) -> TranslateJob:
    """de.json stands for the en.json beside it and for German, and de.po for what it holds."""
    source_locale = job.flags.source_locale or "en"
    sources: list[Path] = []
    locales: list[str] = []
    for file in job.files:
        with errors_named(str(file)):
            data = read_file(file)
            format_id = find_format(file.as_posix(), data, job.choices.format).id
            options = ReadOptions(file.as_posix(), source_locale, job.choices.settings)
            document = read_document(data, options, format_id)
        held = [code for code in (*document.found, document.target_locale) if code]
        mark = next(iter(marks(file.as_posix())), None)
        if mark and not held and not same_language(mark.locale, source_locale):
            source = Path(relocated(mark, source_locale, format_id))
            held = [mark.locale] if mark.certain or source.is_file() else []
            file = source if source.is_file() else file
        sources.append(file)
        locales += (checked(code) for code in held if is_known(code))
    flags = replace(job.flags, locales=job.flags.locales or tuple(dict.fromkeys(locales)))
    return replace(job, files=sources, flags=flags)


def _path_of(translation: TranslationFile, reading: Reading) -> str:
    """A source may itself hold the texts that `translate` would write to a new file."""
    source = translation.source.record
    is_held = translation.locale in source.held_locales and not reading.contents.get(
        translation.path
    )
    return source.path if is_held else translation.path


async def _review(
    whose: Whose,
    named: Collection[Path],
    job: TranslateJob,
    files: WorkingFiles,
    wanted: set[tuple[str, str]],
) -> Exit:
    project, reading, root = files.project, files.reading, find_root() or Path.cwd()
    chosen = [t for t in reading.translations if (t.source.record.path, t.locale) in wanted]
    # A translation that is named stands for itself, and not for all of its source's.
    own = [one for one in chosen if (root / one.path).resolve() in named]
    narrowed = {one.source.record.path for one in own}
    chosen = own + [one for one in chosen if one.source.record.path not in narrowed]
    paths = {(one.source.record.path, one.locale): _path_of(one, reading) for one in chosen}
    if not any(reading.contents.get(path) for path in paths.values()):
        if reading.errors:
            return Exit.BAD_INPUT
        raise TablocError(
            "There is no translation to review. Name the source, with --to, and with"
            " --translations if they are not beside it."
        )
    for path, cause in {one.path: one.mismatch or one.problem for one in chosen}.items():
        if cause:
            warn(f"{path}: {cause}")
    locales = [code for code in project.settings.locales if any(code == c for _, c in paths)]
    request = ReviewRequest(Selection(locales, pairs=paths), whose)
    plan = await plan_review(project, request)
    errors = [str(error) for error in reading.errors]
    if job.dry_run:
        report.print_plan(plan, errors, as_json=job.as_json, with_requests=job.show_requests)
        return Exit.BAD_INPUT if errors else Exit.OK

    async def sends(locales: list[str]) -> bool:
        return any(line.to_send for line in plan if line.locale in locales)

    progress = ReviewProgress()
    async with aclosing(HttpxTransport()) as transport:
        access = await access_by_locale(project, request.selection, job, transport, sends)
        try:
            async with progress_bar(progress, "Reviewing"):
                await review(project, access, request, progress)
        except asyncio.CancelledError:
            warn("Saving the answers that are on their way. Press Ctrl+C again to lose them.")
            raise
        finally:
            await project.drain()
    report.print_result(progress, paths, errors, as_json=job.as_json)
    if errors or isinstance(progress.halted, MissingKeyError | ConfidentialError):
        return Exit.BAD_INPUT
    return Exit.FAILED if progress.halted or progress.failed else Exit.OK
