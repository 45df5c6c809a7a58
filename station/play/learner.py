"""Keeps the reader's memory of the dice in step with what the table counts. The work is done on a thread of its own."""

import logging
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING

from station.errors import NewerFormatError, StationError
from station.games import Dice
from vision.reading import DieKind, Reading

if TYPE_CHECKING:
    from vision.value.memory import Memory

SAVE_EVERY = 10  # throws that were read surely; anything that a person said is saved at once
log = logging.getLogger(__name__)
Teach = Callable[[DieKind, str, Reading | None, Dice], object]


class Learner:
    """Without a `folder`, nothing is stored."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self._worker = ThreadPoolExecutor(1, thread_name_prefix="learner")
        self._memories: dict[DieKind, Memory] = {}  # the worker's own, as is what follows
        self._unsaved: dict[DieKind, int] = {}
        self._newer: set[DieKind] = set()  # whose files a later release wrote
        self._latest: dict[DieKind, Future[Memory]] = {}

    def memory(self, die: DieKind) -> "Memory":
        """Waits for what is still being learned. Any thread may ask."""
        if die not in self._latest:
            self._latest.setdefault(die, self._worker.submit(self._memory, die))
        return self._latest[die].result()

    def teach(self, die: DieKind, throw: str, reading: Reading | None, values: Dice) -> None:
        """This throw now counts as these values. With no values, or no reading, it is only unlearned."""
        plain = reading and reading.verdict == "ok" and values == tuple(each.value for each in reading.dice)
        self._change(
            die,
            lambda memory: memory.learned(throw, reading.dice if reading else (), values),
            1 if plain else SAVE_EVERY,
        )

    def forget(self, die: DieKind) -> None:
        self._change(die, lambda memory: type(memory)(die), SAVE_EVERY)

    def close(self) -> None:
        for die in list(self._latest):
            self._worker.submit(self._save, die, 1)
        self._worker.shutdown()

    def _change(self, die: DieKind, change: Callable[["Memory"], "Memory"], weight: int) -> None:
        def changed() -> "Memory":
            self._memories[die] = change(self._memory(die))
            self._unsaved[die] = self._unsaved.get(die, 0) + weight
            return self._memories[die]

        self._latest[die] = self._worker.submit(changed)
        self._worker.submit(self._save, die, SAVE_EVERY)

    def _memory(self, die: DieKind) -> "Memory":
        from station.storage.learned import load_memory  # which loads OpenCV
        from vision.value.memory import Memory

        if die not in self._memories:
            try:
                self._memories[die] = load_memory(self._folder / f"{die}.npz", die) if self._folder else Memory(die)
            except (StationError, OSError) as error:
                log.warning(f"{error}; the {die} is learned afresh")
                self._memories[die] = Memory(die)
                self._newer |= {die} if isinstance(error, NewerFormatError) else set()
        return self._memories[die]

    def _save(self, die: DieKind, least: int) -> None:
        from station.storage.learned import save_memory

        if self._folder and die not in self._newer and self._unsaved.get(die, 0) >= least:
            self._unsaved[die] = 0
            try:
                save_memory(self._folder / f"{die}.npz", self._memories[die])
            except OSError:
                log.warning(f"What was learned of the {die} could not be saved", exc_info=True)
