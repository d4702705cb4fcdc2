"""A turn is what one speaker says in one cue. A sentence is one or more turns."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from html import unescape

from tabloc.formats.subtitles.cues import Cue, CueLine
from tabloc.formats.subtitles.scripts import ends_sentence, joiner
from tabloc.formats.text import LINE_END
from tabloc.inline.strings import Tokens, parse
from tabloc.lazy_patterns import lazy_pattern
from tabloc.model.runs import MARKUP, Code, Run, Runs, joined, plain_text

_TAG_PATTERN = r"</?[A-Za-z][^<>\r\n]*>|<\d+:[\d:.]+>|\{(?:\\|[A-Za-z]:)[^{}\r\n]*\}"
_TAG = re.compile(f"({_TAG_PATTERN})")
_NAME = re.compile(r"</?([A-Za-z]+)")
_ENTITY = re.compile(r"&#?\w+;")
_NEW_SPEAKER = lazy_pattern(rf"(?:(?:{_TAG_PATTERN})\s*)*+(?:[-–—](?![-\d])|>>+|(?:&gt;){{2,}})\s*")
_VOICE = re.compile(r"<v[ .][^<>]*>")
_SOUND = lazy_pattern(r"\[[^\[\]]*\]|\([^()]*\)|（[^（）]*）")
_LABEL = re.compile(r"[^\W\d][^\s:：]*(?: [^\s:：]+)? ?[:：]")

_MAX_PAUSE = 2.0
_MAX_CUE_SECONDS = 15.0
_MAX_CUES = 8
_UNPUNCTUATED_CUES = 4


@dataclass(slots=True)
class Turn:
    cue: Cue
    start: int
    end: int
    lines: list[Runs]
    """Without the dash, voice or position that comes first, which stays in the file."""
    lead: str
    shares_cue: bool = False

    @property
    def text(self) -> str:
        return " ".join(map(plain_text, self.lines))


def _words(line: CueLine) -> str:
    return _TAG.sub("", line.text).strip()


def _names_speaker(text: str) -> bool:
    label = _LABEL.match(text)
    return label is not None and label[0].isupper()


def turns_of(cue: Cue, text: str) -> list[Turn]:
    groups: list[list[CueLine]] = []
    for line in cue.lines:
        before = _words(groups[-1][-1]) if groups else ""
        if (
            not groups
            or _NEW_SPEAKER.match(line.text)
            or _VOICE.match(line.text)
            or _names_speaker(_words(line))
            or (len(groups[-1]) == 1 and (_SOUND.fullmatch(before) or _LABEL.fullmatch(before)))
        ):
            groups.append([])
        groups[-1].append(line)
    turns = [turn for group in groups if (turn := _turn(cue, group, text))]
    for turn in turns:
        turn.shares_cue = len(groups) > 1
    return turns


def _turn(cue: Cue, lines: list[CueLine], text: str) -> Turn | None:
    dash = _NEW_SPEAKER.match(lines[0].text)
    start, end = lines[0].start + (dash.end() if dash else 0), lines[-1].end
    parts = _TAG.split(text[start:end])
    runs = _paired(parts)

    def stays_outside(index: int) -> bool:
        run = runs[index]
        return not run.strip() if isinstance(run, str) else run.role == "placeholder"

    kept = [index for index in range(len(runs)) if not stays_outside(index)]
    if not any(isinstance(runs[index], str) for index in kept):
        return None
    first, last = kept[0], kept[-1] + 1
    spelling = "".join(parts[first:last])
    start += sum(map(len, parts[:first])) + len(spelling) - len(spelling.lstrip())
    turn = Turn(cue, start, start + len(spelling.strip()), [], text[lines[0].start : start])
    line: list[Run] = []
    for run in runs[first:last]:
        if not isinstance(run, str):
            line.append(run)
            continue
        for number, words in enumerate(re.split(r"[\r\n]+", run)):
            if number:
                turn.lines.append(stripped(line))
                line = []
            line.append(_ENTITY.sub(lambda entity: unescape(entity[0]), words))
    turn.lines = [runs for runs in (*turn.lines, stripped(line)) if runs]
    return turn if turn.text.strip() else None


def _paired(parts: list[str]) -> list[str | Code]:
    """Tags are at the odd indexes. One with no partner is a placeholder, and so is a voice."""
    runs: list[str | Code] = list(parts)
    opened: list[tuple[str, int]] = []
    for index in range(1, len(parts), 2):
        tag = parts[index]
        runs[index] = Code("placeholder", MARKUP, tag)
        named = _NAME.match(tag)
        name = named[1].lower() if named else ""
        if name in ("", "v", "br"):
            continue
        if not tag.startswith("</"):
            opened.append((name, index))
        elif opened and opened[-1][0] == name:
            partner = opened.pop()[1]
            runs[partner] = Code("open", MARKUP, parts[partner])
            runs[index] = Code("close", MARKUP, tag)
    return runs


def _breaks_or_space(gap: re.Match[str]) -> str:
    return "\n" * min(len(LINE_END.findall(gap[0])), 2) or " "


def stripped(runs: Iterable[Run], *, keeps_breaks: bool = False) -> Runs:
    """With single spaces and none at either end, and on one line unless it `keeps_breaks`."""
    gap = _breaks_or_space if keeps_breaks else " "
    result = [re.sub(r"[ \t\r\n]+", gap, r) if isinstance(r, str) else r for r in joined(runs)]
    if result and isinstance(result[0], str):
        result[0] = result[0].lstrip(" \n")
    if result and isinstance(result[-1], str):
        result[-1] = result[-1].rstrip(" \n")
    return joined(result)


def _continues(before: Turn, after: Turn) -> bool:
    first, second = before.text.strip(), after.text.strip()
    trails_off = first.endswith(("...", "…")) and (second[0].islower() or second[0] in ".…")
    voice, earlier_voice = _VOICE.search(after.lead), _VOICE.search(before.lead)
    return (
        before.cue.start < after.cue.start <= before.cue.end + _MAX_PAUSE
        and all(t.cue.end - t.cue.start <= _MAX_CUE_SECONDS for t in (before, after))
        and (trails_off or not ends_sentence(first))
        and not _NEW_SPEAKER.match(after.lead)
        and (not voice or (earlier_voice is not None and voice[0] == earlier_voice[0]))
        and not (_SOUND.fullmatch(first) or _SOUND.fullmatch(second))
        and not (_names_speaker(second) or second[0] in "♪♫")
        # A karaoke time, like any lone tag, means something only in its own cue.
        and not any(_is_lone_tag(r) for t in (before, after) for line in t.lines for r in line)
    )


def _is_lone_tag(run: Run) -> bool:
    return isinstance(run, Code) and run.role == "placeholder"


def sentences(turns: Iterable[Turn]) -> Iterator[list[Turn]]:
    run: list[Turn] = []
    for turn in turns:
        if run and not _continues(run[-1], turn):
            yield from _cut_at_pauses(run)
            run = []
        run.append(turn)
    if run:
        yield from _cut_at_pauses(run)


def _cut_at_pauses(turns: list[Turn]) -> Iterator[list[Turn]]:
    """By the times alone, so that a translation is cut in the same places."""

    def pause(index: int) -> tuple[float, int]:
        return round(turns[index].cue.start - turns[index - 1].cue.end, 1), index

    start = 0
    while len(turns) > _MAX_CUES and len(turns) - start > _UNPUNCTUATED_CUES:
        end = max(range(start + 2, start + _UNPUNCTUATED_CUES + 1), key=pause)
        yield turns[start:end]
        start = end
    yield turns[start:]


def sentence_runs(lines: Iterable[Runs]) -> Runs:
    """One text, in which a style that is closed and opened again at a break simply goes on."""
    runs: list[Run] = []
    closed: list[Code] = []
    opened: list[Code] = []
    last_text = ""
    for line in lines:
        skipped = 0
        while closed and skipped < len(line) and line[skipped] == closed[-1]:
            runs.pop()
            opened.append(closed.pop())
            skipped += 1
        text = plain_text(line)
        if runs:
            runs.append(joiner(last_text, text))
            closed.clear()
        last_text = text or last_text
        for run in line[skipped:]:
            runs.append(run)
            if isinstance(run, Code) and run.role == "close":
                closed.append(opened.pop())
                continue
            closed.clear()
            if isinstance(run, Code) and run.role == "open":
                opened.append(run)
    return joined(
        part
        for run in stripped(runs)
        for part in (parse(run, Tokens(0)) if isinstance(run, str) else (run,))
    )
