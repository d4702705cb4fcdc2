"""A text with its placeholders and tags as chips."""

import htpy as h

from tabloc.model.locales import is_rtl
from tabloc.model.runs import Code, Run, Runs, spelled


def runs_view(runs: Runs, locale: str) -> h.Element:
    direction = "rtl" if is_rtl(locale) else "ltr"
    return h.div(".text", lang=locale, dir=direction)[(_run(run) for run in runs)]


def _run(run: Run) -> h.Node:
    if isinstance(run, Code):
        return h.span(class_=["chip", run.role], title=run.data)[run.label or run.data]
    return spelled((run,))
