"""Translations whose key or file has left the source, and finding where each belongs now."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from tabloc.errors import FormatError
from tabloc.formats.base import Document, Found, Shape
from tabloc.formats.registry import format_by_name, read_document
from tabloc.inline.validate import problems
from tabloc.model.blocks import Block
from tabloc.model.runs import spelled
from tabloc.model.targets import Status
from tabloc.tracking.ledger import Ledger, LedgerEntry, Place, stamp_of
from tabloc.tracking.matching import align
from tabloc.tracking.texts import FileText, Source, TranslationFile, by_key, identified


def read_alone(source: Source, data: bytes, locale: str) -> tuple[Document, dict[str, Found]]:
    """A translation by its own keys, of which the source may lack some."""
    options, format_id = source.document.options, source.record.format
    if source.document.shape in (Shape.BILINGUAL, Shape.MULTILINGUAL):
        document = read_document(data, replace(options, path=""), format_id)
        return document, document.read_translation(data, locale)
    document = read_document(data, replace(options, source_locale=locale), format_id)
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
        """`abandoned` has the lines of the files that no source is translated into any more."""
        self.lines: Ledger = dict(abandoned)
        self._abandoned = abandoned
        self._contents = contents
        for translation in translations:
            stored = translation.source.stored
            self.lines[translation.place] = [n for n in translation.lines if n.key not in stored]
        self._by_source: dict[tuple[str, str], list[tuple[Place, LedgerEntry]]] = defaultdict(list)
        self._by_target: dict[tuple[str, str], list[tuple[Place, LedgerEntry]]] = defaultdict(list)
        for place, lines in sorted(self.lines.items()):
            for line in lines:
                if not line.is_moved:
                    self._by_source[place[1], line.source].append((place, line))
                    self._by_target[place[1], line.target].append((place, line))
        self._held: dict[Place, dict[str, Found]] = {}
        self._inherited: set[Place] = set()

    def inherit_file(self, translation: TranslationFile) -> None:
        """A source that moved takes its translation along, whether or not that was moved too."""
        shared = Counter(
            place
            for source_hash in {block.hash for block in translation.source.document.blocks}
            for place in {p for p, _ in self._by_source.get((translation.locale, source_hash), ())}
            if place in self._abandoned and place not in self._inherited
            if format_by_name(place[0]) == format_by_name(translation.path)
        )
        name = translation.path.rpartition("/")[2]
        for place in sorted(shared, key=lambda p: (-shared[p], not p[0].endswith(name), p))[:1]:
            lines = self._abandoned[place]
            if 2 * shared[place] >= len({line.source for line in lines}):
                self._inherited.add(place)
                translation.former, translation.lines = place[0], lines
                if translation.data is None:
                    translation.base = self._contents[place[0]]

    def carry(self, translation: TranslationFile) -> None:
        """Gives each text that is new under its key what it had under another."""
        own = by_key(line for line in translation.lines if not line.is_moved)
        for block in translation.source.document.blocks:
            text = translation.texts.get(block.id)
            if block.id in own or (text and text.vouched and not text.line.is_moved):
                continue
            if text and not text.vouched:
                carried = self._came_along(translation, block, text)
            else:
                carried = self._left_behind(translation, block)
            if carried:
                translation.texts[block.id] = carried

    def _came_along(
        self, translation: TranslationFile, block: Block, text: FileText
    ) -> FileText | None:
        for place, line in self._by_target.get((translation.locale, text.line.target), ()):
            if line.source == block.hash or line.key == block.id:
                return FileText(text.found, line._replace(key=block.id), donor=(place, line))
        return None

    def _left_behind(self, translation: TranslationFile, block: Block) -> FileText | None:
        source, locale = translation.source, translation.locale
        options = []
        for place, line in self._by_source.get((locale, block.hash), ()):
            held = self._texts_at(place, source)
            found = held.get(line.target if source.is_keyless else line.key)
            if found and not problems(block.source, found.runs, locale):
                text = identified(block, found, stamp_of(found, keyless=source.is_keyless), [line])
                options.append(text._replace(vouched=True, donor=(place, line), is_there=False))
        return max(
            (text for text in options if not text.line.is_fallback),
            key=lambda text: _closeness(text, translation.path, block.id),
            default=None,
        )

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
        old.target != text.line.target,
        shared_end,
        old.by_person,
    )


def offer_reworded(translation: TranslationFile) -> None:
    """Where the key is the text itself, a reworded one arrives as a new key.

    A person's translation of the old wording becomes a draft, and a machine's is stale.
    """
    source, locale, texts = translation.source, translation.locale, translation.texts
    lines = by_key(translation.lines)
    blocks = source.document.blocks
    wanting = {b.id for b in blocks if b.id not in texts and b.id not in lines}
    if source.document.shape is not Shape.BILINGUAL or not wanting or not translation.base:
        return
    old, held = read_alone(source, translation.base, locale)
    taken = {text.donor[1].key for text in texts.values() if text.donor}
    pairs = align([spelled(b.source) for b in old.blocks], [spelled(b.source) for b in blocks])
    for block, place in zip(blocks, pairs, strict=True):
        if place is None or block.id not in wanting:
            continue
        before = old.blocks[place]
        found = held.get(before.id)
        if not found or before.id in source.stored or before.id in taken:
            continue
        given = identified(before, found, stamp_of(found), lines.get(before.id, ())).line
        if given.is_moved or given.is_fallback or problems(block.source, found.runs, locale):
            continue
        line = given._replace(key=block.id)
        if given.by_person:
            line = line._replace(source=block.hash, flags=(str(Status.DRAFT),))
        texts[block.id] = FileText(found, line, donor=(translation.place, given), is_there=False)
