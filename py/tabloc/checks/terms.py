"""Checks of the glossary's required, forbidden and do-not-translate terms."""

from tabloc.checks.base import Flaw, Translation
from tabloc.terms.glossary import Rule


def required_term(text: Translation) -> Flaw | None:
    if not text.glossary.terms:
        return None
    missing = text.glossary.missing_from(text.block.source, text.target, text.language.locale)
    if not (required := [term for term in missing if term.rule is Rule.REQUIRED]):
        return None
    source = required[0].source
    wanted = "” or “".join(term.target for term in required if term.source == source)
    return Flaw(f"The glossary translates “{source}” as “{wanted}”.")


def kept_term(text: Translation) -> Flaw | None:
    if not text.glossary.terms:
        return None
    for term in text.glossary.missing_from(text.block.source, text.target, text.language.locale):
        if term.rule is Rule.KEEP:
            return Flaw(f"The glossary says to leave “{term.source}” as it is.")
    return None


def forbidden_term(text: Translation) -> Flaw | None:
    if used := text.glossary.forbidden_in(text.block.source, text.target, text.language.locale):
        words = "” and “".join(dict.fromkeys(term.target for term in used))
        return Flaw(f"The glossary forbids “{words}”.")
    return None
