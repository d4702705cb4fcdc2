import pytest

from e2e.wide.firefox import Firefox
from tooling.programs import find_firefox


@pytest.fixture
def firefox(tmp_path, cleanup):
    program = find_firefox()
    if not program:
        pytest.skip("firefox-esr is not on PATH, and TABLOC_FIREFOX names no other Firefox")
    browser = Firefox(program, tmp_path)
    cleanup(browser.close)
    browser.start()
    return browser
