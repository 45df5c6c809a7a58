"""When to speak. A plain roll is called at once; anything else waits for hands to go, and for stragglers."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from vision.follow.box import BoxFollower
from vision.follow.events import Image, Notice, Question, Rest, Sighting, Throw
from vision.follow.evidence import Evidence
from vision.follow.explain import explain
from vision.follow.explanation import Explanation
from vision.follow.follower import Follower, Report
from vision.follow.observation import Observation
from vision.follow.standing import Standing
from vision.follow.thresholds import FOUL_S, HANDS_AWAY_S, LINGER_S, MISSING_S, STRAGGLER_S
from vision.questions import LATE_S, QUESTIONS
from vision.reading import Reading, SeenDie

MOMENTS = 4


class Caller:
    def __init__(
        self, count: int, follower: Follower, box: BoxFollower,
        explain: Callable[[Standing, Evidence], Explanation] = explain,
    ) -> None:  # fmt: skip
        self.standing, self.glancing = Standing(count), False
        self.rest: Rest | None = None
        self._follower, self._box, self._explain, self._called_at = follower, box, explain, -math.inf
        self._report: Report | None = None
        self._explained: tuple[Standing, Evidence, Explanation] | None = None
        self._suspected_at = math.inf  # since when the explanations have told of a throw

    def restart(self, die_px: float) -> None:
        self._follower.restart(die_px)
        self.standing, self._report = self.standing.after_a_gap(), None

    def see(self, observation: Observation, image: Image) -> list[Sighting]:
        standing, activity = self.standing, self._follower.activity
        in_play = self._in_play(observation.t)
        report = self._report = self._follower.see(observation, image, standing.count, in_play, self.glancing)
        news: list[Sighting] = [*self._box.check(image, observation, activity.changed_at)] if activity.quiet else []
        if report and self._is_due(report, told := self._explanation(report.evidence)):
            news += self._call(report, told) if told.story or told.question else self._take_stock(told, image)
        return news

    def finish(self) -> list[Sighting]:
        """Call a whole roll that was only waiting to see that it stays."""
        told = self._report and self._explanation(self._report.evidence)
        whole = told and told.story and not told.story.missing and told.question != "moved"
        return self._call(self._report, told) if self._report and told and whole else []

    def _in_play(self, t: float) -> list[SeenDie]:
        """The keepers, and a roll that has only just been called, which a die too many may yet join."""
        known, fresh = self.standing.in_game or self._called_at > -math.inf, t - self._called_at < LATE_S
        return [die.seen for die in self.standing.dice if fresh or (known and die.stands)]

    def _explanation(self, evidence: Evidence) -> Explanation:
        if not (self._explained and self._explained[0] is self.standing and self._explained[1] is evidence):
            self._explained = self.standing, evidence, self._explain(self.standing, evidence)
        return self._explained[2]

    def _is_due(self, report: Report, told: Explanation) -> bool:
        t, story = self._follower.activity.t, told.story
        self._suspected_at = min(self._suspected_at, t) if story else math.inf
        if not story:
            return report.quiet
        thrown = {die.id for die in story.casting.thrown}
        still_s = report.still_s if thrown else min(report.still_s, t - self._suspected_at + HANDS_AWAY_S)
        if not thrown.isdisjoint(report.taken) and (story.cause != "unseen" or (report.calm and still_s > FOUL_S)):
            return True  # the players have seen the roll, so it is now or never
        short, in_doubt = bool(story.missing or story.hidden), not thrown.isdisjoint(report.doubted)
        if not (short or in_doubt or told.question):
            return report.calm or still_s > STRAGGLER_S
        if still_s > LINGER_S * (2 if short or in_doubt else 1) and report.calm and told.question != "moved":
            return True
        if told.question == "missing" and not thrown and self._has_just_gone(report):
            return False  # it may have been rolled into the hand, and be about to be thrown
        more_may_come = story.cause in ("out", "unseen", "unthrown") or (bool(story.hidden) and bool(told.question))
        patience = MISSING_S if more_may_come else FOUL_S if in_doubt else 0
        return report.quiet and still_s >= patience and (self._box.lost or not (self._box.missing and in_doubt))

    def _has_just_gone(self, report: Report) -> bool:
        """Whether a die that lay there at the last rest does not now."""
        lying = {die.id for die in report.evidence.dice}
        return any(die.id is not None and die.id not in lying for die in self.standing.dice)

    def _call(self, report: Report, told: Explanation) -> list[Sighting]:
        t, picture, reading = self._follower.activity.t, np.asarray(report.picture), told.reading
        pictures = picture, self._follower.film.pictures(MOMENTS)
        in_view = [die.seen for die in told.standing.dice[: len(reading.dice)] if die.id is not None]
        self.rest, self._called_at = Rest(t, Reading("ok", tuple(in_view), 0, reading.pose), picture), t
        self._settle(told)
        if told.question:
            return [Question(t, told.question, reading.note, told.options, reading, *pictures)]
        return [Throw(t, reading, *pictures)]

    def _take_stock(self, told: Explanation, image: Image) -> list[Sighting]:
        """Nothing was thrown. If the dice are other than they were, the screen says that nothing counted."""
        t, glancing, dice = self._follower.activity.t, self.glancing, told.reading.dice
        values = tuple(die.value for die in dice) if len(dice) == self.standing.count else ()
        self.rest = Rest(t, told.reading, image)
        self._settle(told)
        if glancing and values:
            reading = replace(told.reading, verdict="unsure")
            return [Question(t, "lying", QUESTIONS["lying"], (values,), reading, np.asarray(image))]
        if told.turned:
            return [
                Notice(t, "turned", f"A die was turned over. It still counts as {told.turned}.", values, told.turned)
            ]
        return [Notice(t, "placed", "I did not see a throw.", values)] if told.changed else []

    def _settle(self, told: Explanation) -> None:
        thrown = bool(told.story) and told.question != "moved"
        self.standing, self.glancing, self._report = told.standing, False, None
        self._suspected_at = math.inf
        self._follower.settle([die.id for die in told.standing.dice if die.id is not None], thrown)
