"""The Reader's view state. It lasts over a reload, and is not in the project."""

from dataclasses import asdict, dataclass, field
from enum import StrEnum

from tabloc.reader.conversation import Message, Messages, SectionKind
from tabloc.reader.paragraphs import MessagePart
from tabloc.reader.translations import Translations
from tabloc.ui.core.app import App
from tabloc.ui.core.host import TabStorage

PARAGRAPHS_AT_FIRST = 100
_PAGE_MESSAGES = 40
_PAGE_CHARACTERS = 40_000


class ReaderMode(StrEnum):
    TRANSLATION = "Translation"
    BOTH = "Side by side"
    ORIGINAL = "Original"


@dataclass(slots=True)
class ReaderView:
    """A key names a message's text, as "3", or one of its folded sections, as "3-0"."""

    mode: str = ReaderMode.TRANSLATION
    page: int = 0
    unfolded: list[str] = field(default_factory=list)
    originals: list[str] = field(default_factory=list)


class ReaderState:
    def __init__(self, app: App) -> None:
        workspace = app.workspace
        self.translations = Translations(workspace.project, app.painter.soon)
        self._name = f"reader {workspace.id}"
        self._tab: TabStorage = app.tab
        self.view = ReaderView(**self._tab.get(self._name) or {})
        self.shown: dict[str, int] = {}
        """How many paragraphs of a long section were asked for, by key."""
        self.held_up = ""
        """The key that waits for the answer to a dialog."""
        workspace.on_leave.append(self.translations.drop_all)

    def keep_view(self) -> None:
        self._tab.set(self._name, asdict(self.view))

    def paragraphs(self, messages: Messages, key: str) -> list[MessagePart]:
        number, _, section = key.partition("-")
        message = messages[int(number)]
        texts = (
            [message.sections[int(section)].text] if section else message.texts(SectionKind.TEXT)
        )
        return [paragraph for text in texts for paragraph in self.translations.paragraphs(text)]


@dataclass(slots=True)
class _Holder:
    reading: ReaderState | None = None


def reader_state(app: App) -> ReaderState:
    holder = app.workspace.state(_Holder)
    holder.reading = holder.reading or ReaderState(app)
    return holder.reading


def pages_of(messages: Messages) -> list[range]:
    """Each holds little enough to be drawn again at every reply."""
    starts, size = [0], 0
    for index, message in enumerate(messages):
        if index - starts[-1] >= _PAGE_MESSAGES or size >= _PAGE_CHARACTERS:
            starts.append(index)
            size = 0
        size += _size(message)
    return [range(*edges) for edges in zip(starts, [*starts[1:], len(messages)], strict=True)]


def _size(message: Message) -> int:
    return sum(map(len, message.texts(SectionKind.TEXT)))
