"""A paragraph as runs, and a translation of it as markup.

Codes have short names such as `<b>` and `<link>` in place of their XML, which changes each time
Word saves. So a paragraph stays the same block for as long as it looks the same.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby

from tabloc.formats.docx.items import MARK, Item, Object, RunGroup, RunStyle, WordText, markup_of
from tabloc.formats.docx.language import LanguageMarker
from tabloc.formats.ooxml.edits import Markup, MarkupSpan, Rewrite
from tabloc.formats.xml import Element
from tabloc.inline.strings import Tokens, parse
from tabloc.model.runs import MARKUP, Code, Run, Runs, joined, spelled

# A translator may want these anywhere in the sentence. Other objects at its edges stay there.
_PART_OF_A_SENTENCE = {"field", "math", "symbol", "link", "control"}
# These share a code and are filled in their first order, so that no range can end before it starts.
_IN_ORDER = {MARK, "tab", "br"}
_SEEN_ON_A_SPACE = {"u", "strike", "dstrike", "highlight", "shd", "bdr", "rStyle", "vanish"}
_STYLE_NAMES = {"b": "b", "i": "i", "u": "u", "strike": "s", "vertAlign": "sup", "color": "color"}


def read_text(text: str) -> Runs:
    return parse(text, Tokens.DOUBLE_BRACES)


class WordParagraph:
    def __init__(self, element: Element, items: list[Item]) -> None:
        self._element = element
        self._before: Markup = ()
        self._after: Markup = ()
        self._objects: defaultdict[str, list[Markup]] = defaultdict(list)
        self._groups: dict[str, tuple[RunGroup, RunStyle]] = {}
        self._styles: dict[str, RunStyle] = {}
        self._style_names: dict[RunStyle, str] = {}
        self._labels: Counter[str] = Counter()
        sentence = self._sentence(items)
        self._base = _dominant(sentence, RunStyle())
        self.source = joined(
            run
            for piece in joined(self._runs(sentence, self._base))
            for run in (read_text(piece) if isinstance(piece, str) else (piece,))
        )

    def _sentence(self, items: list[Item]) -> list[Item]:
        """Set aside what is round the text, which then needs no codes."""
        while inside := [index for index, item in enumerate(items) if not _stays_at_edge(item)]:
            start, end = inside[0], inside[-1] + 1
            self._before += markup_of(items[:start])
            self._after = markup_of(items[end:]) + self._after
            only = items[start]
            if len(inside) > 1 or not isinstance(only, RunGroup):
                return items[start:end]
            self._before += only.opening
            self._after = only.closing + self._after
            items = only.items
        return []

    def _runs(self, items: list[Item], base: RunStyle) -> Iterator[Run]:
        current = base
        # What lies between two texts is inside a style's tags only if both texts are.
        between: list[Run] = []
        for item in _with_marks_merged(items):
            if isinstance(item, Object):
                between.append(self._placeholder(item))
            elif isinstance(item, RunGroup):
                between += self._group(item, base)
            elif item.text.isspace() and not _shows_on_space(item.style, current):
                between.append(item.text)
            else:
                changes = item.style != current
                if changes and current != base:
                    yield self._style_code(current, base, closing=True)
                yield from between
                between = []
                if changes and item.style != base:
                    yield self._style_code(item.style, base, closing=False)
                current = item.style
                yield item.text
        if current != base:
            yield self._style_code(current, base, closing=True)
        yield from between

    def _numbered(self, label: str) -> str:
        self._labels[label] += 1
        return f"{label}{self._labels[label]}" if self._labels[label] > 1 else label

    def _placeholder(self, item: Object) -> Code:
        name = item.label if item.label in _IN_ORDER else self._numbered(item.label)
        self._objects[f"<{name}/>"].append(item.markup)
        return Code("placeholder", MARKUP, f"<{name}/>")

    def _group(self, group: RunGroup, outer: RunStyle) -> list[Run]:
        name = self._numbered(group.label)
        base = _dominant(group.items, outer)
        self._groups[f"<{name}>"] = group, base
        inner = self._runs(group.items, base)
        return [Code("open", MARKUP, f"<{name}>"), *inner, Code("close", MARKUP, f"</{name}>")]

    def _style_code(self, style: RunStyle, base: RunStyle, *, closing: bool) -> Code:
        if style not in self._style_names:
            self._style_names[style] = self._numbered(_style_name(style, base))
            self._styles[f"<{self._style_names[style]}>"] = style
        name = self._style_names[style]
        return Code("close", MARKUP, f"</{name}>") if closing else Code("open", MARKUP, f"<{name}>")

    def translated(self, target: Runs, language: LanguageMarker) -> Rewrite | None:
        """None if the target would lose or repeat something other than a style."""
        if self._structure(target) != self._structure(self.source):
            return None
        objects = {name: iter(markups) for name, markups in self._objects.items()}
        pieces: list[str | MarkupSpan] = [*self._before]
        opened: list[tuple[RunStyle, Markup]] = [(self._base, ())]
        for run in joined(run if _is_markup(run) else spelled((run,)) for run in target):
            if isinstance(run, str):
                pieces.append(language.runs(run, opened[-1][0]))
            elif isinstance(run, Code):
                if run.role == "placeholder":
                    pieces += next(objects[run.data])
                elif run.role == "close":
                    pieces += opened.pop()[1]
                elif run.data in self._groups:
                    group, style = self._groups[run.data]
                    pieces += group.opening
                    opened.append((style, group.closing))
                else:
                    opened.append((self._styles.get(run.data, opened[-1][0]), ()))
        properties = self._element.find("pPr")
        start = properties.end if properties else self._element.content_start
        return Rewrite(start, self._element.content_end, (*pieces, *self._after))

    def _structure(self, runs: Runs) -> Counter[str]:
        return Counter(
            run.data
            for run in runs
            if isinstance(run, Code)
            and run.type == MARKUP
            and (run.role == "placeholder" or run.data in self._groups)
        )


def _is_markup(run: Run) -> bool:
    return isinstance(run, Code) and run.type == MARKUP


def _stays_at_edge(item: Item) -> bool:
    if isinstance(item, Object):
        return item.label not in _PART_OF_A_SENTENCE
    return isinstance(item, WordText) and item.text.isspace()


def _with_marks_merged(items: list[Item]) -> Iterator[Item]:
    for is_mark, group in groupby(items, lambda i: isinstance(i, Object) and i.label == MARK):
        alike = list(group)
        yield from [Object(markup_of(alike), MARK)] if is_mark else alike


def _dominant(items: list[Item], otherwise: RunStyle) -> RunStyle:
    """The style of most of the text, or the plainest one where two styles share it about evenly."""
    lengths: Counter[RunStyle] = Counter()
    for item in items:
        if isinstance(item, WordText):
            lengths[item.style] += len(item.text.strip())
    longest = max(lengths.values(), default=0)
    common = (style for style, length in lengths.most_common() if length * 2 >= longest)
    return min(common, key=lambda style: len(style.key), default=otherwise)


def _shows_on_space(one: RunStyle, other: RunStyle) -> bool:
    return any(name in _SEEN_ON_A_SPACE for name, _ in one.key ^ other.key)


def _style_name(style: RunStyle, base: RunStyle) -> str:
    added = dict(style.key - base.key)
    if added.get("vertAlign") == "val=subscript":
        return "sub"
    return next((name for key, name in _STYLE_NAMES.items() if key in added), "style")
