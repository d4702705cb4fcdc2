"""The models dialog, with stand-ins for the device and the hub."""

import asyncio
from dataclasses import replace

import pytest

from tabloc.errors import TablocError
from tabloc.providers.base import ModelAnswer, ModelFacts
from tabloc.providers.http import HttpResponse
from tabloc.translator.transport import TransportError, Unreached
from tabloc.ui.features.models.downloads import ModelDownloads
from testkit.providers.hub import listing
from tests.support import downloads, until

GERMAN, FRENCH = "Xenova/opus-mt-en-de", "Xenova/opus-mt-en-fr"
FILES = {
    **dict.fromkeys(("config.json", "tokenizer.json", "tokenizer_config.json"), b"{}"),
    **dict.fromkeys(("onnx/encoder_model.onnx", "onnx/decoder_model_merged.onnx"), bytes(10**6)),
}


class Device:
    def __init__(self):
        self.built_in = "unavailable"
        self.stored = set()
        self.asked = []

    async def has_translator(self):
        return self.built_in != "unavailable"

    async def availability(self, source_code, target_code):
        return self.built_in or await asyncio.Future()

    async def facts(self, model):
        return ModelFacts("marian", {}, {}) if model in self.stored else None

    async def translate(self, model, source_code, target_code, text):
        self.asked.append(text)
        return ModelAnswer(f"{model[-2:]} {text}")

    async def download(self, model, revision, files, on_progress):
        if model == FRENCH:
            raise TablocError("The download broke off.")
        self.stored.add(model)

    async def names(self):
        return sorted(self.stored)

    async def remove(self, model):
        self.stored.remove(model)


class Hub:
    def __init__(self):
        self.urls = []
        self.is_offline = False

    async def send(self, request, timeout):
        self.urls.append(request.url)
        if self.is_offline:
            raise TransportError(Unreached.OFFLINE)
        has_it = GERMAN in request.url or FRENCH in request.url
        return HttpResponse(200, listing(FILES)) if has_it else HttpResponse(401, b"")


@pytest.fixture
def device():
    return Device()


@pytest.fixture
def hub():
    return Hub()


@pytest.fixture
async def tab(browser, device, hub):
    tab = await browser.open(transport=hub)
    tab.app.host = replace(tab.app.host, device=device)
    return tab


async def begin(tab, locales="de, fr, pl"):
    await tab.add({"en.json": {"open": "Open"}})
    await tab.do("languages.add", locales=locales)


def shown(tab):
    return {
        o.target_locale: (o.status.name, o.problem) for o in tab.app.state(ModelDownloads).offers
    }


@pytest.mark.parametrize(
    ("built_in", "default"),
    [("downloadable", "browser"), ("unavailable", "local"), (None, "local")],
    ids=["built in", "absent", "never answers"],
)
async def test_a_new_project_needs_no_key(tab, device, hub, monkeypatch, built_in, default):
    monkeypatch.setattr("tabloc.ui.core.device._WAIT_SECONDS", 0.01)
    device.built_in = built_in
    await begin(tab)
    assert tab.app.workspace.settings.provider.provider == default
    assert hub.urls == []


async def test_the_next_project_starts_with_the_model_that_was_chosen(tab, device):
    device.built_in = "downloadable"
    await begin(tab)
    await tab.do("models.use", provider="local", model="me/mine")
    await tab.do("frame.navigate", hash="")
    await begin(tab)
    assert tab.app.workspace.settings.provider.model == "me/mine"


async def test_languages_without_a_model_do_not_stop_the_others(tab, device, hub):
    await begin(tab)
    await tab.do("plan.translate")
    assert "Download 4 MB" in tab.pushed["patch"]
    assert (device.stored, device.asked) == (set(), [])
    assert all(url.startswith("https://huggingface.co/api/models/Xenova/") for url in hub.urls)

    await tab.do("models.download", keys=[GERMAN, FRENCH])
    await until(lambda: not tab.app.state(ModelDownloads).downloads)
    assert shown(tab) == {
        "de": ("READY", ""),
        "fr": ("OFFERED", "The download broke off."),
        "pl": ("NONE", "huggingface.co has no public model called Xenova/m2m100_418M."),
    }
    await tab.do("models.start")
    await tab.finish()
    assert "French, Polish" in tab.pushed["toast"]["text"]
    assert device.asked == ["Open"]
    assert "de Open" in (await downloads(tab.app.workspace.project))["de.json"]


async def test_a_pair_through_english_needs_both_models(tab, device):
    device.stored.add("Xenova/opus-mt-pl-en")
    await tab.add({"pl.json": {"open": "Otwórz plik"}})
    await tab.do("languages.add", locales="de")
    await tab.do("plan.translate")
    state = tab.app.state(ModelDownloads)
    assert [offer.leg for offer in state.offers] == ["Polish into English", "English into German"]
    assert state.fillable() == []
    await tab.do("models.download", keys=[GERMAN])
    await until(lambda: not state.downloads)
    await tab.do("models.start")
    await tab.finish()
    assert device.asked == ["Otwórz plik", "en Otwórz plik"]


async def test_finished_work_needs_neither_the_model_nor_the_hub(tab, device, hub):
    device.stored.add(GERMAN)
    await begin(tab, "de")
    for _ in range(2):
        await tab.do("plan.translate")
        await tab.finish()
        device.stored.clear()
    assert (device.asked, hub.urls) == (["Open"], [])
    assert not tab.pushed.get("dialog")


async def test_offline_is_not_mistaken_for_no_model(tab, hub):
    hub.is_offline = True
    await begin(tab, "de")
    await tab.do("plan.translate")
    assert shown(tab)["de"][0] == "UNKNOWN"
    assert "You are offline" in shown(tab)["de"][1]
    hub.is_offline = False
    await tab.do("models.look_up")
    assert shown(tab) == {"de": ("OFFERED", "")}


async def test_a_confidential_project_does_not_ask_the_hub_by_itself(tab, hub):
    await tab.do("home.set_local", local_only=True)
    await begin(tab)
    await tab.do("plan.translate")
    assert "Ask the hub for sizes" in tab.pushed["dialog"]
    assert hub.urls == []


async def test_a_bad_model_name_changes_nothing(tab):
    await begin(tab)
    with pytest.raises(TablocError, match="owner/name"):
        await tab.do("models.use", provider="local", model="not a name")
    assert tab.app.workspace.settings.provider.model == ""
