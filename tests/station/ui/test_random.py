from support.random_play import random_play


def test_random_presses_and_throws(sitter):
    visits, _ = random_play(sitter, 1000, seed=1)
    assert {"OneDie", "FiveDice", "Question", "Doubt", "GameMenu", "Throws", "Paused"} <= set(visits)
