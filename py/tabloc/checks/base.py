"""The types of a quality check: its input, its flaws and its findings."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from tabloc.inline.evidence import NOTHING_SUPPLIED, Supplied
from tabloc.model.blocks import Block
from tabloc.model.locales import language, region, script
from tabloc.model.runs import Runs
from tabloc.terms.glossary import NO_TERMS, Glossary

# Unicode sets these aside for a program's own use, so no real text holds them.
VALUE = "\ufdd0"
"""In a `Form`, a code that the program replaces with words or a number."""
TAG = "\ufdd1"
"""A code that opens or closes a style or a link."""
SIGN = "\ufdd2"
"""A code that may show as punctuation or space, such as `&hellip;` or `<br>`."""
CODES = VALUE + TAG + SIGN


class Severity(StrEnum):
    ERROR = "error"
    """Keeps a new text out of an export."""
    WARNING = "warning"


class Language(NamedTuple):
    locale: str
    code: str
    script: str
    region: str


@lru_cache(maxsize=512)
def language_of(locale: str) -> Language:
    return Language(locale, language(locale), script(locale), region(locale))


class Translation(NamedTuple):
    """A whole text, with all its plural forms."""

    block: Block
    """A copy with no targets, so nothing done to it reaches the project."""
    target: Runs
    source_language: Language
    language: Language
    glossary: Glossary = NO_TERMS
    confirmed: bool = False
    has_key: Callable[[str], bool] = lambda _: True
    """Whether a link to this key would find a text."""
    by_machine: bool = False
    address: str = ""
    """Formal or informal, if the language's texts are to address their reader so."""
    supplied: Supplied = NOTHING_SUPPLIED


class Form(NamedTuple):
    """One flat text beside its source, with `VALUE`, `TAG` or `SIGN` for each code."""

    source: str
    target: str
    source_language: Language
    language: Language
    is_plural: bool = False
    is_subtitle: bool = False


class Flaw(NamedTuple):
    message: str
    fixed: str | None = None
    """From a check of forms: the form's target put right, with its codes in the same order."""


class Finding(NamedTuple):
    check: str
    severity: Severity
    message: str
    fix: Runs | None = None
    """A target to offer in place of this one. Only a person applies it."""
    waived: bool = False
    """A person dismissed this warning, or overrode this error, for the text as it is."""
    grade: str = ""
    """How bad a reviewing model found it: "critical", "major" or "minor"."""

    @property
    def kind(self) -> str:
        """The check, without what tells several of its findings in one text apart."""
        return self.check.partition("#")[0]


@dataclass(frozen=True, slots=True)
class Check:
    """Give it `on_text` or `on_form`: a pure function that answers None when all is well."""

    id: str
    """Stored with dismissals and printed by the CLI, so it never changes."""
    title: str
    severity: Severity = Severity.WARNING
    on_text: Callable[[Translation], Flaw | None] | None = None
    on_form: Callable[[Form], Flaw | None] | None = None
    """Never called with an empty target, or with a copy of the source."""
    unless: tuple[str, ...] = ()
    """More basic checks, registered before it, whose finding would explain this one's."""
    version: str = ""
    """Its plug-in's version. Stored findings are worked out again when that changes."""
    needs_words: bool = True
    """Whether to pass over a source that is only codes, a number or the like."""
