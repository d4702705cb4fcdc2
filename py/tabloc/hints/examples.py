"""The translations in one database that may serve as examples for one pair of languages."""

import json
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

from tabloc.hints.words import WordIndex, WordSearch
from tabloc.inline.segments import layout
from tabloc.inline.validate import problems
from tabloc.inline.wire import mask
from tabloc.memory.collection import ProjectMemory
from tabloc.memory.entries import LanguagePair, MemoryEntry, imports_of
from tabloc.model.blocks import NO_SYNTAX, Block, FileSyntax
from tabloc.model.locales import nearest, same_language
from tabloc.model.runs import Runs, load_runs, walk
from tabloc.model.targets import UNREAD
from tabloc.pace import breathe, pages
from tabloc.providers.base import Example
from tabloc.store.blocks import Blocks
from tabloc.store.database import Database
from tabloc.store.files import Files
from tabloc.terms.glossary import Glossary

LONGEST_EXAMPLE = 700

# A text flagged only because the guidance changed is still its translator's, and up to date.
_FINISHED = f"""
    SELECT t.block FROM targets t CROSS JOIN blocks b ON b.id = t.block
    WHERE t.locale = ? AND t.maker = ? AND t.status IN ('translated', 'confirmed')
        AND t.source = b.hash AND t.config != '{UNREAD}'
        AND coalesce(t.review, '') IN ('', 'context')
        AND b.file IN (SELECT value FROM json_each(?))
"""
_TEXTS = """
    SELECT b.file, (SELECT text FROM texts WHERE id = b.text),
        (SELECT text FROM texts WHERE id = t.text), t.config
    FROM targets t CROSS JOIN blocks b ON b.id = t.block
    WHERE t.locale = ? AND t.block = ? AND t.maker = ? AND t.source = b.hash AND t.status != 'draft'
"""


class ExampleRules(NamedTuple):
    """Which translations are wanted."""

    source_locale: str
    locale: str
    glossary: Glossary
    paths: Collection[str] | None = None
    """Only from these of the project's own files."""
    hidden: Collection[str] = ()
    """Never these sources, as `searched_text` gives them."""
    is_current: Callable[[Block, str], bool] | None = None
    """Asks for machines' texts in place of people's: those whose recipe this accepts."""


def searched_text(source: Runs) -> str:
    return " ".join(run for run in walk(source) if isinstance(run, str))


def forms_of(source: Runs, target: Runs, locale: str, syntax: FileSyntax) -> dict[str, list[str]]:
    """A source and its target as they would travel, by plural form."""
    match source, target:
        case (str(words),), (str(translation),):
            return {"": [words.strip(), translation.strip()]}
    forms = layout(source, locale, (), syntax)
    return {
        segment.plural: [masked.text, masked.express(text)]
        for segment, text in zip(forms.segments, forms.split(target), strict=True)
        if text
        for masked in [mask(segment)]
    }


async def _word_index(database: Database) -> WordIndex:
    state = (Blocks(database).edition, [imported.id for imported in imports_of(database)])
    kept: tuple[tuple[object, list[int]], WordIndex] | None = database.cache.get(WordIndex)
    if kept and kept[0][0] is state[0] and kept[0][1] == state[1]:
        return kept[1]
    index = WordIndex()
    sources = database.connection.execute(
        "SELECT b.id, t.text FROM blocks b CROSS JOIN texts t ON t.id = b.text"
        " WHERE b.position NOT NULL UNION ALL SELECT -id, source FROM memory_units"
    ).fetchall()
    for page in pages(sorted(sources, key=lambda found: (len(found[1]), found[1]))):
        for reference, stored in page:
            if len(text := searched_text(load_runs(stored))) <= LONGEST_EXAMPLE:
                index.add(reference, text)
        await breathe()
    database.cache[WordIndex] = state, index
    return index


