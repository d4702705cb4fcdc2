"""The form of address of each language, as its tone says or as people's texts show."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from tabloc.checks.address import FORMAL, INFORMAL, forms_used, prevailing, words_of
from tabloc.checks.base import Translation, language_of
from tabloc.checks.registry import REVISION
from tabloc.model.runs import fingerprint
from tabloc.model.targets import UNREAD, Status
from tabloc.project.tables import Tables
from tabloc.store import findings as stored
from tabloc.store.blocks import Skip

_ENOUGH_TEXTS = 1500
_SAVED = "address poll"
_WORTH_SAVING = 100
"""Texts that the next process would have to look at again."""


@dataclass(slots=True)
class _Poll:
    """Of every `step`th row, so that a large project costs no more than a small one."""

    step: int = 1
    last_edit: int = 0
    forms: dict[int, str] = field(default_factory=dict)
    unsaved: int = 0


def expected_address(project: Tables, locale: str) -> str:
    """What the check holds the texts to: "formal", "informal", or "" for nothing."""
    tone = project.settings.tone_for(locale).lower()
    return tone if tone in (FORMAL, INFORMAL) else _peoples_address(project, locale)


def follows_people(project: Tables, locale: str) -> bool:
    """Whether `expected_address` depends on the language's texts."""
    is_told = project.settings.tone_for(locale).lower() in (FORMAL, INFORMAL)
    return not is_told and bool(words_of(language_of(locale)))


def hinted_address(project: Tables, locale: str) -> str:
    """What a provider is told beside its recipe. A tone leaves nothing to add."""
    return "" if project.settings.tone_for(locale) else _peoples_address(project, locale)


def _peoples_address(project: Tables, locale: str) -> str:
    if not words_of(language_of(locale)):
        return ""
    database = project.database
    last_edit = stored.last_edits(database).get(locale, 0)
    poll = _polls(project).get(locale)
    if poll is None or poll.last_edit > last_edit:
        poll = _polls(project)[locale] = _resumed(project, locale, last_edit)
    if poll.last_edit < last_edit:
        edited = stored.edited_since(database, locale, poll.last_edit)
        theirs = [row for row, by_person in edited.items() if by_person]
        poll.step = max(poll.step, _step(len(theirs)))
        for row in edited.keys() & poll.forms.keys():
            del poll.forms[row]
        _count(project, locale, [row for row in theirs if row % poll.step == 0], poll)
        poll.last_edit = last_edit
    return prevailing(poll.forms.values())


def _polls(project: Tables) -> dict[str, _Poll]:
    polls: dict[str, _Poll] = project.database.cache.setdefault(_Poll, {})
    return polls


def _basis(project: Tables, locale: str) -> str:
    return fingerprint(repr((REVISION, words_of(language_of(locale)), project.settings.ignore)))


def _saved_poll(project: Tables, locale: str) -> _Poll | None:
    saved = project.database.setting(f"{_SAVED} {locale}")
    if not saved or saved[0] != _basis(project, locale):
        return None
    _, step, last_edit, rows = saved
    return _Poll(step, last_edit, {row: form for form, own in rows.items() for row in own})


def _resumed(project: Tables, locale: str, last_edit: int) -> _Poll:
    poll = _saved_poll(project, locale)
    if not poll or poll.last_edit > last_edit:
        return _Poll()
    by_person = stored.edited_since(project.database, locale, 0)
    if poll.step != _step(sum(by_person.values())):
        return _Poll()
    poll.forms = {row: form for row, form in poll.forms.items() if by_person.get(row)}
    _recount(project, locale, stored.changed_sources(project.database), poll)
    return poll


def save_polls(project: Tables, changed_sources: Sequence[int]) -> None:
    """So that the next process need not poll again. Use in a transaction."""
    for locale in project.settings.locales if changed_sources else _polls(project):
        if not (poll := _polls(project).get(locale) or _saved_poll(project, locale)):
            continue
        _recount(project, locale, changed_sources, poll)
        if changed_sources or poll.unsaved >= _WORTH_SAVING:
            forms, poll.unsaved = sorted(poll.forms.items()), 0
            rows = {form: [n for n, own in forms if own == form] for form in (FORMAL, INFORMAL)}
            saved = _basis(project, locale), poll.step, poll.last_edit, rows
            project.database.set_setting(f"{_SAVED} {locale}", saved)


def _recount(project: Tables, locale: str, rows: Sequence[int], poll: _Poll) -> None:
    if polled := [row for row in rows if row % poll.step == 0]:
        for row in polled:
            poll.forms.pop(row, None)
        _count(project, locale, polled, poll)


def forms_of_address(project: Tables, locale: str, rows: Iterable[int]) -> dict[int, str]:
    """For each of these rows that a person wrote, the form that it uses, or "" for none."""
    if not words_of(language_of(locale)):
        return {}
    poll, targets = _Poll(), project.store.targets_at(locale, list(rows))
    theirs = [row for row, target in targets.items() if target.by_person]
    _count(project, locale, theirs, poll)
    return dict.fromkeys(theirs, "") | poll.forms


def address_among(project: Tables, locale: str, forms: Mapping[int, str]) -> str:
    """As `expected_address`, for a project that would have these `forms_of_address`."""
    tone, step = project.settings.tone_for(locale).lower(), _step(len(forms))
    polled = (form for row, form in forms.items() if form and row % step == 0)
    return tone if tone in (FORMAL, INFORMAL) else prevailing(polled)


def _step(texts: int) -> int:
    """Odd, so that a file of labels and their descriptions in turn is sampled fairly."""
    return texts // _ENOUGH_TEXTS | 1


def _count(project: Tables, locale: str, rows: list[int], poll: _Poll) -> None:
    targets = project.store.targets_at(locale, rows)
    language, poll.unsaved = language_of(locale), poll.unsaved + len(rows)
    for row, skip, block in project.blocks.at_rows(rows):
        target = targets.get(row)
        if not (target and target.by_person):
            continue
        if skip is Skip.NO and target.config != UNREAD and target.status != Status.DRAFT:
            source_language = language_of(project.source_locale_of(block))
            used = forms_used(Translation(block, target.runs, source_language, language))
            if len(used) == 1:
                (poll.forms[row],) = used
