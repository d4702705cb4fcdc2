"""Guessing whether a file is a source or a translation, and in which language."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from tabloc.formats.base import Shape
from tabloc.lazy_patterns import lazy_pattern
from tabloc.model.locales import language
from tabloc.project.naming import family, marks

_MADE_UP = lazy_pattern(r"(?<![A-Za-z])([a-z]{2,3})[-_]([A-Z]{2,4})(?![A-Za-z])")


@dataclass(slots=True)
class Arrival:
    """A readable file that is new to the project."""

    path: str
    data: bytes
    format: str
    shape: Shape
    source_locale: str | None
    target_locale: str | None
    written_in: str
    """Its language if it stands alone, as a source."""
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
            if language(arrival.locale or "und") != language(arrival.written_in) and not any(
                _may_be_original(path, name, arrival.written_in)
                for name in families(arrival.path)
                for path in members[name]
                if path != arrival.path
            ):
                arrival.locale = None
        else:
            arrival.locale = arrival.source_locale or next(named, None)
    for arrival in arrivals:
        if arrival.shape is Shape.MONOLINGUAL and arrival.locale is None:
            arrival.locale = _made_up_locale(arrival.path, members)


def _made_up_locale(path: str, members: Collection[str]) -> str | None:
    """Beside app_en.arb, app_zh-LZH.arb is a translation, though there is no such region."""
    for found in _MADE_UP.finditer(path):
        known = path[: found.end(1)] + path[found.end() :]
        if any(
            mark.before == path[: found.start()] and mark.family in members for mark in marks(known)
        ):
            return f"{language(found[1])}-x-{found[2].lower()}"
    return None


def _may_be_original(path: str, name: str, written_in: str) -> bool:
    """Of a copy in the family `name`. An English `no.docx` is no copy of `it.docx`."""
    named = [mark.locale for mark in marks(path) if mark.family == name]
    return not named or any(language(locale) == language(written_in) for locale in named)


def source_rank(arrival: Arrival, source_locale: str) -> int:
    """Low for a file that is likely a source. Below 3, it is in the source language."""
    if arrival.locale is None or arrival.shape is Shape.MULTILINGUAL:
        return 0
    if arrival.locale == source_locale:
        return 1
    return 2 if language(arrival.locale) == language(source_locale) else 3
