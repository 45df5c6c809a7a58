import pytest
from support.table import sitting


@pytest.fixture
def sitter():
    with sitting() as sitter:
        yield sitter
