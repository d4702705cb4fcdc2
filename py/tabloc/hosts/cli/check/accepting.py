"""`tabloc check` and the committed file of accepted findings."""

import os
from pathlib import Path

from tabloc.hosts.cli.check.report import CheckResult
from tabloc.hosts.cli.opening import find_root
from tabloc.hosts.native.folder import DiskFolder
from tabloc.repository.accepted import ACCEPTED, Accepted, changes_to, read_accepted


async def set_aside_accepted(result: CheckResult, *, accept_all: bool) -> None:
    """The file is beside tabloc.toml, or else in the current folder."""
    root = find_root() or Path()
    folder = DiskFolder(root)
    paths = {
        p: Path(os.path.relpath(shown, root)).as_posix() for p, shown in result.sources.items()
    }

    def from_root(entry: Accepted) -> Accepted:
        return entry._replace(source=paths[entry.source])

    entries = read_accepted(await folder.read(ACCEPTED))
    found = [
        from_root(Accepted.of(f.source, f.locale, f.block, f.target, f.finding.check))
        for f in result.flagged
    ]
    if accept_all:
        texts = {from_root(Accepted.of(*text)) for text in result.checked}
        places = {text[:2] for text in texts}
        entries = set(found) | {
            entry
            for entry in entries
            if entry._replace(check="") in texts
            or (entry[:2] not in places and (root / entry.source).exists())
        }
        for change in await changes_to(folder, entries):
            await folder.write(change.path, change.after)
    new = [f for f, entry in zip(result.flagged, found, strict=True) if entry not in entries]
    result.accepted, result.flagged = len(result.flagged) - len(new), new
