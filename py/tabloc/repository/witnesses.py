"""The texts that checks have looked at in other languages, as a memo keeps them."""

from collections.abc import Container, Iterable, Mapping
from typing import Any

from tabloc.model.blocks import IMPORT, SetTarget
from tabloc.model.runs import dump_runs, load_runs
from tabloc.project.project import Project
from tabloc.tracking.ledger import LedgerEntry


def witnesses_of(project: Project, keys: Iterable[str]) -> dict[str, dict[str, Any]]:
    """By block and locale, in the form that JSON gives back."""
    found: dict[str, dict[str, Any]] = {key: {} for key in sorted(keys)}
    session = project.store.begin()
    for locale in project.settings.locales if found else ():
        for key, target in session.get_targets(locale, list(found)).items():
            entry = LedgerEntry.of("", target, "")
            found[key][locale] = [dump_runs(target.runs), list(entry[:5]), list(entry.flags)]
    return found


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
