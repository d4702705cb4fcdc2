"""Flattens a translation into the strings that checks read, and turns a fix back into runs."""

import re
from collections.abc import Mapping
from dataclasses import replace

from tabloc.checks.base import CODES, SIGN, TAG, VALUE, Form, Translation
from tabloc.inline.segments import layout
from tabloc.model.runs import MARKUP, Choice, Code, Run, Runs, joined

_SIGN_TYPES = {"entity", "escape", "percent", "tag", "comment", "literal", "choice", MARKUP}
_split_at_codes = re.compile(f"[{CODES}]").split


def _stand_in(run: Run) -> str:
    if isinstance(run, str):
        return run
    if isinstance(run, Choice):
        return SIGN
    if run.role != "placeholder":
        return TAG
    return SIGN if run.type in _SIGN_TYPES else VALUE


def flat(runs: Runs) -> str:
    return _stand_in(runs[0]) if len(runs) == 1 else "".join(map(_stand_in, runs))


def forms_of(text: Translation) -> list[tuple[Form, Runs, str]]:
    """Each form that has a text, with the runs that it was made from and its label."""
    source, target = text.block.source, text.target
    languages = text.source_language, text.language
    if Choice not in map(type, source + target):
        is_subtitle = text.block.kind == "cue"
        return [(Form(flat(source), flat(target), *languages, False, is_subtitle), target, "")]
    forms = layout(source, text.language.locale, target, text.block.syntax)
    return [
        (Form(flat(segment.runs), flat(runs), *languages, is_plural=True), runs, segment.label)
        for segment, runs in zip(forms.segments, forms.split(target), strict=True)
        if runs
    ]


def with_codes(fixed: str, runs: Runs) -> Runs:
    """A form's fixed text with the codes of `runs`; `runs` itself if the fix lost one."""
    codes = [run for run in runs if isinstance(run, Code)]
    first, *pieces = _split_at_codes(fixed)
    if len(pieces) != len(codes):
        return runs
    return joined([first, *(run for pair in zip(codes, pieces, strict=True) for run in pair)])


def with_forms(target: Runs, fixed: Mapping[Runs, Runs]) -> Runs:
    """The target with each variant that `fixed` names replaced."""
    if target in fixed:
        return fixed[target]
    return tuple(
        replace(run, variants=tuple((key, with_forms(v, fixed)) for key, v in run.variants))
        if isinstance(run, Choice)
        else run
        for run in target
    )
