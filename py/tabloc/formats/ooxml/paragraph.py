"""A paragraph's items as runs, and a translation of them as items, in any vocabulary.

Codes have short names such as `<b>` and `<link>` in place of their XML, which changes at each
save. So a paragraph stays the same block for as long as it looks the same.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import TypeAlias

from tabloc.formats.ooxml.edits import Markup, MarkupSpan, Rewrite
from tabloc.formats.ooxml.items import (
    MARK,
    OFF,
    Item,
    Mark,
    Object,
    RunGroup,
    RunSpeller,
    RunStyle,
    RunText,
    markup_of,
    texts_in,
)
from tabloc.formats.ooxml.marks import with_marks
from tabloc.inline.looks import ALSO, SHOWN
from tabloc.inline.strings import Tokens, parse
from tabloc.model.runs import MARKUP, Code, Run, Runs, joined, spelled

_STRESS = ("link", "sup", "sub", "b", "i", "u", "s", "highlight", "color")
_DRAWN = _STRESS[:7]
STYLE_NAMES = (*_STRESS, "caps", "font", "size")
"""The first that a style adds to its surroundings names its code."""

# A translator may want these anywhere in the sentence. Other objects at its edges stay there.
_PART_OF_A_SENTENCE = {"field", "math", "symbol", "link", "control"}
# These share a code and are filled in their first order, so that no range can end before it starts.
_IN_ORDER = {MARK, "tab", "br"}

# A person may use these where the source has none, and they hold for all that is inside them.
_EMPHASIS = {"<b>": "b", "<i>": "i"}

_Token: TypeAlias = str | Code | Object | Mark


def read_text(text: str) -> Runs:
    return parse(text, Tokens.DOUBLE_BRACES)


class Paragraph:
    seen_on_a_space = frozenset({"u", "s", "highlight", "shd", "bdr", "vanish", "link"})

    def __init__(self, items: list[Item], span: MarkupSpan) -> None:
        """`span` is where the items stand in their part, and what a translation replaces."""
        self.items, self.span = items, span
        self.properties: dict[str, str] = {}
        """For its block."""
        self.objects: defaultdict[str, list[Object]] = defaultdict(list)
        self.groups: dict[str, tuple[RunGroup, RunStyle]] = {}
        self.styles: dict[str, RunStyle] = {}
        """These three go by the spelling of a code."""
        self._names: dict[RunStyle | Markup, str] = {}
        self._labels: Counter[str] = Counter()
        self._around: list[tuple[list[Item], RunGroup | None, list[Item]]] = []
        sentence = self._sentence(items)
        self._typical = {"": self._typical_styles(sentence)}
        self.base = self._dominant(sentence, RunStyle())
        self._marked = _with_quoted_kept(list(self._tokens(sentence, self.base)))
        for token in self._marked:
            if isinstance(token, Object):
                self.objects[code := self._placeholder(token).data].append(token)
                self.properties |= {SHOWN + code: token.shown} if token.shown else {}
        self.source = self._runs(self._marked)

    def _sentence(self, items: list[Item]) -> list[Item]:
        """Set aside what is round the text, which then needs no codes."""
        while inside := [index for index, item in enumerate(items) if not _stays_at_edge(item)]:
            start, end = inside[0], inside[-1] + 1
            only = items[start]
            if len(inside) > 1 or not isinstance(only, RunGroup):
                self._around.append((items[:start], None, items[end:]))
                return items[start:end]
            self._around.append((items[:start], only, items[end:]))
            items = only.items
        return []

    def _typical_styles(self, items: list[Item]) -> dict[RunStyle, RunStyle]:
        """Runs that look alike may differ in spacing. A translation gets that of most text."""
        lengths: Counter[tuple[RunStyle, tuple[tuple[str, str], ...]]] = Counter()
        for item in items:
            if isinstance(item, RunText):
                lengths[item.style, item.style.properties] += len(item.text.strip())
        return {style: style for (style, _), _ in reversed(lengths.most_common())}

    def _dominant(self, items: list[Item], otherwise: RunStyle) -> RunStyle:
        """Emphasis is the code however long it is, so a translation reads back with the same."""
        most = commonest_style(items, otherwise)
        plainer = (
            item.style
            for item in items
            if isinstance(item, RunText) and item.text.strip() and item.style.key < most.key
            if all(name in _STRESS and value != OFF for name, value in most.key - item.style.key)
        )
        return min(plainer, key=lambda style: len(style.key), default=most)

    def _style_label(self, style: RunStyle, base: RunStyle) -> str:
        added = {name for name, value in style.key - base.key if value != OFF}
        return next((name for name in STYLE_NAMES if name in added), "style")

    def _tokens(self, items: list[Item], base: RunStyle) -> Iterator[_Token]:
        current = base
        # What lies between two texts is inside a style's tags only if both texts are.
        between: list[_Token] = []
        for item in _with_marks_merged(items):
            if isinstance(item, Object):
                self._placeholder(item)  # It is numbered in turn with the groups.
                between.append(item)
            elif isinstance(item, Mark):
                between.append(item)
            elif isinstance(item, RunGroup):
                between += self._group(item, base)
            elif item.text.isspace() and not self._shows_on_space(item.style, current):
                between.append(item.text)
            else:
                changes = item.style != current
                if changes and current != base:
                    yield self._style_codes(current, base)[1]
                yield from between
                between = []
                if changes and item.style != base:
                    yield self._style_codes(item.style, base)[0]
                current = item.style
                yield item.text
        if current != base:
            yield self._style_codes(current, base)[1]
        yield from between

    def _shows_on_space(self, one: RunStyle, other: RunStyle) -> bool:
        return any(name in self.seen_on_a_space for name, _ in one.key ^ other.key)

    def _name(self, key: RunStyle | Markup, label: str) -> str:
        if key not in self._names:
            self._labels[label] += 1
            self._names[key] = label + str(self._labels[label]) * (self._labels[label] > 1)
        return self._names[key]

    def _placeholder(self, item: Object) -> Code:
        name = item.label if item.label in _IN_ORDER else self._name(item.markup, item.label)
        return Code("placeholder", MARKUP, f"<{name}/>")

    def _group(self, group: RunGroup, outer: RunStyle) -> list[_Token]:
        start, end = _pair(self._name(group.opening, group.label))
        if start.data not in self.groups:
            self.groups[start.data] = group, self._dominant(group.items, outer)
            self._typical[start.data] = self._typical_styles(group.items)
        return [start, *self._tokens(group.items, self.groups[start.data][1]), end]

    def _style_codes(self, style: RunStyle, base: RunStyle) -> tuple[Code, Code]:
        codes = _pair(self._name(style, self._style_label(style, base)))
        if codes[0].data not in self.styles:
            self.styles[codes[0].data] = style
            added = [name for name in _DRAWN if style.has(name) and not base.has(name)]
            if len(added) > 1:
                self.properties[ALSO + codes[0].data] = " ".join(added[1:])
        return codes

    def _runs(self, tokens: Iterable[_Token]) -> Runs:
        seen = (
            self._placeholder(token) if isinstance(token, Object) else token
            for token in tokens
            if not isinstance(token, Mark)
        )
        return joined(
            run
            for piece in joined(seen)
            for run in (read_text(piece) if isinstance(piece, str) else (piece,))
        )

    def runs_of(self, items: list[Item]) -> Runs:
        """Other text among its own objects, groups and styles, with its codes."""
        return self._runs(self._tokens(items, self.base))

    def read_back(self, translation: "Paragraph") -> Runs:
        """Its text with these codes. Alone, it may take another style for its usual one."""
        theirs = translation.source
        if translation._named_styles() == self._named_styles() or not self.fits(theirs):
            return theirs
        items = translation.items_of(theirs)
        if not {text.style for text in texts_in(items)} <= {*self._named_styles().values()}:
            return theirs
        return self.runs_of(list(self._adopted(items, translation)))

    def _named_styles(self) -> dict[str, RunStyle]:
        return {"": self.base, **self.styles, **{c: base for c, (_, base) in self.groups.items()}}

    def _adopted(self, items: list[Item], owner: "Paragraph") -> Iterator[Item]:
        for item in items:
            if isinstance(item, Object):
                yield from (self.objects[owner._placeholder(item).data][0], Mark(()))
            elif isinstance(item, RunGroup):
                group, _ = self.groups[f"<{owner._names[item.opening]}>"]
                yield group._replace(items=list(self._adopted(item.items, owner)))
            else:
                yield item

    def fits(self, target: Runs) -> bool:
        """Not if the target would lose or repeat something other than a style."""
        return self._structure(target) == self._structure(self.source)

    def _structure(self, runs: Runs) -> Counter[str]:
        return Counter(
            run.data
            for run in runs
            if isinstance(run, Code)
            and run.type == MARKUP
            and (run.role == "placeholder" or run.data in self.groups)
        )

    def items_of(self, target: Iterable[Run | Mark]) -> list[Item]:
        """The items that a text with its codes stands for, without those round it."""
        objects = {name: iter(alike) for name, alike in self.objects.items()}
        result: list[Item] = []
        opened = [(self.base, result, self._typical[""], frozenset[str]())]
        for run in target:
            style, items, typical, emphasis = opened[-1]
            if isinstance(run, Mark):
                items.append(run)
            elif not (isinstance(run, Code) and run.type == MARKUP):
                text, style = spelled((run,)), typical.get(style, style)
                if emphasis:
                    style = replace(style, added=frozenset(n for n in emphasis if not style.has(n)))
                if items and isinstance(last := items[-1], RunText) and last.style == style:
                    items[-1] = last._replace(text=last.text + text)
                else:
                    items.append(RunText((), text, style))
            elif run.role == "placeholder":
                items += filter(None, [next(objects.get(run.data, iter(())), None)])
            elif run.role == "close":
                del opened[max(len(opened) - 1, 1) :]
            elif run.data in self.groups:
                group, style = self.groups[run.data]
                items.append(group := group._replace(items=[]))
                opened.append((style, group.items, self._typical[run.data], emphasis))
            else:
                own, name = self.styles.get(run.data), _EMPHASIS.get(run.data)
                if name and (own is None or own.has(name)):
                    emphasis |= {name}
                opened.append((own or style, items, typical, emphasis))
        return result

    def surrounded(self, items: list[Item]) -> list[Item]:
        for before, group, after in reversed(self._around):
            items = [*before, *([group._replace(items=items)] if group else items), *after]
        return items

    def translated(self, target: Runs, spell: RunSpeller) -> Rewrite | None:
        if not self.fits(target):
            return None
        source = [self._placeholder(t) if isinstance(t, Object) else t for t in self._marked]
        items = self.items_of(with_marks(source, target, self.groups))
        return Rewrite(*self.span, markup_of(self.surrounded(items), spell))


def commonest_style(items: list[Item], otherwise: RunStyle) -> RunStyle:
    """The style of most of the text, or the plainest one where two styles share it about evenly."""
    lengths: Counter[RunStyle] = Counter()
    for item in items:
        if isinstance(item, RunText):
            lengths[item.style] += len(item.text.strip())
    longest = max(lengths.values(), default=0)
    common = (style for style, length in lengths.most_common() if length * 2 >= longest)
    return min(common, key=lambda style: len(style.key), default=otherwise)


def _pair(name: str) -> tuple[Code, Code]:
    return Code("open", MARKUP, f"<{name}>"), Code("close", MARKUP, f"</{name}>")


def _stays_at_edge(item: Item) -> bool:
    if isinstance(item, Object):
        return item.label not in _PART_OF_A_SENTENCE
    return isinstance(item, Mark) or (isinstance(item, RunText) and item.text.isspace())


def _with_marks_merged(items: list[Item]) -> Iterator[Item]:
    for is_mark, group in groupby(items, lambda i: isinstance(i, Object) and i.label == MARK):
        alike = list(group)
        yield from [Object(markup_of(alike), MARK)] if is_mark else alike


def _with_quoted_kept(tokens: Sequence[_Token]) -> list[_Token]:
    """A quoted range keeps its codes if an end of it has only words on both sides."""
    loose: set[str] = set()
    waiting: list[str] = []
    after_words = False
    for token in tokens:
        if isinstance(token, Mark):
            waiting += [token.range] * (token.is_quoted and after_words)
        else:
            after_words = isinstance(token, str)
            loose.update(waiting if after_words else ())
            waiting = []
    return [
        Object(token.markup, MARK) if isinstance(token, Mark) and token.range in loose else token
        for token in tokens
    ]
