"""The one way from files and a ledger to decisions: which text is which, and whose."""

from collections.abc import Mapping, Sequence
from functools import cache

from tabloc.errors import FormatError, errors_named
from tabloc.formats.base import Found
from tabloc.tracking import keyless, lists
from tabloc.tracking.joining import join_entries
from tabloc.tracking.ledger import Ledger, stamp_of
from tabloc.tracking.obsolete import ObsoleteEntries, offer_reworded
from tabloc.tracking.respelling import restamp_sources, restamp_texts
from tabloc.tracking.texts import TranslationFile, keyed_texts, mark_partial


class Tracker:
    """Decides about translation files that were read together, as a text may move among them."""

    def __init__(
        self,
        translations: Sequence[TranslationFile],
        abandoned: Ledger,
        contents: Mapping[str, bytes | None],
    ) -> None:
        """`abandoned` has the entries of the files that no source is translated into any more."""
        self._obsolete = ObsoleteEntries(translations, abandoned, contents)
        self._translations = translations
        self._arranged: dict[str, bytes] = {}
        """By path, since one file may hold several languages."""

    def identify(self, translation: TranslationFile) -> FormatError | None:
        """Fills in its texts and its problem, or answers why it cannot be read."""
        if not translation.entries:
            self._obsolete.inherit_file(translation)
        try:
            with errors_named(translation.path):
                if not translation.source.is_keyless:
                    join_entries(translation)
                    restamp_sources(translation)
                    self._bring_into_step(translation)
                    translation.texts = keyed_texts(translation)
                    if restamp_texts(translation):
                        translation.texts = keyed_texts(translation)
                    translation.has_nothing_else = _has_nothing_else(translation)
                elif translation.base and translation.base.strip():
                    from tabloc.tracking.page_deciding import pair_page  # Slow to import.

                    pair_page(translation)
                if not translation.problem:
                    self._obsolete.carry(translation)
                    offer_reworded(translation)
                    mark_partial(translation)
        except FormatError as error:
            return error
        if translation.resting:
            translation.resting = _still_resting(translation)
        return None

    def _bring_into_step(self, translation: TranslationFile) -> None:
        document, locale = translation.source.document, translation.locale
        data = self._arranged.get(translation.path, translation.base)
        if not (data and data.strip()):
            return

        @cache
        def makers() -> dict[tuple[str, str], bool]:
            entries = sorted(translation.known_entries, key=lambda entry: entry.by_person)
            return {(entry.key, entry.target): entry.by_person for entry in entries}

        def is_machines(key: str, found: Found) -> bool:
            return not makers().get((key, stamp_of(found)), True)

        # A machine's text under one spelling of a key would hide a person's under the other.
        single = document.drop_repeats(data, locale, is_machines)
        remembered = [*translation.stored.entries, *translation.stored.others]
        outcome = lists.arranged(document, single, locale, translation.entries, remembered)
        translation.base, translation.entries = outcome.data, outcome.entries
        if outcome.data != data or outcome.is_rekeyed:
            self._arranged[translation.path] = outcome.data
            self._obsolete.note_arranged(translation, outcome.dropped)
        translation.is_out_of_step = outcome.data != data

    def hold_back_homeless(self) -> None:
        """Prose is written afresh, which would drop a person's text that nobody asked to prune."""
        carried = {
            (text.donor[0], text.donor[1].target)
            for translation in self._translations
            for text in translation.texts.values()
            if text.donor
        }
        for translation in self._translations:
            place = translation.former or translation.path, translation.locale
            translation.homeless = [
                entry for entry in translation.homeless if (place, entry.target) not in carried
            ]
            if translation.homeless and not (translation.problem or translation.record.generated):
                translation.problem = keyless.HOMELESS


def _still_resting(translation: TranslationFile) -> set[str]:
    """A change elsewhere in the source may have moved a text, or made it part of another."""
    if translation.problem or translation.former or translation.is_out_of_step:
        return set()
    texts = translation.texts
    if any(text.donor for text in texts.values()):
        return set()
    known = {key for key, text in texts.items() if text.vouched and not text.recalled}
    return known & translation.resting


def _has_nothing_else(translation: TranslationFile) -> bool:
    """Asked now, while the format still has the file parsed."""
    document, data, texts = translation.source.document, translation.base, translation.texts
    return bool(data and texts and len(texts) == document.count_values(data, translation.locale))
