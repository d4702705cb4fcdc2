"""What pruning would remove from a translation file, and whose it is."""

from contextlib import suppress
from typing import NamedTuple

from tabloc.errors import FormatError
from tabloc.formats.base import Found
from tabloc.model.runs import spelled
from tabloc.tracking import prose
from tabloc.tracking.ledger import LedgerEntry, by_key, likeliest, stamp_of
from tabloc.tracking.obsolete import readable_texts
from tabloc.tracking.texts import TranslationFile


class Prunable(NamedTuple):
    path: str
    locale: str
    key: str
    text: str
    by_person: bool
    """And nowhere else: a text that was carried to another key is not lost with this one."""


def prunable(translations: list[TranslationFile]) -> list[Prunable]:
    carried = {
        (text.donor[0], text.donor[1].key)
        for translation in translations
        for text in translation.texts.values()
        if text.donor
    }
    return [
        Prunable(
            *translation.place,
            key,
            spelled(found.runs),
            (entry is None or (entry.by_person and not entry.is_moved))
            and (translation.place, key) not in carried,
        )
        for translation in translations
        for key, found, entry in _left_over(translation)
    ]


def _left_over(translation: TranslationFile) -> list[tuple[str, Found, LedgerEntry | None]]:
    """The format is asked, because only it knows what it would remove."""
    source, locale, data = translation.source, translation.locale, translation.base
    if not (data and data.strip()) or data == source.document.data or translation.has_nothing_else:
        return []
    if source.is_keyless:
        if not translation.homeless:
            return []
        written = prose.as_document(translation, data)
        texts = dict(zip(prose.stamps_of(written), written.blocks, strict=True))
        return [
            (entry.key, Found(texts[entry.target].source if entry.target in texts else ()), None)
            for entry in translation.homeless
        ]
    pruned = data
    with suppress(FormatError):
        pruned = source.document.write(locale, {}, data, prune=True).data
    if pruned == data:
        return []
    kept, entries = readable_texts(source, pruned, locale), by_key(translation.known_entries)
    return [
        (key, found, likeliest([n for n in entries.get(key, ()) if n.target == stamp], ""))
        for key, found in readable_texts(source, data, locale).items()
        if key not in kept and key not in source.stored
        for stamp in [stamp_of(found)]
    ]
