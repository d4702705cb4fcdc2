"""What the stand-ins answer in place of a translation."""

import re
import zlib

# Whole words only, so that URLs, file names and the like come back as they went.
_WORD = re.compile(r"(?<![^\s>])[^\W\d_]+(?=[.,!?:;…]*(?:\s|<|$))")


def translated(text: str, target: str, model: str = "") -> str:
    """("Hello <1/>", "de") gives "de0 HELLO <1/>". Another model gives another number.

    `target` is the code that the provider was sent, and `model` is "" where there is none.
    """
    core = text.lstrip()
    label = f"{target.lower()}{zlib.crc32(model.encode()) % 1000}"
    return f"{text[: len(text) - len(core)]}{label} {_WORD.sub(lambda m: m[0].upper(), core)}"
