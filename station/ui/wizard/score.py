"""The score for a set-up, and what may be done with it."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from calibration.advice import Check, Grade, worst
from station.ui.toolkit import theme, widgets
from station.ui.toolkit.canvas import Canvas
from station.ui.toolkit.menu import Menu, MenuItem
from station.ui.toolkit.rect import Rect
from station.ui.wizard import parts
from station.ui.wizard.rolls import Results

LEAST_ROLLS = 2
FAILING = 49


@dataclass(frozen=True)
class Assessment:
    """Half of the points are for the picture and half for the test rolls. Anything poor fails the set-up."""

    picture: Sequence[Check]
    rolls: Results

    @property
    def checks(self) -> list[Check]:
        return [*self.picture, self._rolls()]

    @property
    def passed(self) -> bool:
        return worst(self.checks).grade > Grade.POOR

    @property
    def points(self) -> int:
        picture, rolls = fmean(check.grade for check in self.picture), fmean(self.rolls.values() or [Grade.POOR])
        points = round(50 * (picture + rolls) / Grade.GOOD)
        return points if self.passed else points * FAILING // 100

    def _rolls(self) -> Check:
        right, asked, wrong = (
            [trial.name for trial, got in self.rolls.items() if got is grade] for grade in reversed(Grade)
        )
        found = f"{len(right)} of {len(self.rolls)} right"
        if wrong:
            return Check("Rolls", Grade.POOR, found, f"It got these wrong: {', '.join(wrong)}.")
        if len(right) < LEAST_ROLLS:
            return Check("Rolls", Grade.POOR, found, f"At least {LEAST_ROLLS} test rolls must be read right.")
        if asked:
            return Check("Rolls", Grade.FAIR, found, f"It was unsure of: {', '.join(asked)}. Teaching the die helps.")
        return Check("Rolls", Grade.GOOD, found)


class ScoreScreen(Menu):
    subtitle = parts.step("Score")

    def __init__(self, score: Assessment, choices: Sequence[MenuItem]) -> None:
        super().__init__("The set-up has passed" if score.passed else "The set-up has not passed", choices)
        self.score = score

    def draw(self, canvas: Canvas, area: Rect) -> None:
        left, side, below = parts.layout(area)
        parts.list_checks(canvas, side, self.score.checks)
        check = worst(self.score.checks)
        parts.advise(canvas, below, check.grade, check.advice or "Everything is in order.")
        colour = theme.GOOD if self.score.passed else theme.BAD
        top, left = left.cut_top(76, 10)
        canvas.panel(top, theme.PANEL)
        points, rest = top.inset(16, 8).cut_left(110, theme.GAP)
        canvas.text(str(self.score.points), points, 58, colour, True, "centre")
        words, meter = rest.rows(2)
        canvas.text("points out of 100", words, 19, theme.MUTED)
        widgets.meter(canvas, meter.middle(meter.w, 12), self.score.points / 100, colour)
        self.draw_list(canvas, left)
