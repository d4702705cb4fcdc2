"""Large decks and workbooks: whether the tab opens them, and how time and memory grow."""

import json
from statistics import median

from e2e.bench.rig import ROUNDS, Figure, add_file, seconds
from testkit.decks import deck
from testkit.workbooks import large_workbook

FILES = {
    "deck.pptx": ("a deck of {:,} slides", deck, 200),
    "book.xlsx": ("a workbook of {:,} cells", large_workbook, 100_000),
}


def large_files(rig):
    for name, (label, make, size) in FILES.items():
        small, large = (rig.folder() / name for _ in range(2))
        small.write_bytes(make(size // 10))
        large.write_bytes(make(size))
        taken = median(_opening(rig, large) for _ in range(ROUNDS))
        work = f"Tab: {label.format(size)}"
        yield Figure(work, f"its texts show after {taken:.1f} s", "within 2 minutes", taken < 120)

        _cost(rig, small)  # To fill the cache of bytecode.
        before, after = (
            [median(what) for what in zip(*(_cost(rig, p) for _ in range(ROUNDS)), strict=True)]
            for p in (small, large)
        )
        time, memory = after[0] / before[0], after[1] / before[1]
        yield Figure(
            f"Ten times the file, to {label.format(size)}",
            f"{before[0]:.2f} to {after[0]:.2f} s: {time:.1f} times;"
            f" {before[1]:.0f} to {after[1]:.0f} MB: {memory:.1f} times",
            "at most 12",
            max(time, memory) <= 12,
        )


def _opening(rig, path):
    with rig.tab() as tab:
        return seconds(add_file, tab, path)


def _cost(rig, path):
    folder = rig.folder()
    (folder / f"office{path.suffix}").write_bytes(path.read_bytes())
    return json.loads(rig.python("-m", "e2e.bench.phase", "office", folder, ""))
