"""Spreads a translated sentence back over its cues, and each cue's share over its lines."""

from collections.abc import Sequence
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple
from unicodedata import category

from tabloc.formats.subtitles.scripts import IDEOGRAPHIC, UNSPACED, ends_sentence, width
from tabloc.formats.subtitles.turns import stripped
from tabloc.model.blocks import Block
from tabloc.model.runs import MARKUP, Code, Run, Runs, spelled

LINE_WIDTH = 42
"""The usual limit of broadcasters, in columns."""

_CLAUSE_ENDS = ",;:，、；：،؛–—"
_NEVER_FIRST = "ぁぃぅぇぉっゃゅょァィゥェォッャュョー々ะาำๅๆຳ\u200d"
_NEVER_LAST = "เแโใไເແໂໃໄ\u17d2\u1039\u200d"
# What a break costs, as a share of a cue's length by which it may miss the ideal place instead.
_CLAUSE, _PHRASE, _WORD, _CHARACTER, _MISREAD, _DESPERATE = 0.0, 0.2, 0.3, 0.5, 1.5, 4.0
_OWN_BREAK = -0.2
_GAPS = (" ", "\n")


class SpreadCue(NamedTuple):
    start: float
    end: float
    lines: list[Runs]


def spread(block: Block, target: Runs) -> list[SpreadCue]:
    """How `target` will be shown: for each cue of a subtitle's block, its times and lines.

    A style that crosses a cue's end is closed there and opened again. A text with fewer words than
    cues stays on screen through several. A cue with line breaks of its own gets no others, and
    empty lines part the cues if there are as many as that takes.
    """
    times = [pair.split("-") for pair in block.properties["times"].split()]
    shares = [int(share) for share in block.properties["shares"].split()]
    max_lines = [int(count) for count in block.properties["max_lines"].split()]
    text = stripped(target, keeps_breaks=True)
    parts = _at_own_breaks(text, 2)
    parts = restyled(parts if len(parts) == len(shares) else _divided(text, shares))
    cues: list[SpreadCue] = []
    for index, ((start, end), limit) in enumerate(zip(times, max_lines, strict=True)):
        part = parts[index * len(parts) // len(times)]
        columns = sum(map(_width, part))
        count = min(limit, -(-columns // LINE_WIDTH)) or 1
        own = _at_own_breaks(part, 1)
        lines = own if len(own) > 1 else _divided(stripped(part), [1] * count)
        cues.append(SpreadCue(float(start), float(end), list(map(stripped, lines))))
    return cues


def _units(runs: Runs) -> list[Run]:
    return [unit for run in runs for unit in (run if isinstance(run, str) else (run,))]


def _at_own_breaks(runs: Runs, least: int) -> list[Runs]:
    """Cut wherever that many line breaks stand between two pieces of text."""
    if not any(isinstance(run, str) and "\n" in run for run in runs):
        return [runs]
    units = _units(runs)
    places = [place for place, cost in _breaks(units) if cost == _OWN_BREAK]
    places = [place for place in places if units[place : place + least] == ["\n"] * least]
    return [_text(units[start:end]) for start, end in pairwise([0, *places, len(units)])]


def with_breaks(runs: Runs, cues: Sequence[Sequence[str]]) -> Runs:
    """A sentence with the breaks that spread it as it was: these `cues`, each with its lines."""
    breaks, count = {}, 0
    for lines in cues:
        for line in lines:
            count += _filled(line)
            breaks[count] = "\n"
        breaks[count] = "\n\n"
    del breaks[count]
    result: list[Run] = []
    count = 0
    for unit in _units(runs):
        is_closing = isinstance(unit, Code) and unit.role == "close"
        if count in breaks and not is_closing:
            result.append(breaks.pop(count))
        result.append(unit)
        if not (isinstance(unit, Code) and unit.type == MARKUP):
            count += _filled(spelled((unit,)))
    return stripped(result, keeps_breaks=True)


def _filled(text: str) -> int:
    """A no-break space counts, as it belongs to its line."""
    return sum(character not in _GAPS for character in text)


def _width(run: Run) -> int:
    if isinstance(run, str):
        return width(run)
    return len(run.data) if isinstance(run, Code) and run.type == "url" else 0


def _breaks(units: Sequence[Run]) -> list[tuple[int, float]]:
    """Each place where a line may end, with its cost. Between any two there is text."""
    breaks: list[tuple[int, float]] = []
    before, last = "", -1
    for index, unit in enumerate(units):
        if unit in _GAPS or not (isinstance(unit, str) or _width(unit)):
            continue
        character = unit if isinstance(unit, str) else "x"
        between = units[last + 1 : index]
        if before and "\n" in between:
            breaks.append((last + 1 + between.index("\n"), _OWN_BREAK))
        elif before and (cost := _cost(before, character, " " in between)) is not None:
            place = last + 1 + (between.index(" ") if " " in between else _closes(between))
            breaks.append((place, cost))
        before, last = (before + " " * (" " in between) + character)[-12:], index
    return breaks


def _closes(units: Sequence[Run]) -> int:
    is_close = (isinstance(unit, Code) and unit.role == "close" for unit in units)
    return next((index for index, closes in enumerate(is_close) if not closes), len(units))


def _cost(before: str, after: str, spaced: bool) -> float | None:
    last = before[-1]
    ideographs = bool(IDEOGRAPHIC.match(last)) + bool(IDEOGRAPHIC.match(after))
    if not spaced:
        is_glued = category(after)[0] in "MP" and category(after) not in ("Ps", "Pi")
        if (
            is_glued
            or after in _NEVER_FIRST
            or last in _NEVER_LAST
            or category(last) in ("Ps", "Pi")
        ):
            return None
        if ideographs < 2:
            is_allowed = ideographs or (UNSPACED.match(last) and UNSPACED.match(after))
            return _MISREAD if is_allowed else None
    elif after in "!?:;»" or last == "«":
        return _DESPERATE
    # These would read back as the end of the sentence, a new speaker, or with no space.
    if ends_sentence(before) or last in ")]）" or after in "-–—>♪♫" or (spaced and ideographs == 2):
        return _MISREAD
    if last in _CLAUSE_ENDS:
        return _CLAUSE
    if spaced:
        return _WORD
    ends_particle = "ぁ" <= last <= "ん" and not "ぁ" <= after <= "ん"
    return _PHRASE if ends_particle or last in "的了" else _CHARACTER


def _divided(runs: Runs, shares: Sequence[int]) -> list[Runs]:
    """In proportion to `shares`, or in fewer parts if it has too few places to break."""
    if len(shares) == 1:
        return [runs]
    units = _units(runs)
    breaks = _breaks(units)
    columns = [0, *accumulate(map(_width, units))]
    places = [place for place, _ in breaks]
    if len(breaks) >= len(shares):
        places, first = [], 0
        slack = max(columns[-1] / len(shares), 1)
        for number, share in enumerate(accumulate(shares[:-1]), 1):
            ideal = columns[-1] * share / sum(shares)
            choices = range(first, len(breaks) - (len(shares) - 1 - number))
            _, best = min(
                (abs(columns[breaks[n][0]] - ideal) / slack + breaks[n][1], n) for n in choices
            )
            places.append(breaks[best][0])
            first = best + 1
    return [_text(units[start:end]) for start, end in pairwise([0, *places, len(units)])]


def _text(units: Sequence[Run]) -> Runs:
    runs: list[Run] = []
    for is_text, group in groupby(units, lambda unit: isinstance(unit, str)):
        same = list(group)
        runs += ["".join(map(str, same))] if is_text else same
    return stripped(runs, keeps_breaks=True)


def restyled(parts: Sequence[Runs]) -> list[Runs]:
    """Each part closes the styles that are open at its end, and the next opens them again."""
    codes = [run for part in parts for run in part if isinstance(run, Code)]
    closers: dict[Code, Code] = {}
    opened: list[Code] = []
    for code in codes:
        if code.role == "open":
            opened.append(code)
        elif code.role == "close" and opened:
            closers[opened.pop()] = code
    opened = []
    result: list[Runs] = []
    for part in parts:
        reopened = tuple(opened)
        for run in part:
            if isinstance(run, Code) and run in closers:
                opened.append(run)
            elif isinstance(run, Code) and run.role == "close" and opened:
                opened.pop()
        result.append((*reopened, *part, *(closers[code] for code in reversed(opened))))
    return result
