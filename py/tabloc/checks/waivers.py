"""Waivers: findings that a person has dismissed, until the source or target changes."""

from collections.abc import Sequence

from tabloc.checks.base import Finding
from tabloc.model.blocks import Block
from tabloc.model.runs import Runs, dump_runs, fingerprint, spelled
from tabloc.store.overlays import Payload
from tabloc.store.session import Session

_WAIVERS = "waivers/"
"""With a locale after it: `{"text", "checks"}`, the pair's fingerprint and the checks' ids."""


def stamp_of(block: Block, target: Runs) -> str:
    """Of the spelling, which stays the same when a file is read in another syntax."""
    return fingerprint(f"{spelled(block.source)}\0{spelled(target)}")


def _first_release_stamp(block: Block, target: Runs) -> str:
    return fingerprint(block.hash + dump_runs(target))


def _waived(stored: Payload | None, block: Block, target: Runs) -> set[str]:
    if stored and stored["text"] in (stamp_of(block, target), _first_release_stamp(block, target)):
        return set(stored["checks"])
    return set()


def waived_keys(session: Session, locale: str) -> list[str]:
    return list(session.list_overlays(_WAIVERS + locale))


def waived_checks(session: Session, locale: str, block: Block, target: Runs) -> set[str]:
    return _waived(session.get_overlay(_WAIVERS + locale, block.key), block, target)


def restamp(session: Session, locale: str, texts: Sequence[tuple[Block, Runs]]) -> None:
    """Migrates the first release's waivers of these texts."""
    keys = [block.key for block, _ in texts]
    stored = session.list_overlays(_WAIVERS + locale, keys) if keys else {}
    for block, runs in texts:
        if (old := stored.get(block.key)) and old["text"] == _first_release_stamp(block, runs):
            session.put_overlay(
                _WAIVERS + locale, block.key, {**old, "text": stamp_of(block, runs)}
            )


def with_waivers(
    session: Session, locale: str, flagged: Sequence[tuple[Block, Runs, list[Finding]]]
) -> dict[str, list[Finding]]:
    """The findings by key, with those marked that a person has waived."""
    keys = [block.key for block, _, _ in flagged]
    stored = session.list_overlays(_WAIVERS + locale, keys) if keys else {}
    marked = {}
    for key, (block, runs, findings) in zip(keys, flagged, strict=True):
        waived = _waived(stored.get(key), block, runs)
        marked[key] = [f._replace(waived=True) if f.check in waived else f for f in findings]
    return marked


def set_waived(
    session: Session, locale: str, block: Block, target: Runs, check: str, *, waived: bool
) -> None:
    checks = waived_checks(session, locale, block, target)
    if checks := checks | {check} if waived else checks - {check}:
        payload = {"text": stamp_of(block, target), "checks": sorted(checks)}
        session.put_overlay(_WAIVERS + locale, block.key, payload)
    else:
        session.delete_overlay(_WAIVERS + locale, block.key)
