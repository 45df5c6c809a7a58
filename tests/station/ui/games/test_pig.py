from support.app import CONFIRM, DOWN, MENU, UNDO, UP, running_app


def test_the_camera_counts_the_rolls_and_one_press_holds(user):
    user.start("pig", ("Ann", "Bo"))
    user.roll(4, 5, 3)
    assert "3 counted: 12 this turn" in user.words and user.labels[CONFIRM] == "Hold 12"
    user.press(CONFIRM)
    assert "Ann banks 12" in user.words
    user.roll(6, 1)
    assert "Bo loses 6" in user.words and "12 banked, 88 to go" in user.words
    user.press(UNDO)
    assert (user.match.waiting.player, user.labels[CONFIRM]) == ("Bo", "Hold 6")


def test_a_game_is_won_by_buttons_alone():
    with running_app(camera=False) as user:
        user.choose("Pig")
        user.press(MENU, UP, CONFIRM, CONFIRM)  # Red wins the roll-off with a 2
        user.press(DOWN, CONFIRM)
        for _ in range(16):
            user.press(UP, DOWN, CONFIRM)  # roll again: a 6
        assert "Hold to win" in user.words
        user.press(CONFIRM)
        assert "Red | wins the game with 102" in user.words


def test_a_hold_pressed_by_mistake_is_taken_back_later(user):
    user.start("pig", ("Ann", "Bo"))
    user.roll(4)
    user.press(CONFIRM, UP, MENU)
    user.choose("Change the choice", "The turn went on", "Yes")
    assert (user.match.waiting.player, user.match.waiting.choices) == ("Ann", {"hold": 4})
