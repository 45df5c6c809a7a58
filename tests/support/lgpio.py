"""A stand-in for lgpio, so that gpiozero's real Pi back end runs. Like lgpio, it makes a pipe where it is imported."""

import os
from types import SimpleNamespace

os.mkfifo(".lgd-nfy0")

RISING_EDGE, FALLING_EDGE, BOTH_EDGES = 1, 2, 3
SET_PULL_UP, SET_PULL_DOWN, SET_PULL_NONE = 32, 64, 128
_OUTPUT = 2

labels = {}  # of each chip, by number
forbidden = set()  # chips
busy = set()  # pins that another program holds
open_chips = []
modes, levels, debounce_us, callbacks = {}, {}, {}, {}
pwm = []  # every (pin, hertz, duty) that was asked for


class error(Exception):
    pass


def gpiochip_open(chip):
    if chip in forbidden or chip not in labels:
        raise error("can not open gpiochip")
    open_chips.append(chip)
    return chip


def gpiochip_close(handle):
    open_chips.remove(handle)


def gpio_get_chip_info(handle):
    return [0, 54, f"gpiochip{handle}", labels[handle]]


def gpio_claim_input(handle, pin, flags=0):
    if pin in busy:
        raise error("GPIO busy")
    modes[pin], levels[pin] = flags, int(flags == SET_PULL_UP)


def gpio_claim_output(handle, pin):
    modes[pin], levels[pin] = _OUTPUT, 0


def gpio_claim_alert(handle, pin, edges, flags):
    modes[pin] = flags


def gpio_free(handle, pin):
    del modes[pin]


def gpio_get_mode(handle, pin):
    return modes[pin]


def gpio_read(handle, pin):
    return levels[pin]


def gpio_write(handle, pin, level):
    levels[pin] = int(level)


def gpio_set_debounce_micros(handle, pin, micros):
    debounce_us[pin] = micros


def tx_pwm(handle, pin, hertz, duty):
    pwm.append((pin, hertz, duty))


def callback(handle, pin, edges, function):
    callbacks[pin] = function
    return SimpleNamespace(cancel=lambda: callbacks.pop(pin))


def drive(pin, waveform, clock):
    """Plays (level, seconds) pairs. As in lgpio, a level is reported only once it has lasted the debounce time."""
    reported, steady = levels[pin], debounce_us.get(pin, 0) / 1e6
    for level, seconds in waveform:
        levels[pin], end = level, clock.now + seconds
        if level != reported and seconds >= steady:
            reported, clock.now = level, clock.now + steady
            callbacks[pin](0, pin, level, round(clock.now * 1e9))
        clock.now = end
