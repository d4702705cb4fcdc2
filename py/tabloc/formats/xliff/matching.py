"""Which unit of a translation stands for which unit of its source."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

from tabloc.formats.xliff.units import File, Xliff, XliffUnit

_Item = TypeVar("_Item")
# A new unit whose number was taken is written with a suffix.
_SERIAL = re.compile(r"\d{0,6}(?:-\d+)?")


def _pair_by(
    key: Callable[[_Item, bool], Hashable],
    ours: Sequence[_Item],
    theirs: Sequence[_Item],
    pairs: dict[_Item, _Item],
) -> None:
    """Pair, in order, those still unpaired whose keys are equal and not None."""
    if len(pairs) in (len(ours), len(theirs)):
        return
    taken = set(pairs.values())
    waiting: defaultdict[Hashable, list[_Item]] = defaultdict(list)
    for item in reversed(theirs):
        if item not in taken:
            waiting[key(item, False)].append(item)
    waiting.pop(None, None)
    for item in ours if waiting else ():
        if item not in pairs and (candidates := waiting.get(key(item, True))):
            pairs[item] = candidates.pop()


def match_files(source: Xliff, other: Xliff) -> dict[File, File]:
    if len(source.files) == len(other.files) == 1:
        return {source.files[0]: other.files[0]}
    pairs: dict[File, File] = {}
    _pair_by(lambda file, _: file.key, source.files, other.files, pairs)
    # A file's name often carries its language, so the rest are known by their units.
    _pair_by(lambda file, _: _first_id(file), source.files, other.files, pairs)
    return pairs


def _first_id(file: File) -> str | None:
    return next((unit.id for unit in file.units if not _is_serial(unit)), None)


def _is_serial(unit: XliffUnit) -> bool:
    return bool(_SERIAL.fullmatch(unit.id))


def _name(unit: XliffUnit) -> str | None:
    return unit.element.attributes.get("resname") or unit.element.attributes.get("name")


def match_units(
    source: Xliff, ours: File, other: Xliff, theirs: File
) -> dict[XliffUnit, XliffUnit]:
    """By id. Symfony numbers each file by itself, and goes by name or by source text."""

    def text(unit: XliffUnit, is_ours: bool) -> str:
        xml = source.xml if is_ours else other.xml
        return "".join(xml.text_of(segment.source) for segment in unit.segments)

    def is_keyed(unit: XliffUnit) -> bool:
        """Another key under the same number is another message, and not an edit to this one."""
        return ours.in_source_language and _is_serial(unit) and " " not in text(unit, True)

    keys: tuple[Callable[[XliffUnit, bool], Hashable], ...] = (
        lambda unit, is_ours: (unit.id, _is_serial(unit) and (_name(unit), text(unit, is_ours))),
        lambda unit, is_ours: _name(unit) and (_name(unit), text(unit, is_ours)),
        lambda unit, is_ours: text(unit, is_ours) if _is_serial(unit) else None,
        lambda unit, is_ours: text(unit, is_ours) if is_ours else _name(unit),
        lambda unit, is_ours: _name(unit) if is_ours else text(unit, is_ours),
        lambda unit, is_ours: None if is_ours and is_keyed(unit) else (unit.id, _name(unit)),
        lambda unit, _: _name(unit),
    )
    pairs: dict[XliffUnit, XliffUnit] = {}
    for key in keys:
        _pair_by(key, ours.units, theirs.units, pairs)
    return pairs
