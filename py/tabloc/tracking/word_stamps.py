"""Knowing a Word translation again by the entries that the first release made for it."""

from tabloc.formats.base import Document, Found
from tabloc.formats.docx.document import WordDocument
from tabloc.formats.docx.version_1 import FirstReading, Succession, successions
from tabloc.model.blocks import Block
from tabloc.tracking import prose
from tabloc.tracking.ledger import LedgerEntry, stamp_of
from tabloc.tracking.texts import TranslationFile


def restamped(translation: TranslationFile, written: Document) -> list[LedgerEntry]:
    """The entries as they would be made now. What has changed since still shows as changed."""
    source, locale = translation.source.document, translation.locale
    if not (isinstance(source, WordDocument) and isinstance(written, WordDocument)):
        return translation.entries
    old_source, old_written = (FirstReading(d.data, d.options) for d in (source, written))
    sources = {pair.old.id: pair.new for pair in successions(old_source, source)}
    hashes = {block.hash: sources[block.id].hash for block in old_source.blocks}
    texts = successions(old_written, written)
    stamps = {_stamp(pair.old): _stamp(pair.new) for pair in texts}
    layouts = dict(zip(*(prose.layout_of(d, locale) for d in (old_written, written)), strict=False))

    def renewed(flag: str, block: Block | None) -> str:
        name, _, value = flag.partition("=")
        if name == "after" and value in sources:
            return f"after={sources[value].id}"
        if name == "like" and block:
            return f"like={prose.sketch_of(block)}"
        if name == "layout":
            return "layout=" + ",".join(layouts.get(stamp, stamp) for stamp in value.split(","))
        return flag

    entries = [
        entry._replace(
            key=sources[entry.key].id if entry.key in sources else entry.key,
            source=hashes.get(entry.source, entry.source),
            target=stamps.get(entry.target, entry.target),
            flags=tuple(renewed(flag, sources.get(entry.key)) for flag in entry.flags),
        )
        for entry in translation.entries
    ]
    return entries + _unread_then(entries, source.blocks[len(sources) :], written, texts)


def _stamp(block: Block) -> str:
    return stamp_of(Found(block.source), keyless=True)


def _unread_then(
    entries: list[LedgerEntry], blocks: list[Block], written: Document, texts: list[Succession]
) -> list[LedgerEntry]:
    """Charts and SmartArt come last, and were left in the source language."""
    held = {_stamp(block) for block in written.blocks[len(texts) :]}
    followed = {entry.value("after") for entry in entries}
    last = next((entry.key for entry in entries if entry.key not in followed), "")
    keys, added = {entry.key for entry in entries}, []
    for block in blocks:
        if _stamp(block) in held and block.id not in keys:
            flags = f"after={last}", f"like={prose.sketch_of(block)}"
            added.append(LedgerEntry(block.id, block.hash, _stamp(block), flags=flags))
            last = block.id
    return added
