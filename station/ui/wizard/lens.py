"""Settles a field of view that the camera does not know and one picture could not tell."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from calibration import Rig
from calibration.advice import SURE_FOV_DEG, Grade
from calibration.calibrator import height_range_mm
from calibration.lens import Array
from calibration.limits import FOV_RANGE_DEG
from hardware.buttons import Button
from station.ui.toolkit import theme
from station.ui.toolkit.canvas import Canvas
from station.ui.toolkit.menu import Menu, MenuItem
from station.ui.toolkit.rect import Rect
from station.ui.toolkit.screen import Bind, Keys
from station.ui.wizard import parts
from station.ui.wizard.draft import EmptyShot
from station.ui.wizard.host import WizardHost
from station.ui.wizard.live import Live
from station.ui.wizard.number import Number

DEGREE = "\N{DEGREE SIGN}"


class LensMenu(Menu):
    subtitle = parts.step("Outline")

    def __init__(
        self,
        host: WizardHost,
        shot: EmptyShot,
        rig: Rig,
        again: Callable[[EmptyShot], object],
        keep: Callable[[], object],
    ) -> None:
        fov, doubt, height = rig.lens.fov_deg, rig.fov_doubt_deg, rig.pose.camera_mm[2]
        tilt = Tilt(host, shot, lambda found: again(replace(shot, fov_deg=found)))
        tape = "Measure from the lens straight down to the felt."
        by_height = Number(
            "Camera's height", tape, height, " mm", height_range_mm(rig.box_mm),
            lambda found: again(replace(shot, height_mm=found)),
        )  # fmt: skip
        leaflet = "The angle across the picture, from left to right. Leaflets often give the diagonal, which is larger."
        by_angle = Number(
            "Field of view", leaflet, fov, DEGREE, FOV_RANGE_DEG, lambda found: again(replace(shot, fov_deg=found))
        )
        guess = f"{fov:.0f}{DEGREE} \N{PLUS-MINUS SIGN} {doubt:.0f}{DEGREE}"
        items = [
            MenuItem("Tilt the box", partial(self.open, tilt), about="Needs only a thick book."),
            MenuItem("Measure the height", partial(self.open, by_height), about="Needs a tape measure."),
            MenuItem("Enter the angle", partial(self.open, by_angle), about="If the camera's leaflet gives it."),
            MenuItem("Keep the estimate", keep, guess, "If it is far out, flat dice by a wall may be called cocked."),
        ]
        text = "The lens's angle tells flat dice from cocked ones, and this camera does not say what it is."
        super().__init__("How wide is the lens?", items[rig.fixed :], text)


class Tilt(Live[Rig]):
    """A slanted box shows enough perspective to give the field of view."""

    title, subtitle = "Tilt the box", parts.step("Outline")

    def __init__(self, host: WizardHost, shot: EmptyShot, done: Callable[[float], object]) -> None:
        super().__init__(host)
        self.shot, self.done = shot, done
        self.rig: Rig | None = None
        self.fov_deg: float | None = None

    def study(self, image: Array) -> Rig:
        return replace(self.shot, picture=image, corners=None).rig()

    def learn(self, finding: Rig) -> None:
        before, self.rig = self.rig, finding
        if before and self.fov_deg is None:
            apart = abs(before.lens.fov_deg - finding.lens.fov_deg)
            if max(before.fov_doubt_deg, finding.fov_doubt_deg, apart) < SURE_FOV_DEG:
                self.fov_deg = (before.lens.fov_deg + finding.lens.fov_deg) / 2

    def keys(self) -> Keys:
        found = {Button.CONFIRM: Bind("Next", partial(self._finish, self.fov_deg))} if self.fov_deg else {}
        return super().keys() | found

    def _finish(self, fov_deg: float) -> None:
        self.close()
        self.done(fov_deg)

    def draw(self, canvas: Canvas, area: Rect) -> None:
        picture, side, below = parts.layout(area)
        if (placed := self.draw_picture(canvas, picture)) and self.rig and not self.trouble:
            parts.trace_floor(canvas, placed, self.rig)
        canvas.panel(side, theme.PANEL)
        request = "Prop one end of the empty box on a thick book. Leave the camera as it is."
        canvas.paragraph(request, side.inset(16), 24, bold=True)
        parts.advise(canvas, below, *self._advice())

    def _advice(self) -> tuple[Grade | None, str]:
        if self.fov_deg:
            return Grade.GOOD, f"The lens is {self.fov_deg:.0f}{DEGREE} wide. Lay the box flat again."
        if self.trouble:
            return Grade.FAIR, "Keep the whole floor in the picture, with your hands clear."
        if self.rig and self.rig.fov_doubt_deg < SURE_FOV_DEG:
            return None, "That is enough. Keep it still."
        return None, "Raise one end of the box further."
