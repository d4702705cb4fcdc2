"""Decides about a text that comes back whole."""

from tabloc.handoff.outcomes import Ruling, UnitOutcome, breakage, is_same, unknown_tag
from tabloc.handoff.past import Past
from tabloc.handoff.returned import UNFINISHED, ReturnedText
from tabloc.model.targets import Origin, Review, Status, Target
from tabloc.project.editing.rows import Row

_UNCHANGED = Ruling(UnitOutcome.UNCHANGED)


def decide_whole(
    row: Row, returned: ReturnedText, past: Past, origin: Origin, *, is_sequel: bool
) -> Ruling:
    """`is_sequel` says that the file goes on from those that were taken in before."""
    forms, runs, status = past.forms, past.sent, returned.status
    is_edited = returned.is_edited
    if is_edited or not runs:
        if cause := _problem(returned, past):
            return Ruling(UnitOutcome.BROKEN, cause=cause)
        runs = forms.assemble(_texts(returned, past))
    keeps_spaces = any(form.keeps_spaces for form in returned.forms.values())
    if past.sent and is_same(runs, forms.assemble(forms.targets), keeps_spaces=keeps_spaces):
        runs, is_edited = past.sent, False
    if not is_edited and status is not Status.CONFIRMED:
        return _UNCHANGED
    if is_edited and runs == forms.assemble(source.text for source in forms.sources):
        if returned.stage in UNFINISHED:
            return _UNCHANGED  # A tool has filled the target with the source.
        status = Status.COPIED if status is Status.TRANSLATED else status
    if cause := breakage(row, past.sent, runs):
        return Ruling(UnitOutcome.BROKEN, cause=cause)
    target = Target(runs, origin, row.block.hash, status)
    return _against_current(row, target, past, is_edited, is_sequel)


def _texts(returned: ReturnedText, past: Past) -> list[str]:
    """A form whose row or unit was deleted stays as it was sent."""
    return [
        returned.forms[number].text if number in returned.forms else sent
        for number, sent in enumerate(past.forms.targets)
    ]


def _problem(returned: ReturnedText, past: Past) -> str:
    sent = past.forms.targets
    lacks = any(not text and number not in returned.forms for number, text in enumerate(sent))
    if lacks or max(returned.forms) >= len(sent):
        return "The file does not hold all of its forms."
    tags = map(unknown_tag, past.forms.sources, _texts(returned, past))
    return next(filter(None, (*(form.problem for form in returned.forms.values()), *tags)), "")


def _against_current(
    row: Row, target: Target, past: Past, is_edited: bool, is_sequel: bool
) -> Ruling:
    current = row.target if row.target and row.target.by_person else None
    if current and current.runs == target.runs:
        is_signed = current.status is Status.CONFIRMED and current.source == row.block.hash
        if target.status is not Status.CONFIRMED or is_signed or current.review is Review.CONFLICT:
            return _UNCHANGED
        return Ruling(UnitOutcome.SIGNED_OFF, target)
    if past.was_taken_in(target.runs):
        return _UNCHANGED  # It has been replaced since.
    if current is None or not past.has_changed:
        return Ruling(UnitOutcome.APPLIED if is_edited else UnitOutcome.SIGNED_OFF, target)
    if not is_edited:
        return _UNCHANGED
    ours = current.runs
    if is_sequel and past.came_back(current.runs):
        if current.review is not Review.CONFLICT:
            return Ruling(UnitOutcome.APPLIED, target)
        ours = current.alternative
    return Ruling(UnitOutcome.CONFLICT, target._replace(review=Review.CONFLICT, alternative=ours))
