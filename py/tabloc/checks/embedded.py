"""Checks of what a string holds besides its syntax's codes: other notations, and linked keys."""

import re

from tabloc.checks.base import Flaw, Translation
from tabloc.inline.embedded import EMBEDDED, FILTER, embedded
from tabloc.inline.plurals import variant
from tabloc.model.runs import Choice, Code, Runs, spelled, walk

_LINKED_KEY = re.compile(r"""\$t\(\s*["']?(?:[\w-]+:)?([^,)"']+)|@[.\w]*:[({]?'?([^)}']+)""")
_patterns = re.compile(r"\*[\w.*+-]*").findall
_last_brackets = re.compile(r"\(([^()]*)\)\s*$").search


def _notations(source: Runs) -> list[Code]:
    if len(source) == 1 and isinstance(source[0], Choice):
        source = variant(source[0], "other")
    runs = embedded(source).runs
    return [run for run in runs if isinstance(run, Code) and run.type in (EMBEDDED, FILTER)]


def changed_notation(text: Translation) -> Flaw | None:
    for code in _notations(text.block.source):
        if (wanted := code.data.strip()) not in spelled(text.target) and wanted not in ("[", "!["):
            return Flaw(f"{wanted.removeprefix(']')} is not in the translation.")
    return None


def file_filter(text: Translation) -> Flaw | None:
    """A dialog splits the text, and reads each part's patterns. The rest is only shown."""
    filters = [code.data for code in _notations(text.block.source) if code.type == FILTER]
    if not filters or not (source := spelled(text.block.source)).rstrip().endswith(filters[-1]):
        return None
    target = spelled(text.target)
    if "|" in filters[-1]:
        separator, is_whole = "|", source.count("|") == target.count("|")
        wanted, found = source.split("|")[1::2], target.split("|")[1::2]
    elif ";;" in source or text.block.syntax.name == "qt":
        separator, is_whole = ";;", source.count(";;") == target.count(";;")
        wanted, found = (
            [match[1] if (match := _last_brackets(part)) else "" for part in each.split(";;")]
            for each in (source, target)
        )
    else:
        return None
    if not is_whole:
        return Flaw(f"The file filter needs {separator} between its parts, as in the source.")
    for ours, theirs in zip(wanted, found, strict=True):
        if not set(_patterns(ours)) <= set(_patterns(theirs)):
            shown = ours if separator == "|" else f"({ours})"
            return Flaw(f"A part of the file filter must end in {shown}.")
    return None


def own_links(source: Runs, target: Runs) -> list[Code]:
    """The links to other keys that only the translation has."""
    links = [run for run in walk(target) if isinstance(run, Code) and run.type == "reference"]
    return [link for link in links if link not in walk(source)]


def linked_key(text: Translation) -> Flaw | None:
    for link in own_links(text.block.source, text.target):
        match = _LINKED_KEY.match(link.data)
        is_computed = re.search(r"\{(?!')", link.data.partition(",")[0])
        if match and not is_computed and not text.has_key((match[1] or match[2]).strip()):
            return Flaw(f"{link.data} links to a key that the source does not have.")
    return None
