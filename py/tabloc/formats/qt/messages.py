"""The contexts and messages of a .ts file."""

import re
from dataclasses import dataclass

from tabloc.formats.xml import Element, XmlFile, escape
from tabloc.formats.xml.languages import declared
from tabloc.formats.xml.merge import unique

_BYTE = re.compile(r"x([0-9a-fA-F]{1,4})|(\d{1,5})")


@dataclass(slots=True, eq=False)
class QtMessage:
    element: Element
    context: str
    source: str
    translation: Element | None

    @property
    def type(self) -> str:
        return self.translation.attributes.get("type", "") if self.translation else ""

    @property
    def is_obsolete(self) -> bool:
        return self.type in ("obsolete", "vanished")

    @property
    def is_plural(self) -> bool:
        return self.element.attributes.get("numerus") == "yes"

    @property
    def forms(self) -> list[Element]:
        """The elements that hold its translations."""
        if self.translation is None:
            return []
        return self.translation.find_all("numerusform") or [self.translation]


class Catalogue:
    def __init__(self, data: bytes) -> None:
        self.xml = xml = XmlFile(data)
        xml.expect_root("TS", "a Qt Linguist file")
        self.locale = declared(xml.root.attributes.get("language"))
        self.contexts: dict[str, Element] = {}
        messages = []
        for context in xml.root.descendants("context"):
            name = self.text(context.find("name"))
            self.contexts.setdefault(name, context)
            messages += [
                QtMessage(m, name, self.text(m.find("source")), m.find("translation"))
                for m in context.find_all("message")
            ]
        self.messages: dict[str, QtMessage] = {}
        repeats: dict[str, int] = {}
        # An obsolete message must not take the id of a live one.
        ids: dict[QtMessage, str] = {}
        for message in sorted(messages, key=lambda message: message.is_obsolete):
            ids[message] = unique(self._key(message), self.messages, repeats)
            self.messages[ids[message]] = message
        self.messages = {ids[message]: message for message in messages}

    def _key(self, message: QtMessage) -> str:
        if named := message.element.attributes.get("id"):
            return named
        comment = self.text(message.element.find("comment"))
        return f"{message.context}|{message.source}" + (comment and f"|{comment}")

    def text(self, element: Element | None) -> str:
        """Of length variants, the first, which is the longest."""
        if element is None or not element.children:
            return self.xml.text_of(element)
        if variant := element.find("lengthvariant"):
            return self.text(variant)
        return "".join(
            self.xml.decode(piece) if isinstance(piece, str) else self._byte(piece)
            for piece in self.xml.content(element)
        )

    def _byte(self, element: Element) -> str:
        value = _BYTE.fullmatch(element.attributes.get("value", ""))
        if element.name != "byte" or not value:
            raise self.xml.error(f"<{element.tag}> is not valid inside a text", element)
        number = int(value[1], 16) if value[1] else int(value[2])
        return "\ufffd" if 0xD800 <= number <= 0xDFFF else chr(number)


def spell(text: str, newline: str) -> str:
    """As Qt's own tools do, so that running them afterwards changes nothing."""
    text = escape(text.replace("\0", ""), newline, lambda c: f"<byte value=\0x{ord(c):x}\0/>")
    return text.replace('"', "&quot;").replace("'", "&apos;").replace("\0", '"')
