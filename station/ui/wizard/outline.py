"""Makes a rig from a still picture, and shows it for a yes."""

from collections.abc import Callable
from functools import partial

from calibration import Rig
from calibration.advice import Grade
from hardware.buttons import Button
from station.ui.toolkit import theme
from station.ui.toolkit.canvas import Canvas
from station.ui.toolkit.rect import Rect
from station.ui.toolkit.screen import Bind, Keys, Screen
from station.ui.wizard import parts
from station.ui.wizard.draft import EmptyShot
from station.ui.wizard.host import WizardHost
from station.ui.wizard.live import sentence


class Outline(Screen):
    title, subtitle = "Check the outline", parts.step("Outline")

    def __init__(
        self, host: WizardHost, shot: EmptyShot, right: Callable[[Rig], object], by_hand: Callable[[Rig | None], object]
    ) -> None:
        self.shot, self.right, self.by_hand = shot, right, by_hand
        self.rig: Rig | None = None
        self.trouble = ""
        host.jobs.run(shot.rig, self._surveyed)

    def _surveyed(self, result: Rig | Exception) -> None:
        if isinstance(result, Exception):
            self.trouble = sentence(result)
        else:
            self.rig = result

    def keys(self) -> Keys:
        keys = super().keys()
        if self.rig:
            keys[Button.CONFIRM] = Bind("Yes", partial(self.right, self.rig))
        if self.rig or self.trouble:
            keys[Button.MENU] = Bind("By hand", partial(self.by_hand, self.rig))
        return keys

    def draw(self, canvas: Canvas, area: Rect) -> None:
        picture, side, below = parts.layout(area)
        canvas.panel(picture, theme.NIGHT)
        placed, rig = canvas.picture(self.shot.picture, picture.inset(4)), self.rig
        if not rig:
            working = None, "Measuring the box and the lens\N{HORIZONTAL ELLIPSIS}"
            parts.advise(canvas, below, *((Grade.POOR, self.trouble) if self.trouble else working))
            return
        parts.trace_floor(canvas, placed, rig)
        facts, side = side.cut_bottom(44, 6)
        lens = "about " * bool(rig.fov_doubt_deg) + f"{rig.lens.fov_deg:.0f}\N{DEGREE SIGN}"
        bend = abs(rig.lens.distortion) * float(rig.lens.centre @ rig.lens.centre) / rig.lens.focal**2
        text = f"Camera {rig.pose.camera_mm[2] / 10:.0f} cm over the felt\nLens {lens}, distortion {bend:.0%}"
        canvas.paragraph(text, facts, 17, theme.MUTED, align="centre")
        by_row = sorted(rig.outline(rig.pose).tolist(), key=lambda corner: corner[1])
        for row, corners in zip(side.fit(1, 1).rows(2, 6), (by_row[:2], by_row[2:]), strict=True):
            for cell, corner in zip(row.columns(2, 6), sorted(corners), strict=True):
                loupe = parts.close_up(canvas, cell, self.shot.picture, corner, 3 * rig.die_pixels(rig.pose))
                parts.cross_hairs(canvas, loupe.rect.centre, 18)
        question = "Is each cross on a corner of the felt?"
        if rig.fixed:
            parts.advise(canvas, below, Grade.FAIR, f"{question} This box cannot be followed, so it must not be moved.")
        else:
            parts.advise(canvas, below, None, question)
