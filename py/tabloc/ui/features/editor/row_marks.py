"""The small print of a row: match percentages, a subtitle's times and speed, findings, comments."""

import json
from collections.abc import Sequence

import htpy as h

from tabloc.checks.limits import reading_speed_of
from tabloc.memory.paragraphs import SentencePair
from tabloc.model.blocks import PLACE, RECEIVED_AS, TRACKED_CHANGES, Block
from tabloc.model.comments import Comment
from tabloc.model.locales import same_language
from tabloc.model.states import State
from tabloc.project.editing.rows import Row
from tabloc.store.findings import OpenFinding
from tabloc.ui.components import icon
from tabloc.ui.core.words import counted


def match_mark(segment: SentencePair, on_offer: int) -> dict[str, str]:
    """The attributes of a source, for the match that filled it or else the best that could."""
    if not (score := segment.match if segment.target else on_offer):
        return {}
    kind = "offered" if not segment.target else "exact" if score >= 100 else "fuzzy"
    return {"data-match": f"{score}%", "data-match-kind": kind}


def _clock(seconds: str) -> str:
    minutes, tenths = divmod(round(float(seconds) * 10), 600)
    hours = f"{minutes // 60}:{minutes % 60:02}" if minutes >= 60 else minutes
    return f"{hours}:{tenths / 10:04.1f}"


def cue_times(block: Block) -> str:
    """Empty unless it is a subtitle."""
    if "times" not in block.properties:
        return ""
    return f"{_clock(block.properties['start'])}–{_clock(block.properties['end'])}"


def place_label(block: Block) -> str:
    """Such as a key, a subtitle's times, or "Slide 3 · heading"."""
    label = cue_times(block) or block.name or block.kind
    return " · ".join(filter(None, (block.properties.get(PLACE), label)))


def speed_mark(row: Row, findings: Sequence[OpenFinding]) -> h.Node:
    if not row.target or not (speed := reading_speed_of(row.block, row.target.runs)):
        return None
    is_fast = any(finding.check == "reading-speed" for finding in findings)
    title = "Characters a second" + ": too fast to read" * is_fast
    return h.span(class_=["speed", {"warning": is_fast}], title=title)[f"{speed:.0f} cps"]


def _in_language(row: Row, prefix: str) -> str:
    properties = row.block.properties
    alike = (
        value
        for name, value in properties.items()
        if name.startswith(prefix) and same_language(name.removeprefix(prefix), row.locale)
    )
    return properties.get(prefix + row.locale) or next(alike, "")


def received_marks(row: Row) -> h.Node:
    """What an agency's tool said of the target."""
    words, changes = _in_language(row, RECEIVED_AS), _in_language(row, TRACKED_CHANGES)
    tags = {"ins": h.ins, "del": h.del_}
    pieces = [tags[kind][text] if kind else text for kind, text in json.loads(changes or "[]")]
    is_open = row.state is State.DRAFT and "rejected" in words.lower().partition(" · ")[0]
    return [
        words and h.p(class_="remark" if is_open else "note")[f"Received as: {words}"],
        pieces and h.p(".note")["Tracked changes: ", h.bdi(".diff", lang=row.locale)[pieces]],
    ]


def _counter(kind: str, symbol: str, noun: str, texts: Sequence[str]) -> h.Element:
    label, title = counted(len(texts), noun), "\n".join(texts)
    return h.span(class_=kind, role="img", aria_label=label, title=title)[icon(symbol), len(texts)]


def findings_mark(findings: Sequence[OpenFinding]) -> h.Node:
    if not findings:
        return None
    tone = "danger" if findings[0].severity == "error" else "warning"
    return _counter(f"marker {tone}", "alert", "finding", [one.message for one in findings])


def comments_mark(comments: Sequence[Comment]) -> h.Node:
    texts = [comment.text for comment in comments if not comment.resolved]
    return _counter("commented info", "comment", "open comment", texts) if texts else None
