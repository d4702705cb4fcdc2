"""A text with its placeholders and tags as chips."""

import htpy as h

from tabloc.model.locales import is_rtl
from tabloc.model.runs import Code, Run, Runs, spelled

_LONGEST_LABEL = 28


def chip_label(code: Code) -> str:
    """The editor's chips follow the same rule, in static/js/grid/schema.js."""
    label = code.label or code.data
    if code.role == "close" and label[:1].isalpha():
        label = f"/{label}"
    return label if len(label) <= _LONGEST_LABEL else f"{label[: _LONGEST_LABEL - 1]}…"


def direction_of(locale: str) -> str:
    return "rtl" if is_rtl(locale) else "ltr"


def text_view(locale: str, kind: str = "") -> h.Element:
    return h.div(class_=["text", kind], lang=locale, dir=direction_of(locale))


def runs_view(runs: Runs, locale: str) -> h.Element:
    return text_view(locale)[map(run_view, runs)]


def run_view(run: Run) -> h.Node:
    if isinstance(run, Code):
        return h.span(class_=["chip", run.role], title=run.data)[chip_label(run)]
    return spelled((run,))
