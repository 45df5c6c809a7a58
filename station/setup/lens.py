"""Settles a field of view that the camera does not know and one picture could not tell."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from calibration import Rig
from calibration.advice import SURE_FOV_DEG, Grade
from calibration.lens import Array
from calibration.survey import FOV_RANGE_DEG, height_range_mm
from station.display import theme
from station.display.box import Box
from station.display.canvas import Canvas
from station.display.menu import Item, Menu
from station.setup import parts
from station.setup.draft import Survey
from station.setup.host import Host
from station.setup.live import Live
from station.setup.number import Number

DEGREE = "\N{DEGREE SIGN}"


class LensMenu(Menu):
    subtitle = parts.step("Outline")

    def __init__(
        self, host: Host, survey: Survey, rig: Rig, again: Callable[[Survey], object], keep: Callable[[], object]
    ) -> None:
        fov, doubt, height = rig.lens.fov_deg, rig.fov_doubt_deg, rig.pose.camera_mm[2]
        tilt = Tilt(host, survey, lambda found: again(replace(survey, fov_deg=found)))
        tape = "Measure from the lens straight down to the felt."
        by_height = Number(
            "Camera's height", tape, height, " mm", height_range_mm(rig.box_mm),
            lambda found: again(replace(survey, height_mm=found)),
        )  # fmt: skip
        leaflet = "The angle across the picture, from left to right. Leaflets often give the diagonal, which is larger."
        by_angle = Number(
            "Field of view", leaflet, fov, DEGREE, FOV_RANGE_DEG, lambda found: again(replace(survey, fov_deg=found))
        )
        guess = f"{fov:.0f}{DEGREE} \N{PLUS-MINUS SIGN} {doubt:.0f}{DEGREE}"
        items = [
            Item("Tilt the box", partial(self.open, tilt), about="Needs only a thick book."),
            Item("Measure the height", partial(self.open, by_height), about="Needs a tape measure."),
            Item("Enter the angle", partial(self.open, by_angle), about="If the camera's leaflet gives it."),
            Item("Keep the estimate", keep, guess, "If it is far out, flat dice by a wall may be called cocked."),
        ]
        text = "The lens's angle tells flat dice from cocked ones, and this camera does not say what it is."
        super().__init__("How wide is the lens?", items[rig.fixed :], text)


class Tilt(Live[Rig]):
    """A slanted box shows enough perspective to give the field of view."""

    title, subtitle = "Tilt the box", parts.step("Outline")

    def __init__(self, host: Host, survey: Survey, done: Callable[[float], object]) -> None:
        super().__init__(host)
        self.survey, self.done = survey, done
        self.rig: Rig | None = None

    def study(self, image: Array) -> Rig:
        return replace(self.survey, picture=image, corners=None).rig()

    def learn(self, finding: Rig) -> None:
        before, self.rig = self.rig, finding
        sure = before and max(before.fov_doubt_deg, finding.fov_doubt_deg) < SURE_FOV_DEG
        if before and sure and abs(before.lens.fov_deg - finding.lens.fov_deg) < SURE_FOV_DEG:
            self.close()
            self.done((before.lens.fov_deg + finding.lens.fov_deg) / 2)

    def draw(self, canvas: Canvas, area: Box) -> None:
        picture, side, below = parts.layout(area)
        placed, rig = self.draw_picture(canvas, picture), None if self.trouble else self.rig
        canvas.panel(side, theme.PANEL)
        steps = "Prop one end of the empty box on a thick book. Leave the camera as it is.\n\n"
        canvas.paragraph(steps + "When the next screen shows, lay the box flat again.", side.inset(16))
        if placed and rig:
            parts.trace_floor(canvas, placed, rig)
        if self.trouble:
            parts.advise(canvas, below, Grade.FAIR, "Keep the whole floor in the picture, with your hands clear.")
        elif rig and rig.fov_doubt_deg < SURE_FOV_DEG:
            parts.advise(canvas, below, Grade.GOOD, "That is enough. Keep it still.")
        else:
            parts.advise(canvas, below, None, "Raise one end of the box further.")
