"""Adds and removes entries in a file where each takes whole lines."""

from tabloc.formats.text import LINE_END, Splice, TextFile


class Placer:
    """Puts new entries beside their neighbours. It is told of the source's entries in order."""

    def __init__(self, file: TextFile, gap: str) -> None:
        self._file = file
        self._gap = LINE_END.sub(file.newline, gap)
        self._splices: list[Splice] = []
        self._waiting: list[str] = []
        self._offset: int | None = None

    def pass_by(self, start: int, end: int) -> None:
        """The file has this entry already, there."""
        self._splices += (Splice(start, start, text + self._gap) for text in self._waiting)
        self._waiting.clear()
        self._offset = end

    def add(self, text: str) -> None:
        if self._offset is None:
            self._waiting.append(text)
        else:
            self._splices.append(Splice(self._offset, self._offset, self._gap + text))

    def splices(self) -> list[Splice]:
        if not self._waiting:
            return self._splices
        text, newline = self._file.text, self._file.newline
        entries = self._gap.join(self._waiting)
        ends_line = not text or text.endswith(("\n", "\r"))
        return [Splice(len(text), len(text), entries + newline if ends_line else newline + entries)]


def refilled(spans: list[tuple[int, int]], texts: list[str], gap: str) -> list[Splice]:
    """Put `texts`, of which there is at least one, in the places of a row of entries.

    What is between the places stays. Further texts follow the last, each after `gap`.
    """
    shared = min(len(spans), len(texts))
    splices = [Splice(*span, text) for span, text in zip(spans, texts, strict=False)]
    further = "".join(gap + text for text in texts[shared:])
    return [*splices, Splice(spans[shared - 1][1], spans[-1][1], further)]


def removals(text: str, spans: list[tuple[int, int]]) -> list[Splice]:
    """Take out entries, each with its line end if it has its lines to itself."""
    splices = []
    for start, end in spans:
        line_end = LINE_END.match(text, end) if text[start - 1 : start] in "\r\n" else None
        splices.append(Splice(start, line_end.end() if line_end else end, ""))
    if splices and splices[-1].end == len(text):
        # The file still ends as it did: with one line end, or with none.
        start = len(text)
        while start:
            if splices and splices[-1].end == start:
                start = splices.pop().start
            elif text[start - 1] in "\r\n" and not text.endswith(("\\\n", "\\\r\n"), 0, start):
                start -= 1
            else:
                break
        ending = LINE_END.match(text, start) if start and text[-1] in "\r\n" else None
        splices.append(Splice(start, len(text), ending[0] if ending else ""))
    return splices
