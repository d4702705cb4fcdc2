"""What has happened to the source texts since they were last seen."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tabloc.model.blocks import Block
from tabloc.model.runs import spelled
from tabloc.tracking.ledger import Ledger
from tabloc.tracking.prose import REGROUPED
from tabloc.tracking.texts import Source, TranslationFile

_NAME_LENGTH = 60
_PRECEDENCE = ["changed", "moved", "known", "new"]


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


def since_ledger(
    sources: Sequence[Source], translations: Sequence[TranslationFile], abandoned: Ledger
) -> TextChanges:
    """For a project that has not seen the repository before."""
    fates: dict[tuple[str, str], set[str]] = defaultdict(set)
    found_again = set()
    paths, obsolete = {}, dict(abandoned)
    for translation in translations:
        source, locale = translation.source, translation.locale
        path = paths[translation.place] = source.record.path
        obsolete[translation.place] = [n for n in translation.entries if n.key not in source.stored]
        made_from = defaultdict(set)
        for entry in translation.entries:
            if not ((text := translation.texts.get(entry.key)) and text.vouched):
                made_from[entry.key].add(entry.source)
        for block_id, (_, _, block) in source.stored.items():
            text = translation.texts.get(block_id)
            donor = text and text.donor
            hashes = {donor[1].source} if donor else made_from.get(block_id)
            if text and text.vouched and not donor:
                hashes = {text.entry.source}
                found_again.add((translation.former or translation.path, locale, text.entry.source))
            if donor:
                found_again.add((*donor[0], donor[1].source))
            if hashes and block.hash not in hashes:
                fates[path, block_id].add("changed")
            elif hashes and (donor or translation.former):
                fates[path, block_id].add("moved")
            elif hashes or text:
                fates[path, block_id].add("known")

    changes = TextChanges()
    kinds = changes.kinds()
    for source in sources:
        path = source.record.path
        for block_id, (_, skip, block) in source.stored.items():
            fate = min(fates.get((path, block_id), ["new"]), key=_PRECEDENCE.index)
            if fate in kinds and not skip:
                kinds[fate].append(Named.of(path, block))
    removed = {
        (entry.key, entry.source): Named(paths.get(place, place[0]), entry.key)
        for place, entries in sorted(obsolete.items(), reverse=True)
        for entry in entries
        if not entry.key.startswith(REGROUPED)
        if not entry.is_moved and (*place, entry.source) not in found_again
    }
    changes.removed = sorted(removed.values())
    return changes
