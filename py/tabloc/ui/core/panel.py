"""Building blocks for the side panel's regions.

A region in `registry.PANELS` reads `selected_row`, and returns a `section` or None. A button with
the attributes of `use_text`, `use_sentence` or `insert_text` types into the editor, where the
change can be undone until it is saved. `key` names the shortcut that presses the first such button.
"""

import json
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import htpy as h

from tabloc.memory.paragraphs import lined_up, paired, sentence_pairs_of, source_sentences
from tabloc.model.runs import Runs, runs_to_json
from tabloc.project.editing.rows import Row, row_layout, rows_at
from tabloc.ui.core.app import App

Key: TypeAlias = Literal["match", "term"] | None
Attributes: TypeAlias = dict[str, Any]


@dataclass(slots=True)
class Caret:
    sentence: int = 0


async def selected_row(app: App) -> Row | None:
    workspace = app.workspace
    if (selected := workspace.selected) is None:
        return None
    async with workspace.project.reading():
        rows = rows_at(workspace.project, workspace.filter.locale, [selected])
    return rows[0] if rows else None


def selected_sentence(app: App, row: Row) -> Runs | None:
    """The source of the sentence that has the caret, if the row is edited by sentence."""
    pairs, index = sentence_pairs_of(row), app.workspace.state(Caret).sentence
    return pairs[index].source if index < len(pairs) else None


def source_locale_of(app: App, row: Row) -> str:
    workspace = app.workspace
    locales = (source.locale for source in workspace.sources if source.path == row.block.path)
    return next(locales, workspace.settings.source_locale)


def section(title: str, *body: h.Node, aside: h.Node = None) -> h.Element:
    """`aside` stands at the end of the heading's line."""
    return h.section(".panel-section")[h.header[h.h2[title], aside], body]


def item(body: h.Node, details: h.Node = None, *actions: h.Node) -> h.Element:
    """One entry of a section: its text, then a line of small print and small buttons."""
    foot = h.div(".panel-item-foot")[h.span(".hint")[details], actions]
    return h.div(".panel-item")[body, foot if details or actions else None]


def use_text(row: Row, runs: Runs, key: Key = None) -> Attributes:
    """Replace the whole translation, with all its plural forms or sentences."""
    sources = source_sentences(row)
    if sentence_pairs_of(row) and (cut := lined_up(sources, runs)):
        texts = [pair.target for pair in paired(sources, cut, row.locale)]
    else:
        texts = row_layout(row).split(runs)
    return _puts({"row": row.id, "texts": list(map(runs_to_json, texts))}, key)


def use_sentence(row: Row, runs: Runs, key: Key = None) -> Attributes:
    """Replace the sentence, or the plural form, that last had the caret."""
    return _puts({"row": row.id, "text": runs_to_json(runs)}, key)


def insert_text(row: Row, runs: Runs, key: Key = None) -> Attributes:
    """Type at the caret."""
    return _puts({"row": row.id, "insert": runs_to_json(runs)}, key)


def _puts(order: dict[str, object], key: Key) -> Attributes:
    return {"data_put": json.dumps(order, ensure_ascii=False), "data_key": key}
