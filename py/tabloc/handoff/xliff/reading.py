"""Reads a returned XLIFF file, however another tool has spelled or segmented it."""

from collections.abc import Iterator, Sequence

from tabloc.errors import FormatError
from tabloc.formats.xliff.comments import comments_in, trados_comments
from tabloc.formats.xliff.dialect import XliffState
from tabloc.formats.xliff.states import is_marked_anew, state_of, stated
from tabloc.formats.xliff.trados import is_trados
from tabloc.formats.xliff.units import SIGNED, Xliff, XliffUnit, is_segment_mark
from tabloc.formats.xml import Element, XmlFile
from tabloc.handoff.returned import Returned, ReturnedForm, ReturnedSentence, ReturnedText
from tabloc.handoff.units import (
    SentSentence,
    SentUnit,
    UnitStage,
    least,
    parse_unit_id,
    short_stamp,
    words_stamp,
)
from tabloc.model.locales import locale_name, same_language, sentence_gap
from tabloc.pace import breathe

_STAGES = {XliffState.UNTOUCHED: UnitStage.NEW, XliffState.DONE: UnitStage.TRANSLATED}


async def read_xliff(data: bytes) -> Returned:
    xliff = Xliff(data)
    xml, trados = xliff.xml, trados_comments(xliff.xml)
    found: dict[SentUnit, ReturnedText] = {}
    foreign = 0
    for file in xliff.files:
        for unit in file.units:
            if (parsed := parse_unit_id(unit.id)) is None or not unit.segments:
                foreign += unit.translatable
                continue
            sent_unit, number, sentences = parsed
            if file.target_locale and not same_language(file.target_locale, sent_unit.locale):
                raise FormatError(
                    f"it was handed off for {locale_name(sent_unit.locale)}, but now says that"
                    f" it is in {locale_name(file.target_locale)}"
                )
            if sent_unit not in found:
                found[sent_unit] = ReturnedText(sent_unit, file.key, _label(xml, unit))
            text = found[sent_unit]
            text.forms[number] = _form(xml, unit, sent_unit.locale)
            text.sent_sentences = len(sentences)
            if len(sentences) == len(unit.segments):
                text.sentences = dict(enumerate(_sentences(xml, unit, sent_unit, sentences)))
            text.comments += comments_in(xml, unit, trados)
            await breathe()
    if not found:
        raise FormatError(
            "this is not an XLIFF file that Tabloc handed off. To translate it, add it to a"
            " project as a file"
        )
    return Returned(list(found.values()), foreign)


def _label(xml: XmlFile, unit: XliffUnit) -> str:
    attributes = unit.element.attributes
    name = attributes.get("resname") or attributes.get("name")
    return name or " ".join(xml.text_of(segment.source) for segment in unit.segments)


def _keeps_spaces(unit: XliffUnit) -> bool:
    return (unit.segments[0].target or unit.element).inherited("xml:space") == "preserve"


def _form(xml: XmlFile, unit: XliffUnit, locale: str) -> ReturnedForm:
    opened: dict[str, str] = {}
    if unit.target:
        gaps = _gaps(xml, unit.segmented) if unit.segmented else {}
        if not sentence_gap(locale):
            gaps = {key: gap.strip(" ") for key, gap in gaps.items()}
        text = "".join(_content(xml, unit.target, gaps, opened))
    else:
        parts = (
            part.find("target") or (part.find("source") if part.name == "ignorable" else None)
            for part in unit.element.children
            if part.name in ("segment", "ignorable")
        )
        text = "".join(piece for part in parts if part for piece in _content(xml, part, {}, opened))
    is_whole = len(unit.segments) == 1 or all(
        xml.text_of(segment.target).strip() or not xml.text_of(segment.source).strip()
        for segment in unit.segments
    )
    return ReturnedForm(
        text.strip(),
        least(_stage(unit.element, segment.status) for segment in unit.segments),
        "" if is_whole else "Only some of its segments are translated.",
        _keeps_spaces(unit),
        any(is_marked_anew(segment.status) for segment in unit.segments),
    )


def _sentences(
    xml: XmlFile, unit: XliffUnit, whole: SentUnit, sentences: Sequence[SentSentence]
) -> Iterator[ReturnedSentence]:
    opened: dict[str, str] = {}
    for segment, sent in zip(unit.segments, sentences, strict=True):
        source, text = (
            "".join(_content(xml, side, {}, opened)).strip() if side else ""
            for side in (segment.source, segment.target)
        )
        stage = _stage(unit.element, segment.status)
        if segment.status is unit.target and stage is whole.stage:
            stage = sent.stage  # The tool dropped the sentences' states, and left the unit's.
        is_edited, is_anew = short_stamp(text) != sent.target, is_marked_anew(segment.status)
        form = ReturnedForm(text, stage, "", _keeps_spaces(unit), is_anew, is_edited)
        yield ReturnedSentence(form, sent, words_stamp(source), xml.text_of(segment.source))


def _stage(unit: Element, status: Element | None) -> UnitStage:
    if status and is_trados(status):
        is_signed = status.attributes.get("conf", "").startswith("Approved")
    else:
        is_approved = unit.attributes.get("approved") == "yes"
        is_signed = is_approved or (status is not None and stated(status) in SIGNED)
    return UnitStage.SIGNED_OFF if is_signed else _STAGES.get(state_of(status), UnitStage.REVIEW)


def _gaps(xml: XmlFile, segmented: Element) -> dict[str, str]:
    """The white space that the source has before each segment."""
    gaps: dict[str, str] = {}
    before = ""
    for piece in xml.content(segmented):
        if isinstance(piece, str):
            before = xml.decode(piece)
            continue
        if is_segment_mark(piece) and not before.strip():
            gaps[piece.attributes.get("mid", "")] = " " if "\n " in before else before
        before = ""
    return gaps


def _content(
    xml: XmlFile, parent: Element, gaps: dict[str, str], opened: dict[str, str]
) -> Iterator[str]:
    """`opened` has the id of each opening code by the `rid` that its close refers to."""
    pending = ""
    for piece in xml.content(parent):
        if isinstance(piece, str):
            pending = xml.decode(piece)
            continue
        name, own = piece.name, piece.attributes.get("id", "0")
        number = piece.attributes.get("copyOf", own)
        number = number if number.isascii() and number.isdecimal() and len(number) < 7 else "0"
        if is_segment_mark(piece) and (not pending or (pending.isspace() and "\n" in pending)):
            # Tools drop the space between segments, or indent each on a line of its own.
            pending = gaps.get(piece.attributes.get("mid", ""), pending)
        yield pending
        pending = ""
        partner = piece.attributes.get("rid") or piece.attributes.get("startRef", own)
        edge = piece.attributes.get("pos") if name == "it" else None
        if name in ("g", "pc"):
            yield from (f"<{number}>", *_content(xml, piece, gaps, opened), f"</{number}>")
        elif name in ("bpt", "bx", "sc") or edge == "open":
            opened[partner] = number
            yield f"<{number}>"
        elif name in ("ept", "ex", "ec") or edge == "close":
            yield f"</{opened.get(partner, number)}>"
        elif name in ("x", "ph"):
            yield f"<{number}/>"
        elif piece.attributes.get("mtype") != "x-sdl-deleted":
            yield from _content(xml, piece, gaps, opened)
    yield pending
