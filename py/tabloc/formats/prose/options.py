"""An `<option>` with no value submits its text, so its translation is given that as its value."""

import re
from collections.abc import Iterator, Sequence
from html import escape, unescape

from tabloc.formats.prose.document import ProseDocument, ProseEdit
from tabloc.formats.prose.pieces import collapsed

_OPTION = re.compile(r"""<option\b((?:[^<>"']|"[^"]*"|'[^']*')*+)>\s*+([^<]*+)""", re.IGNORECASE)
_VALUE = re.compile(r"(?<![\w-])value\]?(?![\w-])", re.IGNORECASE)
_QUOTED = re.compile(r""""[^"]*"|'[^']*'""")


def _valueless(page: ProseDocument) -> dict[int, re.Match[str]]:
    """By the index of the block that is its text."""
    blocks = {start: index for index, (start, _) in enumerate(page.spans)}
    return {
        blocks[option.start(2)]: option
        for option in _OPTION.finditer(page.text)
        if option.start(2) in blocks and not _VALUE.search(_QUOTED.sub("", option[1]))
    }


def value_edits(
    source: ProseDocument, page: ProseDocument, places: Sequence[int | None]
) -> Iterator[ProseEdit]:
    originals = _valueless(source)
    for index, option in _valueless(page).items() if originals else ():
        place = places[index]
        if place is None or place not in originals or originals[place][2] == option[2]:
            continue
        value = collapsed(originals[place][2]).strip(" ")
        # A template's tags must stay as they are typed.
        value = value if "{" in value else escape(unescape(value))
        yield ProseEdit(option.end(1), option.end(1), [f' value="{value}"'])
