"""The glossary file that a config names."""

from tabloc.errors import FormatError
from tabloc.project.project import Project
from tabloc.repository.config import Config
from tabloc.repository.folder import CONFIG, FileChange, Folder
from tabloc.repository.state import note_terms, terms_from_file
from tabloc.terms.glossary import Term

_USUAL_PATH = "glossary.csv"


async def take_glossary(project: Project, folder: Folder, config: Config) -> None:
    """The file is the master of its own terms. Those added in the project stay beside them."""
    terms = []

    if config.glossary:
        data = await folder.read(config.glossary)
        if data is None:
            cause = f"there is no such file; correct the glossary's path in {CONFIG}"
            raise FormatError(cause, path=config.glossary)
        from tabloc.terms.files import read_terms  # Slow to import.

        terms = read_terms(data, config.glossary, config.source_locale, config.all_locales)
    before = await terms_from_file(project)
    if terms or before:
        from tabloc.project.terms import change_terms

        await change_terms(project, terms, before)
        async with project.writing():
            note_terms(project, terms)


async def glossary_changes(
    project: Project, folder: Folder, config: Config
) -> tuple[list[FileChange], list[Term]]:
    """What puts the project's own terms into the file, and those that it cannot take.

    If the config names no file, a new one is made, which the config must then name.
    """
    from_file = {term.identity for term in await terms_from_file(project)}
    from tabloc.project.terms import list_terms  # Slow to import.
    from tabloc.terms import table
    from tabloc.terms.files import with_terms

    own = [term for term in await list_terms(project) if term.identity not in from_file]
    if not own:
        return [], []
    path = config.glossary or _USUAL_PATH
    before = await folder.read(path)
    if before is None:
        return ([], own) if config.glossary else ([FileChange(path, None, table.write(own))], [])
    if not config.glossary:
        return [], own
    after, left = with_terms(before, path, config.source_locale, config.all_locales, own)
    return [FileChange(path, before, after)] if after != before else [], left
