"""The entities that a document declares. External ones are never fetched, and have no value."""

import re
from collections.abc import Mapping

from tabloc.errors import FormatError

MAX_EXPANSION = 5_000_000
_MAX_DEPTH = 40

PREDEFINED = {"amp": "&", "lt": "<", "gt": ">", "quot": '"', "apos": "'"}
REFERENCE = re.compile(r"&([^\s&;<]+);")


def character(name: str) -> str | None:
    """What a predefined or numeric reference stands for."""
    if not name.startswith("#"):
        return PREDEFINED.get(name)
    try:
        return chr(int(name[2:], 16) if name.startswith("#x") else int(name[1:]))
    except (ValueError, OverflowError):
        return None


def expand(text: str, entities: Mapping[str, str]) -> str:
    def value(reference: re.Match[str]) -> str:
        name = reference[1]
        return character(name) or (
            expand(entities[name], entities) if name in entities else reference[0]
        )

    return REFERENCE.sub(value, text)


def check_expansion(text: str, entities: Mapping[str, str], line: int) -> None:
    """Refuse a document whose references would blow up, without expanding any."""
    sizes: dict[str, int] = {}

    def added_by(content: str, depth: int) -> int:
        total = 0
        for name in REFERENCE.findall(content):
            if name in entities and name not in sizes:
                if depth > _MAX_DEPTH:
                    raise FormatError(f"XML entities nest deeper than {_MAX_DEPTH} levels", line)
                sizes[name] = len(entities[name]) + added_by(entities[name], depth + 1)
            total += sizes.get(name, 0)
        if total > MAX_EXPANSION:
            cause = f"XML entities expand past the limit of {MAX_EXPANSION:,} characters"
            raise FormatError(cause, line)
        return total

    added_by(text, 0)
