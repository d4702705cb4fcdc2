"""From a file or pasted text to a conversation."""

import re

from tabloc.errors import FormatError
from tabloc.formats.text import TextFile
from tabloc.reader.chat_json import read_json
from tabloc.reader.conversation import Conversation
from tabloc.reader.transcript import read_transcript

MOST_BYTES = 20 * 1024 * 1024
_JSON_NAMES = (".json", ".jsonl", ".ndjson")
_is_json = re.compile(r'\s*(?:\[\s*)?\{\s*"').match


def check_size(name: str, size: int) -> None:
    if size > MOST_BYTES:
        raise FormatError(f"this is over the Reader's limit of {MOST_BYTES >> 20} MB", path=name)


def read_file(name: str, data: bytes) -> Conversation:
    check_size(name, len(data))
    try:
        return _read(TextFile(data).text, is_json=name.lower().endswith(_JSON_NAMES))
    except FormatError as error:
        raise FormatError(error.cause, error.line, name) from None


def read_pasted(text: str) -> Conversation:
    check_size("Pasted text", len(text))
    try:
        return _read(text.removeprefix("\ufeff"), is_json=False)
    except FormatError as error:
        raise FormatError(error.cause, error.line, "Pasted text") from None


def _read(text: str, *, is_json: bool) -> Conversation:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    messages, title = read_json(text) if is_json or _is_json(text) else read_transcript(text)
    messages = tuple(message for message in messages if message.sections)
    if not messages:
        raise FormatError("there is no text to read in it")
    return Conversation(messages, title)
