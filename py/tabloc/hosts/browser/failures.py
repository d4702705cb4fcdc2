"""Turns IndexedDB's errors into messages for the user."""

from collections.abc import Iterator
from contextlib import contextmanager

from pyodide.ffi import JsException

from tabloc.errors import StorageError, StorageFullError

_EXPLANATIONS = {
    "OutdatedCopyError": "The project was changed or deleted in another tab. Reload this one.",
    "VersionError": "A newer release of Tabloc has opened these projects. Reload this tab.",
}


@contextmanager
def storage_failures(doing: str) -> Iterator[None]:
    try:
        yield
    except JsException as error:
        if error.name == "QuotaExceededError":
            raise StorageFullError(
                "The browser has no room left for Tabloc. Free some disk space or delete a project."
            ) from error
        general = f"The browser could not {doing}: {error.message or error.name}"
        raise StorageError(_EXPLANATIONS.get(error.name, general)) from error
