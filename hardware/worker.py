"""Slow output, kept off the caller's thread."""

import logging
import threading
from collections import deque
from collections.abc import Callable
from typing import Generic, TypeVar

Job = TypeVar("Job")
log = logging.getLogger(__name__)


class Worker(Generic[Job]):
    """Does jobs in order on a thread of its own. Only the newest `backlog` wait: late news is dropped."""

    def __init__(self, name: str, work: Callable[[Job], None], backlog: int) -> None:
        self._work = work
        self._jobs: deque[Job] = deque(maxlen=backlog)
        self._changed = threading.Condition()
        self._busy = self._closed = False
        self._thread = threading.Thread(target=self._run, name=name, daemon=True)
        self._thread.start()

    def put(self, job: Job) -> None:
        with self._changed:
            self._jobs.append(job)
            self._changed.notify_all()

    def clear(self) -> None:
        with self._changed:
            self._jobs.clear()

    def wait(self, timeout: float) -> bool:
        """Whether all the jobs were done in time."""
        with self._changed:
            return self._changed.wait_for(lambda: not self._jobs and not self._busy, timeout)

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        self._thread.join(1.0)

    def _run(self) -> None:
        logged = ""
        while True:
            with self._changed:
                self._busy = False
                self._changed.notify_all()
                self._changed.wait_for(lambda: self._jobs or self._closed)
                if self._closed:
                    return
                job, self._busy = self._jobs.popleft(), True
            try:
                self._work(job)
            except Exception as error:  # a dead speaker must not end the game, nor silence what comes later
                if str(error) != logged:
                    logged = str(error)
                    log.warning("%s: %s", self._thread.name, error)
                    if not isinstance(error, OSError):
                        log.exception("the %s thread's job failed", self._thread.name)
