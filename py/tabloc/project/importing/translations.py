"""Taking translation files into the project, as `tracking` decides: their texts and their copies.

A repository, loose files and files dropped on the page all come this way.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from tabloc.errors import FormatError, errors_named
from tabloc.formats.decoding import decoding
from tabloc.model.blocks import IMPORT, Block, RemoveTarget, SetTarget
from tabloc.model.targets import FROM_FILE, Maker, Origin, Review, Status, Target, may_replace
from tabloc.project.guidance import context_of, flag_changed_guidance
from tabloc.project.importing.syntaxes import note_plural_forms, summed_advice
from tabloc.project.ledgers import note_ledger
from tabloc.project.project import Project
from tabloc.store.session import Session
from tabloc.tracking import keyless
from tabloc.tracking.changes import Named, TextChanges
from tabloc.tracking.deciding import Tracker
from tabloc.tracking.ledger import Ledger, LedgerEntry, Place
from tabloc.tracking.reconciling import reconcile
from tabloc.tracking.recording import new_ledger
from tabloc.tracking.texts import FileText, Source, TranslationFile


@dataclass(slots=True)
class Intake:
    """What reading some files came to."""

    sources: list[Source] = field(default_factory=list)
    translations: list[TranslationFile] = field(default_factory=list)
    changes: TextChanges = field(default_factory=TextChanges)
    adopted: int = 0
    """People's texts that were new to the project."""
    errors: list[FormatError] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    advice: dict[Place, str] = field(default_factory=dict)
    """On plurals. The notices sum it up."""

    @property
    def pairs(self) -> set[tuple[str, str]]:
        """Each source and locale that can be written, and so is worth translating."""
        return {(t.source.record.path, t.locale) for t in self.translations if not t.problem}


def take_translations(
    project: Project,
    intake: Intake,
    planned: Sequence[TranslationFile],
    abandoned: Ledger,
    contents: Mapping[str, bytes | None],
    *,
    on_disk: bool = True,
    prune: bool = False,
    doubt: bool = False,
    unstored: Collection[str] = (),
    spared: Collection[tuple[str, str]] = (),
) -> Iterator[None]:
    """Yields between files. With `doubt`, a text that nothing records awaits a review.

    The translations at the `unstored` paths are identified, but the project does not get them.
    The `spared` sources and locales are known to need nothing.
    """
    tracker, taken = Tracker(planned, abandoned, contents), []
    for translation in planned:
        with decoding() as decoded:
            error = tracker.identify(translation)
        if translation.path != translation.source.record.path:
            intake.notices += (f"{translation.path}: {notice}" for notice in decoded.notices)
        if error:
            intake.errors.append(error)
            if on_disk:
                _set_aside(project, translation, error)
        else:
            _assume(project, translation, doubt)
            taken.append(translation)
        yield
    tracker.hold_back_homeless()
    intake.translations += taken
    intake.advice |= note_plural_forms(project, taken)
    intake.notices += summed_advice(intake.advice)
    languages = {one.locale for one in taken if one.path not in unstored}
    to_record = [one for one in taken if one.locale in languages]
    ledger = new_ledger({}, to_record, is_whole=not intake.errors)
    for translation in taken:
        if prune and translation.problem == keyless.HOMELESS:
            translation.problem = ""
        if translation.path in unstored:
            intake.notices += _doubtful_edits(translation)
            continue
        try:
            with errors_named(translation.path), project.database.transaction():
                _keep_copy(project, translation)
                intake.adopted += _adopt(project, translation, ledger[translation.place], on_disk)
            intake.notices += _doubtful_edits(translation)
            _take_comments(project, translation)
        except FormatError as error:
            intake.errors.append(error)
            intake.translations.remove(translation)
        yield
    intake.changes.note_reworded(intake.translations)
    for source in intake.sources:
        own = [one for one in taken if one.source is source]
        if unstored and all(one.path in unstored for one in own):
            continue
        narrowed = {one.locale: one for one in own if one.resting}
        for locale, one in narrowed.items():
            flag_changed_guidance(project, [entry.block for entry in one.awake.values()], [locale])
        path = source.record.path
        rest = [
            c for c in project.settings.locales if c not in narrowed and (path, c) not in spared
        ]
        flag_changed_guidance(project, [entry.block for entry in source.stored.values()], rest)
        yield


