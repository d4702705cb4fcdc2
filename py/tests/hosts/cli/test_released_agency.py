"""Trados and memoQ files that the release translated, without reading their locks and limits."""

import asyncio
import shutil

import pytest

from tabloc.hosts.native.storage import FileStorage
from tabloc.project.editing.comments import comments_on
from tabloc.project.editing.rows import find_rows, load_rows
from tabloc.project.exporting.files import export_files
from tabloc.project.project import Project
from tabloc.store.grid import RowFilter
from testkit.released import unpack_released
from tests.hosts.cli.test_released_data import stand_in  # noqa: F401


@pytest.mark.parametrize("has_database", [True, False])
def test_nothing_is_paid_for_again(tabloc, server, tmp_path, has_database):
    unpack_released("agency", tmp_path)
    if not has_database:
        shutil.rmtree(".tabloc")
    assert tabloc("translate").status == 0
    assert not server.texts


def test_a_stored_project_gains_locks_statuses_and_comments(tmp_path):
    folder = unpack_released("agency", tmp_path)

    async def check():
        project = await Project.open(FileStorage(folder / "tab.db"))
        files = {export.path: export.data.decode() for export in await export_files(project)}
        assert "Locked by the agency.</source><target></target>" in files["statuses.mqxliff"]
        assert 'conf="ApprovedTranslation"' in files["review.sdlxliff"]
        rows = await load_rows(project, "de", await find_rows(project, RowFilter("de")))
        assert " ".join(row.state for row in rows) == (
            "draft draft locked confirmed machine confirmed machine draft draft locked locked"
        )
        assert rows[2].target.runs == ("Dies ist ein gesperrter Kontexttreffer.",)
        assert list(comments_on(project, rows)) == [rows[0].id]
        await project.close()

    asyncio.run(check())
