"""How a code looks to a reader: the formatting that it gives, and the name to show for it."""

import re
from collections.abc import Mapping
from html import unescape
from typing import Literal, NamedTuple, TypeAlias

from tabloc.model.blocks import NO_PROPERTIES
from tabloc.model.runs import Code, Runs

LookKind: TypeAlias = Literal[
    "bold", "italic", "underline", "strike", "link", "superscript", "subscript", "other"
]

SHOWN = "shown "
"""With a code's spelling, names the block's property that says what the code stands for.

A note's number or a field's result changes with edits elsewhere, so it is no part of the source.
"""

ALSO = "also "
"""With a code's spelling, names the block's property that lists its further looks, as in "i u"."""

_NAMES: dict[LookKind, str] = {
    "bold": "b strong bold ** __",
    "italic": "i em italic italics cite dfn * _",
    "underline": "u underline underlined",
    "strike": "s strike del strikethrough ~~ ~",
    "link": "a link hyperlink",
    "superscript": "sup superscript",
    "subscript": "sub subscript",
}
_KINDS = {name: kind for kind, names in _NAMES.items() for name in names.split()}
_XLIFF = {"g", "x", "bx", "ex", "bpt", "ept", "it", "ph", "pc", "sc", "ec", "hi"}
_TAG = re.compile(r"</?(?:[\w.-]+:)?([A-Za-z]+)\d*(?=[\s/>])")
_TYPE = re.compile(r"""\s(?:ctype|subType|type)\s*=\s*["'](?:x-|xlf:)?([\w-]+)""")
_NOTES = {"note", "footnote"}


class Look(NamedTuple):
    kind: LookKind
    name: str
    """For a chip or a tooltip, without the slash of a closing code."""


def look_of(code: Code, properties: Mapping[str, str] = NO_PROPERTIES) -> Look:
    """`properties` are its block's. XLIFF's closing codes say nothing alone: see `looks_in`."""
    name = code.label or code.data
    tag = _TAG.match(code.data)
    element = tag[1].lower() if tag else ""
    shown = properties.get(SHOWN + code.data)
    if code.role == "placeholder":
        return Look("superscript" if shown and element in _NOTES else "other", shown or name)
    if element in _XLIFF:
        stated, native = _TYPE.search(code.data), _TAG.match(unescape(code.label))
        names = [match[1].lower() for match in (stated, native) if match]
        if shown:
            name = shown.removeprefix("/")
            names.append(name.strip("<>").lower())
    else:
        names = [element or code.label.partition(" ")[0] or code.data]
    kind = next((_KINDS[each] for each in names if each in _KINDS), None)
    return Look(kind, kind) if kind else Look("other", name)


def further_kinds(code: Code, properties: Mapping[str, str]) -> list[LookKind]:
    """One code stands for all that a run adds, and is named after the first."""
    return [_KINDS[name] for name in properties.get(ALSO + code.data, "").split() if name in _KINDS]


def looks_in(runs: Runs, properties: Mapping[str, str] = NO_PROPERTIES) -> dict[int, Look]:
    """Each code's look, by its index. A closing code is of the kind of its partner."""
    looks: dict[int, Look] = {}
    opened: list[Look] = []
    for index, run in enumerate(runs):
        if isinstance(run, Code):
            looks[index] = look_of(run, properties)
            if run.role == "open":
                opened.append(looks[index])
            elif run.role == "close" and opened and (partner := opened.pop()).kind != "other":
                looks[index] = partner
    return looks
