"""Giving the files back."""

import io
import re
import zipfile
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

from tabloc.errors import FormatError, StorageError, WriterBusyError, errors_named
from tabloc.formats.base import Document, Found, Output, Shape
from tabloc.formats.decoding import decoding
from tabloc.formats.prose.addresses import Moves, Relocation
from tabloc.formats.sizes import check_size_to_write
from tabloc.memory.paragraphs import ParagraphPair, SentencePair
from tabloc.memory.standing import former_segments, standing_sentences
from tabloc.model.blocks import Block
from tabloc.model.runs import spelled
from tabloc.model.targets import Target
from tabloc.pace import breathe
from tabloc.project.editing.comments import comments_on
from tabloc.project.editing.rows import rows_at
from tabloc.project.exporting.addresses import AddressBook
from tabloc.project.exporting.merging import Counts, TargetMerge
from tabloc.project.exporting.modules import with_gained_links, with_own_links
from tabloc.project.exporting.paths import output_path
from tabloc.project.importing.sources import counterparts, stored_source
from tabloc.project.ledgers import note_ledger, stored_translation
from tabloc.project.naming import safe_path
from tabloc.project.project import Project
from tabloc.project.quality.checking import ExportGate
from tabloc.project.surroundings import as_last_seen
from tabloc.store.blocks import Skip
from tabloc.store.files import FileRecord, Role
from tabloc.store.grid import SENTENCES
from tabloc.store.ledgers import load_ledger
from tabloc.tools.pseudo_translate import PSEUDO
from tabloc.tracking import keyless, own_pages
from tabloc.tracking.deciding import Tracker
from tabloc.tracking.ledger import StoredLedger
from tabloc.tracking.recording import Recorded, as_written, new_ledger
from tabloc.tracking.splicing import spliced
from tabloc.tracking.texts import TranslationFile, held_in

_MOST_NAMED = 3
_LONGEST_NAME = 40


@dataclass(slots=True)
class Export:
    """One file to hand over. A multilingual one is for several locales."""

    source: FileRecord
    path: str
    locales: list[str]
    data: bytes = b""
    counts: Counts = field(default_factory=Counts)
    falls_back: bool = False
    notices: list[str] = field(default_factory=list)
    problem: str = ""
    """Why there is no file to hand over."""
    block_ids: list[str | None] | None = None
    outputs: dict[str, dict[str, Output]] = field(default_factory=dict)
    """What the format was given to write, by locale and block id."""
    held: dict[str, tuple[bytes, Mapping[str, Found] | None]] = field(default_factory=dict)
    """By locale, what its format wrote, and the texts in that if they are known without parsing."""
    held_back: list[tuple[str, Block]] = field(default_factory=list)
    """The texts that failed a check, each with its locale."""
    moves: Moves = field(default_factory=dict)
    """How a page spells its source's addresses."""

    @property
    def summary(self) -> str:
        """What became of the texts that have no valid target, or "" if there are none."""
        counts = self.counts
        fate = "left out" if self.falls_back else "left in the source language"
        parts = [f"{counts.missing} untranslated and {fate}"] if counts.missing else []
        if counts.sentences:
            changed = f"{counts.sentences} changed sentence{'s' * (counts.sentences > 1)}"
            parts.append(f"{changed} left in the source language")
        stale = counts.stale - counts.stale_absent - counts.in_part
        others = {
            f"with a changed source and {fate}": counts.stale_absent,
            "with a changed source and not updated": stale,
            f"draft and {fate}": counts.drafts_absent,
            "draft and not updated": counts.drafts - counts.drafts_absent,
        }
        parts += [f"{count} {name}" for name, count in others.items() if count]
        if counts.figures:
            figures = "figure or date" if counts.figures == 1 else "figures or dates"
            parts.append(f"{counts.figures} {figures} left in the source's spelling")
        if counts.faulty:
            have = "text has" if counts.faulty == 1 else "texts have"
            parts.append(f"{counts.faulty} existing {have} errors, which a check lists")
        if self.held_back:
            names = [b.name or spelled(b.source) for _, b in self.held_back[:_MOST_NAMED]]
            named = ", ".join(" ".join(name.split())[:_LONGEST_NAME] for name in names)
            more = ", …" * (counts.invalid > _MOST_NAMED)
            parts.append(f"{counts.invalid} held back by a failed check: {named}{more}")
        return "; ".join(parts)


def render(
    project: Project,
    source: FileRecord,
    locales: Sequence[str],
    path: str,
    *,
    prune: bool = False,
    moves: Moves | None = None,
    narrowed: TranslationFile | None = None,
) -> Export:
    """The file at `path` with the project's targets merged in. Changes nothing.

    `narrowed` is the file as it was just read, if some of its texts are `resting`.
    """
    export = Export(source, path, list(locales), moves=moves or {})
    with errors_named(path):
        document = project.document(source)
        export.falls_back = document.falls_back
        for locale in locales:
            _merge(project, document, export, locale, prune, narrowed)
    return export


