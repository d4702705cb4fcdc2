"""The provider interface: a request for a batch of texts, and a reading of the reply.

Texts travel with their codes under numeric ids: `<1/>` stands alone, `<2>…</2>` is a pair, and
every other character is literal. A provider that wants HTML or XML converts both ways.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import ClassVar, NamedTuple, Protocol

from tabloc.errors import TablocError
from tabloc.providers.http import HttpRequest, HttpResponse


@dataclass(frozen=True, slots=True)
class ProviderSettings:
    """What a project stores about its provider. Never a key."""

    provider: str
    model: str = ""
    base_url: str = ""
    tone: str = ""
    """"formal", "informal", or free words for an LLM."""
    instructions: str = ""
    options: Mapping[str, str] = field(default_factory=dict)
    """Particular to one provider, such as Azure's region."""


class Example(NamedTuple):
    """A text of the project with its translation, both with numbered codes."""

    source: str
    target: str
    reference: str = ""
    """Where it is kept, for the journal. Never sent."""
    by_machine: bool = False


class Hints(NamedTuple):
    """What Tabloc adds to help with one text. It is no part of a result's identity."""

    refused: tuple[str, str] | None = None
    """The last answer, and what was wrong with it."""
    key: str = ""
    file: str = ""
    kind: str = ""
    codes: tuple[tuple[str, str], ...] = ()
    """Each code's number, and what it stands for."""
    term_notes: tuple[tuple[str, str], ...] = ()
    earlier: tuple[str, str] | None = None
    """The source before it was reworded, and its translation."""
    heading: str = ""
    before: str = ""
    after: str = ""
    used_in: tuple[str, ...] = ()
    """Lines of the program that name its key."""
    examples: tuple[Example, ...] = ()
    """The most useful first. A call carries those of all its items once, as far as they fit."""
    address: str = ""
    """Formal or informal, as people's texts in the language are."""
    paragraph: str = ""
    """The whole, where only one of its sentences is sent."""
    similar: tuple[str, str] | None = None
    """The memory's nearest source, and its translation."""


NO_HINTS = Hints()


class Item(NamedTuple):
    """One text, and all that a provider may be told about it."""

    text: str
    key: str = ""
    """Only for a text that is too short to be clear alone."""
    note: str = ""
    max_length: int | None = None
    plural: str = ""
    """The form wanted, with sample numbers: "few: 2, 3, 4, 22"."""
    terms: tuple[tuple[str, str, str], ...] = ()
    """(rule, source term, target term); the rule is "required" or "forbidden"."""
    optional: tuple[int, ...] = ()
    """Codes that the answer may leave out."""
    ordered: tuple[int, ...] = ()
    """Codes that must stay in this order."""
    sample: tuple[int, str] | None = None
    """For a service that is not told the form: the count's code, and a number to stand for it."""
    translation: str = ""
    """The translation that it has, which is to be reviewed unless an `alternative` is wanted."""
    alternative: int = 0
    """Which of several other translations is wanted, from 1."""
    wish: str = ""
    """What a person wants of an alternative, such as "shorter"."""
    hints: Hints = NO_HINTS

    @property
    def is_review(self) -> bool:
        """Whether its answer is a list of errors, and no translation."""
        return bool(self.translation) and not self.alternative


class Batch(NamedTuple):
    source_locale: str
    target_locale: str
    items: Sequence[Item]
    output_cap: int | None = None
    """The most output tokens that the budget leaves room for."""


class Limits(NamedTuple):
    """The limits of one call."""

    items: int
    tokens: int
    """Of the items, by `estimate_tokens`."""
    concurrency: int = 6
    timeout: float = 120.0
    languages_take_turns: bool = True
    hints: float = 1.95
    """What hints may add, as a multiple of a call's bytes. Below 2, as other scripts cost more."""


class Usage(NamedTuple):
    input_tokens: int = 0
    output_tokens: int = 0
    characters: int = 0
    cost: float | None = None
    """In US dollars, where the provider reports it."""


class Reply(NamedTuple):
    texts: Mapping[int, str]
    """By index in the batch. An item that is missing, or has two different answers, is absent."""
    usage: Usage = Usage()
    piecewise: frozenset[int] = frozenset()
    """Items that were translated in pieces between their codes."""
    lossy: frozenset[int] = frozenset()
    """Items for which the model met a character that it does not have."""


