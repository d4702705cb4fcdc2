"""`make bench`, or `python -m e2e.bench [NAME…]`: each target beside its reference, as medians."""

import sys
from contextlib import ExitStack

from e2e.bench import (
    growth,
    hints,
    office,
    one_file,
    reopening,
    responsiveness,
    start,
    throughput,
    weekly,
)
from e2e.bench.rig import Rig

MEASURES = {
    "files": throughput.files,
    "one-file": one_file.checking,
    "provider": throughput.provider,
    "start": start.warm_start,
    "download": start.download,
    "reopening": reopening.repository,
    "saving": responsiveness.saving,
    "busy": responsiveness.during_a_run,
    "hints": hints.choosing,
    "storage": growth.storage,
    "growth": growth.ten_times,
    "office": office.large_files,
    "weekly": weekly.loop,
}


def main(names):
    if unknown := set(names) - set(MEASURES):
        sys.exit(f"There is no {unknown.pop()!r}. Choose from: {', '.join(MEASURES)}.")
    print("| Work | Measured | Target | Holds |\n|---|---|---|---|")
    holds = True
    with ExitStack() as stack:
        rig = Rig(stack)
        for name in names or MEASURES:
            for figure in MEASURES[name](rig):
                print(
                    f"| {' | '.join(figure[:3])} | {'yes' if figure.holds else 'no'} |", flush=True
                )
                holds &= figure.holds
    return 0 if holds else 1


sys.exit(main(sys.argv[1:]))