def _read_existing(
    document: Document, data: bytes, locale: str, export: Export
) -> dict[str, Found]:
    with decoding() as decoded:
        held = held_in(document, data, locale)
    if document.shape is not Shape.MULTILINGUAL:
        export.notices += decoded.notices
    return held


def _merge(
    project: Project,
    document: Document,
    export: Export,
    locale: str,
    prune: bool,
    narrowed: TranslationFile | None,
) -> None:
    source = export.source
    record = project.files.translation(source, locale, export.path)
    is_keyless = document.shape is Shape.KEYLESS
    on_file = project.files.data(record) if record and not record.generated else None
    existing = export.data or (on_file if on_file and on_file.strip() else None)
    if existing is None and (locale in source.held_locales or document.shape is Shape.MULTILINGUAL):
        existing = document.data
    if is_keyless or existing is None:
        existing = None
        held = last_seen(project, document, record, locale) if record else {}
    elif narrowed:
        held = {key: text.found for key, text in narrowed.texts.items()}
    else:
        held = _read_existing(document, existing, locale, export)

    stored = counterparts(project.blocks.of_file(source.id), document)
    resting = narrowed.resting if narrowed else ()
    awake = [old.row for old in stored if old and old.block.id not in resting]
    targets = project.store.targets_at(locale, awake)
    export.counts.translated += len(resting)
    entries = [
        (block.id, old.block, old.skip, targets.get(old.row))
        if old
        else (block.id, block, Skip.NO, None)
        for block, old in zip(document.blocks, stored, strict=True)
        if block.id not in resting
    ]
    provider = project.settings.provider_for(locale)
    merge = TargetMerge(
        document,
        locale,
        export.counts,
        held,
        afresh=existing is None,
        exists=on_file is not None,
        allow_pseudo=provider is not None and provider.provider == PSEUDO,
        gate=ExportGate(project, locale),
        held_back=export.held_back,
        standing=partial(_standing, project, locale),
        source_locale=source.locale,
        inherits=locale in (project.files.get(source.id) or source).inherits,
    )
    outputs = export.outputs[locale] = merge.outputs(entries)
    if is_keyless:
        from tabloc.project.exporting.names import with_names_kept  # Markdown is slow to import.
    if is_keyless and record and on_file and _edit_own_page(project, export, record, prune):
        if not export.problem:
            export.data = with_names_kept(
                project,
                source,
                document,
                export.data,
                locale,
                export.block_ids,
                moves=export.moves,
                theirs=on_file,
            )
        return
    if merge.inherits and existing and not outputs and not (prune and re.search(rb"\w", existing)):
        export.data = existing  # A format would start an empty file from its source.
        return
    export.data, notices, vouched = document.write(locale, outputs, existing, prune=prune)
    export.held[locale] = export.data, held if export.data == existing else vouched
    if document.tracks_confirmation:
        rows = rows_at(project, locale, [old.row for old in stored if old])
        said = comments_on(project, rows)
        comments = {row.block.id: said[row.id] for row in rows if row.id in said}
        export.data = document.with_comments(export.data, comments, locale)
    if existing is None:
        export.data = with_own_links(project, source, export.data, locale, export.path)
    elif not merge.inherits:
        export.data = with_gained_links(
            project, source, document, existing, export.data, locale, export.path
        )
    check_size_to_write(export.path, len(export.data))
    export.notices += [notice for notice in notices if notice not in export.notices]

    if is_keyless:
        expected = [
            (block.id, outputs[id_in_file].runs if id_in_file in outputs else block.source)
            for id_in_file, block, _, _ in entries
        ]
        written = keyless.read_as_translation(document, source.format, export.data, locale)
        export.block_ids = keyless.pair_written(written, expected)
        export.data = with_names_kept(
            project,
            source,
            document,
            export.data,
            locale,
            export.block_ids,
            written=written,
            moves=export.moves,
        )
        # A file that is just what would be written is ours, whatever the project remembers.
        problem = record.problem if record and export.data != on_file else ""
        if problem and not (prune and problem == keyless.HOMELESS):
            export.problem, export.data = problem, b""


def _standing(project: Project, locale: str, block: Block, target: Target) -> list[SentencePair]:
    stored = project.store.overlays(SENTENCES + locale, [block.key]).get(block.key, "")
    paragraph = ParagraphPair(block, locale, target, str(stored))
    old_source = project.past_source_of(block, target.source)
    return standing_sentences(paragraph, former_segments(paragraph, old_source))


def _edit_own_page(project: Project, export: Export, record: FileRecord, prune: bool) -> bool:
    """Answers whether it is a person's page, which is never generated from its source."""
    ledger = StoredLedger.from_json(load_ledger(project.database, record.id, record.locale))
    if not own_pages.is_paired(ledger.entries):
        return False
    source = stored_source(project, export.source)
    translation = stored_translation(project, source, record.locale, export.path)
    Tracker([translation], {}, {}).identify(translation)
    problem = "" if prune and record.problem == keyless.HOMELESS else record.problem
    export.problem = problem or translation.problem
    if not export.problem:
        page = translation.page
        if edited := page and spliced(translation, page, export.outputs[record.locale]):
            check_size_to_write(export.path, len(edited.data))
            export.data = edited.data
            export.block_ids = own_pages.stored_ids(translation, edited.places)
        else:
            export.problem = keyless.NO_PLACE
    return True


