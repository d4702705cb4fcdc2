"""The error for a missing `remote` extra."""

from collections.abc import Iterator
from contextlib import contextmanager

from tabloc.errors import TablocError


@contextmanager
def needs_remote_extra() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        if (error.name or "").partition(".")[0] not in ("grpc", "google"):
            raise
        raise TablocError("This needs the remote extra: pip install 'tabloc[remote]'") from None
