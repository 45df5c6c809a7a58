"""Slow work is done on threads, and what comes of it is handed back to the loop."""

import logging
import threading
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any

from station.errors import is_expected

log = logging.getLogger(__name__)


class Jobs:
    def __init__(self) -> None:
        self.finished: deque[Callable[[], object]] = deque()  # for the loop to take out and call

    def run(self, job: Callable[[], Any], done: Callable[[Any], object]) -> None:
        """Run `job` on a thread, then give `done` its result or its exception on the loop."""

        def work() -> None:
            try:
                outcome = job()
            except Exception as error:
                outcome = error
                if not is_expected(error):
                    log.exception("a background job failed")
            self.finished.append(partial(done, outcome))

        threading.Thread(target=work, name="job").start()
