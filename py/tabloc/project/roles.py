"""Guessing whether a file is a source or a translation, of what, and in which language."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from tabloc.errors import FormatError
from tabloc.formats.base import Shape
from tabloc.model.locales import language
from tabloc.project.naming import family, marks
from tabloc.project.project import Project
from tabloc.store.files import FileRecord


@dataclass(slots=True)
class Arrival:
    """A readable file that is new to the project."""

    path: str
    data: bytes
    format: str
    shape: Shape
    source_locale: str | None
    target_locale: str | None
    locale: str | None = None
    """The language that it would be a translation into, or a source in."""


def families(path: str) -> set[str]:
    return {family(path), *(mark.family for mark in marks(path))}


def guess_locales(arrivals: Sequence[Arrival], known_paths: Sequence[str]) -> None:
    """What a file declares comes first. A doubtful mark counts if a sibling shares its pattern."""
    members: dict[str, set[str]] = {}
    for path in (*known_paths, *(arrival.path for arrival in arrivals)):
        for name in families(path):
            members.setdefault(name, set()).add(path)
    for arrival in arrivals:
        named = (m.locale for m in marks(arrival.path) if m.certain or len(members[m.family]) > 1)
        if arrival.shape is Shape.MULTILINGUAL:
            arrival.locale = arrival.source_locale
        elif arrival.shape is Shape.BILINGUAL:
            arrival.locale = arrival.target_locale or next(named, None)
        elif arrival.shape is Shape.KEYLESS:
            # A page that was copied to be translated often still declares its old language.
            arrival.locale = next(named, arrival.source_locale)
        else:
            arrival.locale = arrival.source_locale or next(named, None)


def source_rank(arrival: Arrival, source_locale: str) -> int:
    """Low for a file that is likely a source. Below 3, it is in the source language."""
    if arrival.locale is None or arrival.shape is Shape.MULTILINGUAL:
        return 0
    if arrival.locale == source_locale:
        return 1
    return 2 if language(arrival.locale) == language(source_locale) else 3


def sibling_source(path: str, format_id: str, sources: Sequence[FileRecord]) -> FileRecord | None:
    own = families(path)
    return next((s for s in sources if s.format == format_id and own & families(s.path)), None)


def translation_locale(project: Project, file: FileRecord, source: FileRecord) -> str | None:
    """The language into which `file`, until now a source, seems to translate `source`."""
    if file.format != source.format or Shape.MULTILINGUAL in (file.shape, source.shape):
        return None
    shared = families(file.path) & families(source.path)
    named = (mark.locale for mark in marks(file.path) if mark.family in shared)
    locales = (*file.held_locales, file.locale, *named)
    locale = next((locale for locale in locales if locale != source.locale), None)
    if locale is None or shared:
        return locale
    by_keys = source_by_keys(project, replace(file, locale=locale), project.files.data(file))
    return locale if by_keys and by_keys.id == source.id else None


def source_by_keys(project: Project, record: FileRecord, data: bytes) -> FileRecord | None:
    """The source that shares the most keys with a file, if that is at least half of the file's."""
    with suppress(FormatError):
        ids = {block.id for block in project.document(record, data).blocks}
        shared = [
            (sum(stored.block.id in ids for stored in project.blocks.of_file(source.id)), source)
            for source in project.files.sources()
            if source.format == record.format
            and source.shape in (Shape.MONOLINGUAL, Shape.BILINGUAL)
            and source.locale != record.locale
            and source.id != record.id
        ]
        count, best = max(shared, key=lambda pair: pair[0], default=(0, None))
        if count and 2 * count >= len(ids):
            return best
    return None
