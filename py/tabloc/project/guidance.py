"""The guidance that governs a text, and flagging a person's target when that has changed."""

from collections.abc import Sequence

from tabloc.model.blocks import Block, SetTarget
from tabloc.model.targets import Review
from tabloc.project.tables import Tables
from tabloc.terms.glossary import Glossary, Rule, Term
from tabloc.tools.briefing import context_fingerprint


def glossary_of(project: Tables) -> Glossary:
    """The same object until the terms change or the project is reloaded."""
    cache = project.database.cache
    if Glossary not in cache:
        rows = project.database.connection.execute(
            "SELECT rule, source, target, locale, note FROM terms"
        )
        cache[Glossary] = Glossary(Term(Rule(rule), *rest) for rule, *rest in rows)
    glossary: Glossary = cache[Glossary]
    return glossary


def context_of(project: Tables, block: Block, locale: str) -> str:
    terms = glossary_of(project).terms_in(block.source, locale)
    return context_fingerprint(block, project.settings.instructions_for(locale), terms)


def flag_changed_guidance(project: Tables, blocks: Sequence[Block]) -> None:
    """The flag goes again if the guidance is changed back."""
    session = project.store.begin()
    by_key = {block.key: block for block in blocks}
    for locale in project.settings.locales:
        for key, target in session.get_targets(locale, list(by_key)).items():
            if target.by_person and target.review in (None, Review.CONTEXT):
                changed = target.origin.context != context_of(project, by_key[key], locale)
                flagged = target._replace(review=Review.CONTEXT if changed else None)
                if flagged != target:
                    session.write(by_key[key].fresh_copy(), "review", SetTarget(locale, flagged))
    session.apply()
