"""The splices that give one unit its targets."""

from collections.abc import Mapping
from typing import NamedTuple

from tabloc.formats.language_codes import code_for
from tabloc.formats.text import Splice, spliced
from tabloc.formats.xliff import memoq
from tabloc.formats.xliff.dialect import XliffState
from tabloc.formats.xliff.states import (
    state_attributes,
    state_of,
    unit_attributes,
)
from tabloc.formats.xliff.trados import is_trados, state_edits, with_anchors
from tabloc.formats.xliff.units import MARK_STATE, XliffSegment, XliffUnit, is_handed_off
from tabloc.formats.xml import Element, XmlFile
from tabloc.formats.xml.languages import declared, stands_for

_STATELESS = {"id", "resname", "datatype", "xml:space"}
"""The usual attributes of a unit, none of which says how far its translation is."""


class Change(NamedTuple):
    markup: str
    state: XliffState
    is_same: bool = False
    """Only the state changes."""


class UnitEditor:
    def __init__(self, xml: XmlFile, locale: str) -> None:
        self._xml = xml
        self._locale = locale

    def edit(
        self, unit: XliffUnit, changes: Mapping[XliffSegment, Change], foreign: bool
    ) -> list[Splice]:
        """`foreign` targets are in another language, and none of them stays."""
        if not changes and not foreign:
            return []
        if unit.source is None:
            return self._edit_version_2(unit, changes, foreign)
        states = [change.state for change in changes.values()]
        if unit.target and not foreign and _has_own_states(unit):
            states += (state_of(s.status) for s in unit.segments if s not in changes)
            splices = self._edit_sentences(unit, unit.target, changes, min(states))
        elif unit.segmented:
            splices = self._edit_segmented(unit, unit.segmented, changes, foreign)
        elif change := changes.get(unit.segments[0]):
            # XLIFF's own `final` would claim a reviewer's sign-off.
            is_too_much = change.state > XliffState.DONE and not is_handed_off(unit.id)
            values = state_attributes(unit.target, XliffState.DONE if is_too_much else change.state)
            if memoq.STATUS in unit.element.attributes and not is_handed_off(unit.id):
                # Its own status says it, and a second one would go out of step.
                values = values if unit.target and "state" in unit.target.attributes else {}
            after = unit.element.find("seg-source") or unit.source
            splices = self._put(unit.target, after, change.markup, values)
        else:
            splices = self._clear(unit.source, unit.target, unit.translatable)
        if unit.element.attributes.keys() <= _STATELESS:
            return splices
        flags = unit_attributes(unit.element, states)
        if foreign and "approved" in flags:
            flags["approved"] = "no"
        return splices + self._xml.set_attributes(unit.element, flags)

    def _edit_sentences(
        self,
        unit: XliffUnit,
        target: Element,
        changes: Mapping[XliffSegment, Change],
        least: XliffState,
    ) -> list[Splice]:
        values = dict(state_attributes(target, least))
        splices = self._xml.set_attributes(target, {**values, MARK_STATE: values["state"]})
        for segment in unit.segments:
            mark, change = segment.target, changes.get(segment)
            if mark and change:
                splices += self._put(
                    mark, mark, change.markup, state_attributes(mark, change.state)
                )
            elif mark and segment.status is not mark:
                # The state that another tool gave the whole unit is now this sentence's.
                splices += self._xml.set_attributes(mark, state_attributes(mark, state_of(target)))
        return splices

    def _language(self, target: Element) -> dict[str, str | None]:
        code = target.attributes.get("xml:lang")
        is_right = code is None or stands_for(declared(code), self._locale)
        return {} if is_right else {"xml:lang": code_for(self._locale)}

    def _put(
        self, target: Element | None, after: Element, markup: str, values: Mapping[str, str | None]
    ) -> list[Splice]:
        xml = self._xml
        if target:
            values = {**self._language(target), **values}
            return [*xml.set_attributes(target, values), xml.fill_text(target, markup)]
        attributes = "".join([f' {name}="{value}"' for name, value in values.items() if value])
        if after.attributes.get("xml:space") == "preserve":
            attributes += ' xml:space="preserve"'
        tag = f"{after.prefix}target"
        return [xml.insert_after(after, f"<{tag}{attributes}>{markup}</{tag}>")]

    def _clear(self, source: Element | None, target: Element | None, is_text: bool) -> list[Splice]:
        if target is None:
            return []
        if is_text or source is None or source.inner != target.inner:
            return [self._xml.remove(target)]
        return self._xml.set_attributes(target, {**self._language(target), "order": None})

    def _edit_version_2(
        self, unit: XliffUnit, changes: Mapping[XliffSegment, Change], foreign: bool
    ) -> list[Splice]:
        splices: list[Splice] = []
        for segment in unit.segments:
            if change := changes.get(segment):
                order = {"order": None} if foreign else {}
                splices += self._put(segment.target, segment.source, change.markup, order)
                splices += self._set_state(segment, change.state)
            elif foreign:
                splices += self._clear(segment.source, segment.target, unit.translatable)
                if unit.translatable or _is_translated(segment):
                    splices += self._set_state(segment, XliffState.UNTOUCHED)
        for gap in unit.element.find_all("ignorable") if foreign else ():
            splices += self._clear(gap.find("source"), gap.find("target"), is_text=False)
        return splices

    def _set_state(self, segment: XliffSegment, state: XliffState) -> list[Splice]:
        if segment.status is None:
            return []
        return self._xml.set_attributes(segment.status, state_attributes(segment.status, state))

    def _edit_segmented(
        self,
        unit: XliffUnit,
        segmented: Element,
        changes: Mapping[XliffSegment, Change],
        foreign: bool,
    ) -> list[Splice]:
        xml = self._xml
        trados = is_trados(unit.segments[0].status)
        if not changes and not trados:
            return self._clear(segmented, unit.target, unit.translatable)
        kept = {
            segment: segment.target.inner
            for segment in unit.segments
            if segment.target and segment.target.inner and not foreign and segment not in changes
        }
        splices: list[Splice] = []
        values: Mapping[str, str | None] = {}
        if trados:
            for segment in unit.segments:
                if (segment in changes or foreign) and segment.status and is_trados(segment.status):
                    _, state, is_same = changes.get(segment, Change("", XliffState.UNTOUCHED))
                    splices += state_edits(xml, segment.status, state, is_same)
        else:
            states = {change.state for change in changes.values()}
            states.update(
                state_of(s.status) for s, inner in kept.items() if inner != s.source.inner
            )
            values = state_attributes(unit.target, _shared(states))

        in_place = unit.target if not foreign and all(s.target for s in unit.segments) else None
        base = in_place or segmented
        start = base.content_start
        fills = []
        for segment in unit.segments:
            # Trados takes an empty segment from the source; other tools would drop its text.
            fallback = "" if trados else segment.source.inner
            markup = changes[segment].markup if segment in changes else kept.get(segment, fallback)
            if trados and not foreign and segment in changes:
                markup = with_anchors(segment.target, markup)
            elif in_place and segment.target and markup == segment.target.inner:
                continue
            fill = xml.fill((in_place and segment.target) or segment.source, markup)
            fills.append(Splice(fill.start - start, fill.end - start, fill.text))
        return splices + self._put(unit.target, segmented, spliced(base.inner, fills), values)


def _has_own_states(unit: XliffUnit) -> bool:
    marks = [segment.target for segment in unit.segments]
    return bool(unit.segmented) and all(mark and MARK_STATE in mark.attributes for mark in marks)


def _is_translated(segment: XliffSegment) -> bool:
    return segment.target is None or segment.target.inner != segment.source.inner


def _shared(states: set[XliffState]) -> XliffState:
    """A 1.2 target's segments have one state, which must not call a person's text a machine's."""
    states = states - {XliffState.COPIED} or states
    if states in ({XliffState.MACHINE}, {XliffState.CONFIRMED}):
        return min(states)
    return XliffState.DRAFT if min(states) < XliffState.MACHINE else XliffState.DONE
