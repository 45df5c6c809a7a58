"""The five buttons: from edges on their pins to one press for each thing that a person meant."""

import math
import time
from collections import deque
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from hardware.pins import claim

DEBOUNCE_S = 0.02  # lgpio reports a level once it has lasted this long, so any more would swallow quick taps
BOUNCE_S = 0.06  # no finger presses again this soon after a press or release
HOLD_S = 2.0


class Button(StrEnum):
    UP = "up"
    DOWN = "down"
    CONFIRM = "confirm"
    UNDO = "undo"
    MENU = "menu"


STEPPING = frozenset({Button.UP, Button.DOWN})  # these only move a selection, and are meant to be tapped quickly


@dataclass(frozen=True)
class Press:
    button: Button
    held: bool = False


class PressFilter:
    """Turns one button's edges into presses. It does no I/O, and time is passed in.

    An ordinary button acts as it goes down. A `holdable` button acts on release, or as held after `HOLD_S`, never both.
    """

    def __init__(self, button: Button, holdable: bool = False) -> None:
        self._button, self._holdable = button, holdable
        self._last_edge = -math.inf
        self._undecided_since: float | None = None

    @property
    def waiting(self) -> bool:
        """Whether a press has yet to prove a tap or a hold."""
        return self._undecided_since is not None

    def edge(self, down: bool, t: float) -> list[Press]:
        bounced = t - self._last_edge < BOUNCE_S
        self._last_edge = t
        if bounced:
            return []
        presses = self._decide(held=False)  # on a down edge, this is a tap whose release was lost
        if down and self._holdable:
            self._undecided_since = t
        elif down:
            presses.append(Press(self._button))
        return presses

    def tick(self, down: bool, t: float) -> list[Press]:
        """Settles a waiting press from the pin's real level, so that a lost edge never makes a hold."""
        if self._undecided_since is None or t - self._last_edge < BOUNCE_S:
            return []
        if not down:
            return self._decide(held=False)
        return self._decide(held=True) if t - self._undecided_since >= HOLD_S else []

    def _decide(self, held: bool) -> list[Press]:
        waiting, self._undecided_since = self.waiting, None
        return [Press(self._button, held)] if waiting else []


class Buttons:
    """Buttons wired from their pins to ground. The pins' callbacks only queue; `poll` does the rest.

    `wake` is called after each edge, on the GPIO thread. It must neither block nor raise.
    """

    def __init__(
        self,
        pins: Mapping[Button, int],
        factory: Any,
        holdable: Collection[Button] = (Button.MENU,),
        wake: Callable[[], object] = lambda: None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        from gpiozero import InputDevice

        self._wake, self._clock = wake, clock
        self._edges: deque[tuple[Button, bool, float]] = deque(maxlen=1000)
        self._filters = {button: PressFilter(button, button in holdable) for button in pins}
        # Not gpiozero's Button: after a lost release, that hides the next press and reports a hold.
        self._inputs = claim(pins, lambda pin: InputDevice(pin, pull_up=True, pin_factory=factory))
        self._listeners = {button: _Listener(button, self._queue) for button in pins}  # gpiozero holds them only weakly
        for button, device in self._inputs.items():
            device.pin.bounce = DEBOUNCE_S
            device.pin.edges = "both"
            device.pin.when_changed = self._listeners[button].changed

    def poll(self) -> list[Press]:
        """The presses since the last call, in order. Call it at least ten times a second."""
        presses = []
        while self._edges:
            button, down, t = self._edges.popleft()
            presses += self._filters[button].edge(down, t)
        for button, press_filter in self._filters.items():
            if press_filter.waiting:
                presses += press_filter.tick(self._inputs[button].is_active, self._clock())
        return presses

    def down(self) -> set[Button]:
        """The buttons that are down right now. One that always is, is stuck or wired wrongly."""
        return {button for button, device in self._inputs.items() if device.is_active}

    def close(self) -> None:
        for device in self._inputs.values():
            device.close()

    def _queue(self, button: Button, down: bool) -> None:
        self._edges.append((button, down, self._clock()))
        self._wake()


@dataclass(frozen=True)
class _Listener:
    button: Button
    queue: Callable[[Button, bool], None]

    def changed(self, _ticks: float, level: int) -> None:
        self.queue(self.button, not level)
