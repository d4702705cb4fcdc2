import json

import pytest

from tabloc.errors import TablocError
from tabloc.providers.base import Batch, Fault, Item, ProviderError, ProviderSettings
from tabloc.providers.hosts import receiving_host, stays_on_device
from tabloc.providers.registry import PROVIDERS, make_provider
from tabloc.providers.urls import is_loopback

BATCH = Batch("en", "de", [Item("Hello")])


def make(name, url="", model="m", **settings):
    return make_provider(ProviderSettings(name, model, url, **settings))


def body_of(provider):
    """The request is only built, never sent."""
    return json.loads(provider.request(BATCH, "k").body)


@pytest.mark.parametrize("name", PROVIDERS)
def test_each_provider_matches_its_entry(name):
    provider, info = make(name), PROVIDERS[name]
    assert (provider.id, provider.base_url) == (name, info.base_url)
    assert provider.needs_key == info.needs_key
    assert all(provider.recipe().values())


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(TablocError, match=r"'opnai'.*openai, ollama"):
        make("opnai")


def test_a_model_is_needed_except_to_list_models():
    with pytest.raises(TablocError, match="needs the name of a model"):
        make("ollama", model=" ")
    assert make_provider(ProviderSettings("ollama"), need_model=False).models_request("")
    assert make("openai", model="").settings.model == PROVIDERS["openai"].default_model


@pytest.mark.parametrize(
    "url",
    [
        "localhost:8080/secret",
        "ftp://example.com/secret",
        "javascript:secret",
        "http://",
        "http:///secret",
        "https://me:secret@example.com",
        "http://127.0.0.1@secret.example",
        "http://secret.example\\.localhost",
        "http://secret.example%2f.localhost",
        "https://example.com/v1?key=secret",
        "https://example.com/#secret",
        "https://example.com:99999/secret",
        "https://exa mple.com/secret",
        "https://example.com/se\ncret",
        "http://[1:2]/secret",
    ],
)
def test_a_bad_base_url_is_refused_without_quoting_it(url):
    with pytest.raises(TablocError, match="base URL") as caught:
        make("openai", url)
    assert "secret" not in str(caught.value)
    assert not is_loopback(url)


@pytest.mark.parametrize(
    ("name", "url"),
    [
        ("openai", " HTTPS://API.OpenAI.com:443/v1// "),
        ("openai", "https://api.openai.com/v1/chat/completions"),
        ("ollama", "http://localhost:11434"),
        ("deepseek", "https://api.deepseek.com/v1"),
        ("anthropic", "https://api.anthropic.com/v1/"),
        ("gemini", "https://generativelanguage.googleapis.com/v1beta"),
        ("deepl", "https://api-free.deepl.com/v2/translate"),
    ],
)
def test_the_same_address_is_the_same_recipe(name, url):
    assert make(name, url).recipe() == make(name).recipe()
    assert make(name, "https://example.com/A").recipe()["base_url"] == "https://example.com/A"


@pytest.mark.parametrize("name", ["ollama", "llamacpp", "lmstudio", "openrouter", "deepseek"])
def test_openai_at_the_address_of_a_preset_is_that_preset(name):
    provider = make("openai", PROVIDERS[name].base_url + "/")
    assert (provider.id, provider.recipe()) == (name, make(name).recipe())
    assert body_of(provider) == body_of(make(name))


def test_only_openai_itself_gets_its_own_parameters_and_needs_a_key():
    official, other = make("openai"), make("openai", "http://127.0.0.1:1/v1")
    common = {"model", "messages", "response_format"}
    assert body_of(official).keys() == {*common, "max_completion_tokens", "store"}
    assert body_of(official)["store"] is False
    assert body_of(make("openai", other.base_url, "o3-mini")).keys() == {*common, "max_tokens"}
    assert (official.needs_key, other.needs_key) == (True, False)


