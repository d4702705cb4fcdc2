"""Gives the Word texts that the first release stored, and their translations, today's codes."""

import json
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TypeAlias

from tabloc.errors import FormatError
from tabloc.formats.docx.document import WordDocument
from tabloc.formats.docx.version_1 import FirstReading, Succession, successions
from tabloc.memory.cuts import cuts_of
from tabloc.memory.paragraphs import (
    ParagraphPair,
    overlay_of,
    paired,
    sentence_pairs_of,
    source_sentences,
)
from tabloc.model.blocks import Block, SetTarget
from tabloc.model.runs import joined
from tabloc.model.targets import Target
from tabloc.project.importing.sources import skip_rule
from tabloc.project.project import Project
from tabloc.store import grid
from tabloc.store.blocks import StoredBlock
from tabloc.store.files import FileRecord
from tabloc.store.findings import note_changed_sources

Recoders: TypeAlias = dict[int, Callable[[Target], Target]]
"""By row, for the texts whose codes have changed."""


def recode_word_texts(project: Project, record: FileRecord) -> Recoders:
    """Each text keeps its row and its id, and each target its maker and its state."""
    if record.format != "docx" or not isinstance(new := project.document(record), WordDocument):
        return {}
    stored, old = project.blocks.of_file(record.id), FirstReading(new.data, new.options)
    if [entry.block.hash for entry in stored] != [block.hash for block in old.blocks]:
        return {}
    entries = dict(zip(old.blocks, stored, strict=True))
    shown = successions(old, new)
    kept = {pair.old for pair in shown}
    hidden: list[Succession] = []
    if len(kept) < len(stored):
        options = new.options.with_hidden(True)
        hidden = [p for p in successions(old, WordDocument(new.data, options)) if p.old not in kept]
    pairs = [(entries[pair.old], pair) for pair in (*shown, *hidden)]
    recoders: Recoders = {
        entry.row: partial(_recoded, pair)
        for entry, pair in pairs
        if pair.old.hash != pair.new.hash
    }
    changed = {entry.row: (entry.block, pair) for entry, pair in pairs if entry.row in recoders}
    renewed = [e._replace(block=replace(pair.new, id=e.block.id)) for e, pair in pairs]
    by_block = {pair.new: entry for pair, entry in zip(shown, renewed, strict=False)}
    rule, taken = skip_rule(project.settings.ignore), {entry.block.id for entry in stored}
    blocks = [
        by_block.get(b) or StoredBlock(0, rule(b), replace(b, id=b.id + "+" * (b.id in taken)))
        for b in new.blocks
    ]
    with project.database.transaction():
        project.blocks.replace(record.id, renewed)
        _recode_targets(project, changed)
        # Hidden texts leave as removed ones do, and come back with their targets when asked for.
        project.blocks.replace(record.id, blocks)
        note_changed_sources(
            project.database, [*recoders, *(e.row for b, e in entries.items() if b not in kept)]
        )
        project.files.save(replace(record, notices=new.notices))
        for file in project.files.translations(record):
            with suppress(FormatError):
                _renumber(project, file, new, blocks)
    return recoders


def _renumber(
    project: Project, file: FileRecord, source: WordDocument, blocks: list[StoredBlock]
) -> None:
    """Says again which block is behind each text of a translation, as it is read now."""
    if file.block_ids is None:
        return
    data, options = project.files.data(file), source.options.of_translation(file.locale)
    old, new = FirstReading(data, options), WordDocument(data, options)
    ids = dict(zip(old.blocks, file.block_ids, strict=False))
    present = {entry.block.id for entry in blocks}
    known = {pair.new: ids.get(pair.old) for pair in successions(old, new)}
    added: defaultdict[str, list[str | None]] = defaultdict(list)
    for entry in reversed(blocks):
        added[entry.block.hash] += [] if entry.row else [entry.block.id]
    behind = (known[b] if b in known else (added[b.hash] or [None]).pop() for b in new.blocks)
    project.files.save(replace(file, block_ids=[key if key in present else None for key in behind]))


def _recode_targets(project: Project, changed: dict[int, tuple[Block, Succession]]) -> None:
    session = project.store.begin()
    for locale in project.settings.locales:
        kind = grid.SENTENCES + locale
        for row, old in project.store.targets_at(locale, list(changed)).items():
            stored, pair = changed[row]
            block, target = (
                replace(pair.new, id=stored.id).fresh_copy(stored.path),
                _recoded(pair, old),
            )
            session.write(block, "import", SetTarget(locale, target))
            if overlay := session.get_overlay(kind, stored.key):
                before = ParagraphPair(stored, locale, old, json.dumps(overlay))
                if facts := _sentence_facts(before, ParagraphPair(block, locale, target), pair):
                    session.put_overlay(kind, block.key, facts)
    session.apply()


def _sentence_facts(old: ParagraphPair, new: ParagraphPair, pair: Succession) -> dict[str, object]:
    """Which sentences were edited or confirmed is kept by stamps of their texts."""
    before = sentence_pairs_of(old)
    cuts = {
        "cuts": cuts_of([pair.recoded(runs) for runs in source_sentences(old)]),
        "target_cuts": cuts_of([pair.recoded(joined((*p.target, p.gap))) for p in before]),
    }
    new = new._replace(sentences=json.dumps(cuts))
    after = sentence_pairs_of(new)
    if not before or len(before) != len(sources := source_sentences(new)):
        return {}
    after = after or paired(sources, [pair.recoded(each.target) for each in before], new.locale)
    pairs = zip(before, after, strict=True)
    return overlay_of(new, [was._replace(source=s.source, target=s.target) for was, s in pairs])


def _recoded(pair: Succession, target: Target) -> Target:
    return target._replace(
        runs=pair.recoded(target.runs),
        source=pair.new.hash if target.source == pair.old.hash else target.source,
        alternative=target.alternative and pair.recoded(target.alternative),
    )
