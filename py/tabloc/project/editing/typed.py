"""Recognises placeholders and tags in text that a person typed."""

import re
from collections import Counter
from dataclasses import replace

from tabloc.inline.strings import detect, parse
from tabloc.model.runs import MARKUP, Choice, Code, Run, Runs, joined, plain_text, spelled, walk


def _lacking(text: Runs, source: Runs) -> list[Code]:
    present = Counter(run for run in text if isinstance(run, Code))
    lacking = []
    for run in source:
        if isinstance(run, Code):
            present[run] -= 1
            if present[run] < 0:
                lacking.append(run)
    return lacking


def with_typed_codes(text: Runs, source: Runs) -> Runs:
    """Someone who types `{name}` instead of inserting its chip means the placeholder."""
    lacking: dict[str, list[Code]] = {}
    for code in _lacking(text, source):
        if code.data.strip():
            lacking.setdefault(code.data, []).append(code)
    if not lacking:
        return with_invented_codes(text, source)
    spellings = "|".join(re.escape(data) for data in sorted(lacking, key=len, reverse=True))
    runs: list[Run] = []
    for run in text:
        if isinstance(run, str):
            pieces = re.split(f"({spellings})", run)
            runs += [lacking[piece].pop(0) if lacking.get(piece) else piece for piece in pieces]
        else:
            runs.append(run)
    return with_invented_codes(joined(runs), source)


def with_invented_codes(text: Runs, source: Runs) -> Runs:
    """Words such as `{nmae}` cannot be escaped, and the program would take them for a placeholder.

    As codes, the validator sees them.
    """
    braced = [run for run in walk(source) if isinstance(run, Code) and "{" in run.data]
    if not (types := {code.type for code in braced} - {MARKUP}):
        return text
    syntax, literal = detect(spelled(tuple(braced))), plain_text(source)

    def is_code(run: Run) -> bool:
        return isinstance(run, Code) and run.type in types and run.data not in literal

    def read(run: Run) -> Runs:
        if isinstance(run, Choice):
            variants = ((key, with_invented_codes(v, source)) for key, v in run.variants)
            return (replace(run, variants=tuple(variants)),)
        if isinstance(run, str) and "{" in run:
            parts = parse(run, syntax)
            found = joined(part if is_code(part) else spelled((part,)) for part in parts)
            if spelled(found) == run:
                return found
        return (run,)

    return joined(part for run in text for part in read(run))


def with_source_roles(text: Runs, source: Runs) -> Runs:
    """A tag that was saved without its partner is half of a pair again, ready to be completed."""
    halves: dict[Run, list[Code]] = {}
    for code in _lacking(text, source):
        if code.role != "placeholder":
            halves.setdefault(replace(code, role="placeholder"), []).append(code)
    return tuple(halves[run].pop(0) if halves.get(run) else run for run in text)
