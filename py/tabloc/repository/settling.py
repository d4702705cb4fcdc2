"""The texts that a person names on the command line, to keep them or to have them redone."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from tabloc.errors import TablocError
from tabloc.model.blocks import Block
from tabloc.model.states import State, verdict
from tabloc.model.targets import Maker, Target
from tabloc.project.editing.edits import confirm_rows
from tabloc.project.project import Project
from tabloc.project.quality.checking import ExportGate
from tabloc.project.quality.refused import accept_answers
from tabloc.repository.pages import is_named, named_pages
from tabloc.repository.reading import Reading
from tabloc.tracking.changes import Named

_KINDS = {"copies": State.COPIED, "drafts": State.DRAFT, "review": State.REVIEW}
_BROKEN = "broken"


class NamedText(NamedTuple):
    path: str
    locale: str
    key: str
    row: int
    block: Block
    target: Target
    state: State
    is_by_kind: bool


def _named(
    project: Project, reading: Reading, pairs: Collection[tuple[str, str]], words: Sequence[str]
) -> Iterator[NamedText]:
    """Each word is a kind of text, a page's path, or else a pattern for keys."""
    words = [
        part
        for word in words
        for part in (word.split(",") if {*word.split(",")} <= {*_KINDS, _BROKEN} else [word])
    ]
    states = {_KINDS[word] for word in words if word in _KINDS}
    patterns = [word for word in words if word not in (*_KINDS, _BROKEN)]
    for translation in reading.translations:
        if (translation.source.record.path, translation.locale) not in pairs:
            continue
        stored, locale = translation.source.stored.values(), translation.locale
        targets = project.store.targets_at(locale, [entry.row for entry in stored])
        gate, is_whole = ExportGate(project, locale), is_named(translation, words)
        for row, skip, block in stored:
            target = targets.get(row)
            if skip or target is None or target.origin.maker is Maker.PSEUDO:
                continue
            key, state = Named.of("", block).key, verdict(target, block.hash).state
            is_by_kind = state in states or (_BROKEN in words and gate.has_errors(block, target))
            if is_by_kind or is_whole or any(key == p or fnmatchcase(key, p) for p in patterns):
                yield NamedText(*translation.place, key, row, block, target, state, is_by_kind)


async def confirm_named(
    project: Project, reading: Reading, pairs: Collection[tuple[str, str]], words: Sequence[str]
) -> None:
    """A pattern keeps only the texts that await review."""
    rows: dict[str, list[int]] = defaultdict(list)
    async with project.reading():
        for text in _named(project, reading, pairs, words):
            if text.is_by_kind or text.state in (State.REVIEW, State.DRAFT):
                rows[text.locale].append(text.row)
    if not (rows or named_pages(reading, pairs, words)):
        raise TablocError("No text that awaits review has such a key. `tabloc status` lists them.")
    for locale, chosen in rows.items():
        await confirm_rows(project, locale, chosen)


async def accept_named(
    project: Project, reading: Reading, pairs: Collection[tuple[str, str]], patterns: Sequence[str]
) -> None:
    """Makes a person's texts of the answers that the last run refused for these keys."""
    accepted = 0
    for translation in reading.translations:
        if (translation.source.record.path, translation.locale) in pairs:
            named = [
                row
                for row, _, block in translation.source.stored.values()
                for key in {Named.of("", block).key, block.id}
                if any(key == pattern or fnmatchcase(key, pattern) for pattern in patterns)
            ]
            accepted += await accept_answers(project, translation.locale, sorted(set(named)))
    if not accepted:
        raise TablocError("No refused answer that can be accepted has such a key.")


async def texts_to_redo(
    project: Project, reading: Reading, pairs: Collection[tuple[str, str]], words: Sequence[str]
) -> list[NamedText]:
    async with project.reading():
        return list(_named(project, reading, pairs, words))
