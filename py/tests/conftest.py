from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

pytest.register_assert_rewrite("tests.promises.life")

settings.register_profile(
    "quick",
    derandomize=True,
    max_examples=50,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def corpus():
    """Real files from other projects. They are kept beside the checkout, never in it."""
    path = Path(__file__).resolve().parents[3] / "shared" / "corpus"
    if not path.is_dir():
        pytest.skip("there is no corpus of real files beside this checkout")
    return path
