import doctest
import importlib

import pytest

MODULES = """games.match games.trail games.twelvz_up games.yardzee insights.coach.advice insights.odds journal.sheet
link.address records.reader tournament.headings"""


@pytest.mark.parametrize("name", MODULES.split())
def test_the_examples_in_docstrings_are_true(name):
    failed, tried = doctest.testmod(importlib.import_module(f"station.{name}"))
    assert (failed, tried > 0) == (0, True)
