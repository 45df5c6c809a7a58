"""Reaching the header, through gpiozero's real lgpio back end."""

import sys
from contextlib import closing
from pathlib import Path

import pytest
from support.pins import pretend_pi

from hardware import pins
from hardware.buttons import Button, Buttons
from hardware.fault import DeviceFault

OTHER_CHIPS = {0: "gpio-brcmstb@107d508500", 4: "gpio-brcmstb@107d508520", 11: "raspberrypi-exp-gpio"}


@pytest.fixture
def boot(tmp_path):
    with pretend_pi(tmp_path) as boot:
        yield boot


def test_the_pins_open_from_a_read_only_folder(boot, monkeypatch):
    monkeypatch.chdir("/proc")  # not even root can write there
    with pytest.raises(OSError):
        import lgpio  # noqa: F401
    boot({0: "pinctrl-rp1"})
    assert pins.pin_factory().chip == 0
    assert Path.cwd() == Path("/proc")


def test_with_nowhere_to_write_the_cause_is_named(boot, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", "/proc")
    with pytest.raises(DeviceFault, match=r"cannot make its pipe.*/tmp is writable"):
        pins.pin_factory()


@pytest.mark.parametrize(
    ("number", "label"), [(0, "pinctrl-rp1"), (4, "pinctrl-rp1"), (15, "pinctrl-rp1"), (0, "pinctrl-bcm2711")]
)
def test_the_headers_chip_is_found_under_any_number(boot, number, label):
    lgpio = boot(OTHER_CHIPS | {number: label})
    assert pins.pin_factory().chip == number
    assert lgpio.open_chips == [number]


def test_a_user_outside_the_gpio_group_is_told_so(boot):
    boot({0: "pinctrl-rp1"}).forbidden.add(0)
    with pytest.raises(DeviceFault, match=r"may not open gpiochip0.*adduser \$USER gpio"):
        pins.pin_factory()


def test_no_other_chip_is_taken_for_the_header(boot):
    boot(OTHER_CHIPS)
    with pytest.raises(DeviceFault, match="No GPIO chip belongs"):
        pins.pin_factory()


def test_a_missing_library_is_named(boot, monkeypatch):
    monkeypatch.setitem(sys.modules, "lgpio", None)
    with pytest.raises(DeviceFault, match="apt install python3-lgpio"):
        pins.pin_factory()


def test_a_busy_pin_is_named_and_the_others_are_let_go(boot):
    boot({0: "pinctrl-rp1"}).busy.add(6)
    with pytest.raises(DeviceFault, match=r"GPIO 6 \(down\) cannot be used: GPIO busy"):
        Buttons({Button.UP: 5, Button.DOWN: 6}, pins.pin_factory())
    with closing(Buttons({Button.UP: 5}, pins.pin_factory())) as buttons:
        assert buttons.down() == set()


def test_another_computer_has_no_pins(boot):
    pins.MODEL_FILE.write_text("Some Other Board")
    assert pins.pin_factory() is None


def test_an_unknown_pin_factory_is_a_plain_fault(boot, monkeypatch):
    monkeypatch.setenv("GPIOZERO_PIN_FACTORY", "nonsense")
    with pytest.raises(DeviceFault, match="Unset GPIOZERO_PIN_FACTORY"):
        pins.pin_factory()
