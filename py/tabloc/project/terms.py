"""Editing a project's glossary. Each function returns once its change is durable."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tabloc.errors import StorageError, TablocError
from tabloc.model.runs import Runs, walk
from tabloc.pace import breathe, pages
from tabloc.project.glossaries import GLOSSARY_LENDERS, borrowed, own_glossary, why_unused
from tabloc.project.guidance import flag_changed_guidance, glossary_of
from tabloc.project.memory import lenders_of, link, source_locales_of
from tabloc.project.project import Project
from tabloc.terms.glossary import MAX_TERMS, Glossary, Term, valid_term


async def list_terms(project: Project) -> tuple[Term, ...]:
    async with project.reading():
        return own_glossary(project.database).terms


class LinkedGlossaries(NamedTuple):
    projects: list[str]
    terms: dict[Term, str]
    """Those in use here, each with its lender's name."""
    remarks: list[str]
    """Why a linked glossary is not in use."""


async def linked_glossaries(project: Project) -> LinkedGlossaries:
    async with project.reading():
        remarks = []
        try:
            await project.borrow_terms()
        except StorageError as error:
            remarks.append(str(error))
        remarks += filter(None, (why_unused(project, lent) for lent in project.lent_terms))
        return LinkedGlossaries(lenders_of(project, GLOSSARY_LENDERS), borrowed(project), remarks)


async def link_glossary(project: Project, project_id: str, *, used: bool) -> None:
    """Flags the people's texts that its terms concern, as adding or removing them would."""
    async with project.writing():
        before = set(glossary_of(project).terms)
        link(project, GLOSSARY_LENDERS, project_id, used=used)
        await project.borrow_terms()
        changed = Glossary(before.symmetric_difference(glossary_of(project).terms))
        concerned = await _blocks_with(project, changed)
        flag_changed_guidance(project, [s.block for s in project.blocks.at_rows(concerned)])


async def terms_of(project: Project, source: Runs, locale: str) -> list[Term]:
    """Those that govern a text, in the order they occur."""
    async with project.reading():
        glossary = glossary_of(project)
    texts = (run for run in walk(source) if isinstance(run, str))
    return list(dict.fromkeys(hit.term for text in texts for hit in glossary.hits(text, locale)))


async def change_terms(
    project: Project, add: Iterable[Term] = (), remove: Iterable[Term] = ()
) -> int:
    """Flags the people's texts that the change concerns. Returns how many terms are new."""
    added = [valid_term(term) for term in add]
    async with project.writing():
        return await _change(project, added, list(remove))


async def import_terms(project: Project, path: str, data: bytes) -> tuple[int, int]:
    """Add a TBX or CSV file's terms. Returns how many it holds, and how many of them are new."""
    async with project.reading():
        source_locale, locales = source_locales_of(project)[0], project.settings.locales
    from tabloc.terms.files import read_terms  # Slow to import.

    terms = read_terms(data, path, source_locale, locales)
    if not terms:
        raise TablocError(f"{path} holds no terms.")
    return len(terms), await change_terms(project, terms)


async def _change(project: Project, add: Sequence[Term], remove: Sequence[Term]) -> int:
    held = {term.identity: term for term in own_glossary(project.database).terms}
    wanted = {term.identity: term for term in add}
    gone = [term for term in remove if term.identity in held and term.identity not in wanted]
    new = [term for identity, term in wanted.items() if identity not in held]
    if len(held) + len(new) - len(gone) > MAX_TERMS:
        raise TablocError(f"A glossary can hold at most {MAX_TERMS:,} terms.")
    changed = [term for identity, term in wanted.items() if held.get(identity) != term]
    if not (changed or gone):
        return 0
    concerned = await _blocks_with(project, Glossary(new + gone))
    with project.database.transaction() as connection:
        connection.executemany(
            "DELETE FROM terms WHERE rule = ? AND source = ? AND target = ? AND locale = ?",
            [term.identity for term in gone],
        )
        connection.executemany("REPLACE INTO terms VALUES (?, ?, ?, ?, ?)", changed)
        project.database.cache.pop(Glossary, None)
        flag_changed_guidance(project, [s.block for s in project.blocks.at_rows(concerned)])
    return len(new)


async def _blocks_with(project: Project, terms: Glossary) -> list[int]:
    found: list[int] = []
    query = "SELECT DISTINCT block FROM targets WHERE maker = 'person'"
    rows = [row for (row,) in project.database.connection.execute(query)] if terms else []
    for page in pages(rows):
        stored = project.blocks.at_rows(page)
        found += (row for row, _, block in stored if terms.mentions(block.source))
        await breathe()
    return found
