"""Recognises placeholders and tags in text that a person typed."""

import re
from collections import Counter
from dataclasses import replace

from tabloc.inline.lookalikes import with_lookalikes_as_codes
from tabloc.inline.numbering import may_number, with_numbers
from tabloc.model.blocks import Block
from tabloc.model.runs import Code, Run, Runs, joined


def _lacking(text: Runs, source: Runs) -> list[Code]:
    present = Counter(run for run in text if isinstance(run, Code))
    lacking = []
    for run in source:
        if isinstance(run, Code):
            present[run] -= 1
            if present[run] < 0:
                lacking.append(run)
    return lacking


def with_typed_codes(text: Runs, source: Runs, block: Block) -> Runs:
    """Someone who types `{name}` instead of inserting its chip means the placeholder.

    `source` is the form or the sentence of the block that `text` translates.
    """
    lacking: dict[str, list[Code]] = {}
    for code in _lacking(text, source):
        if code.data.strip():
            lacking.setdefault(code.data, []).append(code)
    spellings = "|".join(re.escape(data) for data in sorted(lacking, key=len, reverse=True))
    runs: list[Run] = []
    for run in text:
        if isinstance(run, str) and lacking:
            pieces = re.split(f"({spellings})", run)
            runs += [lacking[piece].pop(0) if lacking.get(piece) else piece for piece in pieces]
        else:
            runs.append(run)
    text = with_lookalikes_as_codes(block.source, joined(runs), block.syntax)
    return with_numbers(text, source) if may_number(block) else text


def with_source_roles(text: Runs, source: Runs) -> Runs:
    """A tag that was saved without its partner is half of a pair again, ready to be completed."""
    halves: dict[Run, list[Code]] = {}
    for code in _lacking(text, source):
        if code.role != "placeholder":
            halves.setdefault(replace(code, role="placeholder"), []).append(code)
    return tuple(halves[run].pop(0) if halves.get(run) else run for run in text)
