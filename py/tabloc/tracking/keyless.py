"""Translations of prose and subtitles, whose texts have no key to say what they translate.

The project knows that only for a file that it wrote or paired, or that a person aligned.
"""

from collections.abc import Sequence

from tabloc.formats.base import Document, Found
from tabloc.formats.prose.addresses import Relocation
from tabloc.formats.registry import read_document
from tabloc.inline.pseudo import looks_pseudo
from tabloc.model.runs import Runs, spelled
from tabloc.tracking.matching import align

NOT_OURS = (
    "Tabloc did not write this file and cannot tell which text translates which, so it leaves it"
    " untouched. Align it with its source in the app, or replace it with `translate --redo PATH`."
)
_SETTLE = (
    " Update the page, keep it with `translate --confirm PATH`, or replace it with `--redo PATH`."
)
OUTDATED = (
    "Its source has changed, and it is not paired with it, so it is left untouched." + _SETTLE
)
BEHIND = (
    "More than the wording of its source has changed, such as a code block or the order, so it is"
    " left untouched." + _SETTLE
)
NO_PLACE = (
    "The source's texts cannot be added to it or taken out without disturbing its own, so it is"
    " left untouched. Bring its paragraphs into step, or replace it with `translate --redo PATH`."
)
UNPAIRED = (NOT_OURS, OUTDATED)
RESHAPED = (
    "More than the wording of this file was edited by hand, and writing it again would undo that,"
    " so it is left untouched. The new wording is saved; move the file away to have it rewritten."
)
EDITED_REPEAT = (
    "A line of its table of contents, or a cross-reference, was reworded by hand. Writing it again"
    " would undo that, so it is left untouched. Give the heading the same words, or update the"
    " field in Word."
)
HOMELESS = (
    "A person's translation in it is of a text that has left the source, so it is left untouched."
    " Prune to drop that text, or delete it from the file."
)


def read_as_translation(source: Document, format_id: str, data: bytes, locale: str) -> Document:
    return read_document(data, source.options.of_translation(locale), format_id)


def texts_by_id(document: Document, ids: Sequence[str | None] | None) -> dict[str, Found]:
    if ids is None or len(ids) != len(document.blocks):
        return {}
    return {i: Found(b.source) for i, b in zip(ids, document.blocks, strict=True) if i}


def pair_written(written: Document, expected: Sequence[tuple[str, Runs]]) -> list[str | None]:
    """The block behind each text of a file that was just written with the `expected` texts."""
    if len(written.blocks) == len(expected):
        return [block_id for block_id, _ in expected]
    pairs = align(
        [spelled(runs) for _, runs in expected], [spelled(b.source) for b in written.blocks]
    )
    return [None if place is None else expected[place][0] for place in pairs]


def holds_no_translation(source: Document, document: Document, relocation: Relocation) -> bool:
    """A copy of the source, or pseudo output: nothing in it is a person's work."""
    return len(source.blocks) == len(document.blocks) and all(
        (runs := relocation.restored(theirs.source, ours.source)) == ours.source
        or looks_pseudo(ours.source, runs)
        for ours, theirs in zip(source.blocks, document.blocks, strict=True)
    )
