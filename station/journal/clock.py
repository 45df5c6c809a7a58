"""The dates on entries. Nothing is ordered by them, since a Pi with no network often has the wrong time."""

import sys
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime

JUMP_SECONDS = 120
BOOT_LAG_SECONDS = 7200  # a Pi starts from the time that it last saved, which a pulled plug leaves up to an hour old
HARMLESS = "Scores and their order are safe; only dates may be wrong."


def _uptime() -> float:
    """Seconds that never jump. Where the system allows, they go on while a laptop sleeps."""
    if sys.platform == "darwin":
        return time.clock_gettime(time.CLOCK_MONOTONIC)  # unlike `time.monotonic` there
    return time.clock_gettime(time.CLOCK_BOOTTIME) if hasattr(time, "CLOCK_BOOTTIME") else time.monotonic()


class Clock:
    def __init__(self, wall: Callable[[], float] = time.time, steady: Callable[[], float] = _uptime) -> None:
        self._wall, self._steady = wall, steady
        self._offset = wall() - steady()
        self._asked = False

    def stamp(self) -> str:
        return datetime.fromtimestamp(self._wall(), UTC).isoformat(timespec="seconds")

    def jump(self) -> str | None:
        """What to tell the table if the clock has jumped since this was last asked."""
        before, self._offset = self._offset, self._wall() - self._steady()
        moved = self._offset - before
        set_by_network = moved > 0 and not self._asked  # as at every boot, before anything was dated by it
        self._asked = True
        if abs(moved) < JUMP_SECONDS or set_by_network:
            return None
        return f"The clock jumped {_span(abs(moved))} {'forward' if moved > 0 else 'back'}. {HARMLESS}"

    def behind(self, stamp: str | None) -> str | None:
        """What to tell the table if the clock is earlier than it was at a stored entry."""
        with suppress(ValueError):
            if stamp and (gap := datetime.fromisoformat(stamp).timestamp() - self._wall()) > BOOT_LAG_SECONDS:
                return f"The clock is {_span(gap)} earlier than at the last roll. {HARMLESS}"
        return None


def local_date(stamp: str) -> str:
    """The day of an entry's `at` in this time zone."""
    with suppress(ValueError, OverflowError, OSError):
        return datetime.fromisoformat(stamp).astimezone().date().isoformat()
    return ""


def _span(seconds: float) -> str:
    unit, length = next(each for each in (("days", 86400), ("hours", 3600), ("minutes", 60)) if seconds >= 2 * each[1])
    return f"{round(seconds / length)} {unit}"
