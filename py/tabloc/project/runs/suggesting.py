"""Machine suggestions for a person's outdated target, and alternatives to any text.

They are shown, and never applied.
"""

from collections.abc import Sequence
from typing import NamedTuple

from tabloc.errors import TablocError
from tabloc.model.runs import Runs
from tabloc.model.targets import Maker, Review
from tabloc.pace import give_way
from tabloc.project.editing.rows import Row, rows_at
from tabloc.project.guidance import glossary_of
from tabloc.project.memory import memory_of
from tabloc.project.project import Project
from tabloc.project.runs.hinting import briefing_of
from tabloc.project.runs.running import Access, translator_for, wait_for_same_recipe
from tabloc.project.runs.selection import Selection, chosen_provider, scope_of
from tabloc.providers.base import Batch, Item, Provider
from tabloc.providers.estimates import expected_usage
from tabloc.providers.llm import LanguageModel
from tabloc.providers.opinions import AlternativesTask, for_task
from tabloc.providers.prices import price_of
from tabloc.store.blocks import Skip
from tabloc.tools.briefing import Brief, Briefing
from tabloc.tools.pseudo_translate import PSEUDO
from tabloc.tools.reviewing import shown_forms
from tabloc.tools.vetting import Vetting, vet_of
from tabloc.translator.answers import Answer, Failure, Result, as_sent
from tabloc.translator.client import ProviderClient
from tabloc.translator.translator import Translator

LONGEST_WISH = 200
_ALTERNATIVES = 3


class _Question(NamedTuple):
    provider: Provider
    row: Row
    brief: Brief
    versions: Sequence[Sequence[Item]]
    """Of the brief's items, one for each answer that is wanted."""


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
        return (await _ask(project, access, await _for_suggestion(project, locale, row_id)))[0]


async def suggestion_cost(project: Project, locale: str, row_id: int) -> float | None:
    async with project.reading():
        return _cost(project, await _for_suggestion(project, locale, row_id))


async def _for_suggestion(project: Project, locale: str, row_id: int) -> _Question:
    rows = [row for row in rows_at(project, locale, [row_id]) if can_suggest(project, row)]
    if not rows:
        raise TablocError("This text no longer waits for a review.")
    provider = chosen_provider(project, locale)
    brief = await _hinted_brief(project, provider, rows[0])
    return _Question(provider, rows[0], brief, [brief.items])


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
        question = await _for_alternatives(project, locale, row_id, wish)
        found = await _ask(project, access, question)
    return question.row, [runs for runs in dict.fromkeys(found) if runs != _own(question.row)]


async def alternatives_cost(project: Project, locale: str, row_id: int) -> float | None:
    """An estimate, or None if the price is unknown."""
    async with project.reading():
        return _cost(project, await _for_alternatives(project, locale, row_id, ""))


def _cost(project: Project, question: _Question) -> float | None:
    provider, row, _, versions = question
    items = [as_sent(provider, item) for one in versions for item in one]
    batch = Batch(project.source_locale_of(row.block), row.locale, items)
    price = price_of(provider, project.settings.price_for(row.locale))
    return price.cost(expected_usage(provider, batch)) if price else None


def _own(row: Row) -> Runs:
    return row.target.runs if row.target and row.target.origin.maker is not Maker.PSEUDO else ()


async def _for_alternatives(project: Project, locale: str, row_id: int, wish: str) -> _Question:
    row = next(filter(has_alternatives, rows_at(project, locale, [row_id])), None)
    if row is None:
        raise TablocError("This text is excluded, or no longer in the project.")
    provider = alternatives_provider(project, locale)
    brief = await _hinted_brief(project, provider, row, _own(row))
    versions = [brief.items]
    if isinstance(provider, LanguageModel):
        forms = shown_forms(brief, _own(row), glossary_of(project), locale)
        versions = [
            [
                item._replace(translation=form.translation, alternative=number, wish=wish)
                for item, form in zip(brief.items, forms, strict=True)
            ]
            for number in range(1, _ALTERNATIVES + 1)
        ]
    return _Question(for_task(provider, AlternativesTask()), row, brief, versions)


async def _hinted_brief(project: Project, provider: Provider, row: Row, like: Runs = ()) -> Brief:
    async with memory_of(project) as memory:
        briefing = briefing_of(project, provider, memory)
        brief = briefing.brief(row.block, row.locale, like=like)
        return await briefing.hinted(row.block, row.locale, brief)


async def _ask(project: Project, access: Access, question: _Question) -> list[Runs]:
    """The text of each version that passes the gate. At least one does."""
    provider, row, brief, versions = question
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
    await give_way()  # A call counts as a job until its task has ended.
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
