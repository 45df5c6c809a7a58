"""Whole games through gpiozero's mock pins, with the lights and the caller."""

import random

import pytest
from support.app import CONFIRM, SILENT, UNDO, sitting
from support.gallery import play_by_buttons
from support.pins import mock_pins


@pytest.fixture
def pins():
    with mock_pins() as factory:
        yield factory


def push(sitter, pins, button, bounces=0, hold=0.1):
    pin = pins.pin(getattr(SILENT.buttons, button.value))
    sitter.now += 0.4
    for drive in (*[pin.drive_low, pin.drive_high] * bounces, pin.drive_low):
        drive()
        sitter.now += 0.002
    sitter.step(after=hold)
    pin.drive_high()
    sitter.step(after=0.1)


@pytest.mark.parametrize("game", ["twelvz-up", "yardzee"])
def test_a_whole_game_from_the_home_screen(pins, game):
    chance = random.Random(1)
    buttons, totals = play_by_buttons(game)
    with sitting(size=None, camera=False) as sitter:
        for button in buttons:
            push(sitter, pins, button, bounces=chance.randrange(3))
        assert sitter.match.finished
        assert {card.name: card.total for card in sitter.match.game.cards} == totals


def test_a_held_button_acts_once(pins):
    with sitting(size=None, camera=False) as sitter:
        sitter.start()
        for button in (CONFIRM, CONFIRM, CONFIRM, UNDO):
            push(sitter, pins, button, hold=5)
        assert len(sitter.table.sheet.moves) == 2


def test_lights_and_caller_follow_the_play(pins, monkeypatch):
    def lit():
        return [cue for cue, pin in vars(SILENT.lights).items() if pins.pin(pin).state]

    with sitting(size=None) as sitter:
        said, cues, show = [], [], sitter.station.devices.show
        monkeypatch.setattr(sitter.station.devices, "say", said.append)
        sitter.start()
        assert lit() == ["ready"]
        sitter.roll(8)
        assert lit() == ["counted"]
        sitter.step(after=2)
        assert lit() == ["ready"]
        monkeypatch.setattr(sitter.station.devices, "show", lambda cue, sound: (cues.append(cue), show(cue, sound)))
        sitter.throw(1, status="outside")
        sitter.throw(12, status="unsure")
        sitter.press(CONFIRM, CONFIRM)
        assert cues == ["roll_again", "check", "counted", None] and lit() == []
    assert said == [
        "Denise to roll.",
        "8.",
        "A die is outside the box. Roll again.",
        "Please check the screen.",
        "Twelve! 12 bonus. Round bonus. 44 for the round. Larry to roll.",
    ]
