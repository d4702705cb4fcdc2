"""The messages to and from a worker. Each request is a POST of JSON to /job/<verb>.

The texts are those that the local plan would send, so a worker needs no file, format or project.
"""

import json
from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

from tabloc.model.runs import fingerprint
from tabloc.providers.base import Item, ProviderSettings
from tabloc.providers.prices import Price
from tabloc.remote.typed_json import from_json
from tabloc.store.journal import Ask, Outcome, SavedResult

SECRET_HEADER = "tabloc-job-secret"
LONGEST_CAUSE = 500
LONGEST_REFUSED = 20_000


class Verb(StrEnum):
    SUBMIT = "submit"
    """Takes `TextBatch`. The first call's secret becomes the job's."""
    RUN = "run"
    """Takes `RunRequest`."""
    PAUSE = "pause"
    PROGRESS = "progress"
    RESULTS = "results"
    """Takes `ResultsRequest` and answers `ResultPage`. The others answer `WorkerReport`."""


class TextBatch(NamedTuple):
    number: int
    """Sending a number again replaces what it held."""
    source_locale: str
    target_locale: str
    items: tuple[Item, ...]


class Assignment(NamedTuple):
    """Which of the texts that it holds a worker is to send, and how."""

    provider: ProviderSettings
    recipe: str
    """A worker whose own differs refuses: its results would be paid for and serve nothing."""
    locales: tuple[str, ...]
    price: Price | None = None
    ceiling: float | None = None
    """The most that `Report.spent` may reach."""
    concurrency: int | None = None


class RunRequest(NamedTuple):
    assignment: Assignment
    key: str = ""
    known: tuple[str, ...] = ()
    """The digests of texts that are not to be sent, because the caller has their results."""

    def __repr__(self) -> str:
        return f"RunRequest({self.assignment!r})"


class WorkerPhase(StrEnum):
    WAITING = "waiting"
    """Not started, paused, or rebooted. Only `run` makes a worker send anything."""
    RUNNING = "running"
    FINISHED = "finished"
    STOPPED = "stopped"
    OVER_BUDGET = "over budget"


class WorkerReport(NamedTuple):
    phase: WorkerPhase = WorkerPhase.WAITING
    done: Mapping[str, int] = {}
    """Texts with a result, by language."""
    failed: int = 0
    problem: str = ""
    """Why it stopped, or why a text failed."""
    spent: float = 0.0
    """In US dollars, with what it inherited, and the most that interrupted calls can have cost."""
    last: int = 0
    """The newest sequence number in its journal."""
    is_pausing: bool = False
    """It sends nothing more, and is running only until its calls end."""


class ResultsRequest(NamedTuple):
    after: int = 0


class RemoteRefusal(NamedTuple):
    """An answer that the gate refused."""

    digest: str
    cause: str
    answer: str


class RemoteCall(NamedTuple):
    """One ended call to the provider."""

    source_locale: str
    target_locale: str
    recipe: str
    asks: tuple[Ask, ...]
    results: tuple[SavedResult | None, ...]
    outcome: Outcome
    refusals: tuple[RemoteRefusal, ...] = ()


class ResultPage(NamedTuple):
    calls: tuple[RemoteCall, ...]
    through: int
    """The `after` of the next page."""


def digest_of(source_locale: str, target_locale: str, ask: Ask) -> str:
    return fingerprint(json.dumps([source_locale, target_locale, *ask]))


def item_of(ask: Ask) -> Item:
    """The reverse of `ask_of`."""
    return from_json(Item, {**json.loads(ask.context or "{}"), "text": ask.text})
