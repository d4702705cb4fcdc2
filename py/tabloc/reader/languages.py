"""Guesses a conversation's language, and its reader's."""

import re

from tabloc.checks.identifying import Likeness
from tabloc.model.locales import canonical, common_locales, is_locale, language, script
from tabloc.reader.conversation import SYSTEM, USER, Messages, SectionKind

_SAMPLE_LENGTH = 2000
_NOT_PROSE = re.compile(r"```.*?(?:```|\Z)|`[^`\n]*`|\$[^$]*\$|https?://\S+|\\\w+", re.DOTALL)
_HAN = re.compile(r"[\u4e00-\u9fff]")


def readers_locale(browser_language: str) -> str:
    """With a region only where translators tell it apart: "de-DE" is de, and "pt-BR" stays."""
    if not is_locale(browser_language):
        return "en"
    code = canonical(browser_language)
    choices = (code, f"{language(code)}-{script(code)}")
    return next((choice for choice in choices if choice in common_locales()), language(code))


def source_locale(messages: Messages, reader: str) -> str:
    """A model may think in one language and answer in another. The foreign one is wanted."""
    answers = [message for message in messages if message.role not in (SYSTEM, USER)]
    samples = (
        [text for message in group for text in message.texts(kind)]
        for group, kind in (
            (answers, SectionKind.REASONING),
            (answers, SectionKind.TEXT),
            (messages, SectionKind.TEXT),
        )
    )
    guesses = [guess for texts in samples if (guess := _guess(texts))] or ["en"]
    return next((guess for guess in guesses if language(guess) != language(reader)), guesses[0])


def _guess(texts: list[str]) -> str:
    prose = (_NOT_PROSE.sub(" ", text[: 5 * _SAMPLE_LENGTH]) for text in texts[:50])
    sample = " ".join(" ".join(prose).split())[:_SAMPLE_LENGTH]
    code = Likeness(sample).best()[1] if any(map(str.isalpha, sample)) else ""
    if code == "zh":
        han = "".join(_HAN.findall(sample))
        is_traditional = len(han.encode("big5", "ignore")) > len(han.encode("gb2312", "ignore"))
        return "zh-Hant" if is_traditional else "zh-Hans"
    return canonical(code) if is_locale(code) else ""
