"""The memory's entries, read from where they already are: a project's targets, and its imports.

Nothing is copied into a table of the memory's own, so an edit counts at once, and a target that is
removed or goes stale is gone from the memory too.
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from tabloc.inline.liberties import breakages
from tabloc.memory.paragraphs import ParagraphPair, sentence_pairs_of
from tabloc.memory.shapes import sentence_pairs, trimmed
from tabloc.model.blocks import Block
from tabloc.model.locales import same_language
from tabloc.model.runs import Runs, load_runs
from tabloc.model.targets import UNREAD, Maker, Review
from tabloc.store.blocks import Blocks
from tabloc.store.database import Database
from tabloc.store.grid import NOT_PROSE, SENTENCES
from tabloc.store.sqlite import SqliteStore

UNFINISHED = "{}"
"""The `counts` of an import that is still being stored, or is being removed."""

_WHOLE = f"t.status IN ('translated', 'confirmed') AND t.source = b.hash AND t.config != '{UNREAD}'"
# These flags are about other sentences than a person's.
_NO_DOUBT = (None, Review.ADAPTED, Review.REWORDED)
_IN = "IN (SELECT value FROM json_each(?))"


def _remembered(database: Database, locales: Iterable[int]) -> str:
    """The targets that are a person's, whole or in some of their sentences."""
    labels = database.labels
    kinds = "".join(f" WHEN {n} THEN {labels.find(SENTENCES + labels.names[n])}" for n in locales)
    return f"""
        FROM targets t CROSS JOIN blocks b ON b.id = t.block CROSS JOIN files f ON f.id = b.file
        WHERE t.maker = 'person' AND ({_WHOLE} OR EXISTS (SELECT 1 FROM overlays
            WHERE kind = CASE t.locale WHEN 0 THEN 0{kinds} END AND block = b.id))
    """


class MemoryEntry(NamedTuple):
    source: Runs
    target: Runs
    source_locale: str
    locale: str
    key: str
    note: str
    place: str
    """The path of its file, or the name of its TMX."""
    row: int = 0
    """Its block's row; 0 for an imported entry."""
    flagged: bool = False
    """Its target waits for a review."""
    lender: str = ""
    """The name of the other project that holds it."""
    paragraph: ParagraphPair | None = None
    """Where it is the whole of a project's paragraph."""

    def sentences(self) -> list["MemoryEntry"]:
        """Empty if it is only one, or if its two sides do not line up."""
        if self.paragraph:
            pairs = [pair[:2] for pair in sentence_pairs_of(self.paragraph)]
        else:
            pairs = sentence_pairs(self.source, self.target)
        return [self._part(source, target) for source, target in pairs]

    def _part(self, source: Runs, target: Runs) -> "MemoryEntry":
        return self._replace(source=trimmed(source), target=trimmed(target), paragraph=None)

    def persons_sentences(self) -> list["MemoryEntry"]:
        """Of a paragraph that is unfinished, stale or partly a machine's."""
        assert self.paragraph
        block = self.paragraph.block
        return [
            self._part(pair.source, pair.target)
            for pair in sentence_pairs_of(self.paragraph)
            if pair.maker is Maker.PERSON and not pair.stale
            if not breakages(block.with_source(pair.source), pair.target, self.locale)
        ]


class ImportedMemory(NamedTuple):
    id: int
    name: str
    source_locale: str
    counts: dict[str, int]
    """The number of translations, by locale."""


def imports_of(database: Database) -> list[ImportedMemory]:
    if ImportedMemory not in database.cache:
        rows = database.connection.execute(
            "SELECT id, name, source_locale, counts FROM memory_files"
            " WHERE counts != ? ORDER BY id",
            (UNFINISHED,),
        )
        database.cache[ImportedMemory] = [
            ImportedMemory(n, name, own, json.loads(counts)) for n, name, own, counts in rows
        ]
    imports: list[ImportedMemory] = database.cache[ImportedMemory]
    return imports


