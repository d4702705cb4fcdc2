"""The imported memories' exact matches, for the check that a translation follows them."""

from collections import defaultdict

from tabloc.memory.entries import LanguagePair, imports_of
from tabloc.memory.fitting import fitted
from tabloc.memory.shapes import shape, stored_shape
from tabloc.model.runs import Runs
from tabloc.store.database import Database


def _units_by_shape(database: Database) -> dict[str, list[int]]:
    imports = imports_of(database)
    kept: tuple[object, dict[str, list[int]]] | None = database.cache.get(_units_by_shape)
    if kept is None or kept[0] is not imports:
        index = defaultdict(list)
        for reference, stored in database.connection.execute(
            "SELECT -id, source FROM memory_units"
        ):
            index[stored_shape(stored).strip()].append(reference)
        kept = database.cache[_units_by_shape] = imports, index
    return kept[1]


def imported_translations(
    database: Database, source: Runs, source_locale: str, locale: str
) -> list[tuple[str, Runs]]:
    """Each with the name of its TMX."""
    references = _units_by_shape(database).get(shape(source).strip())
    if not references:
        return []
    entries = LanguagePair(database, source_locale, locale).entries(references)
    return [
        (entry.place, fitted(entry.source, entry.target, source).runs)
        for entry in [entry for entry in entries if entry.locale == locale] or entries
    ]
