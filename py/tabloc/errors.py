"""The errors whose message is meant for the user."""

from collections.abc import Iterator
from contextlib import contextmanager


class TablocError(Exception):
    """Something that the user can understand and fix. Shown without a traceback."""


class FormatError(TablocError):
    """A file cannot be read or written. Names the file, the line and the cause."""

    def __init__(self, cause: str, line: int | None = None, path: str = "") -> None:
        super().__init__(cause)
        self.cause = cause
        self.line = line
        self.path = path

    def __str__(self) -> str:
        place = [self.path] if self.path else []
        if self.line:
            place.append(f"line {self.line}")
        return f"{', '.join(place)}: {self.cause}" if place else self.cause


class UnreadableKindError(FormatError):
    """No choice of format would read the file. The cause says what to do with it."""


class UnsureEncodingError(FormatError):
    def __init__(self, cause: str, line: int, readings: dict[str, str]) -> None:
        super().__init__(cause, line)
        self.readings = readings
        """A passage as each of the likely encodings reads it."""


class ReadOnlyError(TablocError):
    """A write was asked of a store that cannot take one."""


class InactiveError(ReadOnlyError):
    """A write was asked of a project that this tab or process has not activated."""


class WriterBusyError(TablocError):
    """Another tab or process is the project's writer and will not give that up."""


class StorageError(TablocError):
    """The database could not be loaded or saved."""


class StorageFullError(StorageError):
    """There is no room left to save in."""


def safe_message(error: BaseException) -> str:
    """Only a `TablocError` is quoted: another error's text might hold a key."""
    if isinstance(error, TablocError):
        return str(error)
    return f"Something went wrong ({type(error).__name__})."


@contextmanager
def errors_named(path: str) -> Iterator[None]:
    try:
        yield
    except FormatError as error:
        error.path = path
        raise
    except UnicodeEncodeError:
        raise FormatError("a text holds half of a surrogate pair", path=path) from None