def test_options_are_sent_and_checked(local, ask, server):
    chat = local("openai", options={"response_format": "text", "reasoning_effort": "low"})
    roomy = local("gemini", options={"thinking_level": "low", "thinking_tokens": "5000"})
    for provider in (chat, roomy, local("azure", options={"region": "West Europe"})):
        assert ask(provider, BATCH).texts
    openai, gemini, azure = server.calls
    assert "response_format" not in openai.body
    assert openai.body["reasoning_effort"] == chat.recipe()["reasoning_effort"] == "low"
    assert gemini.body["generationConfig"]["thinkingConfig"] == {"thinkingLevel": "LOW"}
    assert roomy.output_limit(BATCH) == chat.output_limit(BATCH) + 5000
    assert azure.headers["ocp-apim-subscription-region"] == "westeurope"


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("openai", {"response_format": "yaml"}),
        ("anthropic", {"thinking_tokens": "-5"}),
        ("azure", {"region": "west\r\nX: y"}),
    ],
)
def test_a_bad_option_is_refused(name, options):
    with pytest.raises(TablocError):
        make(name, options=options)


def test_deepl_is_told_formality_alone():
    formal = make("deepl", tone="Formal", instructions="Be brief.")
    assert formal.recipe() == {"base_url": "https://api.deepl.com", "formality": "prefer_more"}
    assert body_of(formal)["formality"] == "prefer_more"
    assert make("deepl", tone="breezy").recipe() == make("deepl").recipe()


def test_the_receiving_host():
    assert receiving_host(make("deepl"), "abc") == "api.deepl.com"
    assert receiving_host(make("deepl"), "abc:fx") == "api-free.deepl.com"
    assert make("deepl").request(BATCH, "abc:fx").url.startswith("https://api-free.deepl.com/")
    assert receiving_host(make("deepl", "http://127.0.0.1:1"), "abc:fx") == "127.0.0.1:1"
    assert receiving_host(make("pseudo")) == ""
    assert receiving_host(make("ollama", model="gpt-oss:120b-cloud")) == "ollama.com"


@pytest.mark.parametrize(
    ("url", "stays"),
    [
        ("http://LocalHost:1", True),
        ("http://127.8.0.1", True),
        ("http://[::1]:8080/v1", True),
        ("http://localhost.evil.example", False),
        ("http://127.0.0.1.evil.example", False),
        ("http://evil.example/localhost", False),
        ("http://0127.0.0.1", False),
        ("http://192.168.1.5", False),
    ],
)
def test_what_stays_on_the_device(url, stays):
    assert stays_on_device(make("openai", url)) is stays


def test_pseudo_stays_and_a_cloud_model_behind_ollama_does_not():
    assert stays_on_device(make("pseudo")) and stays_on_device(make("ollama"))
    assert not stays_on_device(make("ollama", model="glm-4.6:cloud"))


@pytest.mark.parametrize(
    ("locale", "deepl", "google", "azure", "libretranslate"),
    [
        ("de-AT", "DE", "de", "de", "de"),
        ("pt-BR", "PT-BR", "pt", "pt", "pt-BR"),
        ("pt-PT", "PT-PT", "pt-PT", "pt-pt", "pt"),
        ("zh", "ZH-HANS", "zh-CN", "zh-Hans", "zh-Hans"),
        ("zh-TW", "ZH-HANT", "zh-TW", "zh-Hant", "zh-Hant"),
        ("zh-Hans-HK", "ZH-HANS", "zh-CN", "zh-Hans", "zh-Hans"),
        ("no", "NB", "no", "nb", "nb"),
        ("es-MX", "ES-419", "es", "es", "es"),
        ("fil", "TL", "tl", "fil", "tl"),
        ("sr", "SR", "sr", "sr-Cyrl", "sr"),
        ("sr-Latn", None, None, "sr-Latn", None),
        ("en-GB", "EN-GB", None, None, None),
    ],
)
def test_language_codes(locale, deepl, google, azure, libretranslate, local, ask, server):
    codes = {"deepl": deepl, "google": google, "azure": azure, "libretranslate": libretranslate}
    for name, code in codes.items():
        if code:
            ask(local(name), Batch("en-US", locale, [Item("Hello")]))
            assert (server.calls[-1].source.lower(), server.calls[-1].target) == ("en", code)
        else:
            with pytest.raises(ProviderError, match=f"en-US to {locale}") as caught:
                local(name).check_languages("en-US", locale)
            assert caught.value.fault is Fault.LANGUAGE
