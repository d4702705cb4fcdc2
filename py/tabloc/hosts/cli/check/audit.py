"""`tabloc check`: audits a repository, or the files that are named."""

import os
import re
from collections.abc import Callable, Collection
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from tabloc.errors import FormatError, TablocError
from tabloc.formats.decoding import SETTING
from tabloc.hosts.cli.check.notes import CheckNotes
from tabloc.hosts.cli.check.report import CheckResult
from tabloc.hosts.cli.file_choices import FileChoices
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

if TYPE_CHECKING:
    from tabloc.hosts.cli.memos import Memos

_is_malformed_source = re.compile(r": The source of .* is malformed\. ").search
"""That is a finding here."""
_UNPAIRED = "not checked, because it cannot be told which of its texts translates which"


async def run_checks(
    files: list[Path],
    choices: FileChoices,
    locale: str | None,
    glossary: Path | None,
    memos: "Memos | None" = None,
) -> CheckResult:
    """`memos` are for a whole repository. With them, `checked` lacks the spared texts."""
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
        result = await _of_repository(root, files, glossary, encoding, memos)
    return result or await _of_files(files, choices, locale, glossary)


async def _of_repository(
    root: Path, files: list[Path], glossary: Path | None, encoding: str, memos: "Memos | None"
) -> CheckResult | None:
    """None if one of the files is not the repository's."""
    config = (await load_config(root)).in_encoding(encoding)
    wanted = {Path(os.path.relpath(file, root)).as_posix() for file in files}

    def shown(path: str) -> str:
        return Path(os.path.relpath(root / path)).as_posix()

    folder, extent = memos.folder if memos else DiskFolder(root), None
    memo = memos.recall() if memos and memos.are_kept else None
    if files:
        layout = (await source_files(folder, config))[0]
        extent = Extent(layout, wanted, other_sources=len(layout) == 1)
        if not wanted <= extent.all_paths:
            return None
    while True:
        async with project_at(root, stateless=True) as project:
            await configure(project, **settings_of(config))
            with paused(project):
                reading = await read_repository(project, folder, config, only=extent, memo=memo)
                if not wanted <= {file.path for file in project.files.all() if not file.generated}:
                    return None
                async with project.reading():
                    notes = CheckNotes(project, reading) if memo else None
                    if memo and notes and memo.forget(notes.outdated()):
                        continue
                    refused = refused_texts(project, reading)
                result = await _audited(project, glossary, shown, wanted, refused, notes)
                if memos and memo and notes:
                    if memo.forget(notes.unheard(memo)):
                        continue
                    async with project.reading():
                        memos.keep(notes.memo())
        if not extent or (needed := _needed(extent, project, reading, result.asked)) == extent:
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


def _needed(extent: Extent, project: Project, reading: Reading, asked: Asked) -> Extent:
    """Wider, if a check has asked about texts that were not read."""
    # The lock may know the maker of a text under the key that it had in another file.
    may_have_moved = reading.contents[LOCK] and any(
        file.path in extent.paths or file.source.record.path in extent.paths
        for file in reading.translations
        if file.texts.keys() - {entry.key for entry in file.entries}
    )
    other_sources = extent.other_sources or asked.other_sources or bool(may_have_moved)
    witnessed = (key for keys in project.witnessed.values() for key in keys)
    return replace(extent, other_sources=other_sources).with_witnesses(witnessed)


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
    notes: CheckNotes | None = None,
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
        flagged = []
        for file in translated_files(project, only, notes.left if notes else ()):
            if file.texts is None:
                result.unreadable.append(FormatError(_UNPAIRED, path=shown(file.path)))
                continue
            result.texts += len(file.texts)
            result.checked += (
                (file.source, file.locale, block, target.runs)
                for block, target in map(as_checked, file.texts)
            )
            asked = result.asked if only else None
            found = audit(project, file, refused, asked, notes.address if notes else None)
            flagged += found
            if notes:
                notes.add(file, found)
        if notes:
            result.texts += notes.spared_texts()
            flagged = notes.with_spared(flagged)
        result.flagged += (each._replace(path=shown(each.path)) for each in flagged)
    return result
