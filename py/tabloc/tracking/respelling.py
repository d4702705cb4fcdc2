"""Knowing a text again that was stamped while its file was read in another syntax.

A stamp is of the text as it was parsed, so a new syntax changes some stamps though no file changed.
"""

import re
from contextlib import suppress

from tabloc.errors import FormatError
from tabloc.formats.base import Document
from tabloc.formats.registry import read_document
from tabloc.inline.syntaxes import GENERAL, SYNTAX_SETTING
from tabloc.model.runs import Runs, spelled
from tabloc.tracking.ledger import stamp_of
from tabloc.tracking.texts import Source, TranslationFile, held_in

_has_sign = re.compile(r"[%{}<&$@|'\[:\\]|__").search


def _depends_on_syntax(runs: Runs) -> bool:
    return bool(_has_sign(spelled(runs)))


def other_readings(source: Source) -> list[Document]:
    """The source in the syntaxes that it may have had: the last, the general and the detected."""
    if source.other_readings is None:
        document, source.other_readings = source.document, []
        names = dict.fromkeys((source.former_syntax or GENERAL, GENERAL))
        if document.options.settings.get(SYNTAX_SETTING):
            names[""] = None
        seen = {document.syntax.name}
        for name in names:
            if (document.usual_syntax if name == GENERAL else name) in seen:
                continue
            with suppress(FormatError):
                options = document.options.in_syntax(name)
                other = read_document(document.data, options, source.record.format)
                if other.syntax.name not in seen:
                    seen.add(other.syntax.name)
                    source.other_readings.append(other)
    return source.other_readings


def restamp_sources(translation: TranslationFile) -> None:
    source, stored = translation.source, translation.source.stored
    suspects = {
        entry.key
        for entry in translation.entries
        if (held := stored.get(entry.key)) and entry.source != held.block.hash
        if _depends_on_syntax(held.block.source)
    }
    if not suspects:
        return
    hashes = {
        (block.id, block.hash): stored[block.id].block.hash
        for other in other_readings(source)
        for block in other.blocks
        if block.id in suspects
    }
    translation.entries = [
        entry._replace(source=hashes.get((entry.key, entry.source), entry.source))
        for entry in translation.entries
    ]


def restamp_texts(translation: TranslationFile) -> bool:
    """Whether any of the texts that nothing vouched for is known after all."""
    unknown = {key: text for key, text in translation.texts.items() if not text.vouched}
    keys = {entry.key for entry in translation.entries if entry.key in unknown}
    if not any(_depends_on_syntax(unknown[key].found.runs) for key in keys):
        return False
    stamps = {
        (key, stamp_of(found)): unknown[key].entry.target
        for other in other_readings(translation.source)
        for key, found in held_in(other, translation.base or b"", translation.locale).items()
        if key in keys
    }
    entries = [
        n._replace(target=stamps.get((n.key, n.target), n.target)) for n in translation.entries
    ]
    is_changed, translation.entries = entries != translation.entries, entries
    return is_changed
