"""Test rolls: the reader, with the new rig, says what it sees, and a person says whether that is so."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from math import hypot
from typing import Literal

from calibration import Rig
from calibration.advice import Grade
from calibration.lens import Array
from hardware.buttons import Button
from station.storage.taught import load_taught
from station.ui.toolkit import theme, widgets
from station.ui.toolkit.canvas import Canvas, Placed
from station.ui.toolkit.rect import Rect
from station.ui.toolkit.screen import Bind, Keys
from station.ui.wizard import parts
from station.ui.wizard.host import WizardHost, simulated_hand, taught_name
from station.ui.wizard.live import Live
from vision.reader import Reader
from vision.reading import FACES, FOULS, DieKind, Reading


@dataclass(frozen=True)
class TrialRoll:
    name: str
    die: DieKind
    count: int
    request: str
    propped: bool = False

    @property
    def foul(self) -> Literal["cocked"] | None:
        return "cocked" if self.propped else None


TRIALS = (
    TrialRoll("d12 thrown", "d12", 1, "Throw the d12."),
    TrialRoll("d12 in a corner", "d12", 1, "Lay the d12 flat, tight in a corner."),
    TrialRoll("d12 propped", "d12", 1, "Lean the d12 on a wall, so that it is plainly not flat.", propped=True),
    TrialRoll("d6 thrown", "d6", 5, "Empty the box, then throw five d6."),
    TrialRoll("d6 in the corners", "d6", 4, "Lay one d6 flat in each corner, and take the fifth out."),
    TrialRoll("d6 propped", "d6", 1, "Leave one d6, leaning on a wall so that it is plainly not flat.", propped=True),
)
Results = dict[
    TrialRoll, Grade
]  # good: right; fair: the reader would have asked; poor: wrong. Skipped ones are absent.
REASONS = {"cocked": "not flat", "stacked": "on another die", "outside": "out of the box"}


def reader_for(host: WizardHost, rig: Rig, die: DieKind) -> Reader:
    name = taught_name(host, die)
    return Reader(die, rig, load_taught(name, die) if name else None)


def unmoved(one: Reading, other: Reading) -> bool:
    return len(one.dice) == len(other.dice) and all(
        any(hypot(die.x - twin.x, die.y - twin.y) < 0.1 * die.size for twin in other.dice) for die in one.dice
    )


def values_of(reading: Reading) -> list[int]:
    return sorted(die.value for die in reading.dice)


def ring_dice(canvas: Canvas, placed: Placed, reading: Reading) -> None:
    for die in reading.dice:
        colour = {"ok": theme.GOOD, "unsure": theme.ASK}.get(die.status, theme.BAD)
        canvas.circle(placed.at(die.x, die.y), max(9, die.size * placed.zoom), colour, 2.5)


class Rolls(Live[Reading]):
    title, subtitle = "Test rolls", parts.step("Test")

    def __init__(
        self, host: WizardHost, rig: Rig, dice: tuple[DieKind, ...], done: Callable[[Results], object]
    ) -> None:
        super().__init__(host)
        self.done, self.reader = done, cache(partial(reader_for, host, rig))
        self.trials = [trial for trial in TRIALS if trial.die in dice]
        self.results: Results = {}
        self.index = 0
        self.reading: Reading | None = None
        self.steady = False
        self._judged: Reading | None = None  # the dice as they lay at the last answer, until they are moved

    @property
    def trial(self) -> TrialRoll:
        return self.trials[self.index]

    @property
    def ready(self) -> Reading | None:
        """The reading to be judged, once the dice have come to rest."""
        at_rest = self.steady and not self._judged and self.image is not None and not self.trouble
        return self.reading if at_rest else None

    def study(self, image: Array) -> Reading:
        trial = self.trial
        return self.reader(trial.die).read(image, trial.count)

    def learn(self, finding: Reading) -> None:
        before, self.reading = self.reading, finding
        self.steady = bool(before and unmoved(before, finding))
        if self._judged and not unmoved(self._judged, finding):
            self._judged = None

    def keys(self) -> Keys:
        keys = {
            Button.UNDO: Bind("Back", partial(self._go, -1) if self.index else self.close),
            Button.MENU: Bind("Skip", partial(self._answer, None)),
        }
        if hand := simulated_hand(self.host):
            trial = self.trial
            keys[Button.UP] = Bind("Throw", partial(hand.roll, trial.die, trial.count, foul=trial.foul))
        if reading := self.ready:
            keys[Button.DOWN] = Bind("Wrong", partial(self._answer, Grade.POOR))
            if len(reading.dice) == self.trial.count and reading.verdict == "unsure":
                keys[Button.CONFIRM] = Bind("Next", partial(self._answer, Grade.FAIR))
            elif len(reading.dice) == self.trial.count and (reading.verdict == "reroll") == self.trial.propped:
                keys[Button.CONFIRM] = Bind("Right", partial(self._answer, Grade.GOOD))
        return keys

    def _answer(self, grade: Grade | None) -> None:
        self.results.pop(self.trial, None)
        if grade is not None:
            self.results[self.trial] = grade
            self._judged = self.reading if self.reading and self.reading.dice else None
        if self.index + 1 < len(self.trials):
            self._go(1)
        else:
            self.close()
            self.done(self.results)

    def _go(self, step: int) -> None:
        self.forget()
        self.index, self.reading, self.steady = self.index + step, None, False

    def draw(self, canvas: Canvas, area: Rect) -> None:
        picture, side, below = parts.layout(area)
        if (placed := self.draw_picture(canvas, picture)) and self.reading:
            ring_dice(canvas, placed, self.reading)
        canvas.panel(side, theme.PANEL)
        progress, side = side.inset(14).cut_top(26, 10)
        for cell, trial in zip(progress.columns(len(self.trials), 8, most=26), self.trials, strict=True):
            if trial is self.trial or trial in self.results:
                parts.mark(canvas, cell, None if trial is self.trial else self.results[trial])
            else:
                canvas.circle(cell.centre, cell.w / 2, theme.RAISED)
        dice, side = side.cut_bottom(96 if self.trial.count == 1 else 60, 8)
        canvas.paragraph(self.trial.request, side, 24, bold=True)
        values = values_of(self.ready)[: self.trial.count] if self.ready else []
        for index, cell in enumerate(dice.columns(self.trial.count, 6)):
            widgets.die(canvas, cell, FACES[self.trial.die], values[index] if index < len(values) else None)
        parts.advise(canvas, below, *self._advice())

    def _advice(self) -> tuple[Grade | None, str]:
        reading, trial = self.ready, self.trial
        if self.trouble:
            return Grade.POOR, self.trouble
        if self.reading and not self.reading.pose:
            return Grade.FAIR, "The box cannot be seen. Lay it flat under the camera."
        if self._judged:
            return None, "That one is done. Move the dice for the next."
        if not reading or not reading.dice:
            return None, "Waiting for the dice. Take your hand away once they are in."
        if len(reading.dice) != trial.count:
            return Grade.FAIR, f"It sees {len(reading.dice)}, and wants {trial.count}. If that is not so, press Wrong."
        if reading.verdict == "unsure":
            return Grade.FAIR, "It is not sure of this, and in a game it would ask."
        foul = next((REASONS[die.status] for die in reading.dice if die.status in FOULS), None)
        if trial.propped and foul:
            return Grade.GOOD, f"It calls a re-roll: the die is {foul}. Is that right?"
        if trial.propped:
            return Grade.FAIR, "It takes the die to be flat. If it plainly leans, press Wrong."
        if foul:
            return Grade.FAIR, f"It sees a die {foul}. If so, try again; if not, press Wrong."
        return Grade.GOOD, f"It reads {' '.join(map(str, values_of(reading)))}. Is that right?"
