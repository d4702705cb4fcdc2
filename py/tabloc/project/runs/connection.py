"""Tests the connection to a provider, and lists its models. No text of the project is sent."""

from tabloc.errors import TablocError
from tabloc.project.project import Project
from tabloc.project.runs.running import Access, client_for
from tabloc.providers.base import Item, ProviderSettings
from tabloc.providers.prices import price_of
from tabloc.providers.registry import make_provider
from tabloc.tools.pseudo_translate import PSEUDO
from tabloc.translator.answers import Failure
from tabloc.translator.throttle import RetryPolicy
from tabloc.translator.translator import Translator

SAMPLE = "Good morning"


async def try_connection(project: Project, settings: ProviderSettings, access: Access) -> str:
    """Translate `SAMPLE`, or raise an error that says what is wrong. The call is journalled."""
    provider = make_provider(settings)
    if provider.id == PSEUDO:
        return SAMPLE
    async with project.writing():
        once = RetryPolicy(attempts=1, attempts_unreached=1, attempts_rate_limited=1)
        translator = Translator(client_for(project, provider, access), project.journal, once)
        translator.begin(price=price_of(provider, project.settings.price))
        locale = next((code for code in project.settings.locales if code[:2] != "en"), "es")
        (answer,) = await translator.translate("en", locale, [Item(SAMPLE)], again=True)
    if isinstance(answer, Failure):
        raise TablocError(answer.cause)
    return answer.text


async def list_models(project: Project, settings: ProviderSettings, access: Access) -> list[str]:
    return await client_for(project, make_provider(settings, need_model=False), access).models()
