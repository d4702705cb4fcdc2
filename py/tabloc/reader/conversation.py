"""A conversation as messages and their sections, and when two transcripts are the same one."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple, TypeAlias

from tabloc.formats.text import whole_characters
from tabloc.model.runs import fingerprint

SYSTEM, USER, ASSISTANT, TOOL = "system", "user", "assistant", "tool"
_TITLE_LENGTH = 60


class SectionKind(StrEnum):
    TEXT = "text"
    REASONING = "reasoning"
    DATA = "data"
    """A tool's call or result. It is not Markdown, and is never translated."""
    OMITTED = "omitted"
    """Only a title, for what cannot be shown, such as an image or redacted reasoning."""


class Section(NamedTuple):
    kind: SectionKind
    text: str
    title: str = ""


class Message(NamedTuple):
    role: str
    """Empty for text that names no speaker."""
    sections: tuple[Section, ...]
    name: str = ""

    @property
    def speaker(self) -> str:
        return self.name or self.role.capitalize() or "Text"

    def texts(self, kind: SectionKind) -> list[str]:
        return [section.text for section in self.sections if section.kind is kind]


Messages: TypeAlias = tuple[Message, ...]


class Conversation(NamedTuple):
    messages: Messages
    title: str = ""


def message_of(role: str, sections: Iterable[Section], name: str = "") -> Message:
    """Without empty sections, and with text that is the same however its file was saved."""
    tidy = (
        Section(kind, _tidied(text), whole_characters(title).strip())
        for kind, text, title in sections
    )
    kept = tuple(section for section in tidy if section.text or section.kind is SectionKind.OMITTED)
    return Message(whole_characters(role), kept, whole_characters(name))


def _tidied(text: str) -> str:
    text = whole_characters(text).replace("\r\n", "\n").replace("\r", "\n").rstrip()
    content = len(text) - len(text.lstrip())
    first_line = text[text.rfind("\n", 0, content) + 1 :]
    return first_line if first_line.startswith(("    ", "\t")) else text[content:]


def _first_line(messages: Messages) -> str:
    """Of what was said, because many conversations share their instructions."""
    said = (text for m in messages if m.role != SYSTEM for text in m.texts(SectionKind.TEXT))
    anything = (section.text for m in messages for section in m.sections)
    return (next(said, "") or next(anything, "")).partition("\n")[0]


def title_of(conversation: Conversation) -> str:
    line = whole_characters(conversation.title) or _first_line(conversation.messages)
    title = " ".join(line.replace("**", "").replace("`", "").lstrip("#>- ").split())
    if len(title) > _TITLE_LENGTH:
        return title[:_TITLE_LENGTH].rstrip() + "…"
    return title or "Conversation"


def opening_of(messages: Messages) -> str:
    """A fingerprint that stays the same as a conversation grows."""
    return fingerprint(_first_line(messages))


def joined(old: Messages, new: Messages) -> Messages | None:
    """All that the two hold, if one extends the other."""
    shared = min(len(old), len(new))
    messages = []
    for index, (first, second) in enumerate(zip(old, new, strict=False)):
        message = _fuller(first, second)
        if message is None and index == len(old) - 1 and _grew(first, second, index):
            message = second
        if message is None and index == len(new) - 1 and _grew(second, first, index):
            message = first
        if message is None:
            return None
        messages.append(message)
    return (*messages, *old[shared:], *new[shared:])


def _fuller(first: Message, second: Message) -> Message | None:
    """A request repeats earlier answers without their reasoning, and they are still the same."""
    if first.role != second.role or any(
        first.texts(kind) != second.texts(kind) for kind in (SectionKind.TEXT, SectionKind.DATA)
    ):
        return None
    thought, other = first.texts(SectionKind.REASONING), second.texts(SectionKind.REASONING)
    if thought == other or not other:
        return first
    return None if thought else second


def _grew(short: Message, long: Message, index: int) -> bool:
    """Whether `short` was saved while it was being written."""
    start, whole = ("\n".join(section.text for section in m.sections) for m in (short, long))
    # With no message before it as evidence, "Hi" must not pass for the start of "History".
    return short.role == long.role and whole.startswith(start if index else f"{start}\n")
