"""Applies a returned hand-off to the project, and reports each segment's outcome."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tabloc.errors import FormatError, errors_named
from tabloc.formats.sizes import check_size
from tabloc.handoff.detection import is_zipped
from tabloc.handoff.first_release import WordRecoder
from tabloc.handoff.outcomes import Ruling, UnitOutcome
from tabloc.handoff.past import FROM_COLLEAGUE, Past
from tabloc.handoff.returned import ReturnedText
from tabloc.handoff.sentences import SentenceMerge
from tabloc.handoff.tables.cells import shown_text
from tabloc.handoff.tables.reading import read_table
from tabloc.handoff.units import FlatForms, key_stamp, source_stamp
from tabloc.handoff.wholes import decide_whole
from tabloc.handoff.xliff.reading import read_xliff
from tabloc.inline.wire import Masked
from tabloc.model.blocks import SetTarget
from tabloc.model.comments import Comment
from tabloc.model.locales import locale_name
from tabloc.model.targets import Maker, Origin
from tabloc.pace import breathe, pages
from tabloc.project.editing.comments import receive_comments
from tabloc.project.editing.rows import Row, rows_at
from tabloc.project.guidance import context_of
from tabloc.project.project import Project
from tabloc.store.blocks import StoredBlock
from tabloc.store.grid import SENTENCES
from tabloc.store.session import Session

_ROWS_AT_ONCE = 200

_Page = list[tuple[ReturnedText, Row | None]]


class RefusedUnit(NamedTuple):
    outcome: UnitOutcome
    path: str
    label: str
    text: str
    """What the colleague wrote."""
    cause: str


@dataclass(slots=True)
class ReturnReport:
    locales: list[str]
    foreign: int
    """Units that were not in the hand-off."""
    counts: Counter[UnitOutcome] = field(default_factory=Counter)
    """Of segments, as the hand-off counted them."""
    refusals: list[RefusedUnit] = field(default_factory=list)
    comments: int = 0
    """Those that were new."""

    def note(self, returned: ReturnedText, decision: Ruling, index: int | None = None) -> None:
        """About one sentence, or else about all that have anything new."""
        if index is None and returned.sentences:
            for each, sentence in returned.sentences.items():
                own = decision if sentence.has_news else Ruling(UnitOutcome.UNCHANGED)
                self.note(returned, own, each)
            return
        label, text = returned.label, " / ".join(returned.texts) if index is None else ""
        if index is not None:
            label, text = returned.sentences[index].label, returned.sentences[index].form.text
        self.counts[decision.outcome] += max(returned.sent_sentences, 1) if index is None else 1
        if decision.cause:
            refusal = RefusedUnit(decision.outcome, returned.path, label, text, decision.cause)
            self.refusals.append(refusal)


class OtherProjectError(FormatError):
    """The file was handed off by another project."""


async def take_back(project: Project, path: str, data: bytes) -> ReturnReport:
    check_size(path, len(data))
    with errors_named(path):
        texts, foreign = await (read_table if is_zipped(data) else read_xliff)(data)
    async with project.writing():
        matched = await _match(project, path, texts)
        report = ReturnReport(list(dict.fromkeys(t.sent_unit.locale for t in texts)), foreign)
        for locale in report.locales:
            if locale not in project.settings.locales:
                cause = f"it is in {locale_name(locale)}, which is not a language of this project"
                raise FormatError(cause, path=path)
        for locale in report.locales:
            await _recode(project, _pages(project, locale, matched))
            is_sequel = await _is_sequel(project, _pages(project, locale, matched))
            for page in _pages(project, locale, matched):
                session = project.store.begin()
                for returned, row in page:
                    _take(project, session, returned, row, report, is_sequel)
                session.apply()
                said = {row.id: _comments(r, row) for r, row in page if row and r.comments}
                report.comments += receive_comments(project, locale, said)
                await breathe()
    return report


async def _match(
    project: Project, path: str, texts: Sequence[ReturnedText]
) -> list[tuple[ReturnedText, int | None]]:
    """Each text with its row, which is None if it has left its file."""
    present: dict[str, StoredBlock] = {}
    removed: set[str] = set()
    for source in project.files.sources():
        present.update((key_stamp(s.block), s) for s in project.blocks.of_file(source.id))
        removed.update(key_stamp(s.block) for s in project.blocks.removed_from(source.id))
        await breathe()
    named = {text.sent_unit.key for text in texts}
    renamed: dict[tuple[str, str], list[StoredBlock]] = {}
    for key, stored in present.items():
        if key not in named:
            for place in (stored.block.path, ""):  # A table does not say which file a row is from.
                renamed.setdefault((place, source_stamp(stored.block)), []).append(stored)

    matched: list[tuple[ReturnedText, int | None]] = []
    known = 0
    for text in texts:
        found = present.get(text.sent_unit.key)
        if found is None and text.sent_unit.key not in removed:
            others = renamed.get((text.path, text.sent_unit.source), [])
            found = others.pop() if len(others) == 1 else None
        known += _was_ours(project, found, text) if found else text.sent_unit.key in removed
        matched.append((text, found.row if found else None))
    if 2 * known <= len(texts):
        names = ", ".join(list(dict.fromkeys(text.path for text in texts))[:3])
        cause = "it was handed off by another project: this one lacks its texts"
        raise OtherProjectError(f"{cause} from {names}" if names else cause, path=path)
    return matched


def _was_ours(project: Project, stored: StoredBlock, text: ReturnedText) -> bool:
    """Another project may well have the same file name and keys, but not their sources too."""
    hashes = [stored.block.hash]
    if source_stamp(stored.block) != text.sent_unit.source:
        hashes = project.blocks.past_hashes(stored.row)
    return any(past.startswith(text.sent_unit.source) for past in hashes)


def _pages(
    project: Project, locale: str, matched: Sequence[tuple[ReturnedText, int | None]]
) -> Iterator[_Page]:
    for page in pages([m for m in matched if m[0].sent_unit.locale == locale], _ROWS_AT_ONCE):
        rows = {row.id: row for row in rows_at(project, locale, [row for _, row in page if row])}
        yield [(returned, rows.get(row or 0)) for returned, row in page]


async def _recode(project: Project, all_pages: Iterator[_Page]) -> None:
    recoder = WordRecoder(project)
    for page in all_pages:
        for returned, row in page:
            if row and source_stamp(row.block) != returned.sent_unit.source:
                recoder.recode(returned, row)
        await breathe()


async def _is_sequel(project: Project, all_pages: Iterator[_Page]) -> bool:
    """Whether the file goes on from those that came back before, or is another colleague's.

    The same colleague's still has their earlier edits. Another's has those texts as they were sent.
    """
    balance = 0
    for page in all_pages:
        for returned, row in page:
            if row and source_stamp(row.block) == returned.sent_unit.source:
                balance += sum(_earlier_edits(project, returned, row))
        await breathe()
    return balance >= 0


def _earlier_edits(project: Project, returned: ReturnedText, row: Row) -> Iterator[int]:
    """1 for each that the file has, and -1 for each that it is without."""
    if not (row.target and row.target.by_person):
        return
    past = Past(project, row, returned.sent_unit.target)
    if not past.has_changed:
        return
    forms = FlatForms(row.block, row.locale, row.target.runs)
    if returned.sentences and (merge := SentenceMerge(row, returned, past)).is_possible:
        for index, sentence in returned.sentences.items():
            if merge.has_changed(index) and past.came_back(
                merge.pairs[index].target, is_sentence=True
            ):
                has_it = _spells(sentence.form.text, merge.flat[index][1], forms.sources[0])
                yield 1 if has_it else -(not sentence.is_edited)
    elif past.came_back(row.target.runs):
        has_it = all(map(_spells, returned.texts, forms.targets, forms.sources))
        yield 1 if has_it else -(not returned.is_edited)


def _spells(text: str, flat: str, source: Masked) -> bool:
    return text in (flat, shown_text(flat, source))


def _comments(returned: ReturnedText, row: Row) -> list[Comment]:
    """A tool may forget that a note was the developer's."""
    return [one for one in returned.comments if one.text.split() != row.block.note.split()]


