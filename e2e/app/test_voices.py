"""A language with a voice and a provider of its own."""

import json

from playwright.sync_api import expect

from testkit.providers import ProviderServer


def test_a_language_gets_its_own_provider_key_and_style_guide(tab, server):
    tab.add({"en.json": json.dumps({"door": "Open the door", "jar": "Your jar is ready"})})
    tab.add_languages("de, pl")
    tab.use(server, "google", model="", key="first")
    with ProviderServer(key="second") as second:
        tab.page.locator("#language-de").hover()
        tab.button("Settings of German").click()
        tab.field("Tone").fill("informal")
        guide = {"name": "stil.md", "mimeType": "text/markdown", "buffer": b"# Stil\nKurz, bitte."}
        tab.dialog.locator("input[type=file]").set_input_files(guide)
        expect(tab.dialog).to_contain_text("stil.md")
        tab.dialog.locator("select[name=provider]").select_option("anthropic")
        expect(tab.dialog.locator("#language-provider-anthropic")).to_be_visible()
        tab.field("Model").fill("m")
        tab.dialog.locator("[name=base_url]").fill(second.base_url("anthropic"))
        tab.dialog.locator("[name=key]").fill("second")
        tab.dialog.locator("[name=price]").fill("3, 15")
        tab.assert_accessible()
        tab.submit("Save")

        tab.button("Translate").click()
        expect(tab.dialog.get_by_role("row", name="German")).to_contain_text(f":{second.port}")
        expect(tab.dialog.get_by_role("row", name="Polish")).to_contain_text(f":{server.port}")
        tab.submit("Start")
        expect(tab.notices).to_contain_text("4 translated")
        assert {call.target for call in server.calls} == {"pl"}
        (call,) = second.calls
        assert "Tone: informal" in call.system
        assert "# Stil\nKurz, bitte." in call.system
