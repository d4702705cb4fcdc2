import pytest

from tests.ui.browser import Browser


@pytest.fixture
def browser():
    return Browser()


@pytest.fixture
async def tab(browser):
    return await browser.open()
