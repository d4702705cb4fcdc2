"""The one gate for a machine's text: the validator and the error checks, as an export has them."""

from collections.abc import Collection
from dataclasses import replace

from tabloc.checks.answers.signs import NO_TRANSLATION
from tabloc.checks.base import Translation, language_of
from tabloc.checks.registry import MALFORMED_SOURCE
from tabloc.checks.runner import error_checks, findings_of
from tabloc.inline.italics import upright
from tabloc.inline.validate import problems
from tabloc.model.blocks import Block
from tabloc.model.runs import Runs
from tabloc.terms.glossary import NO_TERMS, Glossary

_OF_ONE_FORM = ("max-length", "forbidden-term", NO_TRANSLATION)


class Gate:
    """Its methods answer with the cause of a refusal, or None."""

    def __init__(self, glossary: Glossary = NO_TERMS, skip: Collection[str] = ()) -> None:
        self._glossary = glossary
        self._checks = [check for check in error_checks() if check.id not in skip]

    def text(self, block: Block, runs: Runs, source_locale: str, locale: str) -> str | None:
        if problems(block.source, runs, locale, block.syntax) and (
            found := problems(upright(block.source), upright(runs), locale, block.syntax)
        ):
            return found[0].message
        text = self._translation(block.fresh_copy(), runs, source_locale, locale)
        errors = (f for f in findings_of(text, self._checks) if f.check != MALFORMED_SOURCE)
        return next((error.message for error in errors), None)

    def form(
        self, block: Block, source: Runs, runs: Runs, source_locale: str, locale: str
    ) -> str | None:
        """For one form of a plural, whose codes only the whole text can vouch for."""
        text = self._translation(replace(block, source=source), runs, source_locale, locale)
        for check in self._checks:
            if check.id in _OF_ONE_FORM and check.on_text and (flaw := check.on_text(text)):
                return flaw.message
        return None

    def _translation(self, block: Block, runs: Runs, *locales: str) -> Translation:
        source_language, language = map(language_of, locales)
        return Translation(block, runs, source_language, language, self._glossary, by_machine=True)
