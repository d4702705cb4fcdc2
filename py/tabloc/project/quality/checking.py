"""Keeping a project's findings up to date, and holding back the texts that have errors."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial
from pathlib import PurePosixPath

from tabloc.checks.base import Finding, Severity
from tabloc.checks.codes import broken_codes
from tabloc.checks.consistency import INCONSISTENT
from tabloc.checks.overflow import OVERFLOW
from tabloc.checks.registry import CHECKS, MALFORMED_SOURCE, REVISION
from tabloc.checks.runner import error_checks, findings_of
from tabloc.checks.waivers import with_waivers
from tabloc.inline.liberties import breakages
from tabloc.memory.entries import imports_of
from tabloc.memory.imported import imported_translations
from tabloc.model.blocks import Block
from tabloc.model.runs import Runs, fingerprint
from tabloc.model.targets import Maker, Origin, Target
from tabloc.pace import breathe, pages
from tabloc.project.address import expected_address, save_polls
from tabloc.project.guidance import glossary_of
from tabloc.project.quality.supplied import supplied_values
from tabloc.project.tables import Tables
from tabloc.store import findings as stored
from tabloc.terms.glossary import Glossary
from tabloc.tools.run_checks import Checks
from tabloc.tools.steps import options_of

_CHECKED = "checked"
"""The setting that says, by locale, up to which edit, and with which checks and terms."""
_LANGUAGES = "checked languages"
_PAUSED = "checks paused"
_ROWS_AT_ONCE = 200
_TERM_CHECKS = {"required-term", "forbidden-term", "kept-term"}
_WITNESSED = {"placeholders", "tags", "markup", "spare-plurals", "outdated"}
"""The checks whose findings may depend on the file's other sources, and on other languages."""


def checks_of(project: Tables) -> Checks:
    @cache
    def keys() -> set[str]:
        """Of all sources, as an app may merge them, with or without the file's name in front."""
        found = set()
        for source in project.files.sources():
            stem = PurePosixPath(source.path).stem
            for _, _, block in project.blocks.of_file(source.id):
                found |= {block.name or block.id, f"{stem}.{block.name or block.id}"}
        return found

    def has_key(key: str) -> bool:
        found = project.linked_keys[key] = key in keys()
        return found

    return Checks(
        project.source_locale_of,
        glossary_of(project),
        project.blocks.repeats,
        skipped_checks(project),
        has_key,
        cache(lambda locale: expected_address(project, locale)),
        supplied_values(project),
        partial(imported_translations, project.database) if imports_of(project.database) else None,
    )


def skipped_checks(project: Tables) -> list[str]:
    return list((options_of(project.settings.flow, "checks") or {}).get("skip", ()))


async def catch_up(project: Tables, of_run: Checks | None = None) -> None:
    """Checks whatever has changed, whoever changed it. `Project.writing` ends with this.

    What is pending is read from the database, so a crash leaves nothing unchecked for good.
    `of_run` is the tool of a run that has just ended, whose work is not done again.
    """
    database = project.database
    if database.cache.get(_PAUSED) or not stored.last_edits(database):
        return
    with paused(project):
        # Other tasks may write while this one gives way, and they leave their checks to it.
        while await _check_pending(project, of_run):
            of_run = None


@contextmanager
def paused(project: Tables) -> Iterator[None]:
    """Pause the checks. What is written meanwhile is checked by the first write after it."""
    project.database.cache[_PAUSED] = True
    try:
        yield
    finally:
        project.database.cache.pop(_PAUSED, None)