class LanguagePair:
    """One database's entries from one language into another, with their regional variants.

    A reference to an entry's source is its block's row, or its imported unit's id negated.
    """

    def __init__(self, database: Database, source_locale: str, locale: str) -> None:
        self._database = database
        self._source_locale = source_locale
        self._locale = locale

    def _locales(self) -> dict[int, str]:
        labels = self._database.labels
        return {
            label: labels.names[label]
            for label in locale_labels(self._database)
            if same_language(labels.names[label], self._locale)
        }

    @property
    def _remembered(self) -> str:
        return _remembered(self._database, self._locales())

    def _is_from(self, source_locale: str) -> bool:
        return same_language(source_locale, self._source_locale)

    def _rows(self, query: str, *arguments: object) -> list[Any]:
        listed = [json.dumps(a) if isinstance(a, list) else a for a in arguments]
        return self._database.connection.execute(query, listed).fetchall()

    def imports(self) -> list[ImportedMemory]:
        return [
            found
            for found in imports_of(self._database)
            if self._is_from(found.source_locale)
            if any(same_language(locale, self._locale) for locale in found.counts)
        ]

    def has_entries(self) -> bool:
        query = f"SELECT 1 {self._remembered} AND t.locale {_IN} LIMIT 1"
        return bool(self.imports() or self._rows(query, list(self._locales())))

    def own_references(self, after_edit: int = 0) -> list[int]:
        query = f"SELECT t.block, f.locale {self._remembered} AND t.locale {_IN} AND t.number > ?"
        rows = self._rows(query, list(self._locales()), after_edit)
        wanted = set(filter(self._is_from, {locale for _, locale in rows}))
        return [row for row, locale in rows if locale in wanted]

    def imported_references(self, imported: ImportedMemory) -> list[int]:
        rows = self._rows(
            "SELECT DISTINCT -u.id FROM memory_units u CROSS JOIN memory_targets t"
            f" ON t.unit = u.id WHERE u.file = ? AND t.locale {_IN}",
            imported.id,
            list(self._locales()),
        )
        return [reference for (reference,) in rows]

    def references(self) -> list[int]:
        imported = (self.imported_references(found) for found in reversed(self.imports()))
        return [*self.own_references(), *(reference for some in imported for reference in some)]

    def stored_texts(self, references: Sequence[int]) -> list[tuple[int, str, str]]:
        """Each reference with its source and a target: several times quicker than `entries`."""
        arguments = (list(self._locales()), list(references))
        return self._rows(
            "SELECT t.block, (SELECT text FROM texts WHERE id = b.text),"
            f" (SELECT text FROM texts WHERE id = t.text) {self._remembered} AND t.locale {_IN}"
            f" AND t.block {_IN} UNION ALL SELECT -u.id, u.source, t.text FROM memory_units u"
            f" CROSS JOIN memory_targets t ON t.unit = u.id WHERE t.locale {_IN}"
            " AND u.id IN (SELECT -value FROM json_each(?))",
            *arguments,
            *arguments,
        )

    def entries(self, references: Sequence[int]) -> list[MemoryEntry]:
        """The project's own first, and the newest first."""
        own = [reference for reference in references if reference > 0]
        units = [-reference for reference in references if reference < 0]
        found = [*(self._own(own) if own else ()), *(self._imported(units) if units else ())]
        return [entry for entry in found if self._is_from(entry.source_locale)]

    def _own(self, rows: list[int]) -> Iterator[MemoryEntry]:
        locales = self._locales()
        found = self._rows(
            "SELECT t.block, t.locale, f.locale, (SELECT text FROM texts WHERE id = t.text),"
            f" t.review, {_WHOLE} {self._remembered} AND t.locale {_IN} AND t.block {_IN}"
            " ORDER BY t.number DESC",
            list(locales),
            rows,
        )
        blocks = {s.row: s.block for s in Blocks(self._database).at_rows([f[0] for f in found])}
        prose = {row: block for row, block in blocks.items() if block.kind not in NOT_PROSE}
        paragraphs = {label: self._paragraphs(prose, code) for label, code in locales.items()}
        for row, label, source_locale, text, review, is_whole in found:
            block = blocks[row]
            texts = (block.source, load_runs(text), source_locale, locales[label])
            entry = MemoryEntry(*texts, block.name, block.note, block.path, row)._replace(
                flagged=review not in _NO_DOUBT, paragraph=paragraphs[label].get(row)
            )
            if is_whole:
                yield entry
            elif entry.paragraph:
                yield from entry.persons_sentences()

    def _paragraphs(self, blocks: dict[int, Block], locale: str) -> dict[int, ParagraphPair]:
        if not blocks:
            return {}
        store = SqliteStore(self._database)
        targets = store.targets_at(locale, list(blocks))
        stored = store.overlays(SENTENCES + locale, [block.key for block in blocks.values()])
        return {
            row: ParagraphPair(block, locale, targets.get(row), str(stored.get(block.key, "")))
            for row, block in blocks.items()
        }

    def _imported(self, units: list[int]) -> Iterator[MemoryEntry]:
        locales = self._locales()
        for source, target, source_locale, label, key, note, name in self._rows(
            "SELECT u.source, t.text, f.source_locale, t.locale, u.key, u.note, f.name"
            " FROM memory_units u CROSS JOIN memory_targets t ON t.unit = u.id"
            f" CROSS JOIN memory_files f ON f.id = u.file WHERE u.id {_IN} AND t.locale {_IN}"
            f" AND f.counts != '{UNFINISHED}' ORDER BY f.id DESC, u.id",
            units,
            list(locales),
        ):
            texts = (load_runs(source), load_runs(target), source_locale, locales[label])
            yield MemoryEntry(*texts, key, note, name)


