"""`check` of one file in a large repository, as a hook runs it before each commit."""

from functools import partial
from statistics import median

from e2e.bench.rig import ROUNDS, Figure, seconds
from e2e.bench.weekly_repository import write_weekly


def checking(rig):
    root = rig.folder()
    write_weekly(root)
    tabloc = partial(rig.python, "-m", "tabloc", cwd=root)
    tabloc("init")  # For the lock.
    commands = (["--version"], ["check", "locales/de/part0.json"])
    assert "Checked 100 texts" in tabloc(*commands[1])
    rounds = [[seconds(tabloc, *command) for command in commands] for _ in range(ROUNDS)]
    version, check = map(median, zip(*rounds, strict=True))
    yield Figure(
        "CLI: `check` of one file of 100 texts, among 2,000 in 50 languages",
        f"{check:.2f} s; `tabloc --version` {version:.2f} s: {check / version:.2f} times",
        "at most 2",
        check <= 2 * version,
    )
