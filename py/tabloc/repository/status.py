"""Where each language stands, by the files and the lock."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from fnmatch import fnmatchcase
from typing import NamedTuple

from tabloc.errors import TablocError
from tabloc.model.blocks import Block
from tabloc.model.targets import Maker, Status
from tabloc.project.editing.edits import confirm_rows
from tabloc.project.project import Project
from tabloc.repository.reading import Reading
from tabloc.tools.pseudo_translate import PSEUDO
from tabloc.tracking.changes import Named
from tabloc.tracking.keyless import NOT_OURS
from tabloc.tracking.texts import FileText


class Standing(StrEnum):
    MACHINE = "machine"
    PERSON = "person"
    COPIED = "copied"
    MISSING = "missing"
    STALE = "stale"
    """A machine's text for an older source, which the next run replaces."""
    REVIEW = "review"
    """A person's draft, or their text for an older source. No run replaces it."""
    UNKNOWN = "unknown"
    """In prose that Tabloc did not write."""


UNDONE = (Standing.MISSING, Standing.STALE, Standing.REVIEW)


class Undone(NamedTuple):
    path: str
    key: str
    locale: str
    state: Standing


@dataclass(slots=True)
class RepositoryStatus:
    locales: dict[str, Counter[Standing]]
    undone: list[Undone] = field(default_factory=list)
    edited: list[Undone] = field(default_factory=list)
    """By hand, since the lock was written."""


def status_of(reading: Reading) -> RepositoryStatus:
    config = reading.config
    allows_pseudo = config.provider is not None and config.provider.provider == PSEUDO
    status = RepositoryStatus({c: Counter() for c in config.locales if c != config.source_locale})
    for translation in reading.translations:
        path, locale = translation.place
        for block_id, (_, skip, block) in translation.source.stored.items():
            if skip:
                continue
            text = translation.texts.get(block_id)
            standing = _standing(block, text, allows_pseudo)
            if translation.problem == NOT_OURS:
                standing = Standing.UNKNOWN
            elif translation.data is None:
                standing = Standing.MISSING
            status.locales[locale][standing] += 1
            if standing in UNDONE:
                status.undone.append(Undone(*Named.of(path, block), locale, standing))
            if text and not text.vouched and text.line.by_person:
                status.edited.append(Undone(*Named.of(path, block), locale, standing))
    return status


async def confirm_reviewed(
    project: Project, reading: Reading, pairs: Collection[tuple[str, str]], patterns: Sequence[str]
) -> None:
    """Accept as they are the people's texts that await review, where a pattern fits the key."""
    rows: dict[str, list[int]] = defaultdict(list)
    for translation in reading.translations:
        if (translation.source.record.path, translation.locale) in pairs:
            for block_id, text in translation.texts.items():
                row, _, block = translation.source.stored[block_id]
                key = Named.of("", block).key
                is_named = any(key == p or fnmatchcase(key, p) for p in patterns)
                if is_named and _standing(block, text, allows_pseudo=False) is Standing.REVIEW:
                    rows[translation.locale].append(row)
    if not rows:
        raise TablocError("No text that awaits review has such a key. `tabloc status` lists them.")
    for locale, chosen in rows.items():
        await confirm_rows(project, locale, chosen)


def _standing(block: Block, text: FileText | None, allows_pseudo: bool) -> Standing:
    if text is None or text.line.is_fallback:
        return Standing.MISSING
    target = text.line.as_target(text.found.runs)
    is_stale = target.source != block.hash
    if target.by_person and (target.status is Status.DRAFT or (is_stale and text.is_there)):
        return Standing.REVIEW
    if not text.is_there or (target.origin.maker is Maker.PSEUDO and not allows_pseudo):
        return Standing.MISSING
    if is_stale:
        return Standing.STALE
    if target.by_person:
        return Standing.COPIED if target.status is Status.COPIED else Standing.PERSON
    return Standing.MACHINE
