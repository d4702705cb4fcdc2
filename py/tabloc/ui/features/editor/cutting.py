"""Splitting a sentence at the caret, and joining it with its neighbour."""

from collections.abc import Sequence
from itertools import accumulate

import htpy as h

from tabloc.errors import TablocError
from tabloc.inline.sentences import flat_text
from tabloc.memory.paragraphs import segments_of
from tabloc.model.blocks import Block
from tabloc.model.runs import Runs, runs_from_json
from tabloc.project.editing import cutting
from tabloc.project.editing.rows import can_be_cut, load_rows
from tabloc.ui.components import dialog
from tabloc.ui.components.runs import RunViews, text_view
from tabloc.ui.core.app import App
from tabloc.ui.core.handlers import FormData, action
from tabloc.ui.core.panel import source_locale_of

_PAUSES = tuple(".!?,;:—–。、，；：！？،؛؟\ufffc")
_PULL_OF_A_PAUSE = 0.25


def _nearest(words: Sequence[Runs], share: float, pull: float = _PULL_OF_A_PAUSE) -> int:
    """How many words make about that share of the text. Punctuation draws the cut to itself."""
    texts = list(map(flat_text, words))
    ends = list(accumulate(map(len, texts)))

    def distance(count: int) -> float:
        is_pause = texts[count - 1].rstrip().endswith(_PAUSES)
        return abs(ends[count - 1] / ends[-1] - share) - pull * is_pause

    return min(range(1, len(words)), key=distance, default=1)


def _share(words: Sequence[Runs], count: int) -> float:
    lengths = [len(flat_text(word)) for word in words]
    return sum(lengths[:count]) / (sum(lengths) or 1)


def _places(name: str, words: Sequence[Runs], chosen: int, locale: str, block: Block) -> h.Element:
    """The text, with a radio button after each word. All of a translation may stay in front."""
    views, is_source = RunViews(block), name == "source"
    places = [
        h.label[
            views.of(word),
            not (is_source and count == len(words))
            and h.input(
                type="radio",
                name=name,
                value=count,
                checked=count == chosen,
            ),
        ]
        for count, word in enumerate(words, 1)
    ]
    legend = h.legend(".form-label")["Source" if is_source else "Translation"]
    return h.fieldset(".places")[legend, text_view(locale)[places]]


@action
async def show(app: App, form: FormData) -> None:
    """`before` is what stands before the caret in the translation."""
    rows = await load_rows(app.workspace.project, form["locale"], [form["row"]])
    if not rows or not can_be_cut(row := rows[0]):
        raise TablocError("Only a document's paragraphs are cut into sentences.")
    pairs = segments_of(row)
    index = min(form["sentence"], len(pairs) - 1)
    pair = pairs[index]
    source, target = cutting.words_of(pair.source), cutting.words_of(pair.target)
    if len(source) < 2:
        raise TablocError("A sentence is split between words, and outside its tags.")
    caret, length = len(flat_text(runs_from_json(form["before"]))), len(flat_text(pair.target))
    if 0 < caret < length:
        in_target = _nearest(target, caret / length, pull=0)
        in_source = _nearest(source, _share(target, in_target))
    else:
        in_source = _nearest(source, 0.5)
        in_target = _nearest(target, _share(source, in_source))
    body = [
        _places("source", source, in_source, source_locale_of(app, row), row.block),
        bool(pair.target) and _places("target", target, in_target, row.locale, row.block),
        h.p(".hint")["Click the last word of the first sentence, or use the arrow keys."],
    ]
    address = {"locale": row.locale, "row": row.id, "sentence": index, "stamp": pair.stamp}
    app.show(
        dialog("Split the sentence", body, action="cutting.split", args=address, submit="Split")
    )


@action
async def split(app: App, form: FormData) -> None:
    words = form.number("source") or 0, form.number("target") or 0
    await cutting.split_sentence(
        app.workspace.project, form["locale"], form["row"], form["sentence"], words, form["stamp"]
    )
    app.close_dialog()


@action
async def join(app: App, form: FormData) -> None:
    project = app.workspace.project
    await cutting.join_sentences(project, form["locale"], form["row"], form["sentence"])
