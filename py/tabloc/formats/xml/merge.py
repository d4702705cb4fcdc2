"""Edits to a translation, with the entries that it lacks copied in from its source."""

import re
from collections.abc import Collection, Container, Iterable
from typing import NamedTuple

from tabloc.formats.base import Written
from tabloc.formats.text import LINE_END, Splice, spliced
from tabloc.formats.xml.file import XmlFile
from tabloc.formats.xml.tree import Element

_NAMESPACE = re.compile(r"""\sxmlns:([\w.-]+)\s*=\s*["']([^"']*)""")
_PREFIXED = re.compile(r"""<([\w.-]+):|\s([\w.-]+):[\w.-]+\s*=\s*["']""")


class Vocabulary(NamedTuple):
    """A format's elements, by name."""

    containers: Collection[str]
    entries: Collection[str]
    texts: Collection[str]
    """Those in which white space is content."""


class XmlMerge:
    """Turns `xml` into the translation. It is `origin` itself when there is no existing file."""

    def __init__(self, origin: XmlFile, xml: XmlFile, vocabulary: Vocabulary) -> None:
        self.origin = origin
        self.xml = xml
        self.splices: list[Splice] = []
        self._vocabulary = vocabulary
        self._twins = {origin.root: xml.root}
        self._added: dict[Element, list[Splice]] = {}
        self._container_edits: dict[Element, list[Splice]] = {}
        self._growing: set[Element] = set()
        texts = "|".join(vocabulary.texts)
        self._text_or_break = re.compile(
            rf"<((?:[\w.-]+:)?(?:{texts}))(?:\s[^>]*)?(?<!/)>.*?</\1\s*>|\n([ \t]*)(?=<)", re.DOTALL
        )

    def pair(self, source: Element | None, twin: Element | None) -> None:
        """Say which element of `xml` stands for one of `origin`. Their parents then do too."""
        while source and twin and source not in self._twins:
            self._twins[source] = twin
            source, twin = source.parent, twin.parent
            if source and twin and source.name != twin.name:
                break

    def add(self, entry: Element, edits: list[Splice]) -> None:
        """Copy an entry of `origin`, with edits made in that file's offsets."""
        self._added[entry] = edits
        parent = entry.parent
        while parent and parent not in self._growing:
            self._growing.add(parent)
            parent = parent.parent

    def edit_copy(self, container: Element, edits: list[Splice]) -> None:
        """Edits to a container that is copied for the sake of its entries."""
        self._container_edits[container] = edits

    def replace(self, old: Element, entry: Element, edits: list[Splice]) -> None:
        copy = self._copy(entry, edits, self.xml.line_break(old))
        self.splices.append(Splice(old.start, old.end, copy))

    def written(self, notices: Iterable[str] = ()) -> Written:
        if self._added:
            self._place(self.origin.root)
        if self.xml is not self.origin:
            if self.origin.entities:
                self.splices = [
                    Splice(start, end, self.xml.borrowed(text, self.origin))
                    for start, end, text in self.splices
                ]
            self._declare_namespaces()
        written = self.xml.written(self.splices)
        return Written(written.data, (*notices, *written.notices))

    def _place(self, container: Element) -> None:
        """Put each new child after the twin of the one before it, or else before the next's."""
        xml, anchor = self.xml, None
        pending: list[Element] = []
        for child in container.children:
            if twin := self._twins.get(child):
                self.splices += (xml.insert_before(twin, self._new(e, twin)) for e in pending)
                pending.clear()
                anchor = twin
                if child in self._growing:
                    self._place(child)
            elif child in self._added or child in self._growing:
                if anchor:
                    self.splices.append(xml.insert_after(anchor, self._new(child, anchor)))
                else:
                    pending.append(child)
        if pending:
            parent = self._twins[container]
            line_break = xml.child_break(parent)
            copies = [self._copy(child, self._edits(child), line_break) for child in pending]
            self.splices.append(xml.append(parent, copies))

    def _new(self, element: Element, sibling: Element) -> str:
        return self._copy(element, self._edits(element), self.xml.line_break(sibling))

    def _edits(self, element: Element) -> list[Splice]:
        """A container is copied with only the entries that were added."""
        if element in self._added:
            return self._added[element]
        edits = list(self._container_edits.get(element, ()))
        for child in element.children:
            if child in self._added or child in self._growing:
                edits += self._edits(child)
            elif (
                child.name in self._vocabulary.entries or child.name in self._vocabulary.containers
            ):
                edits.append(self.origin.remove(child))
        return edits

    def _copy(self, element: Element, edits: list[Splice], line_break: str) -> str:
        origin, xml, base = self.origin, self.xml, element.start
        markup = spliced(element.outer, [Splice(s - base, e - base, text) for s, e, text in edits])
        old_break = origin.line_break(element)
        if old_break == line_break and origin.indent == xml.indent:
            return markup
        margin = old_break.lstrip("\r\n")
        line_break = LINE_END.sub("\n", line_break)

        def indented(match: re.Match[str]) -> str:
            if match[1]:
                return match[0]
            levels = match[2].removeprefix(margin).replace(origin.indent, xml.indent)
            return line_break and line_break + levels

        markup = self._text_or_break.sub(indented, LINE_END.sub("\n", markup))
        return markup.replace("\n", xml.newline)

    def _declare_namespaces(self) -> None:
        known = dict(_NAMESPACE.findall(self.origin.text))
        missing = {p for p in known if f"xmlns:{p}" not in self.xml.root.attributes}
        used = {
            prefix
            for splice in (self.splices if missing else ())
            for match in _PREFIXED.finditer(splice.text)
            if (prefix := match[1] or match[2]) in missing and f"xmlns:{prefix}" not in splice.text
        }
        declarations = {f"xmlns:{prefix}": known[prefix] for prefix in sorted(used)}
        root = self.xml.root
        if self._added and root.prefix and not self.origin.root.prefix:
            declarations["xmlns"] = root.attributes.get("xmlns", root.namespace)
        self.splices += self.xml.set_attributes(root, declarations)


def unique(key: str, taken: Container[str], repeats: dict[str, int], joiner: str = "~") -> str:
    """`key`, or where that is taken, `key` with the number of its repeat."""
    free = key
    while free in taken:
        repeats[key] = repeats.get(key, 1) + 1
        free = f"{key}{joiner}{repeats[key]}"
    return free
