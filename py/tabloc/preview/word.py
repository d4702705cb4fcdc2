"""A Word document as HTML: its structure and emphasis, without its fonts, colours and pages."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from html import escape

from tabloc.formats.base import Output
from tabloc.formats.docx.document import WordDocument
from tabloc.formats.docx.items import ItemReader
from tabloc.formats.docx.numbers import ListNumbers, number_of
from tabloc.formats.docx.repeats import plain_text
from tabloc.formats.docx.styles import UNKNOWN, Looks, inside, value_of
from tabloc.formats.ooxml.document import XmlPart
from tabloc.formats.ooxml.edits import MarkupSpan
from tabloc.formats.ooxml.items import OFF, Item, Object, RunGroup, RunText
from tabloc.formats.xml import Element
from tabloc.model.blocks import Block
from tabloc.model.runs import MARKUP, Code, spelled

_EMPHASIS = ("b", "i", "u", "s", "sup", "sub")
_PLACES = {
    "header": "header",
    "paragraph": "main",
    "footnote": "section",
    "endnote": "section",
    "comment": "section",
}
_SPACES = {"tab": "\t", "br": "<br>"}
_ALIGNMENTS = {"center": "center", "right": "end", "end": "end"}
_HEADING = re.compile(r"(?i)heading ?([1-9])|title")


class WordPage:
    def __init__(self, document: WordDocument, outputs: Mapping[str, Output]) -> None:
        self._document, self._outputs = document, outputs
        self._sheet, self._notes = document.surroundings[:2]
        self._targets = {key: output.runs for key, output in outputs.items()}
        self._lists = ListNumbers(document.root_of("numbering"), self._sheet)
        for name in document.named("numbering")[:1]:
            for block, value in document.parts[name].values:
                runs = self._targets.get(block.id, block.source)
                self._lists.patterns[value.element] = spelled(runs)
        self._open(document.text_parts[0][0])

    def _open(self, part: XmlPart) -> None:
        self._reader = ItemReader(part.xml, self._document.surroundings)
        self._paragraphs = {pair[1].span.end: pair for pair in part.paragraphs}
        self._repeats = {r.span.end: new for r, new in self._document.followed(part, self._targets)}
        self._quoted = sorted(self._repeats)
        self._pictures = {value.element: block for block, value in part.values}

    def pieces(self) -> Iterator[str]:
        """In small pieces, so that other work can go on between them."""
        yield '<body class="word">'
        order = {kind: place for place, kind in enumerate(_PLACES)}
        parts = sorted(self._document.text_parts, key=lambda p: order.get(p[1], len(order)))
        for part, kind in parts:
            if part.paragraphs or part.values or kind == "paragraph":
                self._open(part)
                tag = _PLACES.get(kind, "footer")
                yield f'<{tag} class="notes">' if tag == "section" else f"<{tag}>"
                yield from self._content(part.xml.root)
                yield f"</{tag}>"
            if kind == "paragraph":
                yield from self._graphics()

    def _graphics(self) -> Iterator[str]:
        """Of charts and SmartArt, the texts alone."""
        shown = {part.name for part, _ in self._document.text_parts}
        seen: set[Block] = set()
        for name, part in self._document.parts.items():
            blocks = dict.fromkeys(b for b, _ in (*part.paragraphs, *part.values) if b not in seen)
            if blocks and name not in shown and next(iter(blocks)).kind in ("chart", "diagram"):
                seen.update(blocks)
                yield f"<figure>{''.join(f'<p>{self._words(b)}</p>' for b in blocks)}</figure>"

    def _words(self, block: Block) -> str:
        runs = self._outputs.get(block.id, Output(block.source)).runs
        words = (run for run in runs if not (isinstance(run, Code) and run.type == MARKUP))
        return escape(spelled(tuple(words)))

    def _content(self, parent: Element, label: str = "") -> Iterator[str]:
        for child in parent.children:
            if child in self._document.hidden:
                continue
            if child.name == "p":
                yield self._paragraph(child, label)
                label = ""
            elif child.name in ("tbl", "tr", "tc"):
                tag = {"tbl": "table", "tr": "tr", "tc": "td"}[child.name]
                span = number_of(inside(child, "tcPr", "gridSpan"), 1)
                yield f'<{tag} colspan="{span}">' if span > 1 else f"<{tag}>"
                yield from self._content(child)
                yield f"</{tag}>"
            elif child.name != "Fallback" and not child.name.endswith("Pr"):
                note = self._notes.get((child.name, value_of(child, "id")), "")
                yield from self._content(child, note)

    def _paragraph(self, element: Element, note: str) -> str:
        if found := self._paragraphs.get(element.content_end):
            block, paragraph = found
            runs = self._outputs.get(block.id, Output(block.source)).runs
            items = paragraph.surrounded(paragraph.items_of(runs))
        else:
            items = self._repeats.get(element.content_end) or self._reader.paragraph(element).items
        context = self._sheet.context(element)
        depth, label = self._lists.label(element) or (0, note)
        html = self._inline(items, self._sheet.given(context))
        holders = [element, *self._sheet.lineage(context[0])]
        tag = _tag_of(holders)
        styles: list[str] = []
        if label:
            html = f'<span class="label">{escape(label)}</span>{html}'
        if label and tag == "p":
            styles += f"margin-inline-start: {2 + 1.5 * depth}em", "text-indent: -2em"
        side = next(filter(None, (value_of(inside(h, "pPr", "jc")) for h in holders)), "")
        if side in _ALIGNMENTS:
            styles.append(f"text-align: {_ALIGNMENTS[side]}")
        shown = (box for box in _boxes(element) if box not in self._document.hidden)
        boxes = "".join(f"<figure>{''.join(self._content(box))}</figure>" for box in shown)
        return (html and f'<{tag} style="{"; ".join(styles)}">{html}</{tag}>') + boxes

    def _inline(self, items: list[Item], given: Looks) -> str:
        pieces = []
        for item in items:
            if isinstance(item, RunText):
                html, looks = escape(item.text), given | dict(item.style.key)
                for tag in _EMPHASIS:
                    if looks.get(tag, OFF) not in (OFF, UNKNOWN):
                        html = f"<{tag}>{html}</{tag}>"
                pieces.append(html)
            elif isinstance(item, RunGroup):
                html = self._inline(item.items, given)
                pieces.append(f"<a>{html}</a>" if item.label == "link" else html)
            elif isinstance(item, Object):
                pieces.append(self._object(item))
        return "".join(pieces)

    def _object(self, item: Object) -> str:
        if item.label == "image" and item.element:
            found = (self._pictures.get(e) for e in item.element.descendants("docPr"))
            if block := next(filter(None, found), None):
                return f'<img alt="{self._words(block)}">'
            return "" if next(item.element.descendants("txbxContent"), None) else "<img>"
        if item.label in ("math", "symbol"):
            return f'<img alt="{item.label}">'
        if item.label == "field" and isinstance(span := item.markup[0], MarkupSpan):
            place = bisect_left(self._quoted, span.start + 1)
            if self._quoted[place : place + 1] and self._quoted[place] < span.end:
                return f"<span>{escape(plain_text(self._repeats[self._quoted[place]]))}</span>"
        tag = {"note": "sup", "link": "a"}.get(item.label, "span")
        return _SPACES.get(item.label) or (item.shown and f"<{tag}>{escape(item.shown)}</{tag}>")


def _tag_of(holders: list[Element]) -> str:
    """A style's id is in the language of the author's Word, and its name in English."""
    for holder in holders:
        name = value_of(holder.find("name")) or value_of(inside(holder, "pPr", "pStyle")) or ""
        if heading := _HEADING.fullmatch(name):
            return f"h{min(int(heading[1] or 1), 6)}"
        if outline := inside(holder, "pPr", "outlineLvl"):
            level = number_of(outline, 9) + 1
            return f"h{min(level, 6)}" if level < 10 else "p"
    return "p"


def _boxes(parent: Element) -> Iterator[Element]:
    for child in parent.children:
        if child.name == "txbxContent":
            yield child
        elif child.name != "Fallback":
            yield from _boxes(child)
