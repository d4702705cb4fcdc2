"""Texts that are not paragraphs of their own: list labels, and what repeats a heading."""

import re
from collections.abc import Container, Iterable, Iterator

from tabloc.formats.ooxml.edits import MarkupSpan, Rewrite
from tabloc.formats.ooxml.items import (
    MARK,
    Item,
    Object,
    RunGroup,
    RunSpeller,
    RunStyle,
    RunText,
    markup_of,
)
from tabloc.formats.ooxml.paragraph import Paragraph
from tabloc.formats.text import Splice, spliced
from tabloc.formats.xml import Element, XmlFile
from tabloc.model.runs import Runs

_NUMBER = "\0"
_LIST_FORMATS = ("loext:num-list-format", "style:num-list-format")
_LEVELS = re.compile(r"%\d+%(?:.*%\d+%)?")
_ENTRY_NUMBER = re.compile(r"(?:\w+ )?(?:\d[\d.]*|[IVXLCivxlc]+[.)]|[A-Za-z][.)])[\s.):–-]*|\s*")
_LONGEST_NUMBER = 30


def shown_text(items: Iterable[Item]) -> str:
    """As a table of contents repeats it."""
    pieces = []
    for item in items:
        if isinstance(item, RunText):
            pieces.append(item.text)
        elif isinstance(item, RunGroup):
            pieces.append(shown_text(item.items))
        elif isinstance(item, Object) and item.label not in ("note", "image", MARK):
            pieces.append(item.shown or " " * (item.label in ("tab", "br")))
    return "".join(pieces)


class OdfListLabel(Paragraph):
    """The words round a list's number, as in "Article 1"."""

    def __init__(self, xml: XmlFile, level: Element) -> None:
        self._xml, self._level = xml, level
        before, after = (level.attributes.get(f"style:num-{e}", "") for e in ("prefix", "suffix"))
        texts = [[RunText((text,), text, RunStyle())] * bool(text) for text in (before, after)]
        items: list[Item] = [*texts[0], Object((_NUMBER,), "field", None, "1"), *texts[1]]
        super().__init__(items, MarkupSpan(level.start, level.content_start))

    def translated(self, target: Runs, spell: RunSpeller) -> Rewrite | None:
        if not (rewrite := super().translated(target, lambda text, _: text.replace(_NUMBER, ""))):
            return None
        before, _, after = "".join(map(str, rewrite.markup)).partition(_NUMBER)
        values = {"style:num-prefix": before or None, "style:num-suffix": after or None}
        for name in _LIST_FORMATS:
            if levels := _LEVELS.search(self._level.attributes.get(name, "")):
                values[name] = before + levels[0] + after
        start = self._level.start
        edits = self._xml.set_attributes(self._level, values)
        tag = spliced(self._level.start_tag, [Splice(s - start, e - start, t) for s, e, t in edits])
        return Rewrite(*self.span, (tag,))


class Echo:
    """Repeats the words of another paragraph, and so takes its translation."""

    def __init__(
        self, original: Paragraph, items: list[Item], span: MarkupSpan, words: RunText
    ) -> None:
        """`words` is the one of `items`, at any depth, that stands for the original."""
        self._original, self._items, self._span, self._words = original, items, span, words

    def repeating(self, target: Runs, spell: RunSpeller) -> Rewrite:
        text = shown_text(self._original.surrounded(self._original.items_of(target))).strip()
        return Rewrite(*self._span, markup_of(self._filled(self._items, text), spell))

    def _filled(self, items: list[Item], text: str) -> Iterator[Item]:
        for item in items:
            if isinstance(item, RunGroup):
                yield item._replace(items=list(self._filled(item.items, text)))
            else:
                yield self._words._replace(text=text) if item is self._words else item


def as_entry(items: list[Item], known: Container[str]) -> tuple[str, list[Item], RunText] | None:
    """The heading that an entry of a table of contents repeats, with one item for its words."""
    start = 0
    for index, item in enumerate([*items, None]):
        if isinstance(item, RunText):
            continue
        stretch = [each for each in items[start:index] if isinstance(each, RunText)]
        text = "".join(each.text for each in stretch).rstrip()
        for cut in range(min(len(text), _LONGEST_NUMBER)):
            if text[cut:] in known and _ENTRY_NUMBER.fullmatch(text[:cut]):
                words = RunText((), text[cut:], stretch[-1].style)
                number = [RunText((), text[:cut], stretch[0].style)] * bool(cut)
                return words.text, [*items[:start], *number, words, *items[index:]], words
        if isinstance(item, RunGroup) and (found := as_entry(item.items, known)):
            group = item._replace(items=found[1])
            return found[0], [*items[:index], group, *items[index + 1 :]], found[2]
        start = index + 1
    return None