class Fault(StrEnum):
    """What the translator should do about a failed call."""

    RETRY = "retry"
    """Passing trouble: back off and send it again."""
    RATE_LIMIT = "rate-limit"
    """Back off, and send fewer at once."""
    CUT_OFF = "cut-off"
    """The request or its answer was too long: halve the batch."""
    REJECTED = "rejected"
    """Refused or unreadable, perhaps because of one text: split the batch to find which."""
    LANGUAGE = "language"
    """This pair of languages is not served. The others go on."""
    FATAL = "fatal"
    """A bad key, spent quota or wrong setting: stop the run."""


class ProviderError(TablocError):
    def __init__(self, fault: Fault, message: str, *, usage: Usage | None = None) -> None:
        super().__init__(message)
        self.fault = fault
        self.retry_after: float | None = None
        self.usage = usage or Usage()
        """What the failed call was billed for, as far as the provider said."""
        self.billed = usage is not None
        """Whether the provider did the work, as for an answer that was cut off."""


def estimate_tokens(text: str) -> int:
    """Three UTF-8 bytes a token: a little high for English, about right for other scripts."""
    return len(text.encode(errors="replace")) // 3 + 1


class Provider(ABC):
    """A service or model that translates. Making one checks its settings, and needs no key."""

    reads_context: ClassVar[bool] = False
    """Whether it is told more of an item than its text."""
    reads_surroundings: ClassVar[bool] = False
    """Whether, without that, it still takes the text around."""

    id: str
    """Its name in the journal."""
    label: str
    limits: Limits
    base_url: str
    """Where text goes, and what a key is bound to; "" if text stays on the device."""
    needs_key: bool

    def __init__(self, settings: ProviderSettings) -> None:
        self.settings = settings

    @property
    def takes_hints(self) -> bool:
        return self.reads_context or self.reads_surroundings

    @abstractmethod
    def recipe(self) -> dict[str, str]:
        """The settings that it is told and that could change an answer, without empty ones.

        The prompt's version, if there is a prompt, is under "prompt".
        """

    def check_languages(self, source_locale: str, target_locale: str) -> None:  # noqa: B027
        """Raise `Fault.LANGUAGE` if it is known without asking that this pair is not served."""

    def endpoint(self, key: str = "") -> str:
        """The base URL that calls with this key really go to."""
        return self.base_url

    def forwards_to(self) -> str:
        """The host to which its server is known to pass text on, or ""."""
        return ""


class HttpProvider(Provider):
    def inquiry(self, batch: Batch, key: str) -> HttpRequest | None:
        """What it has yet to ask the service before it can send this batch. It holds no text."""
        return None

    def learn(self, response: HttpResponse) -> None:
        """Take the answer to an inquiry, or raise `ProviderError`."""

    @abstractmethod
    def request(self, batch: Batch, key: str) -> HttpRequest: ...

    @abstractmethod
    def reply(self, batch: Batch, response: HttpResponse) -> Reply:
        """Raises `ProviderError`, and nothing else, whatever the response holds."""

    def models_request(self, key: str, after: str = "") -> HttpRequest | None:
        """A request for one page of its models, or None if it has no list."""
        return None

    def models(self, response: HttpResponse) -> tuple[list[str], str]:
        """The models on one page, and the `after` of the next page, or "" if it is the last."""
        return [], ""

    def cors_advice(self) -> str:
        """How to make the service accept calls from a page."""
        return "Allow this page's origin in the server's CORS settings."


class ModelFacts(NamedTuple):
    """What a model's files say about it."""

    family: str
    languages: Mapping[str, str]
    """The locale of each language token in its vocabulary."""
    prefixes: Mapping[str, str]
    """What to put before a text, by task."""
    source: str = ""
    target: str = ""
    size: int = 0
    revision: str = ""
    """The commit that was downloaded, if the hub named it."""


class ModelAnswer(NamedTuple):
    text: str
    lossy: bool = False
    """Whether the model read or wrote its unknown token, which leaves no trace in the text."""


BUILT_IN = ""
"""The name by which an engine knows the browser's own model."""


class Engine(Protocol):
    """The models on this device. Hosts implement this."""

    async def facts(self, model: str) -> ModelFacts | None:
        """None if the model is not here."""

    async def translate(
        self, model: str, source_code: str, target_code: str, text: str
    ) -> ModelAnswer:
        """Translate one sentence, or raise `ProviderError`. It never downloads a model."""


class DeviceProvider(Provider):
    async def weights(self, batch: Batch, engine: Engine) -> str:
        """For the journal: the models that would translate this, as `name@revision`."""
        return ""

    @abstractmethod
    async def translate(self, batch: Batch, engine: Engine) -> Reply: ...
