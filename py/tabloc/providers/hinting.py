"""Hints as a language model reads them, and how many of them one call may carry."""

import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from heapq import heappop, heappush
from itertools import product, zip_longest
from typing import Any

from tabloc.providers.base import NO_HINTS, Batch, Example, Hints, Item
from tabloc.providers.markup import without_codes
from tabloc.providers.words import features_of

LEGEND = """\
The JSON also holds hints. Never translate or return them.
- "examples": [source, translation] pairs from this project. Follow their terms, style and tone. \
"machine_examples" are unreviewed: stay consistent with them unless they are wrong.
- "address": address the reader so (formal: Sie, vous; informal: du, tu), unless instructed \
otherwise.
- "file", "kind", "heading", "before", "after", "paragraph", "used_in": where a text stands.
- "codes": what each code stands for. Still write the code.
- "term_notes": what a term means.
- "earlier", "similar": a former or close source, and its translation. Change only what changed."""

# In the order in which they are given room, before and after the examples that show new words.
_ESSENTIAL = (
    "earlier",
    "similar",
    "codes",
    "paragraph",
    "term_notes",
    "key",
    "kind",
    "heading",
    "used_in",
)
_OF_AN_ITEM = (*_ESSENTIAL, "file", "before", "after")
_PHRASE_WORTH = 0.3
# A word's translation varies with its sentence, so a second example still tells something.
_WORTH_AGAIN = 0.3
# The form of address, the names of the lists of examples, and the blank line before the legend.
_FRAME_BYTES = 64


def size_of(value: object) -> int:
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return len(text.encode(errors="replace"))


def _is_hinted(item: Item) -> bool:
    return any(item.hints[1:])  # A refusal is explained where it is given.


def has_hints(batch: Batch) -> bool:
    return any(map(_is_hinted, batch.items))


def address_of(batch: Batch) -> str:
    return next(filter(None, (item.hints.address for item in batch.items)), "")


def shared_fields(batch: Batch) -> dict[str, object]:
    """What is said once for the whole call."""
    examples = {e[:2]: e for item in batch.items for e in item.hints.examples}.values()
    fields = {
        "address": address_of(batch),
        "file": _sole_file(batch.items),
        "examples": [e[:2] for e in examples if not e.by_machine],
        "machine_examples": [e[:2] for e in examples if e.by_machine],
    }
    return {name: value for name, value in fields.items() if value}


def item_fields(hints: Hints, *, with_file: bool = True) -> dict[str, object]:
    return {
        name: _as_json(name, value)
        for name in _OF_AN_ITEM
        if (value := getattr(hints, name)) and (with_file or name != "file")
    }


def with_address(batch: Batch, address: str) -> Batch:
    items = [item._replace(hints=item.hints._replace(address=address)) for item in batch.items]
    return batch._replace(items=items)


def _sole_file(items: Sequence[Item]) -> str:
    files = {item.hints.file for item in items}
    return files.pop() if len(files) == 1 else ""


def _pair(texts: Sequence[str]) -> dict[str, str]:
    return {"source": texts[0], "target": texts[1]}


def _as_json(name: str, value: Any) -> object:
    if name in ("earlier", "similar"):
        return _pair(value)
    return dict(value) if name in ("codes", "term_notes") else value


def within(batch: Batch, room: float) -> Batch:
    """With the hints that fit in `room` bytes."""
    if not has_hints(batch):
        return batch
    items, file = batch.items, _sole_file(batch.items)
    room -= len(LEGEND) + _FRAME_BYTES + size_of({"file": file})
    kept: list[dict[str, Any]] = [{"file": file} if file and room >= 0 else {} for _ in items]

    def offer(names: Sequence[str]) -> None:
        nonlocal room
        for name, (index, item) in product(names, enumerate(items)):
            value = getattr(item.hints, name)
            if not value or name in kept[index] or _is_evident(items, index, name):
                continue
            if (size := size_of({name: _as_json(name, value)})) <= room:
                kept[index][name] = value
                room -= size

    shown: set[tuple[str, str]] = set()
    # A translation that is in question must not be held up as one to follow.
    in_question = {item.translation for item in items if item.translation}

    def show(example: Example) -> bool:
        nonlocal room
        if example.target in in_question:
            return False
        if example[:2] not in shown and (size := _example_size(example)) <= room:
            shown.add(example[:2])
            room -= size
        return example[:2] in shown

    offer(_ESSENTIAL)
    _show_new_words(items, show)
    offer(_OF_AN_ITEM[len(_ESSENTIAL) :])
    for same_rank in zip_longest(*(item.hints.examples for item in items)):
        for example in filter(None, same_rank):
            show(example)
    fitted = [
        item._replace(hints=Hints(item.hints.refused, examples=examples, **own))
        for item, own in zip(items, kept, strict=True)
        for examples in [tuple(e for e in item.hints.examples if e[:2] in shown)]
    ]
    return batch._replace(items=fitted)


def _example_size(example: Example) -> int:
    return size_of(example[:2]) + 1


@lru_cache(maxsize=4096)
def _features(text: str) -> list[str]:
    return features_of(without_codes(text))


def _show_new_words(items: Sequence[Item], show: Callable[[Example], bool]) -> None:
    """Always the example that shows most, for its size, of what the call's others do not."""
    worth: dict[str, float] = defaultdict(float)
    for item in items:
        for feature in _features(item.text):
            worth[feature] += _PHRASE_WORTH if " " in feature else 1
    offers = list({e[:2]: e for item in items for e in item.hints.examples}.values())
    shows = [[f for f in _features(example.source) if f in worth] for example in offers]
    sizes = list(map(_example_size, offers))

    def rank(place: int) -> tuple[float, int]:
        return -sum(map(worth.__getitem__, shows[place])) / sizes[place], place

    heap = sorted(rank(place) for place in range(len(offers)) if shows[place])
    while heap:
        now = rank(heappop(heap)[1])
        if heap and now > heap[0]:
            heappush(heap, now)
        elif show(offers[now[1]]):
            for feature in shows[now[1]]:
                worth[feature] *= _WORTH_AGAIN


def _is_evident(items: Sequence[Item], index: int, name: str) -> bool:
    """The item beside it in the call is the text beside it in the file."""
    if name == "paragraph":
        return index > 0 and items[index - 1].hints.paragraph == items[index].hints.paragraph
    other = index + {"before": -1, "after": 1}.get(name, len(items))
    if not 0 <= other < len(items):
        return False
    return getattr(items[index].hints, name) in without_codes(items[other].text)


def references(hints: Hints) -> dict[str, object] | None:
    """For the journal: the kinds of hint that were sent, and where the examples are kept."""
    if hints == NO_HINTS:
        return None
    kinds = [name for name, value in zip(Hints._fields, hints, strict=True) if value]
    places = [example.reference for example in hints.examples]
    return {"hints": " ".join(kinds), **({"examples": places} if places else {})}
