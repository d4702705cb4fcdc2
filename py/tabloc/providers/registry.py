"""The registry of providers, and `make_provider`. Each is imported when first used."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from importlib import import_module
from urllib.parse import urlsplit

from tabloc.errors import TablocError
from tabloc.providers.base import Provider, ProviderSettings
from tabloc.providers.urls import canonical_url


@dataclass(frozen=True, slots=True)
class ProviderInfo:
    id: str
    label: str
    factory: str | Callable[[ProviderSettings], Provider]
    """"module:Class", within this package, or what makes a plug-in's provider."""
    base_url: str = ""
    default_model: str = ""
    key_variable: str = ""
    needs_key: bool = False
    """At its default base URL. `Provider.needs_key` has the last word."""
    takes_model: bool = False
    takes_instructions: bool = False
    takes_tone: bool = False
    on_device: bool = False
    options: Mapping[str, str] = field(default_factory=dict)
    """The name and label of each extra setting."""
    endings: tuple[str, ...] = ()
    """Ends of an endpoint's URL, which people paste but which are no part of the base."""


_OUTPUT = {"thinking_tokens": "Extra output tokens for thinking"}
_CHAT = {
    "response_format": "Reply format (json_schema, json_object or text)",
    "reasoning_effort": "Reasoning effort",
    **_OUTPUT,
}

_llm = partial(
    ProviderInfo,
    needs_key=True,
    takes_model=True,
    takes_instructions=True,
    takes_tone=True,
    options=_CHAT,
    endings=("/chat/completions",),
)

_ALL = (
    ProviderInfo("browser", "Browser's translator", "browser:BrowserTranslator", on_device=True),
    ProviderInfo("local", "On-device model", "local:LocalModel", takes_model=True, on_device=True),
    _llm(
        "openai",
        "OpenAI or compatible",
        "openai:OpenAI",
        "https://api.openai.com/v1",
        "gpt-6-luna",
        "OPENAI_API_KEY",
    ),
    _llm("ollama", "Ollama", "presets:Ollama", "http://localhost:11434/v1", needs_key=False),
    _llm(
        "llamacpp",
        "llama.cpp",
        "presets:LlamaCpp",
        "http://localhost:8080/v1",
        key_variable="LLAMA_API_KEY",
        needs_key=False,
    ),
    _llm("lmstudio", "LM Studio", "presets:LmStudio", "http://localhost:1234/v1", needs_key=False),
    _llm(
        "openrouter",
        "OpenRouter",
        "presets:OpenRouter",
        "https://openrouter.ai/api/v1",
        key_variable="OPENROUTER_API_KEY",
    ),
    _llm(
        "deepseek",
        "DeepSeek",
        "presets:DeepSeek",
        "https://api.deepseek.com",
        "deepseek-flash",
        "DEEPSEEK_API_KEY",
    ),
    _llm(
        "mistral",
        "Mistral",
        "presets:Mistral",
        "https://api.mistral.ai/v1",
        "mistral-small-latest",
        "MISTRAL_API_KEY",
    ),
    _llm(
        "azure-openai",
        "Azure OpenAI",
        "presets:AzureOpenAI",
        "https://your-resource.openai.azure.com/openai/v1",
        key_variable="AZURE_OPENAI_API_KEY",
        endings=("/chat/completions", "/v1", "/openai"),
    ),
    ProviderInfo(
        "libretranslate",
        "LibreTranslate",
        "libretranslate:LibreTranslate",
        "http://localhost:5000",
        key_variable="LIBRETRANSLATE_API_KEY",
    ),
    _llm(
        "anthropic",
        "Anthropic",
        "anthropic:Anthropic",
        "https://api.anthropic.com",
        "claude-haiku-5-5",
        "ANTHROPIC_API_KEY",
        options={"effort": "Thinking effort", **_OUTPUT},
        endings=("/messages", "/v1"),
    ),
    _llm(
        "gemini",
        "Gemini",
        "gemini:Gemini",
        "https://generativelanguage.googleapis.com",
        "gemini-3.5-flash-lite",
        "GEMINI_API_KEY",
        options={"thinking_level": "Thinking level", **_OUTPUT},
        endings=("/models", "/v1beta"),
    ),
    ProviderInfo(
        "deepl",
        "DeepL",
        "deepl:DeepL",
        "https://api.deepl.com",
        key_variable="DEEPL_AUTH_KEY",
        needs_key=True,
        takes_tone=True,
        endings=("/translate", "/v2"),
    ),
    ProviderInfo(
        "google",
        "Google Cloud Translation",
        "google:Google",
        "https://translation.googleapis.com",
        key_variable="GOOGLE_API_KEY",
        needs_key=True,
        endings=("/language/translate/v2",),
    ),
    ProviderInfo(
        "azure",
        "Azure Translator",
        "azure:Azure",
        "https://api.cognitive.microsofttranslator.com",
        key_variable="AZURE_TRANSLATOR_KEY",
        needs_key=True,
        options={"region": "Region"},
        endings=("/translate",),
    ),
    ProviderInfo("pseudo", "Pseudo-translation", "pseudo:PseudoProvider", on_device=True),
)

PROVIDERS: dict[str, ProviderInfo] = {info.id: info for info in _ALL}
LOCAL_SERVERS = ("ollama", "llamacpp", "lmstudio")
# Adding to these would change the id under which `openai` has saved results at that address.
_PRESETS = (*LOCAL_SERVERS, "openrouter", "deepseek")


def make_provider(settings: ProviderSettings, *, need_model: bool = True) -> Provider:
    """Check the settings and fill in their defaults, which `Provider.settings` then holds.

    `openai` at a preset's base URL becomes that preset, id included. To list the models before
    one is chosen, pass `need_model=False`.
    """
    info = PROVIDERS.get(settings.provider.strip().lower())
    if info is None:
        raise TablocError(
            f"There is no provider called {settings.provider!r}. "
            f"Choose one of: {', '.join(PROVIDERS)}."
        )
    if info.id == "openai":
        presets = (PROVIDERS[name] for name in _PRESETS)
        given = _base_url(info, settings.base_url)
        info = next((one for one in presets if _base_url(one, given) == one.base_url), info)
    model = (settings.model.strip() or info.default_model) if info.takes_model else ""
    if need_model and info.takes_model and not info.on_device and not model:
        raise TablocError(f"{info.label} needs the name of a model. Choose one.")
    options = {name: settings.options.get(name, "").strip() for name in info.options}
    return _factory(info)(
        replace(
            settings,
            provider=info.id,
            model=model,
            base_url=_base_url(info, settings.base_url),
            tone=settings.tone.strip(),
            instructions=settings.instructions.strip(),
            options={name: value for name, value in options.items() if value},
        )
    )


def _factory(info: ProviderInfo) -> Callable[[ProviderSettings], Provider]:
    if not isinstance(info.factory, str):
        return info.factory
    module, _, name = info.factory.partition(":")
    factory: type[Provider] = getattr(import_module(f"tabloc.providers.{module}"), name)
    return factory


def _base_url(info: ProviderInfo, given: str) -> str:
    if info.on_device:
        return ""
    url = canonical_url(given.strip() or info.base_url)
    for ending in info.endings:
        if urlsplit(url).path.endswith(ending):
            url = url.removesuffix(ending)
    if info.id in LOCAL_SERVERS and not urlsplit(url).path:
        return f"{url}/v1"
    if info.id == "azure-openai":
        return f"{url}/openai/v1"
    # DeepSeek documents both spellings of its one address.
    return info.base_url if url == f"{info.base_url}/v1" else url
