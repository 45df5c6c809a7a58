"""However late the boxes, presses and answers come, the sheet ends as prompt play's does."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.late_play import check_late_play

from station.games import GAMES


@pytest.mark.parametrize("game", GAMES)
@settings(max_examples=3)  # soak/late_play.py plays more
@given(seed=st.integers(0, 10**6), players=st.integers(2, 4), by_press=st.booleans(), attention=st.floats(0.05, 0.9))
def test_late_play_gets_the_sheet_of_prompt_play(game, seed, players, by_press, attention):
    check_late_play(game, seed, players, by_press, attention)
