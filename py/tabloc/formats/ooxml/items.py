"""A paragraph's content as text, objects, marks and groups, however its program divided it.

A vocabulary (Word's, DrawingML's, a spreadsheet's) turns its XML into these, and spells new text.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from tabloc.formats.ooxml.edits import Markup, MarkupSpan
from tabloc.formats.xml import Element

MARK = "mark"
"""The label of an object that shows nothing, but whose exact place matters."""
OFF = "off"
"""The value of a property that a run takes away."""


@dataclass(frozen=True, slots=True)
class RunStyle:
    key: frozenset[tuple[str, str]] = frozenset()
    """Equal for runs that look the same: each visible property's name and value.

    Those of `STYLE_NAMES` in `paragraph` give a code its name.
    """
    properties: tuple[tuple[str, str], ...] = field(default=(), compare=False)
    """What the vocabulary needs to write such a run, unseen properties included."""
    added: frozenset[str] = frozenset()
    """Of "b" and "i", those that a translation switches on besides."""

    def has(self, name: str) -> bool:
        return any(own == name and value != OFF for own, value in self.key)


class RunText(NamedTuple):
    markup: Markup
    """A whole run that holds only this text. Empty for a translation's."""
    text: str
    style: RunStyle


class Object(NamedTuple):
    """Becomes a placeholder, named by its label."""

    markup: Markup
    label: str
    element: Element | None = None
    shown: str = ""
    """What a reader sees for it, such as a field's result or a note's number."""


class Mark(NamedTuple):
    """What cannot be seen. It is left out of the text, and put back on writing."""

    markup: Markup
    range: str = ""
    """The same for a start and its end."""
    starts: bool = False
    is_quoted: bool = False
    """What it encloses is shown elsewhere, so its place must not be guessed."""


class RunGroup(NamedTuple):
    """Becomes a pair of codes that a translation must keep, such as a link."""

    opening: Markup
    items: list["Item"]
    closing: Markup
    label: str


Item: TypeAlias = RunText | Object | Mark | RunGroup
RunSpeller: TypeAlias = Callable[[str, RunStyle], str]


def whole(element: Element) -> MarkupSpan:
    return MarkupSpan(element.start, element.end)


def markup_of(items: Iterable[Item], spell: RunSpeller | None = None) -> Markup:
    pieces: list[str | MarkupSpan] = []
    for item in items:
        if isinstance(item, RunGroup):
            pieces += (*item.opening, *markup_of(item.items, spell), *item.closing)
        elif spell and isinstance(item, RunText) and not item.markup:
            pieces.append(spell(item.text, item.style))
        else:
            pieces += item.markup
    return tuple(pieces)


def texts_in(items: Iterable[Item]) -> Iterator[RunText]:
    for item in items:
        if isinstance(item, RunText):
            yield item
        elif isinstance(item, RunGroup):
            yield from texts_in(item.items)


def words_of(items: Iterable[Item]) -> str:
    return "".join(item.text for item in texts_in(items))
