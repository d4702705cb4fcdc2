"""Tells a translation memory or a glossary from a file to translate."""

from contextlib import suppress
from enum import StrEnum

from tabloc.errors import FormatError
from tabloc.formats.registry import find_format


class ReferenceKind(StrEnum):
    MEMORY = "translation memory"
    GLOSSARY = "glossary"


def reference_kind(path: str, data: bytes, source_locale: str) -> ReferenceKind | None:
    """None for a file that cannot be read, too: reading it as a source will say why."""
    with suppress(FormatError):
        format_id = find_format(path, data).id
        if format_id in ("csv", "xlsx"):
            from tabloc.terms.table import is_plainly_glossary  # Slow to import.

            return (
                ReferenceKind.GLOSSARY if is_plainly_glossary(data, path, source_locale) else None
            )
        return {"tmx": ReferenceKind.MEMORY, "tbx": ReferenceKind.GLOSSARY}.get(format_id)
    return None
