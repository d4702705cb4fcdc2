"""A tool's view of a store: blocks to read, and overlays to read and write.

A session buffers its writes and reads them back. The executor commits it or rolls it back; tools
never do. The three stores differ only in their `Backend`.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from tabloc.errors import ReadOnlyError
from tabloc.model.blocks import Block, Change, Edit, RemoveTarget, SetTarget, write_as
from tabloc.model.locales import canonical
from tabloc.model.targets import Status, Target, may_replace
from tabloc.store.overlays import (
    Payload,
    decode_payload,
    encode_payload,
    payload_target,
    target_locale,
    target_payload,
)

COMPLETION = "complete"
"""The producer of the forms or sentences that a run adds to a person's text, unless they edit it
first."""


class Basis(NamedTuple):
    """What an edit builds on, and the overlay that is saved with it or not at all."""

    target: Target | None
    kind: str
    old_overlay: Payload
    overlay: Payload


class Capabilities(NamedTuple):
    random_access: bool
    concurrent: bool
    writable: bool
    persistent: bool


@dataclass(slots=True)
class Writes:
    edits: dict[str, list[tuple[str, Edit]]] = field(default_factory=dict)
    """By locale: each block's key and its edit, in the order they were made."""
    overlays: dict[str, dict[str, str | bytes | None]] = field(default_factory=dict)
    """By kind and key. None deletes."""

    def __bool__(self) -> bool:
        return bool(self.edits or self.overlays)


class StoreBackend(Protocol):
    """In each query, `keys=None` asks for all."""

    @property
    def capabilities(self) -> Capabilities: ...

    def blocks(self, source_hash: str | None) -> Iterator[Block]: ...

    def targets(self, locale: str, keys: Sequence[str] | None) -> dict[str, Target]: ...

    def overlays(self, kind: str, keys: Sequence[str] | None) -> dict[str, str | bytes]: ...

    def catch_up(self) -> None:
        """See what other sessions have committed."""

    def apply(self, writes: Writes) -> None: ...

    async def flush(self) -> None: ...


class Store(Protocol):
    def begin(self) -> "Session": ...


def edited_target(edit: Edit) -> Target | None:
    return edit.change.target if isinstance(edit.change, SetTarget) else None


def _admits(old: Target | None, edit: Edit, basis: Basis | None) -> bool:
    if edit.producer == COMPLETION and basis:
        return old == basis.target
    if edit.producer == COMPLETION:
        return old is not None and old.status is Status.PARTIAL
    return old is None or may_replace(old, edited_target(edit) or Target((), edit.origin))


