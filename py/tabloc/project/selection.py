"""The part of a project that a plan or a run is about."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from tabloc.errors import TablocError
from tabloc.model.blocks import Block
from tabloc.model.locales import checked
from tabloc.project.project import Project
from tabloc.providers.base import Provider
from tabloc.providers.registry import make_provider
from tabloc.store.blocks import Skip
from tabloc.tools.scope import Scope

_ROWS_AT_ONCE = 1000


@dataclass(frozen=True, slots=True)
class Selection:
    """By default, everything that needs translating."""

    locales: Sequence[str] = ()
    file_ids: Collection[int] = ()
    rows: Sequence[int] | None = None
    keep_machine: bool = False
    again: bool = False
    """Retranslate: ask the provider even where a result is saved."""


def chosen_provider(project: Project) -> Provider:
    if project.settings.provider is None:
        raise TablocError("Choose a provider first.")
    return make_provider(project.settings.provider)


def scope_of(project: Project, selection: Selection) -> Scope:
    locales = [checked(locale) for locale in selection.locales or project.settings.locales]
    if not locales:
        raise TablocError("Choose at least one target language first.")
    sources = project.files.sources()
    source_locales = {source.path: source.locale for source in sources}
    # Paying for a file that will not be written would be waste.
    blocked = {
        (source.path, locale)
        for source in sources
        for locale in locales
        if (record := project.files.translation(source, locale)) and record.problem
    }
    default = project.settings.source_locale
    return Scope(
        locales,
        lambda block: source_locales.get(block.path, default),
        blocked,
        selection.keep_machine,
        selection.again,
    )


def selected_rows(project: Project, selection: Selection) -> list[int]:
    wanted = None if selection.rows is None else set(selection.rows)
    return [
        row
        for source in project.files.sources()
        if not selection.file_ids or source.id in selection.file_ids
        for row in project.blocks.translatable_rows(source.id)
        if wanted is None or row in wanted
    ]


def blocks_at(project: Project, rows: Sequence[int]) -> Iterator[Block]:
    """Read as they are needed, so that a text that is excluded during a run is not sent."""
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        for stored in project.blocks.at_rows(rows[start : start + _ROWS_AT_ONCE]):
            if stored.skip is Skip.NO:
                yield stored.block
