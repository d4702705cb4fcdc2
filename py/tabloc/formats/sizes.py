"""How large a file may be."""

from tabloc.errors import FormatError

MAX_FILE_BYTES = 50 * 1024 * 1024


def check_size(path: str, size: int, limit: int = MAX_FILE_BYTES) -> None:
    if size > limit:
        raise FormatError(f"the file is over the limit of {limit >> 20} MB", path=path)


def check_size_to_write(path: str, size: int, limit: int = MAX_FILE_BYTES) -> None:
    """Tabloc never writes a file that it would refuse to read."""
    if size > limit:
        cause = f"it would be over the limit of {limit >> 20} MB, so it was not written"
        raise FormatError(f"{cause}; split its source into smaller files", path=path)
