"""Merging what a file says of a text with the target that the project holds.

The project remembers each text as it last saw it in the file. Where the file has changed since, the
file wins, except that an edit made here and not yet written is never dropped.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from tabloc.formats.base import Found
from tabloc.model.blocks import Block
from tabloc.model.runs import Runs, spelled
from tabloc.model.targets import Maker, Review, Target, came_from_file, may_replace
from tabloc.tracking.ledger import LedgerEntry, stamp_of
from tabloc.tracking.texts import FileText, TranslationFile


class Seen(NamedTuple):
    """Short fingerprints, all empty where the file had no translation."""

    entry: str = ""
    text: str = ""
    target: str = ""
    """Of the project's target that the text stood for. A format may have normalised it."""

    @classmethod
    def of(cls, entry: LedgerEntry, target: Target | None, *, is_there: bool = True) -> "Seen":
        if entry.is_fallback:
            return cls()
        return cls(entry.signature, entry.target * is_there, _signature_of(target))

    def __str__(self) -> str:
        return ":".join(self)


def _signature_of(target: Target | None) -> str:
    """Only an edit made here needs to be known again."""
    if target is None or not _is_edit(target):
        return ""
    return LedgerEntry.of("", target, stamp_of(Found(target.runs))).signature


def _is_edit(target: Target) -> bool:
    return target.by_person and not came_from_file(target)


class Reconciled(NamedTuple):
    row: int
    block: Block
    old: Target | None
    new: Target | None
    seen: Seen


def reconcile(
    translation: TranslationFile, targets: Mapping[int, Target], *, on_disk: bool
) -> Iterator[Reconciled]:
    """For each text that has changed in the file. `targets` are the project's, by row.

    A file that is not `on_disk` was dropped on the page, and may be older than the last download.
    """
    source, stored = translation.source, translation.stored
    if not (translation.texts or stored.seen):
        return
    known = {(entry.key, entry.target) for entry in stored.others}
    for key, (row, _, block) in translation.awake.items():
        target, text = targets.get(row), translation.texts.get(key)
        if text is None and translation.problem:
            continue  # It is not known to have been deleted.
        before = Seen(*stored.seen.get(str(row), "").split(":"))
        now = Seen.of(text.entry, None, is_there=text.is_there) if text else Seen()
        if now.entry == before.entry:
            if text and target and _is_rebroken(block, text.found.runs, target, before):
                moved = target._replace(runs=text.found.runs)
                yield Reconciled(
                    row, block, target, moved, now._replace(target=_signature_of(moved))
                )
            elif now.text != before.text:
                yield Reconciled(row, block, target, target, before._replace(text=now.text))
            continue
        is_unwritten = is_protected = False
        if target and target.by_person:
            is_edit = _is_edit(target)
            is_unwritten = is_edit and _signature_of(target) != before.target
            is_unwritten |= bool(translation.displaces)
            is_protected = is_unwritten or (
                is_edit and (not on_disk or bool(text and text.recalled))
            )
        wanted = target
        if text and not text.entry.is_fallback:
            theirs = text.entry.as_target(text.found.runs)
            if target and is_unwritten:
                is_new = now.text not in ("", before.text) and (key, now.text) not in known
                if theirs.by_person and is_new and theirs.runs != target.runs:
                    wanted = theirs._replace(review=Review.CONFLICT, alternative=target.runs)
            elif theirs.by_person or not is_protected:
                wanted = _preferred(block, text, theirs, target)
        elif before.text and translation.base and block.id not in source.arrived:
            # Deleting a machine's text is no reason to pay for it again.
            wanted = None if target and target.by_person and not is_protected else target
        is_held = wanted is None or (text is not None and wanted.runs == text.found.runs)
        stands_for = _signature_of(wanted) if is_held else before.target
        yield Reconciled(row, block, target, wanted, now._replace(target=stands_for))


def _is_rebroken(block: Block, found: Runs, target: Target, before: Seen) -> bool:
    """Whether a subtitle's line breaks were moved in its file, which changes no stamp."""
    if block.kind != "cue" or found in (target.runs, block.source):
        return False
    from tabloc.formats.subtitles.spread import spread  # Most projects have no subtitles.

    words = {"".join(spelled(runs).split()) for runs in (found, target.runs)}
    is_written = _signature_of(target) == before.target
    return is_written and len(words) == 1 and spread(block, found) != spread(block, target.runs)


def _preferred(block: Block, text: FileText, theirs: Target, ours: Target | None) -> Target:
    if ours is None:
        return theirs
    if not (ours.by_person or theirs.by_person):
        is_older = text.recalled or theirs.source != block.hash == ours.source
        if not may_replace(ours, theirs) or (is_older and ours.origin.maker is not Maker.PSEUDO):
            return ours
    own = LedgerEntry.of("", ours, text.entry.target)
    return ours if ours.runs == theirs.runs and own.signature == text.entry.signature else theirs
