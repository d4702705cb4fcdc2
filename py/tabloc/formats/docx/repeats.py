"""Words that repeat a heading. They are written from its translation, and never sent."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from tabloc.formats.ooxml.edits import MarkupSpan
from tabloc.formats.ooxml.items import Item, Object, RunGroup, RunStyle, RunText, texts_in
from tabloc.formats.ooxml.paragraph import Paragraph, commonest_style
from tabloc.formats.xml import Element
from tabloc.model.runs import Runs

LEVEL = re.compile("(%[1-9])")
_PAGE = re.compile(r"\t[^\t]{0,8}\Z")
_NUMBER = re.compile(r"\s*(?:[^\t]{1,24}\t|\d[\d.]*\s+)")


class Repeat(NamedTuple):
    """A line of a table of contents, or a cross-reference's result."""

    heading: Element
    span: MarkupSpan
    items: list[Item]
    is_entry: bool = False

    @property
    def words(self) -> str:
        """Without the page, which Word changes."""
        text = plain_text(self.items)
        return (_PAGE.sub("", text) if self.is_entry else text).strip()

    def agrees_with(self, heading: Paragraph) -> bool:
        title = plain_text(heading.items_of(heading.source)).strip()
        return any(
            line.endswith(title) and (line == title or _NUMBER.fullmatch(line[: -len(title)]))
            for line in (self.words, plain_text(self.items).strip())
        )

    def following(self, heading: Paragraph, target: Runs, labels: Mapping[str, str]) -> list[Item]:
        """`labels` has the translations of list labels, with which an entry may start."""
        text, old = plain_text(self.items), plain_text(heading.items_of(heading.source)).strip()
        start, end = _title_in(text, old) if self.is_entry else (0, len(text))
        style = commonest_style(list(texts_in(self.items)), RunStyle())
        items = self.items
        if target != heading.source:
            words = [
                RunText((), _shown(item), _stressed(style, item, heading.base))
                for item in _leaves(heading.items_of(target))
                if _shown(item)
            ]
            items = _Replacer(start, end, words).within(items)
        number = text[:start].rstrip()
        if label := _translated_label(number, labels):
            items = _Replacer(0, len(number), [RunText((), label, style)]).within(items)
        return items


def plain_text(items: Iterable[Item]) -> str:
    return "".join(map(_shown, _leaves(items)))


def _leaves(items: Iterable[Item]) -> Iterator[Item]:
    for item in items:
        yield from _leaves(item.items) if isinstance(item, RunGroup) else (item,)


def _shown(item: Item) -> str:
    if isinstance(item, Object):
        return {"tab": "\t", "br": " ", "note": ""}.get(item.label, item.shown)
    return item.text if isinstance(item, RunText) else ""


def _title_in(entry: str, heading: str) -> tuple[int, int]:
    """Between its number and its page. It may be of an earlier wording of the heading."""
    title = _PAGE.sub("", entry).rstrip()
    for line in (title, entry.rstrip()):
        if heading and line.endswith(heading):
            return len(line) - len(heading), len(line)
    number = None if _NUMBER.match(heading) else _NUMBER.match(title)
    return number.end() if number else 0, len(title)


def _stressed(style: RunStyle, item: Item, base: RunStyle) -> RunStyle:
    """With the emphasis that these words have within the heading."""
    if not isinstance(item, RunText):
        return style
    added = {name for name in "bi" if item.style.has(name) and not base.has(name)}
    raised = [each for each in item.style.properties if each[0] == "vertAlign"]
    properties = tuple(dict([*style.properties, *raised]).items())
    return replace(style, properties=properties, added=item.style.added | added)


def _translated_label(number: str, labels: Mapping[str, str]) -> str:
    for source, target in labels.items():
        pieces = LEVEL.split(source.strip())
        if found := re.fullmatch(r"(\w{1,12})".join(map(re.escape, pieces[::2])), number):
            values = dict(zip(pieces[1::2], found.groups(), strict=True))
            return "".join(values.get(piece, piece) for piece in LEVEL.split(target.strip()))
    return ""


class _Replacer:
    """Puts new items in place of a stretch of `plain_text`, and keeps all that shows nothing."""

    def __init__(self, start: int, end: int, new: Iterable[Item]) -> None:
        self._start, self._end, self._new, self._at = start, end, list(new), 0

    def within(self, items: list[Item]) -> list[Item]:
        result: list[Item] = []
        for item in items:
            text = _shown(item)
            start, end = self._start - self._at, self._end - self._at
            self._at += len(text)
            if isinstance(item, RunGroup):
                result.append(item._replace(items=self.within(item.items)))
            elif not text or end <= 0 or start >= len(text):
                result.append(item)
            else:
                style = item.style if isinstance(item, RunText) else RunStyle()
                before, after = (RunText((), t, style) for t in (text[: max(start, 0)], text[end:]))
                result += [*[before] * bool(before.text), *self._new, *[after] * bool(after.text)]
                self._new = []
        return result
