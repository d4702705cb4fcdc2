"""What a translator is told besides the text, in a form that can be compared later."""

import json
from collections.abc import Sequence

from tabloc.model.blocks import Block
from tabloc.model.runs import fingerprint
from tabloc.terms.glossary import Term

Told = tuple[str, str, str]
"""A term's rule, source and target."""


def told_rules(terms: Sequence[Term]) -> list[Told]:
    return sorted({(str(term.rule), term.source, term.target) for term in terms})


def context_fingerprint(block: Block, instructions: str, terms: Sequence[Term] = ()) -> str:
    """Empty where nothing governs the text."""
    if not (block.note or instructions or terms):
        return ""
    return fingerprint(json.dumps([instructions, block.note, *told_rules(terms)]))
