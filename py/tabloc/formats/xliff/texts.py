"""A segment's source as it was read, and its targets read and spelled in the same way."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from tabloc.formats.base import Found, Output
from tabloc.formats.xliff.content import content
from tabloc.formats.xliff.dialect import XliffState
from tabloc.formats.xliff.states import is_unreviewed, state_of
from tabloc.formats.xliff.units import XliffSegment, XliffUnit
from tabloc.formats.xml import Element, XmlFile, cdata, escape
from tabloc.formats.xml.forms import form
from tabloc.formats.xml.marked import XmlText, rendered
from tabloc.inline.strings import GENERAL, Grammar, Tokens, detect, parse
from tabloc.inline.syntax import Syntax
from tabloc.model.runs import Run, Runs, joined

_SYNTAXES = GENERAL | Tokens.SYMFONY | Tokens.QT
_WITH_PIPES = _SYNTAXES | Tokens.PIPES
_ANGULAR = Tokens.ICU | Tokens.NO_QUOTING


@dataclass(slots=True, eq=False)
class XliffText:
    id: str
    key: XmlText
    """What <source> holds. In a source-language file the text is in <target> instead."""
    marked: XmlText
    syntax: Grammar
    runs: Runs
    in_cdata: bool

    def runs_of(self, xml: XmlFile, element: Element) -> Runs:
        return content(xml, element, self.marked.codes).runs(self.syntax)

    def has_source(self, xml: XmlFile, segment: XliffSegment) -> bool:
        """Whether the segment of a translation was made for this text."""
        theirs = content(xml, segment.source, self.key.codes)
        return theirs == self.key or any(
            theirs.codes == ours.codes and theirs.text.split() == ours.text.split()
            for ours in (self.key, self.marked)
        )

    def found(self, xml: XmlFile, segment: XliffSegment, is_own: bool = False) -> Found | None:
        if segment.target is None or not (runs := self.runs_of(xml, segment.target)):
            return None
        current = is_own or self.has_source(xml, segment)
        source = None if current else self.runs_of(xml, segment.source)
        return as_found(runs, [segment], source, self.runs)

    def read_back(self, markup: str, newline: str) -> Runs:
        """What a target says that is given this content. Raises if that cannot stand alone."""
        if "<" in markup or "&" in markup:
            xml = XmlFile(f'<?xml version="1.0" encoding="UTF-8"?><t>{markup}</t>'.encode())
            return self.runs_of(xml, xml.root)
        return parse(markup if newline == "\n" else markup.replace(newline, "\n"), self.syntax)

    def markup(self, output: Output, newline: str, is_version_2: bool) -> str:
        text = rendered(form(output.runs), self.syntax)
        if self.in_cdata and not text.codes:
            return cdata(text.text, newline)
        markup = text.expanded(_escape_version_2 if is_version_2 else escape)
        return markup if newline == "\n" else markup.replace("\n", newline)


def as_found(
    runs: Runs, segments: Sequence[XliffSegment], old_source: Runs | None, source: Runs
) -> Found | None:
    states = {state_of(segment.status) for segment in segments}
    state = states.pop() if len(states) == 1 else XliffState.DRAFT
    if state is XliffState.UNTOUCHED and runs == (old_source or source):
        return None
    draft = state is XliffState.UNTOUCHED or state is XliffState.DRAFT
    unreviewed = is_unreviewed(segments[0].status, state)
    confirmed = state is XliffState.CONFIRMED
    return Found(runs, draft, state is XliffState.MACHINE, old_source, unreviewed, confirmed)


def found_in(
    xml: XmlFile, twin: XliffUnit, unit: XliffUnit, texts: Mapping[XliffSegment, XliffText]
) -> dict[str, Found]:
    """The targets that `twin`, in a translation, holds for the source's `unit`."""
    if twin.held is None or twin.held[0] is not unit:
        twin.held = unit, _read_unit(xml, twin, unit, texts)
    return twin.held[1]


def _read_unit(
    xml: XmlFile, twin: XliffUnit, unit: XliffUnit, texts: Mapping[XliffSegment, XliffText]
) -> dict[str, Found]:
    if len(twin.segments) == len(unit.segments):
        return {
            text.id: found
            for ours, theirs in zip(unit.segments, twin.segments, strict=True)
            if (text := texts.get(ours)) and (found := text.found(xml, theirs))
        }
    # A translator's tool has split the text, so its pieces are put together again.
    text = texts.get(unit.segments[0]) if len(unit.segments) == 1 else None
    if text is None or not twin.segments or not all(xml.text_of(s.target) for s in twin.segments):
        return {}

    def whole(name: str) -> Runs:
        runs: list[Run] = []
        for part in [twin.element] if twin.source else twin.element.children:
            if element := part.find(name) or part.find("source"):
                runs += text.runs_of(xml, element)
        return joined(runs)

    source = whole("source")
    old_source = None if source == text.runs else source
    found = as_found(whole("target"), twin.segments, old_source, text.runs)
    return {text.id: found} if found else {}


def read_text(
    xml: XmlFile, segment: XliffSegment, from_target: bool, rules: Syntax
) -> XliffText | None:
    element = segment.source
    key = marked = content(xml, element)
    if from_target and segment.target and (own := content(xml, segment.target, key.codes)).text:
        element, marked = (element, key) if own == key else (segment.target, own)
    if not marked.text.strip():
        return None
    syntax: Grammar
    if "{VAR_" in marked.text:
        syntax = _ANGULAR
    elif marked.codes and Tokens.PIPES in rules.tokens:
        syntax = detect(marked.text, _SYNTAXES)
    else:
        syntax = rules.grammar(marked.text, _SYNTAXES if marked.codes else _WITH_PIPES)
    in_cdata = xml.text.find("<![CDATA[", element.start, element.content_end) >= 0
    return XliffText("", key, marked, syntax, marked.runs(syntax), in_cdata)


def _escape_version_2(text: str) -> str:
    return escape(text, unfit=lambda character: f'<cp hex="{ord(character):04X}"/>')
