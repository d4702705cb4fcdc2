"""The hints that a project may give a provider."""

from collections.abc import Collection, Mapping
from functools import cache, partial

from tabloc.hints.choosing import Hinter, HintSources
from tabloc.memory.collection import ProjectMemory
from tabloc.memory.lookup import Memory
from tabloc.project.address import hinted_address
from tabloc.project.guidance import glossary_of
from tabloc.project.project import Project
from tabloc.providers.base import Provider
from tabloc.tools.briefing import Briefing


def briefing_of(
    project: Project,
    provider: Provider,
    memory: Memory,
    hidden: Mapping[str, Collection[str]] | None = None,
    hints: bool | None = None,
) -> Briefing:
    """One for a whole plan or run, inside `memory_of`. Its `hinted` adds hints to a `brief`."""
    briefing = Briefing(provider, glossary_of(project))
    is_wanted = project.settings.hints if hints is None else hints
    if is_wanted and provider.takes_hints:
        sources = HintSources(
            project.collection,
            project.store,
            glossary_of(project),
            [lent for lent in memory.collections[1:] if _may_quote(project, lent)],
            project.hint_paths,
            project.find_usages,
            hidden or {},
        )
        briefing.hinter = Hinter(sources, briefing.is_current if provider.reads_context else None)
        briefing.address = cache(partial(hinted_address, project))
    return briefing


def _may_quote(project: Project, lender: ProjectMemory) -> bool:
    """What must stay on this device is shown only where nothing can leave it."""
    is_confidential = (lender.database.setting("project") or {}).get("local_only")
    return project.settings.local_only or not is_confidential