async def _check_pending(project: Tables, of_run: Checks | None) -> bool:
    """Whether anything was changed meanwhile."""
    database = project.database
    before = _inputs(project)
    edits, rules, terms, sources = before
    marks = database.setting(_CHECKED) or {}
    polling, known = checks_of(project), dict[str, str]()
    tool = replace(
        polling, address=lambda code: known[code] if code in known else polling.address(code)
    )
    changed: dict[str, set[int]] = {}
    for locale, number in edits.items():
        last, last_rules, last_terms = marks.get(locale) or (0, rules, terms)
        own_rules = f"{rules} {project.settings.tone_for(locale)!r} "
        if last == number and last_rules.startswith(own_rules):
            # Nothing has happened that could change its form of address.
            known[locale], own_rules = last_rules.removeprefix(own_rules), last_rules
        else:
            own_rules += tool.address(locale)
        last = last if last_rules == own_rules else 0
        rows = stored.edited_by_people(database).pop(locale, set())
        # A run checks what it writes itself. Until it ends, the mark stays behind it.
        if last < number and (of_run or not database.jobs):
            done = set(project.blocks.rows(of_run.checked[locale]).values() if of_run else ())
            edited = stored.edited_since(database, locale, last).items()
            rows.update(row for row, by_person in edited if by_person or row not in done)
            changed[locale] = {row for row, _ in edited}
        changed.setdefault(locale, set()).update(rows)
        if last and sources:
            rows.update(sources, stored.rows_flagged_by(database, locale, {INCONSISTENT}))
        if last and last_terms != terms:
            rows.update(await _rows_with_terms(project, locale))
        await recheck(project, locale, sorted(rows), tool)
        marks[locale] = (last if database.jobs else number, own_rules, terms)
    languages = sorted(project.settings.locales)
    is_all = bool(sources) or database.setting(_LANGUAGES) not in (None, languages)
    await _recheck_witnessed(project, changed, tool, is_all=is_all)
    if of_run:
        await _compare(project, of_run)
    after = _inputs(project)
    with database.transaction():
        database.set_setting(_CHECKED, marks)
        database.set_setting(_LANGUAGES, languages)
        if after[3] == sources:
            stored.forget_changed_sources(database)
        save_polls(project, sources)
    if database.jobs:
        return after[1:] != before[1:] or bool(stored.edited_by_people(database))
    return after != before


async def _recheck_witnessed(
    project: Tables, changed: Mapping[str, set[int]], tool: Checks, *, is_all: bool
) -> None:
    """`changed` has the rows of each language that were just checked for their own sake."""
    anywhere = set().union(*changed.values())
    for locale, own in changed.items():
        others = None if is_all else sorted(anywhere - own)
        if others == []:
            continue
        if _WITNESSED.isdisjoint(tool.skip):
            rows = stored.rows_flagged_by(project.database, locale, _WITNESSED, others)
        else:  # A text that others excuse then has no finding to be known by.
            rows = set(others or stored.edited_since(project.database, locale, 0))
        if rows:
            await recheck(project, locale, sorted(rows), tool)


def _inputs(project: Tables) -> tuple[dict[str, int], str, str, list[int]]:
    """All that findings depend on: the last edits, the checks, the terms and changed sources."""
    database, glossary = project.database, glossary_of(project)
    known = database.cache.get(_CHECKED)
    if known is None or known[0] is not glossary:
        identities = sorted(term.identity for term in glossary.terms)
        known = database.cache[_CHECKED] = glossary, fingerprint(repr(identities))
    languages = sorted({source.locale for source in project.files.sources()})
    checks = [(check.id, check.version) for check in CHECKS.values()]
    rules = fingerprint(
        repr((REVISION, checks, skipped_checks(project), languages, imports_of(database)))
    )
    return stored.last_edits(database), rules, known[1], stored.changed_sources(database)


def keys_with_errors(project: Tables, locale: str) -> set[str] | None:
    """By the stored findings; None if there is anything left to check."""
    edits, rules, terms, sources = _inputs(project)
    mark = (project.database.setting(_CHECKED) or {}).get(locale)
    number, own_rules, own_terms = mark or (None, "", "")
    is_current = (number, own_terms) == (edits.get(locale), terms) and own_rules.startswith(rules)
    if sources or not is_current:
        return None
    errors = {check.id for check in CHECKS.values() if check.severity is Severity.ERROR}
    rows = sorted(stored.rows_flagged_by(project.database, locale, errors))
    return {block.key for _, _, block in project.blocks.at_rows(rows)}


def count_warned(project: Tables, tool: Checks) -> int:
    """How many of the texts that this tool has checked have a warning."""
    count = 0
    for locale, keys in tool.checked.items():
        if rows := list(project.blocks.rows(keys).values()):
            found = stored.open_findings(project.database, locale, rows).values()
            count += sum(any(each.severity == "warning" for each in own) for own in found)
    return count


