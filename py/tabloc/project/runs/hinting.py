"""The hints that a project may give a provider."""

from collections.abc import Collection, Mapping
from functools import cache, partial

from tabloc.hints.choosing import Hinter, HintSources
from tabloc.memory.lending import may_lend_to_provider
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
        is_local, lent = project.settings.local_only, memory.collections[1:]
        sources = HintSources(
            project.collection,
            project.store,
            glossary_of(project),
            [each for each in lent if may_lend_to_provider(each.database, is_local=is_local)],
            project.hint_paths,
            project.find_usages,
            hidden or {},
        )
        briefing.hinter = Hinter(sources, briefing.is_current if provider.reads_context else None)
        briefing.address = cache(partial(hinted_address, project))
    return briefing
