"""Guesses a conversation's language, and its reader's."""

import re
from functools import cached_property

from tabloc.checks.identifying import (
    could_be,
    likeliest_locale,
    prose_sample,
    rather_than,
)
from tabloc.model.locales import canonical, common_locales, is_locale, language, script
from tabloc.reader.conversation import SYSTEM, USER, Messages, SectionKind

_MARKER = re.compile(r"</?\w+[^<>]{0,20}>")

_LEAD = 0.4
"""Less than for a file: the reader's language must also hold its own against all others."""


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
    guesses = [
        guess for texts in samples if (guess := likeliest_locale(prose_sample(texts[:50])))
    ] or ["en"]
    return next((guess for guess in guesses if language(guess) != language(reader)), guesses[0])


class ForeignTexts:
    """Tells which texts of one section are not in the reader's language already."""

    def __init__(self, section: str, source: str, reader: str) -> None:
        self._section = section
        self._source = source
        self._reader = reader

    def includes(self, text: str) -> bool:
        """One that is too short to tell goes with its section."""
        if language(self._source) == language(self._reader):
            return True  # Only a script or a region differs, which a text does not show.
        sample = prose_sample([_MARKER.sub(" ", text)])
        if self._section_is_readers:
            return bool(rather_than(sample, self._reader, _LEAD))
        return not self._is_readers(sample)

    @cached_property
    def _section_is_readers(self) -> bool:
        return self._is_readers(prose_sample([self._section]))

    def _is_readers(self, sample: str) -> bool:
        found = rather_than(sample, self._source, _LEAD)
        if not found or script(found) != script(self._reader):
            return False
        return could_be(sample, self._reader)
