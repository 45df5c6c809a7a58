"""Reads trials and keeps their scores."""

import sys
import time
from pathlib import Path

from calibration import RigError
from station.errors import StationError
from station.maintenance.bench.score import Marks
from station.maintenance.bench.trial import Mark, Trial, answer
from vision.annotate import annotate
from vision.pictures import save_picture
from vision.profile import Profile
from vision.reader import Reader
from vision.reading import DieKind, Reading
from vision.table.learning import Learning


class Bench:
    """`misses` is a folder for annotated pictures of every throw that was not read right."""

    def __init__(self, profile: Profile | None = None, misses: Path | None = None, learn: bool = False) -> None:
        self.scores: dict[DieKind, Marks] = {}
        self._profile, self._misses, self._learn = profile, misses, learn
        self._table: str | None = None
        self._learning = Learning(None)
        self._readers: dict[DieKind, Reader] = {}

    def run(self, trial: Trial) -> Mark | None:
        """How it was marked, unless it is for practice."""
        reader = self._reader(trial)
        reader.stopwatch.seconds.clear()
        start = time.perf_counter()
        try:
            reading = reader.read(trial.image, trial.expect)
        except RigError as error:
            raise StationError(f"{trial.name}: {error}") from None
        ms = (time.perf_counter() - start) * 1000
        if self._learn:
            self._teach(reader, trial, reading)
        if trial.practice:
            return None
        outcome = self.scores.setdefault(trial.die, Marks(trial.die)).add(trial, reading, ms, reader.stopwatch.seconds)
        if self._misses and outcome not in ("right", "foul caught", "not marked"):
            path = Path(trial.name)
            name = f"{outcome} {path.parent.name} {path.stem}.jpg".replace("  ", " ")
            save_picture(self._misses / name, annotate(trial.image, reading, reader.rig))
        return outcome

    def _teach(self, reader: Reader, trial: Trial, reading: Reading) -> None:
        values = answer(trial, reading)
        reader.memory = reader.memory.learned(trial.name, reading.dice, values)
        if not self._learning.thrown(reading.dice, reading.pose) and len(values) == len(reading.dice):
            self._learning.vouch(reading.dice, reading.pose)

    def _reader(self, trial: Trial) -> Reader:
        if trial.table != self._table:
            self._table, self._readers, self._learning = trial.table, {}, Learning(trial.rig)
        if trial.die not in self._readers:
            profile = self._profile if self._profile and self._profile.die == trial.die else None
            self._readers[trial.die] = Reader(trial.die, trial.rig, profile)
        reader = self._readers[trial.die]
        reader.rig, reader.mirrored = self._learning.rig, self._learning.mirrored
        return reader


def peak_memory_mb() -> int | None:
    """The most that this process has held; None where the system does not say."""
    if sys.platform == "win32":
        return None
    import resource

    return round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
