"""An ONNX translation model on this device, and how each family of them is told its languages."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from tabloc.errors import TablocError
from tabloc.model.locales import language, locale_name, region, same_language, script
from tabloc.providers.base import (
    Batch,
    Engine,
    Fault,
    Limits,
    ModelAnswer,
    ModelFacts,
    ProviderError,
    ProviderSettings,
)
from tabloc.providers.device import Model, SentenceProvider, has_usual_script
from tabloc.providers.device_markers import WITH_SYMBOLS
from tabloc.providers.local_routes import DEFAULT_MODEL, RouteStep, default_route

FOLDER = "folder:"
"""Starts the name of a model that came from the user's disk."""

_HUB_NAME = re.compile(r"\w[\w.-]*(?:/\w[\w.-]*)?", re.ASCII)
_T5_TASK = re.compile(r"translation_([a-z]+)_to_([a-z]+)")


class LanguagePrompt(NamedTuple):
    """The prefix or language codes that tell a model which pair to translate."""

    prefix: str = ""
    source_code: str = ""
    target_code: str = ""
    """With no `source_code`, a token that the engine puts whole before the text."""


class LocalModel(SentenceProvider):
    id = "local"
    label = "The on-device model"
    protected = WITH_SYMBOLS
    # Loading a model takes as long as ten sentences, so languages do not take turns.
    limits = Limits(items=4, tokens=100, concurrency=1, languages_take_turns=False)

    def __init__(self, settings: ProviderSettings) -> None:
        super().__init__(settings)
        self._pattern = settings.model or DEFAULT_MODEL
        name = self._named("en", "de")
        if not name.startswith(FOLDER) and not _HUB_NAME.fullmatch(name):
            raise TablocError(
                "Give a model's id as owner/name, such as Xenova/m2m100_418M, or choose its folder."
            )

    def recipe(self) -> dict[str, str]:
        return {"model": self._pattern}

    def _named(self, source_locale: str, target_locale: str) -> str:
        name = self._pattern.replace("{source}", language(source_locale))
        return name.replace("{target}", language(target_locale))

    def route(self, source_locale: str, target_locale: str) -> list[RouteStep]:
        """The models that a text passes through, in order."""
        pair = source_locale, target_locale
        if self._pattern != DEFAULT_MODEL:
            return [RouteStep(self._named(*pair), *pair)]
        if steps := default_route(*pair):
            return steps
        raise self.unserved(*pair, "The default set of models")

    async def model_for(self, source_locale: str, target_locale: str, engine: Engine) -> Model:
        prompts = []
        for step in self.route(source_locale, target_locale):
            facts = await engine.facts(step.model)
            if facts is None:
                lack = f"There is no model for {locale_name(target_locale)} on this device"
                raise ProviderError(Fault.LANGUAGE, f"{lack} ({step.model}).")
            prompts.append((step.model, self.language_prompt(facts, step)))

        async def translate(text: str) -> ModelAnswer:
            lossy = False
            for name, how in prompts:
                text, lost = await engine.translate(
                    name, how.source_code, how.target_code, how.prefix + text
                )
                lossy |= lost
                if not text.strip():
                    break
            return ModelAnswer(text, lossy)

        return translate

    async def weights(self, batch: Batch, engine: Engine) -> str:
        names = []
        # The call itself reports a model that cannot be used.
        with suppress(ProviderError):
            for step in self.route(batch.source_locale, batch.target_locale):
                facts = await engine.facts(step.model)
                names.append(
                    step.model + (f"@{facts.revision[:12]}" if facts and facts.revision else "")
                )
        return ", ".join(names)

    def language_prompt(self, facts: ModelFacts, step: RouteStep) -> LanguagePrompt:
        name, source_locale, target_locale = step
        family = _FAMILIES.get(facts.family)
        if family is None:
            raise ProviderError(
                Fault.LANGUAGE,
                f"{name} is a {facts.family!r} model. Tabloc runs OPUS-MT, M2M100, NLLB and T5.",
            )
        if how := family(facts, source_locale, target_locale):
            return how
        raise self.unserved(source_locale, target_locale, name)


def _marian(facts: ModelFacts, source: str, target: str) -> LanguagePrompt | None:
    """It has one pair, unless its vocabulary has tokens such as `>>cmn_Hant<<` to choose by."""
    if facts.source and not _is_or_includes(facts.source, source):
        return None
    if tokens := {code: locale for code, locale in facts.languages.items() if code[0] == ">"}:
        token = _code_for(tokens, target)
        return LanguagePrompt(target_code=token) if token else None
    fits = has_usual_script(target) and (not facts.target or _is_or_includes(facts.target, target))
    return LanguagePrompt() if fits else None


def _is_or_includes(declared: str, locale: str) -> bool:
    # Longer codes name groups, such as `roa` and `mul`, whose members the files do not list.
    return len(language(declared)) > 2 or same_language(language(declared), language(locale))


def _multilingual(facts: ModelFacts, source: str, target: str) -> LanguagePrompt | None:
    source_code, target_code = (_code_for(facts.languages, one) for one in (source, target))
    if not source_code or not target_code:
        return None
    return LanguagePrompt("", source_code.strip("_"), target_code.strip("_"))


def _t5(facts: ModelFacts, source: str, target: str) -> LanguagePrompt | None:
    listed = {
        m.groups(): p for task, p in facts.prefixes.items() if (m := _T5_TASK.fullmatch(task))
    }
    pair = language(source), language(target)
    usual = "translate {} to {}: ".format(*map(locale_name, pair))
    prefix = listed.get(pair) if listed else usual
    return LanguagePrompt(prefix) if prefix and has_usual_script(target) else None


def _code_for(codes: Mapping[str, str], locale: str) -> str | None:
    """The most particular code that fits: `>>cmn_Hans<<` before `>>cmn<<`."""
    fitting = [code for code, known in codes.items() if same_language(known, locale)]
    return max(
        fitting,
        key=lambda code: (region(codes[code]) == region(locale), script(locale) in code),
        default=None,
    )


_FAMILIES = {"marian": _marian, "m2m_100": _multilingual, "t5": _t5, "mt5": _t5}
