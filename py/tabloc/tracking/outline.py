"""What stands between the texts of a page: its markup, its code blocks, its front matter."""

import re

from tabloc.formats.base import Document
from tabloc.formats.prose.document import ProseDocument
from tabloc.model.runs import fingerprint

_MARKS = " \t\r\n#*+-=|>:.)0123456789"
_COMES_WITH_A_TEXT = re.compile(
    r'\\?\{\s*#[^{}]*\}|\{/\*[^{}]*\*/\}|</?\w+>|<a id="[^"<>]*">|<option\b[^<>]*>'
)
_HEADING = re.compile(r"(?:^|[\r\n])(#+)[ \t]+\Z")
_FENCE = re.compile(r"^[ \t>]*(?:```|~~~)", re.MULTILINE)


def stretches(page: ProseDocument) -> list[str]:
    """The one before each text, and the one after the last."""
    result, reached = [], 0
    for start, end in page.spans:
        result.append(page.text[reached:start])
        reached = max(reached, end)
    return [*result, page.text[reached:]]


def frame_stamp(page: ProseDocument) -> str:
    """The same when texts are reworded, added or removed, each with its bullet or its tags."""
    parts = (_COMES_WITH_A_TEXT.sub("", part).strip(_MARKS) for part in stretches(page))
    return fingerprint("".join("".join(parts).split()))[:8]


def settings_of(page: Document) -> list[tuple[str, int, bool]]:
    """For each text: its kind, its level if it is a heading, and whether a code block precedes."""
    before = stretches(page) if isinstance(page, ProseDocument) else [""] * len(page.blocks)
    return [
        (block.kind, len(m[1]) if (m := _HEADING.search(part)) else 0, bool(_FENCE.search(part)))
        for block, part in zip(page.blocks, before, strict=False)
    ]
