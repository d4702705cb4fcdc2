"""`tabloc.accepted`: the findings that people dismissed, overrode or accepted.

Each line stands alone and the file is sorted, so git can merge two branches' lines at will.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from tabloc.checks.waivers import restamp, set_waived, stamp_of, waived_checks, waived_keys
from tabloc.errors import FormatError
from tabloc.formats.base import Shape
from tabloc.model.blocks import Block
from tabloc.model.runs import Runs
from tabloc.project.project import Project
from tabloc.project.quality.checking import checks_of, recheck
from tabloc.repository.config_writing import ATTRIBUTES, with_union_merge
from tabloc.repository.folder import FileChange, Folder, as_text
from tabloc.repository.lock.fields import escaped, unescaped
from tabloc.repository.state import known_sources
from tabloc.store.files import FileRecord

ACCEPTED = "tabloc.accepted"

_HEADER = "# Findings that `tabloc check` lets pass until their text changes. Commit this file."
_IGNORED = re.compile(r"#|\s*$|([<=>|])\1{6}( |$)")
_TAKEN = "accepted findings"
"""The setting with the file's lines that are in force in the project."""
_STAMP_LENGTH = 12


class Accepted(NamedTuple):
    source: str
    locale: str
    key: str
    """Empty in prose, whose ids differ from one project to another."""
    check: str
    stamp: str
    """Of the source and the translation."""

    @classmethod
    def of(
        cls, source: FileRecord, locale: str, block: Block, target: Runs, check: str = ""
    ) -> "Accepted":
        stamp = stamp_of(block, target)[:_STAMP_LENGTH]
        return cls(source.path, locale, _key(source, block), check, stamp)


def _key(source: FileRecord, block: Block) -> str:
    return "" if source.shape is Shape.KEYLESS else block.id


def read_accepted(data: bytes | None) -> set[Accepted]:
    entries = set()
    for number, line in enumerate(as_text(data or b"", ACCEPTED).split("\n"), 1):
        if not _IGNORED.match(line := line.rstrip()):
            try:
                entries.add(Accepted._make(map(unescaped, line.split("\t"))))
            except (TypeError, ValueError):
                cause = "this line is damaged; delete it, or restore the file from git"
                raise FormatError(cause, number, ACCEPTED) from None
    return entries


async def changes_to(
    folder: Folder, entries: Collection[Accepted], others: Sequence[FileChange] = ()
) -> list[FileChange]:
    """`others`, and what makes the file hold these, with a new one's line in .gitattributes."""
    before = await folder.read(ACCEPTED)
    if read_accepted(before) == set(entries):
        return list(others)
    lines = ("\t".join(map(escaped, entry)) for entry in sorted(entries))
    newline = "\r\n" if b"\r\n" in (before or b"") else "\n"
    changes = {change.path: change for change in others}
    changes[ACCEPTED] = FileChange(ACCEPTED, before, newline.join([_HEADER, *lines, ""]).encode())
    if before is None:
        old = await folder.read(ATTRIBUTES)
        new = changes[ATTRIBUTES].after if ATTRIBUTES in changes else old
        changes[ATTRIBUTES] = FileChange(ATTRIBUTES, old, with_union_merge(new, ACCEPTED))
    return [change for change in changes.values() if change.before != change.after]


def _texts(
    project: Project, source: FileRecord, locale: str, keys: Collection[str]
) -> Iterator[tuple[int, Block, Runs]]:
    stored = [s for s in project.blocks.of_file(source.id) if _key(source, s.block) in keys]
    targets = project.store.targets_at(locale, [each.row for each in stored])
    return ((row, block, targets[row].runs) for row, _, block in stored if row in targets)


def _taken(project: Project) -> set[Accepted]:
    return set(map(Accepted._make, project.database.setting(_TAKEN) or ()))


async def take_accepted(project: Project, data: bytes | None) -> None:
    """Follows what changed in the file. What was decided in the project meanwhile stands."""
    entries = read_accepted(data)
    async with project.writing():
        before, taken = _taken(project), set()
        places: dict[tuple[str, str], dict[str, list[Accepted]]] = {}
        for entry in entries | before:
            places.setdefault(entry[:2], {}).setdefault(entry.key, []).append(entry)
        if not places:
            return
        sources = {record.path: record for record in project.files.sources()}
        session = project.store.begin()
        changed: dict[str, set[int]] = {}
        for (path, locale), by_key in places.items():
            if not (source := sources.get(path)):
                continue
            for row, block, runs in _texts(project, source, locale, by_key):
                text = Accepted.of(source, locale, block, runs)
                for entry in (each for each in by_key[text.key] if each.stamp == text.stamp):
                    if entry in entries:
                        taken.add(entry)
                    if (entry in entries) != (entry in before):
                        set_waived(session, locale, block, runs, entry.check, waived=entry in taken)
                        changed.setdefault(locale, set()).add(row)
        if taken != before:
            with project.database.transaction():
                session.apply()
                project.database.set_setting(_TAKEN, sorted(taken))
        for locale, rows in changed.items():
            await recheck(project, locale, sorted(rows), checks_of(project))


def _waived_texts(project: Project, locale: str) -> list[tuple[Block, Runs]]:
    rows = list(project.blocks.rows(waived_keys(project.store.begin(), locale)).values())
    targets = project.store.targets_at(locale, rows) if rows else {}
    return [(b, targets[row].runs) for row, _, b in project.blocks.at_rows(rows) if row in targets]


def restamp_waivers(project: Project) -> None:
    """Before sources are read again, perhaps in another syntax than the first release's."""
    session = project.store.begin()
    for locale in project.settings.locales:
        restamp(session, locale, _waived_texts(project, locale))
    if session.has_writes:
        session.apply()


async def with_accepted(
    project: Project, folder: Folder, others: Sequence[FileChange]
) -> list[FileChange]:
    """`others`, and what brings the file up to date with the project's own decisions."""
    entries = read_accepted(await folder.read(ACCEPTED))
    async with project.reading():
        entries -= _taken(project)
        of_folder, session = set(known_sources(project) or ()), project.store.begin()
        sources = {s.path: s for s in project.files.sources() if s.path in of_folder}
        for locale in project.settings.locales:
            entries.update(
                Accepted.of(sources[block.path], locale, block, runs, check)
                for block, runs in _waived_texts(project, locale)
                if block.path in sources
                for check in waived_checks(session, locale, block, runs)
            )
    return await changes_to(folder, entries, others)
