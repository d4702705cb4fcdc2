"""What has happened to the source texts since they were last seen."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tabloc.model.blocks import Block
from tabloc.model.runs import spelled
from tabloc.tracking.ledger import REGROUPED, Ledger, LedgerEntry, Place
from tabloc.tracking.texts import Source, TranslationFile

_NAME_LENGTH = 60


class Named(NamedTuple):
    path: str
    key: str

    @classmethod
    def of(cls, path: str, block: Block) -> "Named":
        """A text without a key goes by its first words."""
        if block.name:
            return cls(path, block.name)
        words = " ".join(spelled(block.source).split())
        cut = words if len(words) <= _NAME_LENGTH else words[: _NAME_LENGTH - 1] + "…"
        return cls(path, cut)


@dataclass(slots=True)
class TextChanges:
    new: list[Named] = field(default_factory=list)
    changed: list[Named] = field(default_factory=list)
    moved: list[Named] = field(default_factory=list)
    """To another key or file."""
    removed: list[Named] = field(default_factory=list)

    def kinds(self) -> dict[str, list[Named]]:
        return {name: getattr(self, name) for name in ("new", "changed", "moved", "removed")}

    @property
    def summary(self) -> str:
        return ", ".join(f"{len(texts):,} {kind}" for kind, texts in self.kinds().items() if texts)

    def note_reworded(self, translations: Sequence[TranslationFile]) -> None:
        """By its key alone, a reworded msgid is one new text and one removed."""
        new, gone = set(self.new), set()
        for translation in translations:
            path = translation.source.record.path
            for block_id, text in translation.texts.items():
                block = translation.source.stored[block_id].block
                old = text.donor[1] if text.donor else None
                if old and old.source != block.hash and (name := Named.of(path, block)) in new:
                    new.remove(name)
                    self.changed.append(name)
                    gone.add(Named.of(path, Block(old.key, (old.key.rpartition("\x04")[2],))))
        self.new = [name for name in self.new if name in new]
        self.removed = [name for name in self.removed if name not in gone]


class Trace(NamedTuple):
    """What one translation's entries show of its source's past, by block id."""

    source: str
    changed: list[str]
    moved: list[str]
    unknown: list[str]
    removed: list[list[str]]
    """Keys, each with its source's hash."""


def traces_in(translations: Sequence[TranslationFile], abandoned: Ledger) -> dict[Place, Trace]:
    traces = {place: Trace(place[0], [], [], [], []) for place in abandoned}
    obsolete, found_again = dict(abandoned), set[tuple[str, str, str]]()
    for translation in translations:
        stored = translation.source.stored
        obsolete[translation.place] = [n for n in translation.entries if n.key not in stored]
        traces[translation.place] = _trace(translation, found_again)
    for place, entries in obsolete.items():
        gone = (n for n in entries if _has_left(n) and (*place, n.source) not in found_again)
        traces[place].removed.extend([entry.key, entry.source] for entry in gone)
    return traces


def _has_left(entry: LedgerEntry) -> bool:
    return not (entry.key.startswith(REGROUPED) or entry.is_moved)


def _trace(translation: TranslationFile, found_again: set[tuple[str, str, str]]) -> Trace:
    source, locale, texts = translation.source, translation.locale, translation.texts
    trace, path = Trace(source.record.path, [], [], [], []), translation.former or translation.path
    made_from = defaultdict(set)
    for entry in translation.entries:
        if not ((text := texts.get(entry.key)) and text.vouched):
            made_from[entry.key].add(entry.source)
    for block_id, (_, _, block) in source.stored.items():
        text = texts.get(block_id)
        donor = text and text.donor
        hashes = {donor[1].source} if donor else made_from.get(block_id)
        if text and text.vouched and not donor:
            hashes = {text.entry.source}
            found_again.add((path, locale, text.entry.source))
        if donor:
            found_again.add((*donor[0], donor[1].source))
        if hashes and block.hash not in hashes:
            trace.changed.append(block_id)
        elif hashes and (donor or translation.former):
            trace.moved.append(block_id)
        elif not (hashes or text):
            trace.unknown.append(block_id)
    return trace


def since_ledger(sources: Sequence[Source], traces: Mapping[Place, Trace]) -> TextChanges:
    """For a project that has not seen the repository before."""
    by_source = defaultdict(list)
    for trace in traces.values():
        by_source[trace.source].append(trace)
    changes = TextChanges()
    for source in sources:
        path, own = source.record.path, by_source[source.record.path]
        new = set(source.stored).intersection(*(trace.unknown for trace in own))
        fates = dict.fromkeys(new, changes.new)
        fates |= {key: changes.moved for trace in own for key in trace.moved}
        fates |= {key: changes.changed for trace in own for key in trace.changed}
        for block_id, (_, skip, block) in source.stored.items():
            if block_id in fates and not skip:
                fates[block_id].append(Named.of(path, block))
    removed = {
        (key, source_hash): Named(trace.source, key)
        for _, trace in sorted(traces.items(), reverse=True)
        for key, source_hash in trace.removed
    }
    changes.removed = sorted(removed.values())
    return changes
