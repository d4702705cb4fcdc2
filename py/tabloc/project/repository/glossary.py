"""The glossary file that a config names."""

from tabloc.errors import FormatError
from tabloc.project.project import Project
from tabloc.project.repository.config import Config
from tabloc.project.repository.folder import CONFIG, Folder
from tabloc.project.terms import change_terms, list_terms
from tabloc.terms.files import read_terms
from tabloc.terms.glossary import Rule, Term

_FROM_FILE = "repository terms"


async def take_glossary(project: Project, folder: Folder, config: Config) -> None:
    """The file is the master of its own terms. Those added in the project stay beside them."""
    terms = []
    if config.glossary:
        data = await folder.read(config.glossary)
        if data is None:
            cause = f"there is no such file; correct the glossary's path in {CONFIG}"
            raise FormatError(cause, path=config.glossary)
        terms = read_terms(data, config.glossary, config.source_locale, config.locales)
    before = await _terms_from_file(project)
    if terms or before:
        await change_terms(project, terms, before)
        async with project.writing():
            project.database.set_setting(_FROM_FILE, terms)


async def terms_not_in_file(project: Project) -> int:
    from_file = {term.identity for term in await _terms_from_file(project)}
    return sum(term.identity not in from_file for term in await list_terms(project))


async def _terms_from_file(project: Project) -> list[Term]:
    async with project.reading():
        rows = project.database.setting(_FROM_FILE) or ()
    return [Term(Rule(rule), *rest) for rule, *rest in rows]
