"""Knowing a Word translation again by the entries that the first release made for it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from tabloc.formats.base import Document, Found
from tabloc.formats.docx.document import WordDocument
from tabloc.formats.docx.repeats import plain_text
from tabloc.formats.docx.version_1 import FirstReading, Succession, successions
from tabloc.model.blocks import Block
from tabloc.tracking import prose
from tabloc.tracking.ledger import REGROUPED, LedgerEntry, stamp_of
from tabloc.tracking.texts import TranslationFile


def restamped(translation: TranslationFile, written: Document) -> list[LedgerEntry]:
    """The entries as they would be made now. What has changed since still shows as changed."""
    source, locale = translation.source.document, translation.locale
    if not (isinstance(source, WordDocument) and isinstance(written, WordDocument)):
        return translation.entries
    old_source, old_written = (FirstReading(d.data, d.options) for d in (source, written))
    sources = {pair.old.id: pair.new for pair in successions(old_source, source)}
    hashes = {
        block.hash: sources[block.id].hash for block in old_source.blocks if block.id in sources
    }
    texts = successions(old_written, written)
    stamps = {_stamp(pair.old): _stamp(pair.new) for pair in texts}
    layouts = dict(zip(*(prose.layout_of(d, locale) for d in (old_written, written)), strict=False))

    gone = {_stamp(block): block for block in old_written.blocks if _stamp(block) not in stamps}
    left = {
        entry.key: entry
        for entry in translation.entries
        if entry.key not in sources and entry.target in gone
    }
    unread = {block.id for block in old_source.blocks} - sources.keys()
    left |= {e.key: e for e in translation.entries if e.key in unread and e.target not in stamps}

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
        for entry in _without(translation.entries, left)
    ]
    known = set(sources.values())
    added = _unread_then(entries, [b for b in source.blocks if b not in known], written, texts)
    return entries + added + _peoples_unread(left.values(), old_written, written, gone)


def _without(entries: list[LedgerEntry], left: dict[str, LedgerEntry]) -> Iterator[LedgerEntry]:
    """The others close ranks, and the first takes over what stood around those that left."""
    around = [entry.value("layout") for entry in left.values()]
    for entry in (each for each in entries if each.key not in left):
        after, passed = entry.value("after"), set()
        while after in left and after not in passed:
            passed.add(after)
            after = left[after].value("after")
        values = {
            "after": after,
            "layout": ",".join(filter(None, (entry.value("layout"), *around))),
        }
        flags = [flag for flag in entry.flags if flag.partition("=")[0] not in values]
        flags += (f"{name}={value}" for name, value in values.items() if value)
        yield entry._replace(flags=tuple(flags)) if left else entry
        around = []


def _peoples_unread(
    entries: Iterable[LedgerEntry], old: FirstReading, new: WordDocument, gone: dict[str, Block]
) -> list[LedgerEntry]:
    """A person's text is not dropped unasked. A line that agrees with its heading loses none."""
    repeats = {
        (name, repeat.span)
        for name, each in new.repeats.items()
        for repeat in each
        if "".join(map(new.text_parts[0][0].xml.text_of, repeat.heading.descendants("t"))).strip()
        in plain_text(repeat.items)
    }
    lines = {
        block
        for name, part in old.parts.items()
        for block, paragraph in part.paragraphs
        if (name, paragraph.span) in repeats
    }
    return [
        prose.with_text(entry, block.source)
        for entry in entries
        if entry.by_person and (block := gone.get(entry.target)) and block not in lines
    ]


def _stamp(block: Block) -> str:
    return stamp_of(Found(block.source), keyless=True)


def _unread_then(
    entries: list[LedgerEntry], blocks: list[Block], written: Document, texts: list[Succession]
) -> list[LedgerEntry]:
    """Charts, comments and the like come last, and were left in the source language."""
    keys, read = {entry.key for entry in entries}, {pair.new for pair in texts}
    waiting: defaultdict[str, list[Block]] = defaultdict(list)
    for block in reversed(blocks):
        waiting[_stamp(block)] += [block] * (block.id not in keys)
    followed = {entry.value("after") for entry in entries}
    last = next((entry.key for entry in entries if entry.key not in followed), "")
    added = []
    for theirs in (block for block in written.blocks if block not in read):
        if waiting[stamp := _stamp(theirs)]:
            block = waiting[stamp].pop()
            flags = f"after={last}", f"like={prose.sketch_of(block)}"
            added.append(LedgerEntry(block.id, block.hash, stamp, flags=flags))
        else:  # In the source it is a copy of another text.
            key = REGROUPED + theirs.id
            added.append(LedgerEntry(key, stamp, stamp, flags=(f"after={last}",)))
        last = added[-1].key
    return added
