"""What people do to the station, and the guard that keeps one intention from acting twice."""

import math
from dataclasses import dataclass

from hardware.buttons import STEPPING, Button, Press

QUIET_S = 0.25
BACKING_S = 1.0  # presses of Back that come so fast are one way out
SAME_SPOT = 0.06  # of the screen's width and height


@dataclass(frozen=True)
class Tap:
    """A touch or a click, as shares of the upright picture's width and height."""

    across: float
    down: float


@dataclass(frozen=True)
class Typed:
    character: str


@dataclass(frozen=True)
class Sideways:
    """The Left or the Right key. It stands for whichever of Up and Down moves the highlight that way."""

    right: bool


class Redraw:
    """The window was resized or uncovered."""


class Quit:
    """The window was closed, or the system asked the station to stop."""


Input = Press | Tap | Typed | Sideways | Redraw | Quit


class RepeatFilter:
    """Lets the first of a run of quick repeats through. The run ends with a pause, or with another button."""

    def __init__(self) -> None:
        self._last: Button | Tap | None = None
        self._when = self._backed = -math.inf

    def allows(self, what: Button | Tap, now: float) -> bool:
        last, quick = self._last, now - self._when < QUIET_S
        self._last, self._when = what, now
        if isinstance(what, Button) and what is not Button.UNDO:
            self._backed = -math.inf
        if isinstance(what, Tap) and isinstance(last, Tap):
            return not quick or math.hypot(what.across - last.across, what.down - last.down) > SAME_SPOT
        return not quick or what != last or what in STEPPING

    def allows_undo(self, undoes: bool, now: float) -> bool:
        """The button that goes back also `undoes`, but not in the same run of presses."""
        running_on = now - self._backed < BACKING_S
        if running_on or not undoes:
            self._backed = now
        return not (undoes and running_on)

    def took(self, began: float, ended: float) -> None:
        """Time spent acting on a press is no pause: presses made meanwhile are only noticed afterwards."""
        if self._when == began:
            self._when = ended
