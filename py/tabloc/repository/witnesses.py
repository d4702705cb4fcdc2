"""The texts that checks have looked at in other languages, for a project that lacks them."""

from collections.abc import Container, Iterable, Mapping, Set
from typing import Any

from tabloc.model.blocks import IMPORT, SetTarget
from tabloc.model.runs import Runs, dump_runs, load_runs
from tabloc.project.project import Project
from tabloc.tracking.ledger import LedgerEntry
from tabloc.tracking.texts import TranslationFile


def witnesses_of(project: Project, keys: Iterable[str]) -> dict[str, dict[str, Any]]:
    """By block and locale, in the form that JSON gives back."""
    found: dict[str, dict[str, Any]] = {key: {} for key in sorted(keys)}
    session = project.store.begin()
    for locale in project.settings.locales if found else ():
        for key, target in session.get_targets(locale, list(found)).items():
            found[key][locale] = _noted(LedgerEntry.of("", target, ""), target.runs)
    return found


def witnesses_in(
    translations: Iterable[TranslationFile], keys: Set[str]
) -> dict[str, dict[str, Any]]:
    """As `witnesses_of`, from files that the project has not stored."""
    found: dict[str, dict[str, Any]] = {key: {} for key in keys}
    for one in translations:
        for block_id, (_, _, block) in one.source.stored.items():
            if (
                block.key in keys
                and (text := one.texts.get(block_id))
                and not text.entry.is_fallback
            ):
                found[block.key][one.locale] = _noted(text.entry, text.found.runs)
    return found


def _noted(entry: LedgerEntry, runs: Runs) -> list[Any]:
    return [dump_runs(runs), list(entry[:5]), list(entry.flags)]


def restore_witnesses(
    project: Project, witnesses: Mapping[str, Mapping[str, Any]], spared: Container[tuple[str, str]]
) -> None:
    """For a project that lacks the texts of the `spared` sources and locales."""
    session = project.store.begin()
    for _, _, block in project.blocks.at_rows(list(project.blocks.rows(list(witnesses)).values())):
        for locale, (runs, fields, flags) in witnesses[block.key].items():
            if (block.path, locale) in spared:
                entry = LedgerEntry(*fields)._replace(flags=tuple(flags))
                change = SetTarget(locale, entry.as_target(load_runs(runs)))
                session.write(block.fresh_copy(), IMPORT, change)
    session.apply()
