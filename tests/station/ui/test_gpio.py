"""Whole games through gpiozero's mock pins, with the lights and the caller."""

import random

import pytest
from support.app import CONFIRM, SILENT, UNDO, running_app
from support.gallery import play_by_buttons
from support.pins import mock_pins


@pytest.fixture
def pins():
    with mock_pins() as factory:
        yield factory


def push(user, pins, button, bounces=0, hold=0.1):
    pin = pins.pin(getattr(SILENT.buttons, button.value))
    user.now += 0.4
    for drive in (*[pin.drive_low, pin.drive_high] * bounces, pin.drive_low):
        drive()
        user.now += 0.002
    user.step(after=hold)
    pin.drive_high()
    user.step(after=0.1)


@pytest.mark.parametrize("game", ["twelvz-up", "yardzee"])
def test_a_whole_game_from_the_home_screen(pins, game):
    chance = random.Random(1)
    buttons, totals = play_by_buttons(game)
    with running_app(size=None, camera=False) as user:
        for button in buttons:
            push(user, pins, button, bounces=chance.randrange(3))
        assert user.match.finished
        assert {card.name: card.total for card in user.match.game.cards} == totals


def test_a_held_button_acts_once(pins):
    with running_app(size=None, camera=False) as user:
        user.start()
        for button in (CONFIRM, CONFIRM, CONFIRM, UNDO):
            push(user, pins, button, hold=5)
        assert len(user.session.sheet.moves) == 2


def test_lights_and_caller_follow_the_play(pins, monkeypatch):
    def lit():
        return [cue for cue, pin in vars(SILENT.lights).items() if pins.pin(pin).state]

    with running_app(size=None) as user:
        said, cues, show = [], [], user.app.devices.show
        monkeypatch.setattr(user.app.devices, "say", said.append)
        user.start()
        assert lit() == ["ready"]
        user.roll(8)
        assert lit() == ["counted"]
        user.step(after=2)
        assert lit() == ["ready"]
        monkeypatch.setattr(user.app.devices, "show", lambda cue, sound: (cues.append(cue), show(cue, sound)))
        user.throw(1, status="outside")
        user.throw(12, status="unsure")
        user.press(CONFIRM, CONFIRM)
        assert cues == ["roll_again", "check", "counted", None] and lit() == []
    assert said == [
        "Denise to roll.",
        "8.",
        "A die is outside the box. Roll again.",
        "Please check. A die may not be lying flat.",
        "Twelve! 12 bonus. Round bonus. 44 for the round. Larry to roll.",
    ]
