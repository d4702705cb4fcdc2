"""Machine suggestions for a person's outdated target, and alternatives to any text.

They are shown, and never applied.
"""

from collections.abc import Sequence

from tabloc.errors import TablocError
from tabloc.model.runs import Runs
from tabloc.model.targets import Maker, Review
from tabloc.project.editing.rows import Row, rows_at
from tabloc.project.guidance import glossary_of
from tabloc.project.memory import memory_of
from tabloc.project.project import Project
from tabloc.project.runs.hinting import briefing_of
from tabloc.project.runs.running import Access, translator_for, wait_for_same_recipe
from tabloc.project.runs.selection import Selection, chosen_provider, scope_of
from tabloc.providers.base import Item, Provider
from tabloc.providers.llm import LanguageModel
from tabloc.providers.opinions import AlternativesTask, for_task
from tabloc.store.blocks import Skip
from tabloc.tools.briefing import Brief, Briefing
from tabloc.tools.pseudo_translate import PSEUDO
from tabloc.tools.reviewing import shown_forms
from tabloc.tools.vetting import Vetting, vet_of
from tabloc.translator.answers import Answer, Failure, Result
from tabloc.translator.client import ProviderClient
from tabloc.translator.translator import Translator

LONGEST_WISH = 200
_ALTERNATIVES = 3


def can_suggest(project: Project, row: Row) -> bool:
    target, provider = row.target, project.settings.provider_for(row.locale)
    if not (target and target.by_person and provider) or provider.provider == PSEUDO:
        return False
    is_outdated = target.source != row.block.hash or target.review is Review.CONTEXT
    return is_outdated and row.skip is Skip.NO


def has_alternatives(row: Row) -> bool:
    return bool(row.locale) and row.skip is Skip.NO and not row.block.is_locked(row.locale)


def saved_suggestion(project: Project, row: Row) -> Runs:
    """The suggestion in the journal; () unless it has been asked for already."""
    provider = chosen_provider(project, row.locale)
    brief = Briefing(provider, glossary_of(project)).brief(row.block, row.locale)
    translator = Translator(ProviderClient(provider), project.journal)
    results = translator.look_up(project.source_locale_of(row.block), row.locale, brief.items)
    return _assembled(_vetting(project, row, brief), results)


async def suggest(project: Project, access: Access, locale: str, row_id: int) -> Runs:
    async with project.writing():
        rows = [row for row in rows_at(project, locale, [row_id]) if can_suggest(project, row)]
        if not rows:
            raise TablocError("This text no longer waits for a review.")
        provider = chosen_provider(project, locale)
        brief = await _hinted_brief(project, provider, rows[0])
        return (await _ask(project, provider, access, rows[0], brief, [brief.items]))[0]


def alternatives_provider(project: Project, locale: str) -> Provider:
    provider = chosen_provider(project, locale)
    if provider.id == PSEUDO:
        raise TablocError("Pseudo text has no alternatives. Choose a real provider first.")
    return provider


async def alternatives(
    project: Project, access: Access, locale: str, row_id: int, wish: str
) -> tuple[Row, list[Runs]]:
    """The row, and translations other than its own. Only a language model has several."""
    wish = " ".join(wish.split())
    if len(wish) > LONGEST_WISH:
        raise TablocError(f"A wish can have at most {LONGEST_WISH} characters.")
    async with project.writing():
        row = next(filter(has_alternatives, rows_at(project, locale, [row_id])), None)
        if row is None:
            raise TablocError("This text is excluded, or no longer in the project.")
        provider = alternatives_provider(project, locale)
        target = row.target
        own = target.runs if target and target.origin.maker is not Maker.PSEUDO else ()
        brief = await _hinted_brief(project, provider, row, own)
        versions = [brief.items]
        if isinstance(provider, LanguageModel):
            forms = shown_forms(brief, own, glossary_of(project), locale)
            versions = [
                [
                    item._replace(translation=form.translation, alternative=number, wish=wish)
                    for item, form in zip(brief.items, forms, strict=True)
                ]
                for number in range(1, _ALTERNATIVES + 1)
            ]
        provider = for_task(provider, AlternativesTask())
        found = await _ask(project, provider, access, row, brief, versions)
    return row, [runs for runs in dict.fromkeys(found) if runs != own]


async def _hinted_brief(project: Project, provider: Provider, row: Row, like: Runs = ()) -> Brief:
    async with memory_of(project) as memory:
        briefing = briefing_of(project, provider, memory)
        brief = briefing.brief(row.block, row.locale, like=like)
        return await briefing.hinted(row.block, row.locale, brief)


async def _ask(
    project: Project,
    provider: Provider,
    access: Access,
    row: Row,
    brief: Brief,
    versions: Sequence[Sequence[Item]],
) -> list[Runs]:
    """The text of each version of the brief's items that passes the gate. At least one does."""
    if project.database.jobs:
        raise TablocError("A job is running. Ask again when it has finished.")
    await wait_for_same_recipe(project, provider)
    translator = translator_for(project, provider, access, row.locale)
    source, vetting = project.source_locale_of(row.block), _vetting(project, row, brief)
    items, vet = [item for one in versions for item in one], vet_of([vetting] * len(versions))
    saved = translator.look_up(source, row.locale, items, vet)
    if found := _sound(vetting, saved, len(versions)):
        return found  # Those that failed beside these are not paid for again.
    with project.database.job():
        answers = await translator.translate(source, row.locale, items, vet=vet)
    if found := _sound(vetting, answers, len(versions)):
        return found
    if isinstance(halted := translator.dispatcher.halted, TablocError):
        raise halted
    causes = (answer.cause for answer in answers if isinstance(answer, Failure))
    raise TablocError(next(causes, "The provider's translation was broken."))


def _vetting(project: Project, row: Row, brief: Brief) -> Vetting:
    return Vetting(scope_of(project, Selection([row.locale])), row.block, row.locale, brief)


def _sound(vetting: Vetting, answers: Sequence[Answer | None], versions: int) -> list[Runs]:
    size = len(vetting.brief.items)
    texts = (_assembled(vetting, answers[n * size : (n + 1) * size]) for n in range(versions))
    return [runs for runs in texts if runs]


def _assembled(vetting: Vetting, answers: Sequence[Answer | None]) -> Runs:
    texts = [answer.text for answer in answers if isinstance(answer, Result)]
    runs = vetting.brief.assemble(texts) if len(texts) == len(answers) else ()
    return () if not runs or vetting.of_text(runs) else runs
