"""The selection of files, languages and rows for a plan or a run."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from tabloc.checks.answers.gate import Gate
from tabloc.errors import TablocError
from tabloc.model.blocks import Block
from tabloc.model.locales import checked
from tabloc.pace import pages
from tabloc.project.guidance import glossary_of
from tabloc.project.project import Project
from tabloc.project.quality.checking import skipped_checks
from tabloc.project.quality.refused import refused_in
from tabloc.project.settings import ProjectSettings
from tabloc.providers.base import Provider
from tabloc.providers.registry import make_provider
from tabloc.store.blocks import Skip
from tabloc.store.files import FileRecord
from tabloc.tools.scope import Scope
from tabloc.tools.steps import options_of

_ROWS_AT_ONCE = 1000


@dataclass(frozen=True, slots=True)
class Selection:
    """By default, everything that needs translating."""

    locales: Sequence[str] = ()
    file_ids: Collection[int] = ()
    rows: Sequence[int] | None = None
    pairs: Collection[tuple[str, str]] | None = None
    """Only these source paths, each into this locale."""
    keep_machine: bool = False
    again: bool = False
    """Retranslate: ask the provider even where a result is saved."""
    redo: Collection[tuple[str, str]] = ()
    """Blocks' keys, each with a locale, that a person has named to be replaced, even a person's."""
    resting: Mapping[tuple[str, str], Collection[str]] = field(default_factory=dict)
    """By source path and locale, the ids that are known to need nothing. They are not counted."""


def chosen_provider(project: Project, locale: str = "") -> Provider:
    """The only provider that may see this language's texts, set to the language's voice.

    Without a locale, the project's. `ProjectSettings.price_for` has the price that goes with it.
    """
    return provider_in(project.settings, locale)


def provider_in(settings: ProjectSettings, locale: str) -> Provider:
    chosen = settings.provider_for(locale)
    if chosen is None:
        some_have_one = locale and any(own.provider for own in settings.locale_settings.values())
        raise TablocError(f"Choose a provider{f' for {locale}' if some_have_one else ''} first.")
    return make_provider(chosen)


def providers_of(project: Project, selection: Selection) -> list[tuple[Provider, list[str]]]:
    """Each provider, voice and price of a run, with its languages."""
    settings = project.settings
    groups: dict[str, tuple[Provider, list[str]]] = {}
    for locale in dict.fromkeys(map(checked, selection.locales or settings.locales)):
        provider = provider_in(settings, locale)
        for owner, path in (("", settings.style_guide), (locale, settings.of(locale).style_guide)):
            if path and owner not in settings.guides:  # Or its texts would be paid for twice.
                raise TablocError(f"The style guide {path} is not read yet. Read the folder again.")
        alike = repr((provider.settings, settings.price_for(locale)))
        groups.setdefault(alike, (provider, []))[1].append(locale)
    return list(groups.values()) or [(chosen_provider(project), [])]


def scope_of(project: Project, selection: Selection) -> Scope:
    locales = [checked(locale) for locale in selection.locales or project.settings.locales]
    if not locales:
        raise TablocError("Choose at least one target language first.")
    sources = project.files.sources()
    source_locales = {source.path: source.locale for source in sources}
    blocked = {
        (source.path, locale)
        for source in sources
        for locale in locales
        if not _is_selected(project, selection, source, locale)
    }
    default = project.settings.source_locale
    translating = options_of(project.settings.flow, "translate") or {}
    is_one_text = len(selection.rows or ()) == 1  # A person wants this one to differ.
    return Scope(
        locales,
        lambda block: source_locales.get(block.path, default),
        blocked,
        selection.keep_machine or translating.get("keep_machine", False),
        selection.again,
        glossary_of(project),
        selection.redo,
        () if is_one_text else {(s.path, locale) for s in sources for locale in s.inherits},
        gate=Gate(glossary_of(project), skipped_checks(project)),
        is_refused=refused_in(project),
        resting=selection.resting,
    )


def _is_selected(project: Project, selection: Selection, source: FileRecord, locale: str) -> bool:
    if not source.takes(locale):
        return False
    if selection.pairs is not None:
        return (source.path, locale) in selection.pairs
    # Paying for a file that will not be written would be waste.
    record = project.files.translation(source, locale)
    return not (record and record.problem)


def selected_rows(project: Project, selection: Selection) -> list[int]:
    wanted = None if selection.rows is None else set(selection.rows)
    paths = None if selection.pairs is None else {path for path, _ in selection.pairs}
    return [
        row
        for source in project.files.sources()
        if not selection.file_ids or source.id in selection.file_ids
        if paths is None or source.path in paths
        for row in project.blocks.translatable_rows(source.id)
        if wanted is None or row in wanted
    ]


def blocks_at(project: Project, rows: Sequence[int]) -> Iterator[Block]:
    """Read as they are needed, so that a text that is excluded during a run is not sent."""
    for page in pages(rows, _ROWS_AT_ONCE):
        for stored in project.blocks.at_rows(page):
            if stored.skip is Skip.NO:
                yield stored.block
