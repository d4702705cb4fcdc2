"""The stores that need no database: one in memory, and a read-only view of a file."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from tabloc.formats.base import Document
from tabloc.model.blocks import Block
from tabloc.model.runs import runs_hash
from tabloc.model.targets import Maker, Origin, Status, Target
from tabloc.store.session import Capabilities, Session, Writes, edited_target

_Value = TypeVar("_Value")


@dataclass(slots=True)
class _State:
    targets: dict[str, dict[str, Target]] = field(default_factory=dict)
    overlays: dict[str, dict[str, str | bytes]] = field(default_factory=dict)
    commits: int = 0

    def copy(self) -> "_State":
        return _State(
            {locale: dict(targets) for locale, targets in self.targets.items()},
            {kind: dict(overlays) for kind, overlays in self.overlays.items()},
            self.commits,
        )

    def apply(self, writes: Writes) -> None:
        for locale, edits in writes.edits.items():
            changes = ((key, edited_target(edit)) for key, edit in edits)
            _update(self.targets.setdefault(locale, {}), changes)
        for kind, overlays in writes.overlays.items():
            _update(self.overlays.setdefault(kind, {}), overlays.items())
        self.commits += 1


def _update(values: dict[str, _Value], changes: Iterable[tuple[str, _Value | None]]) -> None:
    for key, value in changes:
        if value is None:
            values.pop(key, None)
        else:
            values[key] = value


def _select(values: Mapping[str, _Value], keys: Sequence[str] | None) -> dict[str, _Value]:
    return dict(values) if keys is None else {key: values[key] for key in keys if key in values}


class MemoryStore:
    """Each session reads a snapshot, and on commit the last writer of each overlay wins."""

    capabilities = Capabilities(
        random_access=True, concurrent=True, writable=True, persistent=False
    )

    def __init__(self, blocks: Iterable[Block] = ()) -> None:
        self._blocks: dict[str | None, list[Block]] = {None: list(blocks)}
        for block in self._blocks[None]:
            self._blocks.setdefault(block.hash, []).append(block)
        self._state = _State()

    def begin(self) -> Session:
        return Session(_Snapshot(self.capabilities, self._blocks, self._state))


class DocumentStore(MemoryStore):
    """A read-only view of one file: its blocks, and the targets that it holds."""

    capabilities = Capabilities(
        random_access=True, concurrent=True, writable=False, persistent=False
    )

    def __init__(self, document: Document) -> None:
        super().__init__(document.blocks)
        for locale, found in document.found.items():
            self._state.targets[locale] = {
                block.key: Target(
                    text.runs,
                    Origin(Maker.PERSON, "file"),
                    block.hash if text.source is None else runs_hash(text.source),
                    Status.DRAFT if text.draft else Status.TRANSLATED,
                )
                for block in document.blocks
                if (text := found.get(block.id))
            }


class _Snapshot:
    def __init__(
        self, capabilities: Capabilities, blocks: Mapping[str | None, list[Block]], shared: _State
    ) -> None:
        self.capabilities = capabilities
        self._blocks = blocks
        self._shared = shared
        self._own = shared.copy()

    def blocks(self, source_hash: str | None) -> Iterator[Block]:
        return (block.fresh_copy() for block in self._blocks.get(source_hash, ()))

    def targets(self, locale: str, keys: Sequence[str] | None) -> dict[str, Target]:
        return _select(self._own.targets.get(locale, {}), keys)

    def overlays(self, kind: str, keys: Sequence[str] | None) -> dict[str, str | bytes]:
        return _select(self._own.overlays.get(kind, {}), keys)

    def catch_up(self) -> None:
        if self._own.commits != self._shared.commits:
            self._own = self._shared.copy()

    def apply(self, writes: Writes) -> None:
        self._shared.apply(writes)
        self._own.apply(writes)

    async def flush(self) -> None:
        pass
