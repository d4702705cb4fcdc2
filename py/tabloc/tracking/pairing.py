"""Whether a page that Tabloc did not write pairs with its source well enough to go unasked."""

from enum import StrEnum
from typing import NamedTuple

from tabloc.formats.base import Document
from tabloc.model.runs import plain_text
from tabloc.tracking.evidence import Judge, span_of
from tabloc.tracking.outline import settings_of
from tabloc.tracking.proposal import Bead, propose
from tabloc.tracking.swaps import swaps_in

_LEAST_SURE_OF_THEIRS = 0.75
_LEAST_SURE_OF_OURS = 0.5
# Chinese takes about a quarter of the characters of English.
_MOST_TIMES_AS_LONG = 6


class Mismatch(StrEnum):
    """Its name stands in the ledger."""

    SHORT = "it has too few texts to tell"
    CUT = "its paragraphs are joined, split or ordered otherwise than the source's"
    UNLIKE = "too few of its texts agree with the source's in outline, codes, numbers and length"
    NO_PLACE = "it lacks texts of the source, and has no clear place for them"
    FORMAT = "files of this format are paired only by aligning them in the app"


class PagePairs(NamedTuple):
    places: list[int | None]
    """For each text of the translation, the source's. None for one such as a translator's note."""
    doubtful: set[int]
    """The texts of the translation that only their neighbours speak for, or that have moved."""
    mismatch: Mismatch | None


def pair_texts(source: Document, theirs: Document) -> PagePairs:
    beads = propose(source.blocks, theirs.blocks)
    here, there = settings_of(source), settings_of(theirs)
    places: list[int | None] = [None] * len(there)
    doubtful = set()
    is_cut = False
    for at, bead in enumerate(beads):
        if not (bead.ours and bead.theirs):
            continue
        place, index = bead.ours.start, bead.theirs.start
        if len(bead.ours) + len(bead.theirs) > 2 or here[place][0] != there[index][0]:
            is_cut = True
            continue
        places[index] = place
        follows_pair = not at or bool(beads[at - 1].ours and beads[at - 1].theirs)
        compared = slice(None if follows_pair else 2)
        times = {b.properties.get("times") for b in (source.blocks[place], theirs.blocks[index])}
        if bead.doubtful or len(times) > 1 or here[place][compared] != there[index][compared]:
            doubtful.add(index)
    sure = len(places) - places.count(None) - len(doubtful)
    crossed, is_tangled = _cross(source, theirs, places)
    doubtful |= crossed
    lengths = sorted(sum(len(plain_text(b.source)) for b in d.blocks) for d in (source, theirs))
    mismatch = None
    if min(len(here), len(there)) < 2 and not len(here) == len(there) == 1:
        mismatch = Mismatch.SHORT
    elif (
        sure < max(_LEAST_SURE_OF_THEIRS * len(there), _LEAST_SURE_OF_OURS * len(here))
        or lengths[1] > _MOST_TIMES_AS_LONG * lengths[0]
    ):
        mismatch = Mismatch.UNLIKE
    elif is_cut or is_tangled or _may_be_moved(beads, source, theirs):
        mismatch = Mismatch.CUT
    elif any(places[near] is None for at in doubtful for near in _around(at, len(places))) or any(
        bead.doubtful and not beads[near].theirs
        for at, bead in enumerate(beads)
        for near in _around(at, len(beads))
    ):
        # It is not clear which text is the one that has no partner.
        mismatch = Mismatch.CUT
    return PagePairs(places, doubtful, mismatch)


def _cross(source: Document, theirs: Document, places: list[int | None]) -> tuple[set[int], bool]:
    """Exchanges the places of swapped texts. Returns those, and whether more than that moved."""
    paired = {index: place for index, place in enumerate(places) if place is not None}
    indexes, crossed = list(paired), set[int]()
    ours = [span_of(source.blocks[place]) for place in paired.values()]
    others = [span_of(theirs.blocks[index]) for index in indexes]
    for a, b in swaps_in(ours, others):
        if not crossed & (two := {indexes[a], indexes[b]}):
            crossed |= two
            places[indexes[a]], places[indexes[b]] = places[indexes[b]], places[indexes[a]]
            ours[a], ours[b] = ours[b], ours[a]
    left = {indexes[at] for two in swaps_in(ours, others) for at in two} if crossed else set()
    return crossed | left, bool(left)


def _around(at: int, count: int) -> range:
    return range(max(at - 1, 0), min(at + 2, count))


def _may_be_moved(beads: list[Bead], source: Document, theirs: Document) -> bool:
    """A text that seems to be missing may be one that seems to be added: it would come twice."""
    missing = {at: bead.ours.start for at, bead in enumerate(beads) if not bead.theirs}
    added = {at: bead.theirs.start for at, bead in enumerate(beads) if not bead.ours}
    if not (missing and added):
        return False
    if any(at + step in added for at in missing for step in (-3, -2, -1, 1, 2, 3)):
        return True
    ours, others = ([span_of(block) for block in page.blocks] for page in (source, theirs))
    lacking = {clue for place in missing.values() for clue in ours[place].clues}
    lacking &= Judge(ours, others).unique
    has_own_section = any(others[index].kind == "heading" for index in added.values())
    return has_own_section or any(others[index].clues & lacking for index in added.values())
