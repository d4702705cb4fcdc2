import pytest

from tabloc.translator.client import ExposedKeyError
from tabloc.translator.transport import TransportError, Unreached
from tests.ui.browser import Browser

FILES = {"en.json": {"a": "Add to cart"}}


async def test_the_switch_is_remembered_and_covers_an_import(tab):
    await tab.add(FILES)
    assert 'spellcheck="true"' in tab.regions["frame.body"]
    await tab.do("backup.export")
    device = Browser()
    await (await device.open()).do("home.set_local", local_only=True)

    later = await device.open()
    await later.add({"shop.tabloc": tab.pushed["download"]})

    assert later.app.workspace.settings.local_only
    assert 'spellcheck="false"' in later.regions["frame.body"]


async def test_a_key_goes_over_plain_http_only_where_that_is_ticked(browser):
    sent = []

    class Recorder:
        async def send(self, request, timeout):
            sent.append(request.url)
            raise TransportError(Unreached.OFFLINE)

    tab, url = await browser.open(transport=Recorder()), "http://models.test/v1"
    await tab.add(FILES)
    form = {"provider": "openai", "model": "m", "base_url": url}
    for action in ("provider.test", "provider.models", "provider.save"):
        with pytest.raises(ExposedKeyError):
            await tab.do(action, **form, key="sk-1", **{"plain http http://other.test": True})
    await tab.app.keys.set(url, "sk-from-an-earlier-release", remember=True)
    with pytest.raises(ExposedKeyError):
        await tab.do("provider.models", **form)
    assert not sent

    with pytest.raises(Exception, match="offline"):
        await tab.do("provider.models", **form, **{f"plain http {url}": True})
    assert sent == [f"{url}/models"]
