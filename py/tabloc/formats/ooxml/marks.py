"""Where bookmarks and the like go in a translation, which was made without them.

A mark stays beside its code or at its sentence's end. A range goes round its own words if the
translation has them. Any other goes to the edge of a word, as far along as it was.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate

from tabloc.formats.ooxml.items import Mark
from tabloc.model.runs import Code, Run, Runs

_CODE = "\ufffc"
_SENTENCE_END = re.compile(r"[.!?؟।]\s+|[。！？]")
_WORD = re.compile(r"[\u3040-\u9fff]|[^\s\ufffc\u3040-\u9fff.,;:!?()“”„«»\"،。、，]+")


class _Line:
    """Runs with one place for each character and each code."""

    def __init__(self, runs: Sequence[Run], groups: Collection[str]) -> None:
        self.text = "".join(run if isinstance(run, str) else _CODE for run in runs)
        self.codes: dict[tuple[str, int], int] = {}
        self.groups = [""]
        """The innermost group round each place."""
        counts: defaultdict[str, int] = defaultdict(int)
        opened = [("", "")]
        for run in runs:
            if isinstance(run, Code):
                counts[run.data] += 1
                self.codes[run.data, counts[run.data]] = len(self.groups) - 1
                if run.data in groups:
                    opened.append((run.data, f"</{run.data[1:]}"))
                elif run.data == opened[-1][1]:
                    opened.pop()
            self.groups += [opened[-1][0]] * _length(run)

    def sentence_ends(self) -> list[re.Match[str]]:
        return [end for end in _SENTENCE_END.finditer(self.text) if end.end() < len(self.text)]


class _Correspondence:
    def __init__(self, source: _Line, target: _Line) -> None:
        self._source, self._target = source, target
        self._before = {0: 0}
        self._after = {len(source.text): len(target.text)}
        ends = source.sentence_ends(), target.sentence_ends()
        for old, new in zip(*ends, strict=True) if len(ends[0]) == len(ends[1]) else ():
            self._after[old.start() + 1] = new.start() + 1
            self._before[old.end()] = new.end()
        for key in source.codes.keys() & target.codes.keys():
            self._before[source.codes[key]] = target.codes[key]
            self._after[source.codes[key] + 1] = target.codes[key] + 1
        self._known = sorted((self._before | self._after).items())
        self._edges: defaultdict[tuple[str, bool], list[int]] = defaultdict(list)
        words = [word.span() for word in _WORD.finditer(target.text)]
        fixed = {0, len(target.text), *(at + n for at in target.codes.values() for n in (0, 1))}
        for starts in (True, False):
            for place in sorted(fixed.union(span[not starts] for span in words)):
                self._edges[target.groups[place], starts].append(place)

    def place(self, old: int, *, starts: bool) -> int:
        near, far = (self._before, self._after) if starts else (self._after, self._before)
        group = self._source.groups[old]
        for known in (near, far):
            if old in known and self._target.groups[known[old]] == group:
                return known[old]
        index = max(bisect_left(self._known, (old, 0)), 1)
        (start, new_start), (end, new_end) = self._known[index - 1 : index + 1]
        if new_end < new_start:
            (start, new_start), (end, new_end) = self._known[0], self._known[-1]
        guess = new_start + (new_end - new_start) * (old - start) / (end - start)
        edges = self._edges[group, starts] or [0]
        index = bisect_left(edges, guess)
        return min(edges[max(index - 1, 0) : index + 1], key=lambda edge: abs(edge - guess))

    def span(self, start: int, end: int) -> tuple[int, int]:
        first, last = self.place(start, starts=True), self.place(end, starts=False)
        if start == end:
            return first, first
        words, text = self._source.text[start:end], self._target.text
        if _CODE not in words and text.count(words) == 1:
            found = text.index(words)
            is_word = not text[found - 1 : found].isalnum() and len(words) > 1
            if is_word and self._target.groups[found] == self._source.groups[start]:
                return found, found + len(words)
        if first < last:
            return first, last
        if last < first and start in self._before and end in self._after:
            return last, first
        edges = self._edges[self._target.groups[first], False]
        index = bisect_left(edges, first + 1)
        return (first, edges[index]) if index < len(edges) else (last, first)


def _length(run: Run) -> int:
    return len(run) if isinstance(run, str) else 1


def with_marks(
    source: Sequence[Run | Mark], target: Runs, groups: Collection[str]
) -> Iterator[Run | Mark]:
    """The target with the source's marks. Each stays inside the one of `groups` that held it."""
    lengths = (0 if isinstance(run, Mark) else _length(run) for run in source)
    marks = [(at, m) for at, m in zip(accumulate(lengths), source, strict=True) if type(m) is Mark]
    if not marks:
        yield from target
        return
    runs = [run for run in source if not isinstance(run, Mark)]
    pairing = _Correspondence(_Line(runs, groups), _Line(target, groups))
    places: list[int] = []
    begun: dict[str, int] = {}
    for number, (at, mark) in enumerate(marks):
        if mark.range in begun and not mark.starts:
            first = begun.pop(mark.range)
            places[first], place = pairing.span(marks[first][0], at)
        elif number and not mark.range and marks[number - 1][0] == at:
            place = places[-1]  # A comment's reference follows the end of its range.
        else:
            place = pairing.place(at, starts=mark.starts)
        if mark.starts:
            begun[mark.range] = number
        places.append(place)
    waiting = sorted(range(len(marks)), key=places.__getitem__)[::-1]
    offset = 0
    for run in target:
        cut, end = 0, offset + _length(run)
        while waiting and (place := places[waiting[-1]]) < end:
            if isinstance(run, str) and place - offset > cut:
                yield run[cut : place - offset]
                cut = place - offset
            yield marks[waiting.pop()][1]
        yield run[cut:] if isinstance(run, str) else run
        offset = end
    yield from (marks[number][1] for number in reversed(waiting))
