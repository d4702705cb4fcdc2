"""The ranges in which wording matters, and the search for the one that a cell lies in."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping
from fnmatch import translate
from typing import TypeAlias

from tabloc.formats.spreadsheet.areas import Area, CellPlace

Wording: TypeAlias = str | re.Pattern[str] | None
"""Which texts matter in a range: those equal to one, those that match, or with None all."""

_MAX_PATTERNS = 50
_WILDCARD = re.compile(r"~([*?~])|(\[)")


def like(criterion: str) -> Wording:
    """With a spreadsheet's wildcards."""
    if not any(sign in criterion for sign in "*?~"):
        return criterion
    glob = _WILDCARD.sub(lambda match: f"[{match[1] or match[2]}]", criterion.casefold())
    return re.compile(translate(glob))


class _RowSpans:
    def __init__(self) -> None:
        self._spans: list[tuple[int, int, str]] = []
        self._tops: list[int] = []

    def add(self, top: int, bottom: int, reason: str) -> None:
        self._spans.append((top, bottom, reason))
        self._tops = []

    def reason(self, row: int) -> str:
        if not self._tops:  # Keep those that reach further than any that starts above them.
            ordered, self._spans = sorted(self._spans), []
            for span in ordered:
                if not self._spans or span[1] > self._spans[-1][1]:
                    self._spans.append(span)
            self._tops = [span[0] for span in self._spans]
        index = bisect_right(self._tops, row) - 1
        return self._spans[index][2] if index >= 0 and row <= self._spans[index][1] else ""


class Holds:
    def __init__(self, texts: Mapping[CellPlace, str]) -> None:
        self._texts = texts
        self._rows: dict[str, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
        for sheet, row, column in sorted(texts):
            self._rows[sheet][column].append(row)
        self._columns = {sheet: sorted(columns) for sheet, columns in self._rows.items()}
        self._seen: set[tuple[Area, Wording]] = set()
        self._spans: dict[tuple[str, int, Wording], _RowSpans] = defaultdict(_RowSpans)
        self._patterns: dict[tuple[str, int], dict[re.Pattern[str], None]] = defaultdict(dict)

    def _columns_in(self, area: Area) -> list[int]:
        columns = self._columns.get(area.sheet, [])
        return columns[bisect_left(columns, area.left) : bisect_right(columns, area.right)]

    def texts_in(self, area: Area) -> Iterator[str]:
        return (self._texts[place] for place in self.places_in(area))

    def places_in(self, area: Area) -> Iterator[CellPlace]:
        for column in self._columns_in(area):
            rows = self._rows[area.sheet][column]
            for row in rows[bisect_left(rows, area.top) : bisect_right(rows, area.bottom)]:
                yield CellPlace(area.sheet, row, column)

    def add(self, area: Area, reason: str, wording: Wording = None) -> None:
        columns = self._columns_in(area)
        if not columns or (area, wording) in self._seen:
            return
        self._seen.add((area, wording))
        for column in columns:
            key = wording.strip().casefold() if isinstance(wording, str) else wording
            if isinstance(key, re.Pattern):
                patterns = self._patterns[area.sheet, column]
                if key in patterns or len(patterns) < _MAX_PATTERNS:
                    patterns[key] = None
                else:
                    key = None
            self._spans[area.sheet, column, key].add(area.top, area.bottom, reason)

    def reason(self, place: CellPlace, text: str) -> str:
        sheet, row, column = place
        folded = text.casefold()
        patterns = (p for p in self._patterns.get((sheet, column), ()) if p.match(folded))
        for key in (None, folded.strip(), *patterns):
            if (spans := self._spans.get((sheet, column, key))) and (reason := spans.reason(row)):
                return reason
        return ""
