"""`tabloc check`: audits a repository, or the files that are named."""

import os
import re
from collections.abc import Callable, Collection
from dataclasses import replace
from pathlib import Path

from tabloc.errors import FormatError, TablocError
from tabloc.formats.decoding import SETTING
from tabloc.hosts.cli.check.report import CheckResult
from tabloc.hosts.cli.loose_files import FileChoices
from tabloc.hosts.cli.opening import NO_CONFIG, find_root, load_config, project_at, settings_of
from tabloc.hosts.cli.terminal import warn
from tabloc.hosts.native.disk import read_file
from tabloc.hosts.native.folder import DiskFolder
from tabloc.project.configuring import configure
from tabloc.project.project import Project
from tabloc.project.quality.auditing import (
    Asked,
    as_checked,
    audit,
    malformed_sources,
    translated_files,
)
from tabloc.project.quality.checking import paused
from tabloc.repository.extent import Extent
from tabloc.repository.folder import LOCK
from tabloc.repository.layout import source_files
from tabloc.repository.reading import Reading, read_repository
from tabloc.repository.status import TextPlace, refused_texts

_is_malformed_source = re.compile(r": The source of .* is malformed\. ").search
"""That is a finding here."""
_UNPAIRED = "not checked, because it cannot be told which of its texts translates which"


async def run_checks(
    files: list[Path], choices: FileChoices, locale: str | None, glossary: Path | None
) -> CheckResult:
    root = find_root()
    encoding = choices.settings.get(SETTING, "")
    describes_files = (
        choices != FileChoices(settings={SETTING: encoding} if encoding else {}) or locale
    )
    if not files and root is None:
        raise TablocError(f"{NO_CONFIG}, or name the files to check.")
    if not files and describes_files:
        raise TablocError(
            "--from, --to, --format, --syntax and --column are for files that you name."
        )
    result = None
    if root and not describes_files:
        result = await _of_repository(root, files, glossary, encoding)
    return result or await _of_files(files, choices, locale, glossary)


async def _of_repository(
    root: Path, files: list[Path], glossary: Path | None, encoding: str
) -> CheckResult | None:
    """None if one of the files is not the repository's."""
    config = (await load_config(root)).in_encoding(encoding)
    wanted = {Path(os.path.relpath(file, root)).as_posix() for file in files}

    def shown(path: str) -> str:
        return Path(os.path.relpath(root / path)).as_posix()

    folder, extent = DiskFolder(root), None
    if files:
        extent = Extent((await source_files(folder, config))[0], wanted)
        if not wanted <= extent.all_paths:
            return None
    while True:
        async with project_at(root, stateless=True) as project:
            await configure(project, **settings_of(config))
            with paused(project):
                reading = await read_repository(project, folder, config, only=extent)
                if not wanted <= {file.path for file in project.files.all() if not file.generated}:
                    return None
                async with project.reading():
                    refused = refused_texts(project, reading)
                result = await _audited(project, glossary, shown, wanted, refused)
        if not extent or (needed := _needed(extent, reading, result.asked)) == extent:
            break
        extent = needed
    if not files:
        for notice in reading.notices:
            if not _is_malformed_source(notice):
                warn(notice)
        # Tabloc leaves such a file alone, and so it is no reason to fail.
        for error in result.unreadable:
            warn(str(error))
        result.unreadable = [FormatError(e.cause, e.line, shown(e.path)) for e in reading.errors]
    return result


def _needed(extent: Extent, reading: Reading, asked: Asked) -> Extent:
    """Wider, if a check has asked about texts that were not read."""
    # The lock may know the maker of a text under the key that it had in another file.
    may_have_moved = reading.contents[LOCK] and any(
        file.path in extent.paths or file.source.record.path in extent.paths
        for file in reading.translations
        if file.texts.keys() - {entry.key for entry in file.entries}
    )
    return replace(
        extent,
        other_sources=extent.other_sources or asked.other_sources or bool(may_have_moved),
        other_languages=extent.other_languages or asked.other_languages,
    )


async def _of_files(
    files: list[Path], choices: FileChoices, locale: str | None, glossary: Path | None
) -> CheckResult:
    from tabloc.hosts.cli.check.named_files import NamedFiles  # A repository does without.

    async with project_at(Path(), stateless=True) as project:
        await configure(project, source_locale=choices.source_locale or "en")
        named = NamedFiles(project, choices)
        with paused(project):
            await named.read(files, locale)
            result = await _audited(project, glossary, named.shown)
    result.unreadable += named.errors
    return result


async def _audited(
    project: Project,
    glossary: Path | None,
    shown: Callable[[str], str],
    only: Collection[str] = (),
    refused: Collection[TextPlace] = (),
) -> CheckResult:
    """`only` names translations, or sources to stand for all theirs."""
    if glossary:
        from tabloc.project.terms import import_terms

        await import_terms(project, glossary.as_posix(), read_file(glossary))
    result = CheckResult()
    async with project.reading():
        for source in project.files.sources():
            result.sources[source.path] = path = shown(source.path)
            paths = {source.path, *(record.path for record in project.files.translations(source))}
            if not only or not paths.isdisjoint(only):
                found = malformed_sources(project, source)
                result.flagged += (each._replace(path=path) for each in found)
                result.checked += ((source, each.locale, each.block, ()) for each in found)
        for file in translated_files(project, only):
            path = shown(file.path)
            if file.texts is None:
                result.unreadable.append(FormatError(_UNPAIRED, path=path))
                continue
            result.texts += len(file.texts)
            result.checked += (
                (file.source, file.locale, block, target.runs)
                for block, target in map(as_checked, file.texts)
            )
            result.flagged += (
                each._replace(path=path) for each in audit(project, file, refused, result.asked)
            )
    return result
