"""The notices about what a reader left in the source language."""

from collections.abc import Iterable

from tabloc.formats.base import HIDDEN_SETTING, ReadOptions

PICTURES = "pictures"
EMBEDDED_OBJECTS = "embedded objects"


class LeftOut:
    """Gathers what was left while a file is read. Things are named as in "hidden slides"."""

    def __init__(self, options: ReadOptions) -> None:
        self._includes_hidden = options.includes_hidden
        self._hidden: dict[str, None] = {}
        self._unread: dict[str, None] = {}

    def skips_hidden(self, what: str) -> bool:
        """Ask for each hidden thing that has text. It is noted if it is to be left."""
        if not self._includes_hidden:
            self._hidden[what] = None
        return not self._includes_hidden

    def cannot_read(self, what: str) -> None:
        self._unread[what] = None

    def notices(self) -> list[str]:
        notices = []
        if self._hidden:
            notices.append(
                f"Not sent or translated, and still in every translation: {_listed(self._hidden)}. "
                "To translate hidden content, tick “Include hidden content” in the file's options, "
                f"pass --include-hidden, or set {HIDDEN_SETTING} = true in tabloc.toml."
            )
        if self._unread:
            notices.append(f"Any text in this file's {_listed(self._unread)} is not translated.")
        return notices


def _listed(names: Iterable[str]) -> str:
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last
