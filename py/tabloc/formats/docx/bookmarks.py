"""The paragraphs that a table of contents or a cross-reference repeats."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterator

from tabloc.formats.docx.styles import paragraph_around, value_of
from tabloc.formats.xml import Element, XmlFile

_LEADS_TO = re.compile(r'(?i)\b(?:PAGEREF\s+|HYPERLINK\s+\\l\s+)"?([^\s"]+)')
_NUMBER = r"(?:[\d.]+\s+|[^\t]{1,24}\t)?"
_UNLINKED = re.compile(rf"({_NUMBER}(.+?))(?:\t\w{{1,8}})?")


class Bookmarks:
    def __init__(self, body: XmlFile, hidden: Collection[Element]) -> None:
        self._xml, self._hidden = body, hidden
        self.around: dict[str, Element] = {}
        """By name, the paragraph whose words a bookmark encloses: all of them, and no others."""
        self.entries: dict[Element, Element] = {}
        """Each line of a table of contents or of figures, with its heading or caption."""
        if "REF" not in (text := body.text.upper()) and "TOC" not in text:
            return
        self._texts: defaultdict[Element | None, list[Element]] = defaultdict(list)
        self._places: list[int] = []
        for element in body.root.descendants("t"):
            if element not in hidden and element.inner.strip():
                self._texts[paragraph_around(element)].append(element)
                self._places.append(element.start)
        self._at_start: dict[str, Element] = {}
        self._find_paragraphs()
        self._find_entries()

    def _find_paragraphs(self) -> None:
        root = self._xml.root
        ends = {value_of(end, "id"): end.start for end in root.descendants("bookmarkEnd")}
        firsts = {texts[0].start: p for p, texts in self._texts.items() if p}
        for start in root.descendants("bookmarkStart"):
            name, end = value_of(start, "name") or "", ends.get(value_of(start, "id"), 0)
            first, last = bisect_left(self._places, start.start), bisect_left(self._places, end)
            following = firsts.get(self._places[first]) if first < len(self._places) else None
            if not (paragraph := paragraph_around(start) or following):
                continue
            if not (texts := self._texts.get(paragraph)) or texts[0].start < start.start:
                continue
            if texts[-1].start < end and self._places[last - 1] < paragraph.end:
                self.around[name] = paragraph
            elif end < texts[0].start and "instrText" not in self._xml.text[start.start : end]:
                self._at_start[name] = paragraph

    def _find_entries(self) -> None:
        lines, marked = dict.fromkeys(self._lines()), self._at_start | self.around
        by_words: dict[str, Element] = {}
        for line in lines:
            if names := list(self._destinations(line)):
                heading = marked.get(names[0])
            else:
                by_words = by_words or {
                    self._words(p): p for p in self._texts if p and p not in lines
                }
                found = _UNLINKED.fullmatch(self._words(line))
                heading = (by_words.get(found[1]) or by_words.get(found[2])) if found else None
            if heading and heading not in lines:
                self.entries[line] = heading

    def _lines(self) -> Iterator[Element]:
        """The paragraphs with words in the result of a TOC field."""
        fields: list[str] = []
        for element in self._xml.root.descendants("fldChar", "instrText", "t"):
            edge = value_of(element, "fldCharType")
            if edge == "begin":
                fields.append("")
            elif edge == "end":
                del fields[-1:]
            elif element.name == "instrText" and fields:
                fields[-1] += self._xml.text_of(element)
            elif element.name == "t" and any(f.upper().split()[:1] == ["TOC"] for f in fields):
                paragraph = paragraph_around(element)
                if paragraph and paragraph in self._texts:
                    yield paragraph

    def _destinations(self, line: Element) -> Iterator[str]:
        yield from filter(None, (value_of(a, "anchor") for a in line.descendants("hyperlink")))
        instructions = (
            self._xml.text_of(e) if e.name == "instrText" else f" {value_of(e, 'instr') or ''} "
            for e in line.descendants("instrText", "fldSimple", "fldChar")
        )
        yield from _LEADS_TO.findall("".join(instructions))

    def _words(self, paragraph: Element) -> str:
        return "".join(
            self._xml.text_of(e) if e.name == "t" else "\t"
            for e in paragraph.descendants("t", "tab")
            if e not in self._hidden and e.parent and e.parent.name == "r"
        ).strip()
