"""Translations whose key or file has left the source, and finding where each belongs now."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from tabloc.errors import FormatError
from tabloc.formats.base import Document, Found, Shape
from tabloc.formats.registry import format_by_name, read_document
from tabloc.inline.liberties import breakages
from tabloc.model.blocks import Block
from tabloc.model.runs import spelled
from tabloc.model.targets import Status
from tabloc.tracking.ledger import REMOVED, Ledger, LedgerEntry, Place, by_key, stamp_of
from tabloc.tracking.matching import align
from tabloc.tracking.renames import groups_in, may_succeed
from tabloc.tracking.texts import FileText, Source, TranslationFile, identified


def read_alone(source: Source, data: bytes, locale: str) -> tuple[Document, dict[str, Found]]:
    """A translation by its own keys, of which the source may lack some."""
    options, format_id = source.document.options, source.record.format
    if source.document.shape in (Shape.BILINGUAL, Shape.MULTILINGUAL):
        own = options if data == source.document.data else options.of_translation(locale)
        own = replace(own, path="", source_locale=options.source_locale)
        document = read_document(data, own, format_id)
        return document, document.read_translation(data, locale)
    if source.document.syntax.lists_are_plurals:  # One form, as in Japanese, would not show it.
        options = options.in_syntax(source.document.syntax.name)
    document = read_document(data, options.of_translation(locale), format_id)
    return document, {block.id: Found(block.source) for block in document.blocks}


def readable_texts(source: Source, data: bytes, locale: str) -> dict[str, Found]:
    """A malformed file has none. Taking it in says what is wrong with it."""
    try:
        return read_alone(source, data, locale)[1]
    except FormatError:
        return {}


class ObsoleteEntries:
    def __init__(
        self,
        translations: Sequence[TranslationFile],
        abandoned: Ledger,
        contents: Mapping[str, bytes | None],
    ) -> None:
        """`abandoned` has the entries of the files that no source is translated into any more."""
        obsolete = dict(abandoned)
        self._abandoned = abandoned
        self._contents = contents
        self._files = {translation.place: translation for translation in translations}
        self._groups: dict[Place, set[str]] = {}
        self._versions: dict[Place, dict[str, list[LedgerEntry]]] = {}
        for translation in translations:
            stored = translation.source.stored
            obsolete[translation.place] = [n for n in translation.entries if n.key not in stored]
        self._by_source: dict[tuple[str, str], list[tuple[Place, LedgerEntry]]] = defaultdict(list)
        self._by_target: dict[tuple[str, str], list[tuple[Place, LedgerEntry]]] = defaultdict(list)
        self._obsolete = obsolete
        for place in sorted(obsolete):
            self._index(place)
        self._held: dict[Place, dict[str, Found]] = {}
        self._inherited: set[Place] = set()

    def _index(self, place: Place) -> None:
        for entry in self._obsolete[place]:
            if not entry.is_moved:
                self._by_source[place[1], entry.source].append((place, entry))
                self._by_target[place[1], entry.target].append((place, entry))

    def note_arranged(
        self, translation: TranslationFile, dropped: Sequence[tuple[LedgerEntry, Found]]
    ) -> None:
        """List items have new keys. Those that were dropped may still be wanted under another."""
        place, source = translation.place, translation.source
        for entry in (entry for entry in self._obsolete[place] if not entry.is_moved):
            self._by_source[place[1], entry.source].remove((place, entry))
            self._by_target[place[1], entry.target].remove((place, entry))
        # Their own keys now belong to other items.
        gone = [(entry._replace(key=f"{entry.key}~"), found) for entry, found in dropped]
        left = [entry for entry in translation.entries if entry.key not in source.stored]
        self._obsolete[place] = left + [entry for entry, _ in gone]
        self._index(place)
        held = readable_texts(source, translation.base or b"", place[1]) if left else {}
        self._held[place] = held | {entry.key: found for entry, found in gone}

    def inherit_file(self, translation: TranslationFile) -> None:
        """A source that moved takes its translation along, whether or not that was moved too."""
        if not self._abandoned:
            return
        shared = Counter(
            place
            for source_hash in {block.hash for block in translation.source.document.blocks}
            for place in {p for p, _ in self._by_source.get((translation.locale, source_hash), ())}
            if place in self._abandoned and place not in self._inherited
            if format_by_name(place[0]) == format_by_name(translation.path)
        )
        name = translation.path.rpartition("/")[2]
        for place in sorted(shared, key=lambda p: (-shared[p], not p[0].endswith(name), p))[:1]:
            entries = self._abandoned[place]
            if 2 * shared[place] >= len({entry.source for entry in entries}):
                self._inherited.add(place)
                translation.former, translation.entries = place[0], entries
                if translation.data is None:
                    translation.base = self._contents[place[0]]

    def carry(self, translation: TranslationFile) -> None:
        """Gives each text that is new under its key what it had under another."""
        if not self._by_source:
            return
        own = by_key(n for n in translation.entries if not (n.is_moved or n.is_fallback))
        for block in translation.source.document.blocks:
            text = translation.texts.get(block.id)
            if text and text.vouched and text.entry.is_fallback and translation.is_out_of_step:
                text = None  # It only holds an item's place.
            if text and (block.id in own or (text.vouched and not text.entry.is_moved)):
                continue
            if text and not text.vouched:
                carried = self._came_along(translation, block, text)
            else:
                carried = self._left_behind(translation, block)
            # An entry with no text is of a deleted translation, or of a write that was cut short.
            if carried and all(n.target == carried.entry.target for n in own.get(block.id, ())):
                translation.texts[block.id] = carried

    def _may_succeed(self, block: Block, place: Place, entry: LedgerEntry) -> bool:
        if place not in self._groups:
            file = self._files.get(place)
            self._groups[place] = groups_in(file.source.stored if file else ())
        left_earlier = REMOVED in entry.flags
        return may_succeed(block, entry.key, self._groups[place], left_earlier=left_earlier)

    def _came_along(
        self, translation: TranslationFile, block: Block, text: FileText
    ) -> FileText | None:
        for place, entry in self._by_target.get((translation.locale, text.entry.target), ()):
            if entry.source == block.hash or entry.key == block.id:
                return FileText(text.found, entry._replace(key=block.id), donor=(place, entry))
        return None

    def _left_behind(self, translation: TranslationFile, block: Block) -> FileText | None:
        source, locale = translation.source, translation.locale
        options = []
        for place, entry in self._by_source.get((locale, block.hash), ()):
            if not self._may_succeed(block, place, entry):
                continue
            held = self._texts_at(place, source)
            found = held.get(entry.target if source.is_keyless else entry.key)
            if found and not breakages(block, found.runs, locale):
                stamp = stamp_of(found, keyless=source.is_keyless)
                text = identified(block, found, stamp, self._versions_of(place, entry, stamp))
                options.append(text._replace(vouched=True, donor=(place, entry), is_there=False))
        return max(
            (text for text in options if not text.entry.is_fallback),
            key=lambda text: _closeness(text, translation.path, block.id),
            default=None,
        )

    def _versions_of(self, place: Place, entry: LedgerEntry, stamp: str) -> list[LedgerEntry]:
        """After a merge or a crash, another entry of the key may be the one that the file holds."""
        if entry.target == stamp:
            return [entry]
        if place not in self._versions:
            file = self._files.get(place)
            self._versions[place] = by_key(file.known_entries if file else self._abandoned[place])
        return self._versions[place].get(entry.key, [])

    def _texts_at(self, place: Place, like: Source) -> dict[str, Found]:
        """By key, or for prose by stamp."""
        path, locale = place
        if (kind := format_by_name(path)) and kind != format_by_name(like.record.path):
            return {}
        if place not in self._held:
            held = self._held[place] = {}
            if data := self._contents.get(path):
                for key, found in readable_texts(like, data, locale).items():
                    held[stamp_of(found, keyless=True) if like.is_keyless else key] = found
        return self._held[place]


def _closeness(text: FileText, path: str, key: str) -> tuple[bool, bool, bool, int, bool]:
    """Several keys with one source may be translated differently, and be renamed together."""
    assert text.donor
    (old_path, _), old = text.donor
    ends = zip(reversed(old.key), reversed(key), strict=False)
    shared_end = next((n for n, (a, b) in enumerate(ends) if a != b), len(key))
    return (
        old.key == key,
        old_path == path,
        old.target != text.entry.target,
        shared_end,
        old.by_person,
    )


def offer_reworded(translation: TranslationFile) -> None:
    """Where the key is the text itself, a reworded one arrives as a new key.

    A person's translation of the old wording becomes a draft, and a machine's is stale.
    """
    source, locale, texts = translation.source, translation.locale, translation.texts
    if source.document.shape is not Shape.BILINGUAL:
        return
    entries = by_key(translation.entries)
    blocks = source.document.blocks
    wanting = {b.id for b in blocks if b.id not in texts and b.id not in entries}
    if not wanting or not translation.base:
        return
    old, held = read_alone(source, translation.base, locale)
    remembered = by_key(translation.known_entries)
    taken = {text.donor[1].key for text in texts.values() if text.donor}
    pairs = align([spelled(b.source) for b in old.blocks], [spelled(b.source) for b in blocks])
    for block, place in zip(blocks, pairs, strict=True):
        if place is None or block.id not in wanting:
            continue
        before = old.blocks[place]
        found = held.get(before.id)
        if (
            not found
            or before.id in source.stored
            or before.id in taken
            or before.hash == block.hash
        ):
            continue
        text = identified(before, found, stamp_of(found), entries.get(before.id, ()))
        if not text.vouched:
            text = identified(before, found, stamp_of(found), remembered.get(before.id, ()))
        given = text.entry
        if given.is_moved or given.is_fallback or breakages(block, found.runs, locale):
            continue
        entry = given._replace(key=block.id)
        if given.by_person:
            entry = entry._replace(source=block.hash, flags=(str(Status.DRAFT),))
        texts[block.id] = FileText(found, entry, donor=(translation.place, given), is_there=False)
