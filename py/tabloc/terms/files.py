"""A glossary's file, as TBX or as a table."""

from collections.abc import Sequence

from tabloc.errors import FormatError
from tabloc.terms import table, tbx
from tabloc.terms.glossary import MAX_TERMS, Term


def read_terms(
    data: bytes, path: str, source_locale: str, locales: Sequence[str] = ()
) -> list[Term]:
    """`locales` are the project's. A table that names no language is for the only one of them."""
    try:
        if path.lower().endswith((".tbx", ".xml", ".tbxm")):
            terms = tbx.read(data, source_locale)
        else:
            terms = table.read(data, path, source_locale, locales)
        if len(terms) > MAX_TERMS:
            raise FormatError(f"a glossary can hold at most {MAX_TERMS:,} terms")
    except FormatError as error:
        error.path = path
        raise
    return list({term.identity: term for term in terms}.values())
