"""Plurals that Xcode and gettext's converters spread over a unit for each form."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tabloc.formats.text import Splice, spliced
from tabloc.formats.xliff.units import File, Xliff, XliffUnit
from tabloc.inline.plurals import CATEGORIES, categories

_CATEGORY = f"({'|'.join(CATEGORIES)})"
_XCODE = re.compile(rf"(.*\|==\|(?:.*\.)?plural\.|/.*:dict/){_CATEGORY}(|:dict/:string)", re.DOTALL)
_GETTEXT = re.compile(r"(.*\[)([0-9])(\])", re.DOTALL)


class PluralUnits(NamedTuple):
    before: str
    after: str
    """What their ids have on either side of the form."""
    units: dict[str, XliffUnit]
    """By category, or in gettext by position."""

    @property
    def general(self) -> XliffUnit:
        return self.units.get("other") or list(self.units.values())[-1]

    def lacking(self, locale: str) -> list[str]:
        positions = map(str, range(len(categories(locale, "integer"))))
        needed = positions if self.after == "]" else categories(locale)
        return [form for form in needed if form not in self.units]


def plurals_in(file: File) -> list[PluralUnits]:
    found: dict[tuple[str, str], dict[str, XliffUnit]] = {}
    for unit in file.units:
        group = unit.element.parent
        is_gettext = group is not None and group.attributes.get("restype") == "x-gettext-plurals"
        if len(unit.segments) == 1 and (
            m := (_GETTEXT if is_gettext else _XCODE).fullmatch(unit.id)
        ):
            found.setdefault((m[1], m[3]), {})[m[2]] = unit
    return [PluralUnits(*ends, units) for ends, units in found.items()]


def with_all_forms(xliff: Xliff) -> tuple[Xliff, set[XliffUnit]]:
    """With a unit for each form that a file's target language has. Also returns the new units."""
    splices = [splice for file in xliff.files for splice in _additions(xliff, file)]
    if not splices:
        return xliff, set()
    whole = Xliff(xliff.xml.written(splices).data)
    added = set()
    for before, after in zip(xliff.files, whole.files, strict=True):
        ids = {unit.id for unit in before.units}
        added |= {unit for unit in after.units if unit.id not in ids}
    return whole, added


def _additions(xliff: Xliff, file: File) -> Iterator[Splice]:
    if not file.target_locale or file.in_source_language:
        return
    xml = xliff.xml
    for plural in plurals_in(file):
        model, last = plural.general, list(plural.units.values())[-1]
        start = model.element.start
        for form in plural.lacking(file.target_locale) if model.translatable else ():
            name = f"{plural.before}{form}{plural.after}"
            edits = xml.set_attributes(model.element, {"id": name, "approved": None})
            edits += [xml.remove(model.target)] if model.target else []
            shifted = [Splice(s - start, e - start, text) for s, e, text in edits]
            yield xml.insert_after(last.element, spliced(model.element.outer, shifted))
