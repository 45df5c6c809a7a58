"""Makes a rig from the throws, and shows it for a yes; or says why there is none."""

from collections.abc import Callable, Sequence
from functools import partial

from calibration import Rig
from calibration.advice import Check, Grade, doubts, judge, worst
from calibration.lens import Array
from hardware.buttons import Button
from station.play.sureness import give_or_take
from station.ui.toolkit import theme
from station.ui.toolkit.canvas import Action, Canvas
from station.ui.toolkit.menu import Menu, MenuItem
from station.ui.toolkit.rect import Rect
from station.ui.toolkit.screen import Bind, Keys, Screen
from station.ui.wizard import parts
from station.ui.wizard.corners import OutlineMenu


class Measuring(Screen):
    """Shown while the rig is made."""

    title, wants_frames = "One moment", True

    def __init__(self, picture: Array) -> None:
        self.picture = picture

    def draw(self, canvas: Canvas, area: Rect) -> None:
        picture, _, below = parts.layout(area)
        parts.still(canvas, picture, self.picture)
        parts.advise(canvas, below, None, "Working out the lens and the floor from the dice\N{HORIZONTAL ELLIPSIS}")


class Outline(Screen):
    """`recent` are thumbnails of the camera's last frames."""

    def __init__(
        self, rig: Rig, picture: Array, recent: Sequence[Array], use: Callable[[Rig], object], aim_again: Action
    ) -> None:
        self.picture, self.recent, self.use, self.aim_again = picture, recent, use, aim_again
        self._show(rig)

    def _show(self, rig: Rig) -> None:
        self.title = "Check the set-up" if rig.shape == "none" else "Is this the tray's floor?"
        sureness = Check("Sureness", Grade.FAIR if doubts(rig) else Grade.GOOD, give_or_take(rig))
        self.rig, self.checks = rig, [sureness, *judge(self.picture, rig, self.recent)]

    def keys(self) -> Keys:
        poor = worst(self.checks).grade is Grade.POOR
        keys = super().keys() | {
            Button.CONFIRM: Bind("Use it anyway" if poor else "Use it", partial(self.use, self.rig)),
            Button.UP: Bind("Aim again", self.aim_again),
        }
        if self.rig.shape != "none":
            keys[Button.MENU] = Bind("Correct", lambda: self.open(OutlineMenu(self.rig, self.picture, self._show)))
        return keys

    def draw(self, canvas: Canvas, area: Rect) -> None:
        picture, side, below = parts.layout(area)
        parts.trace_floor(canvas, parts.still(canvas, picture, self.picture), self.rig)
        parts.list_checks(canvas, side, self.checks)
        parts.advise(canvas, below, *self._advice())

    def _advice(self) -> tuple[Grade | None, str]:
        """Advice on a fair aim was given while aiming. To follow it now would spoil the rig."""
        if (check := worst(self.checks)).grade is Grade.POOR:
            return check.grade, check.advice
        if unsure := doubts(self.rig):
            return Grade.FAIR, unsure[0]
        if self.rig.shape == "none":
            return Grade.GOOD, "A die counts wherever it lands in this picture."
        return None, "The gold line should follow the foot of the walls, not the rim."


class Refusal(Menu):
    """Why the throws made no rig, and the ways on."""

    def __init__(self, title: str, cause: str, picture: Array, ways_on: Sequence[MenuItem]) -> None:
        super().__init__(title, ways_on, cause)
        self.picture = picture

    def draw(self, canvas: Canvas, area: Rect) -> None:
        picture, side, below = parts.layout(area)
        parts.still(canvas, picture, self.picture)
        about, side = side.cut_bottom(100, 6)
        self.draw_list(canvas, side)
        canvas.paragraph(self.items()[self.index].about, about.inset(8, 0), 19, theme.MUTED)
        parts.advise(canvas, below, Grade.POOR, self.text)
