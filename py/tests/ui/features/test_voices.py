"""A language's voice and provider, as the tab sets them."""

from dataclasses import replace

from tabloc.project.locale_settings import LocaleSettings
from tabloc.project.settings import ProjectSettings
from tabloc.repository.config import read_config
from tabloc.repository.config_writing import config_data


async def test_a_voice_flags_only_its_own_language(browser):
    tab = await browser.open()
    await tab.add({"en.json": {"a": "Jar"}, "de.json": {"a": "Glas"}, "fr.json": {"a": "Pot"}})
    project = tab.app.workspace.project

    def flagged():
        targets = {code: project.store.targets(code, None).values() for code in ("de", "fr")}
        return [code for code, found in targets.items() if any(t.review for t in found)]

    await tab.do("languages.save", locale="de", style_guide="de.md", guide="Kurz.")
    assert flagged() == ["de"]
    await tab.do("languages.save", locale="de", style_guide="")
    assert flagged() == []


async def test_a_model_stays_with_its_provider(browser):
    tab = await browser.open()
    await tab.add({"en.json": {"a": "Jar"}})
    await tab.do("provider.save", provider="openai", model="small")
    await tab.do("languages.save", locale="de", provider="", model="big")
    await tab.do("provider.save", provider="anthropic")
    german = tab.app.workspace.settings.provider_for("de")
    assert (german.provider, german.model) == ("openai", "big")


def test_it_is_written_and_stored_whole():
    data = b'locales = ["de"]\n[[files]]\nsource = "en.json"\ntarget = "{locale}.json"\n'
    own = LocaleSettings(
        tone="formal",
        instructions="Two\nlines",
        style_guide="de.md",
        provider="azure",
        options={"region": "westeurope"},
        price=(10.0,),
    )
    config = replace(read_config(data), style_guide="all.md", locale_settings={"de": own})
    assert read_config(config_data(config, data)) == config
    settings = ProjectSettings(locale_settings={"de": own}, guides={"de": "Kurz."})
    assert ProjectSettings.from_json(settings.to_json()) == settings
