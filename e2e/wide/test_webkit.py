"""The main job in WebKit, which lacks some of the other engines' interfaces."""

from e2e.wide.test_firefox import FINISHED, KEY, SAVED, button, target
from testkit.providers import ProviderServer, translated


def test_translate_and_reload_with_no_error(webkit, site, tmp_path):
    def assert_no_error():
        assert "went wrong" not in webkit.evaluate("return document.body.innerText")

    webkit.send("/url", url=site.url)
    webkit.send("/window/rect", width=1200, height=900)
    webkit.find("//button[@data-action = 'adding.sample']")
    assert_no_error()
    webkit.click("//button[@data-action = 'adding.sample']")
    webkit.find(f"{target('Plan the trip')}[. = 'Plant die Reise gemeinsam']")
    with ProviderServer(key=KEY) as server:
        webkit.click("//*[@id = 'provider']/option[@value = 'openai']")
        for name, value in {"base_url": server.base_url(), "key": KEY, "model": "model-a"}.items():
            field = f"//dialog//input[@name = '{name}']"
            webkit.send(f"{webkit.find(field)}/clear")
            webkit.type(field, value)
        webkit.click(button("Save"))
        webkit.find("//dialog[@id = 'dialog'][not(@open)]")
        webkit.type("//*[@id = 'target-languages']", "pl")  # With no Enter.
        webkit.click(button("Translate"))
        webkit.click(button("Start"))
        webkit.find(FINISHED)
        webkit.find(SAVED)
        assert server.violations == []
    assert_no_error()

    webkit.send("/refresh")
    webkit.click("//*[@id = 'language-pl']/button")
    polish = translated("Start a new trip", "pl", "model-a")
    webkit.find(f"{target('Start a new trip')}[. = '{polish}']")
    assert_no_error()
    webkit.screenshot(tmp_path / "grid.png")
