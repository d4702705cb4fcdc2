"""Keeping the makers of a list's items, once that list is read as one plural."""

from collections.abc import Sequence
from itertools import count, takewhile

from tabloc.formats.base import Found
from tabloc.inline.positions import forms_of
from tabloc.inline.syntaxes import GENERAL
from tabloc.model.blocks import Block
from tabloc.model.runs import Runs
from tabloc.model.targets import UNREAD, Status
from tabloc.tracking.ledger import LedgerEntry, by_key, stamp_of
from tabloc.tracking.respelling import other_readings
from tabloc.tracking.texts import TranslationFile, held_in, identified


def joined_entry(
    block: Block, stamp: str, items: Sequence[tuple[LedgerEntry | None, Block | None]]
) -> LedgerEntry | None:
    """Each form comes with its source, if it had one. A plural is a person's if any form is."""
    made = [(entry, old) for entry, old in items if entry and not entry.is_fallback]
    if not made:
        return None
    people = [entry for entry, _ in made if entry.by_person]
    stale = [entry.source for entry, old in made if old and entry.source != old.hash]
    if not people and len(made) < len(items):
        stale.append(made[0][0].source)  # A form was left in the source language.
    first = people[0] if people else made[0][0]
    flags = [f for f in first.flags if "=" not in f and all(f in n.flags for n, _ in made)]
    flags += [Status.DRAFT.value] * any(Status.DRAFT in entry.flags for entry in people)
    flags += [UNREAD] * (0 < len(people) < len(made))
    source = next(iter(stale), block.hash)
    return LedgerEntry(
        block.id, source, stamp, first.recipe, first.maker, tuple(dict.fromkeys(flags))
    )


def join_entries(translation: TranslationFile) -> None:
    document, stored = translation.source.document, translation.stored
    if not document.syntax.lists_are_plurals:
        return
    known, own = by_key(translation.known_entries), by_key(translation.entries)
    blocks = [b for b in document.blocks if f"{b.id}.0" in known and b.id not in own]
    readings = other_readings(translation.source) if blocks else ()
    former = next((other for other in readings if other.syntax.name == GENERAL), None)
    if not former:
        return
    olds = {block.id: block for block in former.blocks}
    now, then = (
        held_in(d, translation.base or b"", translation.locale) for d in (document, former)
    )

    def item(key: str, runs: Runs, block: Block) -> tuple[LedgerEntry, Block | None]:
        found, old = then.get(key, Found(runs)), olds.get(key)
        stamp = stamp_of(found)
        entries = [n for n in own.get(key, ()) if n.target == stamp] or known.get(key, [])
        return identified(old or block, found, stamp, entries).entry, old

    gone: set[str] = set()
    joined = []
    for block in blocks:
        gone.update(takewhile(known.__contains__, (f"{block.id}.{n}" for n in count())))
        if found := now.get(block.id):
            forms = enumerate(forms_of(found.runs))
            items = [item(f"{block.id}.{n}", runs, block) for n, runs in forms]
            entry = joined_entry(block, stamp_of(found), items)
            joined.append(entry or LedgerEntry(block.id, block.hash, stamp_of(found)))
    remembered = {(entry.key, entry.target) for entry in (*stored.entries, *stored.others)}
    translation.entries = [entry for entry in translation.entries if entry.key not in gone]
    translation.entries += (n for n in joined if (n.key, n.target) not in remembered)
