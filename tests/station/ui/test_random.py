from support.random_play import random_play


def test_random_presses_and_throws(user):
    user.start("yardzee", roll_off=True)
    visits, _ = random_play(user, 700, seed=1)  # soak/random_presses.py makes more
    assert {"Rolling", "Choosing", "QuestionScreen", "Doubt", "GameMenu", "GameSheet", "Paused"} <= set(visits)
    assert visits["by phone"] > 20
