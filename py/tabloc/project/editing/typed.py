"""Recognises placeholders and tags in text that a person typed."""

import re
from collections import Counter
from dataclasses import replace

from tabloc.inline.lookalikes import with_lookalikes_as_codes
from tabloc.inline.numbering import may_number, with_numbers
from tabloc.model.blocks import Block
from tabloc.model.runs import Code, Run, Runs, joined, plain_text

_starts_with_sign = re.compile(r"[^\w\s].").match


def _lacking(text: Runs, source: Runs) -> list[Code]:
    present = Counter(run for run in text if isinstance(run, Code))
    lacking = []
    for run in source:
        if isinstance(run, Code):
            present[run] -= 1
            if present[run] < 0:
                lacking.append(run)
    return lacking


def _spellings(code: Code, source: Runs) -> list[str]:
    """Its own, and a label such as "{file}" that is no word. The editor's chips.js agrees."""
    is_distinct = _starts_with_sign(code.label) and code.label not in plain_text(source)
    return [text for text in (code.data, code.label if is_distinct else "") if text.strip()]


def with_typed_codes(text: Runs, source: Runs, block: Block) -> Runs:
    """Someone who types `{name}` instead of inserting its chip means the placeholder.

    `source` is the form or the sentence of the block that `text` translates.
    """
    lacking = _lacking(text, source)
    spellings = {spelling for code in lacking for spelling in _spellings(code, source)}
    pattern = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))

    def meant(piece: str) -> Run:
        codes = [code for code in lacking if piece in _spellings(code, source)]
        if not codes:
            return piece
        code = min(codes, key=lambda code: code.data != piece)
        lacking.remove(code)
        return code

    runs: list[Run] = []
    for run in text:
        if isinstance(run, str) and spellings:
            pieces = enumerate(re.split(f"({pattern})", run))
            runs += [meant(piece) if place % 2 else piece for place, piece in pieces]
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
