"""The line on which a text stands, in any format.

Readers keep no positions, but every writer knows them. So each text is written again with a tag
in front of it, and the place where the writer puts that tag is the text's.
"""

import re
from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import replace
from itertools import starmap, takewhile
from operator import eq

from tabloc.formats.base import Document, Found, Output
from tabloc.formats.text import line_starts, noting_splices
from tabloc.model.runs import Choice, Runs, joined

# Letters and digits alone, which no format escapes or wraps.
_TAG = "Qz{}zQ"
_find_tags = re.compile(_TAG.format("([0-9]+)")).findall


def _tagged(runs: Runs, tag: str) -> Runs:
    if len(runs) == 1 and isinstance(choice := runs[0], Choice):
        (key, first), *others = choice.variants
        return (replace(choice, variants=((key, _tagged(first, tag)), *others)),)
    return joined((tag, *runs))


def lines_of(
    document: Document, locale: str, texts: Mapping[str, Found], data: bytes | None
) -> dict[str, int]:
    """By block id, in the translation `data`; or with None, in a keyless document itself."""
    ids = list(texts)
    outputs = {
        block_id: Output(_tagged(found.runs, _TAG.format(number)), found.draft, found.machine)
        for number, (block_id, found) in enumerate(texts.items())
    }
    with noting_splices() as splicings:
        document.write(locale, outputs, data)
    # Writers also splice pieces of a file, and the whole is the longest that gets a tag.
    tagged = (each for each in splicings if any(_find_tags(splice.text) for splice in each[1]))
    text, splices = max(tagged, key=lambda each: len(each[0]), default=("", []))
    starts = line_starts(text)
    lines: dict[str, int] = {}
    for start, end, new in splices:
        for number in map(int, _find_tags(new)):
            if number < len(ids):
                before = new.partition(_TAG.format(number))[0]
                pairs = zip(text[start:end], before, strict=False)
                same = sum(takewhile(bool, starmap(eq, pairs)))
                lines.setdefault(ids[number], bisect_right(starts, start + same))
    return lines
