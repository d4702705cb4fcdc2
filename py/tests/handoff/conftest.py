import pytest

from tabloc.project.project import Project
from tests.handoff.desk import CONTRACT, Desk
from tests.support import SharedDisk, add


@pytest.fixture
async def blank(project):
    await add(project, {"terms.md": CONTRACT})
    return Desk(project)


@pytest.fixture
async def ours(blank, translate):
    await translate()
    return blank


@pytest.fixture
async def theirs():
    return Desk(await Project.open(SharedDisk().tab()))
