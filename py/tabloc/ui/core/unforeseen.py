"""Reports of errors that nobody foresaw. They hold places and classes: a text might hold a key."""

import logging
import traceback
from pathlib import PurePath

from tabloc.errors import safe_message

LOG = logging.getLogger("tabloc.unforeseen")
"""A record's message is the details, and its `summary` what the user was told."""
_MOST_CAUSES = 3
_MOST_FRAMES = 12


def report_unforeseen(error: BaseException) -> None:
    lines: list[str] = []
    cause: BaseException | None = error
    for _ in range(_MOST_CAUSES):
        if cause is None:
            break
        lines.append(f"{'Caused by ' if lines else ''}{type(cause).__name__}")
        for frame, line in list(traceback.walk_tb(cause.__traceback__))[-_MOST_FRAMES:]:
            path = "/".join(PurePath(frame.f_code.co_filename).parts[-3:])
            lines.append(f"  {path}:{line} {frame.f_code.co_name}")
        cause = cause.__cause__ or cause.__context__
    LOG.error("\n".join(lines), extra={"summary": safe_message(error)})
