"""What is missing from the files that are handed over, in a download or to a folder."""

from collections.abc import Iterable, Iterator

import htpy as h

from tabloc.project.exporting.files import Export


def export_remarks(exports: Iterable[Export]) -> Iterator[h.Node]:
    """The files that are not written come first."""
    for export in sorted(exports, key=lambda export: not export.problem):
        remarks = [export.summary, *export.notices]
        for remark in [f"not written. {export.problem}"] if export.problem else remarks:
            if remark:
                yield [h.bdi[export.path], ": ", remark]
