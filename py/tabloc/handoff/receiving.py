"""Applies a returned hand-off to the project, and reports each unit's outcome."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from tabloc.errors import FormatError
from tabloc.handoff.reading import ReturnedText, read_returned
from tabloc.handoff.units import (
    CODE_ID,
    FlatForms,
    UnitStage,
    key_stamp,
    source_stamp,
    target_stamp,
)
from tabloc.inline.liberties import breakages
from tabloc.inline.wire import reply_problem
from tabloc.model.blocks import SetTarget
from tabloc.model.locales import locale_name
from tabloc.model.runs import Runs, plain_text, spelled
from tabloc.model.targets import Maker, Origin, Review, Status, Target
from tabloc.pace import breathe, pages
from tabloc.project.editing.rows import Row, rows_at
from tabloc.project.guidance import context_of
from tabloc.project.project import Project
from tabloc.store.blocks import StoredBlock

FROM_COLLEAGUE = "hand-off"
_ROWS_AT_ONCE = 200
_SPACES = re.compile(r"[ \t\r\n]+")


class UnitOutcome(Enum):
    APPLIED = auto()
    SIGNED_OFF = auto()
    CONFLICT = auto()
    UNCHANGED = auto()
    SOURCE_CHANGED = auto()
    GONE = auto()
    BROKEN = auto()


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
    refusals: list[RefusedUnit] = field(default_factory=list)

    def refuse(self, outcome: UnitOutcome, returned: ReturnedText, cause: str) -> None:
        self.counts[outcome] += 1
        text = " / ".join(returned.texts)
        self.refusals.append(RefusedUnit(outcome, returned.path, returned.label, text, cause))


class OtherProjectError(FormatError):
    """The file was handed off by another project."""


class _BrokenError(Exception):
    pass


async def take_back(project: Project, path: str, data: bytes) -> ReturnReport:
    texts, foreign = await read_returned(path, data)
    async with project.writing():
        matched = await _match(project, path, texts)
        report = ReturnReport(list(dict.fromkeys(t.sent_unit.locale for t in texts)), foreign)
        for locale in report.locales:
            if locale not in project.settings.locales:
                cause = f"it is in {locale_name(locale)}, which is not a language of this project"
                raise FormatError(cause, path=path)
        for locale in report.locales:
            pairs = [pair for pair in matched if pair[0].sent_unit.locale == locale]
            for page in pages(pairs, _ROWS_AT_ONCE):
                _take(project, locale, page, report)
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
            renamed.setdefault((stored.block.path, source_stamp(stored.block)), []).append(stored)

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
        cause = f"it was handed off by another project: this one lacks its texts from {names}"
        raise OtherProjectError(cause, path=path)
    return matched


def _was_ours(project: Project, stored: StoredBlock, text: ReturnedText) -> bool:
    """Another project may well have the same file name and keys, but not their sources too."""
    hashes = [stored.block.hash]
    if source_stamp(stored.block) != text.sent_unit.source:
        hashes = project.blocks.past_hashes(stored.row)
    return any(past.startswith(text.sent_unit.source) for past in hashes)


def _take(
    project: Project,
    locale: str,
    pairs: Sequence[tuple[ReturnedText, int | None]],
    report: ReturnReport,
) -> None:
    rows = {row.id: row for row in rows_at(project, locale, [row for _, row in pairs if row])}
    session = project.store.begin()
    for returned, row_id in pairs:
        row = rows.get(row_id or 0)
        if not _is_edited(returned) and not _is_newly_signed(returned):
            report.counts[UnitOutcome.UNCHANGED] += 1
        elif row is None:
            report.refuse(UnitOutcome.GONE, returned, "It is no longer in its file.")
        elif source_stamp(row.block) != returned.sent_unit.source:
            report.refuse(UnitOutcome.SOURCE_CHANGED, returned, "Its source has changed meanwhile.")
        else:
            try:
                outcome, target = _decide(project, row, returned)
            except _BrokenError as error:
                report.refuse(UnitOutcome.BROKEN, returned, str(error))
                continue
            report.counts[outcome] += 1
            if target:
                session.write(row.block, FROM_COLLEAGUE, SetTarget(locale, target))
    session.apply()


def _is_edited(returned: ReturnedText) -> bool:
    """An emptied target is no edit: tools drop the drafts that nobody has confirmed."""
    return any(returned.texts) and target_stamp(returned.texts) != returned.sent_unit.target


def _is_newly_signed(returned: ReturnedText) -> bool:
    was_signed = returned.sent_unit.stage is UnitStage.SIGNED_OFF
    return any(returned.texts) and returned.stage is UnitStage.SIGNED_OFF and not was_signed


def _decide(
    project: Project, row: Row, returned: ReturnedText
) -> tuple[UnitOutcome, Target | None]:
    current = row.target
    forms = FlatForms(row.block, row.locale, current.runs if current else ())
    sent = current.runs if current and forms.stamp == returned.sent_unit.target else None
    edited_here = sent is None and current is not None and current.by_person
    past: list[Target] = []
    if sent is None:
        history = project.store.history(row.id, row.locale)
        past = [entry.target for entry in history if entry.target]
        sent, forms = _as_sent(row, returned, past)

    runs = _assembled(forms, returned) if _is_edited(returned) or not sent else sent
    is_edited = _is_edited(returned) and not (sent and _is_as_sent(forms, returned, runs))
    if not is_edited and not _is_newly_signed(returned):
        return UnitOutcome.UNCHANGED, None
    if sent and not is_edited:
        runs = sent
    is_copy = runs == forms.assemble(source.text for source in forms.sources)
    if is_edited and is_copy and returned.stage in (UnitStage.NEW, UnitStage.REVIEW):
        return UnitOutcome.UNCHANGED, None  # A tool has filled the target with the source.
    if found := breakages(row.block, runs, row.locale):
        raise _BrokenError(" ".join(problem.message for problem in found))
    if invented := _invented_code(row.block.source + sent, runs):
        raise _BrokenError(f"It{invented.removeprefix('the reply')}.")

    origin = Origin(Maker.PERSON, FROM_COLLEAGUE, context_of(project, row.block, row.locale))
    target = Target(runs, origin, row.block.hash, _status(returned, is_copy=is_copy))
    if current and current.runs == runs and current.by_person:
        is_signed = current.status is Status.CONFIRMED and current.source == row.block.hash
        if target.status is not Status.CONFIRMED or is_signed or current.review is Review.CONFLICT:
            return UnitOutcome.UNCHANGED, None
        return UnitOutcome.SIGNED_OFF, target
    if any(old.runs == runs and old.origin.name == FROM_COLLEAGUE for old in past):
        return UnitOutcome.UNCHANGED, None  # It was taken in before, and has been replaced since.
    if not is_edited:
        return (UnitOutcome.UNCHANGED, None) if edited_here else (UnitOutcome.SIGNED_OFF, target)
    if current and edited_here:
        return UnitOutcome.CONFLICT, target._replace(
            review=Review.CONFLICT, alternative=current.runs
        )
    return UnitOutcome.APPLIED, target


def _invented_code(known: Runs, runs: Runs) -> str | None:
    """Words that the program would read as a placeholder, which no tool warned its user of."""
    words, known_words = (CODE_ID.sub("", plain_text(each)) for each in (runs, known))
    return reply_problem(known_words, words, (), ()) if words.strip() else None


def _is_as_sent(forms: FlatForms, returned: ReturnedText, runs: Runs) -> bool:
    """But for codes that a tool spelled out, or white space that it folded."""
    now, then = spelled(runs), spelled(forms.assemble(forms.targets))
    if any(form.keeps_spaces for form in returned.forms.values()):
        return now == then
    return _SPACES.sub(" ", now) == _SPACES.sub(" ", then)


def _as_sent(row: Row, returned: ReturnedText, past: Sequence[Target]) -> tuple[Runs, FlatForms]:
    """The target that was sent, whose own forms and codes the file's ids refer to."""
    for old in past:
        forms = FlatForms(row.block, row.locale, old.runs)
        if forms.stamp == returned.sent_unit.target:
            return old.runs, forms
    return (), FlatForms(row.block, row.locale, ())


def _assembled(forms: FlatForms, returned: ReturnedText) -> Runs:
    if sorted(returned.forms) != list(range(len(forms.sources))):
        raise _BrokenError("The file does not hold all of its forms.")
    if not all(form.whole for form in returned.forms.values()):
        raise _BrokenError("Only some of its segments are translated.")
    for source, text in zip(forms.sources, returned.texts, strict=True):
        for _, number, alone in CODE_ID.findall(text):
            if len(source.codes.get(int(number), ())) != (1 if alone else 2):
                raise _BrokenError("It has a tag that its source lacks.")
    return forms.assemble(returned.texts)


def _status(returned: ReturnedText, *, is_copy: bool) -> Status:
    """Only a state that the colleague's tool changed says anything: many leave it alone."""
    if _is_newly_signed(returned):
        return Status.CONFIRMED
    if returned.stage is UnitStage.REVIEW and returned.sent_unit.stage is not UnitStage.REVIEW:
        return Status.DRAFT
    return Status.COPIED if is_copy else Status.TRANSLATED
