"""A plug-in's failure is told as that, and never as a traceback."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tabloc.errors import TablocError


def described(error: BaseException) -> str:
    return str(error) if isinstance(error, TablocError) else f"{type(error).__name__}: {error}"


@contextmanager
def blamed(culprit: str, kind: Callable[[str], TablocError] = TablocError) -> Iterator[None]:
    try:
        yield
    except TablocError:
        raise
    except Exception as error:
        raise kind(f"{culprit} failed ({described(error)})") from error