def overflowing(project: Tables, tool: Checks) -> Iterator[tuple[str, Block, str]]:
    """The locale, the block and the finding, among the texts that this tool has checked."""
    for locale, keys in tool.checked.items():
        rows = sorted(stored.rows_flagged_by(project.database, locale, {OVERFLOW}))
        found = stored.open_findings(project.database, locale, rows) if rows else {}
        for row, _, block in project.blocks.at_rows(sorted(found)):
            for finding in found[row]:
                if finding.check == OVERFLOW and block.key in keys:
                    yield locale, block, finding.message


async def _rows_with_terms(project: Tables, locale: str) -> set[int]:
    """The rows that a change to the glossary may concern."""
    glossary = glossary_of(project)
    rows = stored.rows_flagged_by(project.database, locale, _TERM_CHECKS)
    translated = sorted(stored.edited_since(project.database, locale, 0)) if glossary else []
    for page in pages(translated, _ROWS_AT_ONCE):
        texts = _texts_at(project, locale, page)
        rows.update(
            row
            for row, (block, target) in texts.items()
            if target and _has_terms(glossary, block.source, target.runs, locale)
        )
        await breathe()
    return rows


def _has_terms(glossary: Glossary, source: Runs, target: Runs, locale: str) -> bool:
    return glossary.mentions(source) or bool(glossary.forbidden_in(source, target, locale))


def _texts_at(
    project: Tables, locale: str, rows: Sequence[int]
) -> dict[int, tuple[Block, Target | None]]:
    targets = project.store.targets_at(locale, rows)
    return {row: (block, targets.get(row)) for row, _, block in project.blocks.at_rows(rows)}


async def recheck(project: Tables, locale: str, rows: Sequence[int], tool: Checks) -> None:
    for page in pages(rows, _ROWS_AT_ONCE):
        session = project.store.begin()
        texts = _texts_at(project, locale, page)
        tool.check(session, locale, list(texts.values()))
        session.apply()
        await breathe()
    await _compare(project, tool)


async def _compare(project: Tables, tool: Checks) -> None:
    session = project.store.begin()
    while tool.compare_some(session):
        session.apply()
        await breathe()


class ExportGate:
    """Holds texts with errors out of an export. It never relies on stored findings."""

    def __init__(self, project: Tables, locale: str) -> None:
        self._tool = replace(checks_of(project), address=lambda _: "")  # No error needs it.
        self._checks = [check for check in error_checks() if check.id not in self._tool.skip]
        self._session = project.store.begin()
        self._locale = locale

    def has_errors(self, block: Block, target: Target) -> bool:
        """Whether the target has an error that nobody has overridden."""
        text = self._tool.translation(block, self._locale, target)
        return self._is_any_open(block, target.runs, findings_of(text, self._checks))

    def is_refused(self, block: Block, target: Target) -> bool:
        """Like `has_errors`, for those that another answer could mend."""
        found = findings_of(self._tool.translation(block, self._locale, target), self._checks)
        errors = [finding for finding in found if finding.check != MALFORMED_SOURCE]
        return self._is_any_open(block, target.runs, errors)

    def is_broken(self, block: Block, runs: Runs) -> bool:
        """Like `has_errors`, for those that the validator finds."""
        if not breakages(block, runs, self._locale):
            return False
        text = self._tool.translation(block, self._locale, Target(runs, Origin(Maker.PERSON)))
        return self._is_any_open(block, runs, list(broken_codes(text).values()))

    def _is_any_open(self, block: Block, runs: Runs, errors: list[Finding]) -> bool:
        if not errors:
            return False
        marked = with_waivers(self._session, self._locale, [(block, runs, errors)])
        return not all(finding.waived for finding in marked[block.key])


def is_broken(project: Tables, block: Block, locale: str, runs: Runs) -> bool:
    """Whether the validator rejects this text, and no person has overridden that."""
    found = breakages(block, runs, locale)
    return bool(found) and ExportGate(project, locale).is_broken(block, runs)
