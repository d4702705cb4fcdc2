"""Waivers: findings that a person has dismissed, until the source or target changes."""

from collections.abc import Sequence

from tabloc.checks.base import Finding
from tabloc.model.blocks import Block
from tabloc.model.runs import Runs, dump_runs, fingerprint
from tabloc.store.overlays import Payload
from tabloc.store.session import Session

_WAIVERS = "waivers/"
"""With a locale after it: `{"text", "checks"}`, the pair's fingerprint and the checks' ids."""


def _stamp(block: Block, target: Runs) -> str:
    return fingerprint(block.hash + dump_runs(target))


def _waived(stored: Payload | None, block: Block, target: Runs) -> set[str]:
    return set(stored["checks"] if stored and stored["text"] == _stamp(block, target) else ())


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
    checks = _waived(session.get_overlay(_WAIVERS + locale, block.key), block, target)
    if checks := checks | {check} if waived else checks - {check}:
        payload = {"text": _stamp(block, target), "checks": sorted(checks)}
        session.put_overlay(_WAIVERS + locale, block.key, payload)
    else:
        session.delete_overlay(_WAIVERS + locale, block.key)
