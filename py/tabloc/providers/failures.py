"""The causes of a failed call, each with its retry rule and its advice to the user."""

import re
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from math import ceil
from time import time
from typing import NamedTuple

from tabloc.providers.base import Fault


class FailureCause(NamedTuple):
    fault: Fault
    what: str
    """What went wrong, worded to follow the provider's name."""
    advice: str


BAD_KEY = FailureCause(
    Fault.FATAL, "did not accept the API key", "Check the key, and that it is for this service."
)
FORBIDDEN = FailureCause(
    Fault.FATAL, "refused access", "Check the API key, and that its account may use this service."
)
QUOTA = FailureCause(
    Fault.FATAL,
    "says that the account's quota or credit is spent",
    "Add credit or raise the limit, then run again.",
)
DAILY_QUOTA = FailureCause(
    Fault.FATAL, "says that today's quota is spent", "Raise the limit, or run again tomorrow."
)
NOT_FOUND = FailureCause(
    Fault.FATAL, "has no such model or address", "Check the model's name and the base URL."
)
BAD_SETTING = FailureCause(
    Fault.FATAL, "does not accept a setting", "Check the model and the provider's other settings."
)
REDIRECT = FailureCause(
    Fault.FATAL,
    "answered with a redirect, which is never followed",
    "Set the base URL to the service's final address.",
)
RATE_LIMIT = FailureCause(
    Fault.RATE_LIMIT, "is limiting the rate of calls", "Try again in a while."
)
UNAVAILABLE = FailureCause(Fault.RETRY, "is busy or having trouble", "Try again in a while.")
UNREADABLE = FailureCause(
    Fault.RETRY, "sent something other than its API's answer", "If it goes on, check the base URL."
)
TOO_LARGE = FailureCause(
    Fault.CUT_OFF, "found the request too large", "Split the text, or use a model with more room."
)
CUT_OFF = FailureCause(
    Fault.CUT_OFF,
    "ran out of room before it finished its answer",
    "Split the text, or allow more output tokens for thinking.",
)
REFUSED = FailureCause(
    Fault.REJECTED, "declined to translate the text", "Translate it by hand or with another model."
)
REJECTED = FailureCause(
    Fault.REJECTED, "rejected the request", "Check the text and the provider's settings."
)
MALFORMED = FailureCause(
    Fault.REJECTED, "did not answer in the form asked for", "Try again, or choose another model."
)
MISCOUNTED = FailureCause(
    Fault.REJECTED, "answered with another number of texts than it was sent", "Try again."
)
LANGUAGE = FailureCause(
    Fault.LANGUAGE, "does not translate between these languages", "Use another provider for them."
)

_BY_STATUS = {
    401: BAD_KEY,
    402: QUOTA,
    403: FORBIDDEN,
    404: NOT_FOUND,
    405: NOT_FOUND,
    407: FORBIDDEN,
    408: UNAVAILABLE,
    409: UNAVAILABLE,
    410: NOT_FOUND,
    413: TOO_LARGE,
    414: TOO_LARGE,
    429: RATE_LIMIT,
    501: NOT_FOUND,
}
_UNITS = (("days", 86_400), ("hours", 3600), ("minutes", 60))
_TOO_LONG = re.compile(
    r"context.(length|size|window)|too (long|large|many tokens)"
    r"|exceeds the maximum number of tokens|output limit was reached",
    re.I,
)


def cause_of_status(status: int, message: str) -> FailureCause:
    """What a status means where a provider gives it no meaning of its own."""
    if status in _BY_STATUS:
        return _BY_STATUS[status]
    if status >= 500:
        return UNAVAILABLE
    if status < 400:
        return REDIRECT
    return TOO_LARGE if _TOO_LONG.search(message) else REJECTED


def seconds(text: str) -> float | None:
    return float(text) if re.fullmatch(r"[0-9]{1,9}(\.[0-9]+)?", text.strip()) else None


def retry_after(headers: Mapping[str, str]) -> float | None:
    value = headers.get("retry-after", "")
    if (retry_delay := seconds(value)) is not None:
        return retry_delay
    with suppress(ValueError, OverflowError):
        return max(0.0, parsedate_to_datetime(value).timestamp() - time())
    return None


def with_wait(cause: FailureCause, wait: float | None) -> FailureCause:
    """Says how long a wait is, if it is long enough for a person to plan around."""
    if wait is None or wait < 2 * 60 or cause.fault not in (Fault.RETRY, Fault.RATE_LIMIT):
        return cause
    unit, length = next((unit, length) for unit, length in _UNITS if wait >= 2 * length)
    return cause._replace(advice=f"It asks you to wait {ceil(wait / length)} {unit}.")