class ExamplePool:
    """Only references are held. A text is read, and judged, when it is first wanted."""

    def __init__(self, collection: ProjectMemory, rules: ExampleRules) -> None:
        self._database = database = collection.database
        self._lender = collection.lender
        self._rules = rules
        self._maker = "machine" if rules.is_current else "person"
        self._blocks = Blocks(database)
        self._pair = LanguagePair(database, rules.source_locale, rules.locale)
        files = Files(database)
        # Another project's `de-DE` will do for `de`. A project that has both means them to differ.
        lent = (database.setting("project") or {}).get("locales", ()) if self._lender else ()
        locale = nearest(rules.locale, lent) or rules.locale
        self._label = database.labels.find(locale)
        self._syntaxes = {
            source.id: source.file_syntax
            for source in files.sources()
            if same_language(source.locale, rules.source_locale) and source.takes(locale)
            if self._lender or rules.paths is None or source.path in rules.paths
        }
        self._references: set[int] = set()
        self._search: WordSearch | None = None
        self._forms: dict[int, dict[str, list[str]]] = {}

    async def load(self) -> "ExamplePool":
        arguments = (self._label, self._maker, json.dumps(list(self._syntaxes)))
        found = {row for (row,) in self._database.connection.execute(_FINISHED, arguments)}
        for imported in () if self._rules.is_current else self._pair.imports():
            found.update(self._pair.imported_references(imported))
        if found := found - self._blocks.withheld_rows():
            index = await _word_index(self._database)
            if hidden := self._rules.hidden:
                found = {r for r in found if index.texts.get(r) not in hidden}
            self._references = found & index.texts.keys()
            self._search = WordSearch(index, self._references)
        return self

    def __bool__(self) -> bool:
        return bool(self._references)

    def __contains__(self, reference: int) -> bool:
        # Asked each time, because a text may be excluded while a run goes on.
        if reference not in self._references or reference in self._blocks.withheld_rows():
            return False
        if reference not in self._forms:
            self._forms[reference] = self._read(reference)
        return bool(self._forms[reference])

    def may_show(self, entry: MemoryEntry) -> bool:
        """For a match, which may be one sentence of a text that is no example as a whole."""
        rules = self._rules
        if rules.hidden or rules.glossary.forbidden_in(entry.source, entry.target, rules.locale):
            return False
        if not entry.row:
            return True
        is_shown = bool(self._lender) or rules.paths is None or entry.place in rules.paths
        return is_shown and not entry.flagged and entry.row not in self._blocks.withheld_rows()

    def covering(self, features: Sequence[str], own_row: int) -> Iterator[int]:
        """A text is never its own example."""
        own = 0 if self._lender else own_row
        return (
            self._search.covering(features, lambda r: r != own and r in self)
            if self._search
            else iter(())
        )

    def example(self, reference: int, plural: str) -> Example:
        forms = self._forms[reference]
        source, target = forms.get(plural) or next(reversed(forms.values()))
        place = f"{self._lender}:{reference}" if self._lender else str(reference)
        return Example(source, target, place, self._maker == "machine")

    def _read(self, reference: int) -> dict[str, list[str]]:
        """Empty for a text that is broken, or goes against the glossary."""
        if not (texts := self._imported(reference) if reference < 0 else self._own(reference)):
            return {}
        source, target, syntax = texts
        locale, glossary = self._rules.locale, self._rules.glossary
        if problems(source, target, locale, syntax) or glossary.forbidden_in(
            source, target, locale
        ):
            return {}
        return forms_of(source, target, locale, syntax)

    def _imported(self, reference: int) -> tuple[Runs, Runs, FileSyntax] | None:
        entries = sorted(
            self._pair.entries([reference]), key=lambda e: e.locale != self._rules.locale
        )
        return (entries[0].source, entries[0].target, NO_SYNTAX) if entries else None

    def _own(self, row: int) -> tuple[Runs, Runs, FileSyntax] | None:
        found = self._database.connection.execute(
            _TEXTS, (self._label, row, self._maker)
        ).fetchone()
        if not found or found[0] not in self._syntaxes:
            return None
        file_id, source, target, config = found
        is_current = self._rules.is_current
        if is_current and not is_current(self._blocks.at_rows([row])[0].block, config):
            return None
        return load_runs(source), load_runs(target), self._syntaxes[file_id]
