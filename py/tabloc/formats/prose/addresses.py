"""The relative addresses in a page, and how a translation in another folder spells them."""

import posixpath
import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeAlias

from tabloc.lazy_patterns import lazy_pattern
from tabloc.model.runs import MARKUP, Code, Runs

# A group for each kind. A code span comes first, so that nothing in it is found.
_ADDRESS = lazy_pattern(
    r"""(?<!`)(`++)(?:[^`\n]++|(?!\1(?!`))`++){1,50}?\1(?!`)
      | (?:\]\(|^[ >]*+\[[^\]^\n][^\]\n]*+\]:)[ \t]*+
        (?:<(?P<bracketed>[^<>\n\#?]++)|(?P<markdown>(?:[^\s()<>\#?]|\([^\s()]*+\))++))
      | (?<![\w:-])(?:src|href|poster|srcset)=["']?(?P<html>[^\s"'<>\#?,]++)
      | (?:\bfrom|\bimport|\brequire|\binclude(?:-markdown)?)[ \t(]*+["'](?:![^"'\n]*!)?
        (?P<module>\.\.?/[^"'\n\#?]++)
      | (?:^[ \t>]*+<<<|<!--\s*+@include:)[ \t]*+(?P<include>(?:(?!-->)[^\s\#{\[])++)
      | ^[ \t-]*+[\w-]++[ \t]*+[:=][ \t]*+["']?(?P<field>\.\.?/[^\s"'\#?]++)""",
    re.VERBOSE | re.MULTILINE,
)
_NOT_RELATIVE = lazy_pattern(r"[/@~$]|[\w+.-]+:|.*[{\\…]")
_ENDS_AN_ADDRESS = re.compile(r"""[\s()<>"'#?%]""")

Moves: TypeAlias = Mapping[tuple[str, str], str]
"""A translation's spellings of addresses, by their kind and the source's spelling."""


class Address(NamedTuple):
    path: str
    """As it is spelled, without a query or an anchor."""
    kind: str
    start: int
    end: int


def addresses_in(text: str, code: Sequence[tuple[int, int]] = ()) -> Iterator[Address]:
    """`code` has the spans, in order, that only show addresses."""
    for match in _ADDRESS.finditer(text):
        if (kind := match.lastgroup) and not _NOT_RELATIVE.match(match[kind]):
            before = bisect_right(code, (match.start(kind), len(text)))
            if not before or code[before - 1][1] <= match.start(kind):
                yield Address(match[kind], kind, *match.span(kind))


class Relocation(NamedTuple):
    """The paths of a page and of its translation."""

    source: str
    target: str

    @property
    def is_needed(self) -> bool:
        """The way back is not known from a folder above the project's."""
        folders = {posixpath.dirname(path) for path in self}
        return len(folders) > 1 and not self.target.startswith("../")

    def moved(self, address: str) -> str:
        """Leads from the translation to where `address` leads from the source."""
        # Deep enough that no address climbs past the root, where `..` would be dropped.
        root = "/_" * (self.source.count("../") + address.count(".."))
        source, target = (
            _ENDS_AN_ADDRESS.sub(lambda m: f"%{ord(m[0]):02X}", posixpath.dirname(path))
            for path in self
        )
        path = posixpath.relpath(f"{root}/{source or '.'}/{address}", f"{root}/{target}")
        path = path if path.partition("/")[0] in (".", "..") else f"./{path}"
        return path + "/" * address.endswith("/")

    def restored(self, runs: Runs, source: Runs) -> Runs:
        """A text of the translation, with the addresses as its `source` spells them."""
        if runs == source or not self.is_needed:
            return runs
        codes = (run for run in source if isinstance(run, Code))
        own = {address.path for code in codes for address in addresses_in(code.data)}
        back = {moved: path for path in sorted(own) if (moved := self.moved(path)) not in own}
        return tuple(
            replace(run, data=_respelled(run.data, back))
            if back and isinstance(run, Code) and run.type == MARKUP
            else run
            for run in runs
        )


def _respelled(text: str, spellings: Mapping[str, str]) -> str:
    for path, _, start, end in reversed(list(addresses_in(text))):
        text = text[:start] + spellings.get(path, path) + text[end:]
    return text
