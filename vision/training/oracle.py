"""Answers the follower from the truth, and notes each case with its answer."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import NamedTuple, cast

import numpy as np

from hardware.simulator.render.arrays import Rng
from vision.follow import Notice, Question, Throw
from vision.follow.clues import Case, Clues, Earlier, clues_of, names_over_time
from vision.follow.evidence import FATES, NOVEL, Evidence, Fate, Origin, Origins
from vision.follow.explain import Outcome, explain, outcome_of
from vision.follow.explanation import Explanation
from vision.follow.judge import Chances
from vision.follow.readings import RestingDie
from vision.follow.standing import EARLIER_ROLL, Standing
from vision.follow.stories import Story, stories, weighed
from vision.reading import Array
from vision.training.playback import NO_LIFE, Hardship, Playback
from vision.training.recording import Act, Life, Recording, TrueDie

HESITANT = 0.35  # the share of acts in which it waits as it would if it were unsure
ONE_HANDFUL = 0.1  # the share of trials in which the hand seems never to have left, as a quick one does not
STAGED = 0.15  # the weight in the priors of an act that is staged for the judge, far more often than it happens
DOUBT = 1e-7


class _Guesses(dict[str, float]):
    """Priors that serve until some have been fitted: the judge is believed, and all else is somewhat unlikely."""

    def __missing__(self, fact: str) -> float:
        return 1 if fact in ("threw", "origins", "fate") else 0 if fact == "a throw" else -2


GUESSES = _Guesses({"a throw": 0})


class Example(NamedTuple):
    clues: Clues
    of_hands: tuple[Array, ...]  # which of its scenes' clues, and which of its spots', are about a hand or cup
    threw: Array
    fate: Array
    origins: Array  # for each die, which of its origins are true; two dice that show the same face may change places


class Trial(NamedTuple):
    """What a judge made of a rest, and what the sheet should have."""

    standing: Standing
    evidence: Evidence
    outcome: Outcome
    overrun: bool  # whether the turn truly went on past its last roll
    weight: float

    def bears_out(self, story: Story) -> bool:
        possible = self.overrun or not story.facts.get("a roll too many")
        return possible and outcome_of(story, self.standing) == self.outcome


@dataclass
class Oracle:
    """With a `judge`, it notes trials of that in place of examples."""

    rng: Rng
    judge: Callable[[Case], Chances] | None = None
    examples: list[Example] = field(default_factory=list)
    trials: list[Trial] = field(default_factory=list)
    _untold: dict[Life, tuple[float, Act]] = field(default_factory=dict)  # when and in which act each was thrown
    _hesitant: bool = False
    _weight: float = 1
    _of_hands: tuple[Array, ...] = ()

    def study(self, recording: Recording, hardship: Hardship) -> None:
        playback = self._playback = Playback(recording, self.rng, hardship, self._answer, self._explain)
        self._untold = {}
        for act in recording.acts:
            self._untold |= {life: (t, act) for life, t in act.thrown.items()}
            self._hesitant, known = self.rng.random() < HESITANT, (len(self.examples), len(self.trials))
            self._weight = STAGED if _is_staged(act) else 1
            for sighting in playback.play(act):
                if not isinstance(sighting, Notice):
                    self._tell(sighting)
            if not (recording.walls or _box_stays(act)):  # dice that ride in an invisible box teach nothing true
                del self.examples[known[0] :], self.trials[known[1] :]

    def _tell(self, sighting: Throw | Question) -> None:
        """A die that is still on its way when its throw is called will be a throw of its own."""
        shown = {die.life for die in sighting.reading.dice if isinstance(die, TrueDie)}
        self._untold = {
            life: (t, act)
            for life, (t, act) in self._untold.items()
            if life not in shown and act.outcome and sighting.t < (t if life in act.out else act.outcome.t - 0.3)
        }

    def _answer(self, case: Case) -> Chances:
        begun = {life: each for life, each in self._untold.items() if case.film.began - 0.5 < each[0] < case.t}
        self._act = max(begun.values(), key=lambda each: each[0])[1] if begun else None
        thrown = {life for life in self._act.thrown if life in self._untold} if self._act else set()
        absent = thrown - {_true(die).life for die in case.dice if not _true(die).held}
        fate: Fate = "unseen" if absent else "none"
        if self._act and absent:
            fate = "out" if absent & self._act.out else "snatched" if "snatch" in self._act.name else fate
        names: list[Origin] = [*NOVEL, *(die.track.id for die in case.earlier)]
        truths = [_origins(die, case, thrown) for die in case.dice]
        if self.judge:
            self._judged = case, self.judge(case)
        elif case.dice or self.rng.random() < (0.6 if case.hands_away else 0.2):  # empty cases would swamp the rest
            self._note(case, bool(begun), fate, [[name in true for name in names] for true in truths])
        chances = [{name: 1.0 if name in true else DOUBT for name in names} for true in truths]
        fates = {each: 1.0 if each == fate else DOUBT for each in FATES}
        just_begun = not case.dice and fate == "unseen" and case.t < min(t for t, _ in begun.values()) + 0.4
        noticed = begun and not (just_begun and self._hesitant)
        return Chances(1 - DOUBT if noticed else DOUBT, fates, [Origins(each, each) for each in chances])

    def _note(self, case: Case, threw: bool, fate: Fate, origins: list[list[bool]]) -> None:
        self._of_hands = self._of_hands or tuple(_about_hands(names) for names in names_over_time(case))
        clues = Clues(*(part.astype(np.float16) for part in clues_of(case)))
        true = np.array(origins, bool).reshape(-1, len(NOVEL) + len(case.earlier))
        self.examples.append(Example(clues, self._of_hands, np.array(int(threw)), np.array(FATES.index(fate)), true))

    def _explain(self, standing: Standing, evidence: Evidence) -> Explanation:
        if self.judge:
            outcome, overrun = self._outcome(standing, evidence), self._playback.overrun
            trial = Trial(standing, self._as_judged(evidence), outcome, overrun, self._weight)
            self.trials.append(_in_one_handful(trial) if self.rng.random() < ONE_HANDFUL else trial)
        told = explain(standing, evidence, GUESSES)
        return replace(told, question=told.question or "handled") if told.story and self._hesitant else told

    def _as_judged(self, evidence: Evidence) -> Evidence:
        case, chances = self._judged
        origins = dict(zip((die.track.id for die in case.dice), chances.origins, strict=True))
        dice = tuple(replace(die, origins=origins.get(die.id, die.origins)) for die in evidence.dice)
        return replace(evidence, dice=dice, threw=chances.threw, fates=chances.fates)

    def _outcome(self, standing: Standing, evidence: Evidence) -> Outcome:
        """The evidence does not say which dice were kept out of sight."""
        told = [story for _, story in weighed(list(stories(standing, evidence)), GUESSES)]
        truth = self._act.outcome.values if self._act and self._act.outcome else ()
        alike = (story for story in told if story.casting is told[0].casting and story.cause == told[0].cause)
        return outcome_of(next((each for each in alike if tuple(sorted(each.values)) == truth), told[0]), standing)


def _in_one_handful(trial: Trial) -> Trial:
    standing, evidence = trial.standing, trial.evidence
    dice = tuple(die if die.handful == EARLIER_ROLL else replace(die, handful=0) for die in standing.dice)
    handfuls = dict.fromkeys(evidence.handfuls, 0)
    return trial._replace(standing=replace(standing, dice=dice), evidence=replace(evidence, handfuls=handfuls))


def _is_staged(act: Act) -> bool:
    if not act.outcome:
        return act.name not in ("start", "fidget", "slide", "turn_box", "collect", "reach_in")
    return act.outcome.foul == "dropped" or any(twist in act.name for twist in ("knock", "snatch", "extra", "same"))


def _box_stays(act: Act) -> bool:
    places = [truth.pose.translation for *_, truth in act.frames]
    return not places or bool(np.allclose(places, places[0], atol=0.5))


def _about_hands(names: list[str]) -> Array:
    return np.array([name.startswith(("hand", "cup")) for name in names])


def _origins(die: RestingDie, case: Case, thrown: set[Life]) -> set[Origin]:
    true = _true(die)
    if true.held or true.life == NO_LIFE:
        return {"nothing"}
    if true.life in thrown:
        return {"thrown"}
    same = [each for each in case.earlier if _true(each).life == true.life]
    if not same:
        return {"brought"}
    lives = {_true(each).life for each in case.dice}
    twins = (each for each in case.earlier if each.seen.value == same[0].seen.value and _true(each).life in lives)
    return {each.track.id for each in twins}


def _true(die: RestingDie | Earlier) -> TrueDie:
    return cast(TrueDie, die.seen)
