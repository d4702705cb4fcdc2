"""The splices that give one message its translation."""

from collections.abc import Sequence

from tabloc.formats.qt.messages import Catalogue, QtMessage, spell
from tabloc.formats.text import Splice
from tabloc.formats.xml import Element, XmlFile

_AFTER_TRANSLATION = ("userdata", "extra-")


def translated(
    catalogue: Catalogue,
    message: QtMessage,
    source: QtMessage,
    texts: Sequence[str],
    *,
    draft: bool,
    afresh: bool,
) -> list[Splice]:
    """Unless `afresh`, a text's shorter length variants stay."""
    xml, translation = catalogue.xml, message.translation
    splices: list[Splice] = []
    if source.is_plural != message.is_plural:
        splices += xml.set_attributes(
            message.element, {"numerus": "yes" if source.is_plural else None}
        )
    if source.source != message.source and (old := message.element.find("source")):
        splices.append(xml.fill(old, spell(source.source, xml.newline)))
    if translation is None:
        return [*splices, _new_translation(xml, message, texts, source.is_plural, draft)]
    splices += xml.set_attributes(translation, {"type": "unfinished" if draft else None})
    forms = translation.find_all("numerusform")
    if source.is_plural and forms:
        for element, text in zip(forms, texts, strict=False):
            splices += _fill(catalogue, element, text, afresh)
        return splices + _resized(xml, translation, texts)
    if source.is_plural or forms:
        line_break = xml.line_break(translation)
        markup = _content(xml, texts, source.is_plural, line_break)
        splices += xml.set_attributes(translation, {"variants": None})
        return [*splices, xml.fill(translation, markup)]
    return splices + _fill(catalogue, translation, texts[0], afresh)


def cleared(xml: XmlFile, message: QtMessage, form_count: int) -> list[Splice]:
    translation = message.translation
    if translation is None:
        return []
    splices = xml.set_attributes(translation, {"type": message.type or "unfinished"})
    is_plural = message.forms != [translation]
    for element in message.forms[:form_count]:
        splices += _replace(xml, element, "")
    return splices + (_resized(xml, translation, [""] * form_count) if is_plural else [])


def _fill(catalogue: Catalogue, element: Element, text: str, afresh: bool) -> list[Splice]:
    variant = element.find("lengthvariant")
    if catalogue.text(element) == text and not (variant and afresh):
        return []
    markup = spell(text, catalogue.xml.newline)
    return _replace(catalogue.xml, element if afresh else variant or element, markup)


def _replace(xml: XmlFile, element: Element, markup: str) -> list[Splice]:
    splices = [xml.fill_text(element, markup)]
    if element.attributes.get("variants") == "yes":
        splices[:0] = xml.set_attributes(element, {"variants": None})
    return splices


def _form(xml: XmlFile, text: str) -> str:
    return f"<numerusform>{spell(text, xml.newline)}</numerusform>"


def _resized(xml: XmlFile, translation: Element, texts: Sequence[str]) -> list[Splice]:
    forms = translation.find_all("numerusform")
    added = (xml.insert_after(forms[-1], _form(xml, text)) for text in texts[len(forms) :])
    return [*added, *map(xml.remove, forms[len(texts) :])]


def _content(xml: XmlFile, texts: Sequence[str], is_plural: bool, line_break: str) -> str:
    if not is_plural:
        return spell(texts[0], xml.newline)
    inner_break = line_break and line_break + xml.indent
    return "".join(inner_break + _form(xml, text) for text in texts) + line_break


def _new_translation(
    xml: XmlFile, message: QtMessage, texts: Sequence[str], is_plural: bool, draft: bool
) -> Splice:
    content = _content(xml, texts, is_plural, xml.child_break(message.element))
    state = ' type="unfinished"' if draft else ""
    markup = f"<translation{state}>{content}</translation>"
    for child in message.element.children:
        if child.name.startswith(_AFTER_TRANSLATION):
            return xml.insert_before(child, markup)
    return xml.append(message.element, [markup])
