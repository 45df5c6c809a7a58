"""Aiming the camera, with a live picture and advice, and saying whether there is a tray."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from calibration import Rig, RigError
from calibration.advice import Check, Grade, judge, judge_light, worst
from calibration.lens import Array
from calibration.quality import thumbnail
from hardware.buttons import Button
from station.ui.toolkit import theme
from station.ui.toolkit.canvas import Canvas
from station.ui.toolkit.rect import Rect
from station.ui.toolkit.screen import Bind, Keys
from station.ui.wizard import parts
from station.ui.wizard.holding import draw_holding
from station.ui.wizard.host import WizardHost, camera_info, known_fov, refocus, simulated_hand
from station.ui.wizard.in_view import shows_dice
from station.ui.wizard.live import Live, sentence
from vision.table.levelling import NoDiceError
from vision.table.survey import NoTrayError, survey

REFOCUS_AFTER = 0.15  # a change of height, as a share
NO_DICE = "No dice are in view. Drop some in; if they are there, bring the camera nearer, or refocus."


@dataclass(frozen=True)
class Sight:
    """What one picture says of the aim. There is no rig, not even a rough one, unless it shows dice."""

    checks: list[Check]
    rig: Rig | None = None


class AimScreen(Live[Sight]):
    """`tray` says whether the dice land in one. Their size is not asked for: they are the unit of length."""

    title = "Aim the camera"

    def __init__(self, host: WizardHost, then: Callable[[], object]) -> None:
        super().__init__(host)
        self.subtitle, self.then = parts.step(host, "Aim"), then
        self.tray = not host.rig or host.rig.shape != "none"
        self.sight = Sight([])
        self.recent: deque[Array] = deque(maxlen=9)
        self._focused_at: float | None = None
        refocus(host)
        if hand := simulated_hand(host):
            hand.roll("d6", 5)

    def frame(self, image: Array) -> None:
        super().frame(image)
        self.recent.append(thumbnail(image))

    def keys(self) -> Keys:
        keys = super().keys()
        if camera_info(self.host):
            keys[Button.UP] = Bind("Refocus", partial(refocus, self.host))
        keys[Button.DOWN] = Bind("No tray" if self.tray else "A tray", self._change_tray)
        if self.image is not None:
            poor = self.sight.checks and worst(self.sight.checks).grade is Grade.POOR
            keys[Button.CONFIRM] = Bind("Go on anyway" if poor else "Next", self.then)
        return keys

    def _change_tray(self) -> None:
        self.tray, self.sight = not self.tray, Sight([])
        self.forget()

    def study(self, image: Array) -> Sight:
        recent = list(self.recent.copy())
        no_dice = Sight([judge_light(image, recent), Check("View", Grade.POOR, "no dice", NO_DICE)])
        if not shows_dice(image):
            return no_dice
        try:
            rig = survey([image], tray=self.tray, fov_deg=known_fov(self.host))
        except NoTrayError as error:
            advice = f"{sentence(error)} Show all of the tray, or choose No tray."
            others = [check for check in judge(image, error.rig, recent) if check.name not in ("View", "Glare")]
            return Sight([Check("View", Grade.POOR, "no tray", advice), *others], error.rig)
        except NoDiceError:
            return no_dice
        except RigError as error:
            return Sight([judge_light(image, recent), Check("View", Grade.POOR, "unusable", sentence(error))])
        return Sight(judge(image, rig, recent), rig)

    def learn(self, finding: Sight) -> None:
        before, self.sight = self.sight.rig, finding
        if before and finding.rig:
            height = float(finding.rig.pose.camera_mm[2])
            self._focused_at = self._focused_at or height
            resting = abs(height / before.pose.camera_mm[2] - 1) < REFOCUS_AFTER / 4
            if resting and abs(height / self._focused_at - 1) > REFOCUS_AFTER:
                self._focused_at = height
                refocus(self.host)

    def draw(self, canvas: Canvas, area: Rect) -> None:
        picture, side, below = parts.layout(area)
        choice, side = side.cut_top(24, 6)
        chosen = "Dice in a tray" if self.tray else "A bare table or a lawn"
        canvas.text(chosen, choice, 19, theme.GOLD, True, "centre")
        if (placed := self.draw_picture(canvas, picture)) and self.sight.rig:
            parts.trace_floor(canvas, placed, self.sight.rig)
            parts.list_checks(canvas, side, self.sight.checks)
        else:
            draw_holding(canvas, side)
        parts.advise(canvas, below, *self._advice())

    def _advice(self) -> tuple[Grade | None, str]:
        if self.trouble:
            return Grade.POOR, self.trouble
        if self.image is None or not self.sight.checks:
            where = "the tray" if self.tray else "where the dice will land"
            return None, f"Point the camera down at {where}, and drop the dice in view."
        if (check := worst(self.sight.checks)).advice:
            return check.grade, check.advice
        if (info := camera_info(self.host)) and info.warnings:
            return Grade.FAIR, info.warnings[0]
        return Grade.GOOD, "That is a good view. Fix the camera there."
