import pytest
from support.app import running_app
from support.event import hall  # noqa: F401


@pytest.fixture
def user():
    with running_app() as user:
        yield user
