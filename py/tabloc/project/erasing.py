"""Erases what removed files have left in a project.

Nothing records which file a saved result was for, and several may share one. So this works out
what the remaining files account for, and erases the rest.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from tabloc.checks.consistency import INCONSISTENT
from tabloc.errors import TablocError
from tabloc.inline.validate import undecided
from tabloc.model.blocks import Block
from tabloc.model.runs import Choice, plain_text, walk
from tabloc.model.targets import came_from_file
from tabloc.pace import breathe, pages
from tabloc.project.guidance import glossary_of
from tabloc.project.project import Project
from tabloc.project.quality.checking import checks_of, recheck
from tabloc.project.remote_jobs import JOBS
from tabloc.providers.base import ProviderSettings
from tabloc.providers.registry import make_provider
from tabloc.store import erasure
from tabloc.store.files import FileRecord
from tabloc.store.findings import last_edits, rows_flagged_by
from tabloc.store.journal import Ask
from tabloc.tools.briefing import Briefing
from tabloc.tools.pseudo_translate import PSEUDO
from tabloc.tools.reviewing import shown_forms

_ID = re.compile(r"</?[0-9]{1,6}/?>")
_AT_ONCE = 200
_LONG = 500
"""A text of more characters may have been sent in parts."""


async def check_may_erase(project: Project) -> None:
    async with project.reading():
        if project.database.jobs:
            raise TablocError("A job is running. Let it finish, or stop it, before you erase.")
        if project.database.setting(JOBS):
            raise TablocError("Remote jobs hold this project's texts too. Delete them first.")


async def erase_removed(project: Project) -> None:
    """The journal keeps each call and its cost, without the erased texts."""
    await check_may_erase(project)
    await project.drain()
    async with project.writing():
        database = project.database
        for source in project.files.sources():
            _erase_removed_translations(project, source)
            await breathe()
        for locale in last_edits(database):  # These findings quote other files.
            rows = sorted(rows_flagged_by(database, locale, {INCONSISTENT}))
            await recheck(project, locale, rows, checks_of(project))
        # A conversation has no files: all that it asked for is its own.
        requests = [] if project.settings.conversation else await _orphaned_requests(project)
        with database.transaction():
            erasure.blank_requests(database, requests)
            erasure.drop_unused_texts(database)
        database.compact()


def _erase_removed_translations(project: Project, source: FileRecord) -> None:
    """Their texts are in the history of a source that is still here."""
    database, records = project.database, project.files.translations(source)
    given = {*source.held_locales, *(one.locale for one in records if not one.generated)}
    for locale in {*last_edits(database), *project.settings.locales} - given:
        adopted = [
            (row, entry.number, plain_text(entry.target.runs))
            for row in erasure.rows_with_peoples_history(database, source.id, locale)
            for entry in project.store.history(row, locale)[1:]
            if entry.target and came_from_file(entry.target)
        ]
        with database.transaction():
            erasure.drop_edits(database, locale, [edit[:2] for edit in adopted])
            # A file that a download replaced was never removed.
            if adopted or all(one.locale != locale for one in records):
                erasure.drop_alignment(database, source.id, locale)
        if adopted:
            _drop_downloads(project, records, locale, {text for *_, text in adopted})


def _drop_downloads(
    project: Project, records: list[FileRecord], locale: str, texts: set[str]
) -> None:
    """The copy of a download is kept, and may have been made from the removed file."""
    for record in (one for one in records if one.locale == locale):
        source = project.files.get(record.source)
        assert source
        found = project.document(source).read_translation(project.files.data(record), locale)
        targets = project.store.targets_at(locale, project.blocks.translatable_rows(source.id))
        gone = texts - {plain_text(target.runs) for target in targets.values()}
        if any(plain_text(one.runs) in gone for one in found.values()):
            project.files.delete(record)


def _words(text: str) -> str:
    return _ID.sub("", text).strip()


async def _orphaned_requests(project: Project) -> list[int]:
    """Those with a text, key, note or translation that no remaining file has, or had."""
    asked = erasure.requests_by_ask(project.database)
    if not asked:
        return []
    told = {ask: json.loads(ask.context or "{}") for ask in asked}
    reviewed = {_words(ask.text) for ask in asked if "translation" in told[ask]}
    known = await _known_texts(project, reviewed)
    long = [text for text in known if len(text) > _LONG]

    def is_accounted_for(ask: Ask) -> bool:
        text = _words(ask.text)
        whole = text if text in known else next((one for one in long if text in one), None)
        details = (_words(told[ask].get(name, "")) for name in ("key", "note", "translation"))
        return whole is not None and known[whole].issuperset(filter(None, details))

    orphaned = []
    for page in pages(list(asked), _AT_ONCE):
        orphaned += [number for ask in page if not is_accounted_for(ask) for number in asked[ask]]
        await breathe()
    return orphaned


async def _known_texts(project: Project, reviewed: set[str]) -> dict[str, set[str]]:
    """Each text as it is sent, with the keys, notes and translations that may go with it."""
    provider, glossary = make_provider(ProviderSettings(PSEUDO)), glossary_of(project)
    briefings = [Briefing(provider), *([Briefing(provider, glossary)] if glossary else [])]
    locales = erasure.requested_locales(project.database)
    known: dict[str, set[str]] = defaultdict(set)
    for count, (row, block) in enumerate(_every_source(project)):
        varies = glossary or reviewed or any(isinstance(r, Choice) for r in walk(block.source))
        for locale in locales if varies or block.syntax.plural_forms else locales[:1]:
            if undecided(block.source, locale, block.syntax):
                continue
            for briefing in briefings:
                brief = briefing.brief(block, locale)
                texts = [_words(item.text) for item in brief.items]
                details = {_words(block.name), _words(block.note)}
                for entry in project.store.history(row, locale) if reviewed & {*texts} else ():
                    if entry.target:
                        own = briefing.brief(block, locale, like=entry.target.runs)
                        forms = shown_forms(own, entry.target.runs, glossary, locale)
                        details.update(_words(form.translation) for form in forms)
                for text in texts:
                    known[text] |= details
        if not count % _AT_ONCE:
            await breathe()
    return dict(known)


def _every_source(project: Project) -> Iterator[tuple[int, Block]]:
    """With the texts that have left a remaining file, and their earlier wordings."""
    blocks = project.blocks
    for source in project.files.sources():
        for row, _, block in (*blocks.of_file(source.id), *blocks.removed_from(source.id)):
            yield row, block
            for earlier in blocks.past_hashes(row):
                yield row, replace(block, source=blocks.past_source(row, earlier) or ())
