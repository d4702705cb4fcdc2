"""How a value is spelled in the lock, so that it holds no separator."""

import json
import re
from base64 import b85decode, b85encode
from collections.abc import Iterable
from functools import lru_cache
from urllib.parse import quote, unquote

_NONE = "-"
_NEEDS_ESCAPES = re.compile(r'[\x00-\x1f"\\\ud800-\udfff]|^[-#]')
_HEX_PARTS = re.compile(r"(?:[0-9a-f]{2})+(?:-(?:[0-9a-f]{2})+)*")
# Base 85 uses neither of these, nor a comma or a space.
LITERAL, _HYPHEN = "'", ":"


def escaped(text: str) -> str:
    """For a field between tabs."""
    if _NEEDS_ESCAPES.search(text):
        return json.dumps(text, ensure_ascii=False).encode(errors="backslashreplace").decode()
    return text or _NONE


def unescaped(field: str) -> str:
    return json.loads(field) if field.startswith('"') else "" if field == _NONE else field


@lru_cache(maxsize=256)
def quoted(text: str, safe: str = "") -> str:
    """For a word between spaces or commas."""
    return quote(text, f"/:+@{safe}", errors="surrogatepass")


@lru_cache(maxsize=256)
def unquoted(word: str) -> str:
    return unquote(word, errors="surrogatepass")


def literal(text: str) -> str:
    return LITERAL + quoted(text)


@lru_cache(maxsize=256)
def packed(digits: str) -> str:
    """Hexadecimal digits in base 85, five characters for eight. Other text is kept as it is."""
    if not _HEX_PARTS.fullmatch(digits):
        return literal(digits)
    return _HYPHEN.join([b85encode(bytes.fromhex(part)).decode() for part in digits.split("-")])


@lru_cache(maxsize=256)
def unpacked(word: str) -> str:
    if word.startswith(LITERAL):
        return unquoted(word[1:])
    return "-".join([b85decode(part).hex() for part in word.split(_HYPHEN)])


def packed_stamps(stamps: Iterable[str]) -> str:
    """Each has eight digits."""
    return b85encode(bytes.fromhex("".join(stamps))).decode()


def unpacked_stamps(word: str) -> list[str]:
    if len(word) % 5:
        raise ValueError(word)
    return b85decode(word).hex(" ", 4).split()
