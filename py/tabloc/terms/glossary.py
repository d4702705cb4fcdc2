"""The glossary: its terms and rules, and which of them apply to a text."""

from collections.abc import Iterable
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from tabloc.errors import TablocError
from tabloc.model.locales import checked, same_language
from tabloc.model.runs import Runs, walk
from tabloc.terms.phrases import PhraseFinder, folded

MAX_TERM_LENGTH = 200
MAX_TERMS = 200_000


class Rule(StrEnum):
    REQUIRED = "required"
    FORBIDDEN = "forbidden"
    KEEP = "do-not-translate"


class Term(NamedTuple):
    rule: Rule
    source: str
    """Empty for a word that is forbidden whatever the source says."""
    target: str = ""
    """Empty for a term that is not translated."""
    locale: str = ""
    """Empty for every language."""
    note: str = ""

    @property
    def identity(self) -> tuple[str, ...]:
        """Terms that differ only in their note are one term."""
        return self[:4]

    def applies_to(self, locale: str) -> bool:
        return not self.locale or self.locale == locale or same_language(self.locale, locale)


class TermHit(NamedTuple):
    start: int
    end: int
    term: Term


def valid_term(term: Term) -> Term:
    """The term in its stored form, or an error that says what it lacks."""
    source, target = (" ".join(text.split()) for text in (term.source, term.target))
    if max(len(source), len(target)) > MAX_TERM_LENGTH:
        raise TablocError(f"A term can have at most {MAX_TERM_LENGTH} characters.")
    if not source and term.rule is not Rule.FORBIDDEN:
        raise TablocError("Enter the term as it is written in the source.")
    if not target and term.rule is not Rule.KEEP:
        raise TablocError(f"Enter the translation that is {term.rule}.")
    if not term.locale.strip() and term.rule is Rule.REQUIRED:
        raise TablocError("A required translation needs a language.")
    locale = checked(term.locale.strip()) if term.locale.strip() else ""
    return Term(term.rule, source, target * (term.rule is not Rule.KEEP), locale, term.note.strip())


def _case_agrees(term: Term, found: str) -> bool:
    """ "IT" is not "it", and the name "Apple" is not the fruit."""
    if term.source.isupper():
        return found.isupper()
    is_name = term.rule is Rule.KEEP and term.source != term.source.lower()
    return not is_name or found != found.lower()


class Glossary:
    """Never changes once made. An empty one is false, and costs nothing to ask."""

    def __init__(self, terms: Iterable[Term] = ()) -> None:
        self.terms = tuple(terms)
        self._sources = PhraseFinder((term.source, term) for term in self.terms)
        self._banned = PhraseFinder((term.target, term) for term in self.terms if not term.source)
        # A run asks about each text once for each language and step.
        self._occurrences = lru_cache(maxsize=4096)(self._find)

    def __bool__(self) -> bool:
        return bool(self.terms)

    def _find(self, text: str) -> list[TermHit]:
        hits = (TermHit(*found) for found in self._sources.find(text))
        fitting = (hit for hit in hits if _case_agrees(hit.term, text[hit.start : hit.end]))
        return sorted(fitting, key=lambda hit: (hit.start, -hit.end))

    def mentions(self, source: Runs) -> bool:
        """Whether any term occurs, for any language."""
        return any(self._occurrences(run) for run in walk(source) if isinstance(run, str))

    def hits(self, text: str, locale: str) -> list[TermHit]:
        """In order. Where "file system" has a rule, "file" inside it has none unless kept."""
        hits = []
        cover = (0, 0)
        for hit in self._occurrences(text):
            if not hit.term.applies_to(locale):
                continue
            is_inside = hit.end <= cover[1] and (hit.start, hit.end) != cover
            if hit.term.rule is Rule.KEEP or not is_inside:
                hits.append(hit)
            if hit.end > cover[1] and hit.term.rule is not Rule.FORBIDDEN:
                cover = (hit.start, hit.end)
        return hits

    def terms_in(self, source: Runs, locale: str) -> list[Term]:
        """The terms that govern a source, each once, in a fixed order."""
        if not self.terms:
            return []
        texts = (run for run in walk(source) if isinstance(run, str))
        return sorted({hit.term for text in texts for hit in self.hits(text, locale)})

    def forbidden_in(self, source: Runs, target: Runs, locale: str) -> list[Term]:
        """The forbidden terms that a translation uses."""
        if not self.terms:
            return []
        governing = self.terms_in(source, locale)
        # A forbidden word inside a required phrase is no fault.
        wanted = PhraseFinder((term.target, term) for term in governing)
        used: set[Term] = set()
        for text in (run for run in walk(target) if isinstance(run, str)):
            found = [*wanted.find(text), *self._banned.find(text)]
            excused = [(start, end) for start, end, term in found if term.rule is Rule.REQUIRED]
            used.update(
                term
                for start, end, term in found
                if term.rule is Rule.FORBIDDEN and term.applies_to(locale)
                if not any(first <= start and end <= last for first, last in excused)
            )
        return sorted(used)

    def missing_from(self, source: Runs, target: Runs, locale: str) -> list[Term]:
        """The required and kept terms that a translation lacks.

        One of several required translations will do, and it may be inflected or in a compound.
        """
        wanted = [term for term in self.terms_in(source, locale) if term.rule is not Rule.FORBIDDEN]
        if not wanted:
            return []
        text = folded(" ".join(run for run in walk(target) if isinstance(run, str)))
        met = {folded(term.source) for term in wanted if _is_used(term, text)}
        return [term for term in wanted if folded(term.source) not in met]


def _is_used(term: Term, folded_text: str) -> bool:
    if term.rule is Rule.KEEP:
        return folded(term.source) in folded_text
    words = folded(term.target).split()
    return all(word[: max(len(word) - 2, 3)] in folded_text for word in words)


NO_TERMS = Glossary()
