"""Turns do-not-translate terms into codes for a provider, and back."""

from collections.abc import Iterator

from tabloc.model.runs import Code, Runs, as_codes, as_text
from tabloc.terms.glossary import Glossary, Rule

KEPT = "kept-term"


def with_kept_as_codes(runs: Runs, glossary: Glossary, locale: str) -> Runs:
    def kept(text: str) -> Iterator[tuple[int, Code]]:
        covered = 0
        for start, end, term in glossary.hits(text, locale):
            if term.rule is Rule.KEEP and end > covered:
                start, covered = max(start, covered), end
                yield start, Code("placeholder", KEPT, text[start:end])

    return as_codes(runs, kept)


def with_kept_as_text(runs: Runs) -> Runs:
    return as_text(runs, KEPT)
