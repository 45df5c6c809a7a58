"""The station's side of the watcher: it passes on what the game wants, and turns sightings into evidence."""

from collections.abc import Callable, Mapping

from calibration import Rig
from hardware.camera import Frame
from station.journal.entries import SIMULATED
from station.play import wording
from station.play.observations import (
    BoxInView,
    ExpectedRoll,
    Instruction,
    LiveView,
    News,
    ObservedThrow,
    OpenQuestion,
    Remark,
)
from station.play.pictures import Crop, Preview, cropped, encode
from station.storage.taught import load_taught
from vision.follow import Notice, Question, Sighting, Watcher
from vision.memory import Memory
from vision.reader import Reader
from vision.reading import DieKind

MOMENT_PX = 320


class ThrowDetector:
    """Lives on the camera's thread. `keep` stores a JPEG and gives its name; `taught` names each die's profile.

    `keep_rig` is given the rig as it was and as it is, whenever play has bettered it. `memory` gives what has been
    learned of a kind of die so far.
    """

    def __init__(
        self,
        rig: Rig | None,
        taught: Mapping[DieKind, str],
        keep: Callable[[bytes], str],
        simulated: bool = False,
        keep_rig: Callable[[Rig, Rig], object] = lambda _was, _now: None,
        memory: Callable[[DieKind], Memory] = Memory,
    ) -> None:
        self._rig, self._taught, self._keep, self._simulated = rig, taught, keep, simulated
        self._keep_rig, self._memory = keep_rig, memory
        self._readers: list[Reader] = []
        self._watcher: Watcher | None = None
        self._expected: ExpectedRoll | None = None
        self._area, self._preview = Crop.of_play(rig), Preview()

    def expect(self, expected: ExpectedRoll | None) -> None:
        if expected and not self._watcher:
            self._watcher = Watcher(expected.die, expected.count, self._rig, self._reader)
        if self._watcher and expected:
            self._watcher.await_roll(expected.die, expected.count, expected.held)
            self._watcher.resume()
        elif self._watcher:
            self._watcher.pause()
        self._expected = expected

    def obey(self, order: Instruction) -> None:
        if self._watcher and order == "throw-again":
            self._watcher.throw_again()
        elif self._watcher:
            self._watcher.glance()

    def see(self, frame: Frame) -> list[News]:
        self._take_rig()  # a frame late, so that writing it never delays a throw
        for reader in self._readers:
            reader.memory = self._memory(reader.die)
        sightings = self._watcher.see(frame.image, frame.t, frame.small) if self._watcher else []
        return [self._news(sighting, self._expected) for sighting in sightings if self._expected]

    def finish(self) -> list[News]:
        """The footage has ended, perhaps just after a throw."""
        sightings = self._watcher.finish() if self._watcher else []
        return [self._news(sighting, self._expected) for sighting in sightings if self._expected]

    def view(self, frame: Frame) -> LiveView | None:
        """The play area, if it looks different from the last time that this gave it."""
        image = self._preview.of(frame.image, frame.t, self._area) if self._expected else None
        return None if image is None else LiveView(image, frame.t)

    def _take_rig(self) -> None:
        was, now = self._rig, self._watcher and self._watcher.rig
        if was and now and now is not was:
            self._rig = now
            if now.shape != "box":
                self._keep_rig(was, now)

    def _reader(self, die: DieKind) -> Reader:
        reader = Reader(die, self._rig, load_taught(self._taught[die], die) if self._taught.get(die) else None)
        self._readers.append(reader)
        return reader

    def _news(self, sighting: Sighting, expected: ExpectedRoll) -> News:
        if isinstance(sighting, Notice):
            if sighting.kind not in ("box-lost", "box-found"):
                return Remark(wording.notice(sighting.kind, sighting.counts_as), sighting.values)
            self._area = Crop()
            return BoxInView(sighting.kind == "box-found", wording.notice(sighting.kind))
        self._area = area = Crop.of_play(self._rig, sighting.reading)
        image, reading = cropped(sighting.picture, sighting.reading, area)
        moments = (self._keep(encode(area.cut(moment, MOMENT_PX))) for moment in sighting.moments)
        die_name = SIMULATED + expected.die if self._simulated else self._taught.get(expected.die, "")
        seen = ObservedThrow(
            reading, expected, sighting.t, image, self._keep(encode(image)), (*filter(None, moments),), die_name
        )
        return (
            OpenQuestion(sighting.kind, wording.QUESTIONS[sighting.kind], seen, sighting.options)
            if isinstance(sighting, Question)
            else seen
        )
