"""What a command found out about each source, kept until that source or a translation changes.

Only a source that stands apart is noted: one that has nothing to give to another, and nothing to
take from one. Whatever happens to the others, reading it again would come to the same.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from tabloc.repository.layout import SourceFile
from tabloc.repository.lock import section_digests
from tabloc.repository.watching import digest_of
from tabloc.tracking.texts import TranslationFile


@dataclass(slots=True)
class Memo:
    notes: dict[str, tuple[str, Any]] = field(default_factory=dict)
    """By the source's path: its stamp, and what the command needs in place of reading it."""
    keys: dict[str, bool] = field(default_factory=dict)
    """The keys that texts link to, and whether any source had each."""

    def holding(self, stamps: Mapping[str, str]) -> dict[str, Any]:
        return {path: note for path, (old, note) in self.notes.items() if stamps.get(path) == old}


def places_of(file: SourceFile, locales: Iterable[str]) -> set[tuple[str, str]]:
    """A file that holds its own translations has these `locales`."""
    targets = file.targets or dict.fromkeys(locales, file.path)
    return {(path, locale) for locale, path in targets.items()}


def with_lock(
    stamps: Mapping[str, str], places: Mapping[str, set[tuple[str, str]]], lock: bytes | None
) -> dict[str, str]:
    """Adds each source's lines of the lock to its stamp. One that shares a line gets no stamp."""
    owners = {place: path for path, own in places.items() for place in own}
    lines, mixed = defaultdict(list), set()
    for listed, stamp in section_digests(lock) if stamps else ():
        paths = {owners.get(place, "") for place in listed}
        mixed |= paths if len(paths) > 1 else set()
        lines[paths.pop()].append(stamp)
    return {
        path: digest_of(stamp, sorted(lines[path]))
        for path, stamp in stamps.items()
        if lines[path] and path not in mixed
    }


def stands_apart(translations: Sequence[TranslationFile], *, is_recorded: bool) -> bool:
    """Of one source's. With `is_recorded`, the ledger has since learnt of all their texts."""
    return all(_stands_apart(translation, is_recorded) for translation in translations)


def _stands_apart(translation: TranslationFile, is_recorded: bool) -> bool:
    source = translation.source
    is_unsettled = translation.problem or translation.former or translation.is_out_of_step
    # A page's links lead to other pages.
    if source.is_keyless or is_unsettled or translation.displaces or not translation.data:
        return False
    if any(entry.key not in source.stored or entry.is_moved for entry in translation.entries):
        return False
    return len(translation.texts) == len(source.document.blocks) and all(
        text.is_there and not text.donor and (is_recorded or (text.vouched and not text.recalled))
        for text in translation.texts.values()
    )
