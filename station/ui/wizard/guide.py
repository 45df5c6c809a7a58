"""The order of the set-up's screens. Each opens over the last, so Back retraces the steps."""

from functools import partial

from calibration import Rig
from calibration.lens import Array
from calibration.tray.follow import traced
from hardware.buttons import Button
from station.play.sureness import describe
from station.ui.toolkit import theme
from station.ui.toolkit.canvas import Canvas
from station.ui.toolkit.menu import Menu, MenuItem
from station.ui.toolkit.rect import Rect
from station.ui.toolkit.screen import Bind, Keys, Screen
from station.ui.wizard import parts
from station.ui.wizard.aim import AimScreen
from station.ui.wizard.buttons import ButtonCheck
from station.ui.wizard.choosing import CameraChoice
from station.ui.wizard.corners import OutlineMenu
from station.ui.wizard.host import WizardHost, known_fov
from station.ui.wizard.live import sentence
from station.ui.wizard.outline import Measuring, Outline, Refusal
from station.ui.wizard.throws import FirstThrows
from vision.table.survey import NoTrayError, survey


def set_up(host: WizardHost) -> "Guide":
    """The guided set-up. It closes itself, and changes the station's rig only at its very end."""
    return Guide(host)


class Guide(Menu):
    wants_frames = True  # so that no dice are scored while the set-up is open

    def __init__(self, host: WizardHost) -> None:
        self.host = host
        wired = bool(host.devices.buttons)
        self._buttons_known = bool(host.rig) or not wired
        if host.rig:
            title, text = "Set-up", f"{describe(host.rig)} This stays until you accept a new set-up."
            items = [MenuItem("Camera and tray", self._choose_camera, verb="Start")]
            items.append(
                MenuItem("Buttons, lights and sound", self._buttons) if wired else MenuItem("Not now", self.close)
            )
        else:
            title = "Welcome to Dice Station"
            text = "Fetch the dice, and a tray if you have one. There is nothing to measure."
            items = [
                MenuItem("Set up", self._buttons if wired else self._choose_camera, verb="Start"),
                MenuItem("Not now", self.close),
            ]
        super().__init__(title, items, text)

    def keys(self) -> Keys:
        return super().keys() if self._buttons_known else {button: Bind("Start", self._buttons) for button in Button}

    def draw(self, canvas: Canvas, area: Rect) -> None:
        side, area = area.cut_right(area.w * 0.42, theme.GAP)
        canvas.panel(side, theme.PANEL)
        steps = parts.steps(self.host).values()
        for number, (row, name) in enumerate(zip(side.inset(18, 12).rows(len(steps), most=70), steps, strict=True), 1):
            canvas.text(name, parts.numbered(canvas, row, number), 21)
        choices, area = area.cut_top(114, 20)
        self.draw_list(canvas, choices)
        canvas.paragraph(self.text, area.inset(theme.GAP, 0), 22, theme.MUTED)

    def _buttons(self) -> None:
        self._buttons_known = True
        self.open(ButtonCheck(self.host, partial(self._back_to, self) if self.host.rig else self._choose_camera))

    def _back_to(self, screen: Screen) -> None:
        while self.stack.top is not screen:
            self.stack.top.close()

    def _choose_camera(self) -> None:
        if not self.host.cameras:
            self.start_aiming()
            return
        self.open(choice := CameraChoice(self.host, self.host.cameras, self.start_aiming))
        choice.subtitle = parts.step(self.host, "Camera")

    def start_aiming(self) -> None:
        self.aim = AimScreen(self.host, lambda: self.open(FirstThrows(self.host, self._measure)))
        self.open(self.aim)

    def _aim_again(self) -> None:
        """The throws are dropped, since they are of no use once the camera has moved."""
        self._back_to(self.aim)

    def _measure(self, pictures: list[Array]) -> None:
        def job() -> Outline:
            rig = survey(pictures, tray=tray, fov_deg=known_fov(self.host))
            # The tray may have been slid between throws: show the picture that it was traced in.
            return self._outline(max(pictures, key=lambda each: traced(each, rig).clarity) if tray else last, rig)

        def done(result: Outline | Exception) -> None:
            if waiting in self.stack.screens:
                waiting.replace(self._refusal(last, result) if isinstance(result, Exception) else result)

        last, tray = pictures[-1], self.aim.tray
        self.open(waiting := Measuring(last))
        self.host.jobs.run(job, done)

    def _outline(self, picture: Array, rig: Rig) -> Outline:
        screen = Outline(rig, picture, list(self.aim.recent.copy()), self._use, self._aim_again)
        screen.subtitle = parts.step(self.host, "Outline")
        return screen

    def _refusal(self, picture: Array, error: Exception) -> Refusal:
        again = MenuItem("Aim again", self._aim_again, about="Move the camera or the light.")
        if not isinstance(error, NoTrayError):
            return Refusal("The set-up needs a better view", sentence(error), picture, [again])
        rig = error.rig

        def show(rig: Rig) -> None:
            self.open(self._outline(picture, rig))

        by_hand = "Place its corners yourself. A tray that cannot be seen must then stay put."
        no_tray = "A die then counts wherever it lands in the picture."
        ways_on = [
            MenuItem("Draw the outline", lambda: self.open(OutlineMenu(rig, picture, show)), about=by_hand),
            MenuItem("Use no tray", partial(show, rig), about=no_tray),
        ]
        return Refusal("The tray was not found", sentence(error), picture, [*ways_on, again])

    def _use(self, rig: Rig) -> None:
        self.close()
        self.host.use_rig(rig)
