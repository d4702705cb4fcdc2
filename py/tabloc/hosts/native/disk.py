"""Reading and replacing the user's files."""

import os
import shutil
from pathlib import Path

from tabloc.errors import FormatError
from tabloc.formats.sizes import MAX_FILE_BYTES, check_size


def read_file(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        check_size(str(path), path.stat().st_size, limit)
        return path.read_bytes()
    except OSError as error:
        raise FormatError(error.strerror or "cannot be read", path=str(path)) from None


def read_if_present(path: Path) -> bytes | None:
    return read_file(path) if path.exists() else None


def replace_file(path: Path, data: bytes) -> None:
    """A crash leaves the old file or the new one, never part of either."""
    real = path.resolve()
    if real.exists() and not (real.stat().st_mode & 0o222 and os.access(real, os.W_OK)):
        raise FormatError("it is read-only. Make it writable, and run again", path=str(path))
    draft = real.with_name(f".{real.name}.tabloc-tmp")
    try:
        real.parent.mkdir(parents=True, exist_ok=True)
        draft.unlink(missing_ok=True)
        try:
            with draft.open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if real.exists():
                shutil.copymode(real, draft)
            draft.replace(real)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise FormatError(f"cannot be written: {error.strerror}", path=str(path)) from None
