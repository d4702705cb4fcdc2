"""Deciding about a translated page, whose texts have no keys."""

from tabloc.formats.base import Document
from tabloc.formats.prose.document import ProseDocument
from tabloc.tracking import keyless, own_pages, prose
from tabloc.tracking.ledger import PAGE, LedgerEntry
from tabloc.tracking.outline import frame_stamp
from tabloc.tracking.texts import TranslationFile


def pair_page(translation: TranslationFile) -> None:
    """By the ledger, or else by the database, which may know of a later write or an alignment."""
    written = prose.as_document(translation, translation.base or b"")
    layouts = {entry.value("layout") for entry in translation.entries} - {""}
    if not all(layout.startswith(written.edition) for layout in layouts):
        from tabloc.tracking.word_stamps import restamped  # Seldom needed, and slow to import.

        translation.entries = restamped(translation, written)
    stamps, stored = set(prose.stamps_of(written)), translation.stored

    def pair(entries: list[LedgerEntry]) -> None:
        unknown = stamps - {entry.target for entry in entries}
        recalled = [n for n in (*stored.entries, *stored.others) if n.target in unknown]
        translation.entries = entries + recalled
        translation.texts, translation.homeless, translation.problem = {}, [], ""
        translation.page = translation.mark = translation.block_ids = None
        (own_pages.follow if own_pages.is_paired(entries) else prose.pair)(translation, written)
        for key, text in translation.texts.items():
            if text.vouched and text.entry.target in unknown:
                translation.texts[key] = text._replace(recalled=True)

    own = translation.entries
    if not own and own_pages.marks_in(stored.entries):
        own = stored.entries
    pair(own)
    may_know_more = stored.entries not in ([], own) and not own_pages.marks_in(stored.entries)
    if translation.problem and may_know_more:
        pair(stored.entries)
        if translation.problem:
            pair(own)
    if translation.problem == keyless.NOT_OURS:
        translation.entries = own
        if _is_nobodys(translation, written):
            translation.entries = [entry for entry in own if entry.key != PAGE]
            translation.problem = ""
        else:
            own_pages.adopt(translation, written, own_pages.marks_in(own))


def _is_nobodys(translation: TranslationFile, written: Document) -> bool:
    """Even a page that is not translated yet may have front matter or code of its own."""
    source, locale = translation.source.document, translation.locale
    return keyless.holds_no_translation(source, written, translation.relocation) and (
        not isinstance(written, ProseDocument)
        or prose.layout_of(written, locale) == prose.layout_of(source, locale)
        or (isinstance(source, ProseDocument) and frame_stamp(written) == frame_stamp(source))
    )
