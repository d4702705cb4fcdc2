"""The lines of a program that name a text's key."""

import re
from collections.abc import Awaitable, Callable, Collection, Iterator, Mapping, Sequence
from typing import TypeAlias

from tabloc.lazy_patterns import lazy_pattern

Usages: TypeAlias = Mapping[str, Sequence[str]]
FindUsages: TypeAlias = Callable[[Collection[str]], Awaitable[Usages]]
"""Answers with a few lines for each of these keys that the program names."""

# A longer line is generated or minified.
_LONGEST_LINE = 240
_QUOTED = lazy_pattern(r"""(["'`])((?:(?!\1).){1,200})\1""")
_MEMBER = re.compile(r"(?:\.|@string/|@plurals/)(\w+)")
# A bare word after a dot is as likely any object's field, unless the object is the texts' own.
_HOLDER = lazy_pattern(r"(?i)(?:strings?|plurals|resources|l10n|i18n|locali[sz]ations?|\))[!?]?$")


def keys_named(code: str, keys: Collection[str]) -> Iterator[tuple[str, str]]:
    """Each key with a line that has it in quotes, or as a member such as `R.string.key`."""
    for line in map(str.strip, code.splitlines()):
        if len(line) > _LONGEST_LINE:
            continue
        quoted = [match[2] for match in _QUOTED.finditer(line)]
        members = [
            match[1]
            for match in _MEMBER.finditer(line)
            if match[1] in keys
            if match[0][0] == "@" or _HOLDER.search(line, 0, match.start())
        ]
        # i18next puts a namespace before the key.
        for name in dict.fromkeys((*quoted, *(q.partition(":")[2] for q in quoted), *members)):
            if name and name in keys:
                yield name, line
