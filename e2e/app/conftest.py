import pytest

from e2e.app.tab import Tab


@pytest.fixture
def tab(page):
    return Tab(page)


@pytest.fixture
def cluster(new_cluster):
    """Its actors run real workers."""
    return new_cluster()
