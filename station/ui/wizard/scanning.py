"""From the code on the screen to a phone that is propped over the table."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import segno

from calibration.advice import Grade
from hardware.buttons import Button
from station.link.address import UNREACHED
from station.ui.cameras import Cameras
from station.ui.toolkit import widgets
from station.ui.toolkit.canvas import Canvas
from station.ui.toolkit.rect import Rect
from station.ui.toolkit.screen import Bind, Keys, Speech, sentences
from station.ui.wizard import parts
from station.ui.wizard.holding import draw_holding
from station.ui.wizard.host import WizardHost
from station.ui.wizard.live import Viewfinder

if TYPE_CHECKING:
    from station.remote.camera.server import CameraServer

STEPS = (
    "Join this computer's Wi-Fi, and scan the code with the phone's camera.",
    "The browser warns that the page is not private, since this station vouches for itself.",
    "iPhone: Show Details, then visit this website. Android: Advanced, then Proceed.",
    "Allow the camera.",
)
NO_NETWORK = "This computer is on no network. Join a Wi-Fi, or the phone's own hotspot."
PROP_IT = "The phone is connected. Prop it over the dice, on its charger."
CHECK_S = 2.0


class ScanScreen(Viewfinder):
    title = "A phone as the camera"
    seeks_camera = True

    def __init__(self, host: WizardHost, cameras: Cameras, then: Callable[[], object]) -> None:
        super().__init__(host)
        assert cameras.server
        self._server: CameraServer = cameras.server
        self._cameras, self._then = cameras, then
        self._checked_at = 0.0
        self._make_code()

    @property
    def connected(self) -> bool:
        return bool(self._server.door.sender and self._cameras.switch.camera.latest and self.image is not None)

    def keys(self) -> Keys:
        keys = super().keys() | {Button.MENU: Bind("New code", self._renew)}
        if self.connected:
            keys[Button.CONFIRM] = Bind("Next", self._then)
        return keys

    def speech(self) -> Speech:
        return Speech(self.title, PROP_IT if self.connected else sentences(*STEPS))

    def tick(self, now: float) -> bool:
        """The network may come, go or change while this is shown."""
        if due := now - self._checked_at >= CHECK_S:
            self._checked_at = now
            self._make_code()
        return super().tick(now) or due

    def _renew(self) -> None:
        self._server.door.renew()
        self._make_code()

    def _make_code(self) -> None:
        self._modules: Sequence[Sequence[int]] = segno.make_qr(self._server.url).matrix
        self._offline = not self._server.on_a_network

    def draw(self, canvas: Canvas, area: Rect) -> None:
        picture, side, below = parts.layout(area)
        if self.connected:
            self.draw_picture(canvas, picture)
            draw_holding(canvas, side)
            parts.advise(canvas, below, Grade.GOOD, PROP_IT)
        elif self._offline:
            parts.advise(canvas, below, Grade.POOR, NO_NETWORK)
        else:
            widgets.qr_code(canvas, side, self._modules)
            for number, (row, words) in enumerate(zip(picture.rows(len(STEPS), 4), STEPS, strict=True), 1):
                beside = parts.numbered(canvas, row._replace(h=34), number)
                canvas.paragraph(words, beside._replace(h=row.h).inset(0, 3), 20)
            parts.advise(canvas, below, None, UNREACHED)
