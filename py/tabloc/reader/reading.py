"""Reads a file or pasted text as a conversation."""

import re
from contextlib import suppress

from tabloc.errors import FormatError, errors_named
from tabloc.formats.text import TextFile
from tabloc.reader.chat_json import read_json
from tabloc.reader.conversation import Conversation
from tabloc.reader.transcript import read_transcript

MOST_BYTES = 20 * 1024 * 1024
_JSON_NAMES = (".json", ".jsonl", ".ndjson")
_is_json = re.compile(r'\s*(?:\[\s*)?\{\s*"').match
_fenced = re.compile(r"(\s*```\w*\n)(.*)```\s*", re.DOTALL).fullmatch


def check_size(name: str, size: int) -> None:
    if size > MOST_BYTES:
        raise FormatError(f"this is over the Reader's limit of {MOST_BYTES >> 20} MB", path=name)


def read_file(name: str, data: bytes) -> Conversation:
    if name.lower().endswith(".zip"):
        raise FormatError("this zip is damaged, or has no conversations.json", path=name)
    check_size(name, len(data))
    with errors_named(name):
        return _read(TextFile(data).text, is_json=name.lower().endswith(_JSON_NAMES))


def read_pasted(text: str, name: str = "Pasted text") -> Conversation:
    check_size(name, len(text))
    with errors_named(name):
        return _read(text.removeprefix("\ufeff"), is_json=False)


def _read(text: str, *, is_json: bool) -> Conversation:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    messages, title = _parse(text, is_json=is_json or bool(_is_json(text)))
    messages = tuple(message for message in messages if message.sections)
    if not messages:
        raise FormatError("there is no text to read in it")
    return Conversation(messages, title)


def _parse(text: str, *, is_json: bool) -> Conversation:
    if fence := _fenced(text):
        # A chat that was copied with its fence, or else some code that is to be shown as it is.
        with suppress(FormatError):
            if (found := read_json(fence[2])).messages:
                return found
    return read_json(text) if is_json else read_transcript(text)
