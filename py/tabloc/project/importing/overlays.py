"""Which languages are overlays: they hold only what differs, and inherit the rest from a base."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from tabloc.formats.base import Document, Shape
from tabloc.inline.syntaxes import GENERAL, syntax_named
from tabloc.model.locales import language, script
from tabloc.project.project import Project
from tabloc.store.files import Fallback, FileRecord
from tabloc.store.grid import Held, count_held

# Their programs load one file for a language, and never look in its base language's.
_ONE_FILE_FORMATS = {"qt"}
# The same holds for the usual programs of these, such as Gitea, Joomla, Hugo and Angular.
_ONE_FILE_UNLESS_KNOWN = {"ini", "toml", "php", "xliff"}
_NOTHING = Held(0, 0)


def fallback_of(document: Document, format_id: str) -> Fallback:
    if document.shape is Shape.KEYLESS or not document.falls_back:
        return Fallback.NONE
    is_table = document.shape is Shape.MULTILINGUAL
    if is_table or format_id in _ONE_FILE_FORMATS or not document.syntax.tries_base_language:
        return Fallback.SOURCE
    if format_id in _ONE_FILE_UNLESS_KNOWN and document.syntax.name == GENERAL:
        return Fallback.SOURCE
    return Fallback.BASE


def base_of(locale: str, source_locale: str, others: Collection[str]) -> str:
    """The language that a regional one could inherit from. Another script has none."""
    parent, parents = locale, []
    while parent := parent.rpartition("-")[0]:
        parents += [parent] if parent in others or parent == source_locale else []
    if "-" in locale and locale != source_locale and language(locale) == language(source_locale):
        parents.append(source_locale)
    return next((parent for parent in parents if script(parent) == script(locale)), "")


def note_overlays(project: Project, asked_for: Collection[str] = ()) -> None:
    """By the settings, or else by the texts. `asked_for` are languages that were just named."""
    sources, settings = project.files.sources(), project.settings
    inherits: dict[int, dict[str, str]] = {source.id: {} for source in sources}
    counts: dict[int, dict[str, Held]] = {}
    for locale in settings.locales:
        chosen = settings.of(locale).fallback
        able = [s for s in sources if s.fallback != Fallback.NONE and s.takes(locale)]
        if chosen != "":
            bases = {source.id: chosen for source in able if chosen}
        elif (bases := _possible_bases(project, able, locale)) and _has_file(project, able, locale):
            counts = counts or count_held(project.database, settings.locales)
            files = [source for source in able if source.id in bases]
            if not _is_sparse(project, files, bases, counts, locale, locale in asked_for):
                continue
        else:
            continue
        for file_id, base in bases.items():
            inherits[file_id][locale] = base
    with project.database.transaction():
        for source in sources:
            if source.inherits != inherits[source.id]:
                project.files.save(replace(source, inherits=inherits[source.id]))


def showing_overlays(project: Project, *, lacks_texts: bool) -> set[str]:
    """The languages that have to be read to tell which of them inherit.

    A variant of the source's language is compared with all others, if the project `lacks_texts`.
    """
    settings = project.settings
    in_doubt = {
        language(locale)
        for locale in settings.locales
        if settings.of(locale).fallback == ""
        and base_of(locale, settings.source_locale, settings.locales)
    }
    is_all = lacks_texts and language(settings.source_locale) in in_doubt
    return {locale for locale in settings.locales if is_all or language(locale) in in_doubt}


def _possible_bases(project: Project, sources: Sequence[FileRecord], locale: str) -> dict[int, str]:
    bases = {}
    for source in sources if "-" in locale else ():
        base = base_of(locale, source.locale, list(filter(source.takes, project.settings.locales)))
        if base == source.locale or (base and _looks_in_base(project, source, locale)):
            bases[source.id] = base
    return bases


def _looks_in_base(project: Project, source: FileRecord, locale: str) -> bool:
    record = project.files.translation(source, locale)
    has_underscore = record and locale.replace("-", "_").lower() in record.path.lower()
    finds_base = not has_underscore or syntax_named(source.syntax).parts_at_underscore
    return source.fallback == Fallback.BASE and finds_base


def _has_file(project: Project, sources: Sequence[FileRecord], locale: str) -> bool:
    """One that has none was asked for, to be translated."""
    records = (project.files.translation(source, locale) for source in sources)
    return any(record and record.source and not record.generated for record in records)


def _is_sparse(
    project: Project,
    sources: Sequence[FileRecord],
    bases: Mapping[int, str],
    counts: Mapping[int, Mapping[str, Held]],
    locale: str,
    is_asked_for: bool,
) -> bool:
    own = people = whole = 0
    for source in sources:
        held, base = counts.get(source.id, {}), bases[source.id]
        ours = held.get(locale, _NOTHING)
        own, people = own + ours.texts, people + ours.by_people
        others = (theirs for code, theirs in held.items() if code != locale)
        model = max(others, default=_NOTHING) if base == source.locale else held.get(base, _NOTHING)
        # Against what has been translated, so that a source's growth makes no language sparse.
        size = len(project.blocks.translatable_rows(source.id))
        whole += next(n for n in (model.by_people, model.texts, size) if 4 * n >= size)
    if not own:
        return not is_asked_for or all(bases[s.id] == s.locale for s in sources)
    return 2 * own <= whole and 2 * people >= own
