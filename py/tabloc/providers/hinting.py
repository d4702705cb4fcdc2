"""Hints as a language model reads them, and how many of them one call may carry."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from tabloc.providers.base import NO_HINTS, Batch, Example, Hints, Item
from tabloc.providers.markup import without_codes

LEGEND = """\
The JSON also holds hints. Never translate or return them.
- "examples": this project's own translations. Follow their terms, style and form of address. \
"machine_examples" are unreviewed: stay consistent with them unless they are wrong.
- "address": address the reader so (formal: Sie, vous; informal: du, tu), unless instructed \
otherwise.
- "file", "kind", "heading", "before", "after", "used_in": where a text stands.
- "codes": what each code stands for. Still write the code.
- "term_notes": what a term means.
- "earlier": the source before it was reworded, and its translation. Change only what changed."""

# In the order in which they are given room. A number is the example of that rank.
_BY_WORTH: tuple[str | int, ...] = (
    *("earlier", "codes", "term_notes", "key", "kind", 0, "heading", "file", "used_in"),
    *("before", "after", *range(1, 10)),
)
_OF_AN_ITEM = tuple(name for name in _BY_WORTH if isinstance(name, str))
# The names of the lists of examples, and the blank line before the legend.
_FRAME_BYTES = 40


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
        "examples": [_pair(e[:2]) for e in examples if not e.by_machine],
        "machine_examples": [_pair(e[:2]) for e in examples if e.by_machine],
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
    if name == "earlier":
        return _pair(value)
    return dict(value) if name in ("codes", "term_notes") else value


def within(batch: Batch, room: float) -> Batch:
    """With the hints that fit in `room` bytes. Each item gets its best before any gets more."""
    if not has_hints(batch):
        return batch
    file = _sole_file(batch.items)
    room -= len(LEGEND) + _FRAME_BYTES + size_of({"file": file})
    kept: list[dict[str, Any]] = [{"file": file} if file else {} for _ in batch.items]
    shown: set[tuple[str, str]] = set()
    for index, name, value in _offers(batch.items):
        if isinstance(value, Example):
            size = 0 if value[:2] in shown else size_of(_pair(value[:2])) + 1
            if size <= room:
                shown.add(value[:2])
                kept[index][name] = (*kept[index].get(name, ()), value)
                room -= size
        elif name not in kept[index] and (size := size_of({name: _as_json(name, value)})) <= room:
            kept[index][name] = value
            room -= size
    items = [
        item._replace(hints=Hints(item.hints.refused, **(own if room >= 0 else {})))
        for item, own in zip(batch.items, kept, strict=True)
    ]
    return batch._replace(items=items)


def _offers(items: Sequence[Item]) -> Iterator[tuple[int, str, object]]:
    # A translation that is in question must not be held up as one to follow.
    in_question = {item.translation for item in items if item.translation}
    for name in _BY_WORTH:
        for index, item in enumerate(items):
            if isinstance(name, int):
                ranked = item.hints.examples[name : name + 1]
                yield from ((index, "examples", e) for e in ranked if e.target not in in_question)
            elif (value := getattr(item.hints, name)) and not _is_evident(items, index, name):
                yield index, name, value


def _is_evident(items: Sequence[Item], index: int, name: str) -> bool:
    """The item beside it in the call is the text beside it in the file."""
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