def _assume(project: Project, translation: TranslationFile, doubt: bool) -> None:
    """Where no ledger knows a text, it may still be the project's own."""
    stored, locale = translation.source.stored, translation.locale
    unknown = {key: text for key, text in translation.texts.items() if not text.vouched}
    if not unknown:
        return
    targets = project.store.targets_at(locale, [stored[key].row for key in unknown])
    for key, text in unknown.items():
        entry, found, target = text.entry, text.found, targets.get(stored[key].row)
        if target and target.runs == found.runs and (target.status is Status.DRAFT) == found.draft:
            entry = LedgerEntry.of(key, target, entry.target)
            translation.texts[key] = text._replace(entry=entry, vouched=True, recalled=True)
        elif entry.by_person:
            # After a lost lock, the doubt covers a machine's mark too.
            flags = () if doubt and found.machine else entry.flags
            flags += (Review.UNVERIFIED.value,) * doubt
            context = context_of(project, stored[key].block, locale)
            translation.texts[key] = text._replace(
                entry=entry._replace(recipe=context, flags=flags)
            )


def _take_comments(project: Project, translation: TranslationFile) -> None:
    source = translation.source
    comments = source.document.comments_in(translation.locale)
    if comments and translation.locale in source.record.held_locales:
        from tabloc.project.editing.comments import receive_comments  # Slow to import.

        by_row = {source.stored[key].row: said for key, said in comments.items()}
        receive_comments(project, translation.locale, by_row)


def _adopt(
    project: Project, translation: TranslationFile, entries: list[LedgerEntry], on_disk: bool
) -> int:
    """Returns how many texts were a person's."""
    locale, session = translation.locale, project.store.begin()
    rows = [entry.row for entry in translation.awake.values()]
    adopted, seen = 0, {}
    targets = project.store.targets_at(locale, rows)
    for row, block, old, new, now in reconcile(translation, targets, on_disk=on_disk):
        seen[str(row)] = str(now)
        if new is not old:
            overrule(session, block, locale, old, new)
            adopted += bool(new and new.by_person)
    session.apply()
    note_ledger(project, translation, entries, seen)
    return adopted


def overrule(
    session: Session, block: Block, locale: str, old: Target | None, new: Target | None
) -> None:
    """On another branch a machine's text may stand where a person's does here. History has both."""
    if new is None or not may_replace(old, new):
        removal = RemoveTarget(locale, Origin(Maker.PERSON, FROM_FILE))
        session.write(block.fresh_copy(), IMPORT, removal)
    if new:
        session.write(block.fresh_copy(), IMPORT, SetTarget(locale, new))


def _keep_copy(project: Project, translation: TranslationFile) -> None:
    record, data = translation.record, translation.base
    if record.id == translation.source.record.id:
        if translation.is_out_of_step:
            project.files.save_if_changed(project.files.get(record.id) or record, data)
        return
    if data is None:
        # Even a file that is not there yet has a record, so that a download gets its path.
        record = replace(record, generated=True, problem="")
        data = None if record.id else b""
    else:
        record = replace(record, problem=translation.problem, block_ids=translation.block_ids)
    project.files.save_if_changed(record, data)


def _set_aside(project: Project, translation: TranslationFile, error: FormatError) -> None:
    """So that no run pays for texts that an unreadable file may hold already."""
    record, source = translation.record, translation.source
    if record.id != source.record.id and not source.is_keyless:
        generated = (project.files.get(record.id) or record).generated or not record.id
        record = replace(record, generated=generated, problem=error.cause)
        project.files.save(record, None if record.id else b"")


def unrecorded(translation: TranslationFile) -> list[FileText]:
    """The texts that are taken for a person's only because nothing knows them."""
    return [t for t in translation.texts.values() if not t.vouched and t.entry.by_person]


def _doubtful_edits(translation: TranslationFile) -> Iterator[str]:
    edits = [text for text in unrecorded(translation) if not text.found.draft]
    made_from = {(entry.key, entry.source) for entry in translation.entries if edits}
    keys = {key for key, _ in made_from}
    for text in edits:
        block = translation.source.stored[text.entry.key].block
        if text.entry.key in keys and (text.entry.key, block.hash) not in made_from:
            yield (
                f"{translation.path}: {Named.of('', block).key} was edited by hand, and its"
                " source changed too. The edit is kept; see that it fits the new source."
            )
