"""The station's side of the watcher: it passes on what the game wants, and turns sightings into evidence."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import astuple, replace

import numpy as np

from calibration import Rig
from hardware.camera import Frame
from station.journal.entries import SIMULATED
from station.play import wording
from station.play.gaps import BLIND_S, GAP_S, compared, still_lying
from station.play.observations import (
    BoxInView,
    CameraNews,
    ExpectedRoll,
    LiveView,
    Look,
    News,
    ObservedThrow,
    OpenQuestion,
    Remark,
    Vouched,
)
from station.play.pictures import Crop, Preview, cropped, encode
from station.storage.taught import load_taught
from vision.follow import Notice, Question, Sighting, Throw, Watcher
from vision.follow.events import Rest
from vision.reader import Reader
from vision.reading import Array, DieKind, Reading
from vision.value.memory import Memory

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
        self._frame: tuple[tuple[int, ...], float] = (), 0.0  # the last one's shape and time
        self._rest: Rest | None = None
        self._look: Look | None = None

    def expect(self, expected: ExpectedRoll | None) -> None:
        if expected and not self._watcher:
            self._watcher = Watcher(expected.die, expected.count, self._rig, self._reader)
        if self._watcher and expected:
            die, count, held, doubted, owed, spent, aside = astuple(expected)
            self._watcher.await_roll(die, count, held, doubted=doubted, owed=owed, spent=spent, aside=aside)
            self._watcher.resume()
        elif self._watcher:
            self._watcher.pause()
        self._expected = expected

    def glance(self, look: Look) -> None:
        """An earlier look that is still to be taken stands, unless it has a time limit."""
        if self._watcher and self._expected and not (self._look and self._look.until == math.inf):
            self._watcher.glance()
            self._look = look

    def vouch(self, vouched: Vouched) -> None:
        if self._watcher:
            self._watcher.vouch(*vouched)

    def after_repeats(self, frame: Frame, frozen: bool) -> None:
        """The picture has stood still, and goes on with this frame. The table may have been as still."""
        if not still_lying(self._rest, frame.image):
            blind = frozen and bool(self._rest and self._rest.reading.dice)
            self.glance(Look("unseen", math.inf if frozen else frame.t + BLIND_S, blind))

    def see(self, frame: Frame) -> list[News]:
        self._take_rig()  # a frame late, so that writing it never delays a throw
        for reader in self._readers:
            reader.memory = self._memory(reader.die)
        self._mind_the_gap(frame)
        return self._news(self._watcher.see(frame.image, frame.t, frame.small) if self._watcher else [])

    def finish(self) -> list[News]:
        """The footage has ended, perhaps just after a throw."""
        return self._news(self._watcher.finish() if self._watcher else [])

    def view(self, frame: Frame) -> LiveView | None:
        """The play area, if it looks different from the last time that this gave it."""
        image = self._preview.of(frame.image, frame.t, self._area) if self._expected else None
        return None if image is None else LiveView(image, frame.t)

    def _take_rig(self) -> None:
        was, now = self._rig, self._watcher and self._watcher.rig
        if was and now and now is not was:
            self._rig = now
            self._keep_rig(was, now)

    def _reader(self, die: DieKind) -> Reader:
        reader = Reader(die, self._rig, load_taught(self._taught[die], die) if self._taught.get(die) else None)
        self._readers.append(reader)
        return reader

    def _mind_the_gap(self, frame: Frame) -> None:
        (shape, t), self._frame = self._frame, (frame.image.shape, frame.t)
        if shape and (shape != frame.image.shape or frame.t - t > GAP_S):
            blind = frame.t - t > BLIND_S and not still_lying(self._rest, frame.image)
            self.glance(Look("unseen", blind=blind))
            if self._watcher and blind:
                self._watcher.restart()

    def _news(self, sightings: list[Sighting]) -> list[News]:
        if not (self._watcher and self._expected):
            return []
        news: list[News] = []
        handled = None
        for sighting in sightings:
            if isinstance(sighting, Notice) and sighting.kind in ("placed", "turned"):
                handled = sighting
            elif isinstance(sighting, Notice) and sighting.kind == "camera-moved":
                news.append(CameraNews(wording.notice(sighting.kind)))
            elif isinstance(sighting, Notice):
                self._area = Crop()
                news.append(BoxInView(sighting.kind == "box-found", wording.notice(sighting.kind)))
            elif isinstance(sighting, Throw):
                news.append(self._observed(sighting, sighting.moments))
            elif sighting.kind != "lying":  # which `_at_rest` asks, if need be
                seen = self._observed(sighting, sighting.moments)
                news.append(OpenQuestion(sighting.kind, wording.QUESTIONS[sighting.kind], seen, sighting.options))
        if (rest := self._watcher.rest) and rest is not self._rest:
            if any(isinstance(each, ObservedThrow | OpenQuestion) for each in news):
                news = [*self._if_blind(rest), *news]
            else:
                news += self._at_rest(rest, handled)
            self._rest, self._look = rest, None
        return news

    def _at_rest(self, rest: Rest, handled: Notice | None) -> list[News]:
        """Nothing was seen to be thrown, but the dice may not lie as they did."""
        assert self._expected
        look, dice = self._look, compared(rest, self._rest)
        values = tuple(die.value for die in dice)
        whole = len(values) == self._expected.count
        lying = replace(rest, reading=replace(rest.reading, dice=dice))
        if look and rest.t <= look.until and not all(die.kept for die in dice):
            seen = self._observed(lying)
            return [OpenQuestion(look.gap, wording.QUESTIONS[look.gap], seen, (values,) if whole else ())]
        if not whole and (missed := self._if_blind(rest)):
            return missed
        before = sorted(die.value for die in self._rest.reading.dice) if self._rest else []
        changed = whole and sorted(values) != before and all(die.status == "ok" for die in dice)
        shown = self._observed(lying) if changed or (handled and handled.values) else None
        if handled:
            text = wording.notice(handled.kind, handled.counts_as)
            return [Remark(text, handled.values, shown, turned=handled.kind == "turned")]
        return [Remark("", values, shown)] if changed and self._rest else []

    def _if_blind(self, rest: Rest) -> list[News]:
        """The dice that lay there before a long gap have gone, and may have been thrown and taken up in it."""
        if not (self._look and self._look.blind and self._expected):
            return []
        nothing = ObservedThrow(Reading("unsure", ()), self._expected, rest.t - BLIND_S)
        return [OpenQuestion("blind", wording.QUESTIONS["blind"], nothing)]

    def _observed(self, shown: Throw | Question | Rest, moments: Sequence[Array] = ()) -> ObservedThrow:
        expected = self._expected
        assert expected
        self._area = area = Crop.of_play(self._rig, shown.reading)
        image, reading = cropped(np.asarray(shown.picture), shown.reading, area)
        names = (self._keep(encode(area.cut(moment, MOMENT_PX))) for moment in moments)
        die_name = SIMULATED + expected.die if self._simulated else self._taught.get(expected.die, "")
        picture = self._keep(encode(image))
        return ObservedThrow(reading, expected, shown.t, image, picture, (*filter(None, names),), die_name)
