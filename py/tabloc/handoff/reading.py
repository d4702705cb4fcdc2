"""Reads a returned XLIFF file, however another tool has spelled or segmented it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from tabloc.errors import FormatError, errors_named
from tabloc.formats.registry import check_size
from tabloc.formats.xliff.states import XliffState, is_trados, state_of
from tabloc.formats.xliff.units import Xliff, XliffUnit, is_segment_mark
from tabloc.formats.xml import Element, XmlFile
from tabloc.handoff.units import SentUnit, UnitStage, parse_unit_id
from tabloc.model.locales import locale_name, same_language, sentence_gap
from tabloc.pace import breathe

_STAGES = {XliffState.UNTOUCHED: UnitStage.NEW, XliffState.DONE: UnitStage.TRANSLATED}


class ReturnedForm(NamedTuple):
    text: str
    """With codes as `<1/>` and `<2>…</2>`."""
    stage: UnitStage
    whole: bool
    """False if one of its segments is empty."""
    keeps_spaces: bool = True
    """False if the tool dropped `xml:space`, and so may have folded the white space."""


@dataclass(slots=True)
class ReturnedText:
    sent_unit: SentUnit
    path: str
    label: str
    """Its key, or its source as the file has it."""
    forms: dict[int, ReturnedForm] = field(default_factory=dict)

    @property
    def texts(self) -> list[str]:
        return [form.text for _, form in sorted(self.forms.items())]

    @property
    def stage(self) -> UnitStage:
        return min((form.stage for form in self.forms.values()), key=list(UnitStage).index)


async def read_returned(path: str, data: bytes) -> tuple[list[ReturnedText], int]:
    """The returned texts, and the number of units that no hand-off held."""
    check_size(path, len(data))
    with errors_named(path):
        xliff = Xliff(data)
    found: dict[SentUnit, ReturnedText] = {}
    foreign = 0
    for file in xliff.files:
        for unit in file.units:
            parsed = parse_unit_id(unit.id)
            if parsed is None or unit.source is None:
                foreign += unit.translatable
                continue
            sent_unit, number = parsed
            if file.target_locale and not same_language(file.target_locale, sent_unit.locale):
                cause = (
                    f"it was handed off for {locale_name(sent_unit.locale)}, but now says that"
                    f" it is in {locale_name(file.target_locale)}"
                )
                raise FormatError(cause, path=path)
            if sent_unit not in found:
                label = unit.element.attributes.get("resname") or xliff.xml.text_of(unit.source)
                found[sent_unit] = ReturnedText(sent_unit, file.key, label)
            found[sent_unit].forms[number] = _form(xliff.xml, unit, sent_unit.locale)
            await breathe()
    if not found:
        cause = (
            "this is not an XLIFF 1.2 file that Tabloc handed off. To translate it, add it to a"
            " project as a file"
        )
        raise FormatError(cause, path=path)
    return list(found.values()), foreign


def _form(xml: XmlFile, unit: XliffUnit, locale: str) -> ReturnedForm:
    if unit.target is None:
        return ReturnedForm("", UnitStage.NEW, whole=True)
    gaps = _gaps(xml, unit.segmented) if unit.segmented else {}
    if not sentence_gap(locale):
        gaps = {key: gap.strip(" ") for key, gap in gaps.items()}
    whole = not unit.segmented or all(
        xml.text_of(segment.target).strip() or not xml.text_of(segment.source).strip()
        for segment in unit.segments
    )
    stages = (_stage(unit.element, segment.status) for segment in unit.segments)
    text = "".join(_content(xml, unit.target, gaps, {})).strip()
    spaces = {element.attributes.get("xml:space") for element in (unit.element, unit.target)}
    return ReturnedForm(text, min(stages, key=list(UnitStage).index), whole, "preserve" in spaces)


def _stage(unit: Element, status: Element | None) -> UnitStage:
    attributes = status.attributes if status else {}
    if is_trados(status):
        is_signed = attributes.get("conf", "").startswith("Approved")
    else:
        is_approved = unit.attributes.get("approved") == "yes"
        is_signed = is_approved or attributes.get("state") in ("signed-off", "final")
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
        number, name = piece.attributes.get("id", "0"), piece.name
        number = number if number.isascii() and number.isdecimal() and len(number) < 7 else "0"
        if is_segment_mark(piece) and (not pending or (pending.isspace() and "\n" in pending)):
            # Tools drop the space between segments, or indent each on a line of its own.
            pending = gaps.get(piece.attributes.get("mid", ""), pending)
        yield pending
        pending = ""
        partner = piece.attributes.get("rid", number)
        edge = piece.attributes.get("pos") if name == "it" else None
        if name == "g":
            yield from (f"<{number}>", *_content(xml, piece, gaps, opened), f"</{number}>")
        elif name in ("bpt", "bx") or edge == "open":
            opened[partner] = number
            yield f"<{number}>"
        elif name in ("ept", "ex") or edge == "close":
            yield f"</{opened.get(partner, number)}>"
        elif name in ("x", "ph"):
            yield f"<{number}/>"
        elif piece.attributes.get("mtype") != "x-sdl-deleted":
            yield from _content(xml, piece, gaps, opened)
    yield pending
