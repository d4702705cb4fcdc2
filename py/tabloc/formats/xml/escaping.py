"""Text as XML spells it."""

import re
from collections.abc import Callable

_UNFIT = "\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff"
UNFIT = re.compile(f"[{_UNFIT}]")
"""The characters that XML cannot hold, even as references."""

_SPECIAL = re.compile(f"[&<>\r\n{_UNFIT}]")
_IN_ATTRIBUTE = str.maketrans({"\n": "&#10;", "\t": "&#9;"})


def escape(text: str, newline: str = "\n", unfit: Callable[[str], str] | None = None) -> str:
    """`unfit` spells a character that XML cannot hold; without it, such a one is left out."""
    if not _SPECIAL.search(text):
        return text
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    # A parser reads every literal line end as a line feed.
    text = text.replace("\r", "&#13;").replace("\n", newline)
    return UNFIT.sub(lambda match: unfit(match.group()) if unfit else "", text)


def escape_attribute(text: str, quote: str = '"') -> str:
    reference = "&quot;" if quote == '"' else "&apos;"
    return escape(text).translate(_IN_ATTRIBUTE).replace(quote, reference)


def cdata(text: str, newline: str = "\n") -> str:
    """A CDATA section, interrupted wherever the text holds what a section cannot."""
    text = UNFIT.sub("", text).replace("]]>", "]]]]><![CDATA[>")
    text = text.replace("\r", "]]>&#13;<![CDATA[").replace("\n", newline)
    return f"<![CDATA[{text}]]>"
