"""A text as it reads: formatting as such, with marks at its ends, and placeholders as chips."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

import htpy as h
from markupsafe import Markup

from tabloc.inline.looks import SHOWN, further_kinds, look_of
from tabloc.model.blocks import NO_PROPERTIES, Block
from tabloc.model.locales import is_rtl
from tabloc.model.runs import MARKUP, Code, Run, Runs, spelled

_LONGEST_LABEL = 28
_XLIFF_PAIRS = ("<g ", "<bpt ", "<bx ", "<pc ", "<sc ", "<it ", "<x ", "<hi")


class Chip(NamedTuple):
    """How a code is drawn. The editor's fields are sent these, for static/js/grid/chips.js."""

    label: str
    style: str
    """What it does to the text that it encloses, such as "bold" or "bold italic", or ""."""
    is_mark: bool
    """Whether it is a small mark. A developer's tag is not: its spelling matters."""


def chip_of(code: Code, block: Block | None = None) -> Chip:
    look = look_of(code, block.properties if block else NO_PROPERTIES)
    style: str = "" if look.kind == "other" else look.kind
    style = " ".join([style, *further_kinds(code, block.properties)]) if block else style
    is_mark = code.type == MARKUP and code.role != "placeholder"
    if not (block and block.kind):
        is_mark &= bool(style) and (block is None or code.data.startswith(_XLIFF_PAIRS))
    is_named = (
        is_mark or code.role == "placeholder" or (block and SHOWN + code.data in block.properties)
    )
    label = look.name if is_named else code.label or code.data
    if code.role == "close" and label[:1].isalpha():
        label = f"/{label}"
    if len(label) > _LONGEST_LABEL:
        label = f"{label[: _LONGEST_LABEL - 1]}…"
    return Chip(label, style, is_mark)


def chips_for(runs: Runs, block: Block) -> dict[str, Chip]:
    codes = (run for run in runs if isinstance(run, Code))
    return {code.role[0] + code.data + code.label: chip_of(code, block) for code in codes}


def direction_of(locale: str) -> str:
    return "rtl" if is_rtl(locale) else "ltr"


@lru_cache(maxsize=64)
def text_view(locale: str, kind: str = "") -> h.Element:
    return h.div(class_=["text", kind], lang=locale, dir=direction_of(locale))


def runs_view(runs: Runs, locale: str, block: Block | None = None) -> h.Element:
    """`block` knows what its fields stand for, and whether it is prose."""
    return text_view(locale)[RunViews(block).of(runs)]


class RunViews:
    """Draws a text's runs in order, in as many stretches as the caller likes."""

    def __init__(self, block: Block | None = None, words: Callable[[str], h.Node] = str) -> None:
        self._block = block
        self._words = words
        self._opened: list[Chip] = []

    def of(self, runs: Runs) -> list[h.Node]:
        return list(map(self._view, runs))

    def _styles(self) -> Iterator[str]:
        return (f"as-{style}" for chip in self._opened for style in chip.style.split())

    def _view(self, run: Run) -> h.Node:
        if not isinstance(run, Code):
            words, styles = self._words(spelled((run,))), " ".join(self._styles())
            return h.span(class_=styles)[words] if styles else words
        chip = chip_of(run, self._block)
        if run.role == "open":
            self._opened.append(chip)
        elif run.role == "close" and self._opened and (partner := self._opened.pop()).is_mark:
            chip = partner._replace(label=f"/{partner.label}")
        return _chip_view(run, chip)


@lru_cache(maxsize=1024)
def _chip_view(code: Code, chip: Chip) -> Markup:
    if chip.is_mark:
        kinds = ["chip", code.role, "mark"]
        return Markup(h.span(class_=kinds, title=code.data, role="img", aria_label=chip.label))
    raised = code.role == "placeholder" and chip.style and f"as-{chip.style}"
    return Markup(h.span(class_=["chip", code.role, raised], title=code.data)[chip.label])
