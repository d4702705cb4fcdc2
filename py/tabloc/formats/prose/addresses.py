"""The addresses in a page that lead to its own site, and how a translation spells them."""

import posixpath
import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeAlias

from tabloc.lazy_patterns import lazy_pattern
from tabloc.model.runs import Code, Runs

# A group for each kind. A code span comes first, so that nothing in it is found.
_ADDRESS = lazy_pattern(
    r"""(?<!`)(`++)(?:[^`\n]++|(?!\1(?!`))`++){1,50}?\1(?!`)
      | (?:\]\(|^[ >]*+\[[^\]^\n][^\]\n]*+\]:)[ \t]*+(?!\{\{)
        (?:<(?P<bracketed>[^<>\n\#?]++)|(?P<markdown>(?:[^\s()<>\#?]|\([^\s()]*+\))++))
      | (?<![\w:-])(?:src|href|poster|srcset)=["']?+(?!\{\{)(?P<html>[^\s"'<>\#?,]++)
      | (?:\bfrom|\bimport|\brequire|\binclude(?:-markdown)?)[ \t(]*+["'](?:![^"'\n]*!)?
        (?P<module>\.\.?/[^"'\n\#?]++)
      | (?:^[ \t>]*+<<<|<!--\s*+@include:)[ \t]*+(?P<include>(?:(?!-->)[^\s\#{\[])++)
      | ^[ \t-]*+[\w-]++[ \t]*+[:=][ \t]*+["']?(?P<field>\.\.?/[^\s"'\#?]++)
      | ^[ \t-]*+link:[ \t]*+["']?(?P<root>/[^\s"'\#?]*+)
      | \{\{[<%]\s*+(?:rel)?ref\s++
        (?P<ref>(?:path=)?(?:"[^"\n]++"|`[^`\n]++`|[^\s"`=>%]++)(?:[ ]lang="[\w-]++")?)
        \s*+[>%]\}\}""",
    re.VERBOSE | re.MULTILINE,
)
_NOT_RELATIVE = lazy_pattern(r"[/@~$]|[\w+.-]+:|.*[{\\…]")
_ENDS_AN_ADDRESS = re.compile(r"""[\s()<>"'#?%]""")
_FROM_ROOT = lazy_pattern(r"/(?!/)[^{\\…]*$")
_LINKS = ("bracketed", "markdown", "html", "root")

ROOT = "root"
"""The kind of a link from the site's root."""
REF = "ref"
"""The kind of the arguments of Hugo's `ref` and `relref`."""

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
        if not (group := match.lastgroup):
            continue
        path, (start, end) = match[group], match.span(group)
        before = bisect_right(code, (start, len(text)))
        if group == REF:  # Hugo runs a shortcode in code too.
            yield Address(path, REF, start, end)
        elif before and start < code[before - 1][1]:
            continue
        elif group in _LINKS and _FROM_ROOT.match(path):
            yield Address(path, ROOT, start, end)
        elif not _NOT_RELATIVE.match(path):
            yield Address(path, group, start, end)


def page_named(ref: str) -> str:
    """Empty if it names the page that it is on, or a language already."""
    return "" if " lang=" in ref else ref.removeprefix("path=").strip('"`').partition("#")[0]


def in_language(ref: str, key: str) -> str:
    """Hugo's arguments are all named, or none is."""
    value = ref.removeprefix("path=")
    quote = "" if value[0] in '"`' else '"'
    return f'path={quote}{value}{quote} lang="{key}"'


class Relocation(NamedTuple):
    """The paths of a page and of its translation."""

    source: str
    target: str
    locale: str
    """The translation's."""

    @property
    def is_needed(self) -> bool:
        """The way back is not known from a folder above the project's."""
        folders = {posixpath.dirname(path) for path in self[:2]}
        return len(folders) > 1 and not self.target.startswith("../")

    def moved(self, address: str) -> str:
        """Leads from the translation to where `address` leads from the source."""
        # Deep enough that no address climbs past the root, where `..` would be dropped.
        root = "/_" * (self.source.count("../") + address.count(".."))
        source, target = (
            _ENDS_AN_ADDRESS.sub(lambda m: f"%{ord(m[0]):02X}", posixpath.dirname(path))
            for path in self[:2]
        )
        path = posixpath.relpath(f"{root}/{source or '.'}/{address}", f"{root}/{target}")
        path = path if path.partition("/")[0] in (".", "..") else f"./{path}"
        return path + "/" * address.endswith("/")

    def unlocalised(self, link: str) -> list[str]:
        """How the source may spell a link from the root, if that names this language."""
        key, slash, rest = link[1:].partition("/")
        theirs, ours = (re.split(r"[/.]", path) for path in self[:2])
        codes = (self.locale, self.locale.partition("-")[0], *(w for w in ours if w not in theirs))
        if not key or key.lower() not in map(str.lower, codes):
            return []
        own = [f"/{word}" for word in theirs if word not in ours]
        return [f"{prefix}{slash}{rest}" for prefix in ("", *own, *map(str.lower, own))]

    def restored(self, runs: Runs, source: Runs) -> Runs:
        """A text of the translation, with the addresses as its `source` spells them."""
        if runs == source or not (own := _addresses_of(source)):
            return runs
        back = {
            spelled: path
            for spelled, kind in _addresses_of(runs).items()
            for path in sorted(own)
            if spelled not in own and self._stands_for(spelled, kind, path, own[path])
        }
        return tuple(
            replace(run, data=_respelled(run.data, back)) if back and isinstance(run, Code) else run
            for run in runs
        )

    def _stands_for(self, spelled: str, kind: str, path: str, own_kind: str) -> bool:
        if ROOT in (kind, own_kind):
            return kind == own_kind and path in self.unlocalised(spelled)
        if REF in (kind, own_kind):
            return spelled.startswith(in_language(path, "")[:-1])
        return self.is_needed and spelled == self.moved(path)


def _addresses_of(runs: Runs) -> dict[str, str]:
    """With their kinds."""
    codes = (run for run in runs if isinstance(run, Code))
    return {address.path: address.kind for code in codes for address in addresses_in(code.data)}


def _respelled(text: str, spellings: Mapping[str, str]) -> str:
    for path, _, start, end in reversed(list(addresses_in(text))):
        text = text[:start] + spellings.get(path, path) + text[end:]
    return text
