"""The order of the set-up's screens. Each opens over the last, so Back retraces the steps."""

from dataclasses import replace
from functools import partial

from calibration import Rig, find_box
from calibration.advice import SURE_FOV_DEG, judge
from hardware.buttons import Button
from station.ui.toolkit import theme
from station.ui.toolkit.canvas import Canvas
from station.ui.toolkit.menu import Menu, MenuItem
from station.ui.toolkit.rect import Rect
from station.ui.toolkit.screen import Bind, Keys, Screen
from station.ui.wizard import parts
from station.ui.wizard.aim import AimScreen
from station.ui.wizard.buttons import ButtonCheck
from station.ui.wizard.corners import Corners
from station.ui.wizard.draft import Draft, EmptyShot
from station.ui.wizard.gear import Gear
from station.ui.wizard.host import WizardHost
from station.ui.wizard.lens import LensMenu
from station.ui.wizard.outline import Outline
from station.ui.wizard.rolls import Results, Rolls
from station.ui.wizard.score import Assessment, ScoreScreen
from station.ui.wizard.teaching import teach


def set_up(host: WizardHost) -> Screen:
    """The guided set-up. It closes itself, and changes the station's rig only at its very end."""
    return Guide(host)


class Guide(Menu):
    wants_frames = True  # so that no dice are scored while the set-up is open

    def __init__(self, host: WizardHost) -> None:
        self.host, self.draft = host, Draft.like(host.rig)
        self._buttons_known = bool(host.rig) or not host.devices.buttons
        if host.rig:
            title, text = "Set-up", "The present set-up stays until a new one has passed. Any game waits for you."
            items = [MenuItem("Camera and box", self._gear), MenuItem("Buttons, lights and sound", self._buttons)]
        else:
            title = "Welcome to Dice Station"
            text = "Fetch the box and the dice. Until the camera is set up, rolls are entered with the buttons."
            items = [MenuItem("Set up", self._buttons, verb="Start"), MenuItem("Not now", self.close)]
        super().__init__(title, items, text)

    def keys(self) -> Keys:
        return super().keys() if self._buttons_known else {button: Bind("Start", self._buttons) for button in Button}

    def draw(self, canvas: Canvas, area: Rect) -> None:
        steps, area = area.cut_right(area.w * 0.42, theme.GAP)
        canvas.panel(steps, theme.PANEL)
        rows = steps.inset(18, 12).rows(len(parts.STEPS))
        for number, (row, name) in enumerate(zip(rows, parts.STEPS.values(), strict=True), 1):
            disc, row = row.cut_left(34, theme.GAP)
            canvas.circle(disc.centre, 17, theme.RAISED)
            canvas.text(str(number), disc, 19, theme.GOLD, True, "centre")
            canvas.text(name, row, 21)
        choices, area = area.cut_top(114, 20)
        self.draw_list(canvas, choices)
        canvas.paragraph(self.text, area.inset(theme.GAP, 0), 22, theme.MUTED)

    def _buttons(self) -> None:
        self._buttons_known = True
        self.open(ButtonCheck(self.host, partial(self._back_to, self) if self.host.rig else self._gear))

    def _back_to(self, screen: Screen) -> None:
        while self.stack.top is not screen:
            self.stack.top.close()

    def _gear(self) -> None:
        self.open(Gear(self.draft, self._aim))

    def _aim(self) -> None:
        self.aim = AimScreen(self.host, self.draft, self._outline, lambda shot: self._corners(shot, self.aim.sight.rig))
        self.open(self.aim)

    def _corners(self, shot: EmptyShot, rig: Rig | None) -> None:
        start = rig.outline(rig.pose) if rig else shot.corners
        self.open(Corners(shot.picture, start, lambda corners: self._outline(replace(shot, corners=corners))))

    def _outline(self, shot: EmptyShot) -> None:
        self.open(Outline(self.host, shot, partial(self._lens, shot), partial(self._corners, shot)))

    def _lens(self, shot: EmptyShot, rig: Rig) -> None:
        if rig.fov_doubt_deg > SURE_FOV_DEG:
            self.open(LensMenu(self.host, shot, rig, self._outline, partial(self._rolls, shot, rig)))
        else:
            self._rolls(shot, rig)

    def _rolls(self, shot: EmptyShot, rig: Rig) -> None:
        self.open(Rolls(self.host, rig, self.draft.dice, partial(self._score, shot, rig)))

    def _score(self, shot: EmptyShot, rig: Rig, results: Results) -> None:
        score = Assessment(judge(shot.picture, rig, self.aim.recent), results)
        use = partial(self._use, rig)
        again = [
            MenuItem("Aim again", partial(self._back_to, self.aim)),
            MenuItem("Test again", partial(self._test_again, shot, rig)),
            MenuItem("Teach a die", lambda: self.open(teach(self.host, rig))),
        ]
        if score.passed:
            choices = [MenuItem("Use this set-up", use, verb="Finish"), *again]
        elif self._old_rig_works(shot):
            choices = [*again, MenuItem("Keep the old set-up", self.close)]
        else:
            choices = [*again, MenuItem("Use it anyway", use)]
        self.open(ScoreScreen(score, choices))

    def _test_again(self, shot: EmptyShot, rig: Rig) -> None:
        self.stack.top.close()
        self._rolls(shot, rig)

    def _old_rig_works(self, shot: EmptyShot) -> bool:
        old = self.host.rig
        return bool(old and old.lens.size == shot.picture.shape[1::-1] and find_box(shot.picture, old))

    def _use(self, rig: Rig) -> None:
        self.close()
        self.host.use_rig(rig)
