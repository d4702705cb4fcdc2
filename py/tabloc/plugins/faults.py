"""Turns a plug-in's exception into a message that names it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tabloc.errors import TablocError


def error_text(error: BaseException) -> str:
    return str(error) if isinstance(error, TablocError) else f"{type(error).__name__}: {error}"


@contextmanager
def errors_blamed_on(
    culprit: str, kind: Callable[[str], TablocError] = TablocError
) -> Iterator[None]:
    try:
        yield
    except TablocError:
        raise
    except Exception as error:
        raise kind(f"{culprit} failed ({error_text(error)})") from error