def last_seen(
    project: Project, source: Document, record: FileRecord, locale: str
) -> dict[str, Found]:
    """The texts of a translation as the project last read or wrote it, by the project's ids."""
    data = project.files.data(record)
    if source.shape is not Shape.KEYLESS:
        return held_in(source, data, locale)
    if record.block_ids is None or not data.strip():
        return {}
    written = keyless.read_as_translation(source, record.format, data, locale)
    texts = keyless.texts_by_id(written, record.block_ids)
    relocation = Relocation(source.options.path, record.path, locale)
    if record.source:
        for _, _, block in project.blocks.of_file(record.source):
            if found := texts.get(block.id):
                texts[block.id] = Found(relocation.restored(found.runs, block.source))
    return texts


def recorded_in(project: Project, export: Export, translation: TranslationFile) -> Recorded:
    """What the ledger is to say of one language of an export."""
    locale, rows = translation.locale, [entry.row for entry in translation.awake.values()]
    targets = project.store.targets_at(locale, rows)
    data, held = export.held.get(locale, (b"", None))
    held = held if data == export.data else None
    outputs = export.outputs[locale]
    return as_written(translation, export.data, outputs, targets, export.block_ids, held)


def note_written(project: Project, export: Export, *, on_disk: bool) -> None:
    """Remember the file as it was handed over, to tell later what a person changed in it."""
    source = export.source
    with project.database.transaction():
        if export.path == source.path:
            held = list(dict.fromkeys([*source.held_locales, *export.locales]))
            current = project.files.get(source.id) or source
            project.files.save_if_changed(replace(current, held_locales=held), export.data)
            return
        for locale in export.locales:
            record = project.files.translation(source, locale, export.path) or FileRecord(
                export.path, Role.TRANSLATION, locale, source.format, source.id, generated=True
            )
            generated = record.generated and not on_disk
            record = replace(record, generated=generated, block_ids=export.block_ids, problem="")
            project.files.save_if_changed(record, export.data)


def _note_download(project: Project, export: Export) -> None:
    source = stored_source(project, export.source)
    translations = [
        stored_translation(project, source, code, export.path) for code in export.locales
    ]
    tracker = Tracker(translations, {}, {export.path: translations[0].data})
    for translation in translations:
        tracker.identify(translation)
    written = [recorded_in(project, export, translation) for translation in translations]
    ledger = new_ledger({}, translations, written, is_whole=True)
    with project.database.transaction():
        note_written(project, export, on_disk=False)
        for recorded in written:
            note_ledger(
                project, recorded.translation, ledger[recorded.translation.place], recorded.seen
            )


def planned_exports(
    project: Project, file_ids: Collection[int] = (), locales: Collection[str] = ()
) -> list[Export]:
    """The files that there are to download, not yet rendered. Empty filters mean all."""
    exports: dict[tuple[int, str], Export] = {}
    for source in project.files.sources():
        for locale in project.settings.locales:
            wanted = (not file_ids or source.id in file_ids) and (not locales or locale in locales)
            if wanted and source.takes(locale):
                path = output_path(project, source, locale)
                exports.setdefault((source.id, path), Export(source, path, [])).locales += [locale]
    return list(exports.values())


async def export_files(
    project: Project,
    file_ids: Collection[int] = (),
    locales: Collection[str] = (),
    *,
    prune: bool = False,
) -> list[Export]:
    """For download. It works when nothing can be saved: another tab is busy, or storage is full."""
    with suppress(WriterBusyError):
        await project.database.activate()
    exports = []
    async with project.reading():
        if project.database.active:
            await project.finish_upgrade()
        taken = {record.path: record.source or record.id for record in project.files.all()}
        plan = planned_exports(project, file_ids, locales)
        book = AddressBook(project, as_last_seen(project), {planned.path for planned in plan})
        for planned in plan:
            export = planned
            if taken.setdefault(planned.path, planned.source.id) != planned.source.id:
                export.problem = "Another file of the project has this name. Rename one source."
            else:
                try:
                    source, path, moves = planned.source, planned.path, None
                    if source.shape == Shape.KEYLESS:
                        known = project.files.translation(source, planned.locales[0], path)
                        moves = await book.moves(
                            project.document(source),
                            Relocation(source.path, path, planned.locales[0]),
                            project.files.data(known) if known else None,
                        )
                    export = render(
                        project, source, planned.locales, path, prune=prune, moves=moves
                    )
                except FormatError as error:
                    export.problem = error.cause
            exports.append(export)
            if project.database.active and not export.problem:
                _note_download(project, export)
            await breathe()
        with suppress(StorageError):
            await project.database.flush()
    return exports


def zipped(exports: Sequence[Export]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for export in exports:
            if not export.problem:
                archive.writestr(safe_path(export.path), export.data)
    return buffer.getvalue()
