"""How much, and how often, the desk accepts."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable

FORM_BYTES = 100_000
UPLOAD_BYTES = 8_000_000  # a roster, or journals carried on a USB stick
ENTRIES_BYTES = 1_000_000
PICTURE_BYTES = 2_000_000
REMEMBERED_CALLERS = 10_000


class Allowance:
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
