"""The providers that need no key, over a stand-in engine. `make test-models` runs real models."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tabloc.errors import TablocError
from tabloc.inline.wire import reply_problem
from tabloc.providers.base import (
    Batch,
    Fault,
    Item,
    ModelAnswer,
    ModelFacts,
    ProviderError,
    ProviderSettings,
)
from tabloc.providers.browser import BrowserTranslator
from tabloc.providers.http import HttpResponse
from tabloc.providers.local import LanguagePrompt, LocalModel
from tabloc.providers.local_files import NoModelError, listed_files, needed_files
from tabloc.providers.local_routes import RouteStep
from testkit.providers.hub import listing

SETTINGS = ["config.json", "tokenizer.json", "tokenizer_config.json"]
NETWORKS = ["encoder_model", "decoder_model_merged"]


class Engine:
    def __init__(self, answer=str.upper):
        self.answer = answer
        self.asked = []

    async def facts(self, model):
        return ModelFacts("marian", {}, {}) if model.endswith(("-de", "-zh", "pl-en")) else None

    async def translate(self, model, source_code, target_code, text):
        self.asked.append(text)
        self.codes = source_code, target_code
        return ModelAnswer(self.answer(text), "Ä" in text)


def local(model=""):
    return LocalModel(ProviderSettings("local", model))


async def reply(engine, *items, to="de"):
    items = [Item(item) if isinstance(item, str) else item for item in items]
    return await local().translate(Batch("en", to, items), engine)


def without_markers(text):
    return re.sub(r"X\d+|\[\d+\]", "", text).upper()


@pytest.mark.parametrize(
    ("text", "asked"),
    [
        ("Save it. Then go!", ["Save it.", "Then go!"]),
        ("Ask Dr. Lee for 2.5 kg.", ["Ask Dr. Lee for 2.5 kg."]),
        ("Title\n\nBody text", ["Title", "Body text"]),
        ("Hello <1/>. <2/> is here.", ["Hello X1.", "X1 is here."]),
        ("<1>All of it</1>", ["All of it"]),
        ("Press <1>Go</1> now", ["Press [1] Go [2] now"]),
        ("Type X1 for <1/>", ["Type X1 for X2"]),
        ("<1/> / <2/>", []),
    ],
)
async def test_a_model_gets_one_sentence_at_a_time_and_no_markup(text, asked):
    engine = Engine()
    got = await reply(engine, text)
    assert engine.asked == asked
    assert got.texts == {0: text.upper()}
    assert not got.piecewise


async def test_an_address_is_not_translated():
    got = await reply(Engine(), "See https://example.org/Help.")
    assert got.texts[0] == "SEE https://example.org/Help."


async def test_a_long_sentence_goes_in_clauses():
    engine, text = Engine(), ", ".join(["a clause of some words"] * 60)
    assert (await reply(engine, text)).texts[0] == text.upper()
    assert max(map(len, engine.asked)) <= 400


async def test_placeholders_follow_the_models_word_order_unless_theirs_is_fixed():
    engine = Engine(lambda text: "X2 hat X1" if "X" in text else text.upper())
    got = await reply(engine, "<1/> of <2/>", Item("<1/> of <2/>", ordered=(1, 2)))
    assert got.texts == {0: "<2/> hat <1/>", 1: "<1/> OF <2/>"}
    assert got.piecewise == {1}


@pytest.mark.parametrize(
    "answer", [without_markers, lambda text: re.sub(r"X\d", r"\g<0> \g<0>", text).upper()]
)
async def test_when_markers_do_not_survive_the_text_between_them_is_translated(answer):
    got = await reply(Engine(answer), "Hi <1/>, you have <2/> messages.", "Plain")
    assert got.texts == {0: "HI <1/>, YOU HAVE <2/> MESSAGES.", 1: "PLAIN"}
    assert got.piecewise == {0}


async def test_a_label_gains_no_full_stop_and_chinese_no_space():
    assert (await reply(Engine(lambda _: "Öffnen."), "Open")).texts[0] == "Öffnen"
    assert (await reply(Engine(lambda _: "好。"), "Good. Fine.", to="zh")).texts[0] == "好。好。"


async def test_one_text_without_an_answer_does_not_cost_the_others():
    engine = Engine(lambda text: "" if text == "Bad" else text.upper())
    assert (await reply(engine, "Bad", "Good")).texts == {1: "GOOD"}
    with pytest.raises(ProviderError, match="gave nothing"):
        await reply(engine, "Bad")


async def test_a_missing_model_fails_only_its_language():
    with pytest.raises(ProviderError, match="no model for Polish") as caught:
        await reply(Engine(), "Open", to="pl")
    assert caught.value.fault is Fault.LANGUAGE


@st.composite
def coded_texts(draw):
    words = st.sampled_from(["Go", "it", " ", " ", ". ", ", ", "\n", "?", "X1", "[1]", "好", "7"])
    pieces = draw(st.lists(st.tuples(st.lists(words, max_size=5).map("".join), st.integers(0, 2))))
    shapes = ("{1}", "{1}<{0}/>", "<{0}>{1}</{0}>")
    return "Go " + "".join(shapes[k].format(n, text) for n, (text, k) in enumerate(pieces, 1)) + "."


@given(
    coded_texts(),
    st.sampled_from(
        [
            lambda text: text,
            lambda text: without_markers(text) + "a",
            lambda text: " ".join(reversed(text.split())),
            lambda text: f"{text} {text}",
        ]
    ),
)
async def test_no_code_is_lost_whatever_the_model_does_to_markers(text, answer):
    got = await reply(Engine(answer), text)
    assert not reply_problem(text, got.texts[0], (), ())


@pytest.mark.parametrize(
    ("model", "source", "target", "name"),
    [
        ("", "en-US", "de-AT", "Xenova/opus-mt-en-de"),
        ("", "en", "pt-BR", "Xenova/opus-mt-en-ROMANCE"),
        ("", "lt", "en", "Xenova/opus-mt-bat-en"),
        ("", "en", "pl", "Xenova/m2m100_418M"),
        ("", "en", "ja", "Xenova/m2m100_418M"),
        ("", "en", "ko", "Xenova/m2m100_418M"),
        ("", "en", "tr", "Xenova/m2m100_418M"),
        ("", "en", "hi", "Xenova/m2m100_418M"),
        ("", "de", "nb", "Xenova/m2m100_418M"),
        ("", "de", "fr", "Xenova/opus-mt-de-fr"),
        ("", "pl", "de", "Xenova/opus-mt-pl-en Xenova/opus-mt-en-de"),
        ("", "zh-TW", "ja", "Xenova/opus-mt-zh-en Xenova/m2m100_418M"),
        ("me/mt-{source}-{target}", "en", "pt", "me/mt-en-pt"),
    ],
)
def test_the_model_for_a_pair(model, source, target, name):
    assert [step.model for step in local(model).route(source, target)] == name.split()
    assert local(model).recipe() == {"model": model or "Xenova/opus-mt-{source}-{target}"}


@pytest.mark.parametrize("target", ["eu", "sr-Latn"])
def test_no_model_is_offered_for_a_language_that_it_lacks(target):
    with pytest.raises(ProviderError, match="does not translate"):
        local().route("en", target)


async def test_a_text_goes_through_english():
    engine = Engine(lambda text: f"{text} on")
    got = await local().translate(Batch("pl", "de", [Item("Idź")]), engine)
    assert (engine.asked, got.texts) == (["Idź", "Idź on"], {0: "Idź on on"})


@pytest.mark.parametrize(
    "text",
    ["Done 🎉", "→ Next", "Pay ¥500 if n ≥ 3", "Hi 👩‍👩‍👧 <1/>, a < b ✔️", "<1/> 🎉 go {x}"],
)
async def test_symbols_are_kept_from_a_model_that_would_delete_them(text):
    got = await reply(Engine(lambda asked: re.sub(r"[^ -~]|[<{}]", "", asked).upper()), text)
    assert (got.texts[0], got.piecewise) == (text.upper(), set())


async def test_a_text_with_an_unknown_token_is_marked():
    assert (await reply(Engine(), "Plain", "Fine. Ärger too.")).lossy == {1}


async def test_a_try_that_is_thrown_away_marks_nothing():
    class WithoutBrackets(Engine):
        async def translate(self, model, source_code, target_code, text):
            return ModelAnswer(without_markers(text), "[" in text)

    got = await reply(WithoutBrackets(), "Press <1>Go</1> now")
    assert (got.piecewise, got.lossy) == ({0}, set())


@pytest.mark.parametrize("name", ["https://example.org/a/b", "../a", "a/b/c", "a b"])
def test_a_name_that_is_no_model_id_is_refused(name):
    with pytest.raises(TablocError, match="owner/name"):
        local(name)


GERMAN = ModelFacts("marian", {}, {}, "en", "de")
CHINESE = ModelFacts(
    "marian", {">>cmn<<": "zh", ">>cmn_Hans<<": "zh-Hans", ">>cmn_Hant<<": "zh-Hant"}, {}, "en"
)
M2M100 = ModelFacts("m2m_100", {"__en__": "en", "__no__": "no"}, {})
NLLB = ModelFacts("m2m_100", {"eng_Latn": "en-Latn", "srp_Cyrl": "sr-Cyrl"}, {})
T5 = ModelFacts("t5", {}, {"translation_en_to_de": "translate English to German: "})


@pytest.mark.parametrize(
    ("facts", "target", "how"),
    [
        (GERMAN, "de-CH", LanguagePrompt()),
        (CHINESE, "zh-CN", LanguagePrompt(target_code=">>cmn_Hans<<")),
        (CHINESE, "zh-TW", LanguagePrompt(target_code=">>cmn_Hant<<")),
        (M2M100, "nb", LanguagePrompt("", "en", "no")),
        (NLLB, "sr", LanguagePrompt("", "eng_Latn", "srp_Cyrl")),
        (T5, "de", LanguagePrompt("translate English to German: ")),
    ],
)
def test_each_family_is_told_its_languages(facts, target, how):
    assert local("a/b").language_prompt(facts, RouteStep("a/b", "en", target)) == how


@pytest.mark.parametrize(
    ("facts", "source", "target"),
    [
        (GERMAN, "en", "fr"),
        (GERMAN, "fr", "de"),
        (CHINESE, "en", "ja"),
        (NLLB, "en", "sr-Latn"),
        (T5, "en", "pl"),
        (ModelFacts("bert", {}, {}), "en", "de"),
    ],
)
def test_a_model_is_never_used_for_another_language(facts, source, target):
    with pytest.raises(ProviderError) as caught:
        local("a/b").language_prompt(facts, RouteStep("a/b", source, target))
    assert caught.value.fault is Fault.LANGUAGE


async def test_the_browser_is_asked_in_its_own_codes():
    engine, browser = Engine(), BrowserTranslator(ProviderSettings("browser"))
    await browser.translate(Batch("en", "zh-TW", [Item("Open")]), engine)
    assert engine.codes == ("en", "zh-Hant")
    await browser.translate(Batch("en", "nb-NO", [Item("Open")]), engine)
    assert engine.codes == ("en", "no")
    for target in ("sr-Latn", "en-GB"):
        with pytest.raises(ProviderError, match="does not translate"):
            browser.check_languages("en", target)


def test_only_the_smallest_weights_are_listed():
    weights = [f"onnx/{name}{kind}.onnx" for name in NETWORKS for kind in ("", "_quantized")]
    body = listing(dict.fromkeys([*SETTINGS, *weights, "source.spm"], b"data"))
    files = listed_files("https://hub.test", "a/b", "main", HttpResponse(200, body))
    assert [file.url.removeprefix("https://hub.test/a/b/resolve/main/") for file in files] == [
        *SETTINGS,
        *(f"onnx/{name}_quantized.onnx" for name in NETWORKS),
    ]


@pytest.mark.parametrize(
    ("status", "body", "is_final"),
    [(401, b"{}", True), (503, b"", False), (200, b"<html>", False), (200, b'{"a": 1}', False)],
)
def test_a_hub_in_trouble_is_not_taken_for_a_missing_model(status, body, is_final):
    with pytest.raises(TablocError, match=r"hub\.test") as caught:
        listed_files("https://hub.test", "a/b", "main", HttpResponse(status, body))
    assert isinstance(caught.value, NoModelError) == is_final


def test_a_folder_as_optimum_exports_it_will_do():
    paths = [*SETTINGS, *(f"{name}.onnx" for name in NETWORKS)]
    assert list(needed_files("mine", paths).values()) == paths
    with pytest.raises(NoModelError, match="too large"):
        needed_files("mine", [*paths, "encoder_model.onnx_data"])
    with pytest.raises(NoModelError, match=r"no onnx/encoder_model\.onnx"):
        needed_files("mine", [*SETTINGS, "model.safetensors"])
