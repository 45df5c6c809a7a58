"""Aiming the camera, with a live picture and advice."""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from calibration import BoxShapeError, NoBoxError, Rig, find_box
from calibration.advice import Check, Grade, judge, judge_light, worst
from calibration.lens import Array
from calibration.quality import thumbnail
from hardware.buttons import Button
from station.ui.toolkit import theme
from station.ui.toolkit.canvas import Canvas
from station.ui.toolkit.rect import Rect
from station.ui.toolkit.screen import Bind, Keys
from station.ui.wizard import parts
from station.ui.wizard.draft import Draft, EmptyShot
from station.ui.wizard.host import WizardHost, camera_info, refocus, simulated_hand
from station.ui.wizard.live import Live

REFOCUS_AFTER = 0.05  # a change of height, as a share
CUT_OFF = "The box is cut off. Raise the camera, and put the box in the middle."
NO_BOX = "No box is in sight. Put the empty box under the camera, with table showing all round it."


@dataclass(frozen=True)
class Sight:
    """What one picture says of the aim. There is no rig unless the box was found."""

    checks: list[Check]
    rig: Rig | None = None


class AimScreen(Live[Sight]):
    title, subtitle = "Aim the camera", parts.step("Aim")

    def __init__(
        self,
        host: WizardHost,
        draft: Draft,
        found: Callable[[EmptyShot], object],
        by_hand: Callable[[EmptyShot], object],
    ) -> None:
        super().__init__(host)
        self.draft, self.found, self.by_hand = draft, found, by_hand
        self.sight = Sight([])
        self.recent: deque[Array] = deque(maxlen=9)
        self._focused_at: float | None = None
        refocus(host)
        if hand := simulated_hand(host):
            hand.collect()

    def frame(self, image: Array) -> None:
        super().frame(image)
        self.recent.append(thumbnail(image))

    def keys(self) -> Keys:
        keys = super().keys()
        if camera_info(self.host):
            keys[Button.UP] = Bind("Refocus", partial(refocus, self.host))
        if self.image is not None:
            shot = self._survey(self.image)
            keys[Button.MENU] = Bind("By hand", partial(self.by_hand, shot))
            if self.sight.rig:
                good = worst(self.sight.checks).grade > Grade.POOR
                keys[Button.CONFIRM] = Bind("Next" if good else "Go on anyway", partial(self.found, shot))
        return keys

    def _survey(self, image: Array) -> EmptyShot:
        info = camera_info(self.host)
        return EmptyShot(self.draft, image, info.fov_deg if info else None)

    def study(self, image: Array) -> Sight:
        recent = list(self.recent.copy())
        try:
            rig = self._followed(image) or self._survey(image).rig()
        except NoBoxError as error:
            view = Check("View", Grade.POOR, *(("cut off", CUT_OFF) if error.cut_off else ("no box", NO_BOX)))
        except BoxShapeError as error:
            advice = "This floor is shaped like {:.0f} by {:.0f} mm. Go back and check the box's size."
            view = Check("View", Grade.POOR, "other shape", advice.format(*error.seen_mm))
        else:
            return Sight(judge(image, rig, recent), rig)
        light = judge_light(image, recent)
        return Sight([light, view] if light.grade is Grade.POOR else [view, light])

    def _followed(self, image: Array) -> Rig | None:
        """The last rig, moved to where the box is now: far quicker than a new survey."""
        rig = self.sight.rig
        if rig and rig.lens.size == image.shape[1::-1] and (pose := find_box(image, rig, rig.pose)):
            return replace(rig, pose=pose)
        return None

    def learn(self, finding: Sight) -> None:
        before, self.sight = self.sight.rig, finding
        if before and finding.rig:
            height = float(finding.rig.pose.camera_mm[2])
            self._focused_at = self._focused_at or height
            resting = abs(height / before.pose.camera_mm[2] - 1) < REFOCUS_AFTER / 10
            if resting and abs(height / self._focused_at - 1) > REFOCUS_AFTER:
                self._focused_at = height
                refocus(self.host)

    def draw(self, canvas: Canvas, area: Rect) -> None:
        picture, side, below = parts.layout(area)
        placed, rig = self.draw_picture(canvas, picture), self.sight.rig
        if placed and rig:
            angles = np.linspace(0, math.tau, 60, endpoint=False)
            sweep = np.column_stack([np.cos(angles), np.sin(angles)]) * math.hypot(*rig.box_mm) / 2
            parts.trace(canvas, placed, rig.to_pixels(sweep, rig.pose, rig.die_mm), theme.TEXT, 1)
            parts.trace_floor(canvas, placed, rig)
        if placed:
            parts.cross_hairs(canvas, placed.rect.centre, 14, theme.TEXT)
            parts.list_checks(canvas, side, self.sight.checks)
        parts.advise(canvas, below, *self._advice())

    def _advice(self) -> tuple[Grade | None, str]:
        if self.trouble:
            return Grade.POOR, self.trouble
        if self.image is None or not self.sight.checks:
            return None, "Put the empty box under the camera."
        if (check := worst(self.sight.checks)).advice:
            return check.grade, check.advice
        if (info := camera_info(self.host)) and info.warnings:
            return Grade.FAIR, info.warnings[0]
        return Grade.GOOD, "That is a good view. Fix the camera there, and keep the box empty."
