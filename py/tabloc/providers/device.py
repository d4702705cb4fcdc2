"""The base of on-device providers, which translate a sentence at a time and keep its codes."""

import re
from abc import abstractmethod
from collections.abc import Awaitable, Callable

from tabloc.inline.wire import reply_problem
from tabloc.model.locales import language, locale_name, script, sentence_gap
from tabloc.providers.base import (
    Batch,
    DeviceProvider,
    Engine,
    Fault,
    Item,
    ModelAnswer,
    ProviderError,
    Reply,
)
from tabloc.providers.device_markers import DECORATION, PROTECTED, MarkerText
from tabloc.providers.device_sentences import sentences

Model = Callable[[str], Awaitable[ModelAnswer]]
"""Translates one sentence of plain text."""

_WRAPPED = re.compile(r"(<([0-9]+)>)(.*)(</\2>)", re.DOTALL)
_LEADING = re.compile(r"[\s.,:;!?)\]%/|·•–—-]*")
_TRAILING = re.compile(r"[\s,:;(\[/|·•–—-]*")
_FULL_STOPS = ".。"


class SentenceProvider(DeviceProvider):
    base_url = ""
    needs_key = False
    protected = PROTECTED

    @abstractmethod
    async def model_for(self, source_locale: str, target_locale: str, engine: Engine) -> Model:
        """The model for this pair. Raises `Fault.LANGUAGE` if there is none on this device."""

    def check_languages(self, source_locale: str, target_locale: str) -> None:
        if language(source_locale) == language(target_locale):
            raise self.unserved(source_locale, target_locale)

    def unserved(self, source_locale: str, target_locale: str, who: str = "") -> ProviderError:
        pair = f"{locale_name(source_locale)} into {locale_name(target_locale)}"
        return ProviderError(Fault.LANGUAGE, f"{who or self.label} does not translate {pair}.")

    async def translate(self, batch: Batch, engine: Engine) -> Reply:
        self.check_languages(batch.source_locale, batch.target_locale)
        model = await self.model_for(batch.source_locale, batch.target_locale, engine)
        texts: dict[int, str] = {}
        piecewise, lossy = set(), set()
        spaced = bool(sentence_gap(batch.target_locale))
        for index, item in enumerate(batch.items):
            work = _SentenceWork(model, item, self.protected, spaced=spaced)
            try:
                texts[index] = await work.text()
            except ProviderError as error:
                # Left out, a text is tried again alone, and then its cause is reported.
                if error.fault not in (Fault.CUT_OFF, Fault.REJECTED) or len(batch.items) == 1:
                    raise
            if work.piecewise:
                piecewise.add(index)
            if work.lossy:
                lossy.add(index)
        return Reply(texts, piecewise=frozenset(piecewise), lossy=frozenset(lossy))


def has_usual_script(locale: str) -> bool:
    return script(locale) == script(language(locale))


class _SentenceWork:
    def __init__(
        self, model: Model, item: Item, protected: re.Pattern[str], *, spaced: bool
    ) -> None:
        self._model = model
        self._item = item
        self._spaced = spaced
        self._protected = protected
        self.piecewise = self.lossy = False

    async def text(self) -> str:
        parts = []
        for sentence, gap in sentences(self._item.text):
            usual_gap = " " if self._spaced or sentence[-1:].isalnum() else ""
            parts += [await self._sentence(sentence), gap if gap.strip(" ") else usual_gap]
        return "".join(parts).strip()

    async def _sentence(self, sentence: str) -> str:
        if wrapped := _WRAPPED.fullmatch(sentence):
            return wrapped[1] + await self._sentence(wrapped[3]) + wrapped[4]
        parts = self._protected.split(sentence)
        if not any(map(_has_words, parts[::2])):
            return sentence
        if (edge := DECORATION.search(sentence)) and self._protected.search(edge[0]):
            rest = await self._sentence(sentence[: edge.start()] + sentence[edge.end() :])
            return rest + edge[0] if edge.start() else edge[0] + rest
        if len(parts) == 1:
            return await self._plain(sentence)
        was_lossy = self.lossy
        if whole := await self._with_markers(sentence):
            return whole
        self.piecewise, self.lossy = True, was_lossy  # That try is thrown away.
        parts[::2] = [await self._piece(part) for part in parts[::2]]
        return "".join(parts)

    async def _with_markers(self, sentence: str) -> str | None:
        marked = MarkerText(sentence, self._protected)
        try:
            answer = marked.restore(await self._plain(marked.text))
        except ProviderError as error:
            if error.fault is not Fault.CUT_OFF:
                raise
            return None
        if answer is None or not any(map(_has_words, self._protected.split(answer)[::2])):
            return None
        # A pair may span sentences, so codes that kept their order are not judged in one alone.
        moved = PROTECTED.findall(answer) != PROTECTED.findall(sentence)
        return None if moved and reply_problem(sentence, answer, (), self._item.ordered) else answer

    async def _piece(self, piece: str) -> str:
        """The punctuation that ties it to its neighbours stays as it is."""
        if not _has_words(piece):
            return piece
        start = _length(_LEADING, piece)
        end = len(piece) - _length(_TRAILING, piece[::-1])
        return piece[:start] + await self._plain(piece[start:end]) + piece[end:]

    async def _plain(self, text: str) -> str:
        core = text.strip()
        answer, lossy = await self._model(core)
        answer = answer.strip()
        self.lossy |= lossy
        if core[-1].isalnum() and not answer.endswith(".."):
            # Models learn from whole sentences, and end a button's label like one.
            answer = answer.rstrip(_FULL_STOPS)
        if not answer:
            raise ProviderError(Fault.CUT_OFF, "The model gave nothing for a part of this text.")
        return text.replace(core, answer, 1)


def _has_words(text: str) -> bool:
    return any(map(str.isalpha, text))


def _length(pattern: re.Pattern[str], text: str) -> int:
    return match.end() if (match := pattern.match(text)) else 0
