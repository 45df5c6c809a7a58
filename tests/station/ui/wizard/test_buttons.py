import pytest
from support.builder import building
from support.pins import mock_pins
from support.sitting import SMALL

from station.storage.settings import load_settings

PINS = UP_PIN, DOWN_PIN, OK_PIN, BACK_PIN, MENU_PIN = 5, 6, 13, 16, 26


@pytest.fixture
def wired(home):
    """A first start with buttons on mock pins, at the first request."""
    with mock_pins() as factory, building(home, SMALL) as builder:

        def push(*pins):
            for pin in pins:
                builder.step()
                factory.pin(pin).drive_low()
                builder.step(after=0.1)
                factory.pin(pin).drive_high()
                builder.step(after=0.1)

        builder.push, builder.pin = push, factory.pin
        builder.look()
        push(BACK_PIN)  # any button starts
        yield builder


def test_each_button_is_asked_for_and_lights_its_lamp(wired):
    assert "Press Up." in wired.text
    wired.push(UP_PIN)
    assert (wired.pin(17).state, wired.pin(27).state) == (1, 0)
    wired.push(*PINS[1:])
    assert "All the buttons work." in wired.text
    wired.push(OK_PIN)
    assert wired.top.title == "Aim the camera"


def test_buttons_wired_in_another_order_are_learnt(wired, home):
    wired.push(*reversed(PINS))
    assert "Once more" in wired.text
    wired.push(*reversed(PINS))
    assert "their order is saved" in wired.text
    assert tuple(vars(load_settings(home / "settings.toml").buttons).values()) == PINS[::-1]
    wired.push(OK_PIN, BACK_PIN)
    assert "A bare table or a lawn" in wired.text


def test_one_slip_of_the_finger_rewires_nothing(wired, home):
    wired.push(DOWN_PIN, UP_PIN, *PINS[2:])
    wired.push(*PINS)
    assert "All the buttons work." in wired.text
    assert not (home / "settings.toml").exists()


def test_a_dead_button_is_named_with_its_pin(wired):
    wired.push(UP_PIN)
    wired.step()
    wired.step(after=11)
    wired.push(*PINS[2:])
    assert "Down did not answer. Check its wires to GPIO 6 and ground." in wired.text


def test_a_stuck_button_is_named(wired):
    wired.push(*PINS[:3])
    wired.step()
    wired.pin(BACK_PIN).drive_low()
    wired.step()
    wired.step(after=5)
    wired.push(MENU_PIN)
    assert "Back is stuck down" in wired.text
