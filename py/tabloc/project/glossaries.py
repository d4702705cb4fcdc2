"""A project's own glossary, and the terms that it takes from the projects linked to it."""

from collections import defaultdict
from collections.abc import Sequence

from tabloc.memory.collection import ProjectMemory
from tabloc.memory.lending import may_lend_to_provider
from tabloc.model.locales import locale_name, same_language
from tabloc.project.settings import ProjectSettings
from tabloc.project.tables import LentTerms, Tables
from tabloc.store.database import Database
from tabloc.store.files import Files
from tabloc.terms.glossary import Glossary, Rule, Term

GLOSSARY_LENDERS = "device glossaries"


def own_glossary(database: Database) -> Glossary:
    if Glossary not in database.cache:
        rows = database.connection.execute("SELECT rule, source, target, locale, note FROM terms")
        database.cache[Glossary] = Glossary(Term(Rule(rule), *rest) for rule, *rest in rows)
    glossary: Glossary = database.cache[Glossary]
    return glossary


def _source_locale(database: Database) -> str:
    """That of its terms: the commonest among its files."""
    if held := [source.locale for source in Files(database).sources()]:
        return max(held, key=held.count)
    return ProjectSettings.from_json(database.setting("project") or {}).source_locale


def lent_by(lender: ProjectMemory) -> LentTerms:
    database = lender.database
    may_leave = may_lend_to_provider(database, is_local=False)
    return LentTerms(lender.lender, own_glossary(database), may_leave, _source_locale(database))


def why_unused(project: Tables, lent: LentTerms) -> str:
    """A term in use reaches the provider, with a text or as the cause of a refusal."""
    if not (lent.may_leave or project.settings.local_only):
        return f"“{lent.lender}” must stay on this device. Only such projects get its terms."
    if not same_language(lent.source_locale, _source_locale(project.database)):
        theirs = locale_name(lent.source_locale)
        return f"The terms of “{lent.lender}” are for {theirs} sources, so they are not used."
    return ""


def _gives_way(term: Term, earlier: Sequence[Term]) -> bool:
    """To a term for the same word and language, unless one only forbids another translation."""
    return any(
        (not term.locale or other.applies_to(term.locale))
        and (
            Rule.FORBIDDEN not in (term.rule, other.rule)
            or term.target.casefold() == other.target.casefold()
        )
        for other in earlier
    )


def borrowed(project: Tables) -> dict[Term, str]:
    """Each with its lender's name. The project's own terms come first, then the earliest link's."""
    taken: dict[Term, str] = {}
    by_source: defaultdict[str, list[Term]] = defaultdict(list)
    new: Sequence[Term] = own_glossary(project.database).terms
    for lent in (each for each in project.lent_terms if not why_unused(project, each)):
        for term in new:
            by_source[term.source.casefold()].append(term)
        new = [t for t in lent.glossary.terms if not _gives_way(t, by_source[t.source.casefold()])]
        taken |= dict.fromkeys(new, lent.lender)
    return taken


def with_lent_terms(project: Tables) -> Glossary:
    """The same object until one of the glossaries, or what may be lent, changes."""
    cache, own = project.database.cache, own_glossary(project.database)
    made_from = own, project.lent_terms, project.settings
    if LentTerms not in cache or cache[LentTerms][0] != made_from:
        cache[LentTerms] = made_from, Glossary((*own.terms, *borrowed(project)))
    glossary: Glossary = cache[LentTerms][1]
    return glossary
