"""Which tool's dialect a file is in, and what that says of each block."""

import json

from tabloc.formats.xliff.dialect import XliffDialect
from tabloc.formats.xliff.memoq import MemoqDialect
from tabloc.formats.xliff.phrase import PhraseDialect
from tabloc.formats.xliff.trados import TradosDialect
from tabloc.formats.xliff.units import XliffSegment, XliffUnit, max_length_of
from tabloc.formats.xml import XmlFile
from tabloc.inline.looks import SHOWN
from tabloc.model.blocks import LIMIT_APART, OPEN_IN, RECEIVED_AS, TRACKED_CHANGES

# A file that has passed through both is Trados's, which wraps the other.
_SIGNS = {"<sdl:seg-defs": TradosDialect, "xmlns:mq=": MemoqDialect, "xmlns:m=": PhraseDialect}


def dialect_of(xml: XmlFile) -> XliffDialect:
    return next((kind for sign, kind in _SIGNS.items() if sign in xml.text), XliffDialect)(xml)


def properties_of(
    dialect: XliffDialect, unit: XliffUnit, segment: XliffSegment, locale: str | None
) -> dict[str, str]:
    found = {SHOWN + tag: name for tag, name in dialect.tag_names(segment).items()}
    if dialect.is_locked(unit, segment):
        found[OPEN_IN] = ""
    if dialect.max_length(unit) and not max_length_of(unit):
        found[LIMIT_APART] = ""
    if locale and (words := " · ".join(filter(None, dialect.standing(unit, segment)))):
        found[RECEIVED_AS + locale] = words
    if locale and (pieces := dialect.tracked_changes(segment)):
        found[TRACKED_CHANGES + locale] = json.dumps(pieces, ensure_ascii=False)
    return found
