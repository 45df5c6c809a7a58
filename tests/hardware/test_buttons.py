"""From voltages to presses, through gpiozero's real lgpio back end."""

import gc
from contextlib import closing
from types import SimpleNamespace

import pytest
from support.pins import Clock, pretend_pi

from hardware.buttons import Button, Buttons, Press
from hardware.pins import pin_factory

PINS = {Button.UP: 5, Button.CONFIRM: 13, Button.MENU: 26}
DOWN, UP = 0, 1
TAP = [(DOWN, 0.1), (UP, 0.5)]


@pytest.fixture
def panel(tmp_path):
    with pretend_pi(tmp_path) as boot:
        lgpio, clock, wakes = boot({0: "pinctrl-rp1"}), Clock(), []
        with closing(Buttons(PINS, pin_factory(), wake=lambda: wakes.append(1), clock=clock)) as buttons:

            def work(button, waveform):
                lgpio.drive(PINS[button], waveform, clock)
                return buttons.poll()

            yield SimpleNamespace(work=work, buttons=buttons, lgpio=lgpio, clock=clock, wakes=wakes)


@pytest.mark.parametrize("button", PINS)
def test_a_tap_of_25_ms_is_not_swallowed(panel, button):
    assert panel.work(button, [(DOWN, 0.025), (UP, 0.5)] * 3) == [Press(button)] * 3


@pytest.mark.parametrize("button", PINS)
@pytest.mark.parametrize("bounce_s", [0.001, 0.025])
def test_a_burst_of_bounces_is_one_press(panel, button, bounce_s):
    closing_, opening = [(DOWN, bounce_s), (UP, bounce_s)] * 4, [(UP, bounce_s), (DOWN, bounce_s)] * 4
    assert panel.work(button, [*closing_, (DOWN, 0.4), *opening, (UP, 0.5)]) == [Press(button)]


@pytest.mark.parametrize("button", PINS)
def test_a_lost_release_makes_no_hold_and_hides_no_press(panel, button):
    presses = panel.work(button, [(DOWN, 0.1)])
    panel.lgpio.levels[PINS[button]] = UP  # with no edge reported
    assert presses + panel.work(button, [(UP, 5.0)]) == [Press(button)]
    assert panel.work(button, TAP) == [Press(button)]


def test_a_hold_is_not_also_a_tap(panel):
    assert panel.work(Button.MENU, [(DOWN, 1.9)]) == []
    assert panel.work(Button.MENU, [(DOWN, 0.2)]) == [Press(Button.MENU, held=True)]
    assert panel.work(Button.MENU, [(DOWN, 9.0), (UP, 1.0)]) == []


def test_holding_an_ordinary_button_acts_once(panel):
    assert panel.work(Button.CONFIRM, [(DOWN, 9.0), (UP, 1.0)]) == [Press(Button.CONFIRM)]


def test_every_quick_press_is_reported(panel):
    assert panel.work(Button.CONFIRM, [(DOWN, 0.07), (UP, 0.08)] * 10) == [Press(Button.CONFIRM)] * 10


def test_callbacks_only_queue_and_outlive_a_collection(panel):
    gc.collect()
    for button in (Button.CONFIRM, Button.UP):
        panel.lgpio.drive(PINS[button], TAP, panel.clock)
    assert len(panel.wakes) == 4
    assert panel.buttons.poll() == [Press(Button.CONFIRM), Press(Button.UP)]


def test_a_stuck_button_shows(panel):
    panel.work(Button.UP, [(DOWN, 1.0)])
    assert panel.buttons.down() == {Button.UP}
