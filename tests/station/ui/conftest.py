import pytest
from support.app import running_app


@pytest.fixture
def user():
    with running_app() as user:
        yield user
