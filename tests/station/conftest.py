"""The fixtures import late, so that a run of the rules' tests loads neither pygame nor the web server."""

import pytest


@pytest.fixture
def user():
    from support.app import running_app

    with running_app() as user:
        yield user


@pytest.fixture
def hall(tmp_path):
    from support.event import hall_in

    with hall_in(tmp_path) as served:
        yield served
