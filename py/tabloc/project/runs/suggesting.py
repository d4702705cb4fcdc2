"""Machine suggestions for a person's outdated target. They are shown, and never applied."""

from collections.abc import Sequence

from tabloc.errors import TablocError
from tabloc.inline.validate import problems
from tabloc.model.runs import Runs
from tabloc.model.targets import Review
from tabloc.project.editing.rows import Row, rows_at
from tabloc.project.guidance import glossary_of
from tabloc.project.project import Project
from tabloc.project.runs.running import Access, translator_for
from tabloc.project.runs.selection import chosen_provider
from tabloc.store.blocks import Skip
from tabloc.tools.briefing import Brief, Briefing
from tabloc.tools.pseudo_translate import PSEUDO
from tabloc.translator.answers import Answer, Failure, Result
from tabloc.translator.client import ProviderClient
from tabloc.translator.translator import Translator


def can_suggest(project: Project, row: Row) -> bool:
    target, provider = row.target, project.settings.provider_for(row.locale)
    if not (target and target.by_person and provider) or provider.provider == PSEUDO:
        return False
    is_outdated = target.source != row.block.hash or target.review is Review.CONTEXT
    return is_outdated and row.skip is Skip.NO


def saved_suggestion(project: Project, row: Row) -> Runs:
    """The suggestion in the journal; () unless it has been asked for already."""
    translator = Translator(ProviderClient(chosen_provider(project, row.locale)), project.journal)
    brief = _brief(project, translator, row)
    results = translator.look_up(project.source_locale_of(row.block), row.locale, brief.items)
    return _assembled(brief, row, results)


async def suggest(project: Project, access: Access, locale: str, row_id: int) -> Runs:
    async with project.writing():
        rows = [row for row in rows_at(project, locale, [row_id]) if can_suggest(project, row)]
        if not rows:
            raise TablocError("This text no longer waits for a review.")
        if project.database.jobs:
            raise TablocError("A job is running. Ask again when it has finished.")
        translator = translator_for(project, chosen_provider(project, locale), access, locale)
        brief = _brief(project, translator, rows[0])
        with project.database.job():
            source_locale = project.source_locale_of(rows[0].block)
            answers = await translator.translate(source_locale, locale, brief.items)
    if runs := _assembled(brief, rows[0], answers):
        return runs
    if isinstance(halted := translator.dispatcher.halted, TablocError):
        raise halted
    causes = (answer.cause for answer in answers if isinstance(answer, Failure))
    raise TablocError(next(causes, "The provider's translation was broken."))


def _brief(project: Project, translator: Translator, row: Row) -> Brief:
    return Briefing(translator.provider, glossary_of(project)).brief(row.block, row.locale)


def _assembled(brief: Brief, row: Row, answers: Sequence[Answer | None]) -> Runs:
    texts = [answer.text for answer in answers if isinstance(answer, Result)]
    runs = brief.assemble(texts) if len(texts) == len(answers) else ()
    return (
        () if not runs or problems(row.block.source, runs, row.locale, row.block.syntax) else runs
    )
