"""The check for one source that is translated in more than one way."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from tabloc.checks.base import Finding, Severity
from tabloc.checks.embedded import own_links
from tabloc.model.blocks import Block
from tabloc.model.runs import Runs, plain_text, spelled
from tabloc.model.targets import Maker, Status, Target

INCONSISTENT = "inconsistent"

_QUOTED = 60


def _is_comparable(block: Block, target: Target) -> bool:
    """One word, such as "Open" or "None", rightly changes with its place. So does speech."""
    if target.origin.maker is Maker.PSEUDO or target.status in (Status.DRAFT, Status.COPIED):
        return False
    if own_links(block.source, target.runs):
        return False
    words = plain_text(block.source).strip()
    is_phrase = " " in words or (len(words) > 4 and words[0] > "\u0dff")
    return is_phrase and block.kind != "cue" and target.source == block.hash


def differences(texts: Iterable[tuple[Block, Target]]) -> Iterator[tuple[Block, Runs, Finding]]:
    """The targets that are not their source's most usual. Another note asks for another text."""
    groups: dict[object, list[tuple[Block, Runs]]] = defaultdict(list)
    for block, target in texts:
        if _is_comparable(block, target):
            groups[block.hash, block.note, block.max_length].append((block, target.runs))
    for group in groups.values():
        if all(runs == group[0][1] for _, runs in group):
            continue
        (usual, most), (runner_up, next_most) = Counter(r for _, r in group).most_common(2)
        for block, runs in group:
            if runs != usual or most == next_most:
                yield block, runs, _finding(runner_up if runs == usual else usual)


def _finding(other: Runs) -> Finding:
    words = spelled(other)
    quoted = words if len(words) <= _QUOTED else f"{words[:_QUOTED]}…"
    message = f"The same source is translated elsewhere as “{quoted}”."
    return Finding(INCONSISTENT, Severity.WARNING, message, other)