def locale_labels(database: Database) -> list[int]:
    """The labels of every locale that has targets, in the project or in an import."""
    # One seek for each locale, where DISTINCT would read every target.
    own = database.connection.execute(
        "WITH RECURSIVE found (label) AS (SELECT min(locale) FROM targets UNION ALL"
        " SELECT (SELECT min(locale) FROM targets WHERE locale > label) FROM found WHERE label)"
        " SELECT label FROM found WHERE label"
    )
    imported = (locale for found in imports_of(database) for locale in found.counts)
    # An import may name a locale that has no label, which is found as 0.
    return sorted({*(label for (label,) in own), *map(database.labels.find, imported)} - {0})


def stored_sources(database: Database, references: Sequence[int]) -> list[tuple[int, str]]:
    rows: list[tuple[int, str]] = database.connection.execute(
        "SELECT b.id, t.text FROM json_each(:wanted) j CROSS JOIN blocks b ON b.id = j.value"
        " CROSS JOIN texts t ON t.id = b.text UNION ALL SELECT -u.id, u.source"
        " FROM json_each(:wanted) j CROSS JOIN memory_units u ON u.id = -j.value",
        {"wanted": json.dumps(list(references))},
    ).fetchall()
    return rows


def source_references(database: Database) -> list[int]:
    """The reference of every block, even one that has left its file."""
    return [row for (row,) in database.connection.execute("SELECT id FROM blocks WHERE text")]


def unit_references(database: Database, imported: ImportedMemory) -> list[int]:
    query = "SELECT -id FROM memory_units WHERE file = ?"
    return [reference for (reference,) in database.connection.execute(query, (imported.id,))]


def own_counts(database: Database) -> dict[tuple[str, str], int]:
    """The number of the project's own entries, by source and target locale."""
    remembered = _remembered(database, locale_labels(database))
    query = f"SELECT f.locale, t.locale, count(*) {remembered} GROUP BY 1, 2"
    names = database.labels.names
    return {(a, names[b]): count for a, b, count in database.connection.execute(query)}
