"""The pages in real Chromium. These take minutes, so they run only when named: pytest tests/browser"""

import pytest
from support.browser import launched, watched_page
from support.event import hall_in


@pytest.fixture(scope="session")
def chromium():
    with launched() as browser:
        yield browser


@pytest.fixture
def hall(tmp_path):
    from playwright.sync_api import expect

    expect.set_options(timeout=30_000)
    with hall_in(tmp_path) as served:
        yield served


@pytest.fixture
def page(chromium, hall):
    with watched_page(chromium, hall.url) as opened:
        yield opened
