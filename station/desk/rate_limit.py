"""How often a caller may do something."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable

from station.errors import StationError

REMEMBERED_CALLERS = 10_000


class TooOften(StationError):
    """The caller has used up an allowance."""


class RateLimiter:
    """A token bucket for each caller: `burst` at once, refilled at `per_second`."""

    def __init__(self, burst: int, per_second: float, clock: Callable[[], float] = time.monotonic) -> None:
        self.burst, self.per_second, self._clock = burst, per_second, clock
        self._buckets: OrderedDict[str, tuple[float, float]] = OrderedDict()
        self._lock = threading.Lock()

    def take(self, caller: str, amount: int = 1) -> bool:
        """Spends from the caller's allowance, if there is enough. A negative amount refunds."""
        with self._lock:
            now = self._clock()
            left, then = self._buckets.pop(caller, (self.burst, now))
            left = min(self.burst, left + (now - then) * self.per_second)
            allowed = left >= amount
            self._buckets[caller] = (left - amount if allowed else left, now)
            if len(self._buckets) > REMEMBERED_CALLERS:
                self._buckets.popitem(last=False)
            return allowed


class Guesses:
    """Limits wrong guesses at a secret: five from one address and then two a minute, and twelve a minute from all."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._each, self._all = RateLimiter(5, 1 / 30, clock), RateLimiter(60, 1 / 5, clock)

    def check(self, address: str, is_right: Callable[[], bool]) -> bool:
        if not (self._each.take(address) and self._all.take("")):
            raise TooOften("too many wrong tries; wait half a minute")
        if right := is_right():
            self._each.take(address, -1)
            self._all.take("", -1)
        return right