class Session:
    def __init__(self, backend: StoreBackend) -> None:
        self._backend = backend
        self._writes = Writes()
        self._targets: dict[str, dict[str, Target | None]] = {}
        self._bases: dict[int, Basis] = {}
        """By the id of a buffered edit."""

    @property
    def capabilities(self) -> Capabilities:
        return self._backend.capabilities

    def get_block(self, source_hash: str) -> Block | None:
        """The first block with this source."""
        return next(self._backend.blocks(source_hash), None)

    def list_blocks(self, source_hash: str | None = None) -> Iterator[Block]:
        """All blocks in order, or those with this source."""
        return self._backend.blocks(source_hash)

    def get_overlay(self, kind: str, key: str) -> Payload | None:
        return self.list_overlays(kind, [key]).get(key)

    def list_overlays(self, kind: str, keys: Sequence[str] | None = None) -> dict[str, Payload]:
        """Payloads by key: all of this kind, or those of `keys` that have one."""
        if locale := target_locale(kind):
            return {k: target_payload(t) for k, t in self.get_targets(locale, keys).items()}
        stored = self._backend.overlays(kind, keys)
        _lay_over(stored, self._writes.overlays.get(kind, {}), keys)
        return {key: decode_payload(payload) for key, payload in stored.items()}

    def put_overlay(self, kind: str, key: str, payload: Payload) -> None:
        self._check_writable()
        if locale := target_locale(kind):
            target = payload_target(payload)
            self._buffer(key, Edit("overlay", target.origin, SetTarget(locale, target)))
        else:
            self._writes.overlays.setdefault(kind, {})[key] = encode_payload(kind, payload)

    def delete_overlay(self, kind: str, key: str) -> None:
        """A target is removed by `write` instead, which needs to know who removes it."""
        if target_locale(kind):
            raise ValueError("remove a target with Session.write and RemoveTarget")
        self._check_writable()
        self._writes.overlays.setdefault(kind, {})[key] = None

    def get_targets(self, locale: str, keys: Sequence[str] | None = None) -> dict[str, Target]:
        """The `targets/<locale>` overlays as objects."""
        locale = canonical(locale)
        stored = self._backend.targets(locale, keys)
        _lay_over(stored, self._targets.get(locale, {}), keys)
        return stored

    def write(
        self, block: Block, producer: str, change: Change, basis: Basis | None = None
    ) -> bool:
        """`write_as`, and save the edit. A read-only store leaves it on the block alone."""
        if not write_as(block, producer, change):
            return False
        if self._backend.capabilities.writable:
            edit = block.history[-1]
            self._buffer(block.key, edit, basis)
            edit.saved = True
        return True

    def save(self, block: Block, edit: Edit) -> None:
        """Save an edit that `write_as` made."""
        self._check_writable()
        self._buffer(block.key, edit)
        edit.saved = True

    def _buffer(self, key: str, edit: Edit, basis: Basis | None = None) -> None:
        locale = canonical(edit.change.locale)
        if locale not in self._targets:
            self._targets[locale], self._writes.edits[locale] = {}, []
        buffered = self._targets[locale]
        if key not in buffered or _admits(buffered[key], edit, basis):
            if basis:
                self._bases[id(edit)] = basis
            buffered[key] = edited_target(edit)
            self._writes.edits[locale].append((key, edit))

    def _check_writable(self) -> None:
        if not self._backend.capabilities.writable:
            raise ReadOnlyError("This store is read-only.")

    @property
    def has_writes(self) -> bool:
        return bool(self._writes)

    def apply(self) -> None:
        """Commit without waiting for the flush. Every target reaches a store through here."""
        if not self._writes:
            return
        self._backend.catch_up()
        edits = {locale: self._admitted(locale) for locale in self._writes.edits}
        self._backend.apply(Writes(edits, self._writes.overlays))
        self.rollback()

    def _admitted(self, locale: str) -> list[tuple[str, Edit]]:
        """Drops a machine's edit if a person got there first, and any edit that changes nothing."""
        current: dict[str, Target | None] = {}
        current.update(self._backend.targets(locale, list(self._targets[locale])))
        admitted = []
        for key, edit in self._writes.edits[locale]:
            old = current.get(key)
            new = None if isinstance(edit.change, RemoveTarget) else edit.change.target
            basis = self._bases.get(id(edit))
            if new != old and _admits(old, edit, basis) and (not basis or self._lays(key, basis)):
                current[key] = new
                admitted.append((key, edit))
        return admitted

    def _lays(self, key: str, basis: Basis) -> bool:
        """Puts its overlay, unless somebody has changed that meanwhile."""
        is_unchanged: bool = self.get_overlay(basis.kind, key) == basis.old_overlay
        if is_unchanged:
            self.put_overlay(basis.kind, key, basis.overlay)
        return is_unchanged

    async def commit(self) -> None:
        self.apply()
        await self._backend.flush()

    def rollback(self) -> None:
        self._writes = Writes()
        self._targets = {}
        self._bases = {}


def _lay_over(
    stored: dict[str, Payload], buffered: Mapping[str, object], keys: Sequence[str] | None
) -> None:
    if buffered:
        for key in buffered if keys is None else buffered.keys() & keys:
            if buffered[key] is None:
                stored.pop(key, None)
            else:
                stored[key] = buffered[key]
