"""Puts back a code that a reply lost, where there is only one place for it."""

import re
from collections.abc import Iterable

from tabloc.inline.wire import ID

_QUOTED = "`{0}`|\"{0}\"|'{0}'|[„“«‘「]{0}[“”»’」]|{0}"


def mended(text: str, reply: str, meanings: Iterable[tuple[str, str]]) -> str:
    """`meanings` are what the provider was told that each id stands for."""
    lost = {number for _, number, _ in ID.findall(text)}
    lost.difference_update(number for _, number, _ in ID.findall(reply))
    if not lost:
        return reply
    for number, meaning in meanings:
        if number in lost and f"<{number}/>" in text:
            reply = _with_placeholder(text, reply, number, meaning)
    for number in sorted(lost, key=int, reverse=True):  # The inner pairs first.
        if pair := re.search(f"(?s)<{number}>(.+)</{number}>", text):
            reply = _with_pair(text, reply, number, pair)
    return reply


def _with_placeholder(text: str, reply: str, number: str, meaning: str) -> str:
    """The reply spells out what the id stands for."""
    if meaning.startswith("`"):
        words = meaning.strip("` ")
        pattern = _QUOTED.format(_as_word(words))
    elif meaning[:1] in "{%$<:@":  # Any other meaning is only a name, such as "link".
        words, pattern = meaning, re.escape(meaning) + "(?![A-Za-z0-9}])"
    else:
        return reply
    found = _sole(pattern, reply) if words.casefold() not in _words(text).casefold() else None
    return f"{reply[: found.start()]}<{number}/>{reply[found.end() :]}" if found else reply


def _with_pair(text: str, reply: str, number: str, pair: re.Match[str]) -> str:
    """It held the whole text, or a name that the reply has as it was."""
    if pair[0] == text:
        return f"<{number}>{reply}</{number}>"
    name = _as_word(pair[1])
    found = _sole(name, reply) if _sole(name, text) else None
    # Where the words beside it are the source's too, nothing was translated.
    if not found or any(
        len(side.strip()) > 3 and side in reply for side in _words(text).split(pair[1])
    ):
        return reply
    return f"{reply[: found.start()]}<{number}>{found[0]}</{number}>{reply[found.end() :]}"


def _words(text: str) -> str:
    return ID.sub("", text)


def _as_word(words: str) -> str:
    """Scripts without spaces set a Latin word right against their own letters."""
    return rf"(?<![0-9A-Za-zÀ-ɏ_-]){re.escape(words)}(?![0-9A-Za-zÀ-ɏ_])"


def _sole(pattern: str, text: str) -> re.Match[str] | None:
    outside_ids = ID.sub(lambda match: "\0" * len(match[0]), text)
    found = list(re.finditer(pattern, outside_ids))
    return found[0] if len(found) == 1 else None
