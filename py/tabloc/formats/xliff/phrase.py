"""Phrase's dialect, formerly Memsource's."""

from collections.abc import Mapping

from tabloc.formats.xliff.dialect import XliffDialect
from tabloc.formats.xliff.units import XliffSegment, XliffUnit

_CONFIRMED = "m:confirmed"


def is_unconfirmed(unit: Mapping[str, str]) -> bool:
    return unit.get(_CONFIRMED) == "0"


def unit_attributes(unit: Mapping[str, str], is_done: bool) -> dict[str, str]:
    is_wrong = _CONFIRMED in unit and is_done == is_unconfirmed(unit)
    return {_CONFIRMED: str(int(is_done))} if is_wrong else {}


class PhraseDialect(XliffDialect):
    def is_locked(self, unit: XliffUnit, segment: XliffSegment) -> bool:
        return unit.element.attributes.get("m:locked") == "true"
