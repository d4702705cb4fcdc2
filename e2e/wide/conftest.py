import pytest

from e2e.wide.firefox import Firefox
from e2e.wide.webkit import WebKit
from tooling.programs import find_firefox, find_webkit_driver


@pytest.fixture
def firefox(tmp_path, cleanup):
    program = find_firefox()
    if not program:
        pytest.skip("firefox-esr is not on PATH, and TABLOC_FIREFOX names no other Firefox")
    browser = Firefox(program, tmp_path)
    cleanup(browser.close)
    browser.start()
    return browser


@pytest.fixture
def webkit(tmp_path, cleanup):
    command = find_webkit_driver()
    if not command:
        pytest.skip("WebKitWebDriver or xvfb-run is not on PATH")
    browser = WebKit(command, tmp_path)
    cleanup(browser.close)
    browser.start()
    return browser
