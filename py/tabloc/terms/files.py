"""Reads a glossary file, TBX, CSV or Excel, and adds terms to one."""

from collections.abc import Sequence
from contextlib import suppress

from tabloc.errors import FormatError, errors_named
from tabloc.terms import table, tbx
from tabloc.terms.glossary import MAX_TERMS, Term


def read_terms(
    data: bytes, path: str, source_locale: str, locales: Sequence[str] = ()
) -> list[Term]:
    """`locales` are the project's. A table that names no language is for the only one of them."""
    with errors_named(path):
        if _is_tbx(path):
            terms = tbx.read(data, source_locale)
        elif _is_workbook(path):
            terms = table.read_workbook(data, source_locale, locales)
        else:
            terms = table.read(data, path, source_locale, locales)
        if len(terms) > MAX_TERMS:
            raise FormatError(f"a glossary can hold at most {MAX_TERMS:,} terms")
    return list({term.identity: term for term in terms}.values())


def with_terms(
    data: bytes, path: str, source_locale: str, locales: Sequence[str], terms: Sequence[Term]
) -> tuple[bytes, list[Term]]:
    """The file with `terms` added and the rest untouched, and those that it could not take."""
    if _is_workbook(path):
        return data, list(terms)
    old = set(read_terms(data, path, source_locale, locales))
    with suppress(FormatError):
        if _is_tbx(path):
            longer = tbx.extended(data, source_locale, terms)
        else:
            longer = table.extended(data, path, source_locale, locales, terms)
        # A new row can change how a table's layout is guessed.
        new = set(read_terms(longer, path, source_locale, locales))
        if old <= new <= old.union(terms):
            return longer, [term for term in terms if term not in new]
    return data, list(terms)


def _is_workbook(path: str) -> bool:
    return path.lower().endswith((".xlsx", ".xlsm", ".xls"))


def _is_tbx(path: str) -> bool:
    return path.lower().endswith((".tbx", ".xml", ".tbxm"))
