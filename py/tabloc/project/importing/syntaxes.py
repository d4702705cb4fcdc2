"""Keeping a project in step with a file's syntax: its stored targets, and the app's plural rule."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from tabloc.errors import FormatError
from tabloc.formats.base import Found, Output
from tabloc.inline.plurals import categories
from tabloc.inline.positions import order_shown_by, sole_plural
from tabloc.inline.syntaxes import GENERAL, syntax_named
from tabloc.model.blocks import SetTarget
from tabloc.project.project import Project
from tabloc.store.blocks import StoredBlock
from tabloc.store.files import FileRecord
from tabloc.store.findings import note_changed_sources
from tabloc.tracking.ledger import Place
from tabloc.tracking.respelling import other_readings
from tabloc.tracking.texts import Source, TranslationFile


def respell_targets(
    project: Project, source: Source, olds: Sequence[StoredBlock | None]
) -> set[int]:
    """Where only its syntax has changed a source, its targets follow. Returns those rows."""
    document = source.document
    if source.former_syntax in ("", document.syntax.name) or not other_readings(source):
        return set()
    former = other_readings(source)[0]
    hashes = {block.id: block.hash for block in former.blocks}
    changed = {
        old.row: (old.block, block)
        for block, old in zip(document.blocks, olds, strict=True)
        if old and block.hash != old.block.hash == hashes.get(block.id)
    }
    session = project.store.begin()
    for locale in project.settings.locales if changed else ():
        targets = project.store.targets_at(locale, list(changed))
        outputs = {changed[row][1].id: Output(target.runs) for row, target in targets.items()}
        found: dict[str, Found] = {}
        with suppress(FormatError):
            found = document.read_translation(former.write(locale, outputs).data, locale)
        for row, target in targets.items():
            old, block = changed[row]
            runs = found[block.id].runs if block.id in found else target.runs
            made_from = block.hash if target.source == old.hash else target.source
            change = SetTarget(locale, target._replace(runs=runs, source=made_from))
            session.write(block.fresh_copy(source.record.path), "import", change)
    session.apply()
    return set(changed)


def note_plural_forms(
    project: Project, translations: Sequence[TranslationFile]
) -> dict[Place, str]:
    """People's plurals show if an app has its own rule. Returns advice, if any is due."""
    due = {}
    for translation in translations:
        source, locale, texts = translation.source, translation.locale, translation.texts
        advice = source.document.syntax.plural_advice
        plurals = {k: s for k, s in source.stored.items() if advice and sole_plural(s.block.source)}
        theirs = [key for key in plurals if key in texts and texts[key].entry.by_person]
        pairs = ((plurals[key].block.source, texts[key].found.runs) for key in theirs)
        forms = order_shown_by(pairs, locale) if theirs else []
        _set_shown_forms(project, source, locale, forms)
        if locale in source.record.plural_forms:
            continue
        if plurals.keys() - texts.keys() and len(categories(locale, "integer")) > 2:
            due[translation.place] = advice
    return due


def summed_advice(due: Mapping[Place, str]) -> list[str]:
    coarse: dict[str, set[str]] = defaultdict(set)
    for (_, locale), advice in due.items():
        coarse[advice].add(locale)
    return [f"{', '.join(sorted(coarse[advice]))}: {advice}" for advice in sorted(coarse)]


def _set_shown_forms(project: Project, source: Source, locale: str, forms: list[str]) -> None:
    record = source.record
    if record.shown_forms.get(locale, []) != forms:
        shown = {code: own for code, own in (record.shown_forms | {locale: forms}).items() if own}
        record = replace(record, shown_forms=shown)
        with project.database.transaction():
            project.files.save(record)
    before, source.record = source.record, apply_plural_forms(project, record)
    if source.record.plural_forms != before.plural_forms:
        syntax = source.record.file_syntax
        for key, (row, skip, block) in source.stored.items():
            source.stored[key] = StoredBlock(row, skip, block.fresh_copy(syntax=syntax))


def apply_plural_forms(project: Project, record: FileRecord) -> FileRecord:
    """The settings come before people's texts, unless the framework's rule is fixed."""
    forms = dict(record.shown_forms)
    rules = syntax_named(record.syntax)
    if record.syntax in ("", GENERAL) or rules.plural_advice or rules.lists_are_plurals:
        chosen = project.settings.locale_settings.items()
        forms |= {locale: list(own.plural_forms) for locale, own in chosen if own.plural_forms}
    if forms == record.plural_forms:
        return record
    record = replace(record, plural_forms=forms)
    with project.database.transaction():
        project.files.save(record)
        stored = project.blocks.of_file(record.id)
        rows = [row for row, _, block in stored if sole_plural(block.source)]
        note_changed_sources(project.database, rows)
    return record
