"""What a project remembers of its folder. Asked on every repaint, so it imports no engine."""

from collections.abc import Collection

from tabloc.project.project import Project
from tabloc.terms.glossary import Rule, Term

_SOURCES = "repository sources"
_TERMS = "repository terms"
_IS_REPOSITORY = "repository"


def is_repository(project: Project) -> bool:
    return bool(project.database.setting(_IS_REPOSITORY))


def known_sources(project: Project) -> list[str] | None:
    """As of the last read; None before the first."""
    paths: list[str] | None = project.database.setting(_SOURCES)
    return paths


def note_sources(project: Project, paths: Collection[str] | None) -> None:
    project.database.set_setting(_IS_REPOSITORY, True)
    project.database.set_setting(_SOURCES, None if paths is None else sorted(paths))


async def terms_from_file(project: Project) -> list[Term]:
    async with project.reading():
        rows = project.database.setting(_TERMS) or ()
    return [Term(Rule(rule), *rest) for rule, *rest in rows]


def note_terms(project: Project, terms: list[Term]) -> None:
    project.database.set_setting(_TERMS, terms)
