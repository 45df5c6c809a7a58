import pytest
from support.app import sitting


@pytest.fixture
def sitter():
    with sitting() as sitter:
        yield sitter