def _take(
    project: Project,
    session: Session,
    returned: ReturnedText,
    row: Row | None,
    report: ReturnReport,
    is_sequel: bool,
) -> None:
    if not returned.has_news:
        return report.note(returned, Ruling(UnitOutcome.UNCHANGED))
    if row is None:
        return report.note(returned, Ruling(UnitOutcome.GONE, None, "It is no longer in its file."))
    if row.block.is_locked(row.locale):
        return report.note(returned, Ruling(UnitOutcome.GONE, None, "Its file has locked it."))
    if source_stamp(row.block) != returned.sent_unit.source:
        cause = "Its source has changed meanwhile."
        return report.note(returned, Ruling(UnitOutcome.SOURCE_CHANGED, None, cause))

    past = Past(project, row, returned.sent_unit.target)
    origin = Origin(Maker.PERSON, FROM_COLLEAGUE, context_of(project, row.block, row.locale))
    if returned.sentences and (merge := SentenceMerge(row, returned, past)).is_possible:
        merge.decide(is_sequel=is_sequel)
        for index, decision in merge.decisions.items():
            report.note(returned, decision, index)
        target, overlay = merge.merged(origin) or (None, {})
        if overlay:
            session.put_overlay(SENTENCES + row.locale, row.block.key, overlay)
    else:
        decision = decide_whole(row, returned, past, origin, is_sequel=is_sequel)
        report.note(returned, decision)
        target = decision.target
    if target:
        session.write(row.block, FROM_COLLEAGUE, SetTarget(row.locale, target))
    return None
