"""The base class of machine translation services, which take and return lists of markup."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar, NamedTuple, Protocol

from tabloc.model import locales
from tabloc.providers import markup
from tabloc.providers.base import Batch, Item, Reply, Usage
from tabloc.providers.counts import with_count, with_sample
from tabloc.providers.failures import LANGUAGE, MISCOUNTED, UNREADABLE
from tabloc.providers.service import HttpService, is_well_formed


class ProtectedText(Protocol):
    """A text with its codes in a form that a service keeps."""

    @property
    def text(self) -> str: ...

    def restore(self, answer: str) -> str | None: ...


class ServiceLanguage(NamedTuple):
    code: str
    script: str
    region: str
    plain: str
    """The bare code, or "" if as a target it would bring another script than the one wanted."""


def language_of(locale: str, *, target: bool) -> ServiceLanguage:
    given, script = locales.language(locale), locales.script(locale)
    code = locales.usual_language(locale)
    plain = "" if target and script != locales.script(given) else code
    region = locales.region(locale) if target else ""
    # As in CLDR, Portuguese is Portugal's everywhere but in Brazil.
    if code == "pt" and region not in ("", "BR"):
        region = "PT"
    return ServiceLanguage(code, script, region, plain)


class MachineTranslator(HttpService):
    dialect: ClassVar[markup.MarkupDialect] = markup.HTML

    @abstractmethod
    def code(self, language: ServiceLanguage, *, target: bool) -> str:
        """The service's name for a language, or "" if it would answer in another script."""

    def recipe(self) -> dict[str, str]:
        return {"base_url": self.base_url}

    def codes(self, source_locale: str, target_locale: str) -> tuple[str, str]:
        source = self.code(language_of(source_locale, target=False), target=False)
        target = self.code(language_of(target_locale, target=True), target=True)
        if not source or not target or source == target:
            raise self.error(LANGUAGE, f"{source_locale} to {target_locale}")
        return source, target

    def check_languages(self, source_locale: str, target_locale: str) -> None:
        self.codes(source_locale, target_locale)

    def protected(self, batch: Batch) -> Sequence[ProtectedText]:
        return [markup.protect(text, self.dialect) for text in texts_of(batch)]

    def marked(self, batch: Batch) -> list[str]:
        return [one.text for one in self.protected(batch)]

    def characters(self, batch: Batch) -> int:
        """The most that the batch can be billed for: all that is sent, tags included."""
        return sum(len(text.encode("utf-16-le", "replace")) // 2 for text in self.marked(batch))

    def billed_characters(self, batch: Batch) -> int:
        return self.characters(batch)

    def listed(self, found: object) -> list[object]:
        if not isinstance(found, list):
            raise self.error(UNREADABLE)
        return found

    def answers(self, batch: Batch, texts: Sequence[object], billed: int = 0) -> Reply:
        usage = Usage(characters=billed or self.billed_characters(batch))
        # Position is all that ties an answer to its text, so one gap spoils every answer.
        if len(texts) != len(batch.items):
            raise self.error(MISCOUNTED, usage=usage)
        restored = {
            index: sent.restore(text)
            for index, (sent, text) in enumerate(zip(self.protected(batch), texts, strict=True))
            if isinstance(text, str) and is_well_formed(text)
        }
        counted = {
            index: with_count(text, _sample_of(batch.items[index]))
            for index, text in restored.items()
            if text is not None
        }
        return Reply(counted, usage)


def texts_of(batch: Batch) -> list[str]:
    return [with_sample(item.text, _sample_of(item)) for item in batch.items]


def _sample_of(item: Item) -> tuple[int, str] | None:
    """None on a second try, as the service may have written the number as a word."""
    return None if item.hints.refused else item.sample
