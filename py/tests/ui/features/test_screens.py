from tabloc.ui.core.handlers import explain


async def test_choosing_a_provider_changes_nothing_until_it_is_saved(tab):
    await tab.add({"en.json": {"a": "Jar"}})
    await tab.do("provider.save", provider="openai", model="small")
    before = tab.app.workspace.settings
    await tab.do("provider.choose", provider="anthropic")
    assert "api.anthropic.com" in tab.pushed["dialog"]
    assert tab.app.workspace.settings == before


async def test_a_key_is_called_saved_only_at_its_own_address(tab):
    await tab.add({"en.json": {"a": "Jar"}})
    own = "https://one.example/v1"
    await tab.do("provider.save", provider="openai", model="small", base_url=own, key="sk-1234")
    for address, is_saved in (("https://two.example/v1", False), ("htt", False), (own, True)):
        await tab.do("provider.follow_address", provider="openai", base_url=address)
        assert ("Saved for this address" in tab.pushed["patch"]) == is_saved


async def test_a_dropped_folders_manifest_is_no_source(tab):
    await tab.add({"app/package.json": {"name": "My app"}, "app/en.json": {"a": "Jar"}})
    assert [source.path for source in tab.app.workspace.sources] == ["app/en.json"]


def test_the_details_of_an_error_name_its_place_and_no_value(caplog):
    try:
        int("sk-secret")
    except ValueError as error:
        explain(error)
    assert "ValueError" in caplog.text
    assert "features/test_screens.py" in caplog.text
    assert "sk-secret" not in caplog.text
